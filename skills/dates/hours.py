"""Some hours of a day, as in "2 hours on 14 May"."""

from dataclasses import replace
from decimal import Decimal

from planner.text import tr
from skills.dates.period import Period, Reference, Unclear


def on_one_day(ref: Reference, hours: float, period: Period) -> Period:
    with_hours = on_each_day(ref, hours, period)
    if period.start != period.end:
        raise Unclear(
            tr(
                "Is that on each of those days? Say “2 hours a day” with the dates, "
                "or give the dates alone for whole days."
            )
        )
    return with_hours


def on_each_day(ref: Reference, hours: float, period: Period) -> Period:
    if not ref.takes_hours:
        raise Unclear(tr("That is counted in whole and half days, not hours. Which day, morning or afternoon is it?"))
    amount = round(Decimal(hours), 2)
    if not amount:
        raise Unclear(tr("How many hours is it?"))
    return replace(period, hours=amount)
