"""Naming someone to approve in one's place. Several can stand, each for its own dates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, ClassVar, NamedTuple

import sqlalchemy as sa

from planner import Refuse, Text
from planner.text import lines, listing, tr
from skills.core.arguments.types import When
from skills.core.days import describe_days, read_period
from skills.core.events import Event
from skills.core.notices import Notice
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave import notices
from skills.leave.absence import absences
from skills.leave.refusals import check_period
from skills.leave.tables import delegations

_DAY = timedelta(1)
_LOOKS_AHEAD = timedelta(31)
"""How far an open-ended delegate's own leave is looked for."""


class _Delegation(NamedTuple):
    delegate: Person
    start: date
    end: date


@dataclass(frozen=True)
class DelegateEvent(Event):
    person: Person
    delegate: Person
    start: date
    end: date
    dates: Text

    def facts(self) -> Mapping[str, Any]:
        return {"delegate_id": self.delegate.id, "start": self.start.isoformat(), "end": self.end.isoformat()}


@dataclass(frozen=True)
class DelegateNamed(DelegateEvent):
    kind: ClassVar[str] = "delegate.named"

    def audit_entry(self) -> Text:
        values = {"delegate": self.delegate, "person": self.person, "dates": self.dates}
        return tr("{delegate} as {person}'s delegate for leave requests, {dates}", **values)

    def notices(self) -> Iterator[Notice]:
        news = tr("{person} named a delegate: {change}.", person=self.person, change=self.audit_entry())
        yield Notice(self.delegate, news)


@dataclass(frozen=True)
class DelegateRemoved(DelegateEvent):
    kind: ClassVar[str] = "delegate.removed"

    def audit_entry(self) -> Text:
        values = {"delegate": self.delegate, "person": self.person, "dates": self.dates}
        return tr("{delegate} is no longer {person}'s delegate, {dates}", **values)

    def notices(self) -> Iterator[Notice]:
        yield Notice(self.delegate, Text(self.audit_entry(), "."))


async def delegate(at: Workplace, to: Person | None = None, when: When | None = None) -> str:
    """Name a delegate who approves in the user's place; with nobody, end that."""
    await at.roster.lock([at.caller])
    standing = await _standing(at)
    spans = _read_spans(at, when)
    said = []
    if to:
        _check_delegate(at, to, spans)
        for span in spans:
            named = DelegateNamed(at.caller, to, span.start, span.end, _describe(at, span.start, span.end))
            at.emit(named)
            said.append(named.audit_entry())
        said += await _warnings(at, to, spans)
    elif not when:
        said.append(tr("No delegate: leave requests go to {person}", person=at.caller))
    for span in spans:
        for removed in _removed(at, standing, span, but=to):
            at.emit(removed)
            said.append(removed.audit_entry())
        standing = [piece for old in standing for piece in _outside(old, span)]
    if not said:
        raise Refuse(tr("You have no delegate then."))
    await _store(at, [*standing, *(_Delegation(to, span.start, span.end) for span in spans if to)])
    await notices.follow_up(at)
    return lines(said)


async def delegates(at: Workplace) -> str:
    """Who approves in the user's place, and when."""
    named = [Text(old.delegate.name, ", ", _describe(at, old.start, old.end)) for old in await _standing(at)]
    return lines([tr("Your delegates:"), *named]) if named else tr("You have no delegate.")


async def _standing(at: Workplace) -> list[_Delegation]:
    """The caller's, from today on."""
    mine = sa.select(delegations).where(delegations.c.person_id == at.caller.id, delegations.c.end >= at.today)
    rows = await at.db.all(mine.order_by(delegations.c.start))
    persons = await at.roster.by_id(row.delegate_id for row in rows)
    return [_Delegation(persons[row.delegate_id], max(row.start, at.today), row.end) for row in rows]


async def _store(at: Workplace, standing: list[_Delegation]) -> None:
    await at.db.run(delegations.delete().where(delegations.c.person_id == at.caller.id))
    rows = [
        {"person_id": at.caller.id, "delegate_id": to.id, "start": start, "end": end} for to, start, end in standing
    ]
    await at.db.many(delegations.insert(), rows)


def _read_spans(at: Workplace, when: str | None) -> list[Span]:
    """Whole days, from today on."""
    if not when:
        return [Span(at.today, date.max)]
    period = read_period(at, when)
    check_period(at, Period(period.spans))
    if period.end < at.today:
        dates = describe_days(at, period.start, period.end)
        raise Refuse(tr("{dates} has passed, so nobody can stand in then.", dates=dates))
    return [Span(max(span.start, at.today), span.end) for span in period.spans if span.end >= at.today]


def _check_delegate(at: Workplace, to: Person, spans: list[Span]) -> None:
    if to.id == at.caller.id or not to.has_access(at.now):
        raise Refuse(tr("A delegate has to be a current colleague."))
    if to.start_date and not to.is_employed_on(spans[0].start) and to.start_date > spans[0].start:
        starts = describe_days(at, to.start_date)
        raise Refuse(tr("{person} starts only on {day}. Name someone else, or later dates.", person=to, day=starts))
    if at.is_in_chat(at.caller) and not at.is_in_chat(to):
        raise Refuse(
            tr("{person} has no chat account, so could not answer your requests. Name someone else.", person=to)
        )


async def _warnings(at: Workplace, to: Person, spans: list[Span]) -> list[Text]:
    near = tuple(Span(span.start, span.end if span.end < date.max else span.start + _LOOKS_AHEAD) for span in spans)
    gaps = [describe_days(at, away.start, away.end) for away in await absences(at, Period(near), [to]) if away.is_whole]
    if to.end_date and to.end_date < spans[-1].end:
        gaps.append(tr("after {day}", day=describe_days(at, to.end_date)))
    if not gaps:
        return []
    warning = tr(
        "Warning: {person} is away {dates}. Requests then go to you, or past you if you are away too.",
        person=to,
        dates=listing(gaps),
    )
    return [warning]


def _removed(at: Workplace, standing: list[_Delegation], span: Span, but: Person | None) -> Iterator[DelegateRemoved]:
    for old in standing:
        start = max(old.start, span.start)
        end = min(old.end, span.end)
        if start <= end and not (but and but.id == old.delegate.id):
            yield DelegateRemoved(at.caller, old.delegate, start, end, _describe(at, start, end))


def _outside(old: _Delegation, span: Span) -> Iterator[_Delegation]:
    if old.start < span.start:
        yield old._replace(end=min(old.end, span.start - _DAY))
    if old.end > span.end:
        yield old._replace(start=max(old.start, span.end + _DAY))


def _describe(at: Workplace, start: date, end: date) -> Text:
    if end < date.max:
        return describe_days(at, start, end)
    return tr("until changed") if start <= at.today else tr("from {day} until changed", day=describe_days(at, start))
