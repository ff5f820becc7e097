"""Counting leave again after a change to working patterns or holidays. Days already taken stay as they were."""

from collections.abc import Collection, Container
from datetime import date, timedelta
from functools import partial

from planner import Text
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.booking import working_halves
from skills.leave.domain.recounting import recounted
from skills.leave.events import LeaveRecounted
from skills.leave.wording import dates_of

_RUNS_ON = timedelta(14)
"""Leave that has ended can still grow, over the days off that followed it."""


async def recount(
    at: Workplace, persons: Collection[Person], only: Container[date] | None = None, since: date | None = None
) -> list[tuple[Person, Text]]:
    """Apply the people's calendars to their leave from tomorrow on, or from `since`, or to `only` some of those days.

    Gives a line for each booking that changed, with its person.
    """
    if not persons:
        return []
    await at.roster.lock(persons)
    calendar = await Calendar.load(at.db, persons)
    leaves = await store.leaves_of(at, persons, min(since or at.today, at.today) - _RUNS_ON)
    changed = []
    notes = []
    for person in persons:
        worked = partial(calendar.worked, person)
        is_open = partial(_is_open, since or person.day_at(at.now) + timedelta(1), only)
        taken = working_halves(leaves[person.id])
        for old in leaves[person.id]:
            new = recounted(old, worked, taken, is_open)
            if new == old:
                continue
            taken |= new.working_halves
            changed.append(new)
            event = LeaveRecounted(person, [new], dates_of(at, [new]), before=old)
            at.emit(event)
            notes.append((person, Text(person.name, ": ", event.change())))
    await store.save(at, changed, "start", "end", "worked")
    return notes


def _is_open(since: date, only: Container[date] | None, day: date) -> bool:
    return day >= since and (only is None or day in only)
