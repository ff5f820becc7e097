"""A `Text` as JSON, with its private parts and its values, and in no language."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from planner.text.table import Cell, Table
from planner.text.text import Part, Text, Translatable, Value


def text_to_json(text: str) -> Any:
    """Text with nothing private or translatable in it stays a string."""
    if isinstance(text, Translatable):
        stored = {"tr": text.id, "values": {name: _value_to_json(value) for name, value in text.values.items()}}
        return stored | {"plural": text.plural_id} if text.plural_id else stored
    if isinstance(text, Table):
        rows = [cells_to_json(row) for row in (text.columns, *text.rows)]
        return {"table": rows, "style": text.style, "name": text_to_json(text.name)}
    if not isinstance(text, Text):
        return text
    if len(text.parts) == 1 and text.parts[0].readers is None:
        return text_to_json(text.parts[0].text)
    return {"text": [_part_to_json(part) for part in text.parts]}


def text_from_json(stored: Any) -> str:
    match stored:
        case str():
            return stored
        case {"tr": str(id), "values": dict(values)}:
            return Translatable(id, {name: _value_from_json(v) for name, v in values.items()}, stored.get("plural"))
        case {"table": [columns, *rows], "style": style, "name": name}:
            return Table(map(text_from_json, columns), map(cells_from_json, rows), style, text_from_json(name))
        case {"text": list(parts)}:
            return Text(*map(_part_from_json, parts))
    raise ValueError("this is not text")


Wording = Annotated[str, PlainValidator(text_from_json, json_schema_input_type=str), PlainSerializer(text_to_json)]
"""For a pydantic field that may hold a `Text`. A field typed `str` would keep only its public wording."""


def cells_to_json(cells: Iterable[Cell]) -> list[Any]:
    return [None if cell is None else _value_to_json(cell) for cell in cells]


def cells_from_json(stored: Iterable[Any]) -> tuple[Cell, ...]:
    return tuple(None if cell is None else _value_from_json(cell) for cell in stored)


def _part_to_json(part: Part) -> list[Any]:
    readers = None if part.readers is None else list(part.readers)
    return [text_to_json(part.text), readers, text_to_json(part.public)]


def _part_from_json(stored: list[Any]) -> Part:
    text, readers, public = stored
    return Part(text_from_json(text), None if readers is None else tuple(readers), text_from_json(public))


def _value_to_json(value: Value) -> Any:
    if isinstance(value, str):
        return text_to_json(value)
    if isinstance(value, date):
        return {"date": date.isoformat(value)}
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral() else {"decimal": f"{value.normalize():f}"}
    return value


def _value_from_json(stored: Any) -> Value:
    match stored:
        case {"date": str(day)}:
            return date.fromisoformat(day)
        case {"decimal": str(digits)}:
            return Decimal(digits)
        case int() | float():
            return stored
    return text_from_json(stored)
