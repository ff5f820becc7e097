"""The workplace of one run: its journal is a table, and its notices go to the outbox."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.runs.outbox import Outbox
from bot.runs.tables import journal
from planner.models.usage import Meter
from planner.run import JournalEntry
from planner.signals import Interrupted
from skills import Person
from skills.core.policy.policies import Policies
from skills.core.storage.database import Session
from skills.core.workplace import Follower, Workplace
from skills.mcp import Servers

current_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)
"""The meter of the request in hand, for the embedder, which all requests share."""


class RunContext(Workplace):
    def __init__(
        self,
        db: Session,
        caller: Person,
        now: datetime,
        *,
        policies: Policies,
        followers: Sequence[Follower],
        meter: Meter,
        outbox: Outbox,
        asked: datetime | None = None,
        run_id: str | None = None,
        servers: Servers | None = None,
    ) -> None:
        super().__init__(
            db, caller, now, policies=policies, asked=asked, meter=meter, postbox=outbox, followers=followers
        )
        self._outbox = outbox
        self._run_id = run_id
        self._servers = servers

    def describe(self) -> str:
        missing = self._servers.missing_for(self.roles) if self._servers else []
        if not missing:
            return super().describe()
        return f"{super().describe()} Not connected just now, so say so if they are needed: {', '.join(missing)}."

    async def wait_for_skills(self, text: str, searching: bool = False) -> None:
        if self._servers:
            await self._servers.wait_for(text, self.roles, searching)

    @asynccontextmanager
    async def transaction(self, commit: bool = True) -> AsyncIterator[None]:
        async with super().transaction(commit):
            yield
        if commit:
            self._outbox.changed.set()

    async def record(self, entries: Sequence[JournalEntry]) -> None:
        """The last entry is an action's. It is written once, so two replicas with the same run cannot both act."""
        *queries, action = entries
        await self.db.upsert(journal, [self._row(query, "read") for query in queries])
        insert = self.db.insert(journal).values(self._row(action, action.status))
        replaces = ["read"] if action.status == "sending" else ["read", "sending"]
        latest = {"status": insert.excluded.status, "entry": insert.excluded.entry}
        once = insert.on_conflict_do_update(
            index_elements=["run_id", "key"], set_=latest, where=journal.c.status.in_(replaces)
        )
        if not await self.db.run(once):
            raise Interrupted("The step is in the journal already.")

    async def entries(self) -> dict[str, JournalEntry]:
        rows = await self.db.all(sa.select(journal).where(journal.c.run_id == self._run_id))
        return {row.key: JournalEntry(**row.entry) for row in rows}

    def _row(self, entry: JournalEntry, status: str) -> dict[str, Any]:
        return {"run_id": self._run_id, "key": entry.key, "status": status, "entry": entry.model_dump()}
