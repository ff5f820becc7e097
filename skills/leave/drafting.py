"""From the leave that is asked for to the bookings that it comes to, before any rule is applied."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from uuid import uuid4

from planner import Ask, Option
from planner.text import listing, tr
from skills.core.days import read_period
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.policy.policy import Policy
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave.domain.booking import HALF, Half, Leave, halves
from skills.leave.refusals import checked_reason


@dataclass(frozen=True)
class Wish:
    """The leave that is asked for one person."""

    person: Person
    period: Period
    type: str
    reason: str | None = None
    given_up: set[Half] = field(default_factory=set)
    """The half days of the booking that it replaces."""


def type_named(at: Workplace, text: str) -> str:
    name = at.policies.type_named(text)
    if name:
        return name
    types = listing(at.policies.types, "or")
    question = tr('There is no "{type}" leave here. Do you mean {types}?', type=text[:40], types=types)
    raise Ask(question, about=text, options=[Option(type_name(name), name) for name in at.policies.types])


def read_leave_period(at: Workplace, when: str, type: str, calendar: Calendar, person: Person) -> Period:
    """Hours can be given only where the person's policy counts them on those days."""
    read = partial(read_period, at, when, "past" if at.policies.is_sickness(type) else "future", calendar, person)
    period = read(takes_hours=at.policies.counts_hours)
    if period.hours and at.policies.of(person, period.start).unit != "hours":
        return read(takes_hours=False)
    return period


def hours_per_day(policy: Policy) -> Decimal | None:
    """The value of `Leave.hours_per_day`."""
    return policy.hours_per_day if policy.unit == "hours" else None


def draft(at: Workplace, calendar: Calendar, wish: Wish, status: str = "pending") -> list[Leave]:
    """The bookings, without the days that the person does not work at either end."""
    policy = at.policies.of(wish.person, wish.period.start)
    listing_policy = policy if wish.type in policy.types else at.policies.of(wish.person, at.today)
    template = Leave(
        request=uuid4().hex,
        person_id=wish.person.id,
        type=wish.type,
        start=wish.period.start,
        end=wish.period.end,
        part="full",
        status=status,
        worked="",
        charged=listing_policy.kind(wish.type).spends_annual,
        reason=checked_reason(at, wish.reason),
        filed_by=at.caller.id,
        filed_on=at.today,
        hours=wish.period.hours,
        hours_per_day=hours_per_day(policy),
    )
    covered = halves(wish.period.spans)
    worked = partial(calendar.worked, wish.person)
    leaves = template.over(covered, worked)
    if all(leave.hours == leave.measure.amount(len(leave.working_halves) * HALF) for leave in leaves):
        return replace(template, hours=None).over(covered, worked)  # 8 hours of an 8-hour day are that day.
    return leaves
