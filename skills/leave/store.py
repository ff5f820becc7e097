"""Reading and writing bookings and accounts, for many people at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from dataclasses import fields, replace
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from planner.pacing import in_lists, paced
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.leave.domain.account import CLAIMED_WITHIN, Account
from skills.leave.domain.booking import LIVE, Cut, Leave, by_request, halves
from skills.leave.domain.statement import Adjustment
from skills.leave.tables import adjustments, bookings, decisions

_COLUMNS = [bookings.c[field.name] for field in fields(Leave)]
_PEOPLE_AT_A_TIME = 100
ACCOUNTS_AT_A_TIME = 100
_ADDED_AT_A_TIME = 500
IN_ORDER = (bookings.c.start, bookings.c.part, bookings.c.id)
_ALL = sa.select(*_COLUMNS).order_by(*IN_ORDER)
_OF_PEOPLE = _ALL.where(
    bookings.c.person_id.in_(sa.bindparam("ids", expanding=True)),
    bookings.c.end >= sa.bindparam("first"),
    bookings.c.start <= sa.bindparam("last"),
)
_ADD = bookings.insert()
_ADJUSTMENT_COLUMNS = [adjustments.c[field.name] for field in fields(Adjustment)]
_ADJUSTMENTS = (
    sa.select(adjustments.c.person_id, *_ADJUSTMENT_COLUMNS)
    .where(adjustments.c.person_id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(adjustments.c.id)
)


class Decision(NamedTuple):
    approver: str | None
    """None for an import, or someone who has been erased."""
    approved: bool
    at: float
    reason: str | None


async def select(at: Workplace, *conditions: sa.ColumnElement[bool]) -> list[Leave]:
    rows = await at.db.all(_ALL.where(*conditions))
    return [Leave(*row) async for row in paced(rows)]


async def leaves_of(
    at: Workplace,
    persons: Iterable[Person],
    start: date = date.min,
    end: date = date.max,
    statuses: Collection[str] = LIVE,
    with_claims: bool = False,
) -> defaultdict[int, list[Leave]]:
    """Each person's bookings that touch the dates, in date order."""
    found = defaultdict(list)
    async for ids in paced(in_lists({person.id for person in persons}, _PEOPLE_AT_A_TIME)):
        for row in await at.db.all(_OF_PEOPLE, {"ids": ids, "first": start, "last": end}):
            # The status is filtered here: in the query, SQLite would prefer that index and read everyone's bookings.
            if row.status in statuses and (with_claims or not row.claimed):
                found[row.person_id].append(Leave(*row))
    return found


async def add(at: Workplace, leaves: Iterable[Leave]) -> None:
    async for some in paced(in_lists(leaves, _ADDED_AT_A_TIME)):
        # Each column that is named takes time, and most are empty.
        filled = {column for leave in some for column, value in vars(leave).items() if value is not None} - {"id"}
        await at.db.many(_ADD, [{column: getattr(leave, column) for column in filled} for leave in some])


async def save(at: Workplace, leaves: Iterable[Leave], *columns: str) -> None:
    """Store these columns of each booking as they now are."""
    rows = [{"booking": leave.id} | {column: getattr(leave, column) for column in columns} for leave in leaves]
    await at.db.many(bookings.update().where(bookings.c.id == sa.bindparam("booking")), rows)


async def mark_asked(at: Workplace, asked: Iterable[tuple[Leave, Person]]) -> None:
    """Note that each booking's whole request was put to this approver today."""
    rows = [
        {"who": leave.person_id, "which": leave.request, "asked_id": approver.id, "asked_on": at.today}
        for leave, approver in asked
    ]
    same_request = sa.and_(bookings.c.person_id == sa.bindparam("who"), bookings.c.request == sa.bindparam("which"))
    await at.db.many(bookings.update().where(same_request), rows)


async def delete(at: Workplace, leaves: Iterable[Leave]) -> None:
    ids = [leave.id for leave in leaves]
    if ids:
        await at.db.run(bookings.delete().where(bookings.c.id.in_(ids)))


async def remove(at: Workplace, cuts: Sequence[Cut], displaced_by: str | None = None) -> list[Leave]:
    """Cancel these half days of each booking, keep the rest of it, and give what was cancelled.

    `displaced_by` is what takes their place. Hours are cancelled whole.
    """
    kept = []
    cancelled = []
    for leave, cut in cuts:
        gone = replace(leave, status="cancelled")
        if displaced_by:
            gone = replace(gone, displaced_by=displaced_by, displaced_from=leave.status)
        rest = [] if leave.hours else leave.over(halves([leave.wished]) - cut)
        kept += rest
        cancelled += gone.over(halves([leave.wished]) & cut) if rest else [gone]
    await delete(at, (leave for leave, _ in cuts))
    await add(at, [*kept, *cancelled])
    return sorted(cancelled, key=lambda leave: (leave.start, leave.part))


async def add_decisions(at: Workplace, leaves: Iterable[Leave], approved: bool, reason: str | None = None) -> None:
    """Note that the caller has decided these requests, or their step of them."""
    decided = {"approver_id": at.caller.id or None, "approved": approved, "at": at.now.timestamp(), "reason": reason}
    rows = [decided | {"person_id": first.person_id, "request": first.request} for first, *_ in by_request(leaves)]
    await at.db.many(decisions.insert(), rows)


async def decisions_on(at: Workplace, leaves: Collection[Leave]) -> dict[str, list[Decision]]:
    """By request, earliest first."""
    found: dict[str, list[Decision]] = {leave.request: [] for leave in leaves}
    if not leaves:
        return found
    query = (
        sa.select(decisions.c.request, people.c.name, decisions.c.approved, decisions.c.at, decisions.c.reason)
        .outerjoin(people, people.c.id == decisions.c.approver_id)
        .where(decisions.c.person_id.in_({leave.person_id for leave in leaves}))
    )
    for request, *decision in await at.db.all(query.order_by(decisions.c.id)):
        if request in found:
            found[request].append(Decision(*decision))
    return found


async def accounts(at: Workplace, persons: Collection[Person], since: date) -> dict[int, Account]:
    """Accounts that are right for the leave year of `since` and for later ones."""
    if not persons:
        return {}
    years = {person.id: at.years(person) async for person in paced(persons)}
    if at.policies.carries_over:  # What is carried into a year depends on every year before it.
        since = min([since, *(person.added_on - CLAIMED_WITHIN for person in persons)])
    first = min([theirs.first_day(theirs.year_of(since)) async for theirs in paced(years.values())])
    booked = await leaves_of(at, persons, first, with_claims=True)
    adjusted = defaultdict(list)
    async for person_id, *values in paced(await at.db.all(_ADJUSTMENTS, {"ids": list(years)})):
        adjusted[person_id].append(Adjustment(*values))
    found = {}
    async for person_id, theirs in paced(years.items()):
        leaves = [leave for leave in booked[person_id] if not leave.claimed]
        claims = [leave for leave in booked[person_id] if leave.claimed]
        found[person_id] = Account(theirs, adjusted[person_id], leaves, claims)
    return found


async def each_account(at: Workplace, persons: Collection[Person], since: date) -> AsyncIterator[Account]:
    """In the people's order, and with few in memory at a time."""
    for some in in_lists(persons, ACCOUNTS_AT_A_TIME):
        found = await accounts(at, some, since)
        async for person in paced(some):
            yield found[person.id]


async def account(at: Workplace, person: Person, since: date) -> Account:
    found = await accounts(at, [person], since)
    return found[person.id]


async def add_adjustments(at: Workplace, new: Iterable[tuple[int, Adjustment]]) -> None:
    """Each comes with its person's id."""
    await at.db.many(adjustments.insert(), [vars(entry) | {"person_id": person_id} for person_id, entry in new])


async def replace_imported_adjustments(at: Workplace, changed: Sequence[tuple[Account, int, str]]) -> None:
    """Store each account's opening and carried figures for a year and a balance, in place of those that it had."""
    delete_old = adjustments.delete().where(
        adjustments.c.person_id == sa.bindparam("who"),
        adjustments.c.year == sa.bindparam("when"),
        adjustments.c.balance == sa.bindparam("which"),
        adjustments.c.kind != "manual",
    )
    keys = [{"who": account.person.id, "when": year, "which": balance} for account, year, balance in changed]
    await at.db.many(delete_old, keys)
    new = [
        (account.person.id, entry) for account, year, balance in changed for entry in account.imported(year, balance)
    ]
    await add_adjustments(at, new)
