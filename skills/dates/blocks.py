"""Weeks, weekends, months, years and feasts."""

from dataclasses import replace
from datetime import date

from skills.dates.period import MONTHS, WEEKDAYS, Reference, Unclear
from skills.dates.points import (
    DAY,
    WEEK,
    Point,
    add_months,
    bounds,
    likely_year,
    monday,
    month_end,
    on_or_after,
    one_day,
    say,
)


def week(day: date) -> Point:
    return Point(first=monday(day), last=monday(day) + 6 * DAY)


def weeks(day: date, count: int) -> Point:
    if count != int(count) or count < 1:
        raise Unclear("Which are the first and last days?")
    return Point(first=monday(day), last=monday(day) + count * WEEK - DAY)


def two_days(ref: Reference, numbers: list[int], month: int) -> list[Point]:
    """Two days in a row, as in "15/16 March"."""
    if len(numbers) != 2 or numbers[1] != numbers[0] + 1:
        raise Unclear(f"Which days of {MONTHS[month - 1]} do you mean?")
    return [Point(numbers[0], month), Point(numbers[1], link="to")]


def weekend(day: date) -> Point:
    return Point(first=monday(day) + 5 * DAY, last=monday(day) + 6 * DAY)


def months(year: int, month: int, count: int) -> Point:
    first = date(year, month, 1)
    return Point(first=first, last=month_end(add_months(first, count - 1)), loose=True)


def shifted_month(ref: Reference, shift: int) -> Point:
    day = add_months(ref.today, shift)
    return Point(month=day.month, year=day.year, loose=True)


def named_month(ref: Reference, shift: int, month: int) -> Point:
    """This, next or last April."""
    today = ref.today
    if shift > 0 and month > today.month:
        raise Unclear(f"Do you mean {MONTHS[month - 1]} {today.year} or {today.year + 1}?")
    year = {-1: today.year - (month >= today.month), 0: None, 1: today.year + 1}[shift]
    return Point(month=month, year=year, loose=True)


def quarter(ref: Reference, number: int, year: int | None) -> Point:
    if not 1 <= number <= 4:
        raise Unclear("A year has four quarters. Which one do you mean?")
    return months(year or ref.today.year, 3 * number - 2, 3)


def shifted_quarter(ref: Reference, shift: int) -> Point:
    day = add_months(ref.today, 3 * shift)
    return quarter(ref, (day.month + 2) // 3, day.year)


def _within_week(ref: Reference, point: Point) -> date:
    """The day that names a week. "The 8th" may be a day of this week that has already gone."""
    return one_day(replace(ref, today=monday(ref.today)) if point.day else ref, point)


def week_of(ref: Reference, point: Point) -> Point:
    return week(_within_week(ref, point))


def week_starting(ref: Reference, point: Point) -> Point:
    day = _within_week(ref, point)
    if 0 < day.weekday() < 6:
        raise Unclear(
            f"{say(ref, day)[4:]} is a {WEEKDAYS[day.weekday()]}. "
            f"Do you mean the week of {say(ref, monday(day))}, or {say(ref, day, day + 6 * DAY)}?"
        )
    return week(day + DAY)


def numbered_week(ref: Reference, number: int, year: int | None) -> Point:
    if not 1 <= number <= 53:
        raise Unclear(f"There is no week {number}. Which dates do you mean?")
    thursday = date.fromisocalendar(ref.today.year, min(number, 52), 4)
    return week(date.fromisocalendar(year or likely_year(ref, thursday.month, thursday.day), number, 1))


def nth(ref: Reference, number: int, block: Point, weekday: int | None) -> date:
    """The nth such weekday of a block, or its nth day. -1 is the last."""
    first, last = bounds(ref, block)
    if weekday is None:
        day = last if number < 0 else first + (number - 1) * DAY
    else:
        day = on_or_after(last - 6 * DAY, weekday) if number < 0 else on_or_after(first, weekday) + (number - 1) * WEEK
    if not first <= day <= last:
        raise Unclear(f"There are not that many from {say(ref, first, last)}. Which date do you mean?")
    return day


def rest_of(ref: Reference, block: Point) -> Point:
    first, last = bounds(ref, block)
    if not first <= ref.today <= last:
        raise Unclear(f"We are not in {say(ref, first, last)} now. Which day does it start?")
    return Point(first=ref.today, last=last, loose=block.loose)


def easter(ref: Reference, offset: int, year: int | None) -> Point:
    """A day counted from Western Easter Sunday."""
    if year is None:
        this_year = _easter_sunday(ref.today.year) + offset * DAY
        year = likely_year(ref, this_year.month, this_year.day)
    return Point(first=_easter_sunday(year) + offset * DAY)


def _easter_sunday(year: int) -> date:
    """Gauss's rule, in Lichtenberg's form."""
    century, cycle = year // 100, year % 19
    leaps = (3 * century + 3) // 4
    moon = (19 * cycle + 15 + leaps - (8 * century + 13) // 25) % 30
    full_moon = date(year, 3, 21) + (moon - (moon + cycle // 11) // 29) * DAY
    return on_or_after(full_moon + DAY, 6)


def thanksgiving(ref: Reference, year: int | None) -> Point:
    return Point(first=nth(ref, 4, Point(month=11, year=year), 3))
