"""How large and how deep a plan's value may be."""

from typing import Any

from planner.signals import Refuse
from planner.text import Text, tr

MAX_SIZE = 4_000_000
"""Characters in one value, with `_ITEM_SIZE` counted for each item in it."""
MAX_DEPTH = 32
BULK_ITEM_SIZE = 80
"""What each item of a function's own long list counts for, so that it can have 50,000."""
_ITEM_SIZE = 16

Extent = tuple[int, int]
"""A value's size, and its levels of lists and dicts."""


class Measured:
    """A base for values that remember their own extent."""

    @property
    def extent(self) -> Extent:
        raise NotImplementedError


def measure(value: Any) -> int:
    """The value's size. Refuses one past the limits, in bounded time even where parts are shared."""
    size, _ = extent_of(value)
    return size


def extent_of(value: Any, levels_above: int = 0) -> Extent:
    size = 0
    levels = 0
    if isinstance(value, Text):
        size = value.size
    elif isinstance(value, str):
        size = len(value)
    elif isinstance(value, Measured):
        size, levels = value.extent
    elif isinstance(value, list | dict):
        size, levels = _extent_of_items(value, levels_above)
    if size > MAX_SIZE or levels_above + levels > MAX_DEPTH:
        raise Refuse(
            tr(
                "A value in the plan is too large (over {size} characters or {depth} levels).",
                size=MAX_SIZE,
                depth=MAX_DEPTH,
            )
        )
    return size, levels


def _extent_of_items(items: list[Any] | dict[str, Any], levels_above: int) -> Extent:
    size = _ITEM_SIZE * (1 + len(items))
    if isinstance(items, dict):
        size += sum(map(len, items))
    levels = 1
    for item in items.values() if isinstance(items, dict) else items:
        if size > MAX_SIZE or levels_above > MAX_DEPTH:
            break
        if type(item) is str:  # Most items are, and a call for each would be slow.
            size += len(item)
            continue
        item_size, item_levels = extent_of(item, levels_above + 1)
        size += item_size
        levels = max(levels, item_levels + 1)
    return size, levels
