"""A file of bookings held in little memory, and handed out a few people at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from skills.core.people.person import Person
from skills.files.tables.cells import is_empty
from skills.files.tables.date_cells import is_date
from skills.files.tables.date_columns import read_date_columns
from skills.files.tables.identity import RowOwners
from skills.files.tables.table import ImportTable, TableRow

ROWS_IN_A_PART = 500
_DATES = ("start", "end")


class Part(NamedTuple):
    """All the rows of some people. Its mappings are by row number."""

    table: ImportTable
    owners: dict[int, Person]
    starts: dict[int, date]
    ends: dict[int, date]


class PackedRows:
    def __init__(self, table: ImportTable, rows: Iterable[TableRow], owners: RowOwners) -> None:
        """Reads the file, and notes the problems of its people and dates."""
        self.persons: dict[int, Person] = {}
        self._table = table
        self._numbers: defaultdict[int, list[int]] = defaultdict(list)
        self._cells: defaultdict[int, list[str]] = defaultdict(list)
        """By person's id: the cells of one row after another's."""
        self._readable_dates: set[tuple[str, str]] = set()
        telling = []
        for row in rows:
            if owners.is_skipped(row):
                continue
            if self._has_new_date(row):
                telling.append(row)
            person = owners.of(row)
            if person:
                self.persons[person.id] = person
                self._numbers[person.id].append(row.number)
                self._cells[person.id] += row.cells.values()
        self._dates = self._read_dates(telling)

    def _has_new_date(self, row: TableRow) -> bool:
        """One that cannot be read is new each time, so that each of its rows is named."""
        is_new = False
        for column in _DATES:
            cell = column, row.cells[column]
            if cell not in self._readable_dates:
                is_new = True
                if is_date(row.text(column)):
                    self._readable_dates.add(cell)
        return is_new

    def _read_dates(self, rows: list[TableRow]) -> list[dict[str, date]]:
        """For each column of dates, what each of its texts means."""
        columns = read_date_columns(replace(self._table, rows=rows), *_DATES, required=_DATES)
        return [
            {row.cells[name]: dates[row.number] for row in rows if row.number in dates}
            for name, dates in zip(_DATES, columns, strict=True)
        ]

    def texts_in(self, column: str) -> set[str]:
        columns = list(self._table.headers)
        if column not in columns:
            return set()
        texts: set[str] = set()
        for cells in self._cells.values():
            texts.update(cells[columns.index(column) :: len(columns)])
        return {text for text in texts if not is_empty(text)}

    def parts(self) -> Iterator[Part]:
        """At least one. Each starts with the problems that the whole file has."""
        whole = self._table.part([])
        rows: list[TableRow] = []
        owners: dict[int, Person] = {}
        for person in self.persons.values():
            if len(rows) >= ROWS_IN_A_PART:
                yield self._part(whole.part(rows), owners)
                rows = []
                owners = {}
            rows += self._unpack(person)
            owners |= dict.fromkeys(self._numbers[person.id], person)
        yield self._part(whole.part(rows), owners)

    def _unpack(self, person: Person) -> list[TableRow]:
        columns = list(self._table.headers)
        cells = iter(self._cells[person.id])
        return [TableRow(number, dict(zip(columns, cells, strict=False))) for number in self._numbers[person.id]]

    def _part(self, table: ImportTable, owners: dict[int, Person]) -> Part:
        starts, ends = (
            {row.number: dates[row.cells[column]] for row in table.rows if row.cells[column] in dates}
            for column, dates in zip(_DATES, self._dates, strict=True)
        )
        return Part(table, owners, starts, ends)
