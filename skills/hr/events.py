"""The changes that HR makes, with the audit entry and the notice that follow from each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from planner import Text
from planner.text import listing, tr
from skills.core.events import Event
from skills.core.notices import Notice
from skills.core.people.calendar import EVERYWHERE
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.dates import Period
from skills.leave.domain.statement import Adjustment


@dataclass(frozen=True)
class BalanceAdjusted(Event):
    kind: ClassVar[str] = "balance.adjusted"
    person: Person
    actor: Person
    told: Person | None
    adjustment: Adjustment
    amount: Text
    year_name: str

    def facts(self) -> Mapping[str, Any]:
        return {"days": float(self.adjustment.days), "year": self.adjustment.year, "type": self.adjustment.balance}

    def audit_entry(self) -> Text:
        adjustment = self.adjustment
        days = self.amount
        if adjustment.balance != ANNUAL:
            days = tr("{days} of {type} leave", days=days, type=type_name(adjustment.balance))
        values = {"days": days, "person": self.person, "year": self.year_name, "reason": adjustment.reason}
        if adjustment.days > 0:
            return tr("{days} added to {person}'s balance for {year}: {reason}", **values)
        return tr("{days} taken from {person}'s balance for {year}: {reason}", **values)

    def notices(self) -> Iterator[Notice]:
        if self.told:
            yield Notice(self.told, tr("A change by {actor}. {change}", actor=self.actor, change=self.audit_entry()))


@dataclass(frozen=True)
class LeaveCorrected(Event):
    """The bookings that it cancelled and added have events of their own, which tell the person."""

    kind: ClassVar[str] = "leave.corrected"
    period: Period
    dates: Text
    reason: str

    def facts(self) -> Mapping[str, Any]:
        return {"start": self.period.start.isoformat(), "end": self.period.end.isoformat()}

    def audit_entry(self) -> Text:
        return tr("Corrected {dates}: {reason}", dates=self.dates, reason=self.reason)


@dataclass(frozen=True)
class HolidayEvent(Event, ABC):
    regions: Sequence[str]
    days: Sequence[date]
    dates: Text

    def facts(self) -> Mapping[str, Any]:
        return {"regions": list(self.regions), "days": [day.isoformat() for day in self.days]}

    @abstractmethod
    def audit_entry(self) -> Text: ...

    def _where(self) -> Text:
        return tr("every region") if EVERYWHERE in self.regions else listing(self.regions)


@dataclass(frozen=True)
class HolidayAdded(HolidayEvent):
    kind: ClassVar[str] = "holiday.added"
    name: str

    def audit_entry(self) -> Text:
        return tr("{dates} as a holiday ({name}) in {regions}", dates=self.dates, name=self.name, regions=self._where())


@dataclass(frozen=True)
class HolidayRemoved(HolidayEvent):
    kind: ClassVar[str] = "holiday.removed"

    def audit_entry(self) -> Text:
        return tr("{dates} as a working day in {regions}", dates=self.dates, regions=self._where())
