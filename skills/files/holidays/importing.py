"""The import of public holidays, from the file to the database."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Unpack

import sqlalchemy as sa

from planner.text import Text, listing, tr
from skills.core.events import Event
from skills.core.people.calendar import PublicHoliday
from skills.core.people.regions.codes import lies_within
from skills.core.people.regions.days import published
from skills.core.people.tables import holidays
from skills.core.workplace import Workplace
from skills.files.changes import Changes
from skills.files.holidays.columns import LAYOUT
from skills.files.holidays.rows import HolidayLists, read_holidays
from skills.files.sheets.sheet import Sheet
from skills.files.tables.cells import read_option
from skills.files.tables.layout import ReadingOptions
from skills.files.tables.reading import read_table
from skills.leave.recount import recount
from skills.roster.places import read_precise_region

MAX_HOLIDAYS = 20_000


@dataclass(frozen=True)
class HolidaysImported(Event):
    """A file has become the list of one region and year."""

    kind: ClassVar[str] = "holidays.imported"
    region: str
    year: int
    days: Sequence[date]

    def facts(self) -> Mapping[str, Any]:
        return {"region": self.region, "year": self.year, "days": [day.isoformat() for day in self.days]}

    def audit_entry(self) -> Text:
        days = Text(", ").join(tr("{day:y-MM-dd}", day=day) for day in self.days)
        return tr(
            "Imported the holidays of {region} for {year}: {days}", region=self.region, year=str(self.year), days=days
        )


async def import_holidays(
    at: Workplace, sheet: Sheet, *, region: str | None = None, **options: Unpack[ReadingOptions]
) -> Changes:
    """The file becomes the whole list for each region and year in it. `region` is for rows that give none."""
    changes = Changes(tr("Holidays"))
    required = ["date"] if region else ["region", "date"]
    table = read_table(sheet, LAYOUT, required, changes, options, MAX_HOLIDAYS)
    default_region = read_option("region", region, read_precise_region) if region else ""
    lists = read_holidays(table, default_region)
    stored = await _stored_lists(at)
    changed_regions = set()
    for (code, year), listed in sorted(lists.items()):
        _note_differences(changes, code, stored[code, year], listed)
        changes.warnings.add_later(_replacement_warning, code, year, listed)
        if listed != stored[code, year]:
            changed_regions.add(code)
            await _replace_list(at, code, year, listed)
    persons = await at.roster.where()
    in_use = {code for person in persons for code in person.regions}
    unused = sorted(code for code in {code for code, _ in lists} if not _regions_within(in_use, [code]))
    if unused:
        changes.warnings.add(tr("Nobody on the roster is in {regions}.", regions=listing(unused, "or")))
    affected = _regions_within(in_use, changed_regions)
    recounted = await recount(at, [person for person in persons if person.regions & affected])
    changes.effects += [note for _, note in recounted]
    return changes


def _regions_within(regions: Collection[str], wider: Collection[str]) -> set[str]:
    return {region for region in regions if any(lies_within(region, code) for code in wider)}


async def _stored_lists(at: Workplace) -> HolidayLists:
    lists: HolidayLists = defaultdict(dict)
    for row in await at.db.all(sa.select(holidays).where(holidays.c.kind == "listed")):
        lists[row.region, row.day.year][row.day] = PublicHoliday(row.name, row.part)
    return lists


async def _replace_list(at: Workplace, region: str, year: int, listed: Mapping[date, PublicHoliday]) -> None:
    in_year = holidays.c.day.between(date(year, 1, 1), date(year, 12, 31))
    await at.db.run(holidays.delete().where(holidays.c.region == region, holidays.c.kind == "listed", in_year))
    rows = [{"region": region, "day": day, "kind": "listed", **off._asdict()} for day, off in listed.items()]
    await at.db.many(holidays.insert(), rows)
    at.emit(HolidaysImported(None, region, year, sorted(listed)))


def _note_differences(
    changes: Changes, region: str, stored: dict[date, PublicHoliday], listed: dict[date, PublicHoliday]
) -> None:
    for day in sorted(stored | listed):
        if stored.get(day) == listed.get(day):
            changes.unchanged += 1
        else:
            lines = changes.changed if day in stored else changes.added
            lines.add_later(_difference, region, day, _name_of(stored.get(day)), _name_of(listed.get(day)))


def _name_of(holiday: PublicHoliday | None) -> str | None:
    if holiday is None:
        return None
    return holiday.name if holiday.part == "full" else f"{holiday.name} ({holiday.part})"


def _difference(region: str, day: date, old: str | None, new: str | None) -> Text:
    if old is None:
        return tr("{region} {day:y-MM-dd}: {name}", region=region, day=day, name=new)
    if new is None:
        return tr("{region} {day:y-MM-dd}: from {old} to a working day", region=region, day=day, old=old)
    return tr("{region} {day:y-MM-dd}: from {old} to {new}", region=region, day=day, old=old, new=new)


def _replacement_warning(region: str, year: int, listed: Collection[date]) -> Text:
    warning = tr(
        "This list replaces the built-in holidays of {region} for all of {year}.", region=region, year=str(year)
    )
    lost = [
        tr("{name} ({day:y-MM-dd})", name=name, day=day)
        for day, name in published(region, year).items()
        if day not in listed
    ]
    if not lost:
        return warning
    return Text(warning, " ", tr("It leaves out {holidays}.", holidays=listing(lost, most=3)))
