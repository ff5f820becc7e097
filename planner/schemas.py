"""The little of JSON Schema that the checker and the manual need."""

import keyword
import re
from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]
ANYTHING: Schema = {}


def identifier(name: str) -> str:
    """The name as a plan can write it: 'get-sum' is `get_sum`, and 'from' is `from_`."""
    name = re.sub(r"\W", "_", name, flags=re.ASCII).lstrip("_") or "x"
    return f"{name}_" if keyword.iskeyword(name) else f"n{name}" if name[0].isdigit() else name


def simplify(schema: Any, root: Schema | None = None, depth: int = 0) -> Schema:
    """The schema with references inlined and `X | None` as `X`. What cannot be followed allows anything."""
    if not isinstance(schema, Mapping) or depth > 5:
        return ANYTHING
    root, rest = root or schema, {key: value for key, value in schema.items() if key not in ("$ref", "$defs")}
    if isinstance(reference := schema.get("$ref"), str):
        target = {**root.get("definitions", {}), **root.get("$defs", {})}.get(reference.rpartition("/")[2])
        return {**simplify(target, root, depth + 1), **rest}
    choices = rest.pop("anyOf", None) or rest.pop("oneOf", None) or []
    if len(real := [choice for choice in choices if choice != {"type": "null"}]) == 1:
        return {**simplify(real[0], root, depth), **rest}
    if isinstance(kinds := rest.get("type"), list):
        kinds = [kind for kind in kinds if kind != "null"]
        rest["type"] = kinds[0] if len(kinds) == 1 else None
    if "items" in rest:
        rest["items"] = simplify(rest["items"], root, depth + 1)
    if isinstance(fields := rest.pop("properties", None), Mapping):
        rest["properties"] = {name: simplify(field, root, depth + 1) for name, field in fields.items()}
    return rest
