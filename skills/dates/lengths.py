"""Amounts of time: as offsets ("in a fortnight"), as durations ("3 days starting Monday"), and up to a day back."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from skills.dates.blocks import week
from skills.dates.lists import days, resolve
from skills.dates.period import Period, Reference, Unclear, halves, join, stretches
from skills.dates.points import DAY, WEEK, Point, add_months, bounds, one_day, say

MAX_WORKING_DAYS = 366
_DAYS = {"day": 1, "calendar": 1, "week": 7, "fortnight": 14}


class Amount(NamedTuple):
    number: float
    unit: str  # day, workday, calendar (days), week, fortnight, month or year


def moved(ref: Reference, day: date, amount: Amount, sign: int = 1) -> date:
    number, unit = int(amount.number), amount.unit
    if number != amount.number:
        raise Unclear("Which days do you mean, and which of them is the half day?")
    if unit in _DAYS:
        return day + sign * number * _DAYS[unit] * DAY
    if unit != "workday":
        return add_months(day, sign * number * (12 if unit == "year" else 1))
    for _ in range(7 * min(number, MAX_WORKING_DAYS) + 60):
        if number == 0:
            return day
        day += sign * DAY
        number -= ref.is_working(day)
    raise Unclear("I can't count that many working days. Which dates do you mean?")


def offset(ref: Reference, amount: Amount, sign: int, point: Point | None = None) -> Point:
    return Point(first=moved(ref, one_day(ref, point) if point else ref.today, amount, sign))


def beside(ref: Reference, weekday: int, sign: int, point: Point) -> Point:
    """The Monday after, or the Friday before, a day or a block."""
    day = bounds(ref, point)[sign > 0]
    return Point(first=day + sign * ((sign * (weekday - day.weekday()) - 1) % 7 + 1) * DAY)


def lasting(ref: Reference, amount: Amount, point: Point) -> Period:
    """A duration that starts on a point. Days of leave are working days."""
    start = one_day(ref, point)
    if point.loose or point.part == "pm" or amount.number <= 0:
        raise Unclear("Which are the first and last days?")
    end = moved(ref, start, amount) - DAY if amount.unit != "workday" else start
    if amount.unit in ("day", "workday"):
        working_end = moved(ref, start - DAY, Amount(amount.number, "workday"))
        in_doubt = ref.prefer == "past" or amount.number > 5 or not ref.is_working(start)
        if amount.unit == "day" and working_end != end and in_doubt:
            raise Unclear(
                f"Do you mean calendar days ({say(ref, start, end)}) or working days ({say(ref, start, working_end)})?"
            )
        end = working_end
    return join([halves(start, end)])


def counted_from(ref: Reference, amount: Amount, point: Point) -> Period:
    """ "3 days from X" is the day that far from today, but a duration from a written date or in working days."""
    if amount.unit == "workday" or ref.prefer == "past" or point.day or point.month or point.last:
        return lasting(ref, amount, point)
    start, later = one_day(ref, point), offset(ref, amount, 1, point)
    if start == ref.today or (amount == (1, "week") and point.first):
        return resolve(ref, [later])
    period = lasting(ref, amount, point)
    raise Unclear(f"Do you mean {say(ref, period.start, period.end)}, or only {say(ref, one_day(ref, later))}?")


def measured(ref: Reference, amount: Amount, points: list[Point]) -> Period:
    """An amount beside dates: it runs from a single day, and must agree with anything longer."""
    period = resolve(ref, points)
    if period.start == period.end and period.spans[0].part == "full" and amount not in ((1, "day"), (1, "workday")):
        return lasting(ref, amount, points[0])
    return checked(ref, amount, period)


def checked(ref: Reference, amount: Amount, period: Period) -> Period:
    half = {span.start for span in period.spans if span.part != "full"}
    every = days(period)
    working = sum(0.5 if day in half else 1 for day in every if ref.is_working(day))
    if amount.unit in ("day", "workday", "calendar"):
        total = len(every) - len(half) / 2
        fits = amount.number in {"day": (working, total), "workday": (working,), "calendar": (total,)}[amount.unit]
    else:
        end = moved(ref, period.start, amount) - DAY
        fits = abs(end - period.end) < WEEK and not _works_between(ref, *sorted((end, period.end)))
    if not fits:
        raise Unclear(
            f"{say(ref, period.start, period.end)} has {working:g} working day{'s' * (working != 1)}, "
            "which is not the length you gave. Which dates do you mean?"
        )
    return period


def _works_between(ref: Reference, after: date, last: date) -> bool:
    return any(ref.is_working(after + n * DAY) for n in range(1, (last - after).days + 1))


def adjoining(ref: Reference, shift: int, amount: Amount, rolling: bool = False) -> Period:
    """The next or the last so many days or weeks. A booking takes whole weeks; a look-up counts from today."""
    today = ref.today
    if shift < 0:
        return join([halves(moved(ref, today, amount, -1), today - DAY * (ref.prefer != "nearest"))], rolling)
    if rolling or ref.prefer == "nearest":
        return join([halves(today, moved(ref, today, amount))], loose=True)
    if shift == 0:
        raise Unclear("Which are the first and last days?")
    whole_weeks = amount.unit in ("week", "fortnight") and ref.prefer == "future"
    period = lasting(ref, amount, week(today + WEEK) if whole_weeks else Point(first=today + DAY))
    return replace(period, loose=amount.unit in ("month", "year"))


def until(ref: Reference, point: Point, start: Point | None = None) -> Period:
    return resolve(ref, [start or Point(first=ref.today), replace(point, link="to")])


def since(ref: Reference, point: Point, end: Point | None) -> Period:
    return until(replace(ref, prefer="past"), end or Point(first=ref.today), point)


def back(ref: Reference, period: Period | None, point: Point) -> Period:
    """Away until a day that is not itself included."""
    period = period or join([halves(ref.today, ref.today)])
    if point.loose or period.loose:
        raise Unclear("Which is the first day away, and which is the day back?")
    day = one_day(ref, replace(point, link="to"), period.end + DAY * (point.only_weekday and point.part != "pm"))
    pieces = stretches(period)
    low, high = pieces[0][0], halves(day, day, point.part or "full")[0]
    if high <= (low if period.start == period.end else pieces[-1][0]):
        raise Unclear(f"The day back, {say(ref, day)}, is not after the first day away. Which dates do you mean?")
    if period.start != period.end:
        if point.part == "pm" or _works_between(ref, period.end, day - DAY):
            if high == pieces[-1][1]:
                return period
            raise Unclear(f"That ends on {say(ref, period.end)}, but the day back is {say(ref, day)}. Which is right?")
        if day <= period.end and any(ref.is_working(day + n * DAY) for n in range((period.end - day).days + 1)):
            raise Unclear(f"{say(ref, day)} is both a day away and the day back. Which is the last day away?")
        return period
    if point.part != "pm":
        last = day - DAY
        while last > period.start and day - last < 2 * WEEK and not ref.is_working(last):
            last -= DAY
        if last == period.start:
            return period
        high = halves(last, last)[1]
    return join([(low, high)])
