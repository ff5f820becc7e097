"""The rules for booking leave.

To add one, write a function of a `Proposal` and list it in `RULES`. What it returns goes in `violations`,
and is worded in `skills.leave.refusals`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from skills.core.people.day_off import DayOff
from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.dates import Period, Span
from skills.leave.domain import company_rules, violations
from skills.leave.domain.account import Account
from skills.leave.domain.alternatives import shifted
from skills.leave.domain.booking import (
    HALF,
    ZERO,
    Leave,
    Worked,
    halves,
    spans_of,
    total,
    with_status,
    working_halves,
)
from skills.leave.domain.company_rules import Breach, Cover
from skills.leave.domain.displacement import clashes
from skills.leave.domain.violations import RequestViolation, Violation

MAX_DAYS = 550
MAX_YEARS_AWAY = 3
MAX_REASON = 500


def period_violation(period: Period, today: date) -> RequestViolation | None:
    """The limits on any dates that are to be changed, whoever they are for."""
    if period.loose:
        return violations.LooseDates(period)
    if (period.end - period.start).days >= MAX_DAYS:
        return violations.TooManyDays(MAX_DAYS)
    if max(period.end - today, today - period.start) > timedelta(366 * MAX_YEARS_AWAY):
        return violations.TooFarAway(period, MAX_YEARS_AWAY)
    return None


def reason_violation(reason: str) -> RequestViolation | None:
    return violations.ReasonTooLong(MAX_REASON) if len(reason) > MAX_REASON else None


@dataclass(frozen=True)
class Proposal:
    """One person's new bookings, with all that the rules judge them by."""

    leaves: Sequence[Leave]
    """In date order."""
    days_off: tuple[DayOff, ...]
    """If the dates come to no booking at all, the reasons."""
    account: Account
    cover: Cover
    today: date
    """A day has passed once it is over both for the person and for whoever files."""
    filed_by_hr: bool
    may_overdraw: bool
    may_break_rules: bool
    """The company's rules only warn whoever files it."""
    has_approver: bool

    @property
    def person(self) -> Person:
        return self.account.person

    @property
    def policies(self) -> Policies:
        return self.account.years.policies

    @property
    def is_sickness(self) -> bool:
        return self.policies.is_sickness(self.leaves[0].type)

    @property
    def breaches(self) -> tuple[Breach, ...]:
        return company_rules.breaches(self.policies, self.person, self.leaves, self.today, self.cover)


def must_have_a_working_day(proposal: Proposal) -> Violation | None:
    return None if proposal.leaves else violations.NoWorkingDay(proposal.days_off)


def must_be_in_their_policy(proposal: Proposal) -> Violation | None:
    """Past years may have had fewer types, so today's policy will do for a day that has passed."""
    for leave in proposal.leaves:
        for day in (leave.start, leave.end):
            policies = [proposal.policies.of(proposal.person, when) for when in (day, max(day, proposal.today))]
            if not any(leave.type in policy.types for policy in policies):
                return violations.NoSuchType(leave.type)
    return None


def hours_must_fit_the_day(proposal: Proposal) -> Violation | None:
    for leave in proposal.leaves:
        most = leave.measure.amount(len(leave.working_halves) * HALF)
        if leave.hours and leave.hours > most:
            return violations.TooManyHours(most)
    return None


def must_not_have_passed(proposal: Proposal) -> Violation | None:
    if proposal.is_sickness or proposal.filed_by_hr:
        return None
    if proposal.leaves[-1].end < proposal.today:
        return violations.AlreadyPassed(spans_of(proposal.leaves))
    if proposal.leaves[0].start < proposal.today:
        return violations.BeginsInThePast(spans_of(proposal.leaves))
    return None


def must_not_overlap(proposal: Proposal) -> Violation | None:
    blocking = clashes(proposal.policies, proposal.leaves, proposal.account.leaves)
    if not blocking:
        return None
    extends_sickness = proposal.is_sickness and not working_halves(proposal.leaves) <= halves(blocking)
    statuses = dict.fromkeys(leave.status for leave in blocking)
    by_status = tuple((status, spans_of(with_status(blocking, status))) for status in statuses)
    return violations.AlreadyBooked(by_status, extends_sickness)


def must_fit_the_balance(proposal: Proposal) -> Violation | None:
    """Sickness past its balance is recorded all the same."""
    account = proposal.account
    shortfall = None if proposal.may_overdraw or proposal.is_sickness else account.overdrawn_by(proposal.leaves)
    if not shortfall:
        return None
    first = proposal.leaves[0]
    year_name = account.years.name(shortfall.year)
    needed = total(proposal.leaves, account.years.first_day(shortfall.year), account.years.last_day(shortfall.year))
    if not needed:
        return violations.NeededForLaterYear(year_name, shortfall.days, first.measure)
    left = max(needed - shortfall.days, ZERO)
    return violations.NotEnoughLeft(account.balance_of(first) or first.type, year_name, left, needed, first.measure)


def must_keep_the_companys_rules(proposal: Proposal) -> Violation | None:
    breaches = () if proposal.may_break_rules else proposal.breaches
    return violations.BreaksRules(breaches) if breaches else None


def must_have_an_approver(proposal: Proposal) -> Violation | None:
    if with_status(proposal.leaves, "pending") and not proposal.has_approver:
        return violations.NoApprover()
    return None


RULES: Sequence[Callable[[Proposal], Violation | None]] = (
    must_have_a_working_day,  # first, so that the others can count on there being a booking
    must_be_in_their_policy,
    hours_must_fit_the_day,
    must_not_have_passed,
    must_not_overlap,
    must_fit_the_balance,
    must_have_an_approver,
    must_keep_the_companys_rules,
)


def first_violation(proposal: Proposal) -> Violation | None:
    for rule in RULES:
        violation = rule(proposal)
        if violation:
            return violation
    return None


def nearest_allowed(proposal: Proposal, worked: Worked) -> tuple[tuple[Span, ...], ...]:
    """The nearest dates before and after those asked for that break no rule, as far as there are any."""
    found = []
    for direction in (-1, 1):
        for leaves in shifted(proposal.leaves, worked, proposal.today + timedelta(1), direction):
            other = replace(proposal, leaves=leaves)
            if not other.breaches and not first_violation(other):
                found.append(spans_of(leaves))
                break
    return tuple(found)
