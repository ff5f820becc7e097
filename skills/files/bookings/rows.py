"""Reading a file of bookings: what each row says, before it meets a calendar or what is stored."""

from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from planner.text import tr, tr_plural
from skills.core.policy.policies import Policies
from skills.dates import Span
from skills.files.bookings.hours import take_hours
from skills.files.bookings.parts import Part
from skills.files.bookings.spans import BadCell, check_not_hourly, read_edge, read_part, spans_between
from skills.files.bookings.statuses import read_statuses
from skills.files.changes import Changes
from skills.files.problems import fix_in
from skills.files.tables import leave_kinds
from skills.files.tables.cells import choice_reader, read_days, read_number, read_yes_or_no
from skills.files.tables.table import ImportTable, TableRow


class StatedBooking(NamedTuple):
    """One row. It has several spans if it starts or ends with a half day."""

    row: TableRow
    type: str
    spans: list[Span]
    status: str | None
    days: Decimal | None
    """A count that stands even against the calendar."""
    figures: dict[str, Decimal]
    """Counts in no certain unit, by column. They can only confirm the days."""
    hours: Decimal | None
    status_before: str | None
    """That of a booking which was cancelled because something took its place."""


def read_bookings(
    part: Part, policies: Policies, stored_types: Collection[str], defaulted: Counter[str]
) -> list[StatedBooking]:
    """`defaulted` counts the rows that leave out each column."""
    table, owners, starts, ends = part
    own_hours = take_hours(table, policies, owners, starts)
    leave_kinds.check_unit(table)
    types = _read_types(table, policies, stored_types)
    paid = table.read("paid", read_yes_or_no)
    statuses_before = table.read("status_before", choice_reader({"approved": "", "pending": ""}))
    statuses = read_statuses(table)
    parts = table.read("part", read_part)
    firsts = table.read("start_part", read_edge)
    lasts = table.read("end_part", read_edge)
    counts = table.read("days", read_days)
    figure_columns = {column: table.read(column, read_days) for column in ("amount", "deducted")}
    hours = table.read("hours", read_number)
    table.raise_problems()
    defaulted["type"] += len(table.rows) - len(types)
    defaulted["part"] += len(table.rows) - len(parts.keys() | firsts.keys() | lasts.keys())
    defaulted["status"] += len(table.rows) - len(statuses)
    bookings = []
    for row in table.rows:
        number = row.number
        days = counts.get(number)
        figures = {column: values[number] for column, values in figure_columns.items() if number in values}
        try:
            spans = spans_between(
                starts[number], ends[number], parts.get(number), firsts.get(number), lasts.get(number)
            )
            if not days and not figures.get("amount") and number not in own_hours:
                check_not_hourly(row, spans, hours.get(number))
        except BadCell as error:
            table.fail_cell(row, error.column, fix_in(error))
            continue
        type = types.get(number, "annual")
        if paid.get(number) is False and policies.of(owners[number], starts[number]).is_paid(type):
            fix = tr(
                '{type} leave is paid. Give the row another type, or add --ignore "{header}"',
                type=type,
                header=table.headers["paid"],
            )
            table.fail_cell(row, "paid", fix)
        booking = StatedBooking(
            row, type, spans, statuses.get(number), days, figures, own_hours.get(number), statuses_before.get(number)
        )
        bookings.append(booking)
    return bookings


def note_defaults(changes: Changes, defaulted: Counter[str]) -> None:
    """Each column and its default are named as a file would write them."""
    for column, default in {"type": "annual", "part": "full", "status": "approved"}.items():
        if defaulted[column]:
            note = tr_plural(
                "No {column} given, so {default}: {n} row.",
                "No {column} given, so {default}: {n} rows.",
                defaulted[column],
                column=column,
                default=default,
            )
            changes.notes.append(note)


def _read_types(table: ImportTable, policies: Policies, stored_types: Collection[str]) -> dict[int, str]:
    def read_type(text: str) -> str:
        name = policies.type_named(text) or text
        if name not in policies.types and name not in stored_types:
            types = ", ".join(policies.types)
            raise ValueError(tr("write one of {types}, or add it to the policy as a type or an alias", types=types))
        return name

    def refuse_other_type(reason: str) -> None:
        if policies.type_named(reason) not in (None, "annual"):
            header = table.headers["reason"]
            raise ValueError(
                tr('it would count as annual leave. Add a type column, or --column type="{header}"', header=header)
            )

    leave_kinds.check_titles_for_type(table, policies)
    if "type" not in table.headers:
        table.read("reason", refuse_other_type)
    return table.read("type", read_type)
