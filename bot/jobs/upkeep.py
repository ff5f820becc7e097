"""Scheduled work: reminders, warnings and purging, and the morning posts."""

import calendar
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.jobs import queues
from bot.jobs.purge import purge
from bot.jobs.queues import Schedule
from bot.jobs.work import MorningPostDue, UpkeepDue, work_to_json
from bot.runs import layout
from bot.runs.outbox import Address, Outbox
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.settings import MorningPost
from bot.surfaces.surface import Chat, chat_of
from planner import Planner
from planner.values import to_value, word
from skills.core.arguments import lookup
from skills.files import uploads
from skills.leave import notices

log = logging.getLogger(__name__)


def schedules(morning_posts: Iterable[MorningPost]) -> dict[str, Schedule]:
    found = {"upkeep": Schedule("*/15 * * * *", "UTC", work_to_json(UpkeepDue()))}
    for post in morning_posts:
        due = MorningPostDue(channel=post.channel, timezone=post.timezone, team=post.team)
        cron = f"{post.at.minute} {post.at.hour} * * *"
        found[_name_of(due)] = Schedule(cron, post.timezone, work_to_json(due))
    return found


@dataclass(frozen=True)
class Upkeep:
    workplaces: Workplaces
    chats: Sequence[Chat]
    keep_text_days: int

    async def run(self) -> None:
        await self.workplaces.refresh()
        at = self.workplaces.of_operator()
        for chat in self.chats:
            await chat.link_everyone()
        async with at.transaction():
            await notices.follow_up(at, remind=True)
            await notices.warn_of_expiry(at)
        await purge(self.workplaces.database, self.keep_text_days, at.today)
        await uploads.discard_old(at.db, at.now)
        await queues.purge()


@dataclass(frozen=True)
class MorningPosts:
    planner: Planner
    workplaces: Workplaces
    outbox: Outbox
    chats: Sequence[Chat]

    async def post(self, due: MorningPostDue) -> None:
        """Who is out, on weekdays when someone is, and never in a channel shared with another company."""
        await self.workplaces.refresh()
        at = self.workplaces.of_operator(due.timezone)
        team = await lookup.team(due.team, at) if due.team else None
        away = await self.planner.call("leave.who_is_out", {"people": team}, at)
        if not away or at.today.weekday() > calendar.FRIDAY:
            return
        obstacle = await chat_of(self.chats, due.channel).why_not_post_in(due.channel)
        if obstacle:
            log.error("no morning post in %s: %s", due.channel, obstacle)
            return
        public = word(to_value(away)).read_by(())
        id = f"{_name_of(due)}:{at.today}"
        await self.outbox.say(id, Address(channel=due.channel), Reply(blocks=layout.short(public, id)))


def _name_of(post: MorningPostDue) -> str:
    return f"morning:{post.channel}:{post.team}"
