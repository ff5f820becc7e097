"""A plan's value as a person, a program or a model reads it."""

from collections.abc import Mapping, Sequence
from typing import Any

from planner.text import ENGLISH, MODEL, Table, Text, lines, speaking, text_from_json, text_to_json, tr, worded
from planner.values.tables import cell_of, fits_on_screen, own_rows, table_of
from planner.values.value import Row, UnknownValue, Worded, data

_LONG_ITEM = 40
"""Characters. A list with an item as long as this takes a line for each."""


def word(value: Any) -> Text:
    """The value as the person reads it."""
    match value:
        case Worded():
            return value.text
        case str():
            return Text(value)
        case None:
            return Text()
        case list():
            items = [word(item) for item in value]
            rows = _rows_to_show(value) if len(value) > 1 else []
            return table_of(rows, items) if rows else Text(_separator(items)).join(items)
        case dict():
            return lines(Text(key, ": ", word(item)) for key, item in value.items())
        case bool():
            return tr("yes") if value else tr("no")
        case float():
            return Text(f"{value:.15g}")
        case UnknownValue():
            return tr("(known only after an earlier step)")
    return Text(str(value))


def _rows_to_show(items: Sequence[Any]) -> list[Row]:
    """There are none if the items do not read well as a table."""
    if not all(isinstance(item, dict) for item in items):
        return own_rows(items)
    rows = [_row_of_fields(item) for item in items]
    return rows if fits_on_screen(rows) else []


def _row_of_fields(fields: Mapping[str, Any]) -> Row:
    return Row(tuple(fields), tuple(cell_of(value, word(value)) for value in fields.values()))


def tabulated(value: Any) -> Text:
    """The value's wording if that has a table. Any other list or record is made into one, whatever its size."""
    wording = word(value)
    inner = data(value)
    if not isinstance(inner, list | dict) or any(isinstance(part.text, Table) for part in wording.opened.parts):
        return wording
    items = inner if isinstance(inner, list) else [value]
    if not items:
        return wording
    records = [data(item) if isinstance(data(item), dict) else {"": item} for item in items]
    rows = own_rows(items) or [_row_of_fields(record) for record in records]
    return table_of(rows, [wording, *map(word, records)])


def _separator(items: Sequence[Text]) -> str:
    """It becomes part of an effect, so the items are measured in one language, whichever is spoken."""
    separator = ", "
    for wording in map(in_english, items):
        if "\n" in wording:
            return "\n\n"
        if len(wording) >= _LONG_ITEM:
            separator = "\n"
    return separator


def has_wording(value: Any) -> bool:
    """Whether `word` gives more than a list of raw fields."""
    if isinstance(value, list):
        return all(map(has_wording, value))
    return not isinstance(value, dict)


def in_english(text: str) -> str:
    """The caller's wording, private parts included, whichever language is spoken."""
    return worded(text.opened, ENGLISH) if isinstance(text, Text) else text


def reading_as_english(value: Any) -> Any:
    """Plain data, with each `Text` in it made again so that as a `str` it is English."""
    if isinstance(value, Text):
        with speaking(ENGLISH):
            return Text(text_from_json(text_to_json(value)))
    if isinstance(value, list):
        return [reading_as_english(item) for item in value]
    if isinstance(value, dict):
        return {key: reading_as_english(item) for key, item in value.items()}
    return value


def for_model(value: Any) -> Any:
    """The value as JSON data, in English, without what a model may not read."""
    match value:
        case Worded(data=list() | dict(), concealed=False):
            return for_model(value.data)
        case Worded():
            readable = all(MODEL in readers for readers in value.text.restrictions)
            return for_model(value.data if readable else value.text)
        case list():
            return [for_model(item) for item in value]
        case dict():
            return {key: for_model(item) for key, item in value.items()}
        case Text():
            return worded(value.read_by([MODEL]), ENGLISH)
    return value
