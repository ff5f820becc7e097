"""The same leave on other dates, nearest first."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice

from skills.dates import Span
from skills.leave.domain.booking import Leave, Worked, each_day, halves, parts_by_day, total, working_halves

REACH = timedelta(180)
"""How far from the dates that were asked for others are sought."""
_LONGEST_STRETCH = timedelta(800)


def shifted(request: Sequence[Leave], worked: Worked, earliest: date, direction: int) -> Iterator[list[Leave]]:
    """Later ones if `direction` is 1, and earlier if it is -1. Each costs what the request does.

    One stretch of leave moves a day at a time. Several move by whole weeks, so that Fridays stay Fridays.
    """
    step = 1 if len(request) == 1 else 7
    for distance in range(step, REACH.days + 1, step):
        shift = timedelta(direction * distance)
        if request[0].start + shift < earliest:
            return
        if len(request) == 1:
            wanted = _same_length(request[0], request[0].start + shift, worked)
        else:
            wanted = [Span(leave.start + shift, leave.end + shift, leave.part) for leave in request]
        moved = request[0].over(halves(wanted), worked)
        if moved and total(moved) == total(request):
            yield moved


def _same_length(leave: Leave, start: date, worked: Worked) -> list[Span]:
    if not worked(start):
        return []
    length = len(parts_by_day(working_halves([leave])))
    days = list(islice(filter(worked, each_day(start, start + _LONGEST_STRETCH)), length))
    return [Span(start, days[-1], leave.part)]
