"""Look-ups of people."""

from collections import defaultdict
from collections.abc import Mapping

from planner import Refuse, Result, Results, Table
from planner.text import Cell, listing, tr
from skills.core.arguments import lookup
from skills.core.arguments.types import ME, Who
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace

_MOST_NAMED = 12


class Team(Result):
    name: str
    headcount: int
    heads: list[Person]
    """Its members who report to nobody in it."""

    def wording(self) -> str:
        return self.name

    def cells(self) -> Mapping[str, Cell]:
        return {tr("Team"): self.name, tr("People"): self.headcount, tr("Head"): listing(map(str, self.heads), most=3)}


async def me(at: Workplace) -> Person:
    """The user."""
    return at.caller


async def find(name: str, at: Workplace) -> Person:
    """One colleague by name."""
    return await lookup.find_one(name, at)


async def manager(at: Workplace, of: Person = ME) -> Person:
    """The user's manager, or someone else's."""
    found = await at.roster.one(people.c.id == of.manager_id)
    if not found:
        raise Refuse(tr("{person} has no manager on the roster.", person=of))
    return found


async def reports(at: Workplace, of: Person = ME, all_levels: bool = False) -> list[Person]:
    """Who reports to someone: directly, or with `all_levels` everyone below them."""
    found = await (at.roster.line(of) if all_levels else at.roster.reports(of))
    return found or Results([], tr("Nobody reports to {person}.", person=of))


async def everyone(at: Workplace) -> list[Person]:
    """All staff."""
    found = await at.roster.where()
    if len(found) <= _MOST_NAMED:
        return found
    rows = [(person.name, person.team) for person in found]
    return Results(found, Table([tr("Person"), tr("Team")], rows))


async def teams(at: Workplace) -> list[Team]:
    """Every department, with who heads it and how many work in it today."""
    members = defaultdict(list)
    for person in await at.roster.where():
        if person.team and person.is_employed_on(at.today):
            members[person.team].append(person)
    found = []
    for name, persons in sorted(members.items()):
        ids = {person.id for person in persons}
        heads = [person for person in persons if person.manager_id not in ids]
        found.append(Team(name=name, headcount=len(persons), heads=heads))
    return found


async def hr_manager(at: Workplace) -> Person:
    """The HR manager."""
    return await lookup.hr_manager(at)


async def team(at: Workplace, name: str | None = None, without: Who | None = None) -> list[Person]:
    """The user's whole team, or the named department."""
    left_out = {person.id for person in without or ()}
    return [person for person in await lookup.team(name, at) if person.id not in left_out]
