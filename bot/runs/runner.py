"""Takes a run to its reply: shows that work is going on, survives what breaks, and saves the run with its words."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

from bot import logs
from bot.locales import Languages
from bot.runs import cards, layout, phrases, records
from bot.runs.assent import may_correct
from bot.runs.claims import Claims
from bot.runs.context import RunContext, current_meter
from bot.runs.conversation import Conversations
from bot.runs.outbox import Outbox
from bot.runs.records import Origin, Record, Request, RunState
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.telemetry import Telemetry
from planner import Planner, Run
from planner.planning.rounds import MAX_GOAL
from planner.signals import Interrupted
from planner.text import speaking, tr
from planner.text.language import spoken
from skills.core.storage.database import Session

log = logging.getLogger(__name__)

_QUICK = 0.3
"""Work that takes longer than this shows a working status."""
_RUSH = 10
"""With this many requests in hand there is no status, as it would double the messages that replies wait behind."""


@dataclass
class Runner:
    planner: Planner
    workplaces: Workplaces
    outbox: Outbox
    claims: Claims
    conversations: Conversations
    languages: Languages
    telemetry: Telemetry
    note_automation: Callable[[RunContext, Record], Awaitable[None]]
    """It is given each run of an automation, in the transaction that saves it."""
    _in_hand: int = field(default=0, init=False)

    async def start(self, request: Request, goal: str, work: Callable[[RunContext], Awaitable[Run]]) -> Record | None:
        """Make the request's run with `work`. None if the request has been answered already."""
        if await records.get(self.outbox.database.session(), request.id):
            return None
        origin = request.origin
        record = Record.of(request, Run(goal=goal[:MAX_GOAL]))

        async def show_status() -> None:
            message = record.channel_message if origin.is_public else record.message
            await self.outbox.say(message, origin.here(record.person_id), Reply.saying(phrases.working()))

        async with self._working(request, record) as at:
            async with nullcontext() if request.overheard else self._status(origin, show_status):
                await self._guarded(record, at, work(at))
            if request.overheard and record.run.is_unrelated:
                return None
            await self._finish(record, at)
        return record

    async def apply(self, request: Request, record: Record) -> Record:
        """Carry out a run that this request has claimed."""
        waiting = cards.reply_to(record.run).closed(phrases.working())

        async def show_status() -> None:
            await self.outbox.revise(self.outbox.database.session(), record.message, waiting)
            self.outbox.changed.set()

        async with self._working(request, record) as at:
            record.run.journal |= await at.entries()
            async with self._status(record.origin, show_status):
                await self._guarded(record, at, self.planner.confirm(record.run, at))
            await self._finish(record, at, claimed_by=request.id)
        return record

    async def save(self, db: Session, record: Record, state: RunState, claimed_by: str | None) -> None:
        await record.write(db, self.workplaces.clock.now(), state, claimed_by)

    async def remember(self, record: Record, in_main: bool, cancelled: bool = False) -> None:
        """Add the run to its thread's history, and with `in_main` to that of the person's direct messages."""
        run = record.run
        if not record.origin.remembered or run.pressed or len(run.goal) > MAX_GOAL:
            return
        threads = [record.origin.thread]
        if in_main:
            threads.append(records.MAIN)
        turn = run.turn.model_copy(update={"outcome": "cancelled"}) if cancelled else run.turn
        await self.conversations.remember([f"{record.person_id}:{thread}" for thread in threads], record.id, turn)

    @asynccontextmanager
    async def _working(self, request: Request, record: Record) -> AsyncIterator[RunContext]:
        """The run's workplace. The work is done in the caller's language, and is metered, traced and logged."""
        at = await self.workplaces.for_run(request.caller, record.id, record.asked)
        at.channel = record.origin.channel if record.origin.is_public else None
        at.is_automated = bool(record.origin.automation)
        started = time.perf_counter()
        logs.run_id.set(record.id)
        current_meter.set(at.meter)
        with speaking(self.languages.of(request.caller)), self.telemetry.request(record.id):
            yield at
            seconds = time.perf_counter() - started
            self.telemetry.finished(record.run, seconds)
        fields = {"person": at.caller.id, "outcome": record.run.outcome, "ms": round(1000 * seconds)}
        log.info("run", extra={"fields": fields | record.run.usage.model_dump()})

    @asynccontextmanager
    async def _status(self, origin: Origin, show: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        """Calls `show` if the block is slow. A status that has begun is written before the block ends."""
        showing: list[asyncio.Future[None]] = []

        def start_showing() -> None:
            showing.append(asyncio.ensure_future(show()))

        timer = asyncio.get_running_loop().call_later(_QUICK, start_showing)
        if not origin.uses_outbox or self._in_hand >= _RUSH:
            timer.cancel()
        self._in_hand += 1
        try:
            yield
        finally:
            self._in_hand -= 1
            timer.cancel()
            await asyncio.gather(*showing, return_exceptions=True)

    async def _guarded(self, record: Record, at: RunContext, work: Awaitable[Run]) -> None:
        """Whatever goes wrong, the person gets a reply, and it agrees with the journal."""
        try:
            record.run = await work
        except Interrupted:
            raise
        except Exception:
            log.exception("the run broke")
            run = record.run
            skipped = {step.key: step.model_copy(update={"status": "skipped"}) for step in run.steps if step.effect}
            run.journal = await at.entries()
            run.steps = list((skipped | run.journal).values())
            run.usage = at.meter.usage
            record.end("failed", tr("Something went wrong on my side."))
        if sum(map(len, record.run.card)) > layout.MAX_REPLY:
            record.end("refused", tr("That is too much to show on one card. Ask for less at once."))

    async def _finish(self, record: Record, at: RunContext, claimed_by: str | None = None) -> None:
        """Save the run together with all that is said about it."""
        origin = record.origin
        has_card = record.run.outcome == "awaiting_confirmation"
        channel_answer = None if claimed_by else record.channel_answer
        await self.remember(record, in_main=origin.replies_in_main and not channel_answer)
        async with at.transaction():
            db = at.db
            if not claimed_by and await records.get(db, record.id):
                return  # this replica was taken for dead, and another has answered
            if has_card and claimed_by:
                replaced = Reply.saying(tr("This card is replaced by the one below."))
                await self.outbox.revise(db, record.message, replaced)
                record.card += 1
            if has_card:
                await self.claims.replace_older(record, at, tr("Replaced by a newer card."))
            elif not claimed_by and _may_be_a_correction(record.run):
                await self.claims.replace_older(record, at, tr("Withdrawn, as your later message may change it."))
            await self.save(db, record, "live" if has_card else "closed", claimed_by)
            if origin.is_public and not claimed_by:
                blocks = layout.short(channel_answer or phrases.pointer(), record.channel_message)
                reply = Reply(blocks=blocks, footer=cards.cost_of(record.run), language=spoken().locale)
                await self.outbox.put(db, record.channel_message, origin.here(record.person_id), reply)
            if origin.uses_outbox and not channel_answer and not record.is_silent:
                reply = cards.reply_to(record.run, record.message)
                await self.outbox.put(db, record.message, origin.private(record.person_id), reply, record.id)
            if origin.automation:
                await self.note_automation(at, record)


def _may_be_a_correction(run: Run) -> bool:
    """All but a look-up that was plainly understood, and the bot's stock answers."""
    if run.outcome == "asked":
        return bool(run.question)
    if run.outcome == "answered":
        return bool(run.suggestions) or (bool(run.rounds) and (not run.steps or may_correct(run.goal)))
    return True
