"""Periods of whole and half days, and how they are written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from planner.text import Text, tr

DayPart = Literal["full", "am", "pm"]
Preference = Literal["future", "past", "nearest"]
"""Which way a phrase such as "Friday" points."""


class Unclear(ValueError):
    """The phrase is not one clear period. Its one argument is the question to ask the person, as a `Text`."""

    def __init__(self, question: str, days: Sequence[date] = ()) -> None:
        super().__init__(question)
        self.days = days
        """Those that it offers."""


class WhichHalf(Unclear):
    """It is a half day, and does not say which half."""


class Unreadable(Unclear):
    """The grammar does not know the words at all, as with another language or a festival's name."""


@dataclass(frozen=True)
class Span:
    """Consecutive days, both ends included. A half-day span is one day long."""

    start: date
    end: date
    part: DayPart = "full"


@dataclass(frozen=True)
class Period:
    """Sorted spans that do not overlap. A loose period, such as a bare month, suits a look-up but not a booking."""

    spans: tuple[Span, ...]
    loose: bool = False
    hours: Decimal | None = None
    """Only so many hours of each day. A phrase has these only if its `Reference` takes hours."""

    @property
    def start(self) -> date:
        return self.spans[0].start

    @property
    def end(self) -> date:
        return self.spans[-1].end

    def __contains__(self, day: date) -> bool:
        return any(span.start <= day <= span.end for span in self.spans)

    def __str__(self) -> Text:
        return Text(", ").join(describe(span.start, span.end, span.part) for span in self.spans)


def days_between(first: date, last: date) -> list[date]:
    """Every day from the first to the last, both included."""
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def days_in(period: Period) -> list[date]:
    return [day for span in period.spans for day in days_between(span.start, span.end)]


def _monday_to_friday(day: date) -> bool:
    return day.weekday() < 5


@dataclass(frozen=True)
class Reference:
    """What a phrase is read against. Booking prefers the future, sickness the past, and look-ups the nearest."""

    today: date
    month_first: bool = False
    prefer: Preference = "future"
    is_working: Callable[[date], bool] = _monday_to_friday
    week_starts: int = 0
    """The first weekday of the person's own week. Monday is 0."""
    takes_hours: bool = False

    def start_of_week(self, day: date) -> date:
        return day - timedelta((day.weekday() - self.week_starts) % 7)

    def describe(self, first: date, last: date | None = None) -> Text:
        """A day or a range as a question shows it."""
        return describe(first, last or first, today=self.today)


def describe(start: date, end: date, part: DayPart = "full", today: date | None = None) -> Text:
    """Days as "Mon 22 Mar to Thu 25 Mar", with years unless all of it is in today's year."""
    this_year = today is not None and start.year == end.year == today.year
    days = _describe_day(start, this_year)
    if end != start:
        days = tr("{first} to {last}", first=days, last=_describe_day(end, this_year))
    if part == "am":
        return tr("{day} (morning)", day=days)
    if part == "pm":
        return tr("{day} (afternoon)", day=days)
    return days


def _describe_day(day: date, this_year: bool) -> Text:
    return tr("{day:EEE d MMM}", day=day) if this_year else tr("{day:EEE d MMM y}", day=day)
