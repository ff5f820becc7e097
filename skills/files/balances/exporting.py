"""Balances as rows that import back unchanged."""

from collections.abc import AsyncGenerator
from datetime import date

from planner.pacing import in_lists, paced
from planner.text import Cell, listing, tr
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.files.balances.columns import EXPORTED
from skills.files.balances.standing import standing_on
from skills.files.exports import Export
from skills.files.problems import BadFile
from skills.leave import store
from skills.leave.domain.account import Account


async def export_balances(at: Workplace, year: int | None = None, on: date | None = None, type: str = ANNUAL) -> str:
    export = await balances_table(at, year, on, type)
    return await export.as_text()


async def balances_table(at: Workplace, year: int | None = None, on: date | None = None, type: str = ANNUAL) -> Export:
    """Everyone employed in a leave year, as they stand on a date: by default today, or that year's day nearest it.

    A balance other than annual leave has a `type` column too, and only the people whose policy has it.
    """
    balance = _balance_named(at, type)
    on = on or at.today
    days = {}
    async for person in paced(await at.roster.where(leavers=True)):
        years = at.years(person)
        theirs = year or years.year_of(on)
        day = years.nearest_in(theirs, on)
        is_employed = person.is_employed_between(years.first_day(theirs), years.last_day(theirs))
        if is_employed and balance in years.policy_on(day).balances:
            days[person] = day
    extra = [] if balance == ANNUAL else [balance]

    async def rows() -> AsyncGenerator[list[list[Cell]], None]:
        async for persons in paced(in_lists(days, store.ACCOUNTS_AT_A_TIME)):
            accounts = await store.accounts(at, persons, min(days[person] for person in persons))
            yield [[*_balance_row(accounts[person.id], days[person], balance), *extra] for person in persons]

    return Export([*EXPORTED, *(["type"] if extra else [])], rows())


def _balance_named(at: Workplace, text: str) -> str:
    known = dict.fromkeys(balance for policy in at.policies.file.policies.values() for balance in policy.balances)
    name = at.policies.type_named(text)
    if name is None or name not in known:
        raise BadFile(tr('--type "{value}": only {types} has a balance.', value=text[:40], types=listing(known, "or")))
    return name


def _balance_row(account: Account, day: date, balance: str) -> list[Cell]:
    person = account.person
    year = account.years.year_of(day)
    statement = account.statement(year, day, balance)
    figures = [
        statement.allowance,
        statement.carried,
        statement.taken,
        statement.pending,
        account.sick_days(year),
        statement.left,
    ]
    return [
        person.email,
        person.name,
        person.team,
        day,
        *map(statement.measure.amount, figures),
        standing_on(account, day, balance).balance,
        statement.measure.unit,
    ]
