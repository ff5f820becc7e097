"""The functions that book, cancel, move and decide leave."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from planner import HIDDEN, PRIVATE, Refuse, Results
from planner.pacing import aside, paced
from planner.signals import asking_about
from planner.text import lines, listing, titled, tr
from skills.core.arguments.types import ME, When, Who
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.leave import cancelling, deciding, filing, store, undoing
from skills.leave.approvers import Approvers, check_files_for, lock_with_approvers
from skills.leave.domain.booking import Leave
from skills.leave.drafting import Wish, read_leave_period, type_named
from skills.leave.moving import wish_to_move
from skills.leave.refusals import checked_reason
from skills.leave.report import report
from skills.leave.results import Booking
from skills.leave.waiting import waiting_for
from skills.leave.wording import title_for_group

Reason = Annotated[str | None, PRIVATE]


async def request(
    people: Who, when: When, at: Workplace, type: Annotated[str, PRIVATE] = "annual", reason: Reason = None
) -> list[Booking]:
    """Book time off (leave, vacation, PTO, unpaid) or record sickness, for one person or a whole team."""
    check_files_for(at, people)
    approvers, persons = await lock_with_approvers(at, people)
    type = type_named(at, type)
    calendar = await Calendar.load(at.db, people)
    # "3 working days" depends on a person's calendar, so the dates are read once for each calendar.
    by_calendar = {person.calendar: person async for person in paced(people)}
    periods = {key: read_leave_period(at, when, type, calendar, one) async for key, one in paced(by_calendar.items())}
    wishes = [Wish(person, periods[person.calendar], type, reason) async for person in paced(people)]
    booked = await filing.book(approvers, calendar, wishes)
    at.undo = undoing.cancelling_of(persons, booked.leaves)
    found = await aside(len(people), report, approvers, persons, booked.leaves, booked.notes)
    if len(people) == 1:
        return found
    title = await aside(len(people), title_for_group, at, persons, booked.leaves)
    return Results(found, titled(title, found.text))


async def cancel(
    at: Workplace,
    when: When | None = None,
    person: Who = ME,
    type: Annotated[str | None, PRIVATE] = None,
    status: Literal["pending", "approved"] | None = None,
) -> list[Booking]:
    """Cancel or withdraw booked leave: exactly those days, or with "starting 2 May" all of that booking."""
    check_files_for(at, person)
    approvers, persons = await lock_with_approvers(at, person)
    # A booking may be of a type that the policy has since dropped.
    wanted = (at.policies.type_named(type) or type) if type else None
    if status == "pending" and not any(
        (await store.leaves_of(at, person, statuses=[status], with_claims=True)).values()
    ):
        raise Refuse(tr("Nothing is pending for {names}.", names=listing(map(str, person), most=5)))

    def is_meant(leave: Leave) -> bool:
        return wanted in (None, leave.type) and status in (None, leave.status)

    cancelled = await cancelling.cancel(approvers, persons, when, is_meant)
    at.undo = undoing.rebooking_of(persons, cancelled.leaves)
    return await aside(len(person), report, approvers, persons, cancelled.leaves, cancelled.notes, reasons=False)


async def move(when: When, to: When, at: Workplace, person: Who = ME) -> list[Booking]:
    """Move booked leave to other dates."""
    check_files_for(at, person)
    approvers, persons = await lock_with_approvers(at, person)
    calendar = await Calendar.load(at.db, person)
    cancelled = await cancelling.cancel(approvers, persons, when)
    wishes = []
    for owner in persons.values():
        old = [leave for leave in cancelled.leaves if leave.person_id == owner.id]
        if old:
            wishes.append(wish_to_move(at, calendar, owner, old, to))
    with asking_about("to"):
        booked = await filing.book(approvers, calendar, wishes, all_or_none=True)
    halves_of_undo = [undoing.cancelling_of(persons, booked.leaves), undoing.rebooking_of(persons, cancelled.leaves)]
    at.undo = "\n".join(halves_of_undo) if all(halves_of_undo) else ""
    before = report(approvers, persons, cancelled.leaves, cancelled.notes, reasons=False)
    after = report(approvers, persons, booked.leaves, booked.notes)
    return Results(after, lines([before.text, after.text]))


async def decide(
    person: Who,
    approve: bool,
    at: Workplace,
    when: When | None = None,
    reason: Reason = None,
    request: Annotated[str | None, HIDDEN] = None,
) -> list[Booking]:
    """Approve or reject someone's pending leave request."""
    approvers, persons = await lock_with_approvers(at, person)
    reason = checked_reason(at, reason)
    if request:
        waiting = await deciding.waiting_in_request(approvers, person[0], request, approve)
    else:
        waiting = await deciding.waiting_on_dates(approvers, person, when, approve)
    return await _decided(approvers, persons, waiting, approve, reason)


async def decide_all(
    approve: bool, at: Workplace, people: Who | None = None, when: When | None = None, reason: Reason = None
) -> list[Booking]:
    """Approve or reject every request that waits for the user, or all those of some people or dates."""
    askers = people
    if askers is None:
        _, known, to_decide, _ = await waiting_for(at)
        askers = [known[person_id] for person_id in dict.fromkeys(leave.person_id for leave in to_decide)]
    if not askers:
        raise Refuse(tr("Nothing is waiting for your approval."))
    approvers, persons = await lock_with_approvers(at, askers)
    reason = checked_reason(at, reason)
    waiting = await deciding.all_waiting(approvers, askers, when, approve, only_asked=people is None)
    return await _decided(approvers, persons, waiting, approve, reason)


async def _decided(
    approvers: Approvers, persons: Mapping[int, Person], waiting: Sequence[Leave], approve: bool, reason: str | None
) -> list[Booking]:
    if approve:
        decided = await deciding.approve(approvers, persons, waiting, reason)
    else:
        decided = await deciding.reject(approvers, persons, waiting, reason)
    return report(approvers, persons, decided.leaves, decided.notes)
