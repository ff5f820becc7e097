"""Makes the workplace that each piece of work is handed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from bot.runs.clock import Clock
from bot.runs.context import RunContext
from bot.runs.outbox import Outbox
from bot.runs.policies import CurrentPolicies
from planner.models.usage import Meter
from planner.text import Language
from skills import Person
from skills.core.people.roster import STILL_HERE, Roster
from skills.core.people.tables import people
from skills.core.settings import SkillTables
from skills.core.storage.database import Database
from skills.core.workplace import OPERATOR, Follower
from skills.mcp import Servers

_ANY_REPORT = sa.select(people.c.id).where(people.c.manager_id == sa.bindparam("manager"), STILL_HERE).limit(1)


@dataclass
class Workplaces:
    database: Database
    outbox: Outbox
    clock: Clock
    current: CurrentPolicies
    followers: Sequence[Follower]
    make_meter: Callable[[str | None, Person, datetime], Meter]
    """Takes the run's id, the caller and the time."""
    get_servers: Callable[[], Servers]
    """Called only for a run, so that other work loads no extension."""
    get_skill_tables: Callable[[], SkillTables]
    chats: Collection[str]
    language_of: Callable[[Person], Language]

    async def refresh(self) -> None:
        """Workplaces that are made after this have the policy file that was last imported."""
        await self.current.refresh(self.database.session())

    def roster(self) -> Roster:
        return Roster(self.database.session(), self.clock.now())

    def of_operator(self, timezone: str | None = None) -> RunContext:
        """By default in the company's time zone."""
        return self.of(OPERATOR.model_copy(update={"timezone": timezone or self.current.policies.file.timezone}))

    def of(self, caller: Person) -> RunContext:
        """For work that is no run, and needs only the roles that the roster names."""
        return self._make(caller)

    async def for_run(self, caller: Person, run_id: str | None, asked: datetime | None = None) -> RunContext:
        """With all of the caller's roles."""
        await self.refresh()
        at = self._make(caller, run_id, asked, self.get_servers())
        at.skill_tables = self.get_skill_tables()
        if await at.db.scalar(_ANY_REPORT, {"manager": caller.id, "today": at.today}):
            at.roles = {*at.roles, "manager"}
        return at

    def _make(
        self, caller: Person, run_id: str | None = None, asked: datetime | None = None, servers: Servers | None = None
    ) -> RunContext:
        now = self.clock.now()
        at = RunContext(
            self.database.session(),
            caller,
            now,
            policies=self.current.policies,
            followers=self.followers,
            meter=self.make_meter(run_id, caller, now),
            outbox=self.outbox,
            asked=asked,
            run_id=run_id,
            servers=servers,
        )
        at.chats = self.chats
        at.language_of = self.language_of
        return at
