"""A sheet's rows under the names of our columns, and the problems found in them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import NamedTuple, TypedDict, TypeVar

from skills.people.person import Person
from skills.transfer import cells
from skills.transfer.report import BadFile, Changes
from skills.transfer.sheet import FORMULA, Grid, Sheet, clean

T = TypeVar("T")
MAX_ROWS = 500_000
MAX_CELL = 500
EMAIL = "work email, email address, primary email, employee email, e-mail-adresse, geschäftliche e-mail, mail"
_HEADER_WITHIN = 30
_NOTHING = {"-", "–", "—", "n/a", "null", "none", "0000-00-00"}
_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#ERROR!"}


class Options(TypedDict, total=False):
    """What every import takes."""

    dates: cells.DateOrder | None
    columns: Mapping[str, str]
    """The file's header for one of our columns."""
    ignore: Collection[str]
    """Headers to leave unread."""


class Row(NamedTuple):
    number: int
    cells: dict[str, str]

    def __call__(self, column: str) -> str:
        """The cell, which is empty if it only says that it is."""
        text = self.cells.get(column, "")
        return "" if text.lower() in _NOTHING else text


def _header(text: str) -> str:
    return cells.key(re.sub(r"\[[^\[\]]*\]", "", text[:MAX_CELL]))


class Table:
    def __init__(
        self,
        sheet: Sheet,
        aliases: Mapping[str, str],
        required: Sequence[str],
        changes: Changes,
        options: Options,
        most: int = MAX_ROWS,
    ) -> None:
        """`aliases` gives each column's other headers between commas, best first. Its own name stands last or at *."""
        self.changes, self.order = changes, options.get("dates")
        self.problems: list[tuple[int, str]] = []
        named, unread = options.get("columns", {}), options.get("ignore", ())
        if unknown := named.keys() - aliases.keys():
            raise BadFile(f"--column: {min(unknown)!r} is not one of {', '.join(aliases)}.")
        taken = {_header(text) for text in (*named.values(), *unread)}
        self._aliases = {
            column: [name for name in map(_header, f"{others},*".replace("*", column).split(",")) if name not in taken]
            for column, others in aliases.items()
        } | {column: [_header(text)] for column, text in named.items()}
        grid, top, header = self._find_header(sheet, required)
        places = self._places(header)
        self.headers = {column: header[place] for column, place in places.items()}
        changes.ignored = [text for place, text in enumerate(header) if text and place not in places.values()]
        keys = [_header(text) for text in header]
        for column in dict.fromkeys([*required, *named]):
            if column not in places:
                found = ", ".join(filter(None, header))[:300]
                self.fail(top, f'no "{column}" column among: {found}. Rename one, or use --column {column}=HEADER')
        for place in places.values():
            if keys.count(keys[place]) > 1:
                self.fail(top, f'two columns are headed "{header[place]}". Rename or remove one')
        self.check()
        self.rows = self._rows(grid, top, header, places, most)

    def _places(self, header: Sequence[str]) -> dict[str, int]:
        keys = {_header(text): place for place, text in enumerate(header[:1000]) if text}
        found = {column: [keys[n] for n in names if n and n in keys] for column, names in self._aliases.items()}
        return {column: places[0] for column, places in found.items() if places}

    def _find_header(self, sheet: Sheet, required: Sequence[str]) -> tuple[Grid, int, list[str]]:
        best: dict[str, tuple[tuple[bool, int], int, list[str]]] = {}
        broken = []
        for name, grid in sheet.grids.items():
            try:
                for number, row in enumerate(islice(grid(), _HEADER_WITHIN), 1):
                    places = self._places(row)
                    score = (places.keys() >= set(required), len(places))
                    if any(row) and (name not in best or score > best[name][0]):
                        best[name] = (score, number, [clean(text) for text in row])
            except BadFile as error:
                broken.append(error)
        if not best:
            raise broken[0] if broken else BadFile(f"The file has no header in its first {_HEADER_WITHIN} rows.")
        chosen = max(best, key=lambda name: best[name][0])
        if sheet.is_workbook and (others := [name for name in best if name != chosen]):
            if rivals := [name for name in others if best[name][0] == best[chosen][0] and best[name][0][0]]:
                raise BadFile(f'The worksheets "{chosen}" and "{rivals[0]}" both fit. Save each as its own file.')
            self.changes.warnings.append(f'Only the worksheet "{chosen}" is read, not: {", ".join(others)}.')
        return sheet.grids[chosen], *best[chosen][1:]

    def _rows(self, grid: Grid, top: int, header: list[str], places: Mapping[str, int], most: int) -> list[Row]:
        rows: list[Row] = []
        notes: list[tuple[Row, str]] = []
        width = max(place for place, text in enumerate(header) if text) + 1
        unheaded = {place for place, text in enumerate(header[:width]) if not text}
        for number, raw in islice(enumerate(grid(), 1), top, None):
            if number - top > 2 * MAX_ROWS + 50_000 or len(rows) + len(notes) > most:
                break
            if not any(texts := [clean(text) for text in raw]) or texts == header:
                continue
            row = Row(number, {column: _unescape(texts[p]) if p < len(texts) else "" for column, p in places.items()})
            if any(texts[width:]):
                self.fail(number, "it has more cells than the header. Put quotes around a cell that has a separator")
            for place in [place for place in unheaded if place < len(texts) and texts[place]]:
                unheaded.remove(place)
                self.changes.ignored.append(f"column {place + 1} (no header)")
            for column, text in row.cells.items():
                if len(text) > MAX_CELL or text in _ERRORS:
                    fix = "mend the formula" if text in _ERRORS else f"keep it under {MAX_CELL} characters"
                    if len(text) > MAX_CELL or column != "reason":
                        self.fail(row, fix, column)
            if width > 2 and not any(texts[1:]) and "@" not in texts[0]:
                notes.append((row, texts[0]))
            else:
                rows += [*(note for note, _ in notes), row]
                notes = []
        else:
            if len(rows) <= most:
                self.changes.skipped += [f'Row {r.number}: a note under the table, "{text[:60]}"' for r, text in notes]
                self.check()
                return rows
        raise BadFile(f"The file is over the limit of {most:,} rows. Split it.")

    def fail(self, row: Row | int, fix: str, column: str | None = None) -> None:
        number, place = row if isinstance(row, int) else row.number, ""
        if column and isinstance(row, Row):
            text = row.cells.get(column, "")
            place = f', column "{self.headers.get(column, column)}", ' + (f'"{text[:60]}"' if text else "empty")
        self.problems.append((number, f"Row {number}{place}: {fix}."))

    def check(self) -> None:
        if self.problems:
            raise BadFile(*(text for _, text in sorted(self.problems, key=lambda problem: problem[0])))

    def read(self, column: str, reader: Callable[[str], T], required: bool = False) -> dict[int, T]:
        """The column's values by row number. Empty cells are left out, and so are those that are problems."""
        values: dict[int, T] = {}
        known: dict[str, T] = {}
        for row in self.rows:
            if (text := row(column)) or required:
                try:
                    values[row.number] = known[text] if text in known else known.setdefault(text, reader(text))
                except ValueError as error:
                    self.fail(row, str(error), column)
        return values

    def dates(self, *columns: str, required: bool = False) -> list[dict[int, date]]:
        """Day or month first is decided by each whole column, or failing that by the other columns."""
        found = {column: self.read(column, cells.readings, required) for column in columns}
        proofs = {c: {next(iter(r)): n for n, r in reversed(found[c].items()) if len(r) == 1} for c in columns}
        rows, result = {row.number: row for row in self.rows}, []
        for column, values in found.items():
            orders = {self.order} if self.order else set(proofs[column]) or {o for p in proofs.values() for o in p}
            unclear = next((number for number, both in values.items() if len(set(both.values())) > 1), None)
            if self.order:
                for number in (number for number, both in values.items() if self.order not in both):
                    self.fail(rows[number], f"it is not {self.order}. Mend it, or change --dates", column)
            elif len(proofs[column]) == 2:
                fix = f"it is month first, but row {proofs[column]['day-first']} is day first. Write both one way"
                self.fail(rows[proofs[column]["month-first"]], fix, column)
            elif unclear and len(orders) != 1:
                fix = "day or month could come first. Add --dates day-first or --dates month-first"
                self.fail(rows[unclear], fix, column)
            order: cells.DateOrder = "month-first" if orders == {"month-first"} else "day-first"
            if unclear:
                self.changes.notes.append(f'"{self.headers[column]}" is read {order}.')
            result.append({number: both.get(order) or min(both.values()) for number, both in values.items()})
        return result

    def persons(self, roster: Collection[Person], skip_unknown: bool) -> dict[int, Person]:
        """The person of each row, by the email column."""
        known = {person.email: person for person in roster}

        def find(text: str) -> Person:
            if (email := cells.address(text)) not in known:
                raise ValueError("nobody on the roster has it. Import the people first, or add --skip-unknown")
            return known[email]

        if skip_unknown:
            unknown = set()
            for row in self.rows:
                with suppress(ValueError):
                    if cells.address(row("email")) not in known:
                        unknown.add(row.number)
                        self.changes.skipped.append(f"Row {row.number}: {row('email')} is not on the roster")
            self.rows = [row for row in self.rows if row.number not in unknown]
        return self.read("email", find, required=True)

    def unique(self, column: str, values: Mapping[int, object]) -> None:
        first: dict[object, int] = {}
        for row in self.rows:
            if row.number in values and (other := first.setdefault(values[row.number], row.number)) != row.number:
                self.fail(row, f"row {other} has it too. Keep one row for each person", column)


def _unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def option(name: str, text: str, reader: Callable[[str], T]) -> T:
    try:
        return reader(clean(text))
    except ValueError as error:
        raise BadFile(f'--{name} "{text[:60]}": {error}.') from None
