"""Ranges and lists, whose points share months, years and weeks."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from skills.dates.period import WEEKDAYS, Halves, Part, Period, Reference, Unclear, halves, join, stretches
from skills.dates.points import DAY, WEEK, Point, add_months, bounds, month_end, on_or_after, say

MAX_DAYS = 3660


def resolve(ref: Reference, points: list[Point]) -> Period:
    _check(points)
    pieces: list[Halves] = []
    after: date | None = None
    before = Point()
    for point in _shared(ref, points):
        first, last = bounds(ref, point, after)
        part = point.part or "full"
        if after and point.only_weekday and first == after and point.link != "," and not (point.part and before.part):
            if before.weekday is not None:  # "Monday to Monday"
                first = last = first + WEEK
            elif point.link == "and":
                raise Unclear(f"{say(ref, after)} is a {WEEKDAYS[after.weekday()]} too. Which dates do you mean?")
        if after and before.only_weekday and point.day and point.weekday is not None and first - after > WEEK:
            raise Unclear(f"Which {WEEKDAYS[after.weekday()]} do you mean? Please give its date.")
        low, high = halves(first, last, part, part)
        if after and point.link == "to":
            low = pieces.pop()[0]
            if high <= low:
                start = date.fromordinal(low // 2)
                raise Unclear(
                    f"That ends ({say(ref, last)}) before it starts ({say(ref, start)}). Which dates do you mean?"
                )
        pieces.append((low, high))
        after, before = last, point
    period = join(pieces, any(point.loose for point in points))
    if (period.end - period.start).days > MAX_DAYS:
        raise Unclear("That covers more than ten years. Which dates do you mean?")
    return period


def _check(points: list[Point]) -> None:
    if any(point.bare for point in points) and not any(
        point.month or (point.day and not point.bare) for point in points
    ):
        raise Unclear("Which month do you mean? Please write it out, as in “12-16 April”.")
    if {"assumed", "reversed"} <= {point.order for point in points}:
        raise Unclear("I can't tell the days from the months there. Could you write the months out, as in “5 April”?")
    for before, point in pairwise(points):
        if before.link == point.link == "to":
            raise Unclear("That range has more than two ends. Which are its first and last days?")
        counts = before.day and not (before.month or before.bare) and before.weekday is None and point.first
        if counts and before is points[0] and (point.link != "to" or point.last):  # "the 1st and 3rd Monday of May"
            raise Unclear(f"Which month is day {before.day} in? Please give each date in full.")
        if point.step and (before.last or before.loose or (point.step > 1 and before.weekday is None)):
            raise Unclear("Which dates do you mean by the next one?")
        shares = point.link == "and" and before.link != "to" and point.part in ("am", "pm")
        if shares and before.part is None and not (before.first or point.first):
            raise Unclear(
                "Is only the last of those a half day? Please say it for each day, "
                "as in “Monday all day and Tuesday morning”."
            )


def _shared(ref: Reference, points: list[Point]) -> list[Point]:
    """Carry a trailing month, year or week back to the points that lack one. The rest is filled in going forward."""
    points = list(points)
    for index in reversed(range(len(points) - 1)):
        point, later = points[index], points[index + 1]
        if point.only_weekday and later.week and later.weekday is not None:
            if (point.weekday or 0) <= later.weekday:
                points[index] = replace(point, week=later.week)
            elif later.week - WEEK > ref.today:
                points[index] = replace(point, week=later.week - WEEK)
        elif point.day and point.month is None and later.day and later.month:
            earlier = [other for other in points[:index] if other.month]
            if (index and point.link == "to") or (earlier and earlier[-1].month_leads):
                continue
            end = bounds(ref, later)[0]
            start = add_months(end, -(point.day > later.day))
            if start != end and (month_end(start).day - point.day + later.day) > 21:
                if later.link == "to":
                    raise Unclear(f"Day {point.day} comes after {say(ref, end)}. Which dates do you mean?")
                start = end
            points[index] = replace(point, month=start.month, year=later.year and start.year)
        elif point.day and point.year is None and later.year and later.month is None:
            points[index] = replace(point, year=later.year)
        elif point.month and point.year is None and later.month and later.year:
            points[index] = replace(point, year=later.year - (0 < later.month - point.month + 12 <= 8))
    return points


def days(period: Period) -> list[date]:
    return [span.start + n * DAY for span in period.spans for n in range((span.end - span.start).days + 1)]


def in_halves(period: Period, part: Part) -> Period:
    """The same half of every day."""
    if any(span.part not in ("full", part) for span in period.spans):
        raise Unclear("Do you mean the morning or the afternoon?")
    return join((halves(day, day, part, part) for day in days(period)), period.loose)


def half_day(ref: Reference, period: Period) -> Period:
    if any(span.part == "full" for span in period.spans):
        raise Unclear("Which half of the day: morning or afternoon?")
    return period


def every(ref: Reference, weekday: int, block: Point) -> Period:
    """Each such weekday of a block. A booking has no use for those that have gone."""
    earliest = ref.today if ref.prefer == "future" else date.min
    return join(halves(day, day) for day in days(resolve(ref, [block])) if day.weekday() == weekday and day >= earliest)


def rather_than(ref: Reference, period: Period, points: list[Point]) -> Period:
    """One day in place of another ("Tuesday, not Monday"), or else an exception ("next week, not Monday")."""
    if period.start == period.end and period.start not in resolve(ref, points):
        return period
    return without(ref, period, points)


def without(ref: Reference, period: Period, points: list[Point]) -> Period:
    """A period less some of its days. A bare weekday is dropped from every week."""
    inside = replace(ref, today=period.start, prefer="future")
    if all(point.only_weekday for point in points):
        starts = [period.start + n * WEEK for n in range((period.end - period.start).days // 7 + 1)]
        cuts = []
        for group in _ranges(points):
            firsts = [on_or_after(start, group[0].weekday or 0) for start in starts]
            weekly = [resolve(ref, [replace(group[0], first=day), *group[1:]]) for day in firsts]
            cuts.append(join(piece for each in weekly for piece in stretches(each)))
    else:
        placed = [
            replace(point, first=on_or_after(period.start, point.weekday or 0))
            if point.only_weekday and point.link != "to"
            else point
            for point in points
        ]
        cuts = [resolve(ref if any(point.which for point in points) else inside, placed)]
    pieces = stretches(period)
    for cut in cuts:
        if not any(day in period for day in days(cut)):
            raise Unclear(f"{say(ref, cut.start, cut.end)} is not among those days. Which day should I leave out?")
        for start, end in stretches(cut):
            split = (piece for low, high in pieces for piece in ((low, min(high, start)), (max(low, end), high)))
            pieces = [(low, high) for low, high in split if low < high]
    return join(pieces, period.loose)


def _ranges(points: list[Point]) -> list[list[Point]]:
    groups: list[list[Point]] = []
    for point in points:
        if point.link == "to":
            groups[-1].append(point)
        else:
            groups.append([point])
    return groups
