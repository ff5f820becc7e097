"""Days and hours. Amounts are held in days, and are put into a policy's unit only to be read or written."""

from decimal import Decimal
from typing import Literal, NamedTuple

from planner.text import Text, tr, tr_plural

Unit = Literal["days", "hours"]


class Measure(NamedTuple):
    unit: Unit = "days"
    hours_per_day: Decimal = Decimal(8)

    def amount(self, days: Decimal) -> Decimal:
        """The days in this unit, to two decimals."""
        exact = days * self.hours_per_day if self.unit == "hours" else days
        rounded = round(exact, 2)
        # Adding 0 turns -0 into 0, and 1E+1 into 10.
        return rounded.normalize() + 0

    def days(self, amount: Decimal) -> Decimal:
        return amount / self.hours_per_day if self.unit == "hours" else amount

    @property
    def name(self) -> Text:
        return tr("hours") if self.unit == "hours" else tr("days")

    def describe(self, days: Decimal) -> Text:
        if self.unit == "hours":
            return tr_plural("{n} hour", "{n} hours", self.amount(days))
        return tr_plural("{n} day", "{n} days", self.amount(days))


IN_DAYS = Measure()
