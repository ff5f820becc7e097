"""What a booking comes to under a new working pattern or new holidays."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from skills.dates import Span
from skills.leave.domain.booking import Half, Leave, Worked, halves, marks, parts_by_day


def recounted(leave: Leave, worked: Worked, taken: set[Half], is_open: Callable[[date], bool]) -> Leave:
    """The booking grows to any day that was asked for and is now worked, unless another booking has `taken` it.

    Days that are not open stay as they were.
    """
    before = leave.working_halves
    counted = {(day, part) for day, part in before if not is_open(day)}
    for day, part in halves([leave.wished]) - (taken - before):
        if is_open(day) and worked(day) in ("full", part):
            counted.add((day, part))
    by_day = parts_by_day(counted)
    span = Span(min([leave.start, *by_day]), max([leave.end, *by_day]), leave.part)
    return replace(leave, start=span.start, end=span.end, worked=marks(span, by_day.get))
