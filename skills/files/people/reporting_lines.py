"""Finding each row's manager on the merged roster, and refusing reporting cycles."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from planner.text import Text, listing, tr
from skills.core.people.names import fold
from skills.files.people import notes
from skills.files.people.merging import MergedRoster
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.problems import fix_in
from skills.files.tables.cells import read_address
from skills.files.tables.identity import name_key
from skills.files.tables.table import ImportTable, TableRow
from skills.roster.checks import cycles

_NAMED_IN_A_CYCLE = 10


class _ManagerFinder:
    """Finds managers by address, full name or preferred name."""

    def __init__(self, records: Mapping[str, PersonRecord], persons: Sequence[StatedPerson]) -> None:
        self._records = records
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_surname: defaultdict[str, list[PersonRecord]] = defaultdict(list)
        for email, record in records.items():
            self._by_name[name_key(record["name"])].add(email)
            for surname in fold(record["name"])[-1:]:
                self._by_surname[surname].append(record)
        for stated in persons:
            for name in stated.names:
                self._by_name[name_key(name)].add(stated.email)

    def find(self, text: str, report: str) -> list[str]:
        """The addresses of everyone whom the manager's cell of `report` can mean."""
        if "@" in text:
            email = read_address(text)
            return [email] if email in self._records else []
        words = fold(text)
        if not words:
            return []
        found = self._by_name[name_key(text)] or self._with_search_words(words)
        others = (found - {report}) or found
        staying = {email for email in others if not self._records[email]["end_date"]}
        return sorted(staying or others)

    def _with_search_words(self, words: Sequence[str]) -> set[str]:
        """A stored preferred name is only among the person's search words."""
        if len(words) < 2:
            return set()
        candidates = self._by_surname[words[-1]] + self._by_surname[words[0]]
        return {record["email"] for record in candidates if set(words) <= set(record["words"].split())}


def link_managers(
    table: ImportTable, roster: MergedRoster, persons: Sequence[StatedPerson], skipped: Collection[str]
) -> None:
    """`skipped` has the addresses and name keys of the file's people who are not imported."""
    if "manager_email" in table.headers:
        finder = _ManagerFinder(roster.records, persons)
        for stated in persons:
            try:
                stated.values["manager"] = _manager_of(stated, roster, finder, skipped)
                roster.records[stated.email]["manager"] = stated.values["manager"]
            except ValueError as error:
                table.fail_cell(stated.row, "manager_email", fix_in(error))
    _check_cycles(table, roster.records, {stated.email: stated.row for stated in persons})


def _manager_of(
    stated: StatedPerson, roster: MergedRoster, finder: _ManagerFinder, skipped: Collection[str]
) -> str | None:
    text = stated.row.text("manager_email")
    if not text:
        return None
    found = finder.find(roster.new_addresses.get(text.lower(), text), stated.email)
    if len(found) > 1:
        raise ValueError(tr("it could be {addresses}. Write the address", addresses=listing(found, "or", 4)))
    if found:
        return found[0]
    if text.lower() not in skipped and name_key(text) not in skipped:
        raise ValueError(tr("no such manager is in the file or on the roster. Add them, or mend the cell"))
    roster.warnings.add(roster.records[stated.email]["name"], notes.manager_skipped, text)
    return None


def _check_cycles(table: ImportTable, records: Mapping[str, PersonRecord], rows: Mapping[str, TableRow]) -> None:
    """`rows` has the file's rows by address."""
    managers = {email: record["manager"] for email, record in records.items()}
    for first, cycle in cycles(managers, rows):
        named = [*cycle[:_NAMED_IN_A_CYCLE], cycle[0]]
        names = Text(" > ").join(_name_with_row(records[member], rows.get(member)) for member in named)
        row = next((rows[member] for member in cycle if member in rows), rows[first])
        table.fail_cell(
            row, "manager_email", tr("a reporting cycle: {names}. Change or empty one manager", names=names)
        )


def _name_with_row(record: PersonRecord, row: TableRow | None) -> Text:
    if not row:
        return Text(record["name"])
    return tr("{person} (row {row})", person=record["name"], row=str(row.number))
