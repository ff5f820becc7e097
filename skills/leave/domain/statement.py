"""One person's balance in one leave year, line by line. Amounts are in days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from skills.core.policy.measure import Measure
from skills.dates import Span
from skills.leave.domain.earning import Rate


@dataclass(frozen=True)
class Earned:
    """The allowance at one rate, for so many months, half months or fortnights."""

    rate: Rate
    periods: int
    still_earning: bool
    since: date | None
    """Given if the year has more than one rate."""


@dataclass(frozen=True)
class OverTheCap:
    cap: Decimal


@dataclass(frozen=True)
class NotEmployed:
    pass


@dataclass(frozen=True)
class CarriedOver:
    from_year: int


@dataclass(frozen=True)
class Adjustment:
    """A row of `adjustments`."""

    year: int
    kind: str
    days: Decimal
    balance: str
    reason: str = ""
    day: date | None = None
    figure: Decimal | None = None


@dataclass(frozen=True)
class Granted:
    day: date


@dataclass(frozen=True)
class Spent:
    span: Span
    status: str


@dataclass(frozen=True)
class CarryOverLost:
    last_day: date


@dataclass(frozen=True)
class SettledOnLeaving:
    pass


LineCause = (
    Earned | OverTheCap | NotEmployed | CarriedOver | Adjustment | Granted | Spent | CarryOverLost | SettledOnLeaving
)


class StatementLine(NamedTuple):
    cause: LineCause
    days: Decimal


@dataclass(frozen=True)
class Statement:
    """The lines add up to what is left."""

    lines: Sequence[StatementLine]
    measure: Measure
    allowance: Decimal
    carried: Decimal
    taken: Decimal
    pending: Decimal
    expiring: Decimal
    """Carried days that will be lost unless they are taken in time."""
    accrues: bool

    @property
    def left(self) -> Decimal:
        return sum((line.days for line in self.lines), Decimal(0))
