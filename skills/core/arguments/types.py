"""Argument types for any skill. A plan holds the person's own words, and these resolve them."""

from dataclasses import replace
from typing import Annotated, Any

from planner import ARGUMENT_TYPES, ArgumentType
from planner.text import tr
from skills.core.arguments import finding_dates, finding_people, lookup
from skills.core.days import read_period
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.dates.questions import which_dates

ME: Any = "me"
"""A default that stands for the caller."""


async def _resolve_words(value: Any, at: Workplace) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value)


async def _resolve_period(value: Any, at: Workplace) -> Period:
    words = await _resolve_words(value, at)
    calendar = await Calendar.load(at.db, [at.caller])
    return read_period(at, words, calendar=calendar)


WHO = ArgumentType(
    "Who",
    '"me", a name, mention or address exactly as the user wrote it, a people.* result, or a list of those',
    lookup.find_all,
    finding_people.find,
    lookups=("people.team", "people.manager", "people.hr_manager", "people.me", "people.find", "people.everyone"),
    placed=True,
    question=tr("Who is it for?"),
    usual_names=("people", "person", "to"),
)
WHEN = ArgumentType(
    "When",
    "the user's own words for the dates, in one string, if plain English. Otherwise ISO: '2030-05-06 to 2030-05-10'",
    _resolve_words,
    finding_dates.find,
    join=finding_dates.join,
    revise=finding_dates.revise,
    complete=finding_dates.complete,
    question=which_dates(),
    usual_names=("when", "to"),
)

Who = list[Person]
When = Annotated[str, WHEN]
"""Dates as the person wrote them, for a function that reads them itself with `read_period`."""


def register_argument_types() -> None:
    """Let a function take people and dates by these bare type hints. `When` carries its own argument type."""
    ARGUMENT_TYPES[Who] = WHO
    ARGUMENT_TYPES[Person] = replace(WHO, resolve=lookup.find_one)
    ARGUMENT_TYPES[Period] = replace(WHEN, resolve=_resolve_period)
