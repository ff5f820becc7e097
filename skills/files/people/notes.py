"""A preview's notes that hold for many people. Each is worded once, with their names."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from planner.text import Text, listing, tr


class SharedNotes:
    def __init__(self) -> None:
        self._names: defaultdict[tuple[Callable[..., Text], tuple[Hashable, ...]], list[str]] = defaultdict(list)

    def add(self, name: str, word: Callable[..., Text], *values: Hashable) -> None:
        """`word` is one of the functions below, and `values` are its arguments after the names."""
        self._names[word, values].append(name)

    def lines(self) -> list[Text]:
        return [word(some_names(names), *values) for (word, values), names in self._names.items()]


def some_names(names: Sequence[str]) -> Text:
    return listing(names, most=3)


def default_work_days(names: Text) -> Text:
    return tr("No working days given, so Monday to Friday: {names}.", names=names)


def default_allowance(names: Text, days: Text) -> Text:
    return tr("No allowance given, so {days}: {names}.", days=days, names=names)


def default_region(names: Text, region: str) -> Text:
    return tr("No region given, so {region}: {names}.", region=region, names=names)


def default_timezone(names: Text, zone: str) -> Text:
    return tr("No time zone given, so {zone}: {names}.", zone=zone, names=names)


def certain_place(names: Text, place: str, region: str) -> Text:
    return tr('"{place}" is read as {region}: {names}.', place=place, region=region, names=names)


def uncertain_place(names: Text, place: str, region: str) -> Text:
    return tr('"{place}" is not one certain region, so {region}: {names}.', place=place, region=region, names=names)


def half_a_name(names: Text) -> Text:
    return tr("The file has only a first or a last name: {names}.", names=names)


def still_a_leaver(names: Text) -> Text:
    return tr("Still a leaver; an empty end_date cell brings someone back: {names}.", names=names)


def manager_skipped(names: Text, manager: str) -> Text:
    return tr("No manager, as {manager} is skipped: {names}.", manager=manager, names=names)
