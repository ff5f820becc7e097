"""The words for each line of a statement."""

from datetime import date
from decimal import Decimal
from typing import assert_never

from planner import Text
from planner.text import tr
from skills.core.policy.measure import Measure
from skills.core.policy.years import LeaveYears
from skills.dates import describe
from skills.leave.domain.earning import PERIODS
from skills.leave.domain.statement import (
    Adjustment,
    CarriedOver,
    CarryOverLost,
    Earned,
    Granted,
    LineCause,
    NotEmployed,
    OverTheCap,
    SettledOnLeaving,
    Spent,
    Statement,
)
from skills.leave.wording import status_name

_FULL_TIME_DAYS = 5


def describe_statement(years: LeaveYears, year: int, statement: Statement) -> list[Text]:
    measure = statement.measure
    rows = []
    for cause, days in statement.lines:
        sign = "−" if days < 0 else "+"
        rows.append(Text(sign, measure.describe(abs(days)), ": ", _describe_cause(years, year, measure, cause)))
    rows.append(tr("= {days} left", days=measure.describe(statement.left)))
    return rows


def _describe_cause(years: LeaveYears, year: int, measure: Measure, cause: LineCause) -> str:
    """Dates give their year only where it is not the one in which the leave year starts."""
    first_day = years.first_day(year)
    match cause:
        case Earned():
            return _describe_earning(cause, first_day)
        case OverTheCap(cap):
            return tr("Not earned while the balance was at its cap of {cap}", cap=measure.describe(cap))
        case NotEmployed():
            return tr("Not employed in this year")
        case CarriedOver(from_year):
            return tr("Carried over from {year}", year=years.name(from_year))
        case Adjustment(figure=Decimal() as figure, day=date() as day):
            balance = measure.describe(figure)
            return tr("Correction to an opening balance of {balance} on {day:y-MM-dd}", balance=balance, day=day)
        case Adjustment():
            return tr("Adjustment: {reason}", reason=cause.reason)
        case Granted(day):
            return tr("Granted for work on {day}", day=describe(day, day, "full", first_day))
        case Spent(span, status):
            return Text(describe(span.start, span.end, span.part, first_day), " (", status_name(status), ")")
        case CarryOverLost(last_day):
            return tr("Carried days not taken by {day}", day=describe(last_day, last_day, "full", first_day))
        case SettledOnLeaving():
            return tr("The final balance of the earlier employment, which does not carry over")
        case _:
            assert_never(cause)


def _describe_earning(earned: Earned, first_day: date) -> Text:
    rate = earned.rate
    reasons = []
    if earned.since:
        reasons.append(
            tr(
                "from {day}, at {days} a year under the {policy} policy",
                day=describe(earned.since, earned.since, "full", first_day),
                days=rate.measure.describe(rate.days),
                policy=rate.policy,
            )
        )
    if rate.share != 1:
        reasons.append(tr("the share for {days} of 5 days a week", days=(rate.share * _FULL_TIME_DAYS).normalize()))
    if rate.extra:
        reasons.append(tr("with {days} a year for long service", days=rate.measure.describe(rate.extra)))
    return Text(", ").join([_describe_periods(earned), *reasons])


def _describe_periods(earned: Earned) -> Text:
    accrual = earned.rate.accrual
    if earned.periods == PERIODS[accrual]:
        return tr("Allowance")
    if accrual == "semimonthly":
        allowance = tr("Allowance for {n} of 24 half months", n=earned.periods)
    elif accrual == "fortnightly":
        allowance = tr("Allowance for {n} of 26 fortnights", n=earned.periods)
    elif earned.periods > PERIODS[accrual]:
        allowance = tr("Allowance for {n} months", n=earned.periods)
    else:
        allowance = tr("Allowance for {n} of 12 months", n=earned.periods)
    return tr("{allowance} so far", allowance=allowance) if earned.still_earning else allowance
