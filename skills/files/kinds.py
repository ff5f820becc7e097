"""Telling from its headers what a file holds."""

from typing import Literal

from planner.text import listing, tr
from skills.files.balances import columns as balances
from skills.files.bookings import columns as bookings
from skills.files.holidays import columns as holidays
from skills.files.people import columns as people
from skills.files.problems import BadFile
from skills.files.sheets.sheet import Sheet
from skills.files.tables.headers import HeaderMatcher, HeaderRow
from skills.files.tables.layout import ColumnLayout, ReadingOptions, header_key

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
    headers: dict[SheetKind, HeaderRow] = {}
    errors = []
    for kind, (layout, required) in _LAYOUTS.items():
        try:
            header = HeaderMatcher(layout, required, options).find(sheet, options.get("worksheet"))
        except BadFile as error:
            errors.append(error)
            continue
        has_figures = kind != "balances" or header.places.keys() & {"balance", "carried"}
        if not header.missing and has_figures:
            headers[kind] = header
    if "people" in headers and "leave" in headers and _is_about_leave(headers["leave"], headers["people"]):
        del headers["people"]
    most = max((len(header.places) for header in headers.values()), default=0)
    best = [kind for kind, header in headers.items() if len(header.places) == most]
    if len(best) == 1:
        return best[0]
    if errors and not best:
        raise errors[0]
    choices = listing((f"--as {kind}" for kind in best or _LAYOUTS), "or")
    raise BadFile(tr("I can't tell from its headers what the file holds. Say {choices}.", choices=choices))


def _is_about_leave(as_leave: HeaderRow, as_people: HeaderRow) -> bool:
    """A report of leave can have most of a roster's columns, and its last days must not be taken for leavers'."""
    on_a_roster = {place for places in as_people.places.values() for place in places}
    telling = {place for column in ("type", "part", "days", "amount") for place in as_leave.places.get(column, ())}
    has_own_headers = {"start", "end"} <= {header_key(text) for text in as_leave.line.cells}
    return has_own_headers or not telling <= on_a_roster
