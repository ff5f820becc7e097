"""Finds the automations that an event starts: those that watch its person, and whose owners may see it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.automations import store
from bot.automations.managing import resume_choice
from bot.automations.store import Automation
from bot.automations.tables import automations
from bot.automations.triggers import Occurrence
from bot.runs.workplaces import Workplaces
from planner import Planner, Stop
from planner.execution.stopping import reason_for
from planner.text import tr
from planner.values import plain
from skills.core.arguments import lookup
from skills.core.events import events
from skills.core.people.person import HR
from skills.core.storage.database import Row
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers

_ROSTER_CHANGES = ("person.added", "person.changed", "person.left", "person.access_changed")
_LATEST_ROSTER_CHANGE = sa.select(sa.func.max(events.c.id)).where(events.c.kind.in_(_ROSTER_CHANGES))


async def occurrences(at: Workplace, rows: Sequence[Row]) -> list[Occurrence]:
    persons = await at.roster.by_id(row.person_id for row in rows)
    approvers = await Approvers.load(at, persons.values())
    return [
        Occurrence(row.kind, persons[row.person_id], row.facts, approvers.readers(persons[row.person_id]))
        for row in rows
    ]


@dataclass
class Watchers:
    planner: Planner
    workplaces: Workplaces
    _watched: dict[str, frozenset[int]] = field(default_factory=dict, init=False)
    """People's ids, by automation. Thousands may watch for one kind of event, so each is worked out only once."""
    _as_of: object = field(default=None, init=False)
    """The roster's latest change and the hour, for which those hold."""

    async def started_by(self, rows: Sequence[Row]) -> list[tuple[Automation, Row]]:
        """An event that is older than an automation, or than its pause, does not start it."""
        await self.workplaces.refresh()
        at = self.workplaces.of_operator()
        for_these_kinds = automations.c.event_kind.in_({row.kind for row in rows})
        waiting = await store.where(at.db, for_these_kinds, automations.c.paused.is_(None))
        if not waiting:
            return []
        await self._forget_old_answers(at)
        in_hr = {person.id for person in await at.roster.hr()}
        happened = list(zip(rows, await occurrences(at, rows), strict=True))
        started = []
        for automation in waiting:
            assert automation.trigger
            owner = {f"person:{automation.person_id}", *([HR] if automation.person_id in in_hr else [])}
            for row, occurrence in happened:
                is_theirs = row.unseen_since >= automation.since and occurrence.reaches(automation.trigger, owner, at)
                if is_theirs and await self._watches(automation, row.person_id):
                    started.append((automation, row))
            await asyncio.sleep(0)
        return started

    async def _forget_old_answers(self, at: Workplace) -> None:
        as_of = await at.db.scalar(_LATEST_ROSTER_CHANGE), at.now.date(), at.now.hour
        if as_of != self._as_of:
            self._watched = {}
            self._as_of = as_of

    async def _watches(self, automation: Automation, person_id: int) -> bool:
        if not automation.trigger or not automation.trigger.people:
            return True
        if automation.id not in self._watched:
            self._watched[automation.id] = await self._people_of(automation, automation.trigger.people)
        return person_id in self._watched[automation.id]

    async def _people_of(self, automation: Automation, plan: str) -> frozenset[int]:
        """If they can no longer be found, the automation is paused, and its owner is told."""
        owners = await self.workplaces.roster().by_id([automation.person_id])
        owner = owners.get(automation.person_id or 0)
        if not owner or not owner.has_access(self.workplaces.clock.now()):
            return frozenset()
        at = await self.workplaces.for_run(owner, None)
        try:
            found = await lookup.find_all(plain(await self.planner.value_of(plan, at)), at)
        except Stop as stop:
            news = tr(
                "I have paused your automation “{name}”, as I can no longer tell whom it watches. {reason}",
                name=automation.name,
                reason=reason_for(stop).opened,
            )
            async with at.transaction():
                await store.pause(at.db, automation.id, "asked")
                at.notify(owner, news, [resume_choice(automation)])
            self._as_of = None
            return frozenset()
        return frozenset(person.id for person in found)
