"""Counting a row's days by the person's calendar, and holding that against the counts in the file."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from secrets import token_hex
from typing import NamedTuple

from planner.text import tr
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.dates import Span
from skills.files.bookings import wording
from skills.files.bookings.rows import StatedBooking
from skills.files.tables.table import ImportTable, TableRow
from skills.leave.domain.booking import HALF, LIVE, Leave, each_day, marks, parts_by_day, total
from skills.leave.domain.company_rules import approval_steps
from skills.leave.drafting import hours_per_day
from skills.leave.wording import amount_of, day_count

_SATURDAY = 5


class FileBooking(NamedTuple):
    row: TableRow
    leave: Leave
    """As the calendar counts it."""
    days: Decimal | None
    """As the file counts it."""
    has_status: bool


def count_bookings(
    table: ImportTable, policies: Policies, today: date, calendar: Calendar, person: Person, stated: StatedBooking
) -> list[FileBooking]:
    """A row's bookings: one request, with a booking of its own for a half day at either end."""
    request = token_hex(16)
    status = stated.status or "approved"
    policy = policies.of(person, stated.spans[0].start)
    listing_policy = policy if stated.type in policy.types else policies.of(person, today)
    if stated.type in policies.types and stated.type not in listing_policy.types and status in LIVE:
        fix = tr("{person}'s policy, {policy}, has no such type. Give another", person=person, policy=policy.name)
        table.fail_cell(stated.row, "type", fix)
    charged = listing_policy.kind(stated.type).spends_annual
    leaves = [
        Leave(
            request=request,
            person_id=person.id,
            type=stated.type,
            start=span.start,
            end=span.end,
            part=span.part,
            status=status,
            worked=marks(span, partial(calendar.worked, person)),
            charged=charged,
            reason=stated.row.cells.get("reason") or None,
            filed_on=today,
            hours_per_day=hours_per_day(policy),
            displaced_from=stated.status_before if status == "cancelled" else None,
        )
        for span in stated.spans
    ]
    if status == "pending":
        steps = ",".join(approval_steps(policies, person, leaves)) or None
        leaves = [replace(leave, steps=steps) for leave in leaves]
    days = stated.days
    if stated.hours is not None:
        is_part_of_one_day = leaves[0].start == leaves[-1].end and 0 < stated.hours < policy.measure.amount(
            total(leaves)
        )
        if is_part_of_one_day:
            return [FileBooking(stated.row, replace(leaves[0], hours=stated.hours), None, stated.status is not None)]
        days = round(policy.measure.days(stated.hours), 2)
    figures = {column: figure for column, figure in stated.figures.items() if charged or column != "deducted"}
    if len(leaves) > 1:
        leaves = [leave for leave in leaves if leave.days()] or leaves
        if days is not None:  # One count for several bookings can only confirm them.
            figures["days"] = days
            days = None
    if figures and status in LIVE:
        _check_figures(table, stated.row, figures, total(leaves) if days is None else days)
    return [FileBooking(stated.row, leave, days, stated.status is not None) for leave in leaves]


def _check_figures(table: ImportTable, row: TableRow, figures: dict[str, Decimal], days: Decimal) -> None:
    for column, figure in figures.items():
        if abs(figure) != days:
            fix = tr(
                "the row comes to {days}. Say am or pm for a half day. If this is in hours or "
                'calendar days, add --ignore "{header}"',
                days=day_count(days),
                header=table.headers[column],
            )
            table.fail_cell(row, column, fix)


def with_files_count(table: ImportTable, person: Person, booking: FileBooking) -> Leave:
    """The file's own count of days stands, as it may come from an earlier working pattern."""
    row, leave, days, _ = booking
    if days is None or days == leave.days():
        if not leave.days() and leave.status in LIVE:
            table.changes.warnings.add_later(wording.no_working_day, row.number, person, leave)
        return leave
    dates_worked = days if leave.part == "full" else days / HALF
    if dates_worked % 1 or not 0 <= dates_worked <= len(leave.worked):
        fix = tr(
            "these dates come to {days}. Give a half day its own row, with am or pm, or add --ignore days",
            days=amount_of([leave]),
        )
        table.fail_cell(row, "days", fix)
        return leave
    table.changes.warnings.add_later(wording.files_count_kept, row.number, person, leave, days)
    worked = set(_likeliest_worked_first(leave)[: int(dates_worked)])
    return replace(leave, worked=marks(Span(leave.start, leave.end), lambda day: "full" if day in worked else None))


def _likeliest_worked_first(leave: Leave) -> list[date]:
    """Its dates: the calendar's working days, then other weekdays, then weekends."""
    working = parts_by_day(leave.working_halves)
    return sorted(each_day(leave.start, leave.end), key=lambda day: (day not in working, day.weekday() >= _SATURDAY))
