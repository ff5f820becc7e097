"""Reading a file of balances, and refusing figures whose balance or unit is in doubt."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from planner.text import listing, tr
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS, Measure
from skills.core.policy.policies import Policies
from skills.core.policy.policy import ANNUAL
from skills.core.policy.years import LeaveYears
from skills.files.balances.columns import EXPORTED
from skills.files.balances.dating import read_balance_dates
from skills.files.problems import fix_in
from skills.files.tables import leave_kinds
from skills.files.tables.cells import convert_to_days, read_days, read_hours, read_unit
from skills.files.tables.identity import person_columns
from skills.files.tables.leave_kinds import HOURS, mentioning
from skills.files.tables.remarks import fail_remark, refuse_struck_rows
from skills.files.tables.table import ImportTable, TableRow
from skills.leave.domain.earning import rate_on

_MOST_LIKELY_DAYS = Decimal(60)
"""A figure over this, and over two years of the person's allowance, is more likely to be hours."""
_DAYS = r"\d*(?:days?|tagen?)|\w+tage"


class StatedBalance(NamedTuple):
    """Its figures are days."""

    row: TableRow
    years: LeaveYears
    type: str
    day: date
    balance: Decimal | None
    carried: Decimal | None
    taken: Decimal | None
    was_in_hours: bool

    @property
    def person(self) -> Person:
        return self.years.person

    @property
    def year(self) -> int:
        return self.years.year_of(self.day)


def read_balances(
    table: ImportTable, persons: Mapping[int, Person], policies: Policies, on: date | None, today: date
) -> list[StatedBalance]:
    """The rows, earliest date first. `persons` has the person of each."""
    years = {number: LeaveYears(policies, person) for number, person in persons.items()}
    dates = read_balance_dates(table, policies.file.default, years, on, today)
    units = table.read("unit", read_unit)
    stated = []
    for row in table.rows:
        if row.number in years:
            day = dates[row.number]
            stated.append(_read_row(table, row, years[row.number], day, units.get(row.number)))
    leave_kinds.check_titles_for_type(table, policies)
    if not stated or not all(balance.was_in_hours for balance in stated):
        leave_kinds.check_titles_for_hours(table)
    _check_remarks(table, policies)
    table.raise_problems()
    _refuse_likely_hours(table, stated)
    keys = {balance.row.number: (balance.person.id, balance.year, balance.type) for balance in stated}
    table.require_unique(person_columns(table)[0], keys)
    table.raise_problems()
    assumed = [balance.person.name for balance in stated if balance.was_in_hours and balance.row.number not in units]
    if assumed:
        note = tr("No unit given, so hours, as their policy counts: {names}.", names=listing(assumed, most=3))
        table.changes.notes.append(note)
    return sorted(stated, key=lambda balance: balance.day)


def _read_row(table: ImportTable, row: TableRow, years: LeaveYears, day: date, unit: str | None) -> StatedBalance:
    policy = years.policy_on(day)
    type = years.policies.type_named(row.text("type") or ANNUAL)
    if type not in policy.balances:
        fix = tr(
            "{person} has a balance only of {types} leave. Remove the row, or if it is one of those, "
            "add the word to the policy as its alias",
            person=years.person,
            types=listing(policy.balances),
        )
        table.fail_cell(row, "type", fix)
    if unit == "hours" and policy.unit != "hours":
        table.fail_cell(row, "unit", convert_to_days())
    says_days = unit == "days" or (not unit and any(_is_in_days(table, row, name) for name in ("balance", "carried")))
    measure = IN_DAYS if says_days else policy.measure
    figures = [_read_figure(table, row, column, measure) for column in ("balance", "carried", "taken")]
    balance, carried, taken = figures
    return StatedBalance(row, years, type or ANNUAL, day, balance, carried, taken, measure.unit == "hours")


def _read_figure(table: ImportTable, row: TableRow, column: str, measure: Measure) -> Decimal | None:
    read = read_hours if measure.unit == "hours" else read_days
    try:
        return measure.days(read(row.text(column))) if row.text(column) else None
    except ValueError as error:
        table.fail_cell(row, column, fix_in(error))
        return None


def _check_remarks(table: ImportTable, policies: Policies) -> None:
    refuse_struck_rows(table)
    other_leave = leave_kinds.other_leave_words(policies)
    for row in table.rows:
        for remark in table.remarks.get(row.number, ()):
            if not row.text("unit") and mentioning(HOURS, [remark.cell.text]):
                fail_remark(table, remark, convert_to_days())
            elif not row.text("type") and mentioning(other_leave, [remark.cell.text]):
                fail_remark(table, remark, tr("it would all count as annual leave. Add a type column"))


def _refuse_likely_hours(table: ImportTable, balances: Sequence[StatedBalance]) -> None:
    """Refuse a figure that is too large to be days, unless the file says that it is days."""
    if _is_all_in_days(table):
        return
    for stated in balances:
        if stated.was_in_hours:
            continue
        allowance = IN_DAYS.amount(rate_on(stated.years, stated.day, stated.year, stated.type).days)
        for column, figure in (("balance", stated.balance), ("carried", stated.carried)):
            is_large = figure and abs(figure) > max(_MOST_LIKELY_DAYS, 2 * allowance)
            if is_large and not _is_in_days(table, stated.row, column):
                fix = tr(
                    "with an allowance of {allowance} days, this is probably hours. Convert the figures to days, "
                    'or if they are days, add a unit column that says "days"',
                    allowance=allowance,
                )
                table.fail_cell(stated.row, column, fix)


def _is_all_in_days(table: ImportTable) -> bool:
    """An export of the first release is. And whoever has set aside a title about hours has been asked."""
    return table.all_headers == EXPORTED[:-1] or bool(mentioning(HOURS, table.ignored_titles))


def _is_in_days(table: ImportTable, row: TableRow, column: str) -> bool:
    return bool(row.text("unit") or mentioning(_DAYS, [table.headers.get(column, ""), row.text(column)]))
