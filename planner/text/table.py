"""`Table`: a text that is rows under headings, so that a chat can draw it and a spreadsheet can hold it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import Literal

from planner.text.language import Language, Number, spoken
from planner.text.text import Part, Text, Value, changed, tr, worded

Cell = Value | None
TableStyle = Literal["rows", "grid", "file"]
"""A `grid` is a picture in characters of one width, such as a calendar. A `file` is also sent as a spreadsheet."""


class Table(Text):
    """As a plain string its columns are lined up with spaces. It is private only as a whole, by `Text.private`."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    style: TableStyle
    name: str
    """For its file."""

    def __new__(
        cls, columns: Iterable[str], rows: Iterable[Iterable[Cell]], style: TableStyle = "rows", name: str = ""
    ) -> "Table":
        headings = tuple(columns)
        cells = tuple(map(tuple, rows))
        table = str.__new__(cls, _lined_up(headings, cells, style, spoken()))
        table.columns = headings
        table.rows = cells
        table.style = style
        table.name = name
        table.restrictions = frozenset()
        table.size = sum(len(str(cell)) + 1 for row in cells for cell in row)
        return table

    @property
    def parts(self) -> tuple[Part, ...]:  # type: ignore[override]
        return (Part(self),)

    @property
    def numeric(self) -> list[bool]:
        """For each column."""
        return _numeric(self.columns, self.rows)

    def cells_in(self, language: Language, most_rows: int | None = None) -> list[list[str]]:
        """The headings and then the rows, as words."""
        return _words([self.columns, *self.rows[:most_rows]], language)

    def with_plain_pieces(self, change: Callable[[str], str]) -> Text:
        rows = ([changed(cell, change) if isinstance(cell, str) else cell for cell in row] for row in self.rows)
        columns = (changed(column, change) for column in self.columns)
        return Table(columns, rows, self.style, changed(self.name, change))

    def _worded(self, language: Language) -> str:
        return _lined_up(self.columns, self.rows, self.style, language)


def around_tables(text: str) -> Iterator[Text]:
    """The public wording as its tables and the stretches between them, which lose the line breaks at their ends."""
    stretch: list[str] = []
    for part in Text(text).read_by(()).parts:
        if isinstance(part.text, Table):
            yield from _trimmed(stretch)
            yield part.text
            stretch = []
        else:
            stretch.append(part.text)
    yield from _trimmed(stretch)


def _trimmed(pieces: list[str]) -> list[Text]:
    if pieces and not isinstance(pieces[0], Text):
        pieces[0] = pieces[0].lstrip("\n")
    if pieces and not isinstance(pieces[-1], Text):
        pieces[-1] = pieces[-1].rstrip("\n")
    return [Text(*pieces)] if any(pieces) else []


def _lined_up(columns: Sequence[str], rows: Sequence[Sequence[Cell]], style: TableStyle, language: Language) -> str:
    cells = _words([columns, *rows], language)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.rjust if is_numeric else str.ljust for is_numeric in _numeric(columns, rows)]
    gap = " " if style == "grid" else "  "
    padded = ([pad(cell, width) for cell, pad, width in zip(row, pads, widths, strict=True)] for row in cells)
    return "\n".join(gap.join(row).rstrip() for row in padded)


def _numeric(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[bool]:
    return [any(isinstance(row[place], Number) for row in rows) for place in range(len(columns))]


def _words(rows: Iterable[Sequence[Cell]], language: Language) -> list[list[str]]:
    return [[_word(cell, language) for cell in row] for row in rows]


def _word(cell: Cell, language: Language) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return " ".join(worded(cell, language).splitlines())
    return _date_in(cell, language) if isinstance(cell, date) else language.number(cell)


@lru_cache(maxsize=4096)
def _date_in(day: date, language: Language) -> str:
    return worded(tr("{day:EEE d MMM y}", day=day), language)
