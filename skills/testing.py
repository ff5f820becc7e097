"""A throwaway company, for testing a skill."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from typing import Any

from skills.core.people.names import fold
from skills.core.settings import SkillTables
from skills.core.storage.database import Database, metadata
from skills.core.workplace import OPERATOR, Workplace
from skills.files import Sheet, import_people

_ROSTER_ROLES = ("employee", "hr", "admin")


@asynccontextmanager
async def workplace(
    names: Sequence[str],
    now: datetime | None = None,
    *,
    managers: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    teams: Mapping[str, str] | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
) -> AsyncIterator[Workplace]:
    """The workplace of the first of these people, on a temporary database with every table in `metadata`.

    `managers`, `roles` and `teams` give a person's, by their name. `settings` holds skills' tables, by theirs.
    """
    rows = _roster_rows(names, managers or {}, roles or {}, teams or {})
    with TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/test.db")
        try:
            async with database.connect() as connection:
                await connection.run_sync(metadata.create_all)
            operator = Workplace(database.session(), OPERATOR, now or datetime.now(UTC))
            operator.skill_tables = SkillTables(settings)
            async with operator.transaction():
                await import_people(operator, Sheet.of(rows))
            yield await acting_as(names[0], operator)
        finally:
            await database.close()


async def acting_as(name: str, at: Workplace) -> Workplace:
    """The same workplace for another caller, with their roles."""
    everyone = {person.email: person for person in await at.roster.where()}
    if _address(name) not in everyone:
        raise ValueError(f"{name} is not in this workplace.")
    theirs = Workplace(at.db.database.session(), everyone[_address(name)], at.now, policies=at.policies)
    theirs.skill_tables = at.skill_tables
    if await theirs.roster.reports(theirs.caller):
        theirs.roles = {*theirs.roles, "manager"}
    return theirs


def _roster_rows(
    names: Sequence[str], managers: Mapping[str, str], roles: Mapping[str, str], teams: Mapping[str, str]
) -> list[dict[str, str]]:
    for name in (*managers, *managers.values(), *roles, *teams):
        if name not in names:
            raise ValueError(f"{name} is not among the names.")
    for name, role in roles.items():
        if not set(role.split()).issubset(_ROSTER_ROLES):
            raise ValueError(f"{name}'s role has to be hr, admin or both. A manager is someone named in `managers`.")
    return [
        {
            "name": name,
            "email": _address(name),
            "manager_email": _address(managers[name]) if name in managers else "",
            "role": roles.get(name, "employee"),
            "team": teams.get(name, ""),
        }
        for name in names
    ]


def _address(name: str) -> str:
    mailbox = ".".join(fold(name))
    return f"{mailbox}@example.com"
