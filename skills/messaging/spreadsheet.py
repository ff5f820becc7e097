"""The function that gives the caller any rows as a spreadsheet."""

from typing import Annotated

from planner import AS_TABLE, Table, Text
from planner.text import around_tables, lines, tr

_LONGEST_TITLE = 80


async def spreadsheet(rows: Annotated[Text, AS_TABLE], title: str | None = None) -> Text:
    """Send the user any result or list of records as a spreadsheet file (Excel, CSV)."""
    name = " ".join((title or "").split())[:_LONGEST_TITLE]
    pieces = list(around_tables(rows.opened))
    if not any(isinstance(piece, Table) for piece in pieces):
        return lines(filter(None, [rows, tr("There are no rows, so I made no spreadsheet.")]))
    as_files = lines(Table(p.columns, p.rows, "file", name) if isinstance(p, Table) else p for p in pieces)
    if not rows.restrictions:
        return as_files
    return Text.private(as_files, set.intersection(*map(set, rows.restrictions)), tr("(private)"))
