"""The import of opening balances: the days that someone had on a date, and the days carried into that year."""

from datetime import date
from typing import Unpack

from planner.text import Text, tr
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.files.balances.columns import LAYOUT
from skills.files.balances.events import BalanceOpened
from skills.files.balances.openings import opening_of, with_figures
from skills.files.balances.rows import StatedBalance, read_balances
from skills.files.balances.standing import standing_on
from skills.files.changes import Changes, about_person, about_row
from skills.files.sheets.sheet import Sheet
from skills.files.tables.identity import read_persons
from skills.files.tables.layout import ReadingOptions, header_key
from skills.files.tables.reading import read_table
from skills.leave import store
from skills.leave.domain.account import Account


async def import_balances(
    at: Workplace,
    sheet: Sheet,
    *,
    on: date | None = None,
    skip_unknown: bool = False,
    **options: Unpack[ReadingOptions],
) -> Changes:
    """`on` is the date of rows that give none. By default it is the one in the file's title, or today."""
    changes = Changes(tr("Balances"))
    table = read_table(sheet, LAYOUT, ["email"], changes, options)
    if not table.headers.keys() & {"balance", "carried"}:
        table.fail_header(tr('no "balance" or "carried" column. Rename one, or use --column balance=HEADER'))
    has_pending = "pending" in map(header_key, table.all_headers)
    if has_pending and header_key(table.headers.get("balance", "")) == "left" and not options.get("columns"):
        fix = tr(
            'beside "pending", "left" is after later bookings, which would be charged twice. '
            "Use an export of balances, or if it is before them, add --column balance=left"
        )
        table.fail_header(fix)
    owners = read_persons(table, await at.roster.where(leavers=True), skip_unknown)
    balances = read_balances(table, owners, at.policies, on, at.today)
    persons = {person.id: person for person in owners.values()}.values()
    await at.roster.lock(persons)
    accounts = await store.accounts(at, persons, balances[0].day if balances else at.today)
    changed = []
    for stated in balances:
        opened = _open(at, changes, accounts[stated.person.id], stated)
        if opened:
            accounts[stated.person.id] = opened
            changed.append((opened, stated.year, stated.type))
    await store.replace_imported_adjustments(at, changed)
    return changes


def _open(at: Workplace, changes: Changes, account: Account, stated: StatedBalance) -> Account | None:
    """The account with the row's figures, or None if the row changes nothing."""
    if stated.balance is None and stated.carried is None:
        changes.skipped.add_later(_no_days_given, stated)
        return None
    opened = with_figures(account, stated.type, stated.day, stated.balance, stated.carried)
    before = standing_on(account, stated.day, stated.type)
    after = standing_on(opened, stated.day, stated.type)
    # A row that also agrees on the days taken, as an export's does, has nothing to hold against later imports.
    agrees_on_taken = stated.taken is not None and before.measure.amount(stated.taken) == before.taken
    if opened is account or (before == after and agrees_on_taken):
        changes.unchanged += 1
        return None
    event = BalanceOpened(stated.person, stated.type, stated.day, before, after)
    at.emit(event)
    lines = changes.changed if account.imported(stated.year, stated.type) else changes.added
    lines.add_later(_opened_line, stated.person, event)
    _warn_of_lost_days(changes, opened, stated)
    return opened


def _warn_of_lost_days(changes: Changes, account: Account, stated: StatedBalance) -> None:
    opening = opening_of(account, stated.year, stated.type)
    if stated.year < stated.years.year_of(stated.person.added_on):
        changes.warnings.add_later(_nothing_carries_over, stated, stated.years.name(stated.year))
    elif opening and opening.days < 0 and account.statement(stated.year, stated.day, stated.type).expiring:
        changes.warnings.add_later(_carried_days_expire, stated)


def _opened_line(person: Person, event: BalanceOpened) -> Text:
    return about_person(person.name, event.change())


def _no_days_given(stated: StatedBalance) -> Text:
    return about_row(stated.row.number, tr("{person}, no days given", person=stated.person))


def _nothing_carries_over(stated: StatedBalance, year: str) -> Text:
    warning = tr(
        "nothing carries over from {year}, before {person} was imported. "
        'Give those days as "carried", with a date in this leave year.',
        year=year,
        person=stated.person,
    )
    return about_row(stated.row.number, warning)


def _carried_days_expire(stated: StatedBalance) -> Text:
    warning = tr("import {person}'s past leave too, or carried days expire as unused.", person=stated.person)
    return about_row(stated.row.number, warning)
