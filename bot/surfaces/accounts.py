"""Which person each of a chat's accounts belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.locales import code_of
from bot.runs.workplaces import Workplaces
from skills import Person
from skills.core.people.person import ACCOUNT_COLUMNS
from skills.core.people.roster import people_where
from skills.core.people.tables import people
from skills.leave import notices

_HAS_ADDRESS = people.c.email.in_(sa.bindparam("addresses", expanding=True))
_CALLERS = {
    chat: people_where(_HAS_ADDRESS | (people.c[column] == sa.bindparam("id")))
    for chat, column in ACCOUNT_COLUMNS.items()
}


@dataclass(frozen=True)
class Accounts:
    workplaces: Workplaces
    chat: str

    @property
    def _column(self) -> sa.Column[str]:
        return people.c[ACCOUNT_COLUMNS[self.chat]]

    async def caller(self, id: str, addresses: Sequence[str], locale: str | None) -> Person | None:
        """The active person who has the first of these addresses that anyone has, or else this account."""
        roster = self.workplaces.roster()
        found = await roster.select(_CALLERS[self.chat], leavers=True, addresses=addresses, id=id)
        if not found:
            return None
        person = next((match for address in addresses for match in found if match.email == address), found[0])
        if person.accounts.get(self.chat) != id:
            await self.link({person.email: id})
            person = person.model_copy(update={self._column.name: id})
        language = code_of(locale)
        if language and language != person.chat_language:
            await roster.db.run(people.update().where(people.c.id == person.id).values(chat_language=language))
            person = person.model_copy(update={"chat_language": language})
        return person if person.has_access(roster.now) else None

    async def link(self, ids_by_address: Mapping[str, str]) -> None:
        column = self._column
        async with self.workplaces.database.transaction() as db:
            await db.run(people.update().where(column.in_(ids_by_address.values())).values({column: None}))
            link = people.update().where(people.c.email == sa.bindparam("address"))
            await db.many(link, [{"address": address, column.name: id} for address, id in ids_by_address.items()])

    async def unlink(self, id: str, why: str) -> None:
        """The account has gone, so the requests that wait for its person move on. `why` is for the audit trail."""
        at = self.workplaces.of_operator()
        async with at.transaction():
            for person in await at.roster.where(self._column == id):
                await at.db.run(people.update().where(people.c.id == person.id).values({self._column: None}))
                at.audit(person, why)
                await notices.follow_up(at)
