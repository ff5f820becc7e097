"""Refusing a holiday that is not a whole day off for everyone in its region, nor a half that the file names."""

import re
from collections.abc import Container, Mapping
from dataclasses import replace

from planner.text import Text, tr
from skills.core.people.regions.codes import lies_within
from skills.core.people.regions.gazetteer import look_up
from skills.dates import DayPart
from skills.files.bookings.spans import read_part
from skills.files.holidays.columns import HALF_DAY, OPTIONAL
from skills.files.tables.cells import read_yes_or_no
from skills.files.tables.date_cells import DAY_STARTS_BY, time_of_day
from skills.files.tables.remarks import CLOCK_TIME, fail_remark, phrases, refuse_struck_rows, remark_words
from skills.files.tables.table import ImportTable

_DAY_OFF = re.compile(
    r"(?:(?:public|national|bank|federal|statutory|gazetted|mandatory|fixed|official|legal|company|regional|state"
    r"|provincial|closure|shutdown|observed|substitute|full|holidays?|day|gesetzlich(?:er)?|feiertag)[ _/-]?)+",
    re.IGNORECASE,
)
_PART_OF_THE_DAY = phrases(
    rf"{CLOCK_TIME}|half (?:a )?day|morning|afternoon|(?:vor|nach)?mittags?|apres midi|(?:am|pm)$"
    r"|early (?:clos|finish)\w*|(?:clos|finish|shut|leav)\w* (?:early|at \d+)|(?:reduced|short\w*) (?:hours|day)"
)
_NOT_EVERYONE = phrases(
    r"except|excluding|excl|not (?:in|for)|ausser|sauf|skeleton|some (?:staff|teams|offices)|(?:stays?|remains?) open"
    r"|office (?:is )?open|open as (?:usual|normal)|cancell?ed"
)
_ONLY = phrases("only|nur|uniquement|seulement")
_QUALIFIER = re.compile(r"[(\[:]|\s[-–—]\s")
_BETWEEN_PLACES = re.compile(r"[,;:&/()\[\]]|\s[-–—]\s|\b(?:and|und|only|nur|in|for)\b", re.IGNORECASE)


def read_half_days(table: ImportTable) -> dict[int, DayPart]:
    """The half that is off, for each row that is one."""
    return {number: part for number, part in table.read("part", _read_part).items() if part != "full"}


def check_whole_days(table: ImportTable, regions: Mapping[int, str], halves: Container[int]) -> None:
    """`regions` has the region of each row in which it could be read. The rows in `halves` may say that they are."""
    whole = replace(table, rows=[row for row in table.rows if row.number not in halves])
    whole.read("half_day", _require_no)
    whole.read("all_day", _require_yes)
    whole.read("date", _require_morning_start)
    table.read("optional", _require_no)
    table.read("type", _require_public)
    refuse_struck_rows(table)
    for row in table.rows:
        region = regions.get(row.number, "")
        name = row.text("name")
        is_half = row.number in halves
        if _limits_the_day(name, region, _qualifier_of(name), is_half):
            table.fail_cell(row, "name", tr("{fix}, or else rename it", fix=_whole_days_only()))
        for remark in table.remarks.get(row.number, ()):
            if _limits_the_day(remark.cell.text, region, remark.cell.text, is_half):
                fail_remark(table, remark, _whole_days_only())


def _whole_days_only() -> Text:
    return tr(
        "Deskhand holds only whole days that everyone has off, and halves with am or pm in a part column. "
        "Remove the row, or make it one of those"
    )


def _qualifier_of(name: str) -> str:
    """What follows a bracket, a colon or a dash. The name itself may hold a place, as "Canada Day" does."""
    return " ; ".join(_QUALIFIER.split(name)[1:])


def _limits_the_day(text: str, region: str, where: str, is_half: bool) -> bool:
    """Whether the text makes it part of a day, or a day for only some. `where` is the part that may name places."""
    words = remark_words(text)
    if re.search(OPTIONAL, text, re.IGNORECASE) or _NOT_EVERYONE.search(words):
        return True
    if re.search(HALF_DAY, text, re.IGNORECASE) or _PART_OF_THE_DAY.search(words):
        return not is_half
    named = _regions_named(where)
    if named:
        return not any(lies_within(region, wider) for wider in named)
    return bool(_ONLY.search(words))


def _regions_named(text: str) -> list[str]:
    pieces = filter(None, map(str.strip, _BETWEEN_PLACES.split(text)))
    return [place.region for piece in pieces for place in look_up(piece).likely]


def _read_part(text: str) -> DayPart:
    try:
        return read_part(text)
    except ValueError:
        raise ValueError(_whole_days_only()) from None


def _require_no(text: str) -> None:
    if read_yes_or_no(text):
        raise ValueError(_whole_days_only())


def _require_yes(text: str) -> None:
    if not read_yes_or_no(text):
        raise ValueError(_whole_days_only())


def _require_public(text: str) -> None:
    if not _DAY_OFF.fullmatch(text):
        raise ValueError(tr('{fix}, by writing "public"', fix=_whole_days_only()))


def _require_morning_start(text: str) -> None:
    clock = time_of_day(text)
    if clock and clock > DAY_STARTS_BY:
        raise ValueError(_whole_days_only())
