"""Laying a file's people over the stored roster."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from planner.text import tr
from skills.core.people.names import search_words
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.files.people import notes
from skills.files.people.notes import SharedNotes
from skills.files.people.placing import Placer
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.tables.identity import share_a_word
from skills.files.tables.table import ImportTable
from skills.leave.domain.earning import rate_on
from skills.roster.edits import number_key


class MergedRoster:
    def __init__(
        self,
        at: Workplace,
        table: ImportTable,
        stored: Mapping[str, PersonRecord],
        region: str | None,
        timezone: str | None,
    ) -> None:
        """`region` and `timezone` are for rows that give none."""
        self.records = {email: dict(record) for email, record in stored.items()}
        """The roster as it will be, by address."""
        self.new_addresses: dict[str, str] = {}
        """By the old address."""
        self.notes = SharedNotes()
        self.warnings = SharedNotes()
        self._at = at
        self._today = at.today
        self._table = table
        self._placer = Placer(table, at.policies.file, region, timezone, self.notes)
        listed = {row.text("email").lower() for row in table.rows}
        self._unlisted_by_chat_id = {
            record["chat_id"]: email for email, record in stored.items() if record["chat_id"] and email not in listed
        }
        self._unlisted_by_number = {
            number_key(record["employee_number"]): email
            for email, record in stored.items()
            if record["employee_number"] and email not in listed
        }

    def add_all(self, persons: Sequence[StatedPerson]) -> None:
        for stated in persons:
            self._add(stated)
        for record in self.records.values():
            record["manager"] = self.new_addresses.get(record["manager"], record["manager"])
        self._check_unique(persons, "chat_id", "slack_id", str)
        self._check_unique(persons, "employee_number", "employee_number", number_key)

    def _add(self, stated: StatedPerson) -> None:
        self._follow_change_of_address(stated)
        before = self.records.get(stated.email) or self._new_record(stated)
        record = before | stated.values | {"email": stated.email}
        self.records[stated.email] = record
        self._settle_name(stated, record, before)
        self._placer.place(stated, record, before)
        self._settle_last_day(stated, record, before)
        if not record["id"]:
            self._note_defaults(stated, record)

    def _follow_change_of_address(self, stated: StatedPerson) -> None:
        """By their Slack id, or by their employee number unless no part of the name is the same."""
        if stated.email in self.records:
            return
        old = self._unlisted_by_chat_id.get(stated.values.get("chat_id"))
        if not old and "employee_number" in stated.values:
            old = self._unlisted_by_number.get(number_key(stated.values["employee_number"]))
            name = stated.values.get("name")
            if old in self.records and name and not share_a_word(name, self.records[old]["name"]):
                return
        if old in self.records:
            self.records[stated.email] = self.records.pop(old)
            self.new_addresses[old] = stated.email

    def _new_record(self, stated: StatedPerson) -> PersonRecord:
        name = stated.values.get("name") or stated.row.text("display_name")
        if not name:
            self._table.fail_cell(stated.row, "name", tr("someone new needs a name"))
        person = Person(name=name, email=stated.email, timezone="", added_on=self._today)
        return vars(person) | {"manager": None}

    def _settle_name(self, stated: StatedPerson, record: PersonRecord, before: PersonRecord) -> None:
        row = stated.row
        if not row.text("name") and bool(row.text("first_name")) != bool(row.text("last_name")):
            record["name"] = before["name"]
            self.warnings.add(record["name"], notes.half_a_name)
        if "preferred_name" in row.cells or record["name"] != before["name"] or not record["words"]:
            record["words"] = search_words(record["name"], stated.preferred_name)

    def _settle_last_day(self, stated: StatedPerson, record: PersonRecord, before: PersonRecord) -> None:
        start = record["start_date"]
        last_day = record["end_date"]
        is_rehire = start != before["start_date"] and before["end_date"] and start > before["end_date"]
        if is_rehire and not stated.is_leaver and last_day in (None, before["end_date"]):
            record["end_date"] = None  # HR systems may keep the earlier last day beside the new start.
        elif stated.values.get("end_date"):
            if start and last_day < start:
                fix = tr("it is before the start date, {start:y-MM-dd}", start=start)
                self._table.fail_cell(stated.row, "end_date", fix)
        elif stated.is_leaver:
            yesterday = Person.model_validate(record).day_at(self._at.now) - timedelta(1)
            record["end_date"] = min(before["end_date"] or yesterday, yesterday)
        elif last_day and last_day < self._today:
            self.warnings.add(record["name"], notes.still_a_leaver)

    def _note_defaults(self, stated: StatedPerson, record: PersonRecord) -> None:
        if "work_days" not in stated.values:
            self.notes.add(record["name"], notes.default_work_days)
        if record["allowance"] is None:
            years = self._at.years(Person.model_validate(record))
            rate = rate_on(years, self._today, years.year_of(self._today))
            self.notes.add(record["name"], notes.default_allowance, rate.measure.describe(rate.days))

    def _check_unique(
        self, persons: Sequence[StatedPerson], field: str, column: str, key: Callable[[str], str]
    ) -> None:
        holders = defaultdict(set)
        for email, record in self.records.items():
            if record[field]:
                holders[key(record[field])].add(email)
        for stated in persons:
            others = holders[key(stated.values[field])] - {stated.email} if field in stated.values else None
            if others:
                fix = tr("{email} has that id. Mend one of the two", email=min(others))
                self._table.fail_cell(stated.row, column, fix)
