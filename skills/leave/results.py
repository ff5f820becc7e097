"""What the leave functions give to a plan."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from decimal import Decimal

from pydantic import Field

from planner import Result, Text
from planner.text import Cell, tr
from skills.core.notices import Choice
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS, Measure, Unit
from skills.core.policy.type_names import type_name
from skills.dates import DayPart
from skills.leave.domain.booking import Leave, halves, parts_by_day, total
from skills.leave.wording import status_name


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

    def cells(self) -> Mapping[str, Cell]:
        return {
            tr("Person"): self.person.name,
            tr("Team"): self.person.team,
            tr("From"): self.start,
            tr("To"): self.end,
            tr("Days"): IN_DAYS.amount(self.days),
            tr("Type"): type_name(self.type),
            tr("Status"): status_name(self.status) if self.type else tr("away"),
        }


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

    def cells(self) -> Mapping[str, Cell]:
        return {tr("Person"): self.person.name, tr("Team"): self.person.team, tr("When"): self.details}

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

    person: Person
    left: Decimal | None
    """None for a type that has no limit."""
    taken: Decimal
    pending: Decimal
    sick: Decimal | None
    """None for a caller who may see only annual leave."""
    unit: Unit
    days_left: Decimal | None
    """`left` in days, whatever the unit."""
    figures_for: Collection[str] = Field(exclude=True)
    sickness_for: Collection[str] = Field(exclude=True)
    shows_unit: bool = Field(exclude=True)
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def cells(self) -> Mapping[str, Cell]:
        cells: dict[str, Cell] = {
            tr("Person"): self.person.name,
            tr("Left"): self.left,
            tr("Taken"): self.taken,
            tr("Pending"): self.pending,
        }
        if self.shows_unit:
            cells[tr("Unit")] = Measure(self.unit).name
        return cells | {tr("Team"): self.person.team}

    def refusal(self, field: str) -> str | None:
        if field == "sick" and self.sick is None:
            return tr("{person}'s sickness is only for them, their approver and HR.", person=self.person)
        return None

    def readers(self, field: str) -> Collection[str] | None:
        if field in ("person", "unit"):
            return None
        return self.sickness_for if field == "sick" else self.figures_for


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
