"""Moving a booking: its new dates are read against the old ones."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from planner import Ask
from planner.signals import asking_about
from planner.text import tr
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.dates.words import tokenize
from skills.leave.domain.booking import Leave, by_request, total, working_halves
from skills.leave.drafting import Wish, read_leave_period, type_named
from skills.leave.matching import options_for
from skills.leave.wording import amount_of, dates_of

_DAYS = {"DIGITS", "NTH", "ORDINAL"}
_PLACES_ITSELF = {"MONTH", "NUMERIC", "YMD", "NEAR", "SHIFT", "UNIT"}
_AFTER = re.compile(r"(?:the )?(?:following (?P<first>\w+)|(?P<second>\w+) after(?: that)?)", re.IGNORECASE)
_BEFORE = re.compile(r"(?:the )?(?:(?:previous|preceding) (?P<first>\w+)|(?P<second>\w+) before(?: that)?)", re.I)
_DAY = timedelta(1)
_WEEK = timedelta(7)


def wish_to_move(at: Workplace, calendar: Calendar, person: Person, old: Sequence[Leave], to: str) -> Wish:
    if len({leave.type for leave in old}) > 1:
        question = tr("{dates} are separate bookings. Which one should I move?", dates=dates_of(at, old))
        raise Ask(question, parameter="when", options=options_for(at, by_request(old)))
    type = type_named(at, old[0].type)
    with asking_about("to"):
        period = read_leave_period(at, _placed(to.strip(), old, at.today), type, calendar, person)
    if period.start == period.end and period.spans[0].part == "full" and not period.hours:
        if total(old) > 1:
            dates = dates_of(at, old)
            question = tr("{dates} is {days}. What are the new first and last days?", dates=dates, days=amount_of(old))
            raise Ask(question, parameter="to")
        if len(old) == 1:  # A half day that is moved to "Tuesday" stays a half day, and two hours stay two hours.
            period = Period((Span(period.start, period.end, old[0].part),), hours=old[0].hours)
    had = working_halves(leave for leave in old if period.hours or not leave.hours)
    return Wish(person, period, type, old[0].reason, given_up=had)


def _placed(to: str, old: Sequence[Leave], today: date) -> str:
    """Words such as "the 15th" or "the following Monday" as dates near the booking. Others stay as they are."""
    first = old[0].start
    last = old[-1].end
    for pattern, step in ((_AFTER, 1), (_BEFORE, -1)):
        found = pattern.fullmatch(to)
        beside = _beside(found["first"] or found["second"], first, last, step) if found else None
        if beside:
            return beside
    tokens = tokenize(to)
    if any(not _PLACES_ITSELF.isdisjoint(token.kinds) for token in tokens):
        return to
    numbers = [value for token in tokens for kind, value in token.kinds.items() if kind in _DAYS]
    weekdays = [token.kinds["WEEKDAY"] for token in tokens if "WEEKDAY" in token.kinds]
    if numbers:
        nearby = [first + relativedelta(months=shift, day=numbers[0]) for shift in (0, 1, -1)]
        nearest = min((day for day in nearby if day >= today), key=lambda day: abs(day - first), default=first)
        placed = f"{to} {nearest:%B %Y}"
        return placed if numbers == sorted(numbers) else to
    monday = first - timedelta(first.weekday())
    if weekdays and monday + timedelta(weekdays[0]) >= today and weekdays != [first.weekday()]:
        return f"{to} of the week of {monday}" if len(tokens) > 1 else str(monday + timedelta(weekdays[0]))
    return to


def _beside(word: str, first: date, last: date, step: int) -> str | None:
    """The day, the week or the weekday after the booking, or with a `step` of -1, before it."""
    if word.lower() == "week":
        return f"{first + step * _WEEK} to {last + step * _WEEK}"
    day = (last if step > 0 else first) + step * _DAY
    if word.lower() == "day":
        return str(day)
    weekday = next((token.kinds["WEEKDAY"] for token in tokenize(word) if "WEEKDAY" in token.kinds), None)
    return None if weekday is None else str(day + timedelta(step * (step * (weekday - day.weekday()) % 7)))
