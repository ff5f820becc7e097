"""What a last day does to someone's leave. Later leave is cancelled, and stands again if that day is put off."""

from collections.abc import Sequence
from datetime import timedelta

from planner import Text
from planner.text import tr
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Span
from skills.leave import displacing, notices, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import halves
from skills.leave.events import LeaveCancelledAfterLastDay
from skills.leave.tables import bookings
from skills.leave.wording import dates_of

LAST_DAY = "last day"
"""What such a booking is displaced by."""


async def apply_last_days(at: Workplace, persons: Sequence[Person]) -> dict[int, list[Text]]:
    """Each person has a new last day, or none any longer. Gives notes of what followed, by person's id."""
    notes: dict[int, list[Text]] = {person.id: [] for person in persons}
    if not persons:
        return notes
    approvers = await Approvers.load(at, persons)
    by_id = {person.id: person for person in persons}
    for leave in await store.select(at, bookings.c.person_id.in_(by_id), bookings.c.displaced_by == LAST_DAY):
        person = by_id[leave.person_id]
        spell = person.spells[-1]
        freed = {(day, part) for day, part in halves([leave.wished]) if spell.first <= day <= spell.last}
        notes[person.id] += await displacing.put_back(approvers, person, leave, freed, freed)
    booked = await store.leaves_of(at, persons)
    changed = []
    for person in persons:
        if not person.end_date:
            continue
        day_after = person.end_date + timedelta(1)
        later = [leave for leave in booked[person.id] if leave.end >= day_after]
        if later:
            cuts = [(leave, halves([Span(day_after, leave.wished.end)])) for leave in later]
            cancelled = await store.remove(at, cuts, displaced_by=LAST_DAY)
            dates = dates_of(at, cancelled)
            at.emit(LeaveCancelledAfterLastDay(person, cancelled, dates))
            note = tr("{person}: cancelled, as it is after their last day: {dates}", person=person, dates=dates)
            notes[person.id].append(note)
            changed += later
    await notices.renew(approvers, by_id, changed, tr("Cancelled: they are leaving the company."))
    return notes
