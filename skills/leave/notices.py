"""Putting requests to their approvers, and keeping them with the right one."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

import sqlalchemy as sa

from planner.pacing import in_lists, paced
from planner.text import tr
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.approvers import Approvers
from skills.leave.asking import ApproverAsked, AskingOccasion, Briefing, choices
from skills.leave.domain.booking import Leave, by_request, with_status
from skills.leave.events import RequestClosed, RequestMoved
from skills.leave.expiry import warn_of_expiry
from skills.leave.tables import bookings
from skills.leave.wording import dates_of, summary

__all__ = ["ask", "choices", "follow_up", "follow_up_all", "renew", "warn_of_expiry"]

_PENDING = bookings.c.status == "pending"
_ASKERS_AT_A_TIME = 50
_WORKING_HOURS = range(9, 18)


async def ask(
    approvers: Approvers,
    persons: Mapping[int, Person],
    leaves: Sequence[Leave],
    occasion: AskingOccasion = AskingOccasion.NEW,
) -> None:
    """Send each pending request to its approver, with the balance and who else in the team is away."""
    at = approvers.at
    if not leaves or at.rehearsing:
        return
    briefing = await Briefing.load(at, persons, leaves)
    asked = []
    async for request in paced(by_request(leaves)):
        person = persons[request[0].person_id]
        approver = approvers.acting(person, request[0].step)
        if not approver:
            continue
        event = ApproverAsked(
            person=person,
            leaves=request,
            approver=approver,
            occasion=occasion,
            summary=summary(at, request),
            dates=dates_of(at, request),
            background=[
                *briefing.background(person, request),
                *briefing.calendar(approvers, approver, person, request),
            ],
            passed_over=_newly_passed_over(approvers, person, request[0]),
        )
        at.emit(event)
        asked.append((request[0], approver))
    await store.mark_asked(at, asked)


def _newly_passed_over(approvers: Approvers, person: Person, leave: Leave) -> Person | None:
    usual = approvers.out_of_reach(person, leave.step)
    if usual and leave.asked_id in (None, usual.id):
        return usual
    return None


async def renew(approvers: Approvers, persons: Mapping[int, Person], changed: Sequence[Leave], outcome: str) -> None:
    """Close the notices of requests whose days have changed, and put what still waits to its approver again."""
    at = approvers.at
    owners = _owners(persons, with_status(changed, "pending"))
    if not owners:
        return
    waiting = [leave for leave in await _pending_of(at, persons.values()) if leave.request in owners]
    still_waiting = {leave.request for leave in waiting}
    for request, person in owners.items():
        at.emit(RequestClosed(person, request, tr("The dates have changed.") if request in still_waiting else outcome))
    await ask(approvers, persons, waiting, AskingOccasion.CHANGED)


async def follow_up_all(at: Workplace) -> None:
    """With reminders, and in a transaction for every few people, so that others can write in between."""
    askers = sa.select(bookings.c.person_id).where(_PENDING).distinct().order_by(bookings.c.person_id)
    for ids in in_lists([row.person_id for row in await at.db.all(askers)], _ASKERS_AT_A_TIME):
        async with at.transaction():
            await follow_up(at, bookings.c.person_id.in_(ids), remind=True)


async def follow_up(at: Workplace, *whose: sa.ColumnElement[bool], remind: bool = False) -> None:
    """Pass on requests whose approver has changed or is away, and remind those who have had one for some days."""
    waiting = await store.select(at, _PENDING, *whose)
    owners = await at.roster.by_id(leave.person_id for leave in waiting)
    persons = {person.id: person for person in owners.values() if not person.has_left(at.now)}
    approvers = await Approvers.load(at, persons.values())
    calendar = await Calendar.load(at.db, [*approvers.known.values(), *approvers.delegates.values()])
    moved = []
    overdue = []
    async for leave in paced(waiting):
        person = persons.get(leave.person_id)
        approver = approvers.acting(person, leave.step) if person else None
        if not person or not approver:
            continue
        if approver.id != leave.asked_id:
            moved.append(leave)
        elif remind and _is_overdue(at, person, leave) and _is_at_work(at, calendar, approver):
            overdue.append(leave)
    await _take_from_former_approvers(approvers, persons, moved)
    await ask(approvers, persons, moved)
    for request, owner in _owners(persons, overdue).items():
        at.emit(RequestClosed(owner, request, tr("Still waiting: see the reminder.")))
    await ask(approvers, persons, overdue, AskingOccasion.REMINDER)


async def _take_from_former_approvers(
    approvers: Approvers, persons: Mapping[int, Person], moved: Sequence[Leave]
) -> None:
    """An approver who is only away for now keeps their buttons."""
    at = approvers.at
    formers = await at.roster.by_id(leave.asked_id for leave in moved)
    async for request in paced(by_request(moved)):
        first = request[0]
        person = persons[first.person_id]
        former = formers.get(first.asked_id or 0)
        approver = approvers.acting(person, first.step)
        if former and approver and not approvers.is_asked(former, person, first.step):
            told = former if former.has_access(at.now) and former.id != at.caller.id else None
            at.emit(RequestMoved(person, first.request, dates_of(at, request), told, approver))


def _owners(persons: Mapping[int, Person], leaves: Sequence[Leave]) -> dict[str, Person]:
    """Whose each request is."""
    return {leave.request: persons[leave.person_id] for leave in leaves}


async def _pending_of(at: Workplace, persons: Collection[Person]) -> list[Leave]:
    pending = await store.leaves_of(at, persons, statuses=["pending"], with_claims=True)
    return [leave for theirs in pending.values() for leave in theirs]


def _is_overdue(at: Workplace, person: Person, leave: Leave) -> bool:
    patience = timedelta(at.policies.of(person, at.today).remind_after_days)
    return leave.asked_on is not None and leave.asked_on <= at.today - patience


def _is_at_work(at: Workplace, calendar: Calendar, person: Person) -> bool:
    local = person.local(at.now)
    return local.hour in _WORKING_HOURS and calendar.works(person, local.date())
