"""Bookings as rows that import back unchanged."""

from collections.abc import AsyncGenerator, Hashable
from contextlib import aclosing
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from planner.pacing import paced
from planner.text import Cell
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import DayPart
from skills.files.exports import Export
from skills.leave import store
from skills.leave.domain.booking import LIVE, Leave, halves, overlapping
from skills.leave.leaving import LAST_DAY
from skills.leave.tables import bookings

_BOOKING_HEADER = ["email", "type", "start", "end", "part", "status", "reason", "days"]
_PAYROLL_HEADER = ["name", "employee_number", "region", "unit", "paid", "replaced_by", "status_before"]
_COLUMNS = ("id", "person_id", "status", "reason", "type", "start", "end", "part", "worked", "hours", "hours_per_day")
_NOT_REPLACED = (None, None)


async def export_leave(
    at: Workplace, start: date | None = None, end: date | None = None, year: int | None = None
) -> str:
    export = await leave_table(at, start, end, year)
    return await export.as_text()


async def leave_table(
    at: Workplace, start: date | None = None, end: date | None = None, year: int | None = None
) -> Export:
    """Every booking that touches the period, whole. With a period, `days_in_period` has what lies inside it.

    A `year` is each person's own leave year.
    """
    has_period = bool(start or end or year)
    counters: dict[Hashable, _Counter] = {}
    owners = {}
    async for person in paced(await at.roster.where(leavers=True)):
        if person.calendar not in counters:
            years = at.years(person)
            period = (years.first_day(year), years.last_day(year)) if year else (start or date.min, end or date.max)
            counters[person.calendar] = _Counter(at, person, *period, has_period)
        owners[person.id] = person.email, person.name, person.employee_number, counters[person.calendar]
    first = min((counter.first for counter in counters.values()), default=date.min)
    last = max((counter.last for counter in counters.values()), default=date.max)
    wanted = sa.and_(bookings.c.end >= first, bookings.c.start <= last, bookings.c.claimed.is_(None))
    replaced = await _replaced(at, wanted)
    query = sa.select(*bookings.c[_COLUMNS]).where(wanted, bookings.c.person_id <= max(owners, default=0))
    count = lru_cache(maxsize=20_000)(_Counter.count)

    async def batches() -> AsyncGenerator[list[list[Cell]], None]:
        async with aclosing(at.db.stream(query.order_by(*store.IN_ORDER))) as stream:
            async for stored in stream:
                rows: list[list[Cell]] = []
                for id, person_id, status, reason, *booking in stored:
                    email, name, number, counter = owners[person_id]
                    counted = count(counter, *booking)
                    if counted:
                        own = [email, *booking[:4], status, reason, *counted.days, name, number, *counted.terms]
                        rows.append([*own, *replaced.get(id, _NOT_REPLACED)])
                yield rows

    return Export([*_BOOKING_HEADER, *(["days_in_period"] if has_period else []), *_PAYROLL_HEADER], batches())


class _Counted(NamedTuple):
    days: list[Decimal]
    """In all, and then in the period if there is one."""
    terms: list[str]
    """The region, the unit, and whether it is paid."""


class _Counter:
    """Counts the bookings of all who are on one person's terms. Many of those bookings are alike."""

    def __init__(self, at: Workplace, person: Person, first: date, last: date, has_period: bool) -> None:
        self.first = first
        self.last = last
        self._policies = at.policies
        self._person = person
        self._has_period = has_period

    def count(
        self,
        type: str,
        start: date,
        end: date,
        part: DayPart,
        worked: str,
        hours: Decimal | None,
        hours_per_day: Decimal | None,
    ) -> _Counted | None:
        """None if it is outside their period."""
        if start > self.last or end < self.first:
            return None
        leave = Leave("", 0, type, start, end, part, "", worked, False, hours=hours, hours_per_day=hours_per_day)
        policy = self._policies.of(self._person, start)
        measure = leave.measure if hours else policy.measure
        days = [measure.amount(leave.days())]
        if self._has_period:
            days.append(measure.amount(leave.days(self.first, self.last)))
        paid = "yes" if policy.is_paid(type) else "no"
        return _Counted(days, [self._person.terms_on(start).region, measure.unit, paid])


async def _replaced(at: Workplace, wanted: sa.ColumnElement[bool]) -> dict[int | None, tuple[str, str | None]]:
    """By id, for the bookings that something has displaced: its type or "last day", and their status before."""
    is_displaced = sa.and_(bookings.c.status == "cancelled", bookings.c.displaced_by.is_not(None))
    displaced = await store.select(at, is_displaced, wanted)
    owners = sa.select(bookings.c.person_id, bookings.c.displaced_by).where(is_displaced)
    displacers: dict[str | None, list[Leave]] = {}
    for leave in await store.select(at, sa.tuple_(bookings.c.person_id, bookings.c.request).in_(owners)):
        if leave.status in LIVE:
            displacers.setdefault(leave.request, []).append(leave)
    found = {}
    async for leave in paced(displaced):
        standing = overlapping(displacers.get(leave.displaced_by, ()), halves([leave]))
        if leave.displaced_by == LAST_DAY or standing:
            found[leave.id] = (standing[0].type if standing else LAST_DAY, leave.displaced_from)
    return found
