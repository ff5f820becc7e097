"""Working patterns: as people write them, and as they are stored, such as "Mon Tue Wed:am"."""

import re
from decimal import Decimal
from functools import lru_cache

from planner.text import Text, tr
from skills.dates import DayPart

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
FULL_WEEK = "Mon Tue Wed Thu Fri"
_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_HALF = re.compile(r"[\s:(\[-]*\b(?:(?P<am>am|mornings?)|pm|afternoons?)\b(?: only)?[)\]]?")
_FULL_TIME_DAYS = 5
_MONDAY, _FRIDAY, _SATURDAY, _SUNDAY = 0, 4, 5, 6


def read_pattern(text: str) -> str:
    """From 'Mon Tue Wed', 'mon-wed' or 'Monday, Tuesday and Wednesday morning'. Raises `ValueError`."""
    parts: dict[int, str] = {}
    with_dashes = re.sub(r"\s*(?:[-–—]|\b(?:to|through|thru)\b)\s*", "-", text.casefold())
    with_halves = _HALF.sub(lambda found: ":am " if found["am"] else ":pm ", with_dashes)
    for item in re.split(r"(?:[\s,;/&+|.]|\band\b)+", with_halves):
        if item:
            days, _, half = item.partition(":")
            if half not in ("", "am", "pm"):
                raise ValueError(f"{half!r} is not am or pm")
            for day in _weekdays_in(days):
                is_other_half = bool(parts.get(day)) and parts[day] != half
                parts[day] = "" if is_other_half else half
    if not parts:
        raise ValueError("no weekday is named")
    return " ".join(f"{WEEKDAYS[day]}:{half}" if half else WEEKDAYS[day] for day, half in sorted(parts.items()))


def _weekdays_in(item: str) -> list[int]:
    """Two days with a dash are a range, which may run over the weekend. Three or more are a list."""
    named = [_read_weekday(word) for word in item.split("-")]
    if len(named) != 2:
        return named
    first, last = named
    return [(first + offset) % 7 for offset in range((last - first) % 7 + 1)]


def _read_weekday(word: str) -> int:
    """From its first two or more letters, with or without the s of "Mondays" and "weds"."""
    stem = word.removesuffix("s") if len(word) > 3 else word
    for number, name in enumerate(_NAMES):
        if len(stem) > 1 and name.startswith(stem):
            return number
    raise ValueError(f"{word!r} is not a weekday")


@lru_cache(maxsize=1024)
def parts_worked(pattern: str) -> tuple[DayPart | None, ...]:
    """For each weekday, from Monday."""
    items = pattern.split()
    endings: dict[str, DayPart] = {"": "full", ":am": "am", ":pm": "pm"}
    return tuple(next((part for end, part in endings.items() if day + end in items), None) for day in WEEKDAYS)


def days_a_week(pattern: str) -> Decimal:
    halves = sum(2 if part == "full" else 1 for part in parts_worked(pattern) if part)
    return Decimal(halves) / 2


def share_of_full_time(pattern: str) -> Decimal:
    return min(days_a_week(pattern) / _FULL_TIME_DAYS, Decimal(1))


def week_start(pattern: str) -> int:
    """Monday, unless the working week begins on the weekend before it, as Sunday to Thursday does."""
    worked = parts_worked(pattern)
    if all(worked) or not worked[_SUNDAY]:
        return _MONDAY
    if not worked[_MONDAY]:
        return _MONDAY if worked[_FRIDAY] or worked[_SATURDAY] else _SUNDAY
    first = _SUNDAY
    while worked[first - 1]:
        first -= 1
    return first


def describe_pattern(pattern: str) -> Text:
    names = (tr("Mon"), tr("Tue"), tr("Wed"), tr("Thu"), tr("Fri"), tr("Sat"), tr("Sun"))
    days = []
    for name, part in zip(names, parts_worked(pattern), strict=True):
        if part == "am":
            days.append(tr("{day} (morning)", day=name))
        elif part == "pm":
            days.append(tr("{day} (afternoon)", day=name))
        elif part:
            days.append(name)
    return Text(" ").join(days)
