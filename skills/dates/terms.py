"""The grammar of single terms: numbers, days and blocks of days. `parser` explains the notation."""

from dataclasses import replace
from functools import partial

from skills.dates import blocks, lengths
from skills.dates.arithmetic import DAY, WEEK
from skills.dates.lengths import Amount
from skills.dates.parser import Builder, Rules, any_of, constant, same
from skills.dates.period import Reference
from skills.dates.points import Point, first_day, last_day, numeric_date, same_day


def _feast(day: int, month: int) -> Builder:
    return lambda _, year: Point(day, month, year)


def _weekdays_from_now(ref: Reference, count: int, weekday: int) -> Point:
    coming = first_day(ref, Point(weekday=weekday, which="coming"))
    return Point(first=coming + (count - 1) * WEEK)


def _weekday_in_amount(ref: Reference, weekday: int, amount: Amount) -> Point:
    week = blocks.week(ref, lengths.add_amount(ref, ref.today, amount))
    return blocks.weekday_in(weekday, week)


_NUMBERS: Rules = {
    "COUNT": {
        "NUMBER|CARDINAL": same,
        "twenty -? CARDINAL": lambda _, number: 20 + number,
        "thirty -? CARDINAL": lambda _, number: 30 + number,
    },
    "RANK": {
        "NTH|ORDINAL": same,
        "twenty -? ORDINAL": lambda _, number: 20 + number,
        "thirty -? ORDINAL": lambda _, number: 30 + number,
    },
    "PLACE": {"the? RANK": same, "the? last|final": constant(blocks.LAST)},
    "MONTHDAY": {
        "DIGITS|RANK|CARDINAL": same,
        "twenty -? CARDINAL": lambda _, number: 20 + number,
        "thirty -? one": constant(31),
    },
    "YEAR": {
        "YYYY": same,
        "two thousand and? CARDINAL": lambda _, number: 2000 + number,
        "two thousand and? twenty -? CARDINAL": lambda _, number: 2020 + number,
        "the? SHIFT year": lambda ref, shift: ref.today.year + shift,
    },
    "OFYEAR": any_of(",|-|/|of|in? YEAR"),
    "AMOUNT": {
        "COUNT -? full|whole? UNIT": lambda _, number, unit: Amount(number, unit),
        "COUNT working day": lambda _, number: Amount(number, "workday"),
        "COUNT calendar day": lambda _, number: Amount(number, "calendar day"),
        "a full|whole? UNIT": lambda _, unit: Amount(1, unit),
        "COUNT and a half day": lambda _, number: Amount(number + 0.5, "day"),
        "a day and a half": constant(Amount(1.5, "day")),
    },
    "HOURS": {
        "COUNT -? hour": same,
        "a hour": constant(1),
        "half a hour": constant(0.5),
        "COUNT and a half hour": lambda _, number: number + 0.5,
        "a hour and a half": constant(1.5),
        "COUNT hour and? COUNT minute": lambda _, hours, minutes: hours + minutes / 60,
        "COUNT minute": lambda _, minutes: minutes / 60,
    },
    "STEP": {"AMOUNT": same, "the? day": constant(Amount(1, "day"))},
    "SIGN": {"after|following": constant(1), "before": constant(-1), "prior to": constant(-1)},
}

_BLOCKS: Rules = {
    "WEEK": {
        "the? SHIFT working? week": blocks.shifted_week,
        "this coming week": partial(blocks.shifted_week, shift=1),
        "the? week after the? next week?": partial(blocks.shifted_week, shift=2),
        "the? week before the? last week?": partial(blocks.shifted_week, shift=-2),
        "the? week of DAY": blocks.week_of,
        "the? _commencing on|from? DAY": blocks.week_starting,
        "the? _weekending on? DAY": blocks.week_of,
        "the? week|cw|kw number|no|#? DIGITS OFYEAR?": blocks.numbered_week,
        "PLACE week of|in LONG": blocks.nth_week,
        "FEAST week": blocks.week_of,
        "the week SIGN DAY": lambda ref, sign, day: blocks.week(ref, first_day(ref, day) + sign * WEEK),
    },
    "WEEKEND": {
        "this? the? coming weekend": lambda ref: blocks.weekend(ref.today),
        "the? SHIFT weekend": blocks.shifted_weekend,
        "the weekend": blocks.likely_weekend,
        "the? weekend after the? next": partial(blocks.shifted_weekend, shift=2),
        "the? weekend of DAY": lambda ref, day: blocks.weekend(first_day(ref, day)),
        "PLACE weekend of|in LONG": blocks.nth_weekend,
    },
    "WHOLEMONTH": {
        "MONTH OFYEAR?": lambda _, month, year: blocks.whole_month(month, year),
        "the? SHIFT month": blocks.shifted_month,
        "the? month after the? next": partial(blocks.shifted_month, shift=2),
        "the month of WHOLEMONTH": same,
        "SHIFT MONTH": blocks.named_month,
        "YYYY -|/|,? MONTH": lambda _, year, month: blocks.whole_month(month, year),
        "YYYY -|/|. DIGITS": lambda _, year, month: blocks.whole_month(month, year),
        "DIGITS -|/|. YYYY": lambda _, month, year: blocks.whole_month(month, year),
    },
    # A month, a quarter or a year.
    "LONG": {
        "WHOLEMONTH": same,
        "the? year? YEAR": lambda _, year: blocks.whole_year(year),
        "q DIGITS OFYEAR?": blocks.quarter,
        "the? RANK quarter OFYEAR?": blocks.quarter,
        "the? SHIFT quarter": blocks.shifted_quarter,
    },
    "CURRENT": {
        "the? working? week": lambda ref: blocks.week(ref, ref.today),
        "the? month": partial(blocks.shifted_month, shift=0),
        "the? year": lambda ref: blocks.whole_year(ref.today.year),
        "the? quarter": partial(blocks.shifted_quarter, shift=0),
    },
    "BLOCK": {
        "WEEK|WEEKEND|LONG": same,
        "_all WEEK|WEEKEND|LONG|CURRENT": lambda _, block: replace(block, loose=False),
        "the? rest of WEEK|CURRENT": blocks.rest_of,
        "the? rest of LONG": blocks.rest_of,
        "the? first COUNT week of|in LONG": blocks.first_weeks,
        "the? last|final COUNT week of|in LONG": blocks.last_weeks,
        "year to date": lambda ref: Point(first=ref.today.replace(month=1, day=1), last=ref.today, loose=True),
    },
}

_DAYS: Rules = {
    "DATE": {
        "YMD": lambda _, numbers: Point(*reversed(numbers)),
        "NUMERIC": numeric_date,
        "NUMERIC ,? YYYY": lambda ref, numbers, year: replace(numeric_date(ref, numbers), year=year),
        "DIGITS -|/ MONTH -|/ YY": lambda _, day, month, year: Point(day, month, 2000 + year),
        "the? MONTHDAY of|.|-|/? WHOLEMONTH": lambda _, day, month: Point(day, month.month, month.year),
        "the? RANK day? of|in WHOLEMONTH": lambda _, day, month: Point(day, month.month, month.year),
        "MONTH -|/? the? MONTHDAY OFYEAR?": lambda _, month, day, year: Point(day, month, year, month_leads=True),
        "YYYY -|/|,? MONTH -|/? MONTHDAY": lambda _, year, month, day: Point(day, month, year, month_leads=True),
        "YYYY -|/ DIGITS -|/ MONTH": lambda _, year, day, month: Point(day, month, year),
        "DIGITS in SHIFT month": blocks.day_in_shifted_month,
        "the? RANK of the month": lambda _, day: Point(day),
        "SHIFT month on? the? MONTHDAY": lambda ref, shift, day: blocks.day_in_shifted_month(
            ref, day, shift, month_leads=True
        ),
        "the? RANK": lambda _, day: Point(day),
        "the DIGITS": lambda _, day: Point(day),
    },
    "FEAST": {
        "christmas eve OFYEAR?": _feast(24, 12),
        "christmas day? OFYEAR?": _feast(25, 12),
        "boxing day OFYEAR?": _feast(26, 12),
        "new year eve OFYEAR?": _feast(31, 12),
        "nye OFYEAR?": _feast(31, 12),
        "new year day? OFYEAR?": _feast(1, 1),
        "halloween OFYEAR?": _feast(31, 10),
        "good friday|fri OFYEAR?": lambda ref, year: blocks.days_from_easter(ref, -2, year),
        "easter sunday|day OFYEAR?": lambda ref, year: blocks.days_from_easter(ref, 0, year),
        "easter monday|mon OFYEAR?": lambda ref, year: blocks.days_from_easter(ref, 1, year),
        "thanksgiving day? OFYEAR?": blocks.thanksgiving,
    },
    "NAMED": {
        "NEAR": lambda ref, days: Point(first=ref.today + days * DAY),
        "the? WHICH? WEEKDAY": lambda _, which, weekday: Point(weekday=weekday, which=which),
        "this WHICH WEEKDAY": lambda _, which, weekday: Point(weekday=weekday, which=which),
        "the? WEEKDAY ,|of|in? WEEK": lambda _, weekday, week: blocks.weekday_in(weekday, week),
        "WEEK ,|-|:? on? WEEKDAY": lambda _, week, weekday: blocks.weekday_in(weekday, week),
        "WEEKDAY next": lambda _, weekday: Point(weekday=weekday, which="next"),
        "the? WEEKDAY after the? next": lambda ref, weekday: blocks.weekday_in(weekday, blocks.shifted_week(ref, 2)),
        "next WEEKDAY next week": lambda _, weekday: Point(weekday=weekday, which="next"),
    },
    "MOVED": {
        "STEP SIGN DAY": lengths.offset,
        "the? WEEKDAY SIGN DAY": lengths.weekday_beside,
        "in AMOUNT '|’? time?": lengths.offset,
        "in? AMOUNT from now": lengths.offset,
        "in AMOUNT from DAY": lambda ref, amount, day: lengths.offset(ref, amount, 1, day),
        "AMOUNT later": lengths.offset,
        "AMOUNT ago": lambda ref, amount: lengths.offset(ref, amount, -1),
        "a week on WEEKDAY": lambda ref, weekday: lengths.offset(ref, Amount(1, "week"), 1, Point(weekday=weekday)),
        "NAMED week": lambda ref, day: lengths.offset(ref, Amount(1, "week"), 1, day),
        "COUNT WEEKDAYS from now|today": _weekdays_from_now,
        "WEEKDAY in AMOUNT '|’? time?": _weekday_in_amount,
        "the? next working day": lambda ref: lengths.offset(ref, Amount(1, "workday")),
    },
    "DAY": {
        "DATE|NAMED|FEAST|MOVED": same,
        "NAMED ,? DATE": same_day,
        "NAMED DIGITS": lambda ref, named, day: same_day(ref, named, Point(day)),
        "DATE WEEKDAY": lambda _, day, weekday: replace(day, weekday=weekday),
        "NEAR WEEKDAY": lambda ref, days, weekday: Point(first=ref.today + days * DAY, weekday=weekday),
        "PLACE WEEKDAY of|in LONG": lambda ref, place, weekday, block: Point(
            first=blocks.nth_weekday(ref, place, weekday, block)
        ),
        "PLACE day of|in LONG|CURRENT|WEEK": lambda ref, place, block: Point(first=blocks.nth_day(ref, place, block)),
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
        "DAY ,|-? PART": lambda _, day, part: replace(day, part=part),
        "NAMED PART ,? DATE": lambda ref, named, part, day: replace(same_day(ref, named, day), part=part),
        "in? the? HALF only? _leave? of|on? DAY": lambda _, part, day: replace(day, part=part),
        "all day on? DAY": lambda _, day: replace(day, part="full"),
        "this HALF|AMPM": lambda ref, part: Point(first=ref.today, part=part),
        "the? rest of the? day|today": lambda ref: Point(first=ref.today, part="pm"),
        "the? PART of DAY": lambda _, part, day: replace(day, part=part),
        "the? DIGITS|RANK ,? YYYY": lambda _, day, year: Point(day, year=year, bare=True),
        "DIGITS": lambda _, day: Point(day, bare=True),
    },
    "END": {
        "POINT": same,
        "the? end of BLOCK|CURRENT": lambda ref, block: Point(first=last_day(ref, block)),
    },
}

_WORDS: Rules = {
    "_commencing": any_of("wc", "week starting"),
    "_weekending": any_of("w/e", "week ending"),
    "_all": any_of("all of?", "the? whole of?"),
}

TERMS = _WORDS | _NUMBERS | _BLOCKS | _DAYS
