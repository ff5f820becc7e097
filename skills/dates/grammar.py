"""The grammar of whole phrases, built on `terms`. `parser` explains the notation."""

from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from skills.dates import blocks, lengths, lists
from skills.dates.lengths import Amount
from skills.dates.parser import Action, Grammar, Parser, Rules, meaning
from skills.dates.period import Period, Reference, Unclear
from skills.dates.points import WEEK, Point
from skills.dates.terms import TERMS, constant, in_week, same, unchanged
from skills.dates.words import tokenize

MAX_LENGTH = 300
_INEXACT = "I need exact dates for that. Which are the first and last days?"
_EXAMPLES = "For example: “next Friday”, “12-16 April” or “tomorrow afternoon”."


def _ask(question: str) -> Action:
    def action(*_: Any) -> NoReturn:
        raise Unclear(question)

    return action


def _to(point: Point) -> Point:
    return replace(point, link="to")


_PHRASES: Rules = {
    "_to": unchanged("to|until|-", "up to|until", "through|until to", "up? to|until and including", "ending on?"),
    "_leave": unchanged("off", "of? annual|sick|unpaid? leave|holiday|vacation|pto"),
    "_from": unchanged("from|form date|dates?", "starting on|from?", "as of|from", "leaving on?"),
    "_on": unchanged("on|for|in|during|over", "for? the? dates"),
    "_half": unchanged("for? a|one? half -? a? day"),
    "_back": unchanged("i'm|i'll? be? back _where? on|from?"),
    "_every": unchanged("every|each", "all the?"),
    "_where": unchanged("in", "in|at|to the? office|work|working"),
    "_except": unchanged("except for|on?", "but not on?", "but", "apart from", "other than"),
    "NEXT": {
        ",? _to END|FOLLOWING inclusive?": lambda r, point: _to(point),
        ",? and also? on|from? POINT|FOLLOWING": lambda r, point: replace(point, link="and"),
        ", on|from? POINT": same,
        "/ NAMED": same,
    },
    "FOLLOWING": {
        "the day after that?": constant(Point(step=1)),
        "the? next|following day": constant(Point(step=1)),
        "the? next one?": constant(Point(step=7)),
        "the one after that?": constant(Point(step=7)),
        "the WEEKDAY after that?": lambda r, weekday: Point(weekday=weekday, which="following"),
    },
    "POINTS": {
        "this week and|_to next": lambda r: [blocks.week(r.today), blocks.week(r.today + WEEK)],
        "WEEK and the week|one after": lambda r, week: [week, blocks.week(week.first + WEEK)],
        "PLACE and PLACE week of|in LONG": lambda r, one, other, block: [
            blocks.week(blocks.nth(r, n, block, 2)) for n in (one, other)
        ],
        "week DIGITS and DIGITS": lambda r, *numbers: [blocks.numbered_week(r, n, None) for n in numbers],
        "week DIGITS _to DIGITS": lambda r, start, end: [
            blocks.numbered_week(r, start, None),
            _to(blocks.numbered_week(r, end, None)),
        ],
        "NUMERIC of? MONTH": blocks.two_days,
        "POINT NEXT*": lambda r, *points: list(points),
        "between POINT and|_to END inclusive?": lambda r, start, end: [start, _to(end)],
        "WEEK ,? from|between WEEKDAY and|_to WEEKDAY": lambda r, week, start, end: [
            in_week(r, start, week),
            Point(weekday=end, link="to"),
        ],
        "AMONTH from|between the? DOM and|_to the? DOM OFYEAR?": lambda r, month, start, end, year: [
            Point(start, month.month, year or month.year),
            Point(end, link="to"),
        ],
    },
    "RANGE": {"_from POINT ,? _to END inclusive? NEXT*": lambda r, start, end, *more: [start, _to(end), *more]},
    "START": unchanged("_from POINT onwards?", "POINT onwards"),
    "DATES": {
        "on DIGITS": lambda r, day: lists.resolve(r, [Point(day)]),
        "for AMOUNT SIGN DAY": _ask(_INEXACT),
        "for? AMOUNT _leave SIGN DAY": _ask(_INEXACT),
        "on|for? _every WEEKDAY|WEEKDAYS of|in|during? BLOCK": lists.every,
        "on|for? WEEKDAYS of|in|during BLOCK": lists.every,
        "within AMOUNT": lambda r, amount: lengths.adjoining(r, 1, amount, True),
        "RANGE": lists.resolve,
        "_on? POINTS": lists.resolve,
        "_from POINTS": lambda r, points: lists.resolve(r, points) if len(points) > 1 else _open_ended(),
        "for? up? until|to END inclusive?": lengths.until,
        "since POINT UNTIL?": lengths.since,
        "for? AMOUNT since POINT": lambda r, amount, day: lengths.lasting(replace(r, prefer="past"), amount, day),
        "for? the? SHIFT AMOUNT": lengths.adjoining,
        "for? the? SHIFT fortnight": lambda r, shift: lengths.adjoining(r, shift, Amount(2, "week")),
        "in|over|within|during the? SHIFT AMOUNT": lambda r, shift, amount: lengths.adjoining(r, shift, amount, True),
        "AMOUNT from POINT": lengths.counted_from,
        "for? AMOUNT _leave? ,? START": lengths.lasting,
        "START ,? for? AMOUNT": lambda r, start, amount: lengths.lasting(r, amount, start),
        "for? AMOUNT _leave? ,|:|-? _from|_on? POINTS": lengths.measured,
        "_from|_on? POINTS ,? for? AMOUNT": lambda r, points, amount: lengths.measured(r, amount, points),
    },
    "UNTIL": unchanged("_to END"),
    "PHRASE": {
        "just|only? DATES only?": same,
        "DATES ,? _except POINTS": lists.without,
        "DATES ,? not on? POINTS": lists.rather_than,
        "DATES ,? _except WEEKDAYS": lambda r, period, weekday: lists.without(r, period, [Point(weekday=weekday)]),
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
        "VAGUE": same,
    },
    "VAGUE": dict.fromkeys(
        (
            "for|in? the? next? a? few|couple|several|some of? day|week|month",
            "_roughly -|of|in? _on? POINTS|easter",
            "at|the? the? end|starting|middle of BLOCK|CURRENT",
            "at|_on? the? easter week|weekend?",
            "over|at|around the? christmas|summer|holidays",
            "every|each other? WEEKDAY",
            "on? WEEKDAYS",
            "WEEKDAY of|in? LONG",
            "PLACE half|part of LONG|WEEK",
            "after|before|by DAY|BLOCK",
            "_on? POINTS or _on? POINTS",
        ),
        _ask(_INEXACT),
    ),
    "_roughly": unchanged("around|sometime|early|mid|late|later|earlier", "some time"),
}


def _open_ended() -> NoReturn:
    raise Unclear("That gives the first day only. Which is the last day?")


@cache
def grammar() -> Grammar:
    return Grammar(TERMS | _PHRASES)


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
