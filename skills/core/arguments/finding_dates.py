"""Dates in a message, kept in the person's own words."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise

from planner import Ask, Found
from planner.functions.arguments import Find
from planner.phrasebook.slots import literal
from skills import dates
from skills.core.days import read_period
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.dates.grammar import is_phrase
from skills.dates.period import Preference
from skills.dates.words import tokenize

_LEAD = re.compile(r"^(?:for|on) +(?!\d+$)", re.IGNORECASE)
_ENDING = re.compile(r"(?:i\S* )?(?:be )?(?:back|return|to )", re.IGNORECASE)
_LEAVE = re.compile(r"\s+(?:off|(?:of\s+)?(?:(?:annual|sick|unpaid)\s+)?(?:leave|holiday|vacation|pto))\b[\s,]*", re.I)
_TO = re.compile(r"(?:^| )to ", re.IGNORECASE)
_IN = re.compile(r"(?:in|around) (?=to|tm|this|next|on|(?:mon|tue|wed|thu|fri))", re.IGNORECASE)
_FROM = re.compile(r"^from ", re.IGNORECASE)
_ONE_DAY = re.compile(r"\bday\b", re.IGNORECASE)
_NOUN = "(?:leave|pto|holiday|vacation)"
_SOME = re.compile(rf"\b(?:some|days|time|(?:need|want)s? {_NOUN})\b|^{_NOUN} for (?!me)", re.IGNORECASE)
_BARE_WEEK = re.compile(
    r"(?:in |during )?(?:the )?(?:(?:this|next|last|coming) (?:week|wk)|week after next|(?:w/c|week of) .*)", re.I
)
_LENGTH = re.compile(r"(?!the|this|next|last)\w+ (?:working )?(?:days|weeks?)\b", re.IGNORECASE)
_HALF_DAY = re.compile(r"(?:half|½|1/2)[ -](?:a )?day", re.IGNORECASE)

# Kinds of token, as `skills.dates.words` gives them.
_DAYS = {"DIGITS", "NTH", "ORDINAL"}
_ANCHORS = {"MONTH", "NUMERIC", "YMD", "NEAR", "SHIFT"}
_PARTS = {"HALF", "AMPM", "HALVES", "half"}
_SEVERAL = {"and", ",", "to", "-", "until", "from", "starting", "few", "couple", "CARDINAL"}


@lru_cache(maxsize=8)
def date_stretches(message: str) -> list[tuple[int, int]]:
    """Where the dates are. A word for leave inside "3 days sick leave from Monday" is left for the phrasings."""
    found: list[tuple[int, int]] = []
    for start, end in dates.find(message):
        for inner in _LEAVE.finditer(message, start, end):
            found.append((start, inner.start()))
            start = inner.end()
        found.append((start, end))
    return [(start, end) for start, end in found if start < end]


def _as_found(message: str, start: int, end: int) -> Found:
    return Found(start, end, _as_source(message[start:end]))


def _as_source(text: str) -> str:
    return literal(_LEAD.sub("", text))


def _words_of(found: Found) -> str:
    return str(json.loads(found.source))


async def find(message: str, at: Workplace) -> Sequence[Found]:
    found = []
    for number, (start, end) in enumerate(date_stretches(message)):
        if number == 0 and _ENDING.match(message, start):
            continue  # "put me back in on Friday" and "set it to Friday" ask for no leave until then.
        # The "in" of "is Ines in today" is no part of the date.
        preposition = _IN.match(message, start)
        found.append(_as_found(message, preposition.end() if preposition else start, end))
    return found


async def find_year(message: str, at: Workplace) -> Sequence[Found]:
    return [Found(*year.span(), year[0]) for year in re.finditer(r"(?<![\w/-])20\d\d(?![\w/-])", message)]


async def find_halves(message: str, at: Workplace) -> Sequence[Found]:
    """Dates that say "half day", which asks for leave by itself."""
    return [found for found in await find(message, at) if _HALF_DAY.search(_words_of(found))]


async def find_lengths(message: str, at: Workplace) -> Sequence[Found]:
    """Dates that count days or weeks, which are taken only as leave."""
    lengths = [found for found in await find(message, at) if _LENGTH.match(_words_of(found))]
    return [replace(found, source=found.source.replace(" from ", " starting ", 1)) for found in lengths]


async def find_ends(message: str, at: Workplace) -> Sequence[Found]:
    """Dates, where "from Monday to Friday" can also be the old and the new."""
    found = []
    for stretch in date_stretches(message):
        for start, end in _whole_and_sides(message, *stretch):
            words = _FROM.sub("", _LEAD.sub("", message[start:end]))
            if words:
                found.append(Found(start, end, literal(words)))
    weeks = {end for end in found if _BARE_WEEK.fullmatch(_words_of(end))}
    if len(weeks) == 1 and found[-1] in weeks:  # Friday does not move to all of next week.
        found[-1] = _made_vague(found[-1])
    return found


def _whole_and_sides(message: str, start: int, end: int) -> list[tuple[int, int]]:
    """A stretch, and what stands before and after each "to" in it."""
    pieces = [(start, end)]
    for to in _TO.finditer(message[start:end]):
        pieces.append((start, start + to.start()))
        pieces.append((start + to.end(), end))
    return pieces


def _made_vague(found: Found) -> Found:
    return replace(found, source=literal(f"sometime {_words_of(found)}"))


async def find_leave(message: str, at: Workplace, vague: bool = False) -> Sequence[Found]:
    """Dates to book. "A day off next week" and "some leave next week" are not all of it, so the skill must ask."""
    phrases = [found for found in await find(message, at) if _words_of(found).lower() != "a day"]
    if len(phrases) == 1 and _is_afternoon_off(message, phrases[0]):
        return []  # With no day it is today's, which has its own phrasings.
    other_words = message
    for found in reversed(phrases):
        other_words = other_words[: found.start] + other_words[found.end :]
    wants_some = vague or _SOME.search(other_words)
    wants_one_day = _ONE_DAY.search(other_words)
    leave = []
    for found in phrases:
        words = _words_of(found)
        part_of_week = wants_some and _BARE_WEEK.fullmatch(words)
        one_of_several = wants_one_day and "and" not in _kinds(words) and _is_long(_read_or_none(words, at))
        leave.append(_made_vague(found) if part_of_week or one_of_several else found)
    return leave


def _is_afternoon_off(message: str, found: Found) -> bool:
    return _words_of(found).lower().replace("the ", "") == "afternoon" and message.startswith(" off", found.end)


def _is_long(period: Period | None) -> bool:
    return period is not None and period.start != period.end


def sickness_finder(tense: Preference) -> Find:
    """Sickness is always dated backwards, so this finds only the dates that mean the same in the message's tense."""

    async def find_agreeing(message: str, at: Workplace) -> Sequence[Found]:
        agreeing = []
        for found in await find_leave(message, at, vague=True):
            words = _words_of(found)
            if _read_or_none(words, at, "past") == _read_or_none(words, at, tense):
                agreeing.append(found)
        return agreeing

    return find_agreeing


def _read_or_none(text: str, at: Workplace, prefer: Preference = "future") -> Period | None:
    try:
        return read_period(at, text, prefer)
    except Ask:
        return None


def join(message: str, found: Sequence[Found], at: Workplace) -> str | None:
    """One phrase from the pieces of "half a day off on Friday"."""
    whole = message[found[0].start : found[-1].end]
    if is_phrase(whole):
        return _as_source(whole)
    opening = message[found[0].start : found[0].end]
    text = opening
    for earlier, later in pairwise(found):
        gap = {token.word for token in tokenize(message[earlier.end : later.start])}
        if "and" in gap and not gap <= {"and", "off", "also", ","}:
            return None
        text += " and " if "and" in gap else " "
        text += message[later.start : later.end]
    is_vague = not _read_or_none(opening, at)  # "a few days", so the skill asks
    return _as_source(text) if is_vague or is_phrase(text) else None


def complete(old: str, answer: str, at: Workplace) -> str | None:
    """The dates that an answer means. It may finish the old words, as a last day or a month does, or replace them."""
    if not _read_or_none(old, at) and not _is_long(_read_or_none(answer, at)):
        for joined in (f"{old} {answer}", f"{old} to {answer}"):
            period = _read_or_none(joined, at) if old else None
            if period and not period.loose and (_is_long(period) or not _read_or_none(answer, at)):
                return joined
    if not is_phrase(answer):
        return None
    return (_in_same_month_or_week(old, answer) or answer) if old else answer


def revise(old_source: str, new_source: str, at: Workplace) -> str | None:
    """What new dates mean in the light of the old: after "next Monday", "Tuesday" is in that same week."""
    old = json.loads(old_source)
    new, _, denied = json.loads(new_source).lower().partition(" not ")
    new = new.rstrip(", ")
    if not _days_named(denied) <= _days_named(old) or tokenize(new)[0].word in ("until", "up", "since"):
        return None
    old_period = _read_or_none(old, at)
    if _kinds(new).isdisjoint({*_ANCHORS, *_DAYS, "WEEKDAY"}) and (not old_period or _kinds(new) & _PARTS):
        # It answers "Morning or afternoon?", or makes the day a half day.
        kept = " ".join(word for word in old.split() if not old_period or _kinds(word).isdisjoint({"HALF", "AMPM"}))
        completed = f"{kept} {new.removeprefix('the ')}"
        return literal(completed) if is_phrase(completed) else None
    anchored = _in_same_month_or_week(old, new) or _weekday_beside(old_period, new, at)
    if anchored is None:
        return None
    revised = _in_same_half(old, anchored)
    period = _read_or_none(revised, at)
    if period and not _is_long(period) and _names_several_days(old, old_period):
        return None  # One day could be the first, the last, or one of several.
    return literal(revised)


def _in_same_month_or_week(old: str, new: str) -> str | None:
    """The new dates with the month or the week of the old, if they need one. None if it is not clear which."""
    old_kinds = _kinds(old)
    new_kinds = _kinds(new)
    old_is_placed = old_kinds & ((_ANCHORS | _DAYS) - {"NEAR"})
    if new_kinds & _ANCHORS or not old_is_placed:
        return new
    if new_kinds & _DAYS:
        months = {token.word for token in tokenize(old) if "MONTH" in token.kinds}
        if not old_kinds & _ANCHORS:
            return new
        return f"{new} {months.pop()}" if len(months) == 1 else None
    if "WEEKDAY" in new_kinds and old_kinds & {"WEEKDAY", "week"}:
        for which in ("next", "this"):
            if which in old_kinds:
                return f"{new} {which} week"
    return None


def _weekday_beside(old: Period | None, new: str, at: Workplace) -> str | None:
    """A lone weekday as the date in the week of the old day, unless that has passed."""
    named = _read_or_none(new, at) if len(tokenize(new)) == 1 and "WEEKDAY" in _kinds(new) else None
    if not old or not named or _is_long(old):
        return None
    first = old.spans[0].start
    day = first + timedelta(named.spans[0].start.weekday() - first.weekday())
    return day.isoformat() if day >= at.today else None


def _in_same_half(old: str, new: str) -> str:
    """The new dates with the half day of the old, unless they have their own."""
    if not _kinds(old) & _PARTS or _kinds(new) & _PARTS:
        return new
    halves = [token.word for token in tokenize(old) if token.is_any(("HALF", "AMPM"))]
    return f"{new} {halves[0]}" if len(halves) == 1 else f"{new} half day"


def _names_several_days(text: str, period: Period | None) -> bool:
    """`period` is what the text was read as, if it could be read."""
    if period:
        return _is_long(period) and not period.loose
    kinds = _kinds(text)
    is_amount = ("week" in kinds and "SHIFT" not in kinds) or ("NUMBER" in kinds and "UNIT" in kinds)
    return is_amount or not kinds.isdisjoint(_SEVERAL)


def _kinds(text: str) -> set[str]:
    return {kind for token in tokenize(text) for kind in token.kinds}


def _days_named(text: str) -> set[tuple[str, int]]:
    """The days in a text, in a form in which "the 5th" equals "5"."""
    days = set()
    for token in tokenize(text):
        for kind, value in token.kinds.items():
            if kind in _DAYS:
                days.add(("DAY", value))
            elif kind in ("WEEKDAY", "NEAR"):
                days.add((kind, value))
    return days
