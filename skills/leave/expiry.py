"""Warning people of carried days that they are about to lose."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

import sqlalchemy as sa

from planner import Text
from planner.pacing import paced
from planner.text import tr
from skills.core.days import describe_days
from skills.core.events import Event
from skills.core.notices import Notice
from skills.core.people.person import Person
from skills.core.policy.measure import Measure
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.tables import warnings


@dataclass(frozen=True)
class CarryOverExpiring(Event):
    kind: ClassVar[str] = "balance.expiring"
    person: Person
    year: int
    balance: str
    days: Decimal
    measure: Measure
    last_day: Text

    def facts(self) -> Mapping[str, Any]:
        return {"year": self.year, "type": self.balance, "days": float(self.days)}

    def notices(self) -> Iterator[Notice]:
        days = self.measure.describe(self.days)
        if self.balance != ANNUAL:
            days = tr("{days} of {type} leave", days=days, type=type_name(self.balance))
        warning = tr(
            "{days} carried over from last year will expire unless taken by {day}.", days=days, day=self.last_day
        )
        yield Notice(self.person, warning)


async def warn_of_expiry(at: Workplace) -> None:
    """Each person is told once a year of each balance."""
    policies = at.policies.file.policies.values()
    if not any(policy.carry_over_of(balance).expires for policy in policies for balance in policy.balances):
        return
    recent = sa.select(warnings.c.person_id, warnings.c.year, warnings.c.balance).where(
        warnings.c.year >= at.today.year - 1
    )
    already_warned = {tuple(row) for row in await at.db.all(recent)}
    due = [
        soon
        async for person in paced(await at.roster.where())
        for soon in _expiring_soon(at, person)
        if (person.id, soon.year, soon.balance) not in already_warned
    ]
    accounts = await store.accounts(at, [soon.person for soon in due], at.today)
    warned = []
    async for person, year, balance, expiry in paced(due):
        statement = accounts[person.id].statement(year, at.today, balance)
        if statement.expiring:
            last_day = describe_days(at, expiry)
            at.emit(CarryOverExpiring(person, year, balance, statement.expiring, statement.measure, last_day))
            warned.append({"person_id": person.id, "year": year, "balance": balance})
    await at.db.many(warnings.insert(), warned)


class _Expiry(NamedTuple):
    person: Person
    year: int
    balance: str
    last_day: date


def _expiring_soon(at: Workplace, person: Person) -> Iterator[_Expiry]:
    years = at.years(person)
    year = years.year_of(at.today)
    policy = years.policy_on(at.today)
    for balance in policy.balances:
        expiry = years.expiry(year, balance)
        if expiry and 0 <= (expiry - at.today).days <= policy.carry_over_of(balance).warn_days:
            yield _Expiry(person, year, balance, expiry)
