"""A GBNF grammar of the plans that the offered functions allow, for servers that accept one, such as llama.cpp.

It keeps a small model to real functions and arguments, and to the names and dates that the person wrote.
"""

import json
from collections.abc import Sequence

from planner.arguments import ArgumentType, Parameter
from planner.context import Context
from planner.functions import Function

_COMMON = r"""
root ::= statement ("\n" statement){0,5}
statement ::= simple | "if " condition ":\n    " simple ("\n    " simple)? ("\nelse:\n    " simple)?
simple ::= (name " = ")? call | name | ("say" | "ask" | "refuse") "(" text ")" | "replan(" name ")"
condition ::= "not "? (call | name) ("." name)? (" " ("<" | "<=" | ">" | ">=" | "==") " " number)?
name ::= [a-z] [a-z_]{0,15}
text ::= "f"? "\"" ([^"\\\n] | "\\" ["n])* "\""
number ::= "-"? [0-9]{1,9} ("." [0-9]{1,4})?
value ::= text | number | "True" | "False" | name ("." name)? | "[" value (", " value)* "]"
"""
_VALUES = {"string": "(text | name)", "integer": "number", "number": "number", "boolean": '("True" | "False")'}


async def grammar(functions: Sequence[Function], context: Context) -> str:
    kinds = {p.type.label: p.type for f in functions for p in f.arguments.parameters.values() if p.type}
    typed = {label: await _typed(kind, functions, context) for label, kind in kinds.items()}
    calls = [call for function in functions if (call := _call(function, typed))]
    return f"{_COMMON}call ::= {' | '.join(calls) or _literal('replan()')}\n"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


async def _typed(kind: ArgumentType, functions: Sequence[Function], context: Context) -> str | None:
    """What the person wrote, the type's defaults and its look-ups. None if there is no way to give a value."""
    if not kind.find:
        return "value"
    found = [one.source for message in context.typed for one in await kind.find(message, context)]
    if not kind.lookups:
        return f"({' | '.join(map(_literal, dict.fromkeys(found)))})" if found else None
    parameters = {f.name: list(f.arguments.parameters.values()) for f in functions}
    found += [
        f"{name}()" for name in kind.lookups if name in parameters and not any(p.required for p in parameters[name])
    ]
    found += [
        json.dumps(p.default) for ps in parameters.values() for p in ps if p.type is kind and isinstance(p.default, str)
    ]
    one = f"({' | '.join(map(_literal, dict.fromkeys(found)))})"
    return f'({one} | "[" {one} (", " {one})* "]")' if found else None


def _call(function: Function, typed: dict[str, str | None]) -> str | None:
    """Its arguments by keyword, in order."""
    required: list[str] = []
    optional: list[str] = []
    for name, parameter in function.arguments.parameters.items():
        if value := None if parameter.hidden else _value(parameter, typed):
            (required if parameter.required else optional).append(f"{_literal(f'{name}=')} {value}")
        elif parameter.required:
            return None

    def any_of(arguments: Sequence[str]) -> str:
        return "".join(f' (", " {argument})?' for argument in arguments)

    if required:
        arguments = ' ", " '.join(required) + any_of(optional)
    else:
        starts = (first + any_of(optional[number + 1 :]) for number, first in enumerate(optional))
        arguments = f"({' | '.join(starts)})?" if optional else ""
    return f'{_literal(f"{function.name}(")} {arguments} ")"'


def _value(parameter: Parameter, typed: dict[str, str | None]) -> str | None:
    if parameter.type:
        return typed[parameter.type.label]
    if choices := parameter.schema.get("enum"):
        return f"({' | '.join(_literal(_literal(c) if isinstance(c, str) else repr(c)) for c in choices)})"
    return _VALUES.get(str(parameter.schema.get("type")), "value")
