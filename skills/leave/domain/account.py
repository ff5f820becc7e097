"""One person's balances, year by year. Amounts are in days."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.policy.years import LeaveYears
from skills.leave.domain.booking import ZERO, Leave, total, with_status
from skills.leave.domain.ledger import Ledger
from skills.leave.domain.statement import Adjustment, Statement

CLAIMED_WITHIN = timedelta(366)
"""How long after the work a claim can be made."""
_DAY = timedelta(1)


class Shortfall(NamedTuple):
    year: int
    days: Decimal


@dataclass(frozen=True)
class Account:
    years: LeaveYears
    adjustments: Sequence[Adjustment] = ()
    leaves: Sequence[Leave] = ()
    """Pending and approved."""
    claims: Sequence[Leave] = ()
    """The same, of claims."""
    _ledgers: dict[tuple[int, str], Ledger] = field(default_factory=dict, init=False, compare=False)

    @property
    def person(self) -> Person:
        return self.years.person

    def statement(self, year: int, on: date, balance: str = ANNUAL) -> Statement:
        return self.ledger(year, balance).statement(on)

    def ledger(self, year: int, balance: str = ANNUAL) -> Ledger:
        if (year, balance) not in self._ledgers:
            self._ledgers[year, balance] = self._make_ledger(year, balance)
        return self._ledgers[year, balance]

    def sick_days(self, year: int) -> Decimal:
        sick = [leave for leave in self.leaves if self.years.policies.is_sickness(leave.type)]
        return total(sick, self.years.first_day(year), self.years.last_day(year))

    def balance_of(self, leave: Leave) -> str | None:
        """The balance that a booking spends, if any."""
        if leave.charged:
            return ANNUAL
        return None if self.years.policy_on(leave.start).kind(leave.type).own_allowance is None else leave.type

    def imported(self, year: int, balance: str) -> list[Adjustment]:
        """The opening and carried figures that a file gave."""
        of_the_year = [entry for entry in self.adjustments if (entry.year, entry.balance) == (year, balance)]
        return [entry for entry in of_the_year if entry.kind != "manual"]

    def with_leaves(self, new: Sequence[Leave]) -> "Account":
        return replace(self, leaves=[*self.leaves, *new])

    def overdrawn_by(self, new: Sequence[Leave]) -> Shortfall | None:
        """If new bookings of one type cannot be afforded: the first year that runs short, and by how many days.

        Later years count too, as they may already rely on days that would have been carried into them.
        """
        balance = self.balance_of(new[0]) if new else None
        if not balance:
            return None
        after = self.with_leaves(new)
        first_year = self.years.year_of(min(leave.start for leave in new))
        last_year = self.years.year_of(max(leave.end for leave in after.leaves))
        for year in range(first_year, last_year + 1):
            margins = after.ledger(year, balance).margins()
            if min(margins) >= 0:
                continue
            # An overdraft that was there already is not held against the new leave.
            margins_before = self.ledger(year, balance).margins()
            short = max(min(before, ZERO) - margin for before, margin in zip(margins_before, margins, strict=True))
            if short > 0:
                return Shortfall(year, short)
        return None

    def _make_ledger(self, year: int, balance: str) -> Ledger:
        first = self.years.first_day(year)
        last = self.years.last_day(year)
        adjustments = [entry for entry in self.adjustments if entry.year == year and entry.balance == balance]
        imported = [entry.days for entry in adjustments if entry.kind == "carried"]
        granted = with_status(self.claims, "approved")
        leaves = [leave for leave in self.leaves if leave.start <= last and leave.end >= first]
        return Ledger(
            years=self.years,
            year=year,
            balance=balance,
            first=first,
            last=last,
            carried=sum(imported, ZERO) if imported else self._carried_into(year, balance),
            adjustments=[entry for entry in adjustments if entry.kind != "carried"],
            claims=[claim for claim in granted if claim.type == balance and first <= claim.start <= last],
            leaves=[leave for leave in leaves if self.balance_of(leave) == balance],
        )

    def _carried_into(self, year: int, balance: str) -> Decimal:
        """Nothing carries from before they were imported, or from one employment to the next."""
        person = self.person
        first = self.years.first_day(year)
        policy = self.years.policy_on(first)
        cap = policy.carry_over_of(balance).cap
        if not cap or year <= self._first_year(balance):
            return ZERO
        if person.former_spells and not person.is_employed_on(first - _DAY):
            return ZERO
        left = max(self.ledger(year - 1, balance).left_on(first), ZERO)
        return left if cap == "all" else min(left, policy.measure.days(cap))

    def _first_year(self, balance: str) -> int:
        """Work can be claimed for a day before they were imported."""
        claimed_on = [claim.start for claim in self.claims if claim.type == balance]
        return self.years.year_of(min([self.person.added_on, *claimed_on]))
