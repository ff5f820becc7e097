"""Reading a file of public holidays into a list for each region and year."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from planner.text import tr, tr_plural
from skills.core.people.calendar import PublicHoliday
from skills.dates import DayPart
from skills.files.holidays.regions import read_regions
from skills.files.holidays.whole_days import check_whole_days, read_half_days
from skills.files.problems import fix_in
from skills.files.tables.cells import read_days
from skills.files.tables.date_columns import read_date_columns
from skills.files.tables.table import ImportTable, TableRow
from skills.leave.domain.booking import each_day

_MAX_DAYS = 62
_SATURDAY = 5
_UNNAMED = "Public holiday"
"""The name that is stored for a holiday that has none."""

HolidayLists = dict[tuple[str, int], dict[date, PublicHoliday]]
"""The days, by region and year."""


def read_holidays(table: ImportTable, default_region: str) -> HolidayLists:
    regions = read_regions(table, default_region)
    starts, ends, observed = read_date_columns(table, "date", "end", "observed", required=["date"])
    lengths = table.read("days", read_days)
    halves = read_half_days(table)
    check_whole_days(table, regions, halves)
    table.raise_problems()
    _check_ends_included(table, starts, ends)
    lists: HolidayLists = {(regions[number], start.year): {} for number, start in starts.items()}
    for row in table.rows:
        try:
            days = _days_off(starts[row.number], ends.get(row.number), observed.get(row.number))
        except ValueError as error:
            table.fail_cell(row, "end", fix_in(error))
            continue
        if row.number in lengths and row.number not in halves:
            _check_length(table, row, days, lengths[row.number])
        _add_days(table, lists, row, regions[row.number], days, halves.get(row.number, "full"))
    table.raise_problems()
    return lists


def _days_off(start: date, end: date | None, observed: date | None) -> list[date]:
    end = end or start
    if not 0 <= (end - start).days < _MAX_DAYS:
        raise ValueError(
            tr("it must be on the start, {start:y-MM-dd}, or within {n} days after it", start=start, n=_MAX_DAYS)
        )
    if observed and start != end:
        raise ValueError(tr("a holiday with an observed date is one day. Give each day a row"))
    return [observed] if observed else list(each_day(start, end))


def _check_length(table: ImportTable, row: TableRow, days: Sequence[date], length: Decimal) -> None:
    weekdays = sum(day.weekday() < _SATURDAY for day in days)
    if length not in (len(days), weekdays):
        fix = tr_plural(
            "its dates make {n} whole day. Mend them, or remove the row",
            "its dates make {n} whole days. Mend them, or remove the row",
            len(days),
        )
        table.fail_cell(row, "days", fix)


def _add_days(
    table: ImportTable, lists: HolidayLists, row: TableRow, region: str, days: Sequence[date], part: DayPart
) -> None:
    name = row.text("name") or _UNNAMED
    for day in days:
        if (region, day.year) not in lists:
            fix = tr(
                "{day:y-MM-dd} would be the only holiday of {region} in {year}. List that year too, or leave it out",
                day=day,
                region=region,
                year=str(day.year),
            )
            table.fail_row(row.number, fix)
            return
        listed = lists[region, day.year]
        other = listed.get(day, PublicHoliday(name, part))
        both_names = name if other.name == name else f"{other.name}; {name}"
        listed[day] = PublicHoliday(both_names, part if other.part == part else "full")


def _check_ends_included(table: ImportTable, starts: Mapping[int, date], ends: Mapping[int, date]) -> None:
    """A calendar program ends a one-day event on the next day."""
    lengths = [(ends.get(number, start) - start).days for number, start in starts.items()]
    if len(lengths) > 2 and min(lengths) == 1 and lengths.count(1) > len(lengths) / 2:
        fix = tr(
            "no holiday ends on the day it starts, so the end may be the day after. Write each one's last day, "
            'or add --ignore "{header}" if each is one day',
            header=table.headers["end"],
        )
        table.fail_header(fix)
