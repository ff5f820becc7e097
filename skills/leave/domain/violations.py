"""The reasons that leave cannot be booked or cancelled. People with equal reasons are reported together."""

from dataclasses import dataclass
from decimal import Decimal

from skills.core.people.day_off import DayOff
from skills.core.policy.measure import Measure
from skills.dates import Period, Span
from skills.leave.domain.company_rules import Breach


@dataclass(frozen=True)
class LooseDates:
    """Such as a bare month."""

    period: Period


@dataclass(frozen=True)
class TooManyDays:
    most_days: int


@dataclass(frozen=True)
class TooFarAway:
    period: Period
    most_years: int


@dataclass(frozen=True)
class ReasonTooLong:
    most_characters: int


@dataclass(frozen=True)
class AlreadyPassed:
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class BeginsInThePast:
    spans: tuple[Span, ...]


RequestViolation = LooseDates | TooManyDays | TooFarAway | ReasonTooLong | AlreadyPassed | BeginsInThePast
"""It stops the request for everyone in it."""


@dataclass(frozen=True)
class NoWorkingDay:
    days_off: tuple[DayOff, ...]


@dataclass(frozen=True)
class AlreadyBooked:
    by_status: tuple[tuple[str, tuple[Span, ...]], ...]
    extends_sickness: bool


@dataclass(frozen=True)
class NoSuchType:
    """Their own policy lacks a type that another has."""

    type: str


@dataclass(frozen=True)
class TooManyHours:
    most: Decimal


@dataclass(frozen=True)
class NotEnoughLeft:
    balance: str
    year_name: str
    left: Decimal
    needed: Decimal
    measure: Measure


@dataclass(frozen=True)
class NeededForLaterYear:
    """Leave in a later year relies on these days being carried over."""

    year_name: str
    days: Decimal
    measure: Measure


@dataclass(frozen=True)
class BreaksRules:
    breaches: tuple[Breach, ...]
    nearest: tuple[tuple[Span, ...], ...] = ()
    """Other dates that would work."""


@dataclass(frozen=True)
class NoApprover:
    pass


@dataclass(frozen=True)
class NothingBooked:
    period: Period | None


@dataclass(frozen=True)
class NoWorkingDayBooked:
    period: Period | None


@dataclass(frozen=True)
class AlreadyBegun:
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class InShutdown:
    spans: tuple[Span, ...]


PersonViolation = (
    NoWorkingDay
    | NoSuchType
    | TooManyHours
    | BreaksRules
    | InShutdown
    | AlreadyBooked
    | NotEnoughLeft
    | NeededForLaterYear
    | NoApprover
    | NothingBooked
    | NoWorkingDayBooked
    | AlreadyBegun
)
"""One person is skipped, and the request goes ahead for the others."""

Violation = RequestViolation | PersonViolation
