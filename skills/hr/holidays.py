"""Adding and removing holidays."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import sqlalchemy as sa

from planner import Ask, Option, Refuse, Text
from planner.text import listing, tr
from skills.core.arguments.types import When
from skills.core.days import read_period
from skills.core.people.calendar import EVERYWHERE, Calendar
from skills.core.people.person import Person
from skills.core.people.regions.codes import canonical, key, lies_within, lineage
from skills.core.people.regions.gazetteer import look_up
from skills.core.people.tables import holidays
from skills.core.workplace import Workplace
from skills.dates import DayPart
from skills.hr.events import HolidayAdded, HolidayEvent, HolidayRemoved
from skills.hr.recording import for_hr, required_reason
from skills.leave.domain.booking import halves, parts_by_day
from skills.leave.recount import recount
from skills.leave.refusals import check_period
from skills.leave.wording import describe_spans


@dataclass(frozen=True)
class _HolidayScope:
    """The days and the region that HR has named, and the people who work there."""

    parts: dict[date, DayPart]
    dates: Text
    region: str
    persons: list[Person]


async def add_holiday(when: When, name: str, at: Workplace, region: str | None = None) -> Text:
    """Add a company or public holiday, or half of one, in one region or in all."""
    name = required_reason(at, name)
    scope = await _read_scope(at, when, region)
    rows = [{"day": day, "kind": "added", "name": name, "part": part} for day, part in scope.parts.items()]
    return await _change(at, scope, rows, HolidayAdded(None, [scope.region], list(scope.parts), scope.dates, name))


async def remove_holiday(when: When, at: Workplace, region: str | None = None) -> Text:
    """Make a public holiday a working day, in one region or in all."""
    scope = await _read_scope(at, when, region)
    if set(scope.parts.values()) != {"full"}:
        raise Ask(
            tr("To keep only half of a holiday, add that half as a holiday. Which whole day should I remove?"),
            parameter="when",
        )
    regions = {scope.region, *(person.region for person in scope.persons)} - {EVERYWHERE}
    calendar = await Calendar.for_regions(at.db, regions)
    days = [day for day in scope.parts if any(day in calendar.holidays(code, day.year) for code in regions)]
    if not days:
        raise Refuse(tr("{dates} is not a holiday there.", dates=scope.dates))
    rows = [{"day": day, "kind": "removed", "name": "", "part": "full"} for day in days]
    return await _change(at, scope, rows, HolidayRemoved(None, [scope.region], days, scope.dates))


async def _read_scope(at: Workplace, when: str, region: str | None) -> _HolidayScope:
    period = read_period(at, when)
    check_period(at, period)
    persons = await at.roster.where()
    code = EVERYWHERE
    if region:
        code = _region_named(region, sorted({code for person in persons for code in person.regions}))
        persons = [person for person in persons if any(lies_within(theirs, code) for theirs in person.regions)]
    return _HolidayScope(parts_by_day(halves(period.spans)), describe_spans(at, period.spans), code, persons)


async def _change(at: Workplace, scope: _HolidayScope, rows: Sequence[dict[str, Any]], event: HolidayEvent) -> Text:
    """Put the rows in place of HR's earlier changes to those days, there and in the regions within."""
    earlier = sa.and_(holidays.c.day.in_(scope.parts), holidays.c.kind != "listed")
    changed = {row.region for row in await at.db.all(sa.select(holidays.c.region).where(earlier))}
    within = [code for code in changed if scope.region == EVERYWHERE or lies_within(code, scope.region)]
    await at.db.run(holidays.delete().where(earlier, holidays.c.region.in_(within)))
    await at.db.many(holidays.insert(), [row | {"region": scope.region} for row in rows])
    notes = [note for _, note in await recount(at, scope.persons, only=scope.parts)]
    if min(scope.parts) <= at.today:
        notes.insert(0, tr("Leave up to today stays as it was charged, unless you correct it."))
    if not scope.persons:
        notes.append(tr("Nobody on the roster is in {regions}.", regions=scope.region))
    at.emit(event)
    return for_hr([event.audit_entry(), *notes])


def _region_named(name: str, regions: list[str]) -> str:
    """A region that the roster has comes first, and among those a country: DE is Germany before it is Delaware."""
    code = canonical(name)
    if code and any(lies_within(region, code) for region in regions):
        return code
    return _subdivision_named(name, regions, otherwise=code)


def _subdivision_named(name: str, regions: list[str], otherwise: str | None) -> str:
    """The one region, of the roster's and those around them, that has this short code or place name."""
    known = {wider for region in regions for wider in lineage(region)}
    named = {code for code in known if "-" in code and key(code.partition("-")[2]) == key(name)}
    if not named:
        named = known.intersection(look_up(name).regions)
    if not named and otherwise:
        return otherwise
    if len(named) != 1:
        options = sorted(named) or [region for region in regions if region]
        raise Ask(
            tr("Which region do you mean: {options}?", options=listing(options, "or")),
            parameter="region",
            options=[Option(code, code) for code in options],
        )
    return named.pop()
