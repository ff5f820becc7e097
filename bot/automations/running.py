"""One run of an automation: as its owner, with that day's permissions. Every step is safe to repeat."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel

from bot.automations import store
from bot.automations.morning import MorningPosts
from bot.automations.store import Automation
from bot.automations.tables import automations
from bot.automations.watching import occurrences
from bot.runs import records
from bot.runs.records import Origin, Record, Request
from bot.runs.runner import Runner
from bot.runs.workplaces import Workplaces
from bot.surfaces.surface import Chat
from planner import Planner
from skills import Person
from skills.core.events import events


class AutomationDue(BaseModel):
    kind: Literal["automation"] = "automation"
    automation: str
    event: int | None = None
    is_wanted: bool = False
    """Its owner has asked for it now."""


@dataclass(frozen=True)
class AutomationRuns:
    runner: Runner
    workplaces: Workplaces
    morning_posts: MorningPosts

    async def run(self, id: str, due: AutomationDue, chats: Iterable[Chat] = ()) -> Record | None:
        """`chats` are asked whether its owner still has an account."""
        db = self.workplaces.database.session()
        row = await records.get(db, id)
        if row:
            return await self._carry_on(row) if row.state == "applying" and row.claimed_by == id else None
        automation = await store.get(db, due.automation)
        if not automation or (automation.paused and not due.is_wanted):
            return None
        if automation.person_id is None:
            await self.morning_posts.post(automation)
            return None
        owner = await self._owner(automation.person_id)
        if not owner.has_access(self.workplaces.clock.now()) or await _has_lost_account(owner, chats):
            theirs = automations.update().where(automations.c.person_id == owner.id)
            await db.run(theirs.values(paused="left", due=None, wanted=None))
            return None
        variables = await self._variables(automation, owner, due.event)
        if variables is None:
            return None
        origin = Origin("automation", id, remembered=False, automation=automation.id, is_wanted=due.is_wanted)
        request = Request(id, owner, origin, self.workplaces.clock.now())
        record = Record.of(request, Planner.granted(automation.name, automation.plan, variables))
        await self.runner.save(db, record, "applying", id)
        return await self.runner.apply(request, record)

    async def run_wanted(self, owner: Person) -> list[Record]:
        """Runs here and now what this person has asked for, unless a server has taken it."""
        db = self.workplaces.database.session()
        done = []
        for automation in await store.where(db, automations.c.person_id == owner.id, automations.c.wanted.is_not(None)):
            still_wanted = sa.and_(automations.c.id == automation.id, automations.c.wanted == automation.wanted)
            if await db.run(automations.update().where(still_wanted).values(wanted=None)):
                due = AutomationDue(automation=automation.id, is_wanted=True)
                done.append(await self.run(run_id(automation, automation.wanted), due))
        return [record for record in done if record]

    async def _carry_on(self, row: Any) -> Record | None:
        """A run that a crash cut off."""
        record = Record.read(row)
        if not record:
            return None
        request = Request(record.id, await self._owner(record.person_id), record.origin, record.asked)
        return await self.runner.apply(request, record)

    async def _owner(self, id: int) -> Person:
        return (await self.workplaces.roster().by_id([id]))[id]

    async def _variables(self, automation: Automation, owner: Person, event: int | None) -> dict[str, Any] | None:
        """None if the event has been erased, or its owner may no longer see it."""
        trigger = automation.trigger
        if not trigger or event is None:
            return {}
        await self.workplaces.refresh()
        at = self.workplaces.of(owner)
        rows = await at.db.all(sa.select(events).where(events.c.id == event))
        for occurrence in await occurrences(at, rows):
            if occurrence.reaches(trigger, owner.counts_as, at):
                return {trigger.variable: occurrence.value_for(trigger, at)} if trigger.variable else {}
        return None


async def _has_lost_account(owner: Person, chats: Iterable[Chat]) -> bool:
    """A leaver's account may be closed before the roster says that they have left."""
    accounts = [await chat.account(owner) for chat in chats] if owner.last_chat else []
    return bool(accounts) and not any(accounts)


def run_id(automation: Automation, occasion: object) -> str:
    """The same occasion always gives the same id, so it is run once."""
    return f"automation:{automation.id}:{occasion}"
