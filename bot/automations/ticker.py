"""Starts what is due. A job is stored in the transaction that moves its automation on, so each starts once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from bot.automations import store
from bot.automations.managing import hour_of, resume_choice
from bot.automations.running import AutomationDue, run_id
from bot.automations.store import MOST_RUNS_IN_AN_HOUR, Automation
from bot.automations.tables import automations
from bot.automations.watching import Watchers
from bot.runs.workplaces import Workplaces
from planner.signals import Interrupted
from planner.text import tr
from skills import Person
from skills.core.events import events
from skills.core.people.calendar import Calendar
from skills.core.storage.database import Row, Session
from skills.core.workplace import Workplace

log = logging.getLogger(__name__)

Enqueue = Callable[[Session, str, AutomationDue], Awaitable[None]]
"""Stores a job under an id, inside the session's transaction."""

_POLL_SECONDS = 0.5
_AT_ONCE = 10
"""The write lock is held for each batch, so a small one lets people's requests in between."""
_IS_DUE = sa.or_(automations.c.due <= sa.bindparam("now"), automations.c.wanted > "")
_ANY_DUE = sa.select(automations.c.id).where(_IS_DUE).limit(1)
_DUE = sa.select(automations).where(_IS_DUE).limit(_AT_ONCE).with_for_update(skip_locked=True)
_UNSEEN = sa.select(events).where(events.c.unseen_since.is_not(None)).order_by(events.c.id).limit(_AT_ONCE)


@dataclass(frozen=True)
class Ticker:
    workplaces: Workplaces
    watchers: Watchers
    enqueue: Enqueue

    async def run(self) -> None:
        await asyncio.gather(_keep_doing(self.start_due), _keep_doing(self.start_triggered))

    async def start_due(self) -> bool:
        """One batch. False if nothing was due."""
        at = self.workplaces.of_operator()
        now = {"now": at.now.timestamp()}
        if not await at.db.all(_ANY_DUE, now):
            return False
        async with at.transaction():
            due = store.read(await at.db.all(_DUE, now))
            owners = await at.roster.by_id(automation.person_id for automation in due)
            calendar = await Calendar.load(at.db, owners.values())
            for automation in due:
                await self._move_on(at, automation, owners.get(automation.person_id or 0), calendar)
        return bool(due)

    async def _move_on(self, at: Workplace, automation: Automation, owner: Person | None, calendar: Calendar) -> None:
        """The next time is the first after now, so runs that were missed become one."""
        if automation.wanted:
            await self._start(at, automation, automation.wanted, is_wanted=True)
        elif automation.paused:
            _tell_of_restore(at, automation, owner)
            automation.due = None
        else:
            if automation.is_still_due(at.now, owner, calendar):
                await self._start(at, automation, automation.due)
            automation.plan_next(at.now, owner, calendar)
        changed = automation.model_dump(include={"due", "hour", "runs_in_hour"})
        await store.change(at.db, automation.id, wanted=None, **changed)

    async def start_triggered(self) -> bool:
        """One batch. False if there was no new event."""
        rows = await self.workplaces.database.session().all(_UNSEEN)
        if not rows:
            return False
        started = await self.watchers.started_by(rows)
        at = self.workplaces.of_operator()
        async with at.transaction():
            these = events.update().where(events.c.id.in_([row.id for row in rows]), events.c.unseen_since.is_not(None))
            claimed = {row.id for row in await at.db.all(these.values(unseen_since=None).returning(events.c.id))}
            await self._start_each(at, [(automation, row) for automation, row in started if row.id in claimed])
        return True

    async def _start_each(self, at: Workplace, started: Sequence[tuple[Automation, Row]]) -> None:
        if not started:
            return
        these = sa.select(automations).where(automations.c.id.in_({automation.id for automation, _ in started}))
        locked = {one.id: one for one in store.read(await at.db.all(these.order_by("id").with_for_update()))}
        for automation, row in started:
            if automation.id in locked:
                await self._start(at, locked[automation.id], f"{row.id}@{row.unseen_since}", event=row.id)
        for automation in locked.values():
            await store.change(at.db, automation.id, **automation.model_dump(include={"hour", "runs_in_hour"}))

    async def _start(
        self, at: Workplace, automation: Automation, occasion: object, event: int | None = None, is_wanted: bool = False
    ) -> None:
        """Counts the run on the automation, and starts it unless that is over its rate."""
        if automation.hour != hour_of(at):
            automation.hour = hour_of(at)
            automation.runs_in_hour = 0
        automation.runs_in_hour += 1
        if automation.runs_in_hour <= MOST_RUNS_IN_AN_HOUR:
            job = AutomationDue(automation=automation.id, event=event, is_wanted=is_wanted)
            await self.enqueue(at.db, run_id(automation, occasion), job)
        elif automation.runs_in_hour == MOST_RUNS_IN_AN_HOUR + 1:
            news = tr(
                "Your automation “{name}” has run {most} times this hour, which is the limit. "
                "It skips whatever else happens until the hour is over.",
                name=automation.name,
                most=MOST_RUNS_IN_AN_HOUR,
            )
            for owner in (await at.roster.by_id([automation.person_id])).values():
                at.notify(owner, news)


def _tell_of_restore(at: Workplace, automation: Automation, owner: Person | None) -> None:
    """Only a restore leaves an automation both paused and due."""
    if owner and owner.has_access(at.now):
        news = tr(
            "Deskhand has been restored from a backup, so your automation “{name}” is paused. "
            "Resume it if you still want it to run {when}.",
            name=automation.name,
            when=automation.when(),
        )
        at.notify(owner, news, [resume_choice(automation)])


async def _keep_doing(batch: Callable[[], Awaitable[bool]]) -> None:
    """A fault here must not stop the server from answering people."""
    while True:
        has_more = False
        try:
            with suppress(Interrupted):
                has_more = await batch()
        except Exception:
            log.exception("automations could not be started")
            await asyncio.sleep(30)
        await asyncio.sleep(0.01 if has_more else _POLL_SECONDS)
