"""Reading a roster: what each row says, before it is laid over what is stored."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from planner.text import tr
from skills.core.people.languages import read_language
from skills.core.people.names import fold
from skills.core.people.pattern import read_pattern
from skills.core.policy.policies import Policies
from skills.files.people.managers import unify_manager_columns
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.people.remarks import check_remarks, check_titles
from skills.files.people.statuses import drop_those_not_working_here
from skills.files.people.unread import check_unread_columns
from skills.files.people.workload import check_workloads
from skills.files.tables.cells import read_address, read_days, read_timezone, require_days
from skills.files.tables.date_columns import read_date_columns
from skills.files.tables.identity import check_names, full_name, has_employee_numbers
from skills.files.tables.table import ImportTable
from skills.roster.edits import number_key
from skills.roster.places import read_precise_region


def read_people(
    table: ImportTable, stored: Mapping[str, PersonRecord], policies: Policies
) -> tuple[list[StatedPerson], set[str]]:
    """The people to add or update, and the addresses and name keys of those who are skipped."""
    _adopt_slack_user_ids(table)
    check_unread_columns(table, stored)
    check_titles(table)
    all_rows = table.rows
    leavers, skipped = drop_those_not_working_here(table, stored)
    check_names(table)
    unify_manager_columns(table, all_rows, stored)
    emails = table.read("email", read_address, required=True)
    fields = _read_fields(table, policies)
    persons = []
    for row in table.rows:
        number = row.number
        if number in emails:
            values = {field: by_row[number] for field, by_row in fields.items() if number in by_row}
            persons.append(StatedPerson(row, emails[number], values, number in leavers))
    check_workloads(table, persons, stored)
    table.require_unique("email", emails)
    table.require_unique("slack_id", fields["chat_id"])
    table.require_unique("employee_number", {row: number_key(text) for row, text in fields["employee_number"].items()})
    check_remarks(table, persons, stored)
    return persons, skipped


def _read_fields(table: ImportTable, policies: Policies) -> dict[str, Mapping[int, Any]]:
    """Each field of a record, by row number. An empty cell counts only where it clears a team, policy or last day."""
    starts, ends = read_date_columns(table, "start_date", "end_date")
    names = {row.number: full_name(row) for row in table.rows}
    fields: dict[str, Mapping[int, Any]] = {
        "name": {number: name for number, name in names.items() if name},
        "employee_number": table.read("employee_number", str) if has_employee_numbers(table) else {},
        "policy": _read_policies(table, policies),
        "chat_id": table.read("slack_id", _read_chat_id),
        "team": {row.number: row.text("team") for row in table.rows if "team" in row.cells},
        "region": table.read("region", read_precise_region),
        "timezone": table.read("timezone", read_timezone),
        "language": table.read("language", read_language),
        "work_days": table.read("work_days", _read_work_days),
        "role": table.read("role", read_role),
        "start_date": starts,
        "end_date": {row.number: ends.get(row.number) for row in table.rows if "end_date" in row.cells},
        "allowance": table.read("annual_allowance", _read_allowance),
    }
    table.read("allowance_unit", require_days)
    return fields


def _read_policies(table: ImportTable, policies: Policies) -> dict[int, str]:
    def read_policy(text: str) -> str:
        if text.lower() not in policies.file.policies:
            fix = tr(
                "write one of {names}, or first import a policy file that has it. "
                'To leave the column unread, add --ignore "{header}"',
                names=", ".join(policies.file.policies),
                header=table.headers["policy"],
            )
            raise ValueError(fix)
        return text.lower()

    named = table.read("policy", read_policy)
    return {row.number: named.get(row.number, "") for row in table.rows if "policy" in row.cells}


def _adopt_slack_user_ids(table: ImportTable) -> None:
    """Slack's member list heads its ids "userid". Other systems mean their own ids by that."""
    if "user_id" not in table.headers:
        return
    ids = filter(None, (row.text("user_id").upper() for row in table.rows))
    if "slack_id" in table.headers or not all(re.fullmatch(r"[UWB][A-Z0-9]{8,}", user_id) for user_id in ids):
        table.changes.ignored.append(table.headers["user_id"])
        return
    table.headers["slack_id"] = table.headers["user_id"]
    for row in table.rows:
        row.cells["slack_id"] = row.text("user_id")


def _read_chat_id(text: str) -> str:
    if not re.fullmatch(r"[UW][A-Z0-9]+", text.upper()):
        raise ValueError(tr("write a Slack member id, such as U012AB3CD, or leave it empty"))
    return text.upper()


def _read_work_days(text: str) -> str:
    try:
        return read_pattern(text)
    except ValueError:
        raise ValueError(tr("write weekdays, such as Mon-Fri, Tue Wed Thu or Mon Tue Wed am")) from None


def _read_allowance(text: str) -> Decimal | None:
    """The word "policy" takes their own allowance away."""
    if text.lower() == "policy":
        return None
    days = read_days(text)
    if days < 0:
        raise ValueError(tr("an allowance cannot be negative"))
    return days


def read_role(text: str) -> str:
    words = set(fold(text))
    if not words <= {"employee", "hr", "admin"}:
        raise ValueError(tr('write employee, hr, admin or "hr admin". If these are job titles, add --ignore role'))
    return " ".join(role for role in ("hr", "admin") if role in words) or "employee"
