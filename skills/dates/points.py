"""Days and blocks of days as they were written, and their place on the calendar."""

from calendar import isleap, monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from skills.dates.period import MONTHS, WEEKDAYS, Part, Reference, Unclear, describe

DAY = timedelta(1)
WEEK = timedelta(7)
LATE_FILING_DAYS = 31
PLANNED_SICKNESS_DAYS = 182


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
    part: Part | None = None
    loose: bool = False
    bare: bool = False  # A plain number, which is a day only beside a date.
    month_leads: bool = False
    order: Literal["assumed", "reversed"] | None = None  # How a numeric date was read.
    link: Literal["to", "and", ","] = ","  # How it is joined to the point before.

    @property
    def only_weekday(self) -> bool:
        return self.weekday is not None and not (self.day or self.first or self.week or self.which)


def monday(day: date) -> date:
    return day - day.weekday() * DAY


def on_or_after(day: date, weekday: int) -> date:
    return day + (weekday - day.weekday()) % 7 * DAY


def add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def say(ref: Reference, day: date, last: date | None = None) -> str:
    return describe(day, last or day, today=ref.today)


def calendar_day(year: int, month: int, day: int) -> date:
    if not 1 <= month <= 12:
        raise Unclear(f"There is no month {month}. Which date do you mean?")
    length = monthrange(year, month)[1]
    if not 1 <= day <= length:
        name = MONTHS[month - 1] + (f" {year}" if month == 2 else "")
        raise Unclear(f"{name} has {length} days, so there is no {day} {MONTHS[month - 1]}. Which date do you mean?")
    return date(year, month, day)


def numeric(ref: Reference, numbers: list[int]) -> Point:
    """Read 4/5 in the reference's order, and 4/22 in the only possible one."""
    month, day = numbers[:2] if ref.month_first else numbers[1::-1]
    year = None if len(numbers) < 3 else numbers[2] + 2000 * (numbers[2] < 100)
    if month > 12 >= day:
        return Point(month, day, year, month_leads=not ref.month_first, order="reversed")
    return Point(day, month, year, month_leads=ref.month_first, order="assumed" if month != day else None)


def likely_year(ref: Reference, month: int, day: int | None = None) -> int:
    """The year of a date, or of a whole month, that was written without one."""
    today = ref.today
    if day is None and month == today.month:
        return today.year

    def ahead(year: int) -> int:
        return (date(year, month, 1) - today).days + (day or 15) - 1

    years = range(today.year - 1, today.year + 2)
    if ref.prefer == "nearest":
        # Last year's leave is rarely the subject, so it has to be much nearer to win.
        return min(years, key=lambda y: max(ahead(y), -ahead(y) * (5 if y < today.year else 1.2)))
    if ref.prefer == "past":
        return max(year for year in years if ahead(year) <= (PLANNED_SICKNESS_DAYS if day else 45))
    return min(year for year in years if ahead(year) >= (-LATE_FILING_DAYS if day else 0))


def bounds(ref: Reference, point: Point, after: date | None = None) -> tuple[date, date]:
    """The first and last day of a point. `after` is the day before it in the same range or list."""
    if point.first:
        first = point.first
    elif point.step and after:
        first = after + point.step * DAY
    elif point.month is not None:
        first = _written_date(ref, point, point.month, after)
        if point.day is None:
            return first, month_end(first)
    elif point.day is not None:
        first = _day_of_month(ref, point, point.day, after)
    else:
        assert point.weekday is not None
        first = _weekday(ref, point, point.weekday, after)
    if point.weekday is not None and point.weekday != first.weekday():
        other = on_or_after(first - 3 * DAY, point.weekday)
        year = "" if first.year == ref.today.year else f" {first.year}"
        raise Unclear(
            f"{first.day} {MONTHS[first.month - 1]}{year} is a {WEEKDAYS[first.weekday()]}. "
            f"Did you mean {say(ref, first)} or {say(ref, other)}?"
        )
    return first, point.last or first


def one_day(ref: Reference, point: Point, after: date | None = None) -> date:
    return bounds(ref, point, after)[0]


def _written_date(ref: Reference, point: Point, month: int, after: date | None) -> date:
    day = 1 if point.day is None else point.day
    if point.year is not None or not 1 <= month <= 12:
        return calendar_day(ref.today.year if point.year is None else point.year, month, day)
    year = likely_year(ref, month, point.day)
    if after:
        months_on = (month - after.month + 12) % 12
        if point.link == "to":
            # A range runs into the new year only when that is likelier than its being backwards.
            year = after.year + (month < after.month and months_on <= 8)
        elif months_on <= 2:
            year = after.year + (month < after.month)
    elif (month, day) == (2, 29) and ref.prefer == "future" and isleap(ref.today.year + 1) and ref.today.month > 2:
        year = ref.today.year + 1
    return calendar_day(year, month, day)


def _day_of_month(ref: Reference, point: Point, day: int, after: date | None) -> date:
    if after:
        following = add_months(after, 1)
        wraps = day < after.day and (month_end(after) - after).days + day <= 21
        month = following if wraps else after
        if not wraps and day < after.day and point.link != "to":
            raise Unclear(f"Which month is day {day} in?")
    elif ref.prefer == "past":
        horizon = ref.today + WEEK
        month = add_months(horizon, -(day > horizon.day))
    else:
        gone = day < ref.today.day
        month = add_months(ref.today, gone)
        fits_now = gone and day > 0 and ref.today.replace(day=day).weekday() == point.weekday
        if fits_now and calendar_day(month.year, month.month, day).weekday() != point.weekday:
            month = ref.today
    if point.year not in (None, month.year):
        raise Unclear(f"Which month of {point.year} do you mean?")
    return calendar_day(month.year, month.month, day)


def _weekday(ref: Reference, point: Point, weekday: int, after: date | None) -> date:
    today = ref.today
    this_week = monday(today) + weekday * DAY
    latest = on_or_after(today - WEEK, weekday)
    if point.week:
        return point.week + weekday * DAY
    match point.which:
        case "following" if after:
            return monday(after) + WEEK + weekday * DAY
        case "next" | "following":
            return this_week + WEEK
        case "this":
            return this_week if ref.prefer == "past" and today.weekday() < 5 else on_or_after(today, weekday)
        case "coming":
            return on_or_after(today + DAY, weekday)
        case "last" if latest == this_week:
            raise Unclear(f"By last {WEEKDAYS[weekday]}, do you mean {say(ref, latest)} or {say(ref, latest - WEEK)}?")
        case "last" | "past":
            return latest
    if after:
        following = on_or_after(after, weekday)
        if point.link == "to":
            return following
        over_weekend = following - after <= 4 * DAY and (ref.prefer != "past" or following <= today)
        if monday(following) == monday(after) or over_weekend:
            return following
        if ref.prefer != "past" and monday(after) > today:
            return monday(after) + weekday * DAY
    return on_or_after(today - 6 * DAY if ref.prefer == "past" else today + DAY, weekday)


def agreed(ref: Reference, named: Point, written: Point) -> Point:
    """One day said twice, as in "Friday 12 March" or "tomorrow, the 11th"."""
    if named.only_weekday:
        return replace(written, weekday=named.weekday, bare=False)
    if named.which in ("following", "last"):
        return agreed(ref, Point(weekday=named.weekday), written)
    day = one_day(ref, named)
    if (written.day, written.month or day.month, written.year or day.year) == (day.day, day.month, day.year):
        return Point(first=day, weekday=named.weekday)
    other = one_day(ref, replace(written, weekday=named.weekday))
    raise Unclear(f"That names two different days. Did you mean {say(ref, day)} or {say(ref, other)}?")
