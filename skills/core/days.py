"""Dates as a caller writes and reads them."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from planner import Ask, Option, Text
from planner.text import tr
from skills.core.people.calendar import Calendar
from skills.core.people.pattern import week_start
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import DayPart, Period, Reference, Unclear, Unreadable, describe, read
from skills.dates.period import WhichHalf
from skills.dates.words import tokenize

_MONTH_FIRST_COUNTRIES = ("US", "PH")
_SEVERAL_DAYS = {"and", "to", "-", "until", "from", "since", "starting", "UNIT", "half"}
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
        raise Ask(unreadable.args[0], about=when, hint=_WRITE_ISO_DATES) from None
    except WhichHalf as unclear:
        halves = [Option(tr("Morning"), f"{when} morning"), Option(tr("Afternoon"), f"{when} afternoon")]
        raise Ask(unclear.args[0], about=when, options=halves) from None
    except Unclear as unclear:
        raise Ask(unclear.args[0], about=when, options=_days_offered(at, when, unclear.days)) from None


def _days_offered(at: Workplace, when: str, days: Sequence[date]) -> list[Option]:
    """A day can take the place only of words that name one day, or one half of it."""
    kinds = {kind for token in tokenize(when) for kind in token.kinds}
    if not kinds.isdisjoint(_SEVERAL_DAYS):
        return []
    half = "".join(f" {token.word}" for token in tokenize(when) if token.is_any(("HALF", "AMPM")))
    return [Option(describe_days(at, day), f"{day}{half}") for day in days]


def describe_days(at: Workplace, start: date, end: date | None = None, part: DayPart = "full") -> Text:
    """With years, unless the days are in the year in which the caller asked."""
    return describe(start, end or start, part, at.caller.day_at(at.asked))
