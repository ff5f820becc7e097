"""The grammar of whole phrases, built on `terms`. `parser` explains the notation."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from planner.text import Text, tr
from skills.dates import blocks, hours, lengths, lists, questions
from skills.dates.arithmetic import WEEK
from skills.dates.lengths import Amount
from skills.dates.parser import Builder, DateParser, Grammar, Rules, any_of, build, constant, same
from skills.dates.period import Period, Reference, Unclear, Unreadable
from skills.dates.points import Point
from skills.dates.terms import TERMS
from skills.dates.words import DateToken, tokenize

MAX_LENGTH = 300


def _ask(question: Callable[[], Text]) -> Builder:
    """The builder for words that are about dates but do not settle them."""

    def ask(*_: Any) -> NoReturn:
        raise Unclear(question())

    return ask


def _from_points(ref: Reference, points: list[Point]) -> Period:
    if len(points) == 1:
        raise Unclear(questions.last_day_too())
    return lists.resolve(ref, points)


def _two_weeks_of(ref: Reference, place: int, other_place: int, block: Point) -> list[Point]:
    return [blocks.nth_week(ref, place, block), blocks.nth_week(ref, other_place, block)]


_PHRASES: Rules = {
    "_to": any_of("to|until|-", "up to|until", "through|until to", "up? to|until and including", "ending on?"),
    "_leave": any_of("off", "of? annual|sick|unpaid? leave|holiday|vacation|pto"),
    "_from": any_of("from|form date|dates?", "starting on|from?", "as of|from", "leaving on?"),
    "_on": any_of("on|for|in|during|over", "for? the? dates"),
    "_half": any_of("for? a|one? half -? a? day"),
    "_back": any_of("i'm|i'll? be? back _where? on|from?"),
    "_daily": any_of("a|per|each|every day", "daily"),
    "_every": any_of("every|each", "all the?"),
    "_where": any_of("in", "in|at|to the? office|work|working"),
    "_except": any_of("except for|on?", "but not on?", "but", "apart from", "other than"),
    "NEXT": {
        ",? _to END|FOLLOWING inclusive?": lambda _, point: point.as_range_end(),
        ",? and also? on|from? POINT|FOLLOWING": lambda _, point: replace(point, link="and"),
        ", on|from? POINT": same,
        "/ NAMED": same,
    },
    "FOLLOWING": {
        "the day after that?": constant(Point(step=1)),
        "the? next|following day": constant(Point(step=1)),
        "the? next one?": constant(Point(step=7)),
        "the one after that?": constant(Point(step=7)),
        "the WEEKDAY after that?": lambda _, weekday: Point(weekday=weekday, which="following"),
    },
    "POINTS": {
        "this week and|_to next": lambda ref: [blocks.week(ref, ref.today), blocks.shifted_week(ref, 1)],
        "WEEK and the week|one after": lambda ref, week: [week, blocks.week(ref, week.first + WEEK)],
        "PLACE and PLACE week of|in LONG": _two_weeks_of,
        "week DIGITS and DIGITS": lambda ref, *numbers: [blocks.numbered_week(ref, number) for number in numbers],
        "week DIGITS _to DIGITS": lambda ref, start, end: [
            blocks.numbered_week(ref, start),
            blocks.numbered_week(ref, end).as_range_end(),
        ],
        "NUMERIC of? MONTH": blocks.two_days,
        "POINT NEXT*": lambda _, *points: list(points),
        "between POINT and|_to END inclusive?": lambda _, start, end: [start, end.as_range_end()],
        "WEEK ,? from|between WEEKDAY and|_to WEEKDAY": lambda _, week, start, end: [
            blocks.weekday_in(start, week),
            Point(weekday=end, link="to"),
        ],
        "WHOLEMONTH from|between the? MONTHDAY and|_to the? MONTHDAY OFYEAR?": lambda _, month, start, end, year: [
            Point(start, month.month, year or month.year),
            Point(end, link="to"),
        ],
    },
    "RANGE": {
        "_from POINT ,? _to END inclusive? NEXT*": lambda _, start, end, *more: [start, end.as_range_end(), *more]
    },
    "START": any_of("_from POINT onwards?", "POINT onwards"),
    "DATES": {
        "on DIGITS": lambda ref, day: lists.resolve(ref, [Point(day)]),
        "for AMOUNT SIGN DAY": _ask(questions.exact_dates),
        "for? AMOUNT _leave SIGN DAY": _ask(questions.exact_dates),
        "on|for? _every WEEKDAY|WEEKDAYS of|in|during? BLOCK": lists.every,
        "on|for? WEEKDAYS of|in|during BLOCK": lists.every,
        "within AMOUNT": lambda ref, amount: lengths.next_or_last(ref, 1, amount, rolling=True),
        "RANGE": lists.resolve,
        "_on? POINTS": lists.resolve,
        "_from POINTS": _from_points,
        "for? up? until|to END inclusive?": lengths.until,
        "since POINT UNTIL?": lengths.since,
        "for? AMOUNT since POINT": lambda ref, amount, day: lengths.lasting(replace(ref, prefer="past"), amount, day),
        "for? the? SHIFT AMOUNT": lengths.next_or_last,
        "for? the? SHIFT fortnight": lambda ref, shift: lengths.next_or_last(ref, shift, Amount(2, "week")),
        "in|over|within|during the? SHIFT AMOUNT": lambda ref, shift, amount: lengths.next_or_last(
            ref, shift, amount, rolling=True
        ),
        "AMOUNT from POINT": lengths.counted_from,
        "for? AMOUNT _leave? ,? START": lengths.lasting,
        "START ,? for? AMOUNT": lambda ref, start, amount: lengths.lasting(ref, amount, start),
        "for? AMOUNT _leave? ,|:|-? _from|_on? POINTS": lengths.with_length,
        "_from|_on? POINTS ,? for? AMOUNT": lambda ref, points, amount: lengths.with_length(ref, amount, points),
    },
    "UNTIL": any_of("_to END"),
    "PHRASE": {
        "just|only? DATES only?": same,
        "DATES ,? _except POINTS": lists.without,
        "DATES ,? not on? POINTS": lists.rather_than,
        "DATES ,? _except WEEKDAYS": lambda ref, period, weekday: lists.without(ref, period, [Point(weekday=weekday)]),
        "START ,|-|and? _back POINT": lambda ref, start, day: lengths.until_back(ref, lists.resolve(ref, [start]), day),
        "DATES? ,|-|and? _back POINT": lengths.until_back,
        "_half _leave? ,? DATES": lists.require_halves,
        "DATES ,|-? _half": lists.require_halves,
        "_half ,? PART DATES": lambda _, part, period: lists.in_halves(period, part),
        "DATES ,|-? _half ,|-? PART": lambda _, period, part: lists.in_halves(period, part),
        "DATES ,? HALVES only?": lambda _, period, part: lists.in_halves(period, part),
        "the? HALVES only? _leave? of? DATES": lambda _, part, period: lists.in_halves(period, part),
        "for? HOURS _leave? _daily _leave? ,? DATES": hours.on_each_day,
        "DATES ,|-? for? HOURS _daily": lambda ref, period, amount: hours.on_each_day(ref, amount, period),
        "for? HOURS _leave? ,? DATES": hours.on_one_day,
        "DATES ,|-? for? HOURS": lambda ref, period, amount: hours.on_one_day(ref, amount, period),
        "START": _ask(questions.last_day_too),
        "_half ,? PART?": _ask(lambda: tr("Which day is the half day, and is it the morning or the afternoon?")),
        "for|in? the? HALF": _ask(lambda: tr("Which day do you mean?")),
        "for? AMOUNT": _ask(questions.which_dates),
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
        _ask(questions.exact_dates),
    ),
    "_roughly": any_of("around|sometime|early|mid|late|later|earlier", "some time"),
}


@cache
def grammar() -> Grammar:
    return Grammar(TERMS | _PHRASES)


def _parse(tokens: list[DateToken]) -> Any:
    """The tree of the phrase that takes every token, if there is one."""
    return DateParser(grammar(), tokens).match("PHRASE", 0).get(len(tokens))


def is_phrase(text: str) -> bool:
    """Whether the whole text has the form of a date phrase. Reading it may still raise a question."""
    return _parse(tokenize(text)) is not None


def read(text: str, reference: Reference) -> Period:
    """The period that the whole text names. Raises Unclear, with a question, for anything else."""
    if len(text) > MAX_LENGTH:
        raise Unclear(
            tr("That is too long for a date (over {most} characters). Which dates do you mean?", most=MAX_LENGTH)
        )
    tokens = tokenize(text.strip(" \t\r\n.,!?\"'“”‘’"))
    if not tokens:
        raise Unclear(questions.which_dates())
    tree = _parse(tokens)
    if tree is None:
        raise Unreadable(Text(tr("I couldn't read that as one clear set of dates."), " ", questions.which_dates()))
    try:
        period: Period = build(tree, reference)
    except Unclear:
        raise
    except (ValueError, OverflowError) as error:
        raise Unclear(tr("That date is not on the calendar. Which date do you mean?")) from error
    return period
