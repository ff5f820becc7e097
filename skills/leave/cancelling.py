"""Cancelling leave: check which days may go, write that, and announce it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from planner import Refuse, Text
from planner.pacing import paced
from planner.text import tr
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave import displacing, matching, notices, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Cut, Leave, by_request, halves, overlapping, spans_of
from skills.leave.domain.violations import AlreadyBegun, InShutdown, NothingBooked, NoWorkingDayBooked, PersonViolation
from skills.leave.events import LeaveCancelled
from skills.leave.refusals import Skip, explain, skipped_lines
from skills.leave.report import Changed
from skills.leave.wording import dates_of, summary

_MOST_EXPLAINED = 10


@dataclass
class _CheckedCuts:
    cuts: list[Cut] = field(default_factory=list)
    kept_notes: list[Text] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)


async def cancel(
    approvers: Approvers,
    persons: Mapping[int, Person],
    when: str | None,
    is_meant: Callable[[Leave], bool] = lambda leave: not leave.claimed,
) -> Changed:
    """Exact dates cancel just those days of a booking. A month, or no dates, cancels all that is still to come."""
    at = approvers.at
    checked = await _check(at, list(persons.values()), when, is_meant)
    if not checked.cuts:
        reasons = [explain(at, person.name, violation) for person, violation in checked.skips[:_MOST_EXPLAINED]]
        raise Refuse(tr("I can't change that: {why}.", why=Text("; ").join(reasons)))
    cancelled = await withdraw(approvers, persons, checked.cuts)
    restored_notes = await displacing.restore(approvers, persons, cancelled)
    return Changed(cancelled, [*checked.kept_notes, *restored_notes, *skipped_lines(approvers, checked.skips)])


async def withdraw(
    approvers: Approvers, persons: Mapping[int, Person], cuts: Sequence[Cut], why: Text | None = None
) -> list[Leave]:
    """Cancel these days with no check, and give what was cancelled."""
    at = approvers.at
    cancelled = await store.remove(at, cuts)
    undecided = {(leave.person_id, leave.request) for leave, _ in cuts if leave.status != "approved"}
    async for request in paced(by_request(cancelled)):
        person = persons[request[0].person_id]
        was_approved = (person.id, request[0].request) not in undecided
        approver = approvers.usual(person)
        at.emit(LeaveCancelled(person, request, summary(at, request), at.caller, approver, was_approved, why))
    await notices.renew(approvers, persons, [leave for leave, _ in cuts], tr("Withdrawn by {actor}.", actor=at.caller))
    return cancelled


async def _check(
    at: Workplace, persons: Sequence[Person], when: str | None, is_meant: Callable[[Leave], bool]
) -> _CheckedCuts:
    periods = matching.possible_periods(at, when)
    earliest = min([at.today, *(period.start for period in periods)])
    booked = await store.leaves_of(at, persons, earliest - timedelta(1), with_claims=True)
    leaves = {person.id: list(filter(is_meant, booked[person.id])) for person in persons}
    period = matching.likeliest_period(periods, leaves)
    checked = _CheckedCuts()
    async for person in paced(persons):
        wanted = _wanted_cuts(at, person, leaves[person.id], period)
        allowed = _allowed_cuts(at, person, wanted)
        if not allowed:
            checked.skips.append(Skip(person, _why_none_allowed(wanted, period)))
            continue
        checked.cuts += allowed
        kept = [piece for leave, cut in allowed if not leave.hours for piece in leave.over(halves([leave]) - cut)]
        if kept:
            checked.kept_notes.append(tr("{person} keeps {dates}.", person=person, dates=dates_of(at, kept)))
    return checked


def _wanted_cuts(at: Workplace, person: Person, leaves: Sequence[Leave], period: Period | None) -> list[Cut]:
    if period and not period.loose:
        return [(leave, halves(period.spans)) for leave in matching.bookings_meant(at, person, leaves, period)]
    if period:
        touched = overlapping(leaves, halves(period.spans))
    else:
        touched = [leave for leave in leaves if leave.end >= person.day_at(at.now)]
    changeable = [leave for leave in touched if leave.end >= _first_changeable_day(at, person, leave)]
    return [(leave, halves([leave])) for leave in matching.bookings_meant(at, person, changeable or touched, period)]


def _allowed_cuts(at: Workplace, person: Person, wanted: Sequence[Cut]) -> list[Cut]:
    allowed = []
    for leave, cut in wanted:
        first_day = _first_changeable_day(at, person, leave)
        changeable = {(day, part) for day, part in cut if day >= first_day}
        # A booking with no working day left in it can be cancelled too.
        if changeable & (leave.working_halves or halves([leave])):
            allowed.append((leave, changeable))
    return allowed


def _why_none_allowed(wanted: Sequence[Cut], period: Period | None) -> PersonViolation:
    if not wanted:
        return NothingBooked(period)
    compulsory = [leave for leave, _ in wanted if leave.compulsory]
    if compulsory:
        return InShutdown(spans_of(compulsory))
    if any(cut & leave.working_halves for leave, cut in wanted):
        return AlreadyBegun(spans_of(leave for leave, _ in wanted))
    return NoWorkingDayBooked(period)


def _first_changeable_day(at: Workplace, person: Person, leave: Leave) -> date:
    """The first day of the booking that the caller may still change. A slip can be undone on the day it was made."""
    filed_by_caller_today = leave.filed_by == at.caller.id and leave.filed_on == at.today
    if at.caller.is_hr or leave.status == "pending" or filed_by_caller_today:
        return date.min
    if leave.compulsory:
        return date.max
    now = person.local(at.now)
    if at.policies.is_working(leave.type) or (leave.part == "pm" and now.hour < 12):
        return now.date()
    return now.date() + timedelta(1)
