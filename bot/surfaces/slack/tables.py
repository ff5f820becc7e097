"""Tables and calendars as Block Kit. Their cells are raw text, which cannot ping or link."""

import json

from bot.runs.replies import Grid, Rows
from bot.surfaces.slack.client import Json
from planner.text import Language

_ROWS = 100
_COLUMNS = 20
_CELL = 200
_CHARACTERS = 7500
"""Of JSON in one block, so that it fits a message."""


def table_blocks(block: Rows, language: Language) -> list[Json]:
    """As many as it takes, each with the headings."""
    table = block.table
    headings, *rows = ([_cell(text) for text in row[:_COLUMNS]] for row in table.cells_in(language, block.most))
    settings = [{"align": "right"} if is_numeric else {"is_wrapped": True} for is_numeric in table.numeric[:_COLUMNS]]
    parts = [[headings]]
    size = _size(headings)
    for row in rows:
        if len(parts[-1]) == _ROWS or (len(parts[-1]) > 1 and size + _size(row) > _CHARACTERS):
            parts.append([headings])
            size = _size(headings)
        parts[-1].append(row)
        size += _size(row)
    return [{"type": "table", "column_settings": settings, "rows": part} for part in parts]


def grid_block(block: Grid, language: Language) -> Json:
    text = {"type": "text", "text": block.in_language(language)}
    return {"type": "rich_text", "elements": [{"type": "rich_text_preformatted", "elements": [text]}]}


def words_in(table: Json) -> str:
    return "\n".join(", ".join(cell["text"] for cell in row) for row in table["rows"])


def _cell(text: str) -> Json:
    """Slack refuses an empty one."""
    shown = text if len(text) <= _CELL else f"{text[:_CELL]}…"
    return {"type": "raw_text", "text": shown or "–"}


def _size(row: list[Json]) -> int:
    return len(json.dumps(row, ensure_ascii=False))
