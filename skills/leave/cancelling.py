"""Finding the bookings that a person means, and cancelling them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from planner import Ask, Refuse, Text
from planner.text import listing
from skills.dates import Period
from skills.leave import notices, store
from skills.leave.approvers import Approvers
from skills.leave.booking import Half, Leave, by_request, halves, overlapping
from skills.leave.wording import dates_of, skipped, summary
from skills.people.person import Person
from skills.workplace import Workplace

Cut = tuple[Leave, set[Half]]


@dataclass(frozen=True)
class Cancelled:
    leaves: list[Leave]
    notes: list[str]


def meant(at: Workplace, person: Person, leaves: Sequence[Leave], period: Period | None) -> list[Leave]:
    """The bookings of one request. Several are a question, unless the dates name them from first day to last."""
    found = overlapping(leaves, halves(period.spans)) if period else list(leaves)
    requests = by_request(found)
    exact = found and period and not period.loose and found[0].start <= period.start and found[-1].end >= period.end
    if len(requests) > 1 and not exact:
        whose = "" if person.id == at.caller.id else f" for {person}"
        raise Ask(f"Which do you mean{whose}: {listing((dates_of(at, request) for request in requests), 'or', 8)}?")
    return found


async def cancel(approvers: Approvers, persons: Sequence[Person], when: str | None) -> Cancelled:
    """Exact dates cancel just those days of a booking. A month, or no dates, cancels all that is still to come."""
    at = approvers.at
    period = at.period(when, "nearest") if when else None
    earliest = min(period.start, at.today) - timedelta(7) if period else at.today
    leaves = await store.leaves_of(at, persons, earliest)
    cuts: list[Cut] = []
    notes: list[str] = []
    skips = []
    for person in persons:
        mine, asked = leaves[person.id], period
        if when and period and not overlapping(mine, halves(period.spans)):
            # "Monday" may also mean the one just gone, as it did when sickness was reported.
            asked = at.period(when, "past")
        if period and period.loose:
            mine = [leave for leave in mine if leave.end >= _first_open(at, person, leave)] or mine
        if not (found := meant(at, person, mine, asked)):
            skips.append((person, Text(f"has no leave {_on(at, period)}")))
            continue
        wanted = [(one, halves([one]) if not asked or asked.loose else halves(asked.spans)) for one in found]
        open_ = [(one, {half for half in cut if half[0] >= _first_open(at, person, one)}) for one, cut in wanted]
        open_ = [(one, cut) for one, cut in open_ if cut & (one.working_halves or halves([one]))]
        if not open_:
            taken = any(cut & one.working_halves for one, cut in wanted)
            reason = f"has already taken {dates_of(at, found)}, which only HR can change"
            skips.append((person, Text(reason if taken else f"has no working day off {_on(at, period)}")))
            continue
        cuts += open_
        if kept := [piece for one, cut in open_ for piece in one.over(halves([one]) - cut)]:
            notes.append(f"{person} keeps {dates_of(at, kept)}.")
    if not cuts:
        raise Refuse(f"I can't change that: {'; '.join(f'{person} {why}' for person, why in skips[:10])}.")
    cancelled = await withdraw(approvers, {person.id: person for person in persons}, cuts)
    return Cancelled(cancelled, [*notes, *skipped(skips, approvers.readers)])


async def withdraw(approvers: Approvers, persons: Mapping[int, Person], cuts: Sequence[Cut]) -> list[Leave]:
    """Cancel, and tell the person and their approver, whichever of them is not the caller."""
    at = approvers.at
    cancelled = await store.remove(at, cuts)
    for request in by_request(cancelled):
        person, what = persons[request[0].person_id], summary(at, request)
        at.audit(person, f"Cancelled {what}")
        if person.id != at.caller.id:
            at.notify(person, f"{at.caller} cancelled your {what}.")
        if (approver := approvers.usual(person)) and approver.id != at.caller.id:
            at.notify(approver, f"{person}'s {what} has been cancelled.")
    waited = [leave for leave, _ in cuts if leave.status == "pending"]
    await notices.close(at, persons.values(), waited, f"Withdrawn by {at.caller}.")
    return cancelled


def _first_open(at: Workplace, person: Person, leave: Leave) -> date:
    """The first day of the booking that the caller may still change. A slip can be undone on the day it was made."""
    if at.caller.is_hr or leave.status == "pending" or (leave.filed_by, leave.filed_on) == (at.caller.id, at.today):
        return date.min
    return person.day_at(at.now) + timedelta(1)


def _on(at: Workplace, period: Period | None) -> str:
    return f"on {at.dates(period.start, period.end)}" if period else "coming up"
