"""Dates as a caller writes and reads them."""

from datetime import date
from typing import Literal

from planner import Ask, Text
from skills.core.people.calendar import Calendar
from skills.core.people.pattern import week_start
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import DayPart, Period, Reference, Unclear, Unreadable, describe, read

_MONTH_FIRST_COUNTRIES = ("US", "PH")
_WRITE_ISO_DATES = (
    "those words for dates cannot be read. If you are sure of the days, give them as '2030-05-06', "
    "'2030-05-06 afternoon', '2030-05-06 to 2030-05-10' or '2030-05-06, 2030-05-08'. If not, ask."
)


def read_period(
    at: Workplace,
    when: str,
    prefer: Literal["future", "past", "nearest"] = "future",
    calendar: Calendar | None = None,
    person: Person | None = None,
    takes_hours: bool = False,
) -> Period:
    """Read dates as the caller means them. Working days and weeks are those of `person`, by default the caller."""
    days = calendar or Calendar()
    worker = person or at.caller
    today = at.caller.day_at(at.asked)
    reference = Reference(
        today=today,
        month_first=at.caller.terms_on(today).region.partition("-")[0] in _MONTH_FIRST_COUNTRIES,
        prefer=prefer,
        is_working=lambda day: days.regularly_worked(worker, day) is not None,
        week_starts=week_start(worker.terms_on(today).work_days),
        takes_hours=takes_hours,
    )
    try:
        return read(when, reference)
    except Unreadable as unreadable:
        raise Ask(unreadable.args[0], hint=_WRITE_ISO_DATES) from None
    except Unclear as unclear:
        raise Ask(unclear.args[0]) from None


def describe_days(at: Workplace, start: date, end: date | None = None, part: DayPart = "full") -> Text:
    """With years, unless the days are in the year in which the caller asked."""
    return describe(start, end or start, part, at.caller.day_at(at.asked))
