"""The grammar of single terms: numbers, days and blocks of days. Every action takes the reference first."""

from dataclasses import replace
from functools import partial
from typing import Any

from skills.dates import blocks, lengths
from skills.dates.lengths import Amount
from skills.dates.parser import Action, Rules
from skills.dates.period import Reference
from skills.dates.points import DAY, WEEK, Point, agreed, bounds, numeric, one_day


def same(ref: Reference, value: Any = None) -> Any:
    return value


def constant(value: Any) -> Action:
    return lambda ref: value


def unchanged(*patterns: str) -> dict[str, Action]:
    return dict.fromkeys(patterns, same)


def _feast(day: int, month: int) -> Action:
    return lambda ref, year: Point(day, month, year)


def in_week(ref: Reference, weekday: int, week: Point) -> Point:
    return Point(weekday=weekday, week=week.first)


_NUMBERS: Rules = {
    "COUNT": {
        "NUMBER|CARDINAL": same,
        "twenty -? CARDINAL": lambda r, n: 20 + n,
        "thirty -? CARDINAL": lambda r, n: 30 + n,
    },
    "RANK": {
        "NTH|ORDINAL": same,
        "twenty -? ORDINAL": lambda r, n: 20 + n,
        "thirty -? ORDINAL": lambda r, n: 30 + n,
    },
    "PLACE": {"the? RANK": same, "the? last|final": constant(-1)},
    "DOM": {
        "DIGITS|RANK|CARDINAL": same,
        "twenty -? CARDINAL": lambda r, n: 20 + n,
        "thirty -? one": constant(31),
    },
    "YEAR": {
        "YYYY": same,
        "two thousand and? CARDINAL": lambda r, n: 2000 + n,
        "two thousand and? twenty -? CARDINAL": lambda r, n: 2020 + n,
        "the? SHIFT year": lambda r, shift: r.today.year + shift,
    },
    "OFYEAR": unchanged(",|-|/|of|in? YEAR"),
    "AMOUNT": {
        "COUNT -? full|whole? UNIT": lambda r, n, unit: Amount(n, unit),
        "COUNT working day": lambda r, n: Amount(n, "workday"),
        "COUNT calendar day": lambda r, n: Amount(n, "calendar"),
        "a full|whole? UNIT": lambda r, unit: Amount(1, unit),
        "COUNT and a half day": lambda r, n: Amount(n + 0.5, "day"),
        "a day and a half": constant(Amount(1.5, "day")),
    },
    "STEP": {"AMOUNT": same, "the? day": constant(Amount(1, "day"))},
    "SIGN": {"after|following": constant(1), "before": constant(-1), "prior to": constant(-1)},
}

_BLOCKS: Rules = {
    "WEEK": {
        "the? SHIFT working? week": lambda r, shift: blocks.week(r.today + shift * WEEK),
        "this coming week": lambda r: blocks.week(r.today + WEEK),
        "the? week after the? next week?": lambda r: blocks.week(r.today + 2 * WEEK),
        "the? week before the? last week?": lambda r: blocks.week(r.today - 2 * WEEK),
        "the? week of DAY": blocks.week_of,
        "the? _commencing on|from? DAY": blocks.week_starting,
        "the? _weekending on? DAY": blocks.week_of,
        "the? week|cw|kw number|no|#? DIGITS OFYEAR?": blocks.numbered_week,
        # A week belongs to the month that holds most of its working days, and so its Wednesday.
        "PLACE week of|in LONG": lambda r, n, block: blocks.week(blocks.nth(r, n, block, 2)),
        "FEAST week": blocks.week_of,
        "the week SIGN DAY": lambda r, sign, day: blocks.week(one_day(r, day) + sign * WEEK),
    },
    "WEEKEND": {
        "this? the? coming weekend": lambda r: blocks.weekend(r.today),
        "the? SHIFT weekend": lambda r, shift: blocks.weekend(r.today + shift * WEEK),
        "the weekend": lambda r: blocks.weekend(r.today - WEEK * (r.prefer == "past" and r.today.weekday() < 5)),
        "the? weekend after the? next": lambda r: blocks.weekend(r.today + 2 * WEEK),
        "the? weekend of DAY": lambda r, day: blocks.weekend(one_day(r, day)),
        "PLACE weekend of|in LONG": lambda r, n, block: blocks.weekend(blocks.nth(r, n, block, 5)),
    },
    "AMONTH": {
        "MONTH OFYEAR?": lambda r, month, year: Point(month=month, year=year, loose=True),
        "the? SHIFT month": blocks.shifted_month,
        "the? month after the? next": lambda r: blocks.shifted_month(r, 2),
        "the month of AMONTH": same,
        "SHIFT MONTH": blocks.named_month,
        "YYYY -|/|,? MONTH": lambda r, year, month: Point(month=month, year=year, loose=True),
        "YYYY -|/|. DIGITS": lambda r, year, month: Point(month=month, year=year, loose=True),
        "DIGITS -|/|. YYYY": lambda r, month, year: Point(month=month, year=year, loose=True),
    },
    "LONG": {
        "AMONTH": same,
        "the? year? YEAR": lambda r, year: blocks.months(year, 1, 12),
        "q DIGITS OFYEAR?": blocks.quarter,
        "the? RANK quarter OFYEAR?": blocks.quarter,
        "the? SHIFT quarter": blocks.shifted_quarter,
    },
    "CURRENT": {
        "the? working? week": lambda r: blocks.week(r.today),
        "the? month": partial(blocks.shifted_month, shift=0),
        "the? year": lambda r: blocks.months(r.today.year, 1, 12),
        "the? quarter": partial(blocks.shifted_quarter, shift=0),
    },
    "BLOCK": {
        "WEEK|WEEKEND|LONG": same,
        "_all WEEK|WEEKEND|LONG|CURRENT": lambda r, block: replace(block, loose=False),
        "the? rest of WEEK|CURRENT": lambda r, block: replace(blocks.rest_of(r, block), loose=block.loose),
        "the? rest of LONG": blocks.rest_of,
        "the? first COUNT week of|in LONG": lambda r, count, block: blocks.weeks(blocks.nth(r, 1, block, 2), count),
        "the? last|final COUNT week of|in LONG": lambda r, count, block: blocks.weeks(
            blocks.nth(r, -1, block, 2) - (count - 1) * WEEK, count
        ),
        "year to date": lambda r: Point(first=r.today.replace(month=1, day=1), last=r.today, loose=True),
    },
}

_DAYS: Rules = {
    "DATE": {
        "YMD": lambda r, numbers: Point(*reversed(numbers)),
        "NUMERIC": numeric,
        "NUMERIC ,? YYYY": lambda r, numbers, year: replace(numeric(r, numbers), year=year),
        "DIGITS -|/ MONTH -|/ YY": lambda r, day, month, year: Point(day, month, 2000 + year),
        "the? DOM of|.|-|/? AMONTH": lambda r, day, month: Point(day, month.month, month.year),
        "the? RANK day? of|in AMONTH": lambda r, day, month: Point(day, month.month, month.year),
        "MONTH -|/? the? DOM OFYEAR?": lambda r, month, day, year: Point(day, month, year, month_leads=True),
        "YYYY -|/|,? MONTH -|/? DOM": lambda r, year, month, day: Point(day, month, year, month_leads=True),
        "YYYY -|/ DIGITS -|/ MONTH": lambda r, year, day, month: Point(day, month, year),
        "DIGITS in SHIFT month": lambda r, day, shift: replace(blocks.shifted_month(r, shift), day=day, loose=False),
        "the? RANK of the month": lambda r, day: Point(day),
        "SHIFT month on? the? DOM": lambda r, shift, day: replace(
            blocks.shifted_month(r, shift), day=day, loose=False, month_leads=True
        ),
        "the? RANK": lambda r, day: Point(day),
        "the DIGITS": lambda r, day: Point(day),
    },
    "FEAST": {
        "christmas eve OFYEAR?": _feast(24, 12),
        "christmas day? OFYEAR?": _feast(25, 12),
        "boxing day OFYEAR?": _feast(26, 12),
        "new year eve OFYEAR?": _feast(31, 12),
        "nye OFYEAR?": _feast(31, 12),
        "new year day? OFYEAR?": _feast(1, 1),
        "halloween OFYEAR?": _feast(31, 10),
        "good friday|fri OFYEAR?": lambda r, year: blocks.easter(r, -2, year),
        "easter sunday|day OFYEAR?": lambda r, year: blocks.easter(r, 0, year),
        "easter monday|mon OFYEAR?": lambda r, year: blocks.easter(r, 1, year),
        "thanksgiving day? OFYEAR?": blocks.thanksgiving,
    },
    "NAMED": {
        "NEAR": lambda r, days: Point(first=r.today + days * DAY),
        "the? WHICH? WEEKDAY": lambda r, which, weekday: Point(weekday=weekday, which=which),
        "this WHICH WEEKDAY": lambda r, which, weekday: Point(weekday=weekday, which=which),
        "the? WEEKDAY ,|of|in? WEEK": in_week,
        "WEEK ,|-|:? on? WEEKDAY": lambda r, week, weekday: in_week(r, weekday, week),
        "WEEKDAY next": lambda r, weekday: Point(weekday=weekday, which="next"),
        "the? WEEKDAY after the? next": lambda r, weekday: in_week(r, weekday, blocks.week(r.today + 2 * WEEK)),
        "next WEEKDAY next week": lambda r, weekday: Point(weekday=weekday, which="next"),
    },
    "MOVED": {
        "STEP SIGN DAY": lengths.offset,
        "the? WEEKDAY SIGN DAY": lengths.beside,
        "in AMOUNT '|’? time?": lambda r, amount: lengths.offset(r, amount, 1),
        "in? AMOUNT from now": lambda r, amount: lengths.offset(r, amount, 1),
        "in AMOUNT from DAY": lambda r, amount, day: lengths.offset(r, amount, 1, day),
        "AMOUNT later": lambda r, amount: lengths.offset(r, amount, 1),
        "AMOUNT ago": lambda r, amount: lengths.offset(r, amount, -1),
        "a week on WEEKDAY": lambda r, weekday: lengths.offset(r, Amount(1, "week"), 1, Point(weekday=weekday)),
        "NAMED week": lambda r, day: lengths.offset(r, Amount(1, "week"), 1, day),
        "COUNT WEEKDAYS from now|today": lambda r, count, weekday: Point(
            first=one_day(r, Point(weekday=weekday, which="coming")) + (count - 1) * WEEK
        ),
        "WEEKDAY in AMOUNT '|’? time?": lambda r, weekday, amount: in_week(
            r, weekday, blocks.week(lengths.moved(r, r.today, amount))
        ),
        "the? next working day": lambda r: lengths.offset(r, Amount(1, "workday"), 1),
    },
    "DAY": {
        "DATE|NAMED|FEAST|MOVED": same,
        "NAMED ,? DATE": agreed,
        "NAMED DIGITS": lambda r, named, day: agreed(r, named, Point(day)),
        "DATE WEEKDAY": lambda r, day, weekday: replace(day, weekday=weekday),
        "NEAR WEEKDAY": lambda r, days, weekday: Point(first=r.today + days * DAY, weekday=weekday),
        "PLACE WEEKDAY of|in LONG": lambda r, n, weekday, block: Point(first=blocks.nth(r, n, block, weekday)),
        "PLACE day of|in LONG|CURRENT|WEEK": lambda r, n, block: Point(first=blocks.nth(r, n, block, None)),
    },
    "PART": {
        "in? the? HALF only?": same,
        "in? the? AMPM only?": same,
        "the? first|1st half": constant("am"),
        "the? second|2nd half": constant("pm"),
        "after lunch": constant("pm"),
        "before lunch": constant("am"),
        "all|full|whole day": constant("full"),
    },
    "POINT": {
        "DAY|BLOCK": same,
        "DAY ,|-? PART": lambda r, day, part: replace(day, part=part),
        "NAMED PART ,? DATE": lambda r, named, part, day: replace(agreed(r, named, day), part=part),
        "in? the? HALF only? _leave? of|on? DAY": lambda r, part, day: replace(day, part=part),
        "all day on? DAY": lambda r, day: replace(day, part="full"),
        "this HALF|AMPM": lambda r, part: Point(first=r.today, part=part),
        "the? rest of the? day|today": lambda r: Point(first=r.today, part="pm"),
        "the? PART of DAY": lambda r, part, day: replace(day, part=part),
        "the? DIGITS|RANK ,? YYYY": lambda r, day, year: Point(day, year=year, bare=True),
        "DIGITS": lambda r, day: Point(day, bare=True),
    },
    "END": {
        "POINT": same,
        "the? end of BLOCK|CURRENT": lambda r, block: Point(first=bounds(r, block)[1]),
    },
}

_WORDS: Rules = {
    "_commencing": unchanged("wc", "week starting"),
    "_weekending": unchanged("w/e", "week ending"),
    "_all": unchanged("all of?", "the? whole of?"),
}

TERMS = _WORDS | _NUMBERS | _BLOCKS | _DAYS
