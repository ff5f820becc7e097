"""Counting leave again after a change to working patterns or holidays. Days already taken stay as they were."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from functools import partial

import sqlalchemy as sa

from planner.text import count
from skills.leave import store
from skills.leave.booking import marks
from skills.leave.tables import bookings
from skills.leave.wording import dates_of
from skills.people.calendar import Calendar
from skills.people.person import Person
from skills.workplace import Workplace


async def recount(at: Workplace, persons: Collection[Person]) -> list[str]:
    """Apply the people's current calendars to their leave from tomorrow on. They are told, and it is listed."""
    await at.roster.lock(persons)
    calendar, leaves = await Calendar.load(at.db, persons), await store.leaves_of(at, persons, at.today)
    changed, notes = [], []
    for person in persons:
        for leave in leaves[person.id]:
            start = max(leave.start, person.day_at(at.now) + timedelta(1))
            worked = leave.worked[: (start - leave.start).days] + marks(
                start, leave.end, partial(calendar.works, person)
            )
            if worked != leave.worked:
                days = f"{count(replace(leave, worked=worked).days(), 'day')} in place of {count(leave.days(), 'day')}"
                change = f"{dates_of(at, [leave])} counts as {days}"
                changed.append({"booking": leave.id, "worked": worked})
                notes.append(f"{person}: {change}")
                at.audit(person, f"Recounted: {change}")
                at.notify(person, f"Your working days or holidays have changed, so {change}.")
    await at.db.many(bookings.update().where(bookings.c.id == sa.bindparam("booking")), changed)
    return notes
