"""Finding the bookings that a person's words refer to."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from planner import Ask
from planner.text import listing, tr
from skills.core.days import read_period
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave.domain.booking import Leave, by_request, halves, overlapping
from skills.leave.wording import dates_of

_JUST_GONE = timedelta(7)
_MOST_OFFERED = 8


def possible_periods(at: Workplace, when: str | None) -> list[Period]:
    """What the words can mean, the coming dates first. "5 Jan" or "Monday" may also be the one just gone."""
    if not when:
        return []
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
    options = listing((dates_of(at, request) for request in requests), "or", _MOST_OFFERED)
    if person.id == at.caller.id:
        raise Ask(tr("Which do you mean: {options}?", options=options))
    raise Ask(tr("Which do you mean for {person}: {options}?", person=person, options=options))


def _names_all(period: Period | None, leaves: Sequence[Leave]) -> bool:
    if period is None or period.loose:
        return False
    return leaves[0].start <= period.start and leaves[-1].end >= period.end
