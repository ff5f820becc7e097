"""Reading the roster."""

from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from planner.pacing import in_lists, paced
from skills.core.people.names import fold
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.storage.database import Session

IN_HR = people.c.role.in_(["hr", "hr admin"])
STILL_HERE = people.c.end_date.is_(None) | (people.c.end_date >= sa.bindparam("today"))
_SMALL_COMPANY = 200
_IDS_AT_A_TIME = 2000
_ADDITIONS_LOCK = 0x726F7374
_COLUMNS = [str(column.name) for column in people.c]


def people_where(*conditions: sa.ColumnElement[bool]) -> sa.Executable:
    return sa.select(people).where(*conditions).order_by(people.c.id)


_BY_ID = people_where(people.c.id.in_(sa.bindparam("ids", expanding=True)))
_HR_STAFF = people_where(IN_HR, ~people.c.suspended)
_REPORTS = people_where(people.c.manager_id == sa.bindparam("manager"))
_TEAMS = sa.select(people.c.team).distinct()


class NamesFound(NamedTuple):
    people: list[set[str]]
    """Each as its folded words."""
    teams: list[str]


@lru_cache(maxsize=64)
def _with_any_word(count: int) -> sa.Executable:
    likes = [people.c.words.like(sa.bindparam(f"w{n}")) for n in range(count)]
    return sa.select(people.c.words).where(sa.or_(sa.false(), *likes))


@lru_cache(maxsize=20_000)
def _words_of_team(team: str) -> frozenset[str]:
    return frozenset(fold(team))


def ids_in_line(manager: Person) -> sa.Select[int]:
    """Of those who report to them, at any depth."""
    line = sa.select(people.c.id).where(people.c.manager_id == manager.id).cte("line", recursive=True)
    line = line.union(sa.select(people.c.id).join(line, people.c.manager_id == line.c.id))
    return sa.select(line.c.id)


def has_successor(person: Person, last_day: date, hr_staff: Iterable[Person]) -> bool:
    """Whether someone else in HR has started by the day after this person's last, and has no last day themselves."""
    staying = [other for other in hr_staff if other.id != person.id and other.end_date is None]
    return any((other.start_date or date.min) - last_day <= timedelta(1) for other in staying)


class Roster:
    def __init__(self, db: Session, now: datetime) -> None:
        self.db = db
        self.now = now
        self._names: dict[frozenset[str], NamesFound] = {}

    async def where(self, *conditions: sa.ColumnElement[bool], leavers: bool = False) -> list[Person]:
        """Those who meet all the conditions, in the order in which they were added."""
        return await self.select(people_where(*conditions), leavers=leavers)

    async def select(self, query: sa.Executable, leavers: bool = False, **values: object) -> list[Person]:
        """The same for a query that `people_where` has built once, with the values of its parameters."""
        rows = await self.db.all(query, values)
        found = [Person.model_validate(dict(zip(_COLUMNS, row, strict=True))) async for row in paced(rows)]
        return found if leavers else [person for person in found if not person.has_left(self.now)]

    async def one(self, condition: sa.ColumnElement[bool]) -> Person | None:
        """The first who meets the condition and has not left."""
        found = await self.where(condition)
        return found[0] if found else None

    async def by_id(self, ids: Iterable[int | None]) -> dict[int, Person]:
        """The people with these ids, including leavers."""
        found: dict[int, Person] = {}
        for some in in_lists(sorted({id for id in ids if id is not None}), _IDS_AT_A_TIME):
            found |= {person.id: person for person in await self.select(_BY_ID, leavers=True, ids=some)}
        return found

    async def is_empty(self) -> bool:
        return await self.db.first(sa.select(people.c.id).limit(1)) is None

    async def reports(self, manager: Person) -> list[Person]:
        return await self.select(_REPORTS, manager=manager.id)

    async def line(self, manager: Person) -> list[Person]:
        """Those who report to them, at any depth."""
        return await self.where(people.c.id.in_(ids_in_line(manager)), people.c.id != manager.id)

    async def circle(self, person: Person) -> list[Person]:
        """Whose absence they follow: everyone, or in a large company their team, manager and reports."""
        if await self.db.scalar(sa.select(sa.func.count()).select_from(people)) <= _SMALL_COMPANY:
            return await self.where()
        self_or_manager = people.c.id.in_([person.id, person.manager_id])
        reports = people.c.manager_id == person.id
        same_team = sa.and_(people.c.team == person.team, people.c.team != "")
        return await self.where(sa.or_(self_or_manager, reports, same_team))

    async def hr(self) -> list[Person]:
        """Everyone in HR who has access. The HR manager, who reports to nobody else in HR, comes first."""
        staff = await self.select(_HR_STAFF)
        ids = {person.id for person in staff}
        return sorted(staff, key=lambda person: person.manager_id in ids)

    async def needs_in_hr(self, person: Person, last_day: date) -> bool:
        """Whether the company would have nobody in HR at some time after this person's last day."""
        if not person.is_hr or person.has_left(self.now):
            return False
        await self.lock(await self.hr())  # so that the last two cannot each leave on the strength of the other
        return not has_successor(person, last_day, await self.hr())

    async def teams(self) -> list[str]:
        return [row.team for row in await self.db.all(_TEAMS) if row.team]

    async def names_with(self, words: frozenset[str]) -> NamesFound:
        """The names that have any of these folded words. Reading a message asks often, so the answer is kept."""
        if words not in self._names:
            rows = await self.db.all(
                _with_any_word(len(words)), {f"w{n}": f"% {word} %" for n, word in enumerate(words)}
            )
            teams = [team for team in await self.teams() if not words.isdisjoint(_words_of_team(team))]
            self._names[words] = NamesFound([set(row.words.split()) for row in rows], teams)
        return self._names[words]

    def forget_names(self) -> None:
        self._names.clear()

    async def lock(self, persons: Collection[Person], with_teams: bool = False) -> None:
        """Until the transaction ends, nobody else changes these people's leave."""
        if self.db.database.is_sqlite:
            return
        teams = {person.team for person in persons if with_teams and person.team}
        await self.lock_where(people.c.id.in_({person.id for person in persons}) | people.c.team.in_(teams))

    async def lock_additions(self) -> None:
        """Until the transaction ends, nobody else adds people, who have no row to lock yet."""
        if not self.db.database.is_sqlite:
            await self.db.all(sa.select(sa.func.pg_advisory_xact_lock(_ADDITIONS_LOCK)))

    async def lock_where(self, condition: sa.ColumnElement[bool]) -> None:
        if not self.db.database.is_sqlite:
            ids = sa.select(people.c.id).where(condition)
            await self.db.all(ids.order_by(people.c.id).with_for_update(key_share=True))
