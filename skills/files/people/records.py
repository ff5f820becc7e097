"""A person as the import holds them: as the file states them, and as they are or will be stored."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from skills.core.workplace import Workplace
from skills.files.tables.table import TableRow

PersonRecord = dict[str, Any]
"""The fields of a `Person`, with the manager's address as "manager". Someone new has the id 0."""


@dataclass
class StatedPerson:
    row: TableRow
    email: str
    values: PersonRecord
    """Only what the file says."""
    is_leaver: bool

    @property
    def preferred_name(self) -> str:
        return self.row.text("preferred_name")

    @property
    def names(self) -> list[str]:
        """What a colleague's row may call them."""
        name = self.values.get("name", "")
        if not self.preferred_name:
            return [name]
        surname = self.row.text("last_name") or name.partition(" ")[2]
        return [name, f"{self.preferred_name} {surname}", self.preferred_name]


async def load_records(at: Workplace) -> dict[str, PersonRecord]:
    """Everyone on the roster, by address. They stay locked until the transaction ends."""
    await at.roster.lock_additions()
    await at.roster.lock_where(sa.true())
    persons = await at.roster.where(leavers=True)
    emails = {person.id: person.email for person in persons}
    return {person.email: vars(person) | {"manager": emails.get(person.manager_id or 0)} for person in persons}
