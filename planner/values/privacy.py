"""What is worked out from a private value is as private as that value."""

from collections.abc import Collection, Iterable
from typing import Any

from planner.text import Text, tr
from planner.values.value import UNKNOWN, Worded, data, is_private
from planner.values.wording import word

Restrictions = frozenset[tuple[str, ...]]
"""The readers of each private thing. Only someone who is among all of them may read what is made from them."""

PUBLIC: Restrictions = frozenset()


def conceal(value: Any, readers: Collection[str]) -> Worded:
    """The value for the caller and `readers` alone, down to each item in it."""
    inner = data(value)
    if isinstance(value, Worded) and value.concealed and inner is None:
        return value  # It holds nothing, and has to go on refusing.
    if isinstance(inner, list):
        inner = [conceal(item, readers) for item in inner]
    elif isinstance(inner, dict):
        inner = {key: conceal(item, readers) for key, item in inner.items()}
    row = value.row if isinstance(value, Worded) else None
    return Worded(inner, _for_readers(word(value), readers), concealed=isinstance(inner, list | dict), row=row)


def _for_readers(text: Text, readers: Collection[str]) -> Text:
    return Text.private(text.opened, set(readers).intersection(*text.restrictions), tr("(private)"))


def restricted(value: Any, restrictions: Restrictions) -> Any:
    """The value, concealed from anyone whom one of the restrictions leaves out."""
    if not restrictions or value is None or value is UNKNOWN:
        return value
    return conceal(value, set.intersection(*map(set, restrictions)))


def selection(items: Any, restrictions: Restrictions) -> Any:
    """A list that private values have chosen or ordered. Its items are restricted already, each by what placed it.

    So one person can be told that they are on the list, though not who else is.
    """
    if not restrictions or items is UNKNOWN:
        return items
    return Worded(data(items), _for_readers(word(items), set.intersection(*map(set, restrictions))), concealed=True)


def restrictions_on(values: Iterable[Any]) -> Restrictions:
    """Those on the values as wholes. A list with private items is not private itself, so neither is its length."""
    found = PUBLIC
    for value in values:
        if isinstance(value, Text):
            found |= value.restrictions
        elif isinstance(value, Worded) and (value.concealed or is_private(value)):
            found |= value.text.restrictions
    return found


def restrictions_within(values: Collection[Any]) -> Restrictions:
    """Those on the values, and on anything that they hold."""
    found = restrictions_on(values)
    for inner in map(data, values):
        if isinstance(inner, list):
            found |= restrictions_within(inner)
        elif isinstance(inner, dict):
            found |= restrictions_within(inner.values())
    return found
