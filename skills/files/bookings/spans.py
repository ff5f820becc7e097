"""The whole and half days that a row of bookings covers."""

from datetime import date, time, timedelta
from decimal import Decimal
from typing import Literal

from planner.text import Text, tr
from skills.dates import DayPart, Span
from skills.files.tables.cells import choice_reader
from skills.files.tables.date_cells import DAY_ENDS_FROM, DAY_STARTS_BY, time_of_day
from skills.files.tables.table import TableRow
from skills.leave.domain.rules import MAX_DAYS

Edge = DayPart | Literal["half"]
"""The half of the day in which leave starts or ends. "half" says that it is one, but not which."""

_WHOLE = "full day, all day, whole day, ganztags, ganzer tag, no, n, false, 0, nein"
_MORNING = "morning, first half, 1st half, vormittag"
_AFTERNOON = "afternoon, second half, 2nd half, nachmittag"
_PARTS: dict[DayPart, str] = {"full": _WHOLE, "am": _MORNING, "pm": _AFTERNOON}
_EDGES: dict[Edge, str] = {
    "full": _WHOLE,
    "am": _MORNING,
    "pm": _AFTERNOON,
    "half": "half day, yes, y, true, 1, x, ja",
}
read_part = choice_reader(_PARTS)
read_edge = choice_reader(_EDGES)

_ONE_DAY: dict[tuple[str, str], DayPart] = {
    ("", ""): "full",
    ("full", ""): "full",
    ("", "full"): "full",
    ("full", "full"): "full",
    ("am", "pm"): "full",
    ("full", "pm"): "full",
    ("am", "am"): "am",
    ("am", ""): "am",
    ("", "am"): "am",
    ("full", "am"): "am",
    ("pm", "pm"): "pm",
    ("pm", ""): "pm",
    ("pm", "full"): "pm",
}
"""The part of a single date, by the half in which the leave starts and the one in which it ends."""


class BadCell(ValueError):
    def __init__(self, column: str, fix: Text) -> None:
        super().__init__(fix)
        self.column = column


def spans_between(start: date, end: date, part: DayPart | None, first: Edge | None, last: Edge | None) -> list[Span]:
    """`first` and `last` are the halves of the day in which the leave starts and ends."""
    if not 0 <= (end - start).days < MAX_DAYS:
        raise BadCell(
            "end", tr("it must be on the start, {start:y-MM-dd}, or within {n} days after it", start=start, n=MAX_DAYS)
        )
    if start == end:
        return [Span(start, end, _part_of_one_day(part, first, last))]
    if part not in (None, "full"):
        raise BadCell("part", tr("a half day starts and ends on one date. Give it a row of its own"))
    before = []
    after = []
    if first in ("pm", "half"):
        before.append(Span(start, start, "pm"))
        start += timedelta(1)
    if last in ("am", "half"):
        after.append(Span(end, end, "am"))
        end -= timedelta(1)
    between = [Span(start, end, "full")] if start <= end else []
    return [*before, *between, *after]


def _part_of_one_day(part: DayPart | None, first: Edge | None, last: Edge | None) -> DayPart:
    edges = (first or "", last or "")
    if part and edges == ("", ""):
        return part
    if part and part != "full" and "half" in edges:
        return part
    if edges not in _ONE_DAY:
        fix = tr("it is unclear which part of this day is meant. Write am or pm at both start and end")
        raise BadCell("start_part" if first else "end_part", fix)
    if part and part != _ONE_DAY[edges]:
        raise BadCell("part", tr("the start and the end make it {part}. Mend one", part=_ONE_DAY[edges]))
    return _ONE_DAY[edges]


def check_not_hourly(row: TableRow, spans: list[Span], hours: Decimal | None) -> None:
    """Refuse hours, and times inside the working day. This is for a row that gives no count of days."""
    column = "hours" if hours else _column_inside_the_day(row, spans)
    if column:
        fix = tr(
            "Deskhand books whole and half days, not hours. Give the row its days, and am or pm for a half day, "
            "or where the policy counts hours, give those in an hours column"
        )
        raise BadCell(column, fix)


def _column_inside_the_day(row: TableRow, spans: list[Span]) -> str | None:
    columns = []
    if spans[0].part == "full":
        columns += ["start", "start_time"]
    if spans[-1].part == "full":
        columns += ["end", "end_time"]
    for column in columns:
        text = row.text(column)
        if text and not _leaves_the_day_whole(column, time_of_day(text)):
            return column
    return None


def _leaves_the_day_whole(column: str, clock: time | None) -> bool:
    if clock is None:
        return column in ("start", "end")
    if clock == time(0):
        return True
    return clock <= DAY_STARTS_BY if column in ("start", "start_time") else clock >= DAY_ENDS_FROM
