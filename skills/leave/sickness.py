"""Sickness takes the place of leave that uses the allowance. If the sickness is cancelled, that leave stands again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from planner import Text
from planner.text import count
from skills.leave import notices, store
from skills.leave.approvers import Approvers
from skills.leave.booking import Cut, Leave, halves, total
from skills.leave.tables import bookings
from skills.leave.wording import dates_of, summary
from skills.people.person import Person


async def displace(
    approvers: Approvers, persons: Mapping[int, Person], sick: Sequence[Leave], cuts: Sequence[Cut]
) -> list[Text]:
    """Give the days back, and say so."""
    at, notes = approvers.at, []
    returned = await store.remove(at, cuts, {leave.person_id: leave.request for leave in sick})
    for person in (persons[id] for id in dict.fromkeys(leave.person_id for leave in returned)):
        mine = [leave for leave in returned if leave.person_id == person.id]
        back = f"Back in {person}'s allowance: {count(total(mine), 'day')} ({dates_of(at, mine)})."
        notes.append(Text.private(back, approvers.readers(person)))
        at.audit(person, f"Given back for sickness: {summary(at, mine)}")
    # A stand-in may hold the notice, so it does not say why.
    await notices.renew(approvers, persons, [leave for leave, _ in cuts], "Withdrawn.")
    return notes


async def restore(approvers: Approvers, persons: Mapping[int, Person], cancelled: Sequence[Leave]) -> list[Text]:
    """Put back what the cancelled bookings had displaced, unless its own request is among them."""
    at, notes, requests = approvers.at, [], {leave.request for leave in cancelled}
    theirs = (bookings.c.person_id.in_(persons), bookings.c.displaced_by.in_(requests))
    for old in await store.select(at, *theirs, bookings.c.request.not_in(requests)):
        person, sick = persons[old.person_id], [leave for leave in cancelled if leave.request == old.displaced_by]
        freed, counted = halves(leave.wished for leave in sick), _working_days([old]) & _working_days(sick)
        live = replace(old, status=str(old.displaced_from), displaced_by=None, displaced_from=None)
        if not (back := live.over(halves([old.wished]) & freed, counted.__contains__)):
            continue
        account = (await store.accounts(at, [person], old.start))[person.id]
        # Days that have passed were taken, whatever is left now.
        if back[0].start > person.day_at(at.now) and account.overdrawn_by(back):
            note = f"{person}'s {summary(at, back)} no longer fits the balance, so it stays cancelled."
        else:
            note = f"{person}'s {summary(at, back)} stands again, {live.status}."
            rest = [leave for leave in account.leaves if (leave.request, leave.status) == (live.request, live.status)]
            whole = live.over(halves(one.wished for one in rest + back), _working_days(rest + back).__contains__)
            await store.delete(at, [old, *rest])
            await store.add(at, [*whole, *old.over(halves([old.wished]) - freed)])
            await notices.renew(approvers, persons, back, "Withdrawn.")
            at.audit(person, f"Restored {summary(at, back)}")
        notes.append(Text.private(note, approvers.readers(person)))
        if person.id != at.caller.id:
            at.notify(person, note)
    return notes


def _working_days(leaves: Sequence[Leave]) -> set[date]:
    return {day for leave in leaves for day in leave.working_days}
