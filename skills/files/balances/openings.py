"""The adjustments that give an account its opening balance, and keeping them right when earlier leave is imported."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.files.balances.events import OpeningBalanceKept
from skills.files.changes import Changes, about_person
from skills.leave import store
from skills.leave.domain.account import Account
from skills.leave.domain.booking import ZERO
from skills.leave.domain.statement import Adjustment
from skills.leave.tables import adjustments

_PLACES = 6


def opening_of(account: Account, year: int, balance: str) -> Adjustment | None:
    return next((entry for entry in account.imported(year, balance) if entry.kind == "opening"), None)


def with_figures(account: Account, balance: str, day: date, figure: Decimal | None, carried: Decimal | None) -> Account:
    """The account with these figures, which are days. It is the very same object if they were imported before."""
    year = account.years.year_of(day)
    opening = opening_of(account, year, balance)
    changed = account
    if carried is not None:
        carried_in = Adjustment(year, "carried", round(carried, _PLACES), balance)
        if carried_in not in account.adjustments:
            changed = _with_adjustment(account, carried_in)
    if figure is not None and (not opening or (opening.day, opening.figure) != (day, round(figure, _PLACES))):
        opening = Adjustment(year, "opening", ZERO, balance, day=day, figure=round(figure, _PLACES))
        missing = figure - _with_adjustment(changed, opening).ledger(year, balance).left_on(day)
        return _with_adjustment(changed, replace(opening, days=round(missing, _PLACES)))
    if opening and changed is not account:
        return _with_adjustment(changed, replace(opening, days=opening.days + _drift(account, changed, opening)))
    return changed


def _with_adjustment(account: Account, new: Adjustment) -> Account:
    """It takes the place of the adjustment of that year, kind and balance."""
    place = (new.year, new.kind, new.balance)
    others = [old for old in account.adjustments if (old.year, old.kind, old.balance) != place]
    return replace(account, adjustments=[*others, new])


def _drift(before: Account, after: Account, opening: Adjustment) -> Decimal:
    """The days to add so that the balance on the opening's day stays as it was."""
    day = opening.day or date.min
    was = before.ledger(opening.year, opening.balance).left_on(day)
    return round(was - after.ledger(opening.year, opening.balance).left_on(day), _PLACES)


@asynccontextmanager
async def keeping_openings(at: Workplace, changes: Changes, persons: Collection[Person]) -> AsyncIterator[None]:
    """An opening balance already counts the leave up to its date, so importing that leave must not charge it again."""
    by_id = {person.id: person for person in persons}
    query = sa.select(adjustments.c.person_id, adjustments.c.day)
    rows = await at.db.all(query.where(adjustments.c.kind == "opening", adjustments.c.person_id.in_(by_id)))
    holders = {row.person_id: by_id[row.person_id] for row in rows}.values()
    since = min((row.day for row in rows), default=at.today)
    before = await store.accounts(at, holders, since)
    yield
    drifted = []
    for person_id, account in (await store.accounts(at, holders, since)).items():
        openings = [entry for entry in account.adjustments if entry.kind == "opening"]
        for opening in sorted(openings, key=lambda entry: entry.year):
            drift = _drift(before[person_id], account, opening)
            if drift:
                account = _with_adjustment(account, replace(opening, days=opening.days + drift))
                drifted.append((account, opening.year, opening.balance))
                day = opening.day or at.today
                event = OpeningBalanceKept(account.person, day, drift, account.years.policy_on(day).measure)
                changes.effects.append(about_person(account.person.name, event.effect()))
                at.emit(event)
    await store.replace_imported_adjustments(at, drifted)
