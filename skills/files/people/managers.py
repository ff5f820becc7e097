"""A roster's columns for someone's manager: an address, a name or an employee number."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from planner.text import tr
from skills.core.people.names import fold
from skills.files.people.records import PersonRecord
from skills.files.problems import fix_in
from skills.files.tables.identity import full_name, has_employee_numbers
from skills.files.tables.table import ImportTable, TableRow
from skills.roster.edits import number_key

COLUMNS = {
    "manager_email": "*, manager's email, manager email address, manager work email, manager's work email, "
    "line manager email, supervisor email, supervisor's email, reports to email, e-mail der führungskraft",
    "manager_number": "*, manager no, manager employee number, manager's employee number, supervisor number, "
    "supervisor employee number, personalnummer der führungskraft; manager id, manager's id, manager employee id, "
    "line manager id, supervisor id, supervisor employee id, reports to id",
    "manager": "*, line manager, direct manager, reports to, reporting to, supervisor, führungskraft, fuehrungskraft, "
    "vorgesetzter, vorgesetzte/r, vorgesetzte; manager name, manager's name, line manager name, supervisor name, "
    "supervisor name (legal), supervisor name (preferred), name der führungskraft",
}
_NUMBERED = re.compile(r"[^@]+ \((\w*\d\w*)\)")
"""A name with its number, as Workday writes it: Kate Lindgren (101)."""


def unify_manager_columns(table: ImportTable, all_rows: Sequence[TableRow], stored: Mapping[str, PersonRecord]) -> None:
    """Put each row's manager under "manager_email", as an address where the file tells it, and otherwise by name.

    `all_rows` has the skipped rows too.
    """
    columns = [column for column in COLUMNS if column in table.headers]
    if not columns:
        return
    by_number: defaultdict[str, list[TableRow]] = defaultdict(list)
    for row in all_rows:
        if row.text("employee_number"):
            by_number[number_key(row.text("employee_number"))].append(row)
    for email, record in stored.items() if has_employee_numbers(table) or not by_number else ():
        if record["employee_number"]:
            by_number.setdefault(number_key(record["employee_number"]), [TableRow(0, {"email": email})])
    by_address = {row.text("email").lower(): row for row in all_rows}
    for row in table.rows:
        given = [column for column in columns if row.text(column)]
        managers = _managers_in(table, row, given, by_number)
        if given and not managers:
            fix = tr("no row has this employee number. Add the manager's row, or write their address")
            table.fail_cell(row, given[0], fix)
        for other in managers[1:]:
            if _are_two_people(managers[0], other, by_address):
                fix = tr(
                    "its columns give two managers, {first} and {second}. Mend one, or --ignore one",
                    first=managers[0],
                    second=other,
                )
                table.fail_row(row.number, fix)
        row.cells["manager_email"] = managers[0] if managers else ""
    table.headers.setdefault("manager_email", table.headers[columns[-1]])


def _managers_in(
    table: ImportTable, row: TableRow, columns: Sequence[str], by_number: Mapping[str, list[TableRow]]
) -> list[str]:
    """The addresses, and then the names, that these cells give."""
    managers = []
    for column in columns:
        try:
            managers.append(_address_or_name(row.text(column), column, by_number))
        except ValueError as error:
            table.fail_cell(row, column, fix_in(error))
            table.raise_problems()
    return sorted(filter(None, managers), key=lambda text: "@" not in text)


def _address_or_name(text: str, column: str, by_number: Mapping[str, list[TableRow]]) -> str:
    """That of the row with this employee number, or nothing if no row has it. What is no number stays as it is."""
    with_name = _NUMBERED.fullmatch(text)
    rows = by_number.get(number_key(with_name[1] if with_name else text), [])
    addresses = {row.text("email").lower() or full_name(row) for row in rows}
    if len(addresses) > 1:
        fix = tr(
            "rows {first} and {second} both have this employee number. Mend one",
            first=str(rows[0].number),
            second=str(rows[-1].number),
        )
        raise ValueError(fix)
    if addresses:
        return addresses.pop()
    if with_name:
        return text.rpartition(" (")[0]
    is_number = text.isdecimal() or (column == "manager_number" and "@" not in text)
    return "" if is_number else text


def _are_two_people(first: str, second: str, by_address: Mapping[str, TableRow]) -> bool:
    """Whether the file shows that they are."""
    if "@" in second:
        return first.lower() != second.lower()
    manager = by_address.get(first.lower())
    if not manager:
        return False
    words = {*fold(full_name(manager)), *fold(manager.text("preferred_name"))}
    return bool(words) and words.isdisjoint(fold(second))
