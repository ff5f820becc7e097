"""Tables as an xlsx workbook."""

import io
import re
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from planner.text import Cell, Language, Table, worded

_ROWS_MEASURED = 100
_WIDEST = 60
_LONGEST_NAME = 80


def workbook_of(tables: Sequence[Table], language: Language) -> bytes:
    """A worksheet for each. Numbers and dates stay such, and text stays text."""
    workbook = Workbook(write_only=True)
    for table in tables:
        sheet = workbook.create_sheet()
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*table.cells_in(language, _ROWS_MEASURED), strict=True), 1):
            sheet.column_dimensions[get_column_letter(number)].width = min(max(map(len, column)) + 2, _WIDEST)
        headings = [_cell(sheet, heading, language) for heading in table.columns]
        for heading in headings:
            heading.font = Font(bold=True)
        sheet.append(headings)
        for row in table.rows:
            sheet.append([_cell(sheet, cell, language) for cell in row])
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def file_name(table: Table, language: Language) -> str:
    words = re.findall(r"[\w-]+", worded(table.name, language))
    return f"{' '.join(words)[:_LONGEST_NAME] or 'Deskhand'}.xlsx"


def _cell(sheet: Any, value: Cell, language: Language) -> Any:
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", worded(value, language)))
    cell.data_type = "s"  # Otherwise a leading "=" would make it a formula.
    return cell
