"""A file's rows under the names of our columns, and the problems found in them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from planner.text import Text, tr
from skills.files.changes import Changes
from skills.files.problems import BadFile, fix_in
from skills.files.tables.cells import QUOTED, is_empty
from skills.files.tables.date_cells import DateOrder

T = TypeVar("T")
_MAX_PROBLEMS = 10_000


class TableRow(NamedTuple):
    number: int
    cells: dict[str, str]
    """By column. A column that the file lacks is not here."""

    def text(self, column: str) -> str:
        """The cell, which is empty if it only says that it is."""
        text = self.cells.get(column)
        return text if text and not is_empty(text) else ""


class FileCell(NamedTuple):
    """A cell as a message names it, whether or not its column is read."""

    number: int
    header: str
    text: str


class Remark(NamedTuple):
    """Free text beside a row: a cell in a column of notes, or a comment on a cell."""

    cell: FileCell
    is_comment: bool = False


@dataclass
class ImportTable:
    """Problems are collected as it is read, so that one attempt names as many as it can."""

    changes: Changes
    header_number: int
    all_headers: list[str]
    headers: dict[str, str]
    """The file's header for each of our columns that it has."""
    date_order: DateOrder | None
    """As --dates gave it."""
    rows: list[TableRow] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    """What is written around the table: above it, under it, on its header and as the worksheet's name."""
    ignored_titles: list[str] = field(default_factory=list)
    remarks: dict[int, list[Remark]] = field(default_factory=dict)
    """By row number."""
    struck: dict[int, FileCell] = field(default_factory=dict)
    """The first cell that is read and struck through, by row number."""
    unread_samples: list[list[FileCell]] = field(default_factory=list)
    """The first cells of each unread column that passed for plain text."""
    _problems: dict[tuple[int, Text], None] = field(default_factory=dict)
    """Each with its row's number, in the order in which they were found."""

    def part(self, rows: list[TableRow]) -> "ImportTable":
        """A table of some rows. Its further problems are its own, until `take_problems`."""
        return replace(self, rows=rows, _problems=dict(self._problems))

    def take_problems(self, part: "ImportTable") -> None:
        for number, problem in part._problems:
            self._add_problem(number, problem)

    @property
    def has_problems(self) -> bool:
        return bool(self._problems)

    def read(self, column: str, reader: Callable[[str], T], required: bool = False) -> dict[int, T]:
        """The column's values by row number. Empty cells are left out, and so are those that are problems."""
        values: dict[int, T] = {}
        if column not in self.headers and not required:
            return values
        already_read: dict[str, T] = {}
        for row in self.rows:
            text = row.text(column)
            if not text and not required:
                continue
            try:
                if text not in already_read:
                    already_read[text] = reader(text)
                values[row.number] = already_read[text]
            except ValueError as error:
                self.fail_cell(row, column, fix_in(error))
        return values

    def row_numbered(self, number: int) -> TableRow:
        return next(row for row in self.rows if row.number == number)

    def require_unique(self, column: str, values: Mapping[int, object]) -> None:
        """Refuse each row whose value an earlier row has."""
        first_rows: dict[object, int] = {}
        for row in self.rows:
            if row.number not in values:
                continue
            first = first_rows.setdefault(values[row.number], row.number)
            if first != row.number:
                self.fail_cell(row, column, tr("row {row} has it too. Keep one row for each person", row=str(first)))

    def cell(self, row: TableRow, column: str) -> FileCell:
        return FileCell(row.number, self.headers.get(column, column), row.cells.get(column, ""))

    def fail_header(self, fix: Text) -> None:
        self.fail_row(self.header_number, fix)

    def fail_title(self, title: str, fix: Text) -> None:
        self.fail_header(tr('the table is titled "{title}". {fix}, or add --ignore "{title}"', title=title, fix=fix))

    def fail_row(self, number: int, fix: Text) -> None:
        self._add_problem(number, tr("Row {row}: {fix}.", row=str(number), fix=fix))

    def fail_cell(self, row: TableRow, column: str, fix: Text) -> None:
        self.fail_at(self.cell(row, column), fix)

    def fail_at(self, cell: FileCell, fix: Text) -> None:
        named = {"row": str(cell.number), "header": cell.header, "fix": fix}
        if cell.text:
            problem = tr('Row {row}, column "{header}", "{value}": {fix}.', value=cell.text[:QUOTED], **named)
        else:
            problem = tr('Row {row}, column "{header}", empty: {fix}.', **named)
        self._add_problem(cell.number, problem)

    def _add_problem(self, number: int, problem: Text) -> None:
        self._problems[number, problem] = None
        if len(self._problems) == _MAX_PROBLEMS:
            self._problems[0, tr("Reading stopped after {n} problems.", n=_MAX_PROBLEMS)] = None
            self.raise_problems()

    def raise_problems(self) -> None:
        """Raise `BadFile` with the problems so far, if there are any."""
        if self._problems:
            in_row_order = sorted(self._problems, key=lambda problem: problem[0])
            raise BadFile(*(problem for _, problem in in_row_order))
