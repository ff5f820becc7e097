"""Opening a CSV or xlsx file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from planner.text import tr
from skills.files import limits
from skills.files.problems import BadFile, OverLimit
from skills.files.sheets.csv_file import SEPARATORS, CsvFile
from skills.files.sheets.grid import Grid, GridLine

_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".pdf")
_ZIP_SIGNATURE = b"PK\x03\x04"


@dataclass(frozen=True)
class Sheet:
    grids: Mapping[str, Grid]
    """The ways to read it: one for each separator of a CSV file, or for each worksheet. The header decides."""
    is_workbook: bool = False

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, str]]) -> Self:
        """A sheet of rows that are in memory, each with its cells by header."""
        header = list(dict.fromkeys(name for row in rows for name in row))

        def lines() -> Iterator[GridLine]:
            yield GridLine(1, header)
            for number, row in enumerate(rows, 2):
                yield GridLine(number, [row.get(name, "") for name in header])

        return cls({"": Grid(lines)})


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    return sheet_in(path.name, _read_bytes(path), encoding)


def sheet_in(name: str, data: bytes, encoding: str = "utf-8") -> Sheet:
    suffix = Path(name).suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise BadFile(tr("{file} is not CSV or xlsx. Save it as one of those.", file=name))
    if suffix in (".xlsx", ".xlsm") or data.startswith(_ZIP_SIGNATURE):
        from skills.files.sheets.workbook import Workbook  # openpyxl is slow to import

        return Sheet(Workbook(name, data).grids, is_workbook=True)
    file = CsvFile(name, data, encoding)
    return Sheet({separator: Grid(partial(file.lines, separator)) for separator in SEPARATORS})


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise BadFile(tr("Can't read {path}: {reason}.", path=path, reason=error.strerror)) from None
    if len(data) > limits.MAX_BYTES:
        raise OverLimit.of(path.name, limits.MAX_BYTES, "bytes", tr("Split it"))
    return data
