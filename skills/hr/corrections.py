"""Correcting balances, and past leave."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from planner import PRIVATE, Ask, Option, Refuse, Results, Text
from planner.language import call_source
from planner.text import lines, listing, tr
from skills.core.arguments.types import When, Who
from skills.core.days import read_period
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.policy.measure import Measure, Unit
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.hr.events import BalanceAdjusted, LeaveCorrected
from skills.hr.recording import about_each, checked_year, require_someone, required_reason, whom_to_tell
from skills.leave import cancelling, filing, store
from skills.leave.approvers import lock_with_approvers
from skills.leave.domain.booking import halves, overlapping
from skills.leave.domain.statement import Adjustment
from skills.leave.drafting import Wish, type_named
from skills.leave.refusals import check_period
from skills.leave.report import report
from skills.leave.results import Booking
from skills.leave.wording import describe_period


async def adjust(
    person: Who,
    days: Annotated[Decimal, Field(ge=-366, le=366, decimal_places=2)],
    reason: Annotated[str, PRIVATE],
    at: Workplace,
    year: int | None = None,
    type: Annotated[str, PRIVATE] = ANNUAL,
    unit: Unit = "days",
) -> Text:
    """Add days to people's leave balances, or deduct them with a negative number."""
    if not days:
        raise Ask(tr("How many days should I add or deduct?"), parameter="days")
    require_someone(person)
    await at.roster.lock(person)
    reason = required_reason(at, reason)
    type = type_named(at, type)
    made = [await _adjustment(at, one, days, unit, reason, year, type) for one in person]
    await store.add_adjustments(at, [(event.person.id, event.adjustment) for event in made])
    for event in made:
        at.emit(event)
    opposite = {"days": float(-days), "reason": f"undone: {reason}", "year": year, "type": type, "unit": unit}
    at.undo = call_source("hr.adjust", {"person": [one.email for one in person]} | opposite)
    return about_each([event.audit_entry() for event in made], person)


async def deduct(
    person: Who,
    days: Annotated[Decimal, Field(gt=0, le=366, decimal_places=2)],
    reason: Annotated[str, PRIVATE],
    at: Workplace,
) -> Text:
    """Take days off people's annual leave balances."""
    return await adjust(person, -days, reason, at)


async def _adjustment(
    at: Workplace, person: Person, days: Decimal, unit: Unit, reason: str, year: int | None, type: str
) -> BalanceAdjusted:
    years = at.years(person)
    year = checked_year(at, person, year)
    policy = years.policy_on(years.nearest_in(year, at.today))
    balance = ANNUAL if type == ANNUAL else policy.balance_of(type)
    if not balance:
        question = tr("Which balance of {person}'s: {types}?", person=person, types=listing(policy.balances, "or"))
        raise Ask(question, parameter="type", options=[Option(name, name) for name in policy.balances])
    if unit == "hours" and policy.unit != "hours":
        raise Refuse(tr("{person}'s leave is counted in days, so please give it in days.", person=person))
    given = Measure(unit, policy.hours_per_day)
    adjustment = Adjustment(year, "manual", round(given.days(days), 6), balance, reason, at.today)
    amount = given.describe(abs(adjustment.days))
    if unit != policy.unit:
        amount = Text(amount, " (", policy.measure.describe(abs(adjustment.days)), ")")
    return BalanceAdjusted(person, at.caller, await whom_to_tell(at, person), adjustment, amount, years.name(year))


async def correct(person: Person, when: When, reason: str, at: Workplace, type: str | None = None) -> list[Booking]:
    """Correct past leave: make those days the given type, or with no type, days worked."""
    approvers, persons = await lock_with_approvers(at, [person])
    calendar = await Calendar.load(at.db, [person])
    reason = required_reason(at, reason)
    takes_hours = bool(type) and at.policies.of(person, at.today).unit == "hours"
    period = read_period(at, when, "past", calendar, person, takes_hours)
    check_period(at, period)
    if period.end > person.day_at(at.now):
        raise Refuse(tr("A correction is for days up to today. For later days, book, move or cancel the leave."))
    covered = halves(period.spans)
    booked = await store.leaves_of(at, [person], period.start, period.end)
    wrong = overlapping(booked[person.id], covered)
    if not wrong and not type:
        dates = describe_period(at, period)
        raise Refuse(tr("{person} has no leave on {dates}. To add some, give its type.", person=person, dates=dates))

    changed = await cancelling.withdraw(approvers, persons, [(leave, covered) for leave in wrong])
    if type:
        wish = Wish(person, period, type_named(at, type), reason)
        # Nobody approves their own leave, so HR's correction of their own is a request like any other.
        added = await filing.book(approvers, calendar, [wish], is_correction=person.id != at.caller.id)
        changed = [*changed, *added.leaves]
    at.emit(LeaveCorrected(person, period, describe_period(at, period), reason))
    note = Text.private(tr("Correction: {reason}", reason=reason), approvers.readers(person))
    found = report(approvers, persons, changed, reasons=False)
    return Results(found, lines([found.text, note]))
