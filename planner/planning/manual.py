"""The manual: how the offered functions are described to a model."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from planner.functions.arguments import Parameter
from planner.functions.definition import Function
from planner.functions.schemas import ANYTHING, Schema
from planner.planning.notes import notes_on

_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "dict", "array": "list"}
_FORMATS = {"date": "ISO date", "date-time": "ISO datetime", "table": "result or list"}
_MOST_CHOICES_IN_RESULT = 6
_RESULT_DEPTH = 3
_LONGEST_RESULT = 1000
_LONGEST_RESULT_IN_BRIEF = 300

Records = dict[str, str]
"""The fields of each record that goes by a name."""


def manual(
    in_full: Sequence[Function], brief: Sequence[Function] = (), remembered: Mapping[str, Schema] | None = None
) -> str:
    """A line for each function, in a fixed order, then the fields of named results and each argument type's note."""
    records: Records = {}
    functions = sorted([*in_full, *brief], key=lambda function: function.name)
    shapes = remembered or {}
    lines = [entry(function, function not in in_full, records, shapes.get(function.name)) for function in functions]
    lines += [f"{name}{fields}" for name, fields in records.items()]
    return "\n".join([*lines, *_type_notes(functions), *_wording_note(functions)])


def entry(
    function: Function, brief: bool = False, records: Records | None = None, remembered: Schema | None = None
) -> str:
    """One function. With `records`, a result's record goes by a name, and its fields are put there once."""
    line = _signature(function)
    room = _LONGEST_RESULT_IN_BRIEF if brief else _LONGEST_RESULT
    shape = _result_within(remembered or function.returns, records, room)
    if function.opens:
        variable = _result(function.opens.variable, None, 1)
        line = f"with {line}{f' as event{variable}' if variable else ''}:"
    elif shape:
        line += f" -> {shape}"
    notes = notes_on(function, brief)
    return f"{line} # {notes}" if notes else line


@lru_cache(maxsize=4096)
def _signature(function: Function) -> str:
    parameters = ", ".join(_parameter(name, parameter) for name, parameter in function.arguments.visible.items())
    return f"{function.own_name if function.opens else function.name}({parameters})"


def _type_notes(functions: Sequence[Function]) -> list[str]:
    notes = {}
    for function in functions:
        for parameter in function.arguments.parameters.values():
            if parameter.type:
                notes[parameter.type.label] = parameter.type.note
    return [f"{label}: {note}" for label, note in sorted(notes.items())]


def _wording_note(functions: Sequence[Function]) -> list[str]:
    """An outside system's result is raw data, which makes poor text."""
    own = sorted({function.skill_name or function.name for function in functions if not function.source})
    if not own:
        return []
    whose = "" if all(not function.source for function in functions) else f" of {', '.join(own)}"
    return [f'A bare expression is shown. Results{whose} word themselves: place one whole in text, as f"{{result}}".']


def _parameter(name: str, parameter: Parameter) -> str:
    typed = _typed(name, parameter.type.label if parameter.type else _argument(parameter.schema))
    return typed if parameter.required else f"{typed}={parameter.default!r}"


def _typed(name: str, kind: str) -> str:
    return f"{name}: {kind}" if kind and kind != "str" else name


def _argument(schema: Schema) -> str:
    """All that a plan needs to write the value, at any depth."""
    if schema.get("enum"):
        return _choices(schema["enum"])
    if schema.get("type") == "array":
        item = _argument(schema.get("items", ANYTHING))
        return f"[{item}]" if item else "list"
    if schema.get("properties"):
        required = schema.get("required") or ()
        fields = schema["properties"].items()
        typed = [_typed(name if name in required else f"{name}?", _argument(field)) for name, field in fields]
        return "{" + ", ".join(typed) + "}"
    return _type_name(schema)


def _type_name(schema: Schema) -> str:
    return _FORMATS.get(str(schema.get("format"))) or _TYPES.get(str(schema.get("type")), "")


def _choices(values: Sequence[Any]) -> str:
    return "|".join(map(repr, values))


def _result_within(schema: Schema, records: Records | None, room: int) -> str:
    """With as many levels of fields as there is room for."""
    for depth in range(_RESULT_DEPTH, 0, -1):
        if len(_result(schema, None, depth)) <= room:
            return _result(schema, records, depth)
    return ""


def _result(schema: Schema, records: Records | None, depth: int) -> str:
    if 0 < len(schema.get("enum") or ()) <= _MOST_CHOICES_IN_RESULT:
        return _choices(schema["enum"])
    if schema.get("type") == "array":
        item = _result(schema.get("items", ANYTHING), records, depth)
        if item:
            return f"[{item}]"
    if schema.get("properties") and depth > 0:
        return _record(schema, records, depth)
    return _type_name(schema)


def _record(schema: Schema, records: Records | None, depth: int) -> str:
    """Its fields' names, each with its type where a plan could go wrong without it."""
    fields = []
    for name, field in schema["properties"].items():
        kind = _result(field, records, depth - 1)
        fields.append(name if kind in _TYPES.values() and kind not in ("list", "dict") else _typed(name, kind))
    shape = "{" + ", ".join(fields) + "}"
    if records is None or len(fields) < 3:
        return shape
    for name, known in records.items():
        if known == shape:
            return name
    title = str(schema.get("title", ""))
    # Two different records may have one title. The first keeps it.
    name = title if title.isidentifier() and title not in records else f"Record{len(records) + 1}"
    records[name] = shape
    return name
