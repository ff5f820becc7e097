"""What is said to people, kept as data until it is worded for one reader: their language, and what they may see."""

from planner.text.language import ENGLISH, Language, speaking
from planner.text.lists import count, figure, lines, listing
from planner.text.storing import Wording, text_from_json, text_to_json
from planner.text.table import Cell, Table, around_tables
from planner.text.text import MODEL, Part, Text, Translatable, tr, tr_plural, worded
from planner.text.titles import title_of, titled

__all__ = [
    "ENGLISH",
    "MODEL",
    "Cell",
    "Language",
    "Part",
    "Table",
    "Text",
    "Translatable",
    "Wording",
    "around_tables",
    "count",
    "figure",
    "lines",
    "listing",
    "speaking",
    "text_from_json",
    "text_to_json",
    "title_of",
    "titled",
    "tr",
    "tr_plural",
    "worded",
]
