"""Bookings as a result: in full for those who may see their details, and as "away" for colleagues."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from planner import Results, Text
from planner.text import lines, listing, tr
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.measure import Measure
from skills.core.workplace import Workplace
from skills.dates import Span
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Leave, by_request, spans_of, total
from skills.leave.results import Booking
from skills.leave.store import Decision
from skills.leave.wording import away_on, dates_of, public_type, status_name, summary, with_reason

_MOST_NAMED = 25
_MOST_WITH_APPROVERS = 1000
"""Past this many bookings, a line for each approver would make a card that nobody could read."""


class Changed(NamedTuple):
    """The bookings that an action made, cancelled or decided, and what else there is to say."""

    leaves: list[Leave]
    notes: list[Text]


class _Shown(NamedTuple):
    """All that a line shows of some bookings. People for whom it is the same share a line."""

    type: str
    spans: tuple[Span, ...]
    days: Decimal
    status: str
    waits_for: tuple[str, ...]
    reason: str | None
    measure: Measure
    claimed: Decimal | None
    is_recorded: bool
    decisions: tuple[Decision, ...]


class _Phrases(NamedTuple):
    details: Text
    with_reason: Text
    public: Text


def report(
    approvers: Approvers,
    persons: Mapping[int, Person],
    leaves: Sequence[Leave],
    notes: Sequence[str] = (),
    reasons: bool = True,
    decisions: Mapping[str, Sequence[Decision]] | None = None,
) -> Results[Booking]:
    """The bookings, with a line for all the people who share the same one, and then the notes.

    With `decisions`, by request, it says who decided each, when and why.
    """
    reporter = _Reporter(approvers, reasons, decisions, names_approvers=len(leaves) <= _MOST_WITH_APPROVERS)
    groups: defaultdict[_Shown, list[Person]] = defaultdict(list)
    for request in by_request(leaves):
        person = persons[request[0].person_id]
        groups[reporter.shown(person, request)].append(person)
    shared_lines = [reporter.line(group, shown) for shown, group in groups.items()]
    bookings = [reporter.booking(persons[leave.person_id], leave) for leave in leaves]
    return Results(bookings, lines([*shared_lines, *notes]))


class _Reporter:
    """Words each distinct booking once, as a whole company may have the same one."""

    def __init__(
        self,
        approvers: Approvers,
        reasons: bool,
        decisions: Mapping[str, Sequence[Decision]] | None,
        names_approvers: bool,
    ) -> None:
        self._names_approvers = names_approvers
        self._approvers = approvers
        self._reasons = reasons
        self._decisions = decisions
        self._phrases: dict[_Shown, _Phrases] = {}

    def shown(self, person: Person, leaves: Sequence[Leave]) -> _Shown:
        """What a line would show of these bookings. Its phrases are kept for `line`."""
        at = self._approvers.at
        first = leaves[0]
        shown = _Shown(
            type=first.type,
            spans=spans_of(leaves),
            days=total(leaves),
            status=first.status,
            waits_for=self._waits_for(person, first),
            reason=first.reason if self._reasons else None,
            measure=first.measure,
            claimed=first.claimed,
            is_recorded=not first.claimed and not at.policies.of(person, first.start).kind(first.type).needs_approval,
            decisions=tuple(self._decisions[first.request]) if self._decisions else (),
        )
        if shown not in self._phrases:
            details = tr("{leave}, {state}", leave=summary(at, leaves), state=self._state(shown))
            self._phrases[shown] = _Phrases(details, self._explained(details, shown), self._public(leaves))
        return shown

    def _waits_for(self, person: Person, leave: Leave) -> tuple[str, ...]:
        if leave.status != "pending" or not self._names_approvers:
            return ()
        approvers = [self._approvers.acting(person, step) for step in leave.steps_left]
        return tuple(dict.fromkeys(approver.name for approver in approvers if approver))

    def _explained(self, details: Text, shown: _Shown) -> Text:
        """Beside a decision, the person's own reason must not read as the approver's."""
        if self._decisions is None or (shown.status != "rejected" and not shown.decisions):
            return with_reason(details, shown.reason)
        own = [tr("Reason for asking: {reason}", reason=shown.reason)] if shown.reason else []
        decided = [describe_decision(self._approvers.at, decision) for decision in shown.decisions]
        return lines([details, *own, *decided])

    def line(self, group: Collection[Person], shown: _Shown) -> Text:
        phrases = self._phrases[shown]
        names = listing((person.name for person in group), most=_MOST_NAMED)
        return Text(names, ": ", Text.private(phrases.with_reason, self._approvers.readers(*group), phrases.public))

    def booking(self, person: Person, leave: Leave) -> Booking:
        shown = self.shown(person, [leave])
        phrases = self._phrases[shown]
        readers = self._approvers.readers(person)
        return Booking(
            person=person,
            start=leave.start,
            end=leave.end,
            days=shown.days,
            status=leave.status,
            part=leave.part,
            type=leave.type,
            hours=leave.hours,
            details=Text.private(phrases.details, readers, phrases.public),
            text=Text(person.name, ": ", Text.private(phrases.with_reason, readers, phrases.public)),
        )

    def _state(self, shown: _Shown) -> Text:
        if shown.status == "approved" and shown.is_recorded:
            return tr("recorded")
        if shown.waits_for:
            in_turn = Text(", ", tr("then"), " ").join(shown.waits_for)
            return tr("pending approval by {approver}", approver=in_turn)
        return status_name(shown.status)

    def _public(self, leaves: Sequence[Leave]) -> Text:
        at = self._approvers.at
        dates = dates_of(at, leaves)
        first = leaves[0]
        if first.claimed:
            return tr("a change to their balance")
        if at.policies.is_working(first.type):
            return tr("working from home {dates}, {status}", dates=dates, status=status_name(first.status))
        match first.status:
            case "approved" if first.hours:
                return tr("away for part of {dates}", dates=dates)
            case "approved":
                return away_on(dates, public_type(at, first.type))
            case "pending":
                return tr("asked to be away {dates}", dates=dates)
            case _:
                return tr("not away {dates}", dates=dates)


def describe_decision(at: Workplace, decision: Decision) -> Text:
    day = describe_days(at, at.caller.day_at(datetime.fromtimestamp(decision.at, UTC)))
    if not decision.approver:
        decided = tr("Approved on {day}", day=day) if decision.approved else tr("Rejected on {day}", day=day)
    elif decision.approved:
        decided = tr("Approved by {approver} on {day}", approver=decision.approver, day=day)
    else:
        decided = tr("Rejected by {approver} on {day}", approver=decision.approver, day=day)
    return Text(decided, ": ", decision.reason) if decision.reason else Text(decided, ".")


def private_notes(approvers: Approvers, persons: Mapping[int, Person], notes: Mapping[int, Text]) -> list[Text]:
    """Notes by person's id, each for those who may see that person's leave."""
    return [Text.private(note, approvers.readers(persons[person_id])) for person_id, note in notes.items()]
