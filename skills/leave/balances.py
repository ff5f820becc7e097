"""The functions that give balances, and explain one line by line."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

from planner import PRIVATE, Refuse, Results, Text, as_table
from planner.pacing import aside, in_lists, paced
from planner.text import MODEL, lines, listing, tr, tr_plural
from skills.core.arguments.types import ME, Who
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS
from skills.core.policy.policy import ANNUAL, Policy
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.account import Account
from skills.leave.domain.booking import ZERO, total, with_status
from skills.leave.domain.rules import MAX_YEARS_AWAY
from skills.leave.domain.statement import Statement
from skills.leave.drafting import type_named
from skills.leave.results import Balance
from skills.leave.sight import Sight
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

    @property
    def policy(self) -> Policy:
        return self.account.years.policy_on(self.account.years.nearest_in(self.year, self.today))

    @property
    def year_name(self) -> str:
        return self.account.years.name(self.year)

    def statement(self, balance: str) -> Statement:
        return self.account.statement(self.year, self.today, balance)


async def balance(at: Workplace, person: Person = ME, year: int | None = None, type: TypeName = ANNUAL) -> Balance:
    """How many vacation days are left (after pending requests), taken and pending, and sick days had."""
    type = type_named(at, type)
    sight = await Sight.load(at, [person], only_annual=type == ANNUAL)
    (standing,) = await _standings(at, [person], year)
    _check_has(standing, type)
    return _balance(sight, standing, type, in_full=True)


async def balances(people: Who, at: Workplace, year: int | None = None, type: TypeName = ANNUAL) -> list[Balance]:
    """The leave balances of a team or everyone. `left` is after pending requests, and `taken` is all approved."""
    type = type_named(at, type)
    sight = await Sight.load(at, people, only_annual=type == ANNUAL)
    found = []
    year_names = set()
    for persons in in_lists(sight.people, store.ACCOUNTS_AT_A_TIME):
        async for standing in paced(await _standings(at, persons, year)):
            if _has(standing, type):
                found.append(_balance(sight, standing, type, in_full=False))
                year_names.add(standing.year_name)
    if not found:
        return Results([], tr("None of them has {type} leave.", type=type_name(type)), caveat=sight.caveat)
    years = listing(sorted(year_names), "or")
    heading = tr("Balances of {type} leave for {year}:", type=type_name(type), year=years)
    return Results(found, lines([heading, await aside(len(found), as_table, found)]), caveat=sight.caveat)


def _balance(sight: Sight, standing: _Standing, type: str, in_full: bool) -> Balance:
    """`in_full` adds what expires, sickness and the other balances, for those who may see them."""
    approvers = sight.approvers
    person = standing.account.person
    name = _balance_named(standing, type)
    measure = standing.policy.measure
    left: Decimal | None = None
    if name:
        found = standing.statement(name)
        left = found.left
        taken = found.taken
        pending = found.pending
        overview = _overview(standing, found, name)
    else:
        taken = _booked(standing, type, "approved")
        pending = _booked(standing, type, "pending")
        overview = tr(
            "{type} leave has no limit. For {year}, {taken} taken or approved, and {pending} pending.",
            type=type_name(type),
            year=standing.year_name,
            taken=measure.describe(taken),
            pending=measure.amount(pending),
        )
    readers = sight.readers(person) | ({MODEL} if name == ANNUAL else set())
    figures = Text.private(overview, readers, tr("the balance is private."))
    sees_all = approvers.sees(person)
    if name and in_full and sees_all:
        whole = sentences(overview, *_remarks(approvers.at, standing, name))
        figures = Text.private(whole, approvers.readers(person), figures)
    if in_full and not sees_all:
        figures = sentences(figures, tr("Any other absence is for them, their approver and HR."))
    return Balance(
        person=person,
        left=None if left is None else measure.amount(left),
        taken=measure.amount(taken),
        pending=measure.amount(pending),
        sick=measure.amount(standing.account.sick_days(standing.year)) if sees_all else None,
        unit=measure.unit,
        days_left=None if left is None else IN_DAYS.amount(left),
        figures_for=readers,
        sickness_for=approvers.readers(person),
        shows_unit=approvers.at.policies.counts_hours,
        text=Text(person.name, ": ", figures),
    )


def _booked(standing: _Standing, type: str, status: str) -> Decimal:
    years = standing.account.years
    leaves = [leave for leave in with_status(standing.account.leaves, status) if leave.type == type]
    return total(leaves, years.first_day(standing.year), years.last_day(standing.year))


async def statement(at: Workplace, person: Person = ME, year: int | None = None, type: TypeName = ANNUAL) -> Text:
    """Explain a leave balance line by line."""
    sight = await Sight.load(at, [person])
    (standing,) = await _standings(at, [person], year)
    type = type_named(at, type)
    _check_has(standing, type)
    name = _balance_named(standing, type)
    if not name:
        raise Refuse(tr("{type} leave has no limit, so it has no balance to explain.", type=type_name(type)))
    rows = describe_statement(standing.account.years, standing.year, standing.statement(name))
    if name != ANNUAL:
        rows.insert(0, tr("Balance of {type} leave", type=type_name(name)))
    heading = tr("{person}, {year}:", person=person, year=standing.year_name)
    return heading + Text.private("\n" + lines(rows), sight.readers(), " " + tr("the balance is private."))


async def _standings(at: Workplace, persons: Sequence[Person], year: int | None) -> list[_Standing]:
    if year and not at.today.year - _MAX_YEARS_BACK <= year <= at.today.year + MAX_YEARS_AWAY:
        raise Refuse(tr("I have no leave year {year}.", year=str(year)))
    wanted = []
    since = at.today
    for person in persons:
        years = at.years(person)
        today = person.day_at(at.now)
        theirs = year or years.year_of(today)
        wanted.append((person.id, theirs, today))
        since = min(since, years.first_day(theirs))
    accounts = await store.accounts(at, persons, since)
    return [_Standing(accounts[person_id], theirs, today) for person_id, theirs, today in wanted]


def _has(standing: _Standing, type: str) -> bool:
    if type == ANNUAL or type in standing.policy.types:
        return True
    return any(leave.type == type for leave in standing.account.leaves)


def _check_has(standing: _Standing, type: str) -> None:
    if not _has(standing, type):
        raise Refuse(
            tr("{person} has no {type} leave under their policy.", person=standing.account.person, type=type_name(type))
        )


def _balance_named(standing: _Standing, type: str) -> str | None:
    """The balance that a type spends, if it has a limit."""
    return ANNUAL if type == ANNUAL else standing.policy.balance_of(type)


def _overview(standing: _Standing, found: Statement, name: str) -> Text:
    measure = found.measure
    left = measure.describe(found.left)
    return tr(
        "{left} left of {whole} for {year} ({taken} taken or approved, {pending} pending).",
        left=left if name == ANNUAL else tr("{days} of {type} leave", days=left, type=type_name(name)),
        whole=measure.amount(found.left + found.taken + found.pending),
        year=standing.year_name,
        taken=measure.amount(found.taken),
        pending=measure.amount(found.pending),
    )


def _remarks(at: Workplace, standing: _Standing, name: str) -> list[Text]:
    found = standing.statement(name)
    measure = found.measure
    years = standing.account.years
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
    return remarks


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
        tr("{days} of {type} leave", days=measure.describe(standing.statement(name).left), type=type_name(name))
        for name in standing.policy.balances[1:]
        if standing.statement(name).left or not standing.policy.kind(name).earned
    ]
    if others:
        remarks.append(tr("Also left: {balances}.", balances=listing(others)))
    return remarks
