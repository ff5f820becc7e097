"""Telling from its headers what a file holds."""

from typing import Literal

from planner.text import listing, tr
from skills.files.balances import columns as balances
from skills.files.bookings import columns as bookings
from skills.files.holidays import columns as holidays
from skills.files.people import columns as people
from skills.files.problems import BadFile
from skills.files.sheets.sheet import Sheet
from skills.files.tables.headers import HeaderMatcher
from skills.files.tables.layout import ColumnLayout, ReadingOptions

SheetKind = Literal["people", "leave", "balances", "holidays"]

_LAYOUTS: dict[SheetKind, tuple[ColumnLayout, list[str]]] = {
    "people": (people.LAYOUT, ["email"]),
    "leave": (bookings.LAYOUT, ["email", "start", "end"]),
    "balances": (balances.LAYOUT, ["email"]),
    "holidays": (holidays.LAYOUT, ["date"]),
}
"""Each with its required columns."""


def kind_of(sheet: Sheet, options: ReadingOptions) -> SheetKind:
    """The import that can read the most of its columns. Raises `BadFile` if that is not one alone."""
    counts = {}
    errors = []
    for kind, (layout, required) in _LAYOUTS.items():
        try:
            header = HeaderMatcher(layout, required, options).find(sheet, options.get("worksheet"))
        except BadFile as error:
            errors.append(error)
            continue
        has_figures = kind != "balances" or header.places.keys() & {"balance", "carried"}
        if not header.missing and has_figures:
            counts[kind] = len(header.places)
    best = [kind for kind, count in counts.items() if count == max(counts.values())]
    if len(best) == 1:
        return best[0]
    if errors and not best:
        raise errors[0]
    choices = listing((f"--as {kind}" for kind in best or _LAYOUTS), "or")
    raise BadFile(tr("I can't tell from its headers what the file holds. Say {choices}.", choices=choices))
