"""The dates, names and numbers in a message, as the arguments of a function that it may be asking for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from planner.context import Context
from planner.functions.arguments import ArgumentType, Find, Found, Parameter
from planner.functions.definition import Function
from planner.functions.phrasings import Intent
from planner.phrasebook.slots import slot_type

_MY = re.compile(r"\bmy\b", re.IGNORECASE)


@dataclass
class Scanner:
    """Looks in one message, once for each finder."""

    text: str
    context: Context
    _found: dict[Find, Sequence[Found]] = field(default_factory=dict)

    async def values(self, find: Find) -> list[Found]:
        """In their order. Of rival readings, the longest is taken."""
        return _apart(sorted(await self._all(find), key=lambda found: (found.start, -found.end)))

    async def smallest_values(self, find: Find) -> list[Found]:
        """The same, with "Monday to Friday" as two."""
        return _apart(sorted(await self._all(find), key=lambda found: (found.end, -found.start)))

    async def _all(self, find: Find) -> Sequence[Found]:
        if find not in self._found:
            self._found[find] = await find(self.text, self.context)
        return self._found[find]


async def typed_values(scanner: Scanner, functions: Mapping[str, Function]) -> list[tuple[str, Found]]:
    """Every value of an argument type, with that type's label."""
    parameters = [parameter for function in functions.values() for parameter in function.arguments.visible.values()]
    finders = {p.type.find: p.type.label for p in parameters if p.type and p.type.find}
    found = [(label, value) for find, label in finders.items() for value in await scanner.values(find)]
    kept = _apart(sorted((value for _, value in found), key=lambda value: (value.start, -value.end)))
    return sorted(((label, value) for label, value in found if value in kept), key=lambda pair: pair[1].start)


async def fill(scanner: Scanner, function: Function, intent: Intent, typed: Sequence[Found]) -> dict[str, Found]:
    """A value goes to a parameter only where it is clear which. `typed` are the dates and names, which no number is."""
    by_finder: dict[Find, list[str]] = {}
    types = _types_of(function, intent)
    if function.kind == "query" and _is_about_the_asker(scanner.text, typed):
        types = {name: argument_type for name, argument_type in types.items() if not argument_type.placed}
    for name, argument_type in types.items():
        if argument_type.find:
            by_finder.setdefault(argument_type.find, []).append(name)
    filled: dict[str, Found] = {}
    for find, names in by_finder.items():
        values = [value for value in await scanner.values(find) if not value.guess]
        if not function.arguments.parameters[names[0]].type and types[names[0]].placed:
            values = [value for value in values if not any(overlap(value, other) for other in typed)]
        required = [name for name in names if function.arguments.parameters[name].required]
        if len(values) < len(required) and len(await scanner.smallest_values(find)) == len(required):
            values = await scanner.smallest_values(find)
        join = types[names[0]].join
        joined = join(scanner.text, values, scanner.context) if join and len(values) > len(names) else None
        if joined:
            values = [Found(values[0].start, values[-1].end, joined)]
        if len(required) <= len(values) <= len(names):
            filled |= dict(zip(required or names, values, strict=False))
    return filled


def _is_about_the_asker(text: str, typed: Sequence[Found]) -> bool:
    """As "has Ana approved my leave" is, whoever it names. The "my" of "my team" does not count."""
    mentions = [Found(*match.span(), "") for match in _MY.finditer(text)]
    return any(not any(overlap(mention, value) for value in typed) for mention in mentions)


def overlap(first: Found, second: Found) -> bool:
    return first.start < second.end and second.start < first.end


def _types_of(function: Function, intent: Intent) -> dict[str, ArgumentType]:
    """Of the parameters that the intent leaves open. A phrasing's own finder goes before the type's."""
    finders: dict[str, Find] = {}
    for phrasing in function.phrasings:
        if all(phrasing.arguments.get(name) == value for name, value in intent.arguments.items()):
            finders = {**phrasing.finders, **finders}
    worded = " ".join(phrasing.text for phrasing in function.phrasings)
    types = {}
    for name, parameter in function.arguments.visible.items():
        # Where phrasings choose the finders, a parameter with no slot is one such as "without", which needs its word.
        is_left_out = bool(finders) and not parameter.required and f"{{{name}}}" not in worded
        if name not in intent.arguments and (name in finders or (_is_findable(parameter) and not is_left_out)):
            types[name] = slot_type(parameter, finders.get(name))
    return types


def _is_findable(parameter: Parameter) -> bool:
    return bool(parameter.type or parameter.required or parameter.schema.get("enum"))


def _apart(values: Sequence[Found]) -> list[Found]:
    kept: list[Found] = []
    for value in values:
        if not any(overlap(value, other) for other in kept):
            kept.append(value)
    return kept
