"""Morning posts: automations that the settings make. They have no owner, and post only what anyone may know."""

import calendar
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.automations import store
from bot.automations.schedule import WEEKDAYS, Schedule
from bot.automations.store import Automation, LastOutcome, Posting
from bot.automations.tables import automations
from bot.runs import layout
from bot.runs.outbox import Address, Outbox
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.settings import MorningPost
from planner import Planner, Stop
from planner.values import data, word
from skills.core.people.calendar import Calendar
from skills.core.workplace import Workplace
from skills.messaging.channels import Channels

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MorningPosts:
    planner: Planner
    workplaces: Workplaces
    outbox: Outbox
    channels: Channels

    async def follow_settings(self, posts: Sequence[MorningPost]) -> None:
        """One that has not changed keeps its due time, so a post that fell due during a restart is still made."""
        wanted = {automation.id: automation for automation in map(_automation_for, posts)}
        at = self.workplaces.of_operator()
        async with at.transaction():
            await at.roster.lock_additions()  # Replicas may start together.
            for stored in await store.where(at.db, automations.c.person_id.is_(None)):
                if stored.id in wanted and _settings_of(stored) == _settings_of(wanted[stored.id]):
                    del wanted[stored.id]
                else:
                    await store.delete(at.db, stored.id)
            for automation in wanted.values():
                automation.plan_next(at.now, None, Calendar())
            await store.add(at.db, wanted.values())

    async def post(self, automation: Automation) -> None:
        assert automation.posting
        await self.workplaces.refresh()
        at = self.workplaces.of_operator(automation.posting.timezone)
        try:
            outcome = await self._post(automation, automation.posting.channel, at)
        except Stop as stop:
            log.error("no morning post in %s: %s", automation.posting.channel, stop)
            outcome = "failed"
        await store.change(at.db, automation.id, last_at=at.now.timestamp(), last_outcome=outcome)

    async def _post(self, automation: Automation, channel: str, at: Workplace) -> LastOutcome:
        """Only when someone is out. A Friday's post that downtime has delayed is not made at the weekend."""
        away = await self.planner.value_of(automation.plan, at)
        if not data(away) or at.today.weekday() > calendar.FRIDAY:
            return "nothing"
        found = await self.channels.find(channel, None)
        id = f"{automation.id}:{at.today}"
        await self.outbox.say(id, Address(channel=found.id), Reply(blocks=layout.short(word(away).read_by(()), id)))
        return "done"


def _automation_for(post: MorningPost) -> Automation:
    people = f"people=people.team({post.team!r})" if post.team else ""
    return Automation(
        id=f"morning:{post.channel}:{post.team}",
        person_id=None,
        name=" ".join(filter(None, ["Morning post", post.channel, post.team])),
        plan=f"leave.who_is_out({people})",
        schedule=Schedule(times=(post.at,), weekdays=WEEKDAYS),
        posting=Posting(channel=post.channel, timezone=post.timezone),
    )


def _settings_of(automation: Automation) -> dict[str, Any]:
    return automation.model_dump(include={"plan", "schedule", "posting"})
