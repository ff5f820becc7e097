"""A trigger: which events start an automation, and what its plan is told of one."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from planner import Result, Text
from planner.text import listing, tr
from planner.values import conceal, to_value
from skills import Person
from skills.core.days import describe_days
from skills.core.events import TriggerKind
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave.wording import day_count


class Trigger(BaseModel):
    kind: TriggerKind
    people: str | None = None
    """A plan that gives those whom it watches, so that "my team" follows the team. With none, it watches everyone."""
    type: str | None = None
    variable: str | None = None

    def is_private(self, at: Workplace) -> bool:
        """Whether it tells of things that only a person, their approver and HR may know."""
        return self.kind in _PRIVATE_KINDS or bool(self.type and at.policies.is_private(self.type))

    def wording(self) -> Text:
        whom = self._whom()
        leave = tr("{type} leave", type=type_name(self.type)) if self.type else tr("leave")
        match self.kind:
            case "leave.requested":
                return tr("when {leave} is requested for {whom}", leave=leave, whom=whom)
            case "leave.approved":
                return tr("when {leave} is approved or recorded for {whom}", leave=leave, whom=whom)
            case "leave.rejected":
                return tr("when {leave} is rejected for {whom}", leave=leave, whom=whom)
            case "leave.cancelled":
                return tr("when {leave} is cancelled for {whom}", leave=leave, whom=whom)
            case "person.added":
                return tr("when {whom} is added to the roster", whom=whom)
            case "person.left":
                return tr("when {whom} is given a last day", whom=whom)

    def _whom(self) -> str:
        if not self.people:
            return tr("anyone")
        match ast.parse(self.people).body:
            case [ast.Expr(value=ast.Constant(value="me"))]:
                return tr("you")
            case [ast.Expr(value=ast.Constant(value=str(words)))]:
                return words
            case [ast.Expr(value=ast.Call(func=ast.Attribute(attr="team" | "reports"), args=[], keywords=[]))]:
                return tr("someone in your team")
        return tr("one of the people whom it watches")


_PRIVATE_KINDS = ("leave.requested", "leave.rejected", "person.left")


class Happening(Result):
    """An event, as an automation's plan has it. For someone who joins or leaves, both dates are that day."""

    person: Person
    start: date
    end: date
    days: Decimal
    type: str
    """Empty for an owner who may not know it."""
    type_for: Collection[str] | None = Field(exclude=True)
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def readers(self, field: str) -> Collection[str] | None:
        return self.type_for if field == "type" else None


class _Booked(NamedTuple):
    type: str
    start: date
    end: date
    part: Any
    days: Decimal


@dataclass(frozen=True)
class Occurrence:
    """A stored event, with those who may know the details of its person's leave."""

    kind: TriggerKind
    person: Person
    facts: Mapping[str, Any]
    readers: Collection[str]

    def reaches(self, trigger: Trigger, owner: Collection[str], at: Workplace) -> bool:
        """Whether the trigger is for such an event, and its owner, given as the readers they count as, may see it."""
        if trigger.kind != self.kind or (trigger.type and not self._bookings(trigger)):
            return False
        return not self._is_private(trigger, at) or not set(owner).isdisjoint(self.readers)

    def value_for(self, trigger: Trigger, at: Workplace) -> Any:
        """If its very happening is private, then so is all that the plan makes of it."""
        value = to_value(self._leave(trigger, at) if "bookings" in self.facts else self._roster_change(at))
        return conceal(value, self.readers) if self._is_private(trigger, at) else value

    def _is_private(self, trigger: Trigger, at: Workplace) -> bool:
        """Colleagues know only who is away: not of claims, nor of a request that was withdrawn before its approval."""
        is_claim = any(booking.get("is_claim") for booking in self.facts.get("bookings", ()))
        was_unknown = self.kind == "leave.cancelled" and not self.facts.get("was_approved")
        return trigger.is_private(at) or is_claim or was_unknown

    def _bookings(self, trigger: Trigger) -> list[_Booked]:
        every = [_read_booking(booking) for booking in self.facts.get("bookings", ())]
        return [booking for booking in every if trigger.type in (None, booking.type)]

    def _leave(self, trigger: Trigger, at: Workplace) -> Happening:
        bookings = self._bookings(trigger)
        type = bookings[0].type
        days = sum((booking.days for booking in bookings), Decimal(0))
        dates = listing(describe_days(at, booking.start, booking.end, booking.part) for booking in bookings)
        if at.policies.is_working(type):
            what = tr("working from home, {dates} ({days})", dates=dates, days=day_count(days))
        else:
            what = tr("{type} leave, {dates} ({days})", type=type_name(type), dates=dates, days=day_count(days))
        is_private = at.policies.is_private(type)
        may_know = not is_private or not at.caller.counts_as.isdisjoint(self.readers)
        if is_private:
            public = tr("time off, {dates}", dates=dates)
            what = Text.private(what, self.readers, public) if may_know else public
        return Happening(
            person=self.person,
            start=min(booking.start for booking in bookings),
            end=max(booking.end for booking in bookings),
            days=days,
            type=type if may_know else "",
            type_for=self.readers if is_private else None,
            text=self._leave_news(what),
        )

    def _leave_news(self, leave: Text) -> Text:
        if self.kind == "leave.requested":
            return tr("{person} has requested {leave}.", person=self.person, leave=leave)
        if self.kind == "leave.rejected":
            return tr("Rejected for {person}: {leave}.", person=self.person, leave=leave)
        if self.kind == "leave.cancelled":
            return tr("Cancelled for {person}: {leave}.", person=self.person, leave=leave)
        return tr("{person}: {leave}.", person=self.person, leave=leave)

    def _roster_change(self, at: Workplace) -> Happening:
        if self.kind == "person.left":
            day = date.fromisoformat(self.facts["last_day"])
            text = tr("{person}'s last day is {day}.", person=self.person, day=describe_days(at, day))
        else:
            day = self.person.start_date or at.today
            who = f"{self.person} ({self.person.team})" if self.person.team else self.person.name
            text = tr("{person} is on the roster, starting {day}.", person=who, day=describe_days(at, day))
        return Happening(person=self.person, start=day, end=day, days=Decimal(0), type="", type_for=None, text=text)


def _read_booking(facts: Mapping[str, Any]) -> _Booked:
    start = date.fromisoformat(facts["start"])
    return _Booked(facts["type"], start, date.fromisoformat(facts["end"]), facts["part"], Decimal(str(facts["days"])))


def example_facts(trigger: Trigger, day: date, type: str) -> dict[str, Any]:
    """Those of an invented event, with which a card tries the block out."""
    if not trigger.kind.startswith("leave."):
        return {"last_day": str(day)}
    booking = {"type": trigger.type or type, "start": str(day), "end": str(day), "part": "full", "days": 1}
    return {"bookings": [booking], "was_approved": True}
