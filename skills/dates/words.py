"""Split text into tokens, each with the grammar symbols that it can stand for."""

import re
from dataclasses import dataclass
from typing import Any

from planner.phrasebook.english import slips
from skills.dates.period import MONTHS, WEEKDAYS

_TOKEN = re.compile(
    r"""<[@\#!][^<>\s]{1,80}> | https?://\S+ | [\w.+-]{1,64}@[\w.-]+ | \d\d?:\d\d
    | (?P<ymd>\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?)(?!\d)
    | (?P<half>½|(?:1/2|0?\.5)(?=[ -]?day))
    | (?P<decimal>\d\d?\.\d(?=\ ?(?:working\ )?(?:day|week|month|hour)))
    | (?P<dotted>\d\d?\.\d\d?)\.(?=\ ?[-–])
    | (?P<numeric>\d\d?(?P<b>[/.])\d\d?(?:(?P=b)(?:\d{4}|\d\d))? | \d\d?-\d\d?-(?:\d{4}|\d\d(?!\ ?[a-z]{3})))(?!\d)
    | (?P<nth>\d\d?)(?:st|nd|rd|th)(?![a-z]) | (?P<digits>\d+) | ['’](?P<year>\d\d)\b
    | w/[bce]\b | [ap]\.m\b\.? | [^\W\d_]+(?:['’][a-z]+)? | \.{2,} | -+>? | [^\s()*_`]""",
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
_CANONICAL = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_CANONICAL |= {f"{name.lower()}'s": name.lower() for name in WEEKDAYS}
_CANONICAL |= {
    slip: word
    for word in map(str.lower, (*WEEKDAYS, *MONTHS, "tomorrow", "afternoon"))
    for slip in slips(word)
    if len(word) > 5 and slip != word[:-1]  # Frida is a name.
}
_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"""
_VALUES = (*range(1, 21), 30)
_CLASSES: dict[str, dict[str, Any]] = {
    "MONTH": {name.lower()[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 9)}
    | {"sept": 9, "febuary": 2},
    "WEEKDAY": {name.lower()[:size]: n for n, name in enumerate(WEEKDAYS) for size in (3, 9)}
    | {"tues": 1, "weds": 2, "wensday": 2, "thur": 3, "thurs": 3},
    "WEEKDAYS": {f"{name.lower()}s": n for n, name in enumerate(WEEKDAYS)},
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
_KINDS: dict[str, dict[str, Any]] = {}
for _kind, _members in _CLASSES.items():
    for _word, _value in _members.items():
        _KINDS.setdefault(_word, {})[_kind] = _value
_COUNTED = {*_CLASSES["UNIT"], "working", "calendar", "hour", "hours", "hrs", "people", "others", "more", "%"}


@dataclass(slots=True)
class Token:
    word: str
    start: int
    end: int
    kinds: dict[str, Any]


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        word = match[0].lower().replace("’", "'")
        word = "half" if match["half"] else _CANONICAL.get(word, word)
        before = tokens[-1] if tokens else None
        if word == "." and before and before.end - before.start <= 5 and before.kinds.keys() & {"MONTH", "WEEKDAY"}:
            continue  # The full stop of an abbreviation.
        if before and "DIGITS" in before.kinds:
            is_time = word in ("am", "pm") and before.kinds["DIGITS"] <= 12
            if word in _COUNTED or (is_time and not (len(tokens) > 1 and "MONTH" in tokens[-2].kinds)):
                del before.kinds["DIGITS"]  # "3 days" and "3 pm" hold no day of the month.
        if word in _CLASSES["MONTH"]:
            for earlier in tokens[-2:]:
                earlier.kinds.pop("YY", None)  # The 12 of "5-Apr - 12-Apr" is no year.
        tokens.append(Token(word, match.start(), match.end(), {word: None} | _KINDS.get(word, {}) | _numbers(match)))
    return tokens


def _numbers(match: re.Match[str]) -> dict[str, Any]:
    text = match[0]
    if numbers := match["ymd"] or match["numeric"] or match["dotted"]:
        return {"YMD" if match["ymd"] else "NUMERIC": [int(number) for number in re.split("[-/.]", numbers)]}
    if match["nth"]:
        return {"NTH": int(match["nth"])}
    if match["year"]:
        return {"YYYY": 2000 + int(match["year"])}
    if match["decimal"]:
        return {"NUMBER": float(text)}
    if match["digits"] and len(text) <= 3:
        return dict.fromkeys(
            {1: ("NUMBER", "DIGITS"), 2: ("NUMBER", "DIGITS", "YY"), 3: ("NUMBER",)}[len(text)], int(text)
        )
    if match["digits"] and len(text) == 4 and 1900 <= int(text) < 2200:
        return {"YYYY": int(text)}
    return {}
