"""Dates in a message, kept in the person's own words."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from planner import Ask, Found
from planner.arguments import Find
from planner.phrasebook.slots import literal
from skills import dates
from skills.dates import Period
from skills.dates.grammar import grammar
from skills.dates.parser import Parser
from skills.dates.words import tokenize
from skills.workplace import Workplace

_LEAD = re.compile(r"^(?:for|on) +(?=\D|\d+\D)(?!\d+$)", re.IGNORECASE)
_TO = re.compile(r"(?:^| )to ", re.IGNORECASE)
_FROM = re.compile(r"^from ", re.IGNORECASE)
_DAYS = {"DIGITS", "NTH", "ORDINAL"}
_ANCHORS = {"MONTH", "NUMERIC", "YMD", "NEAR", "SHIFT"}
_PARTS = {"HALF", "AMPM", "HALVES", "half"}


@lru_cache(maxsize=8)
def stretches(message: str) -> list[tuple[int, int]]:
    return dates.find(message)


def _found(message: str, start: int, end: int) -> Found:
    return Found(start, end, literal(_LEAD.sub("", message[start:end])))


async def find(message: str, at: Workplace) -> Sequence[Found]:
    return [_found(message, *stretch) for stretch in stretches(message)]


async def find_ends(message: str, at: Workplace) -> Sequence[Found]:
    """Dates, where "from Monday to Friday" can also be the old and the new."""
    found = []
    for start, end in stretches(message):
        text = message[start:end]
        cuts = [(0, len(text))]
        for to in _TO.finditer(text):
            cuts += [(0, to.start()), (to.end(), len(text))]
        for low, high in cuts:
            if words := _FROM.sub("", _LEAD.sub("", text[low:high])):
                found.append(Found(start + low, start + high, literal(words)))
    return found


def agreeing(other: Literal["future", "nearest"]) -> Find:
    """For sickness, whose dates are read as past: only those that mean the same when read the other way."""

    async def find_agreeing(message: str, at: Workplace) -> Sequence[Found]:
        texts = ((one, json.loads(one.source)) for one in await find(message, at))
        return [one for one, text in texts if _read(text, at, "past") == _read(text, at, other)]

    return find_agreeing


def _read(text: str, at: Workplace, prefer: Literal["future", "past", "nearest"] = "future") -> Period | None:
    try:
        return at.period(text, prefer)
    except Ask:
        return None


def _parses(text: str) -> bool:
    tokens = tokenize(text)
    return len(tokens) in Parser(grammar(), tokens).match("PHRASE", 0)


def join(message: str, found: Sequence[Found], at: Workplace) -> str | None:
    """One phrase from the pieces of "half a day off on Friday"."""
    pieces = [message[one.start : one.end] for one in found]
    text = pieces[0]
    for (one, two), piece in zip(pairwise(found), pieces[1:], strict=True):
        gap = [token.word for token in tokenize(message[one.end : two.start])]
        if "and" in gap and set(gap) - {"and", "off", "also", ","}:
            return None
        text += f" and {piece}" if "and" in gap else f" {piece}"
    vague = not any(_read(piece, at) for piece in pieces)
    return literal(_LEAD.sub("", text)) if vague or _parses(text) else None


def revise(old_source: str, new_source: str, at: Workplace) -> str | None:
    """What new dates mean in the light of the old: after "next Monday", "Tuesday" is in that same week."""
    old, (new, _, wrong) = json.loads(old_source), json.loads(new_source).lower().partition(" not ")
    new, before, after = new.rstrip(", "), _kinds(old), _kinds(new)
    if not _values(wrong) <= _values(old):
        return None
    was = _read(old, at)
    if not was and not after & (_ANCHORS | _DAYS | {"WEEKDAY"}):  # "Morning or afternoon?"
        return literal(f"{old} {new}") if _parses(f"{old} {new}") else None
    if not after & _ANCHORS and before & (_ANCHORS | _DAYS) - {"NEAR"}:
        months = {token.word for token in tokenize(old) if "MONTH" in token.kinds}
        if after & _DAYS and len(months) == 1:
            new = f"{new} {months.pop()}"
        elif "WEEKDAY" in after and not after & _DAYS and before & {"next", "this"} and before & {"WEEKDAY", "week"}:
            new = f"{new} {'next' if 'next' in before else 'this'} week"
        else:
            return None
    if before & _PARTS and not after & _PARTS:
        parts = [token.word for token in tokenize(old) if token.kinds.keys() & {"HALF", "AMPM"}]
        new = f"{new} {parts[0] if len(parts) == 1 else 'half day'}"
    now = _read(new, at)
    several = before & {
        "and",
        ",",
        "to",
        "-",
        "until",
        "from",
        "starting",
        "few",
        "couple",
        "NUMBER",
        "CARDINAL",
        "week",
    }
    one_day = now and now.start == now.end
    if one_day and (was.start != was.end and (wrong or not was.loose) if was else several - _day_numbers(old)):
        return None  # It could be the first day, the last, or one of several.
    return literal(new)


def _kinds(text: str) -> set[str]:
    return {kind for token in tokenize(text) for kind in token.kinds}


def _values(text: str) -> set[tuple[str, int]]:
    kinds = (item for token in tokenize(text) for item in token.kinds.items())
    return {("DAY" if kind in _DAYS else kind, value) for kind, value in kinds if kind in {*_DAYS, "WEEKDAY", "NEAR"}}


def _day_numbers(text: str) -> set[str]:
    return {"NUMBER"} if "DIGITS" in _kinds(text) else set()
