"""Scheduled work: reminders, warnings and purging."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.jobs import queues
from bot.jobs.purge import purge
from bot.jobs.queues import Schedule
from bot.jobs.work import UpkeepDue, work_to_json
from bot.runs.workplaces import Workplaces
from bot.surfaces.surface import Chat
from skills.files import uploads
from skills.leave import notices

SCHEDULES = {"upkeep": Schedule("*/15 * * * *", "UTC", work_to_json(UpkeepDue()))}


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
        await notices.follow_up_all(at)
        async with at.transaction():
            await notices.warn_of_expiry(at)
        await purge(self.workplaces.database, self.keep_text_days, at.today)
        await uploads.discard_old(at.db, at.now)
        await queues.purge()
