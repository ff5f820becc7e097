"""How a booking reads in a preview, with its dates as a file writes them."""

from decimal import Decimal

from planner.text import Text, tr
from skills.core.people.person import Person
from skills.core.policy.type_names import type_name
from skills.leave.domain.booking import Leave
from skills.leave.wording import amount_of, day_count, status_name


def describe_booking(leave: Leave) -> Text:
    if leave.start == leave.end:
        dates = tr("{day:y-MM-dd}", day=leave.start)
    else:
        dates = tr("{start:y-MM-dd} to {end:y-MM-dd}", start=leave.start, end=leave.end)
    if leave.part == "am":
        return tr("{type} {dates} am", type=type_name(leave.type), dates=dates)
    if leave.part == "pm":
        return tr("{type} {dates} pm", type=type_name(leave.type), dates=dates)
    return tr("{type} {dates}", type=type_name(leave.type), dates=dates)


def added_line(person: Person, leave: Leave) -> Text:
    return tr(
        "{person}: {booking}, {days}, {status}",
        person=person,
        booking=describe_booking(leave),
        days=amount_of([leave]),
        status=status_name(leave.status),
    )


def changed_line(person: Person, before: Leave, after: Leave, old_reason: str) -> Text:
    differences = []
    if after.status != before.status:
        differences.append(tr("from {old} to {new}", old=status_name(before.status), new=status_name(after.status)))
    if after.reason != before.reason:
        differences.append(tr('reason from "{old}" to "{new}"', old=old_reason, new=after.reason))
    return tr(
        "{person}, {booking}: {differences}",
        person=person,
        booking=describe_booking(before),
        differences=Text("; ").join(differences),
    )


def already_split(number: int, person: Person, leave: Leave) -> Text:
    return tr("Row {row}: {person}, {booking}, is already here in parts", **_naming(number, person, leave))


def booked_again(number: int, person: Person, leave: Leave) -> Text:
    return tr(
        "Row {row}: {person}, {booking}, has been booked again here, and that booking stays. Cancel it in chat.",
        **_naming(number, person, leave),
    )


def status_stays(number: int, person: Person, leave: Leave) -> Text:
    return tr(
        "Row {row}: {person}, {booking}, is {status} here, and stays so",
        status=status_name(leave.status),
        **_naming(number, person, leave),
    )


def stored_count_stays(number: int, person: Person, leave: Leave, in_file: Decimal) -> Text:
    return tr(
        "Row {row}: {person}, {booking}, stays at {days}, not {in_file}.",
        days=day_count(leave.days()),
        in_file=in_file,
        **_naming(number, person, leave),
    )


def no_working_day(number: int, person: Person, leave: Leave) -> Text:
    return tr("Row {row}: {person}, {booking}, has no working day in it.", **_naming(number, person, leave))


def files_count_kept(number: int, person: Person, leave: Leave, in_file: Decimal) -> Text:
    return tr(
        "Row {row}: {person}, {booking}, is {in_file} in the file and {by_calendar} by the calendar. "
        "The file's count is kept; --ignore days takes the calendar's.",
        in_file=day_count(in_file),
        by_calendar=day_count(leave.days()),
        **_naming(number, person, leave),
    )


def _naming(number: int, person: Person, leave: Leave) -> dict[str, object]:
    return {"row": str(number), "person": person, "booking": describe_booking(leave)}
