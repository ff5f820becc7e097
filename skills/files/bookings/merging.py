"""Laying one person's rows over their stored bookings. A booking is known by its type, dates and part of the day."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from planner.text import tr
from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.files.bookings import wording
from skills.files.bookings.counting import FileBooking, with_files_count
from skills.files.sheets.grid import clean
from skills.files.tables.table import ImportTable
from skills.leave.domain.booking import LIVE, Leave, halves, overlapping
from skills.leave.domain.displacement import clashes, takes_place_of
from skills.leave.leaving import LAST_DAY

_NEXT_STATUSES = {"pending": ("approved", "rejected", "cancelled"), "approved": ("cancelled",)}
"""A file can move a booking forward, never back."""


@dataclass
class BookingWrites:
    new: list[Leave] = field(default_factory=list)
    updated: list[Leave] = field(default_factory=list)
    settled: list[Leave] = field(default_factory=list)
    """Those of `updated` that have a new status."""
    no_longer_waiting: list[Leave] = field(default_factory=list)
    """Those of `settled` that were pending, as they were."""
    displacing: list[Leave] = field(default_factory=list)
    """Those of `new` that take the place of another."""

    def extend(self, other: "BookingWrites") -> None:
        for name, leaves in vars(other).items():
            getattr(self, name).extend(leaves)


class _SourcedBooking(NamedTuple):
    leave: Leave
    row_number: int | None
    """None for a stored booking that the file does not mention."""


def merge_bookings(
    table: ImportTable, policies: Policies, person: Person, bookings: Sequence[FileBooking], stored: Sequence[Leave]
) -> BookingWrites:
    writes = BookingWrites()
    matches, unmatched = _match(bookings, stored)
    merged = [_SourcedBooking(leave, None) for leave in unmatched]
    standing = {_identity(leave) for leave in unmatched if leave.status in LIVE}
    for index, booking in enumerate(bookings):
        if index in matches and booking.leave.status not in LIVE and _identity(booking.leave) in standing:
            table.changes.warnings.add_later(wording.booked_again, booking.row.number, person, booking.leave)
        if index in matches:
            leave = _update(table, person, booking, matches[index], writes)
        elif _was_split(booking.leave, unmatched):
            table.changes.skipped.add_later(wording.already_split, booking.row.number, person, booking.leave)
            continue
        else:
            leave = with_files_count(table, person, booking)
            writes.new.append(leave)
            table.changes.added.add_later(wording.added_line, person, leave)
        merged.append(_SourcedBooking(leave, booking.row.number))
    writes.displacing += _check_overlaps(table, policies, person, merged)
    replaced_by = {booking.leave.request: booking.row.text("replaced_by") for booking in bookings}
    for index, leave in enumerate(writes.new):
        if leave.displaced_from:
            writes.new[index] = _linked(leave, replaced_by[leave.request].lower(), merged)
    return writes


def _linked(cancelled: Leave, replaced_by: str, merged: Sequence[_SourcedBooking]) -> Leave:
    """Tie a cancelled booking to what took its place, so that it stands again if that goes."""
    if replaced_by == LAST_DAY:
        return replace(cancelled, displaced_by=LAST_DAY)
    live = [leave for leave, _ in merged if leave.status in LIVE and leave.type == replaced_by]
    found = overlapping(live, halves([cancelled]))
    return replace(cancelled, displaced_by=found[0].request) if found else replace(cancelled, displaced_from=None)


def _identity(leave: Leave) -> Hashable:
    return leave.type, leave.start, leave.end, leave.part, leave.hours


def _match(bookings: Sequence[FileBooking], stored: Sequence[Leave]) -> tuple[dict[int, Leave], list[Leave]]:
    """The stored booking that each of the file's stands for, by index, and the stored ones that are left over."""
    free = defaultdict(list)
    for leave in stored:
        free[_identity(leave)].append(leave)
    matches: dict[int, Leave] = {}
    # The same days can be booked, cancelled and booked again, so rows first take the bookings with their own status.
    for any_status in (False, True):
        for index, booking in enumerate(bookings):
            twins = free.get(_identity(booking.leave))
            if index in matches or not twins:
                continue
            match = next((twin for twin in twins if any_status or twin.status == booking.leave.status), None)
            if match:
                matches[index] = match
                twins.remove(match)
    return matches, [leave for twins in free.values() for leave in twins]


def _update(table: ImportTable, person: Person, booking: FileBooking, stored: Leave, writes: BookingWrites) -> Leave:
    """Give the stored booking as the file leaves it."""
    changes = table.changes
    row, leave, days, has_status = booking
    if days is not None and days != stored.days():
        changes.warnings.add_later(wording.stored_count_stays, row.number, person, stored, days)
    status = leave.status if has_status else stored.status
    if status != stored.status and status not in _NEXT_STATUSES.get(stored.status, ()):
        changes.skipped.add_later(wording.status_stays, row.number, person, stored)
        return stored
    old_reason = clean(stored.reason or "")
    reason = leave.reason if leave.reason and leave.reason != old_reason else stored.reason
    if status == stored.status and reason == stored.reason:
        changes.unchanged += 1
        return stored
    updated = replace(stored, status=status, reason=reason)
    changes.changed.add_later(wording.changed_line, person, stored, updated, old_reason)
    writes.updated.append(updated)
    if status != stored.status:
        writes.settled.append(updated)
    if status != stored.status == "pending":
        writes.no_longer_waiting.append(stored)
    return updated


def _was_split(leave: Leave, stored: Sequence[Leave]) -> bool:
    """Cancelling some days of a booking leaves pieces in its place."""
    inside = [piece for piece in stored if leave.start <= piece.start and piece.end <= leave.end]
    pieces = [piece for piece in inside if piece.type == leave.type]
    return len(pieces) > 1 and not leave.hours and leave.working_halves <= halves(pieces)


def _check_overlaps(
    table: ImportTable, policies: Policies, person: Person, merged: Sequence[_SourcedBooking]
) -> list[Leave]:
    """Refuse what chat would refuse. Gives the new bookings that take the place of another."""
    live = [booking for booking in merged if booking.leave.status in LIVE]
    displacing = []
    ongoing: list[_SourcedBooking] = []
    for booking in sorted(live, key=lambda booking: booking.leave.start):
        ongoing = [other for other in ongoing if other.leave.end >= booking.leave.start]
        sharing = []
        for other in ongoing:
            displacer = _displacer(policies, booking.leave, other.leave)
            if displacer and not displacer.id:
                displacing.append(displacer)
            elif not displacer and not (booking.leave.id and other.leave.id):
                sharing.append(other)
        clashing = _first_clash(policies, booking.leave, sharing)
        if not clashing:
            ongoing.append(booking)
        elif booking.row_number:
            _fail_overlap(table, person, booking, clashing)
        else:
            _fail_overlap(table, person, clashing, booking)
    return list(dict.fromkeys(displacing))


def _displacer(policies: Policies, leave: Leave, other: Leave) -> Leave | None:
    """Whichever of the two takes the other's place, unless it is stored and has done that already."""
    for new, old in ((leave, other), (other, leave)):
        if (not new.id or new.status == "pending") and takes_place_of(policies, new, old):
            return new
    return None


def _first_clash(policies: Policies, leave: Leave, others: Sequence[_SourcedBooking]) -> _SourcedBooking | None:
    if not others:
        return None
    blocking = clashes(policies, [leave], [other.leave for other in others])
    for other in others:
        is_twin = not leave.hours and _identity(leave) == _identity(other.leave)
        is_sharing = bool(leave.working_halves & other.leave.working_halves)
        if is_twin or (is_sharing and (other.leave in blocking or not (leave.hours or other.leave.hours))):
            return other
    return None


def _fail_overlap(table: ImportTable, person: Person, booking: _SourcedBooking, other: _SourcedBooking) -> None:
    fix = tr(
        "{person}'s {booking} overlaps {source}, {other}. Shorten or cancel one",
        person=person,
        booking=wording.describe_booking(booking.leave),
        source=tr("row {row}", row=str(other.row_number)) if other.row_number else tr("a stored booking"),
        other=wording.describe_booking(other.leave),
    )
    table.fail_row(booking.row_number or 0, fix)
