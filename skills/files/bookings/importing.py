"""The import of bookings, from the file to the database."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Unpack

import sqlalchemy as sa

from planner.pacing import paced
from planner.text import tr, tr_plural
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.files.balances.openings import keeping_openings
from skills.files.bookings.columns import LAYOUT
from skills.files.bookings.counting import FileBooking, count_bookings
from skills.files.bookings.events import LeaveChangedByImport, LeaveImported
from skills.files.bookings.merging import BookingWrites, merge_bookings
from skills.files.bookings.parts import PackedRows, Part
from skills.files.bookings.remarks import check_approvers, check_remarks
from skills.files.bookings.rows import note_defaults, read_bookings
from skills.files.changes import Changes, PreviewLines
from skills.files.problems import BadFile
from skills.files.sheets.sheet import Sheet
from skills.files.tables.identity import RowOwners
from skills.files.tables.layout import ReadingOptions
from skills.files.tables.reading import open_table
from skills.files.tables.table import ImportTable
from skills.leave import notices, settling, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import LIVE, with_status
from skills.leave.tables import bookings


async def import_leave(
    at: Workplace,
    sheet: Sheet,
    *,
    skip_unknown: bool = False,
    most_lines: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Changes:
    """The preview keeps `most_lines` about single bookings under each heading, and counts the rest."""
    changes = Changes(
        tr("Bookings"),
        added=PreviewLines(most_lines),
        changed=PreviewLines(most_lines),
        skipped=PreviewLines(most_lines),
        warnings=PreviewLines(most_lines),
    )
    everyone = await at.roster.where(leavers=True)

    def read() -> tuple[ImportTable, PackedRows]:
        table, rows = open_table(sheet, LAYOUT, ["email", "start", "end"], changes, options)
        # Unreadable cells end the reading by themselves. Unknown people are named together with all else.
        of_people = table.part([])
        packed = PackedRows(table, rows, RowOwners(of_people, everyone, skip_unknown))
        table.take_problems(of_people)
        return table, packed

    table, packed = await asyncio.to_thread(read)
    async with at.transaction():
        await at.roster.lock(packed.persons.values())
        importer = _Importer(
            at,
            table,
            await Calendar.load(at.db, packed.persons.values()),
            await _stored_types(at, packed.texts_in("type")),
            names_approvers=bool(packed.texts_in("approved_by")),
        )
        async for part in paced(packed.parts()):
            await importer.take(part)
        table.raise_problems()
    importer.add_notes()
    return changes


async def _stored_types(at: Workplace, texts: Collection[str]) -> set[str]:
    """Those that the policy no longer has, but that bookings still do."""
    unknown = [text for text in texts if not at.policies.type_named(text)]
    if not unknown:
        return set()
    return {row.type for row in await at.db.all(sa.select(bookings.c.type).distinct())}


@dataclass
class _Importer:
    at: Workplace
    table: ImportTable
    calendar: Calendar
    stored_types: Collection[str]
    names_approvers: bool
    _defaulted: Counter[str] = field(default_factory=Counter)
    _pending: int = 0

    async def take(self, part: Part) -> None:
        """Once the file has a problem, parts are only checked."""
        persons = {person.id: person for person in part.owners.values()}
        stored = await store.leaves_of(self.at, persons.values(), statuses=[*LIVE, "rejected", "cancelled"])
        writes = BookingWrites()
        with suppress(BadFile):
            for person_id, in_file in self._count_by_person(part).items():
                theirs = merge_bookings(part.table, self.at.policies, persons[person_id], in_file, stored[person_id])
                _emit_events(self.at, persons[person_id], theirs)
                writes.extend(theirs)
        self.table.take_problems(part.table)
        if not self.table.has_problems:
            await _save(self.at, self.table.changes, persons, writes)
            self._pending += len(with_status(writes.new, "pending"))

    def _count_by_person(self, part: Part) -> dict[int, list[FileBooking]]:
        policies = self.at.policies
        today = self.at.today
        rows = read_bookings(part, policies, self.stored_types, self._defaulted)
        check_remarks(part.table, policies, rows)
        if self.names_approvers:
            check_approvers(part.table, policies, rows)
        by_person: defaultdict[int, list[FileBooking]] = defaultdict(list)
        for stated in rows:
            person = part.owners[stated.row.number]
            by_person[person.id] += count_bookings(part.table, policies, today, self.calendar, person, stated)
        return by_person

    def add_notes(self) -> None:
        note_defaults(self.table.changes, self._defaulted)
        if self._pending:
            note = tr_plural(
                "The running assistant will put {n} pending request to the approvers.",
                "The running assistant will put {n} pending requests to the approvers.",
                self._pending,
            )
            self.table.changes.notes.append(note)


def _emit_events(at: Workplace, person: Person, writes: BookingWrites) -> None:
    if writes.new:
        at.emit(LeaveImported(person, len(writes.new)))
    for leave in writes.updated:
        at.emit(LeaveChangedByImport(person, [leave]))


async def _save(at: Workplace, changes: Changes, persons: Mapping[int, Person], writes: BookingWrites) -> None:
    touched = {leave.person_id for leave in (*writes.new, *writes.updated)}
    concerned = {leave.person_id: persons[leave.person_id] for leave in (*writes.displacing, *writes.settled)}
    approvers = await Approvers.load(at, concerned.values())
    async with keeping_openings(at, changes, [persons[person_id] for person_id in touched]):
        await store.save(at, writes.updated, "status", "reason")
        # The new rows go in first. What they fill must not be put back by a sickness that the file cancels.
        added = await settling.add(approvers, concerned, writes.new, only_displacing=writes.displacing)
        settled = await settling.settle(approvers, concerned, writes.settled)
    changes.effects += [note.opened for note in (*added.notes, *settled.notes)]
    await notices.renew(approvers, concerned, writes.no_longer_waiting, tr("Settled by an import."))
