"""The plans that take a booking or a cancellation back."""

from collections.abc import Mapping, Sequence

from planner.language import call_source
from skills.core.people.person import Person
from skills.leave.domain.booking import Leave, by_request
from skills.leave.matching import dates_in_iso

_MOST_CALLS = 5
_MOST_PEOPLE = 1000


def cancelling_of(persons: Mapping[int, Person], booked: Sequence[Leave]) -> str:
    return _calls("leave.cancel", "person", persons, booked, with_reason=False)


def rebooking_of(persons: Mapping[int, Person], cancelled: Sequence[Leave]) -> str:
    """It is a new request, so it needs approving again."""
    return _calls("leave.request", "people", persons, cancelled, with_reason=True)


def _calls(function: str, who: str, persons: Mapping[int, Person], leaves: Sequence[Leave], with_reason: bool) -> str:
    """One for all the people who have the same booking. None at all if that would be too many."""
    if len(persons) > _MOST_PEOPLE:
        return ""
    groups: dict[tuple[str, str, str | None], list[str]] = {}
    for request in by_request(leaves):
        first = request[0]
        same = (dates_in_iso(request), first.type, first.reason if with_reason else None)
        groups.setdefault(same, []).append(persons[first.person_id].email)
    if len(groups) > _MOST_CALLS or any(leave.claimed for leave in leaves):
        return ""
    return "\n".join(
        call_source(function, {who: emails, "when": when, "type": type} | ({"reason": reason} if reason else {}))
        for (when, type, reason), emails in groups.items()
    )
