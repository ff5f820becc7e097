"""A plan's value as JSON, for the journal and for digests. It is in no language."""

import json
from dataclasses import replace
from typing import Any

from planner.text import Text, text_from_json, text_to_json
from planner.text.storing import cells_from_json, cells_to_json
from planner.values.value import Row, Worded


def pack(value: Any) -> Any:
    match value:
        case Worded(is_bulk=True):
            # As one string for each item, which whoever stores it can write far sooner than all its parts.
            items = [json.dumps(pack(item), ensure_ascii=False) for item in value.data]
            return {"bulk": pack(replace(value, data=items, is_bulk=False))}
        case Worded(row=Row(columns, cells)):
            return {"row": [pack(replace(value, row=None)), cells_to_json(columns), cells_to_json(cells)]}
        case Worded(concealed=True):
            return {"concealed": [pack(value.data), pack(value.text)]}
        case Worded(next_page=str(next_page)):
            return {"page": [pack(value.data), pack(value.text), next_page]}
        case Worded():
            return {"worded": [pack(value.data), pack(value.text)]}
        case Text():
            return text_to_json(value)
        case list():
            return [pack(item) for item in value]
        case dict():
            return {"fields": {key: pack(item) for key, item in value.items()}}
    return value


def unpack(packed: Any) -> Any:
    match packed:
        case {"bulk": inner}:
            whole = unpack(inner)
            return replace(whole, data=[unpack(json.loads(item)) for item in whole.data], is_bulk=True)
        case {"row": [inner, columns, cells]}:
            return replace(unpack(inner), row=Row(tuple(map(text_from_json, columns)), cells_from_json(cells)))
        case {"worded": [inner, text]}:
            return Worded(unpack(inner), Text(unpack(text)))
        case {"concealed": [inner, text]}:
            return Worded(unpack(inner), Text(unpack(text)), concealed=True)
        case {"page": [inner, text, next_page]}:
            return Worded(unpack(inner), Text(unpack(text)), next_page=next_page)
        case {"text": _} | {"tr": _} | {"table": _}:
            return text_from_json(packed)
        case list():
            return [unpack(item) for item in packed]
        case {"fields": fields}:
            return {key: unpack(item) for key, item in fields.items()}
    return packed


def without_data(packed: Any) -> Any:
    """A packed value that words itself the same, and is quicker to unpack."""
    match packed:
        case {"bulk": inner}:
            return without_data(inner)
        case {"worded": [_, text]} | {"concealed": [_, text]}:
            return text
    return packed
