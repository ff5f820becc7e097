"""The grammar of date phrases. `parser` explains the notation; every action takes the reference first."""

from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from skills.dates import blocks, lengths, lists
from skills.dates.lengths import Amount
from skills.dates.parser import Action, Grammar, Parser, Rules, meaning
from skills.dates.period import Period, Reference, Unclear
from skills.dates.points import DAY, WEEK, Point, agreed, bounds, numeric, one_day
from skills.dates.words import tokenize

MAX_LENGTH = 300
_EXAMPLES = "For example: “next Friday”, “12-16 April” or “tomorrow afternoon”."


def _same(ref: Reference, value: Any = None) -> Any:
    return value


def _is(value: Any) -> Action:
    return lambda ref: value


def _ask(question: str) -> Action:
    def action(*_: Any) -> NoReturn:
        raise Unclear(question)

    return action


def _words(*patterns: str) -> dict[str, Action]:
    return dict.fromkeys(patterns, _same)


def _feast(day: int, month: int) -> Action:
    return lambda ref, year: Point(day, month, year)


def _in_week(ref: Reference, weekday: int, week: Point) -> Point:
    return Point(weekday=weekday, week=week.first)


def _to(point: Point) -> Point:
    return replace(point, link="to")


_NUMBERS: Rules = {
    "COUNT": {
        "NUMBER|CARDINAL": _same,
        "twenty -? CARDINAL": lambda r, n: 20 + n,
        "thirty -? CARDINAL": lambda r, n: 30 + n,
    },
    "RANK": {
        "NTH|ORDINAL": _same,
        "twenty -? ORDINAL": lambda r, n: 20 + n,
        "thirty -? ORDINAL": lambda r, n: 30 + n,
    },
    "PLACE": {"the? RANK": _same, "the? last|final": _is(-1)},
    "DOM": {
        "DIGITS|RANK|CARDINAL": _same,
        "twenty -? CARDINAL": lambda r, n: 20 + n,
        "thirty -? one": _is(31),
    },
    "YEAR": {
        "YYYY": _same,
        "two thousand and? COUNT": lambda r, n: 2000 + n,
        "the? SHIFT year": lambda r, shift: r.today.year + shift,
    },
    "OFYEAR": _words(",|-|/|of|in? YEAR"),
    "AMOUNT": {
        "COUNT -? full|whole? UNIT": lambda r, n, unit: Amount(n, unit),
        "COUNT working day": lambda r, n: Amount(n, "workday"),
        "COUNT calendar day": lambda r, n: Amount(n, "calendar"),
        "a full|whole? UNIT": lambda r, unit: Amount(1, unit),
        "COUNT and a half day": lambda r, n: Amount(n + 0.5, "day"),
        "a day and a half": _is(Amount(1.5, "day")),
    },
    "STEP": {"AMOUNT": _same, "the? day": _is(Amount(1, "day"))},
    "SIGN": {"after|following": _is(1), "before": _is(-1), "prior to": _is(-1)},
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
        "the week SIGN DAY": lambda r, sign, day: blocks.week(one_day(r, day) + sign * WEEK),
    },
    "_commencing": _words("wc", "week starting"),
    "_weekending": _words("w/e", "week ending"),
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
        "the month of AMONTH": _same,
        "SHIFT MONTH": blocks.named_month,
        "YYYY -|/|,? MONTH": lambda r, year, month: Point(month=month, year=year, loose=True),
        "DIGITS / YYYY": lambda r, month, year: Point(month=month, year=year, loose=True),
    },
    "LONG": {
        "AMONTH": _same,
        "the? year? YEAR": lambda r, year: blocks.months(year, 1, 12),
        "q DIGITS OFYEAR?": blocks.quarter,
        "the? RANK quarter OFYEAR?": blocks.quarter,
        "the? SHIFT quarter": blocks.shifted_quarter,
    },
    "CURRENT": {
        "the? working? week": lambda r: blocks.week(r.today),
        "the? month": lambda r: blocks.shifted_month(r, 0),
        "the? year": lambda r: blocks.months(r.today.year, 1, 12),
        "the? quarter": lambda r: blocks.shifted_quarter(r, 0),
    },
    "BLOCK": {
        "WEEK|WEEKEND|LONG": _same,
        "_all WEEK|WEEKEND|LONG|CURRENT": lambda r, block: replace(block, loose=False),
        "the? rest of WEEK|CURRENT": lambda r, block: replace(blocks.rest_of(r, block), loose=block.loose),
        "the? rest of LONG": blocks.rest_of,
        "year to date": lambda r: Point(first=r.today.replace(month=1, day=1), last=r.today, loose=True),
    },
    "_all": _words("all of?", "the? whole of?"),
}

_DAYS: Rules = {
    "DATE": {
        "YMD": lambda r, numbers: Point(*reversed(numbers)),
        "NUMERIC": numeric,
        "NUMERIC ,? YYYY": lambda r, numbers, year: replace(numeric(r, numbers), year=year),
        "DIGITS - MONTH - DIGITS": lambda r, day, month, year: Point(day, month, 2000 + year),
        "the? DOM of|.|-|/? AMONTH": lambda r, day, month: Point(day, month.month, month.year),
        "the? RANK day? of|in AMONTH": lambda r, day, month: Point(day, month.month, month.year),
        "MONTH -|/? the? DOM OFYEAR?": lambda r, month, day, year: Point(day, month, year, month_leads=True),
        "YYYY -|/|,? MONTH -|/? DOM": lambda r, year, month, day: Point(day, month, year, month_leads=True),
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
        "the? WEEKDAY ,|of|in? WEEK": _in_week,
        "WEEK ,|-|:? on? WEEKDAY": lambda r, week, weekday: _in_week(r, weekday, week),
        "the? WEEKDAY after the? next": lambda r, weekday: _in_week(r, weekday, blocks.week(r.today + 2 * WEEK)),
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
        "WEEKDAY in AMOUNT '|’? time?": lambda r, weekday, amount: _in_week(
            r, weekday, blocks.week(lengths.moved(r, r.today, amount))
        ),
        "the? next working day": lambda r: lengths.offset(r, Amount(1, "workday"), 1),
    },
    "DAY": {
        "DATE|NAMED|FEAST|MOVED": _same,
        "NAMED ,? DATE": agreed,
        "NAMED DIGITS": lambda r, named, day: agreed(r, named, Point(day)),
        "DATE WEEKDAY": lambda r, day, weekday: replace(day, weekday=weekday),
        "NEAR WEEKDAY": lambda r, days, weekday: Point(first=r.today + days * DAY, weekday=weekday),
        "PLACE WEEKDAY of|in LONG": lambda r, n, weekday, block: Point(first=blocks.nth(r, n, block, weekday)),
        "PLACE day of|in LONG|CURRENT|WEEK": lambda r, n, block: Point(first=blocks.nth(r, n, block, None)),
    },
    "PART": {
        "in? the? HALF only?": _same,
        "in? the? AMPM only?": _same,
        "the? first|1st half": _is("am"),
        "the? second|2nd half": _is("pm"),
        "after lunch": _is("pm"),
        "before lunch": _is("am"),
        "all|full|whole day": _is("full"),
    },
    "POINT": {
        "DAY|BLOCK": _same,
        "DAY ,|-? PART": lambda r, day, part: replace(day, part=part),
        "NAMED PART ,? DATE": lambda r, named, part, day: replace(agreed(r, named, day), part=part),
        "in? the? HALF only? _leave? of|on? DAY": lambda r, part, day: replace(day, part=part),
        "all day on? DAY": lambda r, day: replace(day, part="full"),
        "this HALF": lambda r, part: Point(first=r.today, part=part),
        "the? rest of the? day|today": lambda r: Point(first=r.today, part="pm"),
        "DIGITS": lambda r, day: Point(day, bare=True),
    },
    "END": {
        "POINT": _same,
        "the? end of BLOCK|CURRENT": lambda r, block: Point(first=bounds(r, block)[1]),
    },
}

_PHRASES: Rules = {
    "_to": _words("to|until|-", "up to|until", "through|until to", "up? to|until and including", "ending on?"),
    "_leave": _words("off", "of? annual|sick|unpaid? leave|holiday|vacation|pto"),
    "_from": _words("from|form date|dates?", "starting on|from?", "as of|from", "leaving on?"),
    "_on": _words("on|for|in|during|over", "for? the? dates"),
    "_half": _words("for? a|one? half -? a? day"),
    "_back": _words("i'm|i'll? be? back _where? on|from?"),
    "_where": _words("in", "in|at|to the? office|work|working"),
    "_except": _words("except for|on?", "but? not on?", "but", "apart from", "other than"),
    "NEXT": {
        ",? _to END inclusive?": lambda r, point: _to(point),
        ",? and also? on|from? POINT": lambda r, point: replace(point, link="and"),
        ", on|from? POINT": _same,
        "/ NAMED": _same,
    },
    "POINTS": {
        "this week and|_to next": lambda r: [blocks.week(r.today), blocks.week(r.today + WEEK)],
        "WEEK and the week|one after": lambda r, week: [week, blocks.week(week.first + WEEK)],
        "POINT NEXT*": lambda r, *points: list(points),
        "between POINT and|_to END inclusive?": lambda r, start, end: [start, _to(end)],
        "WEEK ,? from|between WEEKDAY and|_to WEEKDAY": lambda r, week, start, end: [
            _in_week(r, start, week),
            Point(weekday=end, link="to"),
        ],
        "AMONTH from|between the? DOM and|_to the? DOM OFYEAR?": lambda r, month, start, end, year: [
            Point(start, month.month, year or month.year),
            Point(end, link="to"),
        ],
        "MONTH the? DOM _to the? DOM OFYEAR": lambda r, month, start, end, year: [
            Point(start, month, year),
            Point(end, link="to"),
        ],
    },
    "RANGE": {"_from POINT ,? _to END inclusive? NEXT*": lambda r, start, end, *more: [start, _to(end), *more]},
    "START": _words("_from POINT onwards?", "POINT onwards"),
    "DATES": {
        "RANGE": lists.resolve,
        "_on? POINTS": lists.resolve,
        "_from POINTS": lambda r, points: lists.resolve(r, points) if len(points) > 1 else _open_ended(),
        "for? up? until|to END inclusive?": lengths.until,
        "since POINT UNTIL?": lengths.since,
        "for? the? SHIFT AMOUNT": lengths.adjoining,
        "for? the? SHIFT fortnight": lambda r, shift: lengths.adjoining(r, shift, Amount(2, "week")),
        "in|over|within|during the? SHIFT AMOUNT": lambda r, shift, amount: lengths.adjoining(r, shift, amount, True),
        "AMOUNT from POINT": lengths.counted_from,
        "for? AMOUNT _leave? ,? START": lengths.lasting,
        "START ,? for? AMOUNT": lambda r, start, amount: lengths.lasting(r, amount, start),
        "for? AMOUNT _leave? ,|:|-? _from|_on? POINTS": lengths.measured,
        "_from|_on? POINTS ,? for? AMOUNT": lambda r, points, amount: lengths.measured(r, amount, points),
    },
    "UNTIL": _words("_to END"),
    "PHRASE": {
        "DATES": _same,
        "DATES ,? _except POINTS": lists.without,
        "START ,|-|and? _back POINT": lambda r, start, day: lengths.back(r, lists.resolve(r, [start]), day),
        "DATES? ,|-|and? _back POINT": lengths.back,
        "_half _leave? ,? DATES": lists.half_day,
        "DATES ,|-? _half": lists.half_day,
        "_half ,? PART DATES": lambda r, part, period: lists.in_halves(period, part),
        "DATES ,|-? _half ,|-? PART": lambda r, period, part: lists.in_halves(period, part),
        "DATES ,? HALVES only?": lambda r, period, part: lists.in_halves(period, part),
        "the? HALVES only? _leave? of? DATES": lambda r, part, period: lists.in_halves(period, part),
        "START": lambda r, start: _open_ended(),
        "_half ,? PART?": _ask("Which day is the half day, and is it the morning or the afternoon?"),
        "for|in? the? HALF": _ask("Which day do you mean?"),
        "for? AMOUNT": _ask("Which dates do you mean? " + _EXAMPLES),
        "VAGUE": _same,
    },
    "VAGUE": dict.fromkeys(
        (
            "for|in? the? next? a? few|couple|several|some of? day|week|month",
            "_roughly -|of|in? _on? POINTS|easter",
            "at|the? the? end|starting|middle of BLOCK|CURRENT",
            "at|_on? the? easter week|weekend?",
            "over|at|around the? christmas|summer|holidays",
            "every|each other? WEEKDAY",
            "after|before|by DAY|BLOCK",
            "_on? POINTS or _on? POINTS",
        ),
        _ask("I need exact dates for that. Which are the first and last days?"),
    ),
    "_roughly": _words("around|sometime|early|mid|late|later|earlier", "some time"),
}


def _open_ended() -> NoReturn:
    raise Unclear("That gives the first day only. Which is the last day?")


@cache
def grammar() -> Grammar:
    return Grammar(_NUMBERS | _BLOCKS | _DAYS | _PHRASES)


def read(text: str, reference: Reference) -> Period:
    """The period that the whole text names. Raises Unclear, with a question, for anything else."""
    if len(text) > MAX_LENGTH:
        raise Unclear(f"That is too long for a date (over {MAX_LENGTH} characters). Which dates do you mean?")
    tokens = tokenize(text.strip(" \t\r\n.,!?\"'“”‘’"))
    tree = Parser(grammar(), tokens).match("PHRASE", 0).get(len(tokens))
    if tree is None:
        cause = "I couldn't read that as one clear set of dates. " if tokens else ""
        raise Unclear(f"{cause}Which dates do you mean? {_EXAMPLES}")
    try:
        period: Period = meaning(tree, reference)
    except Unclear:
        raise
    except (ValueError, OverflowError) as error:
        raise Unclear("That date is not on the calendar. Which date do you mean?") from error
    return period
