"""Importing bookings. A booking is known by its person, type, dates and part of the day."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple, Unpack, cast
from uuid import uuid4

import sqlalchemy as sa

from planner.text import count
from skills.dates import Part
from skills.leave import notices, store
from skills.leave.booking import HALF, LIVE, Leave, each_day, halves, marks
from skills.leave.filing import MAX_DAYS
from skills.leave.policy import Policy
from skills.leave.tables import bookings
from skills.people.calendar import Calendar
from skills.people.person import Person
from skills.transfer import cells
from skills.transfer.balances import keeping_openings
from skills.transfer.report import Changes, plain
from skills.transfer.sheet import Sheet, clean
from skills.transfer.table import EMAIL, Options, Row, Table
from skills.workplace import Workplace

COLUMNS = {
    "email": f"*, {EMAIL}",
    "type": "*, leave type, absence type, time off type, abwesenheitsart",
    "start": "*, start date, from, from date, first day, von, startdatum",
    "end": "*, end date, to, to date, until, last day, bis, enddatum",
    "part": "*, day part, half day",
    "status": "*, state, approval status",
    "reason": "*, comment, comments, note, notes, kommentar, grund",
    "days": "*, working days, number of days, tage",
}
_PART = cells.one_of({"full": "full day, all day, whole day, no, false", "am": "morning", "pm": "afternoon"})
_STATUS = cells.one_of(
    {
        "approved": "accepted, taken, genehmigt",
        "pending": "requested, awaiting approval, submitted, beantragt, ausstehend",
        "rejected": "denied, declined, abgelehnt",
        "cancelled": "canceled, withdrawn, revoked, storniert",
    }
)
_DEFAULTS = {"type": "annual", "part": "full", "status": "approved"}
_LATER = {"pending": ("approved", "rejected", "cancelled"), "approved": ("cancelled",)}
"""A file can move a booking forward, never back."""


class _Line(NamedTuple):
    row: Row
    leave: Leave
    days: Decimal | None


@dataclass
class _Outcome:
    new: list[Leave] = field(default_factory=list)
    updated: list[Leave] = field(default_factory=list)
    decided: list[Leave] = field(default_factory=list)


async def import_leave(
    at: Workplace, sheet: Sheet, *, skip_unknown: bool = False, **options: Unpack[Options]
) -> Changes:
    table = Table(sheet, COLUMNS, ["email", "start", "end"], changes := Changes("Bookings"), options)
    owners = table.persons(await at.roster.where(leavers=True), skip_unknown)
    persons = {person.id: person for person in owners.values()}
    await at.roster.lock(persons.values())
    stored = await store.leaves_of(at, persons.values(), statuses=[*LIVE, "rejected", "cancelled"])
    types = {leave.type for leaves in stored.values() for leave in leaves}
    lines, outcome = _read(at, table, owners, await Calendar.load(at.db, persons.values()), types), _Outcome()
    for id, mine in lines.items():
        added, updated = len(outcome.new), len(outcome.updated)
        _merge(table, persons[id], mine, stored[id], outcome)
        if added := len(outcome.new) - added:
            at.audit(persons[id], f"Imported {count(added, 'booking')}")
        for leave in outcome.updated[updated:]:
            at.audit(persons[id], f"Changed by import: {_words(leave)}, {leave.status}")
    table.check()
    touched = {leave.person_id for leave in (*outcome.new, *outcome.updated)}
    async with keeping_openings(at, changes, [persons[id] for id in touched]):
        await store.add(at, outcome.new)
        updates = [{"booking": one.id, "status": one.status, "reason": one.reason} for one in outcome.updated]
        await at.db.many(bookings.update().where(bookings.c.id == sa.bindparam("booking")), updates)
    await notices.close(at, persons.values(), outcome.decided, "Settled by an import.")
    if pending := sum(leave.status == "pending" for leave in outcome.new):
        changes.notes.append(f"The running assistant will put {count(pending, 'pending request')} to the approvers.")
    return changes


def _read(
    at: Workplace, table: Table, owners: dict[int, Person], calendar: Calendar, stored_types: Collection[str]
) -> dict[int, list[_Line]]:
    policy, today = at.config(Policy), at.today

    def type_named(text: str) -> str:
        if name := policy.type_named(text) or (text in stored_types and text):
            return name
        raise ValueError(f"write one of {', '.join(policy.types)}, or add it to the policy as a type or an alias")

    types, parts, statuses = (
        table.read("type", type_named),
        table.read("part", _PART),
        table.read("status", _STATUS),
    )
    days, (starts, ends) = table.read("days", cells.days), table.dates("start", "end", required=True)
    table.check()
    for (column, default), given in zip(_DEFAULTS.items(), (types, parts, statuses), strict=True):
        if missing := len(table.rows) - len(given):
            table.changes.notes.append(f"No {column} given, so {default}: {count(missing, 'row')}.")
    charged = {name: policy.kind(name).allowance for name in {"annual", *types.values()}}
    lines = defaultdict(list)
    for row in table.rows:
        person, start, end = owners[number := row.number], starts[number], ends[number]
        kind, part = types.get(number, "annual"), cast(Part, parts.get(number, "full"))
        if not 0 <= (end - start).days < MAX_DAYS:
            table.fail(row, f"it must be on the start, {start}, or within {MAX_DAYS} days after it", "end")
        elif part != "full" and start != end:
            table.fail(row, "a half day starts and ends on one date. Give it a row of its own", "part")
        else:
            worked, status = marks(start, end, partial(calendar.works, person)), statuses.get(number, "approved")
            reason = row.cells.get("reason") or None
            leave = Leave(
                uuid4().hex, person.id, kind, start, end, part, status, worked, charged[kind], reason, None, today
            )
            lines[person.id].append(_Line(row, leave, days.get(number)))
    return lines


def _identity(leave: Leave) -> tuple[object, ...]:
    return leave.type, leave.start, leave.end, leave.part


def _words(leave: Leave) -> str:
    dates = f"{leave.start} to {leave.end}" if leave.start != leave.end else str(leave.start)
    return f"{leave.type} {dates}{'' if leave.part == 'full' else f' {leave.part}'}"


def _merge(table: Table, person: Person, lines: Sequence[_Line], stored: Sequence[Leave], outcome: _Outcome) -> None:
    """Lay one person's rows over their bookings."""
    changes, free = table.changes, defaultdict(list)
    for leave in stored:
        free[_identity(leave)].append(leave)
    # The same days can be booked, cancelled and booked again, so rows first take the bookings with their own status.
    matches: dict[int, Leave] = {}
    for exact in (True, False):
        for row, leave, _ in lines:
            twins = free[_identity(leave)] if row.number not in matches else []
            if found := [twin for twin in twins if twin.status == leave.status or not exact]:
                matches[row.number] = found[0]
                twins.remove(found[0])
    unmatched = [leave for twins in free.values() for leave in twins]
    final: list[tuple[Leave, Row | None]] = [(leave, None) for leave in unmatched]
    for line in lines:
        row, leave, _ = line
        if was := matches.get(row.number):
            final.append((_update(changes, person, line, was, outcome), row))
        elif _was_split(leave, unmatched):
            changes.skipped.append(f"Row {row.number}: {person}, {_words(leave)}, is already here in parts")
        else:
            outcome.new.append(leave := _counted(table, person, line))
            changes.added.append(f"{person}: {_words(leave)}, {count(leave.days(), 'day')}, {leave.status}")
            final.append((leave, row))
    _check_overlaps(table, person, final)


def _update(changes: Changes, person: Person, line: _Line, was: Leave, outcome: _Outcome) -> Leave:
    row, leave, days = line
    label = f"{person}, {_words(was)}"
    if days is not None and days != was.days():
        changes.warnings.append(f"Row {row.number}: {label}, stays at {count(was.days(), 'day')}, not {plain(days)}.")
    status = leave.status if row("status") else was.status
    if status != was.status and status not in _LATER.get(was.status, ()):
        changes.skipped.append(f"Row {row.number}: {label}, is {was.status} here, and stays so")
        return was
    differences = [f"from {was.status} to {status}"] if status != was.status else []
    reason = was.reason
    if leave.reason and leave.reason != clean(was.reason or ""):
        differences.append(f'reason from "{clean(was.reason or "")}" to "{leave.reason}"')
        reason = leave.reason
    if not differences:
        changes.unchanged += 1
        return was
    changes.changed.append(f"{label}: {'; '.join(differences)}")
    outcome.updated.append(now := replace(was, status=status, reason=reason))
    if was.status == "pending" != status:
        outcome.decided.append(was)
    return now


def _was_split(leave: Leave, stored: Sequence[Leave]) -> bool:
    """Cancelling some days of a booking leaves pieces in its place."""
    pieces = [one for one in stored if one.type == leave.type and leave.start <= one.start and one.end <= leave.end]
    return len(pieces) > 1 and leave.working_halves <= halves(pieces)


def _counted(table: Table, person: Person, line: _Line) -> Leave:
    """The file's own count of days stands, as it may come from an earlier working pattern."""
    row, leave, days = line
    label = f"Row {row.number}: {person}, {_words(leave)},"
    if days is None or days == leave.days():
        if not leave.days() and leave.status in LIVE:
            table.changes.warnings.append(f"{label} has no working day in it.")
        return leave
    wanted, calendar = days / (1 if leave.part == "full" else HALF), count(leave.days(), "day")
    if wanted % 1 or not 0 <= wanted <= len(leave.worked):
        fix = f"these dates come to {calendar}. Give a half day its own row, with am or pm, or add --ignore days"
        table.fail(row, fix, "days")
        return leave
    dates = list(each_day(leave.start, leave.end))
    likeliest = sorted(range(len(dates)), key=lambda n: (leave.worked[n] == "0", dates[n].weekday() > 4))
    worked = {dates[n] for n in likeliest[: int(wanted)]}
    table.changes.warnings.append(
        f"{label} is {count(days, 'day')} in the file and {calendar} by the calendar. "
        "The file's count is kept; --ignore days takes the calendar's."
    )
    return replace(leave, worked=marks(leave.start, leave.end, worked.__contains__))


def _check_overlaps(table: Table, person: Person, final: Sequence[tuple[Leave, Row | None]]) -> None:
    ongoing: list[tuple[Leave, Row | None]] = []
    for leave, row in sorted((pair for pair in final if pair[0].status in LIVE), key=lambda pair: pair[0].start):
        ongoing = [pair for pair in ongoing if pair[0].end >= leave.start]
        for other, other_row in ongoing:
            clash = _identity(leave) == _identity(other) or leave.working_halves & other.working_halves
            if clash and not (leave.id and other.id):
                mine, place, theirs, their_row = (
                    (leave, row, other, other_row) if row else (other, other_row, leave, row)
                )
                where = f"row {their_row.number}" if their_row else "a stored booking"
                fix = f"{person}'s {_words(mine)} overlaps {where}, {_words(theirs)}. Shorten or cancel one"
                table.fail(place or 0, fix)
                break
        else:
            ongoing.append((leave, row))
