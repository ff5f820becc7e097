"""From a sheet to a table: the rows under its header, and what stands around and beside them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from planner.text import listing, tr
from skills.files.changes import Changes, about_row
from skills.files.limits import MAX_CELL, MAX_ROWS
from skills.files.problems import OverLimit
from skills.files.sheets.grid import FORMULA, Grid, GridLine, Unreadable, clean
from skills.files.sheets.sheet import Sheet
from skills.files.tables.cells import QUOTED, is_empty
from skills.files.tables.date_cells import is_date
from skills.files.tables.headers import HeaderMatcher, HeaderRow
from skills.files.tables.layout import ColumnLayout, ReadingOptions, header_key, unheaded
from skills.files.tables.remarks import COMMENTS, STRIKETHROUGH
from skills.files.tables.table import FileCell, ImportTable, Remark, TableRow
from skills.files.tables.unread import UnreadColumn, refuse_column, watch_column

_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}
_FIGURE = re.compile(r"[-\d., ]*")
_ERROR = re.compile(r"#(?:N/A|NV|[^\W\d][\w/ ]{1,12}[!?]|[¡¿].{1,12}|#{2,})|Err:\d{3}")
"""How a spreadsheet's errors look once saved as text, in any of its languages."""
_QUOTED_HEADERS = 300


def read_table(
    sheet: Sheet,
    layout: ColumnLayout,
    required: Sequence[str],
    changes: Changes,
    options: ReadingOptions,
    most_rows: int = MAX_ROWS,
) -> ImportTable:
    table, rows = open_table(sheet, layout, required, changes, options, most_rows)
    table.rows = list(rows)
    return table


def open_table(
    sheet: Sheet,
    layout: ColumnLayout,
    required: Sequence[str],
    changes: Changes,
    options: ReadingOptions,
    most_rows: int = MAX_ROWS,
) -> tuple[ImportTable, Iterator[TableRow]]:
    """The table keeps none of its rows, and is complete once they have all been read."""
    matcher = HeaderMatcher(layout, required, options)
    header = matcher.find(sheet, options.get("worksheet"))
    grid = sheet.grids[header.grid_name]
    reader = _TableReader(matcher, header, changes, options)
    reader.check_size(grid, most_rows)
    reader.check_header()
    reader.read_titles(sheet, options.get("titles", ()))
    reader.watch_unread_columns(layout)
    return reader.table, reader.read_rows(line for line in grid.lines() if line.number > header.line.number)


class _TableReader:
    def __init__(self, matcher: HeaderMatcher, header: HeaderRow, changes: Changes, options: ReadingOptions) -> None:
        self._matcher = matcher
        self._header = header
        self._changes = changes
        self._texts = [clean(text[:MAX_CELL]) for text in header.line.cells]
        self._width = max((place + 1 for place, text in enumerate(self._texts) if text), default=0)
        self._read_places = {place for places in header.places.values() for place in places}
        self._places_read = max(self._read_places, default=0) + 1
        self._columns: list[tuple[str, int, dict[str, str]]] = [
            (column, places[0], {}) for column, places in header.places.items()
        ]
        """Each with its place, and its values so far. A large file repeats them, and they are kept only once."""
        self._twins = [(column, place) for column, places in header.places.items() for place in places[1:]]
        self._watched: dict[int, UnreadColumn] = {}
        self._commented_rows: list[int] = []
        headers = {column: self._header_at(places[0]) for column, places in header.places.items()}
        self.table = ImportTable(changes, header.line.number, self._texts, headers, options.get("dates"))

    def _header_at(self, place: int) -> str:
        if place < self._width and self._texts[place]:
            return self._texts[place]
        return unheaded(place)

    def check_size(self, grid: Grid, most_rows: int) -> None:
        """Look for too many rows, and in a CSV file for too long a cell, before any row is kept."""
        heading = len(self._header.above) + 1
        rows = (grid.filled or 0) - heading
        if grid.filled is None:
            rows = 0
            for line in islice(grid.lines(), heading, heading + most_rows + 1):
                rows += 1
                if max(map(len, line.cells), default=0) > MAX_CELL and not _is_footnote(line.cells):
                    for place in sorted(self._read_places):
                        self._limited_cell(line, place)
        if rows > most_rows:
            raise OverLimit.of(tr("The file"), most_rows, "rows", tr("Split it"))

    def _limited_cell(self, line: GridLine, place: int) -> str:
        text = _cell_at(line, place)
        if len(text) > MAX_CELL:
            cell = tr('Row {row}, column "{header}",', row=str(line.number), header=self._header_at(place))
            raise OverLimit.of(cell, MAX_CELL, "characters", tr("Shorten it, or leave the column out with --ignore"))
        return text

    def check_header(self) -> None:
        found = ", ".join(filter(None, self._texts))[:_QUOTED_HEADERS]
        for column in self._header.missing:
            fix = tr(
                'no "{column}" column among: {headers}. Rename one, or use --column {column}=HEADER',
                column=column,
                headers=found,
            )
            self.table.fail_header(fix)
        for places in self._header.places.values():
            keys = {header_key(self._header_at(place)) for place in places}
            if len(keys) < len(places):
                repeated = self._header_at(places[-1])
                self.table.fail_header(tr('two columns are headed "{header}". Rename or remove one', header=repeated))
        self.table.raise_problems()

    def read_titles(self, sheet: Sheet, said: Iterable[str]) -> None:
        self._add_titles(said)
        for line in self._header.above:
            self._add_titles(line.cells)
        if not self._matcher.is_in_options(COMMENTS):
            for line in (*self._header.above, self._header.line):
                self._add_titles(comment.text for comment in line.comments)
        if not sheet.is_workbook:
            return
        name = self._header.grid_name
        self._add_titles([name])
        others = ", ".join(clean(other) for other in sheet.grids if other != name)
        if others:
            warning = tr('Only the worksheet "{name}" is read, not: {others}.', name=clean(name), others=others)
            self._changes.warnings.add(warning)

    def _add_titles(self, texts: Iterable[str]) -> None:
        for text in filter(None, texts):
            title = clean(text[:MAX_CELL])
            if self._matcher.is_in_options(title):
                self.table.ignored_titles.append(title)
            else:
                self.table.titles.append(title)

    def watch_unread_columns(self, layout: ColumnLayout) -> None:
        for place, text in enumerate(self._texts[: self._width]):
            if place in self._read_places:
                continue
            if text:
                self._changes.ignored.append(text)
            if self._matcher.is_in_options(self._header_at(place)):
                continue
            column = watch_column(place, text, layout, self._matcher.is_known(self._header_at(place)))
            if column:
                self._watched[place] = column

    def read_rows(self, lines: Iterable[GridLine]) -> Iterator[TableRow]:
        footnotes: list[GridLine] = []
        hidden = []
        for line in lines:
            if not any(map(clean, filter(None, line.cells))) or self._repeats_header(line):
                continue
            if line.hidden:
                hidden.append(line.number)
            if self._width > 2 and _is_footnote(line.cells):
                footnotes.append(GridLine(line.number, line.cells[:1]))
                continue
            # What looked like footnotes were rows after all, since the table goes on under them.
            while footnotes:
                yield self._row(footnotes.pop(0))
            yield self._row(line)
        for line in footnotes:
            self._add_titles(line.cells)
            note = tr('a note under the table, "{note}"', note=clean(line.cells[0])[:QUOTED])
            self._changes.skipped.add(about_row(line.number, note))
        if hidden:
            self._changes.warnings.add(tr("Hidden rows are read like the others: {rows}.", rows=_some_rows(hidden)))
        if self._commented_rows:
            rows = _some_rows(self._commented_rows)
            self._changes.warnings.add(tr("Comments on cells are not imported. Rows with one: {rows}.", rows=rows))
        self.table.unread_samples = [column.sample for column in self._watched.values() if column.sample]
        self.table.raise_problems()

    def _repeats_header(self, line: GridLine) -> bool:
        """A printed report has its header again at the top of each page."""
        return clean(line.cells[0]) == self._texts[0] and [clean(text) for text in line.cells] == self._texts

    def _row(self, line: GridLine) -> TableRow:
        cells = {}
        written = line.cells if len(line.cells) >= self._places_read else [*line.cells, *[""] * self._places_read]
        for column, place, values in self._columns:
            text = written[place]
            is_known = text in values and not isinstance(text, Unreadable)
            cells[column] = values[text] if is_known else self._value(line, column, place, values)
        row = TableRow(line.number, cells)
        for column, place in self._twins:
            self._merge_twin(row, column, self._header_at(place), self._value(line, column, place, {}))
        if self._watched:
            self._check_unread_cells(line)
        if any(line.cells[self._width :]):
            self._check_extra_cells(line)
        if line.struck or line.comments:
            self._note_markings(line)
        return row

    def _value(self, line: GridLine, column: str, place: int, values: dict[str, str]) -> str:
        """A sound one is added to `values`, under the text that the file has for it."""
        text = self._limited_cell(line, place)
        if isinstance(text, Unreadable):
            self.table.fail_at(self._file_cell(line, place), text.fix())
        elif column != "reason" and _ERROR.fullmatch(text):
            self.table.fail_at(self._file_cell(line, place), Unreadable(text).fix())
        elif place < len(line.cells):
            values[line.cells[place]] = text
        return text

    def _merge_twin(self, row: TableRow, column: str, header: str, text: str) -> None:
        """A second column that means the same fills a gap in the first, and must otherwise agree with it."""
        if not row.text(column):
            row.cells[column] = text
        elif not is_empty(text) and text.casefold() != row.text(column).casefold():
            fix = tr(
                '"{header}" means the same and has "{value}". Mend one, or --ignore one',
                header=header,
                value=text[:QUOTED],
            )
            self.table.fail_cell(row, column, fix)

    def _check_unread_cells(self, line: GridLine) -> None:
        for place, column in list(self._watched.items()):
            text = _cell_at(line, place)
            if is_empty(text):
                continue
            if column.is_telling(text):
                del self._watched[place]  # One problem is enough for a column.
                refuse_column(self.table, self._file_cell(line, place))
            elif column.holds_remarks:
                self._add_remark(Remark(FileCell(line.number, self._header_at(place), text)))
            elif column.needs_sample:
                column.sample.append(self._file_cell(line, place))

    def _check_extra_cells(self, line: GridLine) -> None:
        for place in range(self._width, len(line.cells)):
            if _cell_at(line, place) and not self._matcher.is_known(unheaded(place)):
                fix = tr(
                    "the row has more cells than the header. Put quotes around a cell that has a separator, "
                    'or give the column a header, or add --ignore "{header}"',
                    header=unheaded(place),
                )
                self.table.fail_at(self._file_cell(line, place), fix)
                return

    def _note_markings(self, line: GridLine) -> None:
        struck = self._read_places.intersection(line.struck)
        if struck and not self._matcher.is_in_options(STRIKETHROUGH):
            self.table.struck[line.number] = self._file_cell(line, min(struck))
        if not line.comments or self._matcher.is_in_options(COMMENTS):
            return
        self._commented_rows.append(line.number)
        for place, text in line.comments:
            self._add_remark(Remark(FileCell(line.number, self._header_at(place), text), is_comment=True))

    def _add_remark(self, remark: Remark) -> None:
        self.table.remarks.setdefault(remark.cell.number, []).append(remark)

    def _file_cell(self, line: GridLine, place: int) -> FileCell:
        return FileCell(line.number, self._header_at(place), clean(_cell_at(line, place)))


def _cell_at(line: GridLine, place: int) -> str:
    if place >= len(line.cells):
        return ""
    text = line.cells[place]
    if isinstance(text, Unreadable):
        return text
    text = clean(text)
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def _is_footnote(cells: Sequence[str]) -> bool:
    """Whether a row is only some words in its first cell, or a row of totals."""
    first = cells[0]
    if first.strip(" :").lower() in _TOTALS:
        return all(_FIGURE.fullmatch(text) or isinstance(text, Unreadable) for text in cells[1:])
    if any(cells[1:]) or "@" in first or isinstance(first, Unreadable):
        return False
    return not is_date(first[:QUOTED])


def _some_rows(numbers: Iterable[int]) -> str:
    return listing(map(str, numbers), most=5)
