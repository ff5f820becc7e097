"""The values that a plan handles: JSON, `Text`, and results that carry their own wording."""

from planner.values.limits import MAX_SIZE, measure
from planner.values.packing import pack, unpack
from planner.values.privacy import (
    PUBLIC,
    Restrictions,
    conceal,
    restricted,
    restrictions_on,
    restrictions_within,
    selection,
)
from planner.values.results import Page, Result, Results, as_table, to_value
from planner.values.value import UNKNOWN, Worded, data, is_private, plain
from planner.values.wording import for_model, has_wording, in_english, reading_as_english, tabulated, word

__all__ = [
    "MAX_SIZE",
    "PUBLIC",
    "UNKNOWN",
    "Page",
    "Restrictions",
    "Result",
    "Results",
    "Worded",
    "as_table",
    "conceal",
    "data",
    "for_model",
    "has_wording",
    "in_english",
    "is_private",
    "measure",
    "pack",
    "plain",
    "reading_as_english",
    "restricted",
    "restrictions_on",
    "restrictions_within",
    "selection",
    "tabulated",
    "to_value",
    "unpack",
    "word",
]
