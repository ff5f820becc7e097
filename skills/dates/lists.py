"""Ranges and lists, whose points share months, years and weeks."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from planner.text import tr
from skills.dates.arithmetic import WEEK, add_months, month_end, on_or_after
from skills.dates.halves import HalfDays, day_of, half_days, period_of, stretches_of, subtract
from skills.dates.period import DayPart, Period, Reference, Unclear, WhichHalf, days_in
from skills.dates.points import MOST_DAYS_OVER_MONTH_END, MOST_MONTHS_OVER_NEW_YEAR, Point, bounds, first_day

MAX_DAYS = 3660


def resolve(ref: Reference, points: list[Point]) -> Period:
    """The period that a list of days, blocks and ranges covers."""
    _check_list(points)
    stretches: list[HalfDays] = []
    after: date | None = None
    previous = Point()
    for point in _share_backwards(ref, points):
        first, last = _bounds_after(ref, point, previous, after) if after else bounds(ref, point)
        stretch = half_days(first, last, point.part or "full")
        if after and point.link == "to":
            stretch = HalfDays(stretches.pop().start, stretch.stop)
            _check_runs_forwards(ref, stretch, last)
        stretches.append(stretch)
        after = last
        previous = point
    period = period_of(stretches, loose=any(point.loose for point in points))
    if (period.end - period.start).days > MAX_DAYS:
        raise Unclear(tr("That covers more than ten years. Which dates do you mean?"))
    return period


def _bounds_after(ref: Reference, point: Point, previous: Point, after: date) -> tuple[date, date]:
    """The bounds of a point that follows another, which ended on `after`."""
    first, last = bounds(ref, point, after)
    two_halves = point.part and previous.part
    if point.only_weekday and first == after and point.link != "," and not two_halves:
        if previous.weekday is not None:  # "Monday to Monday"
            return first + WEEK, first + WEEK
        if point.link == "and":
            raise Unclear(
                tr("{day} is a {weekday:EEEE} too. Which dates do you mean?", day=ref.describe(after), weekday=after)
            )
    if previous.only_weekday and point.day and point.weekday is not None and first - after > WEEK:
        raise Unclear(tr("Which {weekday:EEEE} do you mean? Please give its date.", weekday=after))
    return first, last


def _check_runs_forwards(ref: Reference, stretch: HalfDays, last: date) -> None:
    if stretch.stop <= stretch.start:
        raise Unclear(
            tr(
                "That ends ({last}) before it starts ({first}). Which dates do you mean?",
                last=ref.describe(last),
                first=ref.describe(day_of(stretch.start)),
            )
        )


def _check_list(points: list[Point]) -> None:
    has_date = any(point.month or (point.day and not point.bare) for point in points)
    if any(point.bare for point in points) and not has_date:
        raise Unclear(tr("Which month do you mean? Please write it out, as in “12-16 April”."))
    if {"assumed", "reversed"} <= {point.order for point in points}:
        raise Unclear(
            tr("I can't tell the days from the months there. Could you write the months out, as in “5 April”?")
        )
    for previous, point in pairwise(points):
        if previous.link == point.link == "to":
            raise Unclear(tr("That range has more than two ends. Which are its first and last days?"))
        if previous is points[0] and _may_be_a_place(previous, point):
            raise Unclear(tr("Which month is day {day} in? Please give each date in full.", day=previous.day))
        if _steps_from_no_clear_day(previous, point):
            raise Unclear(tr("Which dates do you mean by the next one?"))
        if _may_share_half_day(previous, point):
            raise Unclear(
                tr(
                    "Is only the last of those a half day? Please say it for each day, "
                    "as in “Monday all day and Tuesday morning”."
                )
            )


def _may_be_a_place(previous: Point, point: Point) -> bool:
    """Whether a day of the month could count weekdays instead, as in "the 1st and 3rd Monday of May"."""
    if not previous.day or previous.month or previous.bare or previous.weekday is not None:
        return False
    return point.first is not None and (point.link != "to" or point.last is not None)


def _steps_from_no_clear_day(previous: Point, point: Point) -> bool:
    """Whether "the day after" follows a block, or "the next one" follows no weekday."""
    if not point.step:
        return False
    return previous.last is not None or previous.loose or (point.step > 1 and previous.weekday is None)


def _may_share_half_day(previous: Point, point: Point) -> bool:
    """Whether the half could hold for both days, as in "Thursday and Friday morning"."""
    listed = point.link == "and" and previous.link != "to"
    fixed = previous.first or point.first
    return listed and point.part in ("am", "pm") and previous.part is None and not fixed


def _share_backwards(ref: Reference, points: list[Point]) -> list[Point]:
    """Carry a trailing month, year or week back to the points that lack one. The rest is filled in going forward."""
    points = list(points)
    for index in reversed(range(len(points) - 1)):
        points[index] = _completed(ref, points[:index], points[index], points[index + 1])
    return points


def _completed(ref: Reference, earlier: list[Point], point: Point, later: Point) -> Point:
    if point.only_weekday and later.week and later.weekday is not None:
        if on_or_after(later.week, point.weekday or 0) <= on_or_after(later.week, later.weekday):
            return replace(point, week=later.week)
        week_before = later.week - WEEK
        return replace(point, week=week_before) if week_before > ref.today else point
    if point.day and point.month is None and later.day and later.month:
        if _takes_earlier_month(earlier, point):
            return point
        month = _month_before(ref, point.day, later)
        return replace(point, month=month.month, year=month.year if later.year else later.year)
    if point.day and point.year is None and later.year and later.month is None:
        return replace(point, year=later.year)
    if point.month and point.year is None and later.month and later.year:
        crosses_new_year = 0 < later.month + 12 - point.month <= MOST_MONTHS_OVER_NEW_YEAR
        return replace(point, year=later.year - 1 if crosses_new_year else later.year)
    return point


def _takes_earlier_month(earlier: list[Point], point: Point) -> bool:
    """Whether a day belongs with what came before, as the 7 of "April 5, 7 and May 3" does."""
    if earlier and point.link == "to":
        return True
    dated = [other for other in earlier if other.month]
    return bool(dated) and dated[-1].month_leads


def _month_before(ref: Reference, day: int, later: Point) -> date:
    """A date in the month of a day that comes before a full date, as the 29 of "29 to 2 April" does."""
    end = first_day(ref, later)
    if day <= end.day:
        return end
    month_before = add_months(end, -1)
    if month_end(month_before).day - day + end.day <= MOST_DAYS_OVER_MONTH_END:
        return month_before
    if later.link == "to":
        raise Unclear(tr("Day {day} comes after {end}. Which dates do you mean?", day=day, end=ref.describe(end)))
    return end


def in_halves(period: Period, part: DayPart) -> Period:
    """The same half of every day."""
    if any(span.part not in ("full", part) for span in period.spans):
        raise Unclear(tr("Do you mean the morning or the afternoon?"))
    return period_of((half_days(day, day, part) for day in days_in(period)), period.loose)


def require_halves(_: Reference, period: Period) -> Period:
    """Dates that were called a half day have to say which half."""
    if any(span.part == "full" for span in period.spans):
        raise WhichHalf(tr("Which half of the day: morning or afternoon?"))
    return period


def every(ref: Reference, weekday: int, block: Point) -> Period:
    """Each such weekday of a block. A booking has no use for those that have gone."""
    earliest = ref.today if ref.prefer == "future" else date.min
    days = [day for day in days_in(resolve(ref, [block])) if day.weekday() == weekday and day >= earliest]
    return period_of(half_days(day, day) for day in days)


def rather_than(ref: Reference, period: Period, points: list[Point]) -> Period:
    """One day in place of another ("Tuesday, not Monday"), or else an exception ("next week, not Monday")."""
    if period.start == period.end and period.start not in resolve(ref, points):
        return period
    return without(ref, period, points)


def without(ref: Reference, period: Period, points: list[Point]) -> Period:
    """A period less some of its days. A bare weekday is dropped from every week."""
    if all(point.only_weekday for point in points):
        cuts = [_in_every_week(ref, period, weekdays) for weekdays in _split_into_ranges(points)]
    else:
        cuts = [_resolve_inside(ref, period, points)]
    for cut in cuts:
        if not any(day in period for day in days_in(cut)):
            days = ref.describe(cut.start, cut.end)
            raise Unclear(tr("{days} is not among those days. Which day should I leave out?", days=days))
    return subtract(period, cuts)


def _in_every_week(ref: Reference, period: Period, weekdays: list[Point]) -> Period:
    """A weekday, or a range of weekdays, in each week of the period."""
    opening, *rest = weekdays
    stretches = []
    for weeks_in in range((period.end - period.start) // WEEK + 1):
        fixed = _fixed_from(period.start + weeks_in * WEEK, opening)
        stretches += stretches_of(resolve(ref, [fixed, *rest]))
    return period_of(stretches)


def _resolve_inside(ref: Reference, period: Period, points: list[Point]) -> Period:
    """Read the points from the period's first day, unless a word such as "next" ties them to today."""
    if not any(point.which for point in points):
        ref = replace(ref, today=period.start, prefer="future")
    placed = [
        _fixed_from(period.start, point) if point.only_weekday and point.link != "to" else point for point in points
    ]
    return resolve(ref, placed)


def _fixed_from(start: date, weekday: Point) -> Point:
    return replace(weekday, first=on_or_after(start, weekday.weekday or 0))


def _split_into_ranges(points: list[Point]) -> list[list[Point]]:
    ranges: list[list[Point]] = []
    for point in points:
        if point.link == "to":
            ranges[-1].append(point)
        else:
            ranges.append([point])
    return ranges
