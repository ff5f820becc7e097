"""Days and blocks of days as they were written, and their place on the calendar."""

from calendar import isleap, monthrange
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from planner.text import tr
from skills.dates.arithmetic import DAY, WEEK, add_months, is_weekend, month_as_date, month_end, on_or_after
from skills.dates.period import DayPart, Reference, Unclear

LATE_FILING_DAYS = 31
PLANNED_SICKNESS_DAYS = 182
MOST_MONTHS_OVER_NEW_YEAR = 8
"""A range that seems to run backwards is taken to cross the new year only if it is then this short."""
MOST_DAYS_OVER_MONTH_END = 21
"""The same, for days of the month."""


@dataclass(frozen=True)
class Point:
    """One term of a phrase. What it leaves out comes from its neighbours or from the reference."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    which: str | None = None  # The word before a weekday, such as "next".
    week: date | None = None  # The Monday of the week that a weekday was placed in.
    first: date | None = None  # Set once the point is fixed.
    last: date | None = None  # Set for a block, such as a week.
    step: int | None = None  # Days on from the point before, as in "and the day after".
    part: DayPart | None = None
    loose: bool = False
    bare: bool = False  # A plain number, which is a day only beside a date.
    month_leads: bool = False
    order: Literal["assumed", "reversed"] | None = None  # How a numeric date was read.
    link: Literal["to", "and", ","] = ","  # How it is joined to the point before.

    @property
    def only_weekday(self) -> bool:
        return self.weekday is not None and not (self.day or self.first or self.week or self.which)

    def as_range_end(self) -> "Point":
        return replace(self, link="to")


def numeric_date(ref: Reference, numbers: list[int]) -> Point:
    """Read 4/5 in the reference's order, and 4/22 in the only possible one."""
    if ref.month_first:
        month, day = numbers[:2]
    else:
        day, month = numbers[:2]
    year = numbers[2] if len(numbers) > 2 else None
    if year is not None and year < 100:
        year += 2000
    if month > 12 and day <= 12:
        return Point(day=month, month=day, year=year, month_leads=not ref.month_first, order="reversed")
    return Point(day, month, year, month_leads=ref.month_first, order="assumed" if month != day else None)


def same_day(ref: Reference, named: Point, written: Point) -> Point:
    """One day said twice, as in "Friday 12 March" or "tomorrow, the 11th"."""
    if named.only_weekday or named.which in ("following", "last"):
        return replace(written, weekday=named.weekday, bare=False)
    day = first_day(ref, named)
    month = written.month or day.month
    year = written.year or day.year
    if (year, month, written.day) == (day.year, day.month, day.day):
        return Point(first=day, weekday=named.weekday)
    other = first_day(ref, replace(written, weekday=named.weekday))
    raise Unclear(
        tr(
            "That names two different days. Did you mean {day} or {other}?",
            day=ref.describe(day),
            other=ref.describe(other),
        ),
        [day, other],
    )


def likely_year(ref: Reference, month: int, day: int | None = None) -> int:
    """The year of a date, or of a whole month, that was written without one."""
    today = ref.today
    if day is None and month == today.month:
        return today.year

    def days_ahead(year: int) -> int:
        return (date(year, month, 1) - today).days + (day or 15) - 1

    def distance(year: int) -> float:
        # Last year's leave is rarely the subject, so it has to be much nearer to win.
        weight_of_past = 5 if year < today.year else 1.2
        return max(days_ahead(year), -days_ahead(year) * weight_of_past)

    years = range(today.year - 1, today.year + 2)
    if ref.prefer == "nearest":
        return min(years, key=distance)
    if ref.prefer == "past":
        most_ahead = PLANNED_SICKNESS_DAYS if day else 45
        return max(year for year in years if days_ahead(year) <= most_ahead)
    least_ahead = -LATE_FILING_DAYS if day else 0
    return min(year for year in years if days_ahead(year) >= least_ahead)


def bounds(ref: Reference, point: Point, after: date | None = None) -> tuple[date, date]:
    """The first and last day of a point. `after` is the day before it in the same range or list."""
    if point.first:
        first = point.first
    elif point.step and after:
        first = after + point.step * DAY
    elif point.month is not None:
        first = _place_written_date(ref, point, point.month, after)
        if point.day is None:
            return first, month_end(first)
    elif point.day is not None:
        first = _place_day_of_month(ref, point, point.day, after)
    else:
        assert point.weekday is not None
        first = _place_weekday(ref, point, point.weekday, after)
    if point.weekday is not None and point.weekday != first.weekday():
        raise _wrong_weekday(ref, first, point.weekday)
    return first, point.last or first


def first_day(ref: Reference, point: Point, after: date | None = None) -> date:
    return bounds(ref, point, after)[0]


def last_day(ref: Reference, point: Point) -> date:
    return bounds(ref, point)[1]


def _wrong_weekday(ref: Reference, day: date, weekday: int) -> Unclear:
    nearest = on_or_after(day - 3 * DAY, weekday)
    written = tr("{day:d MMMM}", day=day) if day.year == ref.today.year else tr("{day:d MMMM y}", day=day)
    question = tr(
        "{written} is a {weekday:EEEE}. Did you mean {day} or {other}?",
        written=written,
        weekday=day,
        day=ref.describe(day),
        other=ref.describe(nearest),
    )
    return Unclear(question, [day, nearest])


def _calendar_day(year: int, month: int, day: int) -> date:
    length = monthrange(year, month)[1]
    if 1 <= day <= length:
        return date(year, month, day)
    named = month_as_date(month)
    name = tr("{month:LLLL} {year}", month=named, year=str(year)) if month == 2 else tr("{month:LLLL}", month=named)
    raise Unclear(
        tr(
            "{name} has {length} days, so there is no {day} {month:MMMM}. Which date do you mean?",
            name=name,
            length=length,
            day=day,
            month=named,
        )
    )


def _place_written_date(ref: Reference, point: Point, month: int, after: date | None) -> date:
    if not 1 <= month <= 12:
        raise Unclear(tr("There is no month {month}. Which date do you mean?", month=month))
    year = _implied_year(ref, point, month, after) if point.year is None else point.year
    return _calendar_day(year, month, 1 if point.day is None else point.day)


def _implied_year(ref: Reference, point: Point, month: int, after: date | None) -> int:
    today = ref.today
    if after:
        months_on = (month - after.month) % 12
        if point.link == "to" or months_on <= 2:
            crosses_new_year = month < after.month and months_on <= MOST_MONTHS_OVER_NEW_YEAR
            return after.year + 1 if crosses_new_year else after.year
    elif (month, point.day) == (2, 29) and ref.prefer == "future" and isleap(today.year + 1) and today.month > 2:
        return today.year + 1
    return likely_year(ref, month, point.day)


def _place_day_of_month(ref: Reference, point: Point, day: int, after: date | None) -> date:
    month = _month_following(point, day, after) if after else _likely_month(ref, point, day)
    if point.year not in (None, month.year):
        raise Unclear(tr("Which month of {year} do you mean?", year=str(point.year)))
    return _calendar_day(month.year, month.month, day)


def _month_following(point: Point, day: int, after: date) -> date:
    """A date in the month of a day that comes after another, as the 2 of "29 March to 2" does."""
    if day >= after.day:
        return after
    if (month_end(after) - after).days + day <= MOST_DAYS_OVER_MONTH_END:
        return add_months(after, 1)
    if point.link != "to":
        raise Unclear(tr("Which month is day {day} in?", day=day))
    return after


def _likely_month(ref: Reference, point: Point, day: int) -> date:
    """A date in the month of a day that stands alone, as in "the 4th"."""
    today = ref.today
    if ref.prefer == "past":
        horizon = today + WEEK
        return add_months(horizon, -1) if day > horizon.day else horizon
    if day >= today.day:
        return today
    next_month = add_months(today, 1)
    weekday_fits_this_month = day > 0 and today.replace(day=day).weekday() == point.weekday
    if weekday_fits_this_month and _calendar_day(next_month.year, next_month.month, day).weekday() != point.weekday:
        return today
    return next_month


def _place_weekday(ref: Reference, point: Point, weekday: int, after: date | None) -> date:
    if point.week:
        return on_or_after(point.week, weekday)
    if point.which:
        return _place_qualified_weekday(ref, point.which, weekday, after)
    today = ref.today
    if after:
        following = on_or_after(after, weekday)
        same_week = ref.start_of_week(following) == ref.start_of_week(after)
        over_weekend = following - after <= 4 * DAY and (ref.prefer != "past" or following <= today)
        if point.link == "to" or same_week or over_weekend:
            return following
        if ref.prefer != "past" and ref.start_of_week(after) > today:
            return on_or_after(ref.start_of_week(after), weekday)
    earliest = today - 6 * DAY if ref.prefer == "past" else today + DAY
    return on_or_after(earliest, weekday)


def _place_qualified_weekday(ref: Reference, which: str, weekday: int, after: date | None) -> date:
    today = ref.today
    this_week = on_or_after(ref.start_of_week(today), weekday)
    latest = on_or_after(today - WEEK, weekday)
    match which:
        case "following" if after:
            return on_or_after(ref.start_of_week(after) + WEEK, weekday)
        case "next" | "following":
            return this_week + WEEK
        case "this" if ref.prefer == "past" and not is_weekend(today):
            return this_week
        case "this":
            return on_or_after(today, weekday)
        case "coming":
            return on_or_after(today + DAY, weekday)
        case "last" if latest == this_week:
            raise Unclear(
                tr(
                    "By last {weekday:EEEE}, do you mean {day} or {other}?",
                    weekday=latest,
                    day=ref.describe(latest),
                    other=ref.describe(latest - WEEK),
                ),
                [latest, latest - WEEK],
            )
        case _:  # "last" or "past"
            return latest
