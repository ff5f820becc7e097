"""What the leave functions give to a plan."""

from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal

from pydantic import Field

from planner import Result, Text
from planner.text import MODEL, tr
from skills.core.notices import Choice
from skills.core.people.person import Person
from skills.dates import DayPart
from skills.leave.domain.booking import Leave, halves, parts_by_day, total


class Booking(Result):
    person: Person
    start: date
    end: date
    days: Decimal
    status: str
    part: DayPart = Field("full", exclude=True)
    type: str = Field("", exclude=True)
    hours: Decimal | None = Field(None, exclude=True)
    details: Text = Field(exclude=True)
    """Its line without the person's name and the reason. It is as private as `text`."""
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text


def cancel_choice(booking: Booking) -> Choice:
    """The button that cancels one of the caller's own bookings."""
    when = f"{booking.start} to {booking.end}" if booking.part == "full" else f"{booking.start} {booking.part}"
    if booking.hours:
        when = f"{booking.hours} hours on {when}"
    return Choice(tr("Cancel leave"), "leave.cancel", {"when": when, "type": booking.type})


class Away(Result):
    person: Person
    start: date
    end: date
    back: date
    leaves: Sequence[Leave] = Field(exclude=True)
    details: Text = Field(exclude=True)

    def wording(self) -> Text:
        return Text(self.person.name, ": ", self.details)

    @property
    def is_whole(self) -> bool:
        """Whether it takes in at least one whole day."""
        return not self.leaves[0].hours and "full" in parts_by_day(halves(self.leaves)).values()

    def as_booking(self) -> Booking:
        """All that a colleague may know of these bookings."""
        return Booking(
            person=self.person,
            start=self.start,
            end=self.end,
            days=total(self.leaves),
            status="away",
            details=self.details,
            text=self.wording(),
        )


class Balance(Result):
    """In days, or in hours where the person's policy counts those."""

    left: Decimal | None
    """None for a type that has no limit."""
    taken: Decimal
    pending: Decimal
    sick: Decimal
    is_annual: bool = Field(exclude=True)
    allowed: Collection[str] = Field(exclude=True)
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def readers(self, field: str) -> Collection[str]:
        return [*self.allowed, MODEL] if self.is_annual and field != "sick" else self.allowed


class Cost(Result):
    """In the same unit as the person's `Balance`."""

    days: Decimal
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text


class Holiday(Result):
    day: date
    name: str
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text
