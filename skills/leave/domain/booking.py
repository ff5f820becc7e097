"""A stored booking, and arithmetic on half days."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby, product

from skills.core.policy.measure import IN_DAYS, Measure
from skills.core.policy.rule import MANAGER
from skills.dates import DayPart, Span

Half = tuple[date, DayPart]
Worked = Callable[[date], DayPart | None]
"""The part of a day that is worked, if any."""
HALF = Decimal("0.5")
ZERO = Decimal(0)
LIVE = ("pending", "approved")
_MARKS: dict[DayPart | None, str] = {"full": "1", "am": "a", "pm": "p", None: "0"}
_PARTS = {mark: part for part, mark in _MARKS.items()}


def each_day(start: date, end: date) -> Iterator[date]:
    return (start + timedelta(offset) for offset in range((end - start).days + 1))


def days_in(spans: Iterable[Span]) -> list[date]:
    return [day for span in spans for day in each_day(span.start, span.end)]


def halves(spans: Iterable["Span | Leave"]) -> set[Half]:
    """Every half day that they cover, worked or not."""
    covered: set[Half] = set()
    for span in spans:
        parts: tuple[DayPart, ...] = ("am", "pm") if span.part == "full" else (span.part,)
        covered.update(product(each_day(span.start, span.end), parts))
    return covered


def spans(covered: Iterable[Half]) -> list[Span]:
    """The fewest spans that cover these half days."""
    found: list[Span] = []
    for day, part in parts_by_day(covered).items():
        if part == "full" and found and found[-1].part == "full" and found[-1].end + timedelta(1) == day:
            found[-1] = Span(found[-1].start, day)
        else:
            found.append(Span(day, day, part))
    return found


def parts_by_day(covered: Iterable[Half]) -> dict[date, DayPart]:
    """In date order. Its `get` serves as `Worked`."""
    by_day: dict[date, DayPart] = {}
    for day, group in groupby(sorted(covered), lambda half: half[0]):
        parts = [part for _, part in group]
        by_day[day] = parts[0] if len(parts) == 1 else "full"
    return by_day


@dataclass(frozen=True)
class Leave:
    """A row of `bookings`."""

    request: str
    person_id: int
    type: str
    start: date
    end: date
    part: DayPart
    status: str
    worked: str
    charged: bool
    reason: str | None = None
    filed_by: int | None = None
    filed_on: date | None = None
    asked_id: int | None = None
    asked_on: date | None = None
    wished_start: date | None = None
    wished_end: date | None = None
    displaced_by: str | None = None
    displaced_from: str | None = None
    hours: Decimal | None = None
    hours_per_day: Decimal | None = None
    claimed: Decimal | None = None
    steps: str | None = None
    compulsory: bool = False
    id: int | None = None

    @property
    def wished(self) -> Span:
        """The dates as they were asked for, with the days not worked at each end."""
        return Span(self.wished_start or self.start, self.wished_end or self.end, self.part)

    @property
    def working_halves(self) -> set[Half]:
        worked = []
        for day, mark in zip(each_day(self.start, self.end), self.worked, strict=True):
            part = _PARTS[mark]
            if part:
                worked.append(Span(day, day, self.part if part == "full" else part))
        return halves(worked)

    @property
    def measure(self) -> Measure:
        """That of the policy under which it was booked."""
        return Measure("hours", self.hours_per_day) if self.hours_per_day else IN_DAYS

    @property
    def steps_left(self) -> list[str]:
        """Who has yet to approve it, in order, while it is pending."""
        return self.steps.split(",") if self.steps else [MANAGER]

    @property
    def step(self) -> str:
        return self.steps_left[0]

    def days(self, start: date = date.min, end: date = date.max) -> Decimal:
        """The working days in it, or in the part of it between two dates."""
        first = max((start - self.start).days, 0)
        after_last = max((end - self.start).days + 1, 0)
        counted = self.worked[first:after_last]
        whole = counted.count("1")
        partial = len(counted) - whole - counted.count("0")
        days = Decimal(whole) if self.part == "full" else whole * HALF
        if partial:
            days += partial * HALF
        return min(days, self.measure.days(self.hours)) if self.hours else days

    def over(self, covered: Iterable[Half], worked: Worked | None = None) -> list["Leave"]:
        """New bookings like this one over some half days, less the days not worked at each end.

        Hours are booked a day at a time.
        """
        worked = worked or parts_by_day(self.working_halves).get
        wanted = [Span(day, day, part) for day, part in parts_by_day(covered).items()] if self.hours else spans(covered)
        pieces = []
        for span in wanted:
            all_marks = marks(span, worked)
            inner_marks = all_marks.strip("0")
            if not inner_marks:
                continue
            start = span.start + timedelta(all_marks.index(inner_marks))
            piece = replace(
                self,
                id=None,
                start=start,
                end=start + timedelta(len(inner_marks) - 1),
                part=span.part,
                worked=inner_marks,
                wished_start=span.start,
                wished_end=span.end,
            )
            pieces.append(piece)
        return pieces


Cut = tuple[Leave, set[Half]]
"""Some half days of a booking."""


def marks(span: Span, worked: Worked) -> str:
    """The value of `Leave.worked`: for each day, 1 if all that is booked is worked, a or p for one half, else 0."""
    parts = map(worked, each_day(span.start, span.end))
    if span.part == "full":
        return "".join(_MARKS[part] for part in parts)
    return "".join("1" if part in ("full", span.part) else "0" for part in parts)


def total(leaves: Iterable[Leave], start: date = date.min, end: date = date.max) -> Decimal:
    return sum((leave.days(start, end) for leave in leaves), ZERO)


def working_halves(leaves: Iterable[Leave]) -> set[Half]:
    return {half for leave in leaves for half in leave.working_halves}


def spans_of(leaves: Iterable[Leave]) -> tuple[Span, ...]:
    return tuple(Span(leave.start, leave.end, leave.part) for leave in leaves)


def with_status(leaves: Iterable[Leave], status: str) -> list[Leave]:
    return [leave for leave in leaves if leave.status == status]


def overlapping(leaves: Iterable[Leave], covered: set[Half]) -> list[Leave]:
    if not covered:
        return []
    first, _ = min(covered)
    last, _ = max(covered)
    return [leave for leave in leaves if leave.start <= last and leave.end >= first and halves([leave]) & covered]


def by_request(leaves: Iterable[Leave]) -> list[list[Leave]]:
    """The bookings that share a request and a status."""
    requests: dict[tuple[str, str], list[Leave]] = {}
    for leave in leaves:
        requests.setdefault((leave.request, leave.status), []).append(leave)
    return list(requests.values())
