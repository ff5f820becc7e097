"""The functions that give a balance, and explain it line by line."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from planner import PRIVATE, Refuse, Text
from planner.text import lines, listing, tr, tr_plural
from skills.core.arguments.types import ME
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL, Policy
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.approvers import Approvers
from skills.leave.domain.account import Account
from skills.leave.domain.booking import ZERO, total, with_status
from skills.leave.domain.rules import MAX_YEARS_AWAY
from skills.leave.domain.statement import Statement
from skills.leave.drafting import type_named
from skills.leave.results import Balance
from skills.leave.statement_lines import describe_statement
from skills.leave.wording import sentences

_MAX_YEARS_BACK = 30
TypeName = Annotated[str, PRIVATE]


@dataclass(frozen=True)
class _Standing:
    """One person's year, as it stands today."""

    account: Account
    year: int
    today: date
    readers: set[str]

    @property
    def policy(self) -> Policy:
        return self.account.years.policy_on(self.account.years.nearest_in(self.year, self.today))

    @property
    def year_name(self) -> str:
        return self.account.years.name(self.year)

    def statement(self, balance: str) -> Statement:
        return self.account.statement(self.year, self.today, balance)


async def balance(at: Workplace, person: Person = ME, year: int | None = None, type: TypeName = ANNUAL) -> Balance:
    """How many vacation days are left, taken and pending, and sick days had."""
    standing = await _load(at, person, year)
    type = type_named(at, type)
    name = _balance_named(standing, type)
    measure = standing.policy.measure
    if name:
        found = standing.statement(name)
        left = measure.amount(found.left)
        taken = found.taken
        pending = found.pending
        figures = _describe_balance(at, standing, name)
    else:
        years = standing.account.years
        dates = (years.first_day(standing.year), years.last_day(standing.year))
        leaves = [leave for leave in standing.account.leaves if leave.type == type]
        left = None
        taken = total(with_status(leaves, "approved"), *dates)
        pending = total(with_status(leaves, "pending"), *dates)
        figures = tr(
            "{type} leave has no limit. For {year}, {taken} taken or approved, and {pending} pending.",
            type=type,
            year=standing.year_name,
            taken=measure.describe(taken),
            pending=measure.amount(pending),
        )
    return Balance(
        left=left,
        taken=measure.amount(taken),
        pending=measure.amount(pending),
        sick=measure.amount(standing.account.sick_days(standing.year)),
        is_annual=name == ANNUAL,
        allowed=standing.readers,
        text=Text(person.name, ": ", Text.private(figures, standing.readers, tr("the balance is private."))),
    )


async def statement(at: Workplace, person: Person = ME, year: int | None = None, type: TypeName = ANNUAL) -> Text:
    """Explain a leave balance line by line."""
    standing = await _load(at, person, year)
    type = type_named(at, type)
    name = _balance_named(standing, type)
    if not name:
        raise Refuse(tr("{type} leave has no limit, so it has no balance to explain.", type=type))
    rows = describe_statement(standing.account.years, standing.year, standing.statement(name))
    if name != ANNUAL:
        rows.insert(0, tr("Balance of {type} leave", type=name))
    heading = tr("{person}, {year}:", person=person, year=standing.year_name)
    return heading + Text.private("\n" + lines(rows), standing.readers, " " + tr("the balance is private."))


async def _load(at: Workplace, person: Person, year: int | None) -> _Standing:
    approvers = await Approvers.load(at, [person])
    if not approvers.sees(person):
        raise Refuse(tr("{person}'s balance is only for them, their approver and HR.", person=person))
    today = person.day_at(at.now)
    years = at.years(person)
    year = year or years.year_of(today)
    if not today.year - _MAX_YEARS_BACK <= year <= today.year + MAX_YEARS_AWAY:
        raise Refuse(tr("I have no leave year {year}.", year=str(year)))
    account = await store.account(at, person, years.first_day(year))
    return _Standing(account, year, today, approvers.readers(person))


def _balance_named(standing: _Standing, type: str) -> str | None:
    """The balance that a type spends, if it has a limit."""
    if type == ANNUAL:
        return ANNUAL
    if type not in standing.policy.types and all(leave.type != type for leave in standing.account.leaves):
        person = standing.account.person
        raise Refuse(tr("{person} has no {type} leave under their policy.", person=person, type=type))
    return standing.policy.balance_of(type)


def _describe_balance(at: Workplace, standing: _Standing, name: str) -> Text:
    found = standing.statement(name)
    measure = found.measure
    years = standing.account.years
    left = measure.describe(found.left)
    overview = tr(
        "{left} left of {whole} for {year} ({taken} taken or approved, {pending} pending).",
        left=left if name == ANNUAL else tr("{days} of {type} leave", days=left, type=name),
        whole=measure.amount(found.left + found.taken + found.pending),
        year=standing.year_name,
        taken=measure.amount(found.taken),
        pending=measure.amount(found.pending),
    )
    remarks = []
    if found.accrues and standing.year == years.year_of(standing.today):
        remarks.append(tr("That sets the whole year's bookings against the {unit} earned so far.", unit=measure.name))
    expiry = years.expiry(standing.year, name)
    if found.expiring and expiry:
        remarks.append(_expiry_warning(at, found, expiry))
    waiting = [claim for claim in with_status(standing.account.claims, "pending") if claim.type == name]
    if waiting:
        claimed = sum((claim.claimed or ZERO for claim in waiting), ZERO)
        remarks.append(tr("Claimed, and not yet granted: {days}.", days=measure.describe(claimed)))
    if name == ANNUAL:
        remarks += _other_balances(standing)
    return sentences(overview, *remarks)


def _expiry_warning(at: Workplace, found: Statement, expiry: date) -> Text:
    amount = found.measure.amount(found.expiring)
    day = describe_days(at, expiry)
    if found.measure.unit == "hours":
        return tr_plural(
            "{n} carried hour must be taken by {day}.", "{n} carried hours must be taken by {day}.", amount, day=day
        )
    return tr_plural(
        "{n} carried day must be taken by {day}.", "{n} carried days must be taken by {day}.", amount, day=day
    )


def _other_balances(standing: _Standing) -> list[Text]:
    measure = standing.policy.measure
    sick = standing.account.sick_days(standing.year)
    remarks = [tr("Sick leave: {days}.", days=measure.describe(sick)) if sick else tr("No sick days.")]
    others = [
        tr("{days} of {type} leave", days=measure.describe(standing.statement(name).left), type=name)
        for name in standing.policy.balances[1:]
    ]
    if others:
        remarks.append(tr("Also left: {balances}.", balances=listing(others)))
    return remarks
