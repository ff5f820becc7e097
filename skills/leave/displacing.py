"""Cancelling the bookings that others take the place of, and putting them back when those are gone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner import Text
from planner.text import tr
from skills.core.people.person import Person
from skills.leave import notices, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Half, Leave, by_request, halves, parts_by_day, with_status, working_halves
from skills.leave.domain.displacement import clashes, displaced_by
from skills.leave.events import LeaveNotRestored, LeaveRefunded, LeaveRestored
from skills.leave.tables import bookings
from skills.leave.wording import amount_of, dates_of, summary


async def displace(approvers: Approvers, persons: Mapping[int, Person], approved: Sequence[Leave]) -> dict[int, Text]:
    """Cancel what these bookings take the place of. Gives a note of what that gives back, by person's id."""
    at = approvers.at
    policies = at.policies
    anyone_works_away = any(map(policies.is_working, policies.types))
    displacing = [leave for leave in approved if anyone_works_away or policies.is_sickness(leave.type)]
    if not displacing:
        return {}
    owners = [persons[person_id] for person_id in {leave.person_id for leave in displacing}]
    earliest = min(leave.start for leave in displacing)
    booked = await store.leaves_of(at, owners, earliest)
    returned: defaultdict[int, list[Leave]] = defaultdict(list)
    changed = []
    for request in by_request(displacing):
        person = persons[request[0].person_id]
        cuts = displaced_by(policies, request, booked[person.id])
        if cuts:
            gone = await store.remove(at, cuts, displaced_by=request[0].request)
            returned[person.id] += [leave for leave in gone if not policies.is_working(leave.type)]
            changed += [leave for leave, _ in cuts]
            booked[person.id] = (await store.leaves_of(at, [person], earliest))[person.id]
    # A stand-in may hold the notice, so it does not say why.
    await notices.renew(approvers, persons, changed, tr("Withdrawn."))
    notes = {}
    for person_id, leaves in returned.items():
        if leaves:
            person = persons[person_id]
            at.emit(LeaveRefunded(person, leaves, summary(at, leaves)))
            values = {"person": person, "days": amount_of(leaves), "dates": dates_of(at, leaves)}
            notes[person_id] = tr("Back in {person}'s allowance: {days} ({dates}).", **values)
    return notes


async def restore(approvers: Approvers, persons: Mapping[int, Person], cancelled: Sequence[Leave]) -> list[Text]:
    """Put back what the cancelled bookings had displaced, unless its own request is among them. Gives notes of it."""
    if not cancelled:
        return []
    requests = {leave.request for leave in cancelled}
    all_displaced = await store.select(
        approvers.at, bookings.c.person_id.in_(persons), bookings.c.displaced_by.is_not(None)
    )
    notes = []
    for displaced in all_displaced:
        if displaced.displaced_by in requests and displaced.request not in requests:
            gone = [leave for leave in cancelled if leave.request == displaced.displaced_by]
            freed = halves(leave.wished for leave in gone)
            notes += await put_back(approvers, persons[displaced.person_id], displaced, freed, working_halves(gone))
    return notes


async def put_back(
    approvers: Approvers, person: Person, displaced: Leave, freed: set[Half], counted: set[Half]
) -> list[Text]:
    """Restore the freed days of a displaced booking, and join them to the rest of it. Only `counted` ones cost."""
    at = approvers.at
    live = replace(displaced, status=str(displaced.displaced_from), displaced_by=None, displaced_from=None)
    restored = live.over(halves([displaced.wished]) & freed, parts_by_day(displaced.working_halves & counted).get)
    if not restored:
        return []
    account = await store.account(at, person, displaced.start)
    if clashes(at.policies, restored, account.leaves):
        return []
    event: LeaveRestored | LeaveNotRestored
    # Days that have passed were taken, whatever is left now.
    if restored[0].start > person.day_at(at.now) and account.overdrawn_by(restored):
        event = LeaveNotRestored(person, restored, summary(at, restored), at.caller)
    else:
        rest = [leave for leave in with_status(account.leaves, live.status) if leave.request == live.request]
        pieces = [*rest, *restored]
        joined = pieces[0].over(halves(piece.wished for piece in pieces), parts_by_day(working_halves(pieces)).get)
        still_displaced = [] if displaced.hours else displaced.over(halves([displaced.wished]) - freed)
        await store.delete(at, [displaced, *rest])
        await store.add(at, [*joined, *still_displaced])
        await notices.renew(approvers, {person.id: person}, restored, tr("Withdrawn."))
        event = LeaveRestored(person, restored, summary(at, restored), at.caller)
    at.emit(event)
    return [Text.private(event.note(), approvers.readers(person))]
