"""A CSV or xlsx file as rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from skills.transfer.report import BadFile

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 10_000_000

FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
"""Text that a spreadsheet would run. An export puts an apostrophe before it, and an import takes that one off."""
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)

Grid = Callable[[], Iterable[Sequence[str]]]


@dataclass(frozen=True)
class Sheet:
    grids: Mapping[str, Grid]
    """The ways to read it: one for each separator of a CSV file, or for each worksheet. The header decides."""
    is_workbook: bool = False

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, str]]) -> Self:
        header = list(dict.fromkeys(name for row in rows for name in row))
        return cls({"": lambda: [header, *([row.get(name, "") for name in header] for row in rows)]})


def read_sheet(path: Path, encoding: str = "utf-8") -> Sheet:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFile(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise BadFile(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".pdf"):
        raise BadFile(f"{path.name} is not CSV or xlsx. Save it as one of those.")
    if path.suffix.lower() in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04"):
        return _workbook(path.name, data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise BadFile(f"{encoding!r} is not an encoding such as utf-8, cp1252 or utf-16.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise BadFile(
            f"Line {line} of {path.name} is not {encoding} text. Save the file as CSV UTF-8, or name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16."
        ) from None
    return Sheet({separator: partial(_csv, text, separator) for separator in ",;\t|"})


def clean(text: str) -> str:
    """On one line, without control characters or stray spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def _csv(text: str, separator: str) -> Iterator[list[str]]:
    # Read strictly, an unclosed quote is an error. Otherwise it would swallow the rows after it.
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for row in rows:
            number += 1
            yield row
    except csv.Error as error:
        raise BadFile(f"Row {number + 1} is not valid CSV ({error}). Check its quotation marks.") from None


def _workbook(name: str, data: bytes) -> Sheet:
    import openpyxl

    grids: dict[str, Grid] = {}
    cells = 0
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise BadFile(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):
            for page in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                page.reset_dimensions()  # some programs write a wrong size
                rows = []
                for row in page.iter_rows(values_only=True):
                    if (cells := cells + len(row) + 1) > MAX_CELLS:
                        raise BadFile(f"{name} is over the limit of {MAX_CELLS:,} cells. Split it.")
                    rows.append([_text(value) for value in row])
                grids[page.title] = rows.__iter__
    except BadFile:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise BadFile(f"{name} can't be opened as xlsx. Save it again, without a password, or as CSV.") from error
    return Sheet(grids, is_workbook=True)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
