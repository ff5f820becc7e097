"""The columns that say who a row is about, and finding that person on the roster."""

import re
from collections import defaultdict
from collections.abc import Collection
from operator import itemgetter

from planner.text import Text, listing, tr
from skills.core.people.names import fold
from skills.core.people.person import Person
from skills.files.changes import about_row
from skills.files.problems import fix_in
from skills.files.tables.cells import read_address
from skills.files.tables.layout import header_key
from skills.files.tables.table import ImportTable, TableRow
from skills.roster.edits import number_key

COLUMNS = {
    "email": "work email, work email address, email (work), business email, company email, primary work email, "
    "email - work, email - primary work, geschäftliche e-mail, e-mail (geschäftlich); "
    "*, email address, primary email, employee email, user email, e-mail-adresse, mail",
    "name": "*, full name, employee name, real name, employee full name, vollständiger name; legal name, name (legal), "
    "full legal name, name (bürgerlich); employee, worker, staff member, person, mitarbeiter, mitarbeitende",
    "first_name": "*, given name, forename, vorname; legal first name, first name (legal), vorname (bürgerlich)",
    "last_name": "*, surname, family name, nachname; legal last name, last name (legal), nachname (bürgerlich)",
    "surname_first": "last name first name, name (last first), surname first name, nachname vorname, name vorname",
    "display_name": "*; name (preferred), name (bevorzugt); user; username",
    "employee_number": "*, employee no, employee nr, emp no, staff number, staff no, personnel number, "
    "personalnummer, personalnr, mitarbeiternummer; employee id, emp id, worker id, staff id, mitarbeiter-id; id",
}
STAND_INS = {"email": ("name", "last_name", "surname_first", "display_name", "employee_number")}
_NUMBER = re.compile(r"[\d\W]*\d\W*|[A-Z]{1,4}[_-]?\d{3,}")
"""Such as 1006 or EMP-042."""


class NotOnRoster(ValueError):
    """Nobody on the roster is the row's person."""


def full_name(row: TableRow) -> str:
    """The name that a row gives, first name first."""
    first = row.text("first_name")
    last = row.text("last_name")
    if first and last:
        return f"{first} {last}"
    whole = row.text("name") or _first_name_first(row.text("surname_first"))
    # Beside "Vorname", "Name" is the surname.
    if first and whole and "last_name" not in row.cells and not share_a_word(whole, first):
        return f"{first} {whole}"
    if last and whole and "first_name" not in row.cells and not share_a_word(whole, last):
        return f"{whole} {last}"
    return whole or first or last


def share_a_word(name: str, other: str) -> bool:
    return not set(fold(name)).isdisjoint(fold(other))


def _first_name_first(text: str) -> str:
    last, _, first = text.partition(",")
    return f"{first} {last}".strip()


def name_key(name: str) -> str:
    """The same for "Kate Lindgren" and "LINDGREN, Kate"."""
    return " ".join(sorted(fold(name)))


def check_names(table: ImportTable) -> None:
    """Refuse a number in the place of a name, and two names that cannot be one person's."""
    for row in table.rows:
        for column in ("name", "first_name", "last_name", "surname_first"):
            if _NUMBER.fullmatch(row.text(column)):
                fix = tr('this is not a name. Mend it, or add --ignore "{header}"', header=table.headers[column])
                table.fail_cell(row, column, fix)
        if row.text("name") and not share_a_word(row.text("name"), full_name(row)):
            fix = tr("the first and last names are {name}. Mend one, or --ignore one", name=full_name(row))
            table.fail_cell(row, "name", fix)


class _PersonFinder:
    def __init__(self, persons: Collection[Person]) -> None:
        self._by_address = {person.email: person for person in persons}
        self._by_name: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_number = {number_key(person.employee_number): person for person in persons if person.employee_number}
        for person in persons:
            self._by_name[name_key(person.name)].append(person)

    def find(self, address: str, number: str, name: str) -> Person:
        numbered = self._by_number.get(number_key(number)) if number else None
        if address and (not numbered or read_address(address) in self._by_address):
            return self._with_address(address, name)
        if numbered and name and "@" not in name and not share_a_word(name, numbered.name):
            raise ValueError(
                tr("the row has {person}'s employee number, but names {other}. Mend one", person=numbered, other=name)
            )
        if numbered:
            return numbered
        if number and not name:
            raise NotOnRoster(
                tr("nobody on the roster has this number. Import the people with theirs first, or add --skip-unknown")
            )
        if "@" in name:
            return self._with_address(name, "")
        return self._with_name(name)

    def _with_address(self, address: str, name: str) -> Person:
        person = self._by_address.get(read_address(address))
        if not person:
            raise NotOnRoster(tr("nobody on the roster has it. Import the people first, or add --skip-unknown"))
        named = self._by_name.get(name_key(name)) if name else None
        if named and not share_a_word(name, person.name):
            raise ValueError(
                tr("it is {person}'s address, but the row names {other}. Mend one", person=person, other=named[0])
            )
        return person

    def _with_name(self, name: str) -> Person:
        if not name or _NUMBER.fullmatch(name):
            raise ValueError(
                tr("write an email address or a full name, or put employee numbers in a column of their own")
            )
        namesakes = self._by_name.get(name_key(name))
        if not namesakes:
            raise NotOnRoster(tr("nobody on the roster has this name. Write it as it is there, or add --skip-unknown"))
        if len(namesakes) > 1:
            addresses = listing((person.email for person in namesakes), "or", 4)
            raise ValueError(tr("it could be {addresses}. Write the address in its place", addresses=addresses))
        return namesakes[0]


def has_employee_numbers(table: ImportTable) -> bool:
    """A column that is only headed "ID" may number the rows, so it says nothing outside its own file."""
    return header_key(table.headers.get("employee_number", "id")) != "id"


def person_columns(table: ImportTable) -> list[str]:
    """The file's columns that say who a row is about, best first."""
    return [column for column in ("email", *STAND_INS["email"]) if column in table.headers]


class RowOwners:
    """The person of each row: by address, else employee number, else full name."""

    def __init__(self, table: ImportTable, persons: Collection[Person], skip_unknown: bool) -> None:
        self._table = table
        self._skip_unknown = skip_unknown
        self._columns = person_columns(table)
        self._has_numbers = has_employee_numbers(table)
        if self._columns == ["employee_number"] and not self._has_numbers:
            header = table.headers["employee_number"]
            fix = tr('add addresses or names beside "{header}", or head it "Employee number"', header=header)
            table.fail_header(fix)
            table.raise_problems()
        self._finder = _PersonFinder(persons)
        self._cells_of = itemgetter(*(column for column in COLUMNS if column in table.headers))
        self._answers: dict[object, Person | ValueError] = {}

    def is_skipped(self, row: TableRow) -> bool:
        """If so, the preview says so."""
        if not self._skip_unknown or not isinstance(self._answer(row), NotOnRoster):
            return False
        who = row.text("email") or _name_in(row) or row.text("employee_number")
        self._table.changes.skipped.add_later(_not_on_roster, row.number, who)
        return True

    def of(self, row: TableRow) -> Person | None:
        """None if that is a problem, which the table then has."""
        answer = self._answer(row)
        if not isinstance(answer, ValueError):
            return answer
        column = next((column for column in self._columns if row.text(column)), self._columns[0])
        self._table.fail_cell(row, column, fix_in(answer))
        return None

    def _answer(self, row: TableRow) -> Person | ValueError:
        cells = self._cells_of(row.cells)
        if cells not in self._answers:
            number = row.text("employee_number") if self._has_numbers else ""
            try:
                self._answers[cells] = self._finder.find(row.text("email"), number, _name_in(row))
            except ValueError as error:
                self._answers[cells] = error.with_traceback(None)
        return self._answers[cells]


def _name_in(row: TableRow) -> str:
    return full_name(row) or row.text("display_name")


def read_persons(table: ImportTable, persons: Collection[Person], skip_unknown: bool) -> dict[int, Person]:
    """By row number. Skipped rows leave the table."""
    owners = RowOwners(table, persons, skip_unknown)
    table.rows = [row for row in table.rows if not owners.is_skipped(row)]
    found = {row.number: owners.of(row) for row in table.rows}
    return {number: person for number, person in found.items() if person}


def _not_on_roster(number: int, who: str) -> Text:
    return about_row(number, tr("{person} is not on the roster", person=who))
