"""Which of a roster's rows are people who work here, which are leavers, and which are skipped."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from planner.text import Text, tr
from skills.files.changes import about_row
from skills.files.people.records import PersonRecord
from skills.files.tables.cells import choice_reader, read_address
from skills.files.tables.identity import full_name, has_employee_numbers, name_key, share_a_word
from skills.files.tables.table import ImportTable, TableRow
from skills.roster.edits import number_key

ACTIVE = "aktiv, actif, activo, activa, attivo, actief, in dienst, employed, hired, current, onboarding, on leave"
INACTIVE = (
    "inaktiv, deactivated, disabled, suspended, archived, terminated, deleted, left, leaver, former, former employee, "
    "ex-employee, resigned, retired, dismissed, separated, offboarded, deceased, ausgeschieden, ausgetreten, "
    "inactif, sorti, sortie, parti, inactivo, inactiva, cessato, inactief, uit dienst"
)
_read_status = choice_reader(
    {
        "active": f"{ACTIVE}, leave, auszeit, member, full member, owner, primary owner, admin, workspace owner, "
        "workspace admin, org owner, org admin, primary org owner, yes, y, ja, true, 1",
        "inactive": f"{INACTIVE}, no, n, nein, false, 0",
        "bot": "app",
        "guest": "single-channel guest, multi-channel guest, restricted, ultra restricted",
        "external": "",
        "no address": "",
    }
)
_HAS_LEFT = re.compile(rf"\b(?:inactive|{INACTIVE.replace(', ', '|')})\b", re.IGNORECASE)
_IS_EMPLOYED = re.compile(
    r"time|active|aktiv|employe|permanent|regular|temp|fixed|contract|intern|trainee|apprentice|student|probation"
    r"|casual|seasonal|freelanc|consultant|leave|furlough|hourly|salaried|onboarding|hired|zeit|befristet|^[fp]t$",
    re.IGNORECASE,
)


class SortedRows(NamedTuple):
    leavers: set[int]
    """The rows of people who are on the roster and no longer active."""
    skipped: set[str]
    """The addresses and name keys of those whose rows were dropped."""


def drop_those_not_working_here(table: ImportTable, stored: Mapping[str, PersonRecord]) -> SortedRows:
    """Take their rows out of the table, except those that mark someone on the roster as a leaver."""
    statuses = table.read("status", _read_status)
    has_left = table.read("employment_status", _read_has_left)
    by_chat_id = {record["chat_id"]: email for email, record in stored.items()}
    by_name = {name_key(record["name"]): email for email, record in stored.items() if not record["end_date"]}
    by_number = {
        number_key(record["employee_number"]): record for record in stored.values() if record["employee_number"]
    }
    result = SortedRows(set(), set())
    kept = []
    for row in table.rows:
        status = statuses.get(row.number, "active")
        written = row.text("status")
        if status == "active" and has_left.get(row.number):
            status = "inactive"
            written = row.text("employment_status")
        if status == "active":
            kept.append(row)
            continue
        email = _address_in(row)
        known_as = email if email in stored else by_chat_id.get(row.text("slack_id").upper())
        if not known_as and has_employee_numbers(table) and row.text("employee_number"):
            known_as = _with_number(by_number.get(number_key(row.text("employee_number"))), full_name(row))
        if status == "inactive" and known_as:
            row.cells["email"] = email or known_as
            result.leavers.add(row.number)
            kept.append(row)
            continue
        name = full_name(row) or row.text("display_name") or email
        table.changes.skipped.add_later(_why_skipped, row.number, name, status, written)
        result.skipped.update((email, name_key(name)))
        if status == "inactive" and not email and name_key(name) in by_name:
            table.changes.warnings.add_later(_may_be_a_leaver, row.number, name, by_name[name_key(name)])
    table.rows = kept
    return result


def _with_number(record: PersonRecord | None, name: str) -> str | None:
    """Their address, unless the number has since been given to someone else."""
    return record["email"] if record and (not name or share_a_word(name, record["name"])) else None


def _address_in(row: TableRow) -> str:
    try:
        return read_address(row.text("email"))
    except ValueError:
        return row.text("email")


def _read_has_left(employment_status: str) -> bool:
    if _HAS_LEFT.search(employment_status):
        return True
    if not _IS_EMPLOYED.search(employment_status):
        raise ValueError(
            tr("write active, terminated or a kind of employment such as full-time, or --ignore the column")
        )
    return False


def _why_skipped(number: int, name: str, status: str, written: str) -> Text:
    reasons = {
        "bot": tr("{person}, a bot", person=name),
        "guest": tr("{person}, a guest", person=name),
        "external": tr("{person}, from another company", person=name),
        "no address": tr("{person}, has no email address", person=name),
        "inactive": tr("{person}, not active ({status})", person=name, status=written.lower()),
    }
    return about_row(number, reasons[status])


def _may_be_a_leaver(number: int, name: str, email: str) -> Text:
    return about_row(number, tr("if {person} is {email}, add that address to mark a leaver.", person=name, email=email))
