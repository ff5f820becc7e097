"""One leave policy, whole. The defaults are the example company's."""

from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

from dateutil.relativedelta import relativedelta
from pydantic import Field, field_validator

from skills.core.policy.measure import Measure, Unit
from skills.core.policy.values import Amount, Cap, MonthDay, PolicyTable, TypeAllowance

ANNUAL = "annual"
DEFAULT = "default"
Accrual = Literal["upfront", "monthly", "semimonthly", "fortnightly"]


class CarryOver(PolicyTable):
    cap: Cap = Decimal(0)
    expires: MonthDay | None = None
    """The last day on which carried days can be taken."""
    warn_days: int = Field(30, ge=0)


class TenureStep(PolicyTable):
    years: int = Field(ge=1, le=80)
    extra: Amount


class LeaveType(PolicyTable):
    allowance: TypeAllowance = False
    """True spends annual leave, false has no limit, and a number is a balance of its own."""
    approval: bool | None = None
    private: bool = True
    """Colleagues read "away" in place of the type."""
    sickness: bool = False
    """It may be recorded afterwards, and gives back the leave that it covers."""
    earned: bool = False
    """People claim days of it, and their approver grants them."""
    working: bool = False
    """It is shown as working from home, and never as away."""
    paid: bool | None = None
    pro_rata: bool = True
    """Of a balance of its own, starters, leavers and part-timers get their share."""
    carry_over: CarryOver | None = None
    aliases: tuple[str, ...] = ()

    @property
    def needs_approval(self) -> bool:
        return not self.working if self.approval is None else self.approval

    @property
    def spends_annual(self) -> bool:
        return self.allowance is True

    @property
    def own_allowance(self) -> Decimal | None:
        """What it gives each year, if it has a balance of its own."""
        if isinstance(self.allowance, Decimal):
            return self.allowance
        return Decimal(0) if self.earned else None


_BUILT_IN_TYPES = {
    ANNUAL: LeaveType(allowance=True, aliases=("holiday", "vacation", "pto", "paid", "al")),
    "sick": LeaveType(approval=False, sickness=True, aliases=("sickness", "ill", "illness")),
    "unpaid": LeaveType(),
}
_UNLISTED = LeaveType()
_ALL_CARRIES = CarryOver(cap="all")
_NONE_CARRIES = CarryOver()


class Policy(PolicyTable):
    """Its amounts are in its own unit."""

    name: str = DEFAULT
    year_starts: MonthDay = "01-01"
    unit: Unit = "days"
    hours_per_day: Annotated[Decimal, Field(ge=1, le=24, decimal_places=2)] = Decimal(8)
    allowance: Amount = Decimal(25)
    """For full-timers whose roster row gives none."""
    tenure: tuple[TenureStep, ...] = ()
    accrual: Accrual = "upfront"
    balance_cap: Amount | None = None
    pro_rata: bool = True
    carry_over: CarryOver = CarryOver()
    remind_after_days: int = Field(2, ge=1)
    types: dict[str, LeaveType] = _BUILT_IN_TYPES

    @field_validator("year_starts")
    @classmethod
    def _in_every_month(cls, start: str) -> str:
        if int(start[3:]) > 28:
            raise ValueError("the leave year must start on the 28th of a month or earlier")
        return start

    @cached_property
    def measure(self) -> Measure:
        return Measure(self.unit, self.hours_per_day)

    def kind(self, name: str) -> LeaveType:
        """The rules of a stored type. One that the policy no longer lists stays private."""
        return self.types.get(name, _UNLISTED)

    def is_paid(self, type: str) -> bool:
        paid = self.kind(type).paid
        return "unpaid" not in type if paid is None else paid

    @cached_property
    def balances(self) -> list[str]:
        """Annual leave, and the types that have a balance of their own."""
        return [ANNUAL, *(name for name, kind in self.types.items() if kind.own_allowance is not None)]

    def balance_of(self, type: str) -> str | None:
        """The balance that a type spends, if it has a limit."""
        if self.kind(type).spends_annual:
            return ANNUAL
        return None if self.kind(type).own_allowance is None else type

    def carry_over_of(self, balance: str) -> CarryOver:
        """Time that was earned is kept, unless its type says otherwise."""
        if balance == ANNUAL:
            return self.carry_over
        kind = self.kind(balance)
        return kind.carry_over or (_ALL_CARRIES if kind.earned else _NONE_CARRIES)

    def first_day(self, year: int) -> date:
        return month_start(self.year_starts, year, 0)

    def last_day(self, year: int) -> date:
        return self.first_day(year + 1) - timedelta(1)

    def year_of(self, day: date) -> int:
        """The leave year of a day, by the calendar year in which it starts."""
        return day.year if day >= self.first_day(day.year) else day.year - 1

    def inherited_in(self, measure: Measure) -> dict[str, Any]:
        """Its settings, for a policy that builds on it and counts in this measure."""
        settings = self.model_dump(exclude_none=True)
        amounts = [(settings, "allowance"), (settings, "balance_cap"), (settings["carry_over"], "cap")]
        amounts += [(step, "extra") for step in settings["tenure"]]
        for kind in settings["types"].values():
            amounts += [(kind, "allowance"), (kind.get("carry_over", {}), "cap")]
        for table, key in amounts:
            if isinstance(table.get(key), Decimal):
                table[key] = measure.amount(self.measure.days(table[key]))
        return settings


def day_in(year: int, month_day: str) -> date:
    return date.fromisoformat(f"{year:04}-{month_day}")


@lru_cache(maxsize=4096)
def month_start(year_starts: str, year: int, month: int) -> date:
    """The first day of a leave year's month, counted from 0."""
    return day_in(year, year_starts) + relativedelta(months=month)
