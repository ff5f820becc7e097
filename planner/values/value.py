"""What a plan's value can be besides JSON and `Text`, and how to get at the data in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from planner.text import Cell, Text
from planner.values.limits import BULK_ITEM_SIZE, Extent, Measured, extent_of, measure


class Row(NamedTuple):
    """A result as one row of a table."""

    columns: tuple[str, ...]
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Worded(Measured):
    """Data with a wording of its own."""

    data: Any
    text: Text
    concealed: bool = False
    """A list or a record that is private as a whole, down to how many items it has."""
    next_page: str | None = None
    """For one page of several: what the system gave for asking for the next."""
    row: Row | None = None
    """It is as private as `text`."""
    is_bulk: bool = False
    """A long list that a function of this process made. No plan built it, so only its length is limited."""

    @cached_property
    def extent(self) -> Extent:
        if self.is_bulk:
            return BULK_ITEM_SIZE * len(self.data), extent_of(self.data[:1])[1]
        size, levels = extent_of(self.data)
        return size + measure(self.text), levels


class UnknownValue:
    """A value that depends on a step that has not run yet."""


UNKNOWN = UnknownValue()


def is_private(value: Any) -> bool:
    """Whether this is a single value, such as a field, that not everyone may read."""
    return isinstance(value, Worded) and not isinstance(value.data, list | dict) and bool(value.text.restrictions)


def data(value: Any) -> Any:
    """The value without its outermost wording."""
    return value.data if isinstance(value, Worded) else value


def plain(value: Any, guarded: bool = False) -> Any:
    """The value with no wording anywhere in it. `Text` stays, and with `guarded` stands for each private field."""
    if guarded and is_private(value):
        return value.text
    inner = data(value)
    if isinstance(inner, list):
        return [plain(item, guarded) for item in inner]
    if isinstance(inner, dict):
        return {key: plain(item, guarded) for key, item in inner.items()}
    return inner
