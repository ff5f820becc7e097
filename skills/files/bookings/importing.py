"""The import of bookings, from the file to the database."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Unpack

from planner.text import tr, tr_plural
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.files.balances.openings import keeping_openings
from skills.files.bookings.columns import LAYOUT
from skills.files.bookings.counting import FileBooking, count_bookings
from skills.files.bookings.events import LeaveChangedByImport, LeaveImported
from skills.files.bookings.merging import BookingWrites, merge_bookings
from skills.files.bookings.remarks import check_remarks
from skills.files.bookings.rows import StatedBooking, read_bookings
from skills.files.changes import Changes
from skills.files.sheets.sheet import Sheet
from skills.files.tables.identity import read_persons
from skills.files.tables.layout import ReadingOptions
from skills.files.tables.reading import read_table
from skills.files.tables.table import ImportTable
from skills.leave import notices, settling, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import LIVE, Leave


async def import_leave(
    at: Workplace, sheet: Sheet, *, skip_unknown: bool = False, **options: Unpack[ReadingOptions]
) -> Changes:
    changes = Changes(tr("Bookings"))
    table = read_table(sheet, LAYOUT, ["email", "start", "end"], changes, options)
    owners = read_persons(table, await at.roster.where(leavers=True), skip_unknown)
    persons = {person.id: person for person in owners.values()}
    await at.roster.lock(persons.values())
    stored = await store.leaves_of(at, persons.values(), statuses=[*LIVE, "rejected", "cancelled"])
    calendar = await Calendar.load(at.db, persons.values())
    writes = BookingWrites()
    for person_id, in_file in _count_by_person(
        at, table, calendar, owners, _read_rows(at, table, owners, stored)
    ).items():
        theirs = merge_bookings(table, at.policies, persons[person_id], in_file, stored[person_id])
        _emit_events(at, persons[person_id], theirs)
        writes.extend(theirs)
    table.raise_problems()
    await _save(at, changes, persons, writes)
    pending = sum(leave.status == "pending" for leave in writes.new)
    if pending:
        note = tr_plural(
            "The running assistant will put {n} pending request to the approvers.",
            "The running assistant will put {n} pending requests to the approvers.",
            pending,
        )
        changes.notes.append(note)
    return changes


def _read_rows(
    at: Workplace, table: ImportTable, owners: Mapping[int, Person], stored: Mapping[int, Sequence[Leave]]
) -> list[StatedBooking]:
    stored_types = {leave.type for leaves in stored.values() for leave in leaves}
    rows = read_bookings(table, at.policies, owners, stored_types)
    check_remarks(table, at.policies, rows)
    return rows


def _count_by_person(
    at: Workplace, table: ImportTable, calendar: Calendar, owners: Mapping[int, Person], rows: Sequence[StatedBooking]
) -> dict[int, list[FileBooking]]:
    """The file's bookings by person's id. `owners` has the person of each row."""
    today = at.today
    by_person: defaultdict[int, list[FileBooking]] = defaultdict(list)
    for stated in rows:
        person = owners[stated.row.number]
        by_person[person.id] += count_bookings(table, at.policies, today, calendar, person, stated)
    return by_person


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
