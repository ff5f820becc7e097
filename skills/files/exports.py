"""Bookings and balances as CSV that imports back unchanged."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from planner.text import Cell, listing, tr
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.files.balances.columns import EXPORTED
from skills.files.balances.standing import standing_on
from skills.files.problems import BadFile
from skills.files.sheets.grid import FORMULA, clean
from skills.leave import store
from skills.leave.domain.account import Account
from skills.leave.domain.booking import LIVE, Leave, halves, overlapping
from skills.leave.leaving import LAST_DAY
from skills.leave.tables import bookings

_BOOKING_HEADER = ["email", "type", "start", "end", "part", "status", "reason", "days"]
_PAYROLL_HEADER = ["name", "employee_number", "region", "unit", "paid", "replaced_by", "status_before"]
Export = tuple[list[str], Iterable[list[Cell]]]
"""A header and its rows."""


async def export_leave(
    at: Workplace, start: date | None = None, end: date | None = None, year: int | None = None
) -> str:
    return write_csv(*await leave_table(at, start, end, year))


async def export_balances(at: Workplace, year: int | None = None, on: date | None = None, type: str = ANNUAL) -> str:
    return write_csv(*await balances_table(at, year, on, type))


async def leave_table(
    at: Workplace, start: date | None = None, end: date | None = None, year: int | None = None
) -> Export:
    """Every booking that touches the period, whole. With a period, `days_in_period` has what lies inside it.

    A `year` is each person's own leave year.
    """
    persons = {person.id: person for person in await at.roster.where(leavers=True)}
    periods = {}
    for person in persons.values():
        years = at.years(person)
        periods[person.id] = (
            (years.first_day(year), years.last_day(year)) if year else (start or date.min, end or date.max)
        )
    first = min((first for first, _ in periods.values()), default=date.min)
    last = max((last for _, last in periods.values()), default=date.max)
    leaves = await store.select(at, bookings.c.end >= first, bookings.c.start <= last, bookings.c.claimed.is_(None))
    has_period = bool(start or end or year)
    displacers = _displacers(leaves)

    def rows() -> Iterator[list[Cell]]:
        for leave in leaves:
            theirs = periods[leave.person_id]
            if leave.start <= theirs[1] and leave.end >= theirs[0]:
                yield _booking_row(at, persons[leave.person_id], leave, theirs if has_period else None, displacers)

    return [*_BOOKING_HEADER, *(["days_in_period"] if has_period else []), *_PAYROLL_HEADER], rows()


def _displacers(leaves: Sequence[Leave]) -> dict[str, list[Leave]]:
    """The bookings that stand in the place of others, by their request."""
    requests = {leave.displaced_by for leave in leaves}
    found = defaultdict(list)
    for leave in leaves:
        if leave.request in requests and leave.status in LIVE:
            found[leave.request].append(leave)
    return found


def _booking_row(
    at: Workplace, person: Person, leave: Leave, period: tuple[date, date] | None, displacers: dict[str, list[Leave]]
) -> list[Cell]:
    policy = at.policies.of(person, leave.start)
    measure = leave.measure if leave.hours else policy.measure
    replaced_by = _replaced_by(leave, displacers)
    return [
        person.email,
        leave.type,
        leave.start,
        leave.end,
        leave.part,
        leave.status,
        leave.reason,
        measure.amount(leave.days()),
        *([measure.amount(leave.days(*period))] if period else []),
        person.name,
        person.employee_number,
        person.terms_on(leave.start).region,
        measure.unit,
        "yes" if policy.is_paid(leave.type) else "no",
        replaced_by,
        leave.displaced_from if replaced_by else None,
    ]


def _replaced_by(leave: Leave, displacers: dict[str, list[Leave]]) -> str | None:
    """The type of the booking that took its place, or "last day"."""
    if leave.displaced_by in (None, LAST_DAY):
        return leave.displaced_by
    standing = overlapping(displacers.get(str(leave.displaced_by), ()), halves([leave]))
    return standing[0].type if standing else None


async def balances_table(at: Workplace, year: int | None = None, on: date | None = None, type: str = ANNUAL) -> Export:
    """Everyone employed in a leave year, as they stand on a date: by default today, or that year's day nearest it.

    A balance other than annual leave has a `type` column too, and only the people whose policy has it.
    """
    balance = _balance_named(at, type)
    on = on or at.today
    days = {}
    for person in await at.roster.where(leavers=True):
        years = at.years(person)
        theirs = year or years.year_of(on)
        day = years.nearest_in(theirs, on)
        is_employed = person.is_employed_between(years.first_day(theirs), years.last_day(theirs))
        if is_employed and balance in years.policy_on(day).balances:
            days[person] = day
    accounts = await store.accounts(at, days, min(days.values(), default=on))
    extra = [] if balance == ANNUAL else [balance]
    rows = ([*_balance_row(accounts[person.id], day, balance), *extra] for person, day in days.items())
    return [*EXPORTED, *(["type"] if extra else [])], rows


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


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_as_cell(value) for value in row] for row in rows)
    return output.getvalue()


def _as_cell(value: object) -> str:
    if isinstance(value, str):
        text = clean(value)
        return f"'{text}" if FORMULA.match(text) else text
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
