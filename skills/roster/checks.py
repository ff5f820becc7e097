"""What the roster as a whole has to keep: no reporting cycle, and somebody in HR."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import TypeVar

from planner import Refuse
from planner.text import listing, tr
from skills.core.people.person import Person
from skills.core.people.roster import has_successor

Key = TypeVar("Key", bound=Hashable)
_MOST_NAMED = 5


class ReportingCycle(Refuse):
    def __init__(self, person: Person) -> None:
        super().__init__(tr("That would make {person} report to themselves.", person=person))


class NobodyInHr(Refuse):
    def __init__(self, person: Person) -> None:
        refusal = tr(
            "Without {person}, nobody would be in HR. First have your admin give someone else the HR role.",
            person=person,
        )
        super().__init__(refusal)


def refuse_without_admin(persons: Sequence[Person]) -> None:
    """A role, an address and a chat account each decide what someone can see, so HR alone cannot change them."""
    if persons:
        refusal = tr(
            "That would change the role, email address or chat account of {names}, and only an admin can do that.",
            names=listing(map(str, persons), most=_MOST_NAMED),
        )
        raise Refuse(refusal)


def cycles(managers: Mapping[Key, Key | None], starts: Iterable[Key]) -> Iterator[tuple[Key, list[Key]]]:
    """Each cycle that lies above one of the starts, with that start."""
    seen: set[Key] = set()
    for start in starts:
        chain = []
        member: Key | None = start
        while member is not None and member not in seen:
            seen.add(member)
            chain.append(member)
            member = managers.get(member)
        if member is not None and member in chain:
            yield start, chain[chain.index(member) :]


def check_hr_remains(before: Sequence[Person], after: Sequence[Person], now: datetime) -> None:
    """Refuse to end someone's time in HR sooner, or to take their successor away, with nobody to take over."""
    last_days = {person.id: person.end_date or date.max for person in after}
    for person in before:
        yesterday = person.day_at(now) - timedelta(1)
        last_day = max(last_days.get(person.id, yesterday), yesterday)
        if person.has_left(now) or last_day == date.max or has_successor(person, last_day, after):
            continue
        last_day_before = person.end_date or date.max
        if last_day < last_day_before or has_successor(person, last_day_before, before):
            raise NobodyInHr(person)
