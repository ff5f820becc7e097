"""Finding the bookings that a person's words refer to."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from planner import Ask, Option
from planner.text import listing, tr
from skills.core.days import read_period
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave.domain.booking import Leave, by_request, halves, overlapping, spans_of
from skills.leave.wording import dates_of

_JUST_GONE = timedelta(7)
_MOST_OFFERED = 8
_HALVES = {"full": "", "am": " morning", "pm": " afternoon"}
_STARTING = re.compile(r"(?:starting|beginning|that starts|which starts|from) (?:on |from )?(.+)", re.IGNORECASE)


def possible_periods(at: Workplace, when: str | None) -> list[Period]:
    """What the words can mean, the coming dates first. "5 Jan" or "Monday" may also be the one just gone."""
    if not when:
        return []
    starting = _STARTING.fullmatch(when.strip())
    days = [day for day in possible_periods(at, starting[1]) if day.start == day.end] if starting else []
    if days:  # "The leave starting on Monday" is all of that booking.
        return [replace(day, loose=True) for day in days]
    periods = []
    for prefer in ("future", "nearest", "past"):
        try:
            period = read_period(at, when, prefer, takes_hours=at.policies.counts_hours)
        except Ask:
            continue
        if prefer != "past" or period.end >= at.today - _JUST_GONE:
            periods.append(period)
    return list(dict.fromkeys(periods)) or [read_period(at, when, takes_hours=at.policies.counts_hours)]


def likeliest_period(periods: Sequence[Period], leaves: Mapping[int, Sequence[Leave]]) -> Period | None:
    """The first period in which any of the people has leave, or else the first of all."""
    booked = [leave for theirs in leaves.values() for leave in theirs]
    for period in periods:
        if overlapping(booked, halves(period.spans)):
            return period
    return periods[0] if periods else None


def bookings_meant(at: Workplace, person: Person, leaves: Sequence[Leave], period: Period | None) -> list[Leave]:
    """The bookings of one request. Several are a question, unless the dates name them from first day to last."""
    found = overlapping(leaves, halves(period.spans)) if period else list(leaves)
    if period and period.hours:
        found = [leave for leave in found if leave.hours == period.hours]
    requests = by_request(found)
    if len(requests) <= 1 or _names_all(period, found):
        return found
    listed = listing((dates_of(at, request) for request in requests), "or", _MOST_OFFERED)
    question = tr("Which do you mean: {options}?", options=listed)
    if person.id != at.caller.id:
        question = tr("Which do you mean for {person}: {options}?", person=person, options=listed)
    every = Option(tr("Both") if len(requests) == 2 else tr("All of them"), dates_in_iso(found))
    raise Ask(question, parameter="when", options=[*options_for(at, requests), every], takes_all=True)


def options_for(at: Workplace, requests: Iterable[Sequence[Leave]]) -> list[Option]:
    return [Option(dates_of(at, request), dates_in_iso(request)) for request in requests]


def dates_in_iso(leaves: Sequence[Leave]) -> str:
    """As a plan can name exactly these bookings."""
    written = []
    for span in spans_of(leaves):
        days = str(span.start) if span.start == span.end else f"{span.start} to {span.end}"
        written.append(days + _HALVES[span.part])
    hours = f"{leaves[0].hours.normalize():f} hours a day " if len(leaves) == 1 and leaves[0].hours else ""
    return hours + ", ".join(written)


def _names_all(period: Period | None, leaves: Sequence[Leave]) -> bool:
    if period is None or period.loose:
        return False
    return leaves[0].start <= period.start and leaves[-1].end >= period.end
