"""Weeks, weekends, months, years and feasts."""

from calendar import MONDAY, SATURDAY, SUNDAY, THURSDAY, WEDNESDAY
from dataclasses import replace
from datetime import date

from dateutil.easter import easter

from planner.text import tr
from skills.dates import questions
from skills.dates.arithmetic import DAY, WEEK, add_months, is_weekend, monday_of, month_as_date, month_end, on_or_after
from skills.dates.period import Reference, Unclear
from skills.dates.points import Point, bounds, first_day, likely_year

LAST = -1
"""As a place in a block: "the last Friday of April"."""


def week(ref: Reference, day: date) -> Point:
    return _weeks(ref, day, 1)


def _weeks(ref: Reference, day: date, count: int) -> Point:
    if count != int(count) or count < 1:
        raise Unclear(questions.first_and_last_days())
    first = ref.start_of_week(day)
    return Point(first=first, last=first + (count * WEEK - DAY))


def shifted_week(ref: Reference, shift: int) -> Point:
    return week(ref, ref.today + shift * WEEK)


def week_of(ref: Reference, point: Point) -> Point:
    return week(ref, _day_naming_week(ref, point))


def week_starting(ref: Reference, point: Point) -> Point:
    day = _day_naming_week(ref, point)
    if day.weekday() in (SUNDAY, MONDAY, ref.week_starts):
        return week(ref, day + DAY)
    written = tr("{day:d MMM}", day=day) if day.year == ref.today.year else tr("{day:d MMM y}", day=day)
    raise Unclear(
        tr(
            "{written} is a {weekday:EEEE}. Do you mean the week of {monday}, or {seven_days}?",
            written=written,
            weekday=day,
            monday=ref.describe(ref.start_of_week(day)),
            seven_days=ref.describe(day, day + 6 * DAY),
        )
    )


def _day_naming_week(ref: Reference, point: Point) -> date:
    if point.day:  # "The 8th" may be a day of this week that has already gone.
        ref = replace(ref, today=ref.start_of_week(ref.today))
    return first_day(ref, point)


def numbered_week(ref: Reference, number: int, year: int | None = None) -> Point:
    if not 1 <= number <= 53:
        raise Unclear(tr("There is no week {number}. Which dates do you mean?", number=number))
    thursday = date.fromisocalendar(ref.today.year, min(number, 52), 4)
    year = year or likely_year(ref, thursday.month, thursday.day)
    return week(ref, date.fromisocalendar(year, number, 1))


def nth_week(ref: Reference, place: int, block: Point) -> Point:
    """A week belongs to the month that holds most of its working days, and so its Wednesday."""
    return week(ref, nth_weekday(ref, place, WEDNESDAY, block))


def first_weeks(ref: Reference, count: int, block: Point) -> Point:
    return _weeks(ref, nth_weekday(ref, 1, WEDNESDAY, block), count)


def last_weeks(ref: Reference, count: int, block: Point) -> Point:
    return _weeks(ref, nth_weekday(ref, LAST, WEDNESDAY, block) - (count - 1) * WEEK, count)


def weekday_in(weekday: int, week: Point) -> Point:
    return Point(weekday=weekday, week=week.first)


def weekend(day: date) -> Point:
    saturday = on_or_after(monday_of(day), SATURDAY)
    return Point(first=saturday, last=saturday + DAY)


def shifted_weekend(ref: Reference, shift: int) -> Point:
    return weekend(ref.today + shift * WEEK)


def likely_weekend(ref: Reference) -> Point:
    has_gone = ref.prefer == "past" and not is_weekend(ref.today)
    return shifted_weekend(ref, -1 if has_gone else 0)


def nth_weekend(ref: Reference, place: int, block: Point) -> Point:
    return weekend(nth_weekday(ref, place, SATURDAY, block))


def two_days(_: Reference, numbers: list[int], month: int) -> list[Point]:
    """Two days in a row, as in "15/16 March"."""
    if len(numbers) != 2 or numbers[1] != numbers[0] + 1:
        raise Unclear(tr("Which days of {month:MMMM} do you mean?", month=month_as_date(month)))
    return [Point(numbers[0], month), Point(numbers[1], link="to")]


def whole_month(month: int, year: int | None) -> Point:
    return Point(month=month, year=year, loose=True)


def shifted_month(ref: Reference, shift: int) -> Point:
    day = add_months(ref.today, shift)
    return whole_month(day.month, day.year)


def day_in_shifted_month(ref: Reference, day: int, shift: int, month_leads: bool = False) -> Point:
    month = add_months(ref.today, shift)
    return Point(day, month.month, month.year, month_leads=month_leads)


def named_month(ref: Reference, shift: int, month: int) -> Point:
    """This, next or last April."""
    today = ref.today
    if shift == 0:
        return whole_month(month, None)
    if shift < 0:
        return whole_month(month, today.year if month < today.month else today.year - 1)
    if month > today.month:
        raise Unclear(
            tr(
                "Do you mean {month:LLLL} {year} or {next_year}?",
                month=month_as_date(month),
                year=str(today.year),
                next_year=str(today.year + 1),
            )
        )
    return whole_month(month, today.year + 1)


def _months(first: date, count: int) -> Point:
    return Point(first=first, last=month_end(add_months(first, count - 1)), loose=True)


def quarter(ref: Reference, number: int, year: int | None) -> Point:
    if not 1 <= number <= 4:
        raise Unclear(tr("A year has four quarters. Which one do you mean?"))
    return _months(date(year or ref.today.year, 3 * number - 2, 1), 3)


def shifted_quarter(ref: Reference, shift: int) -> Point:
    day = add_months(ref.today, 3 * shift)
    return quarter(ref, (day.month + 2) // 3, day.year)


def whole_year(year: int) -> Point:
    return _months(date(year, 1, 1), 12)


def nth_day(ref: Reference, place: int, block: Point) -> date:
    first, last = bounds(ref, block)
    day = last if place == LAST else first + (place - 1) * DAY
    return _within(ref, day, first, last)


def nth_weekday(ref: Reference, place: int, weekday: int, block: Point) -> date:
    first, last = bounds(ref, block)
    week_start = last - 6 * DAY if place == LAST else first + (place - 1) * WEEK
    return _within(ref, on_or_after(week_start, weekday), first, last)


def _within(ref: Reference, day: date, first: date, last: date) -> date:
    if not first <= day <= last:
        days = ref.describe(first, last)
        raise Unclear(tr("There are not that many from {days}. Which date do you mean?", days=days))
    return day


def rest_of(ref: Reference, block: Point) -> Point:
    first, last = bounds(ref, block)
    if not first <= ref.today <= last:
        raise Unclear(tr("We are not in {days} now. Which day does it start?", days=ref.describe(first, last)))
    return Point(first=ref.today, last=last, loose=block.loose)


def days_from_easter(ref: Reference, days: int, year: int | None) -> Point:
    """A day counted from Western Easter Sunday."""
    if year is None:
        this_year = easter(ref.today.year) + days * DAY
        year = likely_year(ref, this_year.month, this_year.day)
    return Point(first=easter(year) + days * DAY)


def thanksgiving(ref: Reference, year: int | None) -> Point:
    return Point(first=nth_weekday(ref, 4, THURSDAY, whole_month(11, year)))
