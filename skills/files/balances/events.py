"""What an import does to balances."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from planner.text import Text, tr
from skills.core.events import Event
from skills.core.policy.measure import Measure
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.files.balances.standing import Standing


@dataclass(frozen=True)
class BalanceOpened(Event):
    """A file has set what someone had on a day, or what they carried into that year."""

    kind: ClassVar[str] = "balance.opened"
    type: str
    day: date
    before: Standing
    after: Standing

    def change(self) -> Text:
        before = self.before
        after = self.after
        new = after.measure.describe(after.measure.days(after.balance))
        if self.type != ANNUAL:
            new = tr("{days} of {type} leave", days=new, type=type_name(self.type))
        clauses = [tr("on {day:y-MM-dd}, from {old} to {new}", day=self.day, old=before.balance, new=new)]
        if before.carried != after.carried:
            clauses.append(tr("carried in, from {old} to {new}", old=before.carried, new=after.carried))
        if after.left != after.balance:
            clauses.append(tr("{n} left after later bookings", n=after.left))
        return Text("; ").join(clauses)

    def facts(self) -> Mapping[str, Any]:
        figures = {"balance": float(self.after.balance), "carried": float(self.after.carried)}
        return {"on": self.day.isoformat(), "type": self.type, "unit": self.after.measure.unit, **figures}

    def audit_entry(self) -> Text:
        return tr("Imported balance: {change}", change=self.change())


@dataclass(frozen=True)
class OpeningBalanceKept(Event):
    """Imported leave lies before an opening balance, which has been adjusted so as not to charge it twice."""

    kind: ClassVar[str] = "balance.kept"
    day: date
    days: Decimal
    measure: Measure

    def effect(self) -> Text:
        return tr(
            "the opening balance of {day:y-MM-dd} already counts {days} of this leave",
            day=self.day,
            days=self.measure.describe(self.days),
        )

    def facts(self) -> Mapping[str, Any]:
        return {"on": self.day.isoformat(), "days": float(self.days)}

    def audit_entry(self) -> Text:
        return tr("Import: {effect}", effect=self.effect())
