"""All that goes into and out of one balance in one leave year. Amounts are in days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from skills.core.policy.years import LeaveYears
from skills.dates import Span
from skills.leave.domain.booking import ZERO, Leave, total, with_status
from skills.leave.domain.earning import Instalment, instalments, rate_on
from skills.leave.domain.statement import (
    Adjustment,
    CarriedOver,
    CarryOverLost,
    Earned,
    Granted,
    NotEmployed,
    OverTheCap,
    SettledOnLeaving,
    Spent,
    Statement,
    StatementLine,
)

_DAY = timedelta(1)


@dataclass(frozen=True)
class Ledger:
    years: LeaveYears
    year: int
    balance: str
    first: date
    last: date
    carried: Decimal
    adjustments: Sequence[Adjustment]
    claims: Sequence[Leave]
    """Those that were granted."""
    leaves: Sequence[Leave]
    """Pending and approved."""

    def statement(self, on: date) -> Statement:
        """The year as it stands on a day. Leave booked for later in the year counts as spent."""
        # A year that has not begun is shown whole.
        earned_by = on if on >= self.first else self.last
        earned = self._earned_lines(earned_by)
        lines = list(earned)
        if self.carried:
            lines.append(StatementLine(CarriedOver(self.year - 1), self.carried))
        lines += [StatementLine(adjustment, adjustment.days) for adjustment in self.adjustments]
        lines += [StatementLine(Granted(claim.start), claim.claimed or ZERO) for claim in self.claims]
        for leave in self.leaves:
            within_year = Span(max(leave.start, self.first), min(leave.end, self.last), leave.part)
            lines.append(StatementLine(Spent(within_year, leave.status), -leave.days(self.first, self.last)))
        lost = self._lost_by(on)
        if self._expiry and lost:
            lines.append(StatementLine(CarryOverLost(self._expiry), -lost))
        if self._rehired and on >= self._rehired and self._final_balance:
            lines.append(StatementLine(SettledOnLeaving(), -self._final_balance))
        return Statement(
            lines=lines,
            measure=self.years.policy_on(self.years.nearest_in(self.year, on)).measure,
            allowance=sum((line.days for line in earned), ZERO),
            carried=self.carried,
            taken=total(with_status(self.leaves, "approved"), self.first, self.last),
            pending=total(with_status(self.leaves, "pending"), self.first, self.last),
            expiring=self._unspent_carry - lost,
            accrues=any(instalment.due > self.first for instalment in self._instalments),
        )

    def margins(self) -> list[Decimal]:
        """What is left at the end of the year and, where leave accrues, on the eve of each instalment."""
        eves = {instalment.due - _DAY for instalment in self._instalments if instalment.due > self.first}
        margins = [self.left_on(day) for day in (self.last + _DAY, *sorted(eves))]
        if self._rehired:
            margins.append(self._final_balance)
        return [round(margin, 4) for margin in margins]

    def left_on(self, day: date) -> Decimal:
        """At the end of that day, before any leave that is booked for later."""
        earned = sum((days for instalment, days in self._credits if instalment.due <= day), ZERO)
        adjusted = sum((adjustment.days for adjustment in self.adjustments), ZERO)
        granted = sum((claim.claimed or ZERO for claim in self.claims), ZERO)
        spent = total(self.leaves, self.first, min(day, self.last))
        settled = self._final_balance if self._rehired and day >= self._rehired else ZERO
        return self.carried + earned + adjusted + granted - spent - self._lost_by(day) - settled

    @cached_property
    def _rehired(self) -> date | None:
        """The day in this year on which the balance starts afresh. One that is not pro rata is for the whole year."""
        starts = [spell.first for spell in self.years.person.spells[1:] if self.first < spell.first <= self.last]
        return starts[-1] if starts and all(instalment.rate.pro_rata for instalment in self._instalments) else None

    @cached_property
    def _final_balance(self) -> Decimal:
        """What the employment before a rehire ended with."""
        assert self._rehired
        earned = sum((days for instalment, days in self._credits if instalment.starts < self._rehired), ZERO)
        granted = sum((claim.claimed or ZERO for claim in self.claims if claim.start < self._rehired), ZERO)
        return earned + granted + self._unearned_before(self._rehired)

    @cached_property
    def _instalments(self) -> Sequence[Instalment]:
        return instalments(self.years, self.year, self.balance)

    @cached_property
    def _credits(self) -> list[tuple[Instalment, Decimal]]:
        """What each instalment adds, which is no more than takes the balance of that morning to its cap."""
        credits = []
        earned = ZERO
        rehired = self._rehired
        for instalment in self._instalments:
            if rehired and instalment.starts >= rehired:
                earned = -self._unearned_before(rehired)
                rehired = None
            days = instalment.days
            if instalment.rate.cap is not None:
                room = instalment.rate.cap - earned - self._unearned_before(instalment.due)
                days = min(days, max(room, ZERO))
            credits.append((instalment, days))
            earned += days
        return credits

    def _unearned_before(self, day: date) -> Decimal:
        """The balance on that morning, without this year's instalments."""
        made = [entry.days for entry in self.adjustments if entry.day is None or entry.day < day]
        return self.carried + sum(made, ZERO) - total(self.leaves, self.first, day - _DAY) - self._lost_by(day)

    @cached_property
    def _expiry(self) -> date | None:
        return self.years.expiry(self.year, self.balance) if self.carried else None

    @cached_property
    def _unspent_carry(self) -> Decimal:
        """Carried days are spent first."""
        if not self._expiry or (self._rehired and self._rehired <= self._expiry):
            return ZERO
        return max(self.carried - total(self.leaves, self.first, self._expiry), ZERO)

    def _lost_by(self, day: date) -> Decimal:
        return self._unspent_carry if self._expiry and day > self._expiry else ZERO

    def _earned_lines(self, by: date) -> list[StatementLine]:
        """A line for each rate, and one for what a cap held back."""
        if not self.years.person.is_employed_between(self.first, self.last):
            return [StatementLine(NotEmployed(), ZERO)]
        if not self._instalments:
            rate = rate_on(self.years, self.last, self.year, self.balance)
            return [StatementLine(Earned(rate, 0, still_earning=False, since=None), ZERO)]
        runs = [(rate, list(run)) for rate, run in groupby(self._instalments, lambda instalment: instalment.rate)]
        lines = []
        for rate, run in [(rate, run) for rate, run in runs if rate.days] or runs:
            due = [instalment for instalment in run if instalment.due <= by]
            cause = Earned(rate, len(due), len(due) < len(run), run[0].starts if len(runs) > 1 else None)
            lines.append(StatementLine(cause, sum((instalment.days for instalment in due), ZERO)))
        capped = [(paid, days) for paid, days in self._credits if paid.due <= by and days != paid.days]
        if capped:
            held_back = sum((instalment.days - days for instalment, days in capped), ZERO)
            last_capped, _ = capped[-1]
            lines.append(StatementLine(OverTheCap(last_capped.rate.cap or ZERO), -held_back))
        return lines
