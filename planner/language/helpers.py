"""The helpers and methods that a plan may call, on values that are known. Each raises `TypeError` for a wrong one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from planner.language.coercions import as_list, as_number, as_text, comparable, is_true
from planner.signals import Refuse
from planner.text import Text, tr
from planner.values import MAX_SIZE, data, in_english, restricted, restrictions_on, restrictions_within, selection, word

_MOST_DIGITS = 15


@dataclass(frozen=True)
class Helper:
    """A method gets its owner as the first argument."""

    apply: Callable[..., Any]
    usage: str
    """How it is written, for the checker's message."""
    arguments: Collection[int] = (1,)
    """How many arguments it may be given by position."""
    keywords: Collection[str] = ()


def _length(value: Any) -> Any:
    inner = data(value)
    length = len(in_english(inner) if isinstance(inner, Text) else inner)
    return restricted(length, restrictions_on([value]))


def _sum(value: Any) -> Any:
    items = as_list(value)
    return restricted(sum(map(as_number, items)), restrictions_on([value, *items]))


def _any(value: Any) -> Any:
    items = as_list(value)
    return restricted(any(map(is_true, items)), restrictions_on([value, *items]))


def _all(value: Any) -> Any:
    items = as_list(value)
    return restricted(all(map(is_true, items)), restrictions_on([value, *items]))


def _round(value: Any, digits: Any = 0) -> Any:
    places = int(as_number(digits))
    if abs(places) > _MOST_DIGITS:
        raise TypeError(tr("a number is too large"))
    rounded = round(as_number(value), places)
    return restricted(rounded if places > 0 else int(rounded), restrictions_on([value, digits]))


def _on_number(change: Callable[[float], float]) -> Callable[[Any], Any]:
    return lambda value: restricted(change(as_number(value)), restrictions_on([value]))


def _list(value: Any) -> Any:
    inner = data(value)
    return restricted(list(inner) if isinstance(inner, dict) else as_list(value), restrictions_on([value]))


def _set(value: Any) -> Any:
    """A list with each item once, in their order."""
    distinct = {repr(comparable(item)): item for item in as_list(value)}
    return restricted(list(distinct.values()), restrictions_within([value]))


def _dict(value: Any) -> Any:
    pairs = [as_list(pair) for pair in as_list(value)]
    if any(len(pair) != 2 for pair in pairs):
        raise TypeError(tr("pairs of a key and a value were expected"))
    fields = {in_english(word(key)): item for key, item in pairs}
    return restricted(fields, restrictions_on([value]) | restrictions_within([key for key, _ in pairs]))


def _sorted(value: Any, key: Sequence[Any] | None = None, reverse: Any = False) -> Any:
    """Here and below, `key` has the key of each item."""
    items = as_list(value)
    keys = items if key is None else key
    ranks = [comparable(item_key) for item_key in keys]
    places = sorted(range(len(items)), key=ranks.__getitem__, reverse=is_true(reverse))
    restrictions = restrictions_on([value, reverse]) | restrictions_within(keys)
    ordered = [restricted(items[place], restrictions_within([keys[place], reverse])) for place in places]
    return selection(ordered, restrictions)


def _extreme(choose: Callable[..., int]) -> Callable[..., Any]:
    """`min` or `max`, of a list or of several arguments."""

    def apply(*values: Any, key: Sequence[Any] | None = None, **optional: Any) -> Any:
        items = items_among(values)
        if not items:
            if "default" not in optional:
                raise TypeError(tr("the list is empty"))
            return restricted(optional["default"], restrictions_on(values))
        keys = items if key is None else key
        ranks = [comparable(item_key) for item_key in keys]
        place = choose(range(len(items)), key=ranks.__getitem__)
        return restricted(items[place], restrictions_on(values) | restrictions_within(keys))

    return apply


def items_among(arguments: Sequence[Any]) -> list[Any]:
    """What `sorted`, `min` or `max` compares."""
    return as_list(arguments[0]) if len(arguments) == 1 else list(arguments)


def _join(glue: Any, value: Any) -> Any:
    items = as_list(value)
    if len(as_text(glue)) * len(items) > MAX_SIZE:
        raise Refuse(tr("A value in the plan is too large."))
    return restricted(word(glue).join(word(item) for item in items), restrictions_on([value]))


def _on_text(method: Callable[..., Any]) -> Callable[..., Any]:
    def apply(*values: Any) -> Any:
        return restricted(method(*map(as_text, values)), restrictions_on(values))

    return apply


def _replace(text: str, old: str, new: str) -> str:
    if text.count(old) * len(new) > MAX_SIZE:
        raise Refuse(tr("A value in the plan is too large."))
    return text.replace(old, new)


def _split(text: str, separator: str | None = None) -> list[str]:
    return text.split(separator or None)


def _get(owner: Any, name: Any, default: Any = None) -> Any:
    fields = data(owner)
    if not isinstance(fields, dict):
        raise TypeError(tr("a record was expected"))
    return restricted(fields.get(as_text(name), default), restrictions_on([owner, name]))


_SEVERAL = range(1, 100)
HELPERS = {
    "len": Helper(_length, "len(items)"),
    "str": Helper(word, "str(value)"),
    "sum": Helper(_sum, "sum(items)"),
    "any": Helper(_any, "any(items)"),
    "all": Helper(_all, "all(items)"),
    "round": Helper(_round, "round(number, digits)", (1, 2)),
    "int": Helper(_on_number(int), "int(number)"),
    "abs": Helper(_on_number(abs), "abs(number)"),
    "list": Helper(_list, "list(items)"),
    "set": Helper(_set, "set(items)"),
    "dict": Helper(_dict, "dict(pairs)"),
    "sorted": Helper(_sorted, "sorted(items, key=lambda item: ..., reverse=True)", (1,), ("key", "reverse")),
    "min": Helper(_extreme(min), "min(items, key=lambda item: ..., default=None)", _SEVERAL, ("key", "default")),
    "max": Helper(_extreme(max), "max(items, key=lambda item: ..., default=None)", _SEVERAL, ("key", "default")),
}
METHODS = {
    "join": Helper(_join, '", ".join(items)'),
    "lower": Helper(_on_text(str.lower), "text.lower()", (0,)),
    "strip": Helper(_on_text(str.strip), "text.strip()", (0, 1)),
    "split": Helper(_on_text(_split), "text.split(separator)", (0, 1)),
    "replace": Helper(_on_text(_replace), "text.replace(old, new)", (2,)),
    "startswith": Helper(_on_text(str.startswith), "text.startswith(text)"),
    "endswith": Helper(_on_text(str.endswith), "text.endswith(text)"),
    "get": Helper(_get, "record.get(name, default)", (1, 2)),
}
