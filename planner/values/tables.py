"""Lists of records as tables."""

from collections.abc import Sequence
from typing import Any

from planner.text import Cell, Table, Text, tr
from planner.values.value import Row, Worded, data

_MOST_COLUMNS = 8
_LONGEST_CELL = 80


def table_of(rows: Sequence[Row], wordings: Sequence[Text]) -> Text:
    """It is for those who may read every row's wording. Anyone else reads what is public of those."""
    columns = list(dict.fromkeys(column for row in rows for column in row.columns))
    by_column = (dict(zip(row.columns, row.cells, strict=True)) for row in rows)
    table = Table(columns, ([cells.get(column) for column in columns] for cells in by_column))
    restrictions = {readers for wording in wordings for readers in wording.restrictions}
    if not restrictions:
        return table
    public = Text("\n").join(dict.fromkeys(wording.read_by(()) for wording in wordings))
    return Text.private(table, set.intersection(*map(set, restrictions)), public or tr("(private)"))


def cell_of(value: Any, wording: Text) -> Cell:
    """A number stays one."""
    inner = data(value)
    return inner if type(inner) in (int, float) else wording.opened


def fits_on_screen(rows: Sequence[Row]) -> bool:
    """Whether records that nobody has laid out are few and short enough in their fields to be read as a table."""
    texts = [cell for row in rows for cell in row.cells if isinstance(cell, str)]
    is_narrow = 0 < len({column for row in rows for column in row.columns}) <= _MOST_COLUMNS
    return is_narrow and all(len(text) <= _LONGEST_CELL and "\n" not in text for text in texts)


def own_rows(items: Sequence[Any]) -> list[Row]:
    """The rows of results that lay themselves out, if all of them do, and in the same columns."""
    rows = [item.row for item in items if isinstance(item, Worded) and item.row]
    return rows if len(rows) == len(items) and len({row.columns for row in rows}) == 1 else []
