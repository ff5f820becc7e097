"""What follows `/deskhand`. Reception answers `help` and `book` at once."""

from dataclasses import dataclass

from bot.ledger.report import report
from bot.runs.clock import Clock
from bot.runs.desk import Desk
from bot.runs.records import Request
from bot.runs.replies import Reply, paragraphs
from planner.text import tr
from skills.core.storage.database import Database

_PLANS = {
    "automations": "automations.list()",
    "balance": "leave.balance()",
    "bookings": "leave.bookings()",
    "calendar": "leave.calendar()",
    "out": "leave.who_is_out()",
    "pending": "leave.pending()",
}
_USAGE_ROWS = 7


@dataclass(frozen=True)
class Commands:
    desk: Desk
    database: Database
    clock: Clock

    async def run(self, request: Request, text: str) -> None:
        """Words that name no command are a message."""
        name = text.casefold()
        if name == "usage":
            await self.desk.tell(request, await self._usage(request))
        elif name in _PLANS:
            await self.desk.plan(request, _PLANS[name])
        else:
            await self.desk.message(request, text)

    async def _usage(self, request: Request) -> Reply:
        used = await report(self.database.session(), self.clock.today_in_utc(), person=request.caller)
        return Reply(heading=tr("Your usage"), blocks=paragraphs(used.paragraphs(("day", "skill"), _USAGE_ROWS)))
