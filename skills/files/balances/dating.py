"""The day on which each balance stands: by its row, by --on, by the file's title, or else today."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from planner.text import tr
from skills.core.policy.policy import Policy
from skills.core.policy.years import LeaveYears
from skills.files.tables.date_cells import MONTHS, DateOrder, read_date
from skills.files.tables.date_columns import read_date_columns
from skills.files.tables.remarks import phrases, remark_words
from skills.files.tables.table import ImportTable

_DATE = (
    r"\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?"
    r"|\d\d?(?:st|nd|rd|th|\.)?[ -]?(?:of )?[^\W\d]{3,9}\.?,?[ -]?\d{4}|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_ANY_DATE = re.compile(rf"\b(?:{_DATE})(?!\d)", re.IGNORECASE)
_STANDING_DATE = re.compile(
    rf"\b(?:as (?:at|of|on)|balances? (?:at|on)|stand|stichtag|per|zum):? (?:[^\W\d]+day,? )?({_DATE})(?!\d)",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)( ?[/–-] ?(?:\d\d){1,2})?(?!\d)")
_PERIOD = phrases(
    rf"{'|'.join(MONTHS)}|fy ?\d\d|q[1-4]|(?:last|previous|prior|next) (?:\w+ )?(?:year|month)|year end\w*"
    r"|end of (?:the )?year|vorjahr\w*|jahresende"
)
_SHORT_YEARS = re.compile(r"\b\d\d[/–-]\d\d\b")


def read_balance_dates(
    table: ImportTable, policy: Policy, years: Mapping[int, LeaveYears], on: date | None, today: date
) -> dict[int, date]:
    """By row number, as `years` is. A title is read by the leave year of `policy`."""
    (given,) = read_date_columns(table, "date")
    default = on or today
    if not on and len(given) < len(table.rows):
        default = _date_of_file(table, policy, today)
    dates = {row.number: given.get(row.number, default) for row in table.rows}
    _check_year_column(table, years, dates)
    return dates


def _date_of_file(table: ImportTable, policy: Policy, today: date) -> date:
    """The day that the titles name, or today. Titles that point to another time, but to no one day, are refused."""
    titles = [*table.titles, table.headers.get("balance", "")]
    named = _days_named(titles, table.date_order)
    if len(named) == 1:
        (day,) = named
        table.changes.notes.append(tr("No date given, so the title's, {day:y-MM-dd}. --on sets another.", day=day))
        return day
    for title in titles:
        if _points_to_another_time(title, policy, today):
            fix = tr(
                'the file says "{title}", so these may not be today\'s balances. '
                "Give the day on which they stand, with --on or in a date column",
                title=title,
            )
            table.fail_header(fix)
    table.changes.notes.append(tr("No date given, so today, {day:y-MM-dd}. --on sets another.", day=today))
    return today


def _days_named(titles: Sequence[str], order: DateOrder | None) -> set[date]:
    """The days that words such as "as at" may introduce. The words and the date can be in two cells."""
    days = set()
    for written in _STANDING_DATE.findall(" ".join(titles)):
        days |= _possible_days(written, order)
    return days


def _possible_days(written: str, order: DateOrder | None = None) -> set[date]:
    try:
        readings = read_date(written)
    except ValueError:
        return set()
    return {readings[order]} if order and order in readings else set(readings.values())


def _points_to_another_time(title: str, policy: Policy, today: date) -> bool:
    if _STANDING_DATE.search(title):
        return True
    if any(today not in _possible_days(written) for written in _ANY_DATE.findall(title)):
        return True
    rest = _ANY_DATE.sub(" ", title)
    for year, second_year in _YEAR.findall(rest):
        # Where the leave year is not the calendar's, a year alone may be that of its start or of its end.
        if int(year) != policy.year_of(today) or not (second_year or int(year) == today.year):
            return True
    rest = _YEAR.sub(" ", rest)
    return bool(_PERIOD.search(remark_words(rest)) or _SHORT_YEARS.search(rest))


def _check_year_column(table: ImportTable, years: Mapping[int, LeaveYears], dates: dict[int, date]) -> None:
    stated = table.read("year", _read_first_year)
    for row in table.rows:
        day = dates[row.number]
        theirs = years.get(row.number)
        if theirs and row.number in stated and stated[row.number] != theirs.year_of(day):
            fix = tr(
                "its date, {day:y-MM-dd}, is in the leave year {year}. Give a date column, or --on",
                day=day,
                year=theirs.name(theirs.year_of(day)),
            )
            table.fail_cell(row, "year", fix)


def _read_first_year(text: str) -> int:
    found = re.fullmatch(r"(\d{4})(?: ?[/–-] ?(?:\d\d){1,2})?", text)
    if not found:
        raise ValueError(tr("write the year in which the leave year starts, such as 2027 or 2027/28"))
    return int(found[1])
