"""Requests that wait for a decision."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import Field

from planner import Result, Results, Text, as_table
from planner.pacing import aside, paced
from planner.text import Cell, lines, tr, tr_plural
from skills.core.arguments.types import Who
from skills.core.people.person import Person
from skills.core.people.roster import ids_in_line
from skills.core.policy.measure import IN_DAYS
from skills.core.workplace import Workplace
from skills.leave import store, tables
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Leave, by_request, total
from skills.leave.report import report
from skills.leave.results import Booking
from skills.leave.sight import Sight
from skills.leave.wording import summary


class WaitingLeave(NamedTuple):
    approvers: Approvers
    persons: dict[int, Person]
    to_decide: list[Leave]
    own: list[Leave]


class Request(Result):
    person: Person
    start: date
    end: date
    days: Decimal
    approver: Person | None
    days_waiting: int
    summary: Text = Field(exclude=True)
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def cells(self) -> Mapping[str, Cell]:
        return {
            tr("Person"): self.person.name,
            tr("Leave requested"): self.summary,
            tr("Waits for"): self.approver.name if self.approver else None,
            tr("Days waiting"): self.days_waiting,
        }


async def waiting_for(at: Workplace) -> WaitingLeave:
    """The pending bookings that the caller is asked to decide, and the caller's own."""
    waiting = await store.select(at, tables.bookings.c.status == "pending", await _could_be_asked(at))
    persons = await at.roster.by_id(leave.person_id for leave in waiting)
    approvers = await Approvers.load(at, persons.values())
    to_decide = [
        leave async for leave in paced(waiting) if approvers.is_asked(at.caller, persons[leave.person_id], leave.step)
    ]
    own = [leave for leave in waiting if leave.person_id == at.caller.id]
    return WaitingLeave(approvers, persons, to_decide, own)


async def _could_be_asked(at: Workplace) -> sa.ColumnElement[bool]:
    """Anyone's requests can reach HR, a delegate, or someone whom a rule names. Others get only their own line's."""
    caller = at.caller
    is_named = any(caller.email in rule.approvers for rule in at.policies.file.rules)
    delegated = sa.select(tables.delegations.c.person_id).where(tables.delegations.c.delegate_id == caller.id)
    if caller.is_hr or is_named or await at.db.first(delegated.limit(1)):
        return sa.true()
    return tables.bookings.c.person_id.in_(ids_in_line(caller)) | (tables.bookings.c.person_id == caller.id)


async def pending(at: Workplace) -> list[Booking]:
    """Requests that wait for the user's approval."""
    approvers, persons, to_decide, own = await waiting_for(at)
    found = report(approvers, persons, to_decide)
    texts = [tr("Waiting for your approval:"), found.text] if found else [tr("Nothing is waiting for your approval.")]
    if own:
        texts += [tr("Your own requests:"), report(approvers, persons, own).text]
    return Results(found, lines(texts))


async def waiting(at: Workplace, people: Who | None = None) -> list[Request]:
    """All undecided requests in the company or a group, oldest first, with who has to approve each."""
    sight = await Sight.load(at, people)
    leaves = await store.leaves_of(at, sight.people, statuses=["pending"], with_claims=True)
    found = [
        _request(sight, person, request)
        async for person in paced(sight.people)
        for request in by_request(leaves[person.id])
    ]
    if not found:
        return Results([], tr("No request is waiting."), caveat=sight.caveat)
    found.sort(key=lambda request: (-request.days_waiting, request.start))
    heading = tr_plural("{n} request is waiting:", "{n} requests are waiting:", len(found))
    return Results(found, lines([heading, await aside(len(found), as_table, found)]), caveat=sight.caveat)


def _request(sight: Sight, person: Person, leaves: Sequence[Leave]) -> Request:
    at = sight.approvers.at
    first = leaves[0]
    age = max((at.today - (first.filed_on or at.today)).days, 0)
    booking = report(sight.approvers, {person.id: person}, leaves, reasons=False)
    return Request(
        person=person,
        start=first.start,
        end=leaves[-1].end,
        days=IN_DAYS.amount(first.claimed or total(leaves)),
        approver=sight.approvers.acting(person, first.step),
        days_waiting=age,
        summary=summary(at, leaves),
        text=booking.text + tr_plural(" (waiting for {n} day)", " (waiting for {n} days)", age),
    )
