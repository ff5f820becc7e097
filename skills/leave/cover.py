"""Who of a team is away on each half day, for the rules that limit how many can be."""

from collections.abc import Collection, Iterable
from datetime import date

from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.booking import Half, Leave, working_halves

GrowingCover = dict[tuple[str, Half], set[int]]


async def load_cover(at: Workplace, persons: Collection[Person], start: date, end: date) -> GrowingCover:
    """For these people's teams. It is empty where no rule needs it."""
    cover: GrowingCover = {}
    if not any(rule.most_away for rule in at.policies.file.rules):
        return cover
    teams = {person.terms_on(day).team for person in persons for day in (start, end)} - {""}
    colleagues = await at.roster.where(people.c.team.in_(teams))
    leaves = await store.leaves_of(at, colleagues, start, end)
    for colleague in colleagues:
        add_to_cover(at, cover, colleague, leaves[colleague.id])
    return cover


def add_to_cover(at: Workplace, cover: GrowingCover, person: Person, leaves: Iterable[Leave]) -> None:
    """Working from home is no absence, and nor are a few hours."""
    for half in working_halves(leave for leave in leaves if not leave.hours and not at.policies.is_working(leave.type)):
        cover.setdefault((person.terms_on(half[0]).team, half), set()).add(person.id)
