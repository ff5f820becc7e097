"""When, and at what rate, a person earns a year's leave. Amounts are in days."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from skills.core.people.pattern import share_of_full_time
from skills.core.people.person import Person
from skills.core.people.terms import Spell
from skills.core.policy.measure import Measure
from skills.core.policy.policy import ANNUAL, Accrual, Policy, month_start
from skills.core.policy.years import LeaveYears
from skills.leave.domain.booking import ZERO

PERIODS: dict[Accrual, int] = {"upfront": 12, "monthly": 12, "semimonthly": 24, "fortnightly": 26}
_SHARES = 312
"""A year divides into a whole number of these under every kind of accrual."""
_DAY = timedelta(1)
_HALF_A_MONTH = timedelta(15)
_FORTNIGHT = timedelta(14)
_WHOLE = Decimal(1)


class Rate(NamedTuple):
    policy: str
    days: Decimal
    """For a full year, with `share` and `extra` applied."""
    share: Decimal
    """Of the policy's allowance, for a part-timer who has none of their own."""
    extra: Decimal
    """For long service."""
    accrual: Accrual
    pro_rata: bool
    cap: Decimal | None
    measure: Measure
    year_starts: str


class Instalment(NamedTuple):
    """What one month, half month or fortnight earns."""

    starts: date
    due: date
    rate: Rate
    days: Decimal


def rate_on(years: LeaveYears, day: date, year: int, balance: str = ANNUAL) -> Rate:
    policy = years.policy_on(day)
    terms = years.person.terms_on(day)
    measure = policy.measure
    share = share_of_full_time(terms.work_days)
    if balance != ANNUAL:
        kind = policy.kind(balance)
        share = share if kind.pro_rata else _WHOLE
        days = measure.days(kind.own_allowance or ZERO) * share
        pro_rata = policy.pro_rata and kind.pro_rata
        return Rate(policy.name, days, share, ZERO, "upfront", pro_rata, None, measure, policy.year_starts)
    extra = _for_long_service(years.person, policy, years.first_day(year)) * share
    if terms.allowance is None:
        days = measure.days(policy.allowance) * share
    else:
        days = terms.allowance
        share = _WHOLE
    cap = None if policy.balance_cap is None else measure.days(policy.balance_cap)
    return Rate(
        policy.name, days + extra, share, extra, policy.accrual, policy.pro_rata, cap, measure, policy.year_starts
    )


def _for_long_service(person: Person, policy: Policy, year_starts: date) -> Decimal:
    """Service counts from the start of the employment in which the year begins."""
    if not policy.tenure:
        return ZERO
    joined = next((first for first, last in person.spells if first <= year_starts <= last), date.min)
    if joined == date.min:
        return ZERO
    served = relativedelta(year_starts, joined).years
    return policy.measure.days(sum((step.extra for step in policy.tenure if step.years <= served), ZERO))


def instalments(years: LeaveYears, year: int, balance: str = ANNUAL) -> tuple[Instalment, ...]:
    """In date order. Each month goes by the terms that hold in the middle of it."""
    first = years.first_day(year)
    last = years.last_day(year)
    changes = [day for day in years.person.change_days if first < day <= last]
    rates = tuple((day, rate_on(years, day, year, balance)) for day in (first, *changes))
    if balance != ANNUAL:
        whole = [rate for _, rate in rates if rate.days and not rate.pro_rata]
        rates = ((first, whole[-1]),) if whole else rates
    # Cut to about the year, so that most people share an entry of the cache.
    earliest = first - 2 * _HALF_A_MONTH
    latest = last + 2 * _HALF_A_MONTH
    spells = tuple(Spell(max(start, earliest), min(end, latest)) for start, end in years.person.spells)
    return _instalments(first, last, rates, spells)


@lru_cache(maxsize=4096)
def _instalments(
    first: date, last: date, rates: Sequence[tuple[date, Rate]], spells: Sequence[Spell]
) -> tuple[Instalment, ...]:
    """The running total is what is rounded, so that the instalments add up to the year's allowance."""
    found = []
    shares_by_days: dict[Decimal, int] = {}
    so_far = ZERO
    for month in _months(first, last, rates[0][1].year_starts):
        rate = next(rate for since, rate in reversed(rates) if since <= month.first + _HALF_A_MONTH)
        for period in _periods(month, rate):
            if not _earns(spells, period, rate, Spell(first, last)):
                continue
            shares_by_days[rate.days] = shares_by_days.get(rate.days, 0) + _SHARES // PERIODS[rate.accrual]
            earned = max(_rounded_total(shares_by_days, rate.measure), so_far)
            starts = max(period.first, first)
            found.append(Instalment(starts, first if rate.accrual == "upfront" else starts, rate, earned - so_far))
            so_far = earned
    return tuple(found)


def _earns(spells: Sequence[Spell], period: Spell, rate: Rate, year: Spell) -> bool:
    if rate.pro_rata:
        return any(spell.first <= period.first and period.last <= spell.last for spell in spells)
    return any(spell.first <= year.last and year.first <= spell.last for spell in spells)


def _months(first: date, last: date, year_starts: str) -> Iterator[Spell]:
    """Those whose middle lies between the two days."""
    for number in count():
        start = month_start(year_starts, first.year - 1, number)
        if start + _HALF_A_MONTH > last:
            return
        if start + _HALF_A_MONTH >= first:
            yield Spell(start, month_start(year_starts, first.year - 1, number + 1) - _DAY)


def _periods(month: Spell, rate: Rate) -> list[Spell]:
    """Those that begin in the month. Each leave year has 26 fortnights, counted from its first day."""
    if rate.accrual == "semimonthly":
        middle = month.first + _HALF_A_MONTH
        return [Spell(month.first, middle - _DAY), Spell(middle, month.last)]
    if rate.accrual != "fortnightly":
        return [month]
    starts = []
    for year in (month.first.year - 1, month.first.year, month.first.year + 1):
        starts += [month_start(rate.year_starts, year, 0) + number * _FORTNIGHT for number in range(26)]
    return [Spell(start, start + _FORTNIGHT - _DAY) for start in starts if month.first <= start <= month.last]


def _rounded_total(shares_by_days: dict[Decimal, int], measure: Measure) -> Decimal:
    """A whole year at one rate is exact. Anything else is to the nearest half day, or hundredth of an hour."""
    exact = sum((days * shares for days, shares in shares_by_days.items()), ZERO) / _SHARES
    if measure.unit == "hours":
        return measure.days(measure.amount(exact))
    rounded = (2 * exact).quantize(_WHOLE, ROUND_HALF_UP) / 2
    shares = sum(shares_by_days.values())
    if len(shares_by_days) > 1 or shares > _SHARES:
        return rounded
    (full,) = shares_by_days
    return full if shares == _SHARES else min(rounded, full)
