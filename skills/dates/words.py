"""Split text into tokens, each with the grammar symbols that it can stand for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from planner.phrasebook.english import slips

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_TOKEN = re.compile(
    r"""
    <[@\#!][^<>\s]{1,80}> | https?://\S+ | [\w.+-]{1,64}@[\w.-]+ | \d\d?:\d\d  # mentions, links, addresses and times
    | (?P<ymd>\d{4}(?P<ymd_mark>[-/.])\d\d?(?P=ymd_mark)\d\d?)(?!\d)           # 2027-03-15
    | (?P<half>½|(?:1/2|0?\.5)(?=[ -]?day))                                   # 1/2 day
    | (?P<decimal>
        \d\d?\.\d(?=\ ?(?:working\ )?(?:day|week|month))                      # 1.5 days
        | \d\d?\.\d\d?(?=\ ?(?:hours?|hrs?|h)\b)                              # 1.25 hours
      )
    | (?P<dotted>\d\d?\.\d\d?)\.(?=\ ?[-–])                                   # 15.3.-
    | (?P<numeric>
        \d\d?(?P<mark>[/.])\d\d?(?:(?P=mark)(?:\d{4}|\d\d))?                  # 15/3 and 15.3.27
        | \d\d?-\d\d?-(?:\d{4}|\d\d(?!\ ?[a-z]{3}))                           # 15-3-27
      )(?!\d)
    | (?P<nth>\d\d?)(?:st|nd|rd|th)(?![a-z])                                  # 15th
    | (?P<digits>\d+)
    | ['’](?P<year>\d\d)\b                                                    # '27
    | w/[bce]\b | [ap]\.m\b\.? | [^\W\d_]+(?:['’][a-z]+)?                     # words
    | \.{2,} | -+>? | [^\s()*_`]                                              # marks
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {
    "today": "2day tdy todays today's",
    "tomorrow": "tmrw tmr tmw tmrow tomo tomoz tomorow tommorow tommorrow 2moro 2morrow tomorrow's",
    "yesterday": "yday yest yesterday's",
    "next": "nxt",
    "coming": "upcoming",
    "last": "previous prev",
    "to": "→ -> .. ... … ~",
    "until": "till til untill thru through upto",
    "-": "– — − ‑ ‒ --",
    "and": "& + n plus",
    ",": ";",
    "a": "an",
    "minute": "minutes min mins",
    "hour": "hours hr hrs h",
    "day": "days day's",
    "week": "weeks wk wks week's",
    "month": "months mth mths month's",
    "year": "years yr yrs year's",
    "fortnight": "fortnights",
    "working": "work business",
    "workday": "workdays weekdays",
    "starting": "start starts beginning commencing effective",
    "ending": "ends",
    "back": "returning return",
    "except": "excluding excl minus",
    "inclusive": "incl included",
    "onwards": "onward",
    "whole": "entire",
    "rest": "remainder",
    "christmas": "xmas",
    "wc": "w/c w/b",
    "am": "a.m a.m.",
    "pm": "p.m p.m.",
    "afternoon": "arvo aft",
    "i'm": "im",
}


def _canonical_words() -> dict[str, str]:
    """The word that the grammar knows, for each other spelling and each slip of the finger."""
    canonical = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
    canonical |= {f"{weekday}'s": weekday for weekday in _WEEKDAYS}
    for word in (*_WEEKDAYS, *_MONTHS, "tomorrow", "afternoon"):
        if len(word) > 5:
            canonical |= dict.fromkeys(slips(word) - {word[:-1]}, word)  # Frida is a name.
    return canonical


def _numbered(names: tuple[str, ...], start: int) -> dict[str, int]:
    """The number of each name, in full and as its first three letters."""
    return {spelling: number for number, name in enumerate(names, start) for spelling in (name, name[:3])}


_CANONICAL = _canonical_words()
_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"""
_VALUES = (*range(1, 21), 30)
_WORDS_BY_KIND: dict[str, dict[str, Any]] = {
    "MONTH": _numbered(_MONTHS, 1) | {"sept": 9, "febuary": 2},
    "WEEKDAY": _numbered(_WEEKDAYS, 0) | {"tues": 1, "weds": 2, "wensday": 2, "thur": 3, "thurs": 3},
    "WEEKDAYS": {f"{name}s": number for number, name in enumerate(_WEEKDAYS)},
    "CARDINAL": dict(zip(_CARDINALS.split(), _VALUES, strict=True)),
    "ORDINAL": dict(zip(_ORDINALS.split(), _VALUES, strict=True)),
    "NEAR": {"today": 0, "now": 0, "tomorrow": 1, "yesterday": -1},
    "SHIFT": {"this": 0, "current": 0, "next": 1, "coming": 1, "following": 1, "last": -1, "past": -1},
    "WHICH": {word: word for word in ("this", "next", "coming", "following", "last", "past")},
    "UNIT": {word: word for word in ("day", "week", "fortnight", "month", "year", "workday")},
    "HALF": {"morning": "am", "forenoon": "am", "afternoon": "pm"},
    "AMPM": {"am": "am", "pm": "pm"},
    "HALVES": {"mornings": "am", "afternoons": "pm"},
}
_KINDS_BY_LENGTH = {1: ("NUMBER", "DIGITS"), 2: ("NUMBER", "DIGITS", "YY"), 3: ("NUMBER",)}
_COUNTED = {*_WORDS_BY_KIND["UNIT"], "working", "calendar", "hour", "minute", "people", "others", "more", "%"}


def _kinds_by_word() -> dict[str, dict[str, Any]]:
    kinds: dict[str, dict[str, Any]] = {}
    for kind, words in _WORDS_BY_KIND.items():
        for word, value in words.items():
            kinds.setdefault(word, {})[kind] = value
    return kinds


_KINDS_BY_WORD = _kinds_by_word()


@dataclass(slots=True)
class DateToken:
    word: str
    start: int
    end: int
    kinds: dict[str, Any]
    """The value that it has as each symbol. The word itself is one of the symbols."""

    def is_any(self, kinds: Iterable[str]) -> bool:
        return not self.kinds.keys().isdisjoint(kinds)


def tokenize(text: str) -> list[DateToken]:
    tokens: list[DateToken] = []
    for match in _TOKEN.finditer(text):
        written = match[0].lower().replace("’", "'")
        word = "half" if match["half"] else _CANONICAL.get(written, written)
        if word == "." and tokens and _is_abbreviation(tokens[-1]):
            continue
        if tokens and _ends_in_count_or_time(tokens, word):
            del tokens[-1].kinds["DIGITS"]
        if word in _WORDS_BY_KIND["MONTH"]:
            for earlier in tokens[-2:]:
                earlier.kinds.pop("YY", None)  # The 12 of "5-Apr - 12-Apr" is no year.
        kinds = {word: None} | _KINDS_BY_WORD.get(word, {}) | _number_kinds(match)
        tokens.append(DateToken(word, match.start(), match.end(), kinds))
    return tokens


def _is_abbreviation(token: DateToken) -> bool:
    return token.end - token.start <= 5 and token.is_any(("MONTH", "WEEKDAY"))


def _ends_in_count_or_time(tokens: list[DateToken], next_word: str) -> bool:
    """Whether the last token is a number but no day of the month, as in "3 days" and "3 pm"."""
    number = tokens[-1].kinds.get("DIGITS")
    if number is None:
        return False
    follows_month = len(tokens) > 1 and "MONTH" in tokens[-2].kinds
    is_time = next_word in ("am", "pm") and number <= 12 and not follows_month
    return is_time or next_word in _COUNTED


def _number_kinds(match: re.Match[str]) -> dict[str, Any]:
    if match["ymd"]:
        return {"YMD": _split_numbers(match["ymd"])}
    if match["numeric"] or match["dotted"]:
        return {"NUMERIC": _split_numbers(match["numeric"] or match["dotted"])}
    if match["nth"]:
        return {"NTH": int(match["nth"])}
    if match["year"]:
        return {"YYYY": 2000 + int(match["year"])}
    if match["decimal"]:
        return {"NUMBER": float(match["decimal"])}
    digits = match["digits"] or ""
    if len(digits) in _KINDS_BY_LENGTH:
        return dict.fromkeys(_KINDS_BY_LENGTH[len(digits)], int(digits))
    if len(digits) == 4 and 1900 <= int(digits) < 2200:
        return {"YYYY": int(digits)}
    return {}


def _split_numbers(text: str) -> list[int]:
    return [int(number) for number in re.split("[-/.]", text)]
