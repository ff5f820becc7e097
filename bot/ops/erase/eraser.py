"""The steps of an erasure, in their order."""

from dataclasses import dataclass

from bot.jobs.stored import delete_jobs
from bot.ops.erase.history import erase_history
from bot.ops.erase.rows import erase_rows
from bot.ops.erase.traces import Traces
from bot.ops.storage import Stopped
from bot.runs.conversation import Conversations
from bot.runs.workplaces import Workplaces
from planner.text import tr
from skills.core.people.tables import people
from skills.core.storage.database import Database, run_sql
from skills.leave import notices


@dataclass(frozen=True)
class Eraser:
    workplaces: Workplaces
    conversations: Conversations

    async def require_erasable(self, traces: Traces) -> None:
        """The last person in HR cannot be erased while anybody else is on the roster."""
        at = self.workplaces.of_operator()
        found = await at.roster.by_id([traces.person.id])
        person = found[traces.person.id]
        if await at.roster.needs_in_hr(person, at.today) and await at.roster.one(people.c.id != person.id):
            raise Stopped(
                f"Without {person}, nobody would be in HR, so nothing has been erased. "
                "First give someone else the HR role, with `deskhand import people --hr EMAIL`."
            )

    async def erase(self, traces: Traces) -> list[str]:
        """Gives remarks for the admin on what could not be erased from here."""
        await self.require_erasable(traces)
        # Redis goes first, so that the erasure can be repeated if Redis fails.
        if not self.conversations.is_embedded:
            await erase_history(self.conversations, traces)
        await delete_jobs(self.workplaces.database, traces.jobs)
        at = self.workplaces.of_operator()
        async with at.transaction():
            await erase_rows(at.db, self.workplaces.outbox, traces)
            await notices.follow_up(at)
            for owner in (await at.roster.by_id(row.person_id for row in traces.automations)).values():
                at.notify(owner, tr("I have stopped each automation of yours that named someone who is now erased."))
            at.audit(None, tr("Erased one person's data"))
        is_compacted = await _compact(self.workplaces.database)
        return self._remarks(traces, is_compacted)

    def _remarks(self, traces: Traces, is_compacted: bool) -> list[str]:
        remarks = []
        if not is_compacted:
            remarks.append("SQLite's log is in use, and holds old pages until the server stops.")
        if self.conversations.is_embedded:
            remarks.append("If the server is running, restart it: it holds recent conversations in its memory.")
        if traces.names.has_namesake:
            remarks.append("A colleague has the same name, so text that gives only the name has been left as it is.")
        remarks.append("Earlier backups, sent emails and the chat's own copies of messages still name them.")
        return remarks


async def _compact(database: Database) -> bool:
    """Leave no copy in SQLite's free space or its log. False if a reader kept the log from being emptied."""
    if not database.is_sqlite:
        return True
    async with database.writer, database.connect() as connection:
        await run_sql(connection, "VACUUM")
        was_blocked = await run_sql(connection, "PRAGMA wal_checkpoint(TRUNCATE)")
    return not was_blocked
