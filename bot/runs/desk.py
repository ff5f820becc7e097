"""Decides what each request means. It knows no chat, and every method is safe to repeat with the same id."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.locales import is_written_in
from bot.runs import cards, edits, phrases, records
from bot.runs.assent import assent, is_only_emoji
from bot.runs.claims import Claims
from bot.runs.context import RunContext
from bot.runs.conversation import Conversations
from bot.runs.edits import Earlier, MessageChange
from bot.runs.outbox import Outbox
from bot.runs.records import Record, Request
from bot.runs.replies import Reply
from bot.runs.runner import Runner
from planner import Planner, Run, Turn
from planner.language import call_source
from planner.planning.rounds import MAX_GOAL
from planner.run import Suggestion
from planner.text import lines, tr
from planner.text.language import spoken
from skills import handbook
from skills.core.storage.database import Database, Row


@dataclass(frozen=True)
class Desk:
    database: Database
    outbox: Outbox
    planner: Planner
    runner: Runner
    claims: Claims
    conversations: Conversations
    messages_per_minute: int

    async def message(self, request: Request, text: str) -> Record | None:
        """A goal, or a typed answer to a card."""
        said = assent(text)
        if said:
            card = await self.claims.card_answered_by(self.database.session(), request, said)
            if card:
                return await self._answer_card(request, card, agreed=said != "no")
        return await self.runner.start(request, text, partial(self._run_goal, request, text, None))

    async def message_changed(self, request: Request, change: MessageChange) -> None:
        """New words take the place of the old, unless those have been acted on. An edit never confirms a card."""
        earlier = await self._withdraw_cards(request, change)
        text = change.text
        if earlier is None or not text or is_only_emoji(text):
            return
        if earlier.acted:
            too_late = tr(
                "I had already acted on that message, so editing it changes nothing. "
                "Tell me in a new message what to cancel, move or add."
            )
            await self.tell(request, too_late)
        elif not assent(text):
            await self.runner.start(request, text, partial(self._run_goal, request, text, earlier.goal))

    async def withdraw_at_once(self, request: Request, change: MessageChange) -> None:
        """End the cards that a message had when it was changed. This may come before or after `message_changed`."""
        await self._withdraw_cards(request, change, saved_by=request.received)

    async def plan(self, request: Request, source: str) -> Record | None:
        """A plan that no planner wrote. It gets a card like any other."""
        return await self.runner.start(request, source, partial(self.planner.rehearse, source))

    async def pick(self, request: Request, run_id: str, plan_in: Callable[[Run], str | None]) -> Record | None:
        """Go on from a run's question or suggestions. Its dates are read as of when they were written."""
        earlier = await records.offering(self.database.session(), run_id, request.caller, request.asked)
        plan = plan_in(earlier.run) if earlier else None
        if not earlier or not plan:
            await self.tell(request, phrases.out_of_use())
            return None
        origin = earlier.origin if earlier.origin.kind == "direct" else request.origin
        request = replace(request, asked=earlier.asked, origin=origin)
        return await self.runner.start(request, earlier.run.goal, partial(self.planner.pick, plan, earlier.run))

    async def press(self, request: Request, function: str, arguments: Mapping[str, Any]) -> Record | None:
        """A button or a form: one call, confirmed by the press."""
        db = self.database.session()
        row = await records.get(db, request.id)
        if row and row.state != "applying":
            return None
        record = Record.of(request, Planner.press(function, arguments))
        await self.runner.save(db, record, "applying", request.id)
        return await self.runner.apply(request, record)

    async def confirm(self, request: Request, run_id: str, card: int) -> Record | None:
        async with self.outbox.transaction() as db:
            record = await self.claims.claim(db, request, run_id, card)
        return await self.runner.apply(request, record) if record else None

    async def cancel(self, request: Request, run_id: str, card: int) -> Record | None:
        async with self.outbox.transaction() as db:
            record = await self.claims.claim(db, request, run_id, card)
            if not record:
                return None
            run = record.run
            if any(step.effect and step.status == "done" for step in run.steps):
                heading = tr("Cancelled. The rest was not done.")
            else:
                heading = tr("Cancelled. Nothing was changed.")
            await self.outbox.revise(db, record.message, cards.withdrawn(run, heading))
            record.end("answered", heading)
            await self.runner.save(db, record, "closed", request.id)
        await self.runner.remember(record, in_main=record.origin.replies_in_main, cancelled=True)
        return record

    async def tell(self, request: Request, text: str | Reply) -> None:
        """A private reply that belongs to no run."""
        reply = Reply.saying(text) if isinstance(text, str) else text
        await self.outbox.say(request.remark_id, request.origin.private(request.caller.id), reply)

    async def _answer_card(self, request: Request, card: Row, agreed: bool) -> Record | None:
        """The card may be far above a typed answer, so its outcome is also said where the answer was typed."""
        settle = self.confirm if agreed else self.cancel
        record = await settle(request, card.id, card.card)
        if record and request.origin.uses_outbox and record.run.outcome != "awaiting_confirmation":
            outcome = cards.reply_to(record.run).heading if agreed else record.run.answer
            reply = Reply.saying(outcome or tr("That was not done. The card says why."))
            await self.outbox.say(request.remark_id, request.origin.here(request.caller.id), reply)
        return record

    async def _withdraw_cards(
        self, request: Request, change: MessageChange, saved_by: float | None = None
    ) -> Earlier | None:
        async with self.outbox.transaction() as db:
            return await edits.withdraw_cards(db, self.claims, request, change, saved_by)

    async def _run_goal(self, request: Request, text: str, in_place_of: str | None, at: RunContext) -> Run:
        if await self._writes_too_fast(request):
            return Run(goal=text, outcome="refused", answer=tr("That's a lot at once. Please try again in a minute."))
        history = await self._history(request)
        question_waits = bool(history and history[-1].question)
        stray_yes = assent(text) in ("yes", "ok") and not question_waits
        if (stray_yes or is_only_emoji(text)) and await self.claims.card_waits(at.db, request):
            return Run(goal=text, outcome="asked", answer=phrases.press_confirm())
        if stray_yes:
            return Run(goal=text, outcome="asked", answer=tr("Nothing is waiting for a yes. What would you like?"))
        if assent(text) == "no" and question_waits and not _takes_no(history[-1]):
            return Run(goal=text, outcome="answered", answer=tr("All right, I've dropped that."))
        courtesy = phrases.courtesy(text, at.roles)
        if courtesy:
            return Run(goal=text, outcome="answered", answer=courtesy)
        run = await self.planner.start(text[: MAX_GOAL + 1], at, edits.history_before(history, in_place_of))
        is_unread = not self.planner.model and not run.rounds and run.outcome in ("not_understood", "refused")
        if is_unread and await asyncio.to_thread(is_written_in, text[:MAX_GOAL], spoken()):
            return self._without_words(text)
        if run.outcome == "not_understood" and not run.usage.model_calls and phrases.may_ask_the_handbook(text):
            return await self._from_the_handbook(run, at)
        return run

    def _without_words(self, goal: str) -> Run:
        """For a message in another language, where a guess from its words would mislead."""
        offered = [
            Suggestion(function=name, title=title, plan=f"{name}()", values={}, needs_form=name == "leave.request")
            for name, title in phrases.usual_wishes().items()
            if name in self.planner.catalog.functions
        ]
        answer = tr("I can read only English here, but buttons and forms work in your language.")
        return Run(goal=goal, outcome="not_understood", answer=answer, suggestions=offered)

    async def _from_the_handbook(self, unplanned: Run, at: RunContext) -> Run:
        """With no model to send it there, a question that the phrasebook cannot read may still be the handbook's."""
        if handbook.ANSWER not in self.planner.catalog.functions:
            return unplanned
        run = await self.planner.rehearse(call_source(handbook.ANSWER, {"question": unplanned.goal}), at)
        if run.outcome != "answered":
            return unplanned
        if run.values[0].found:
            return run.model_copy(update={"goal": unplanned.goal, "suggestions": unplanned.suggestions})
        return unplanned.model_copy(update={"answer": lines([unplanned.answer, run.answer])})

    async def _writes_too_fast(self, request: Request) -> bool:
        if not request.origin.is_rate_limited:
            return False
        return await self.conversations.count_message(request.caller.id) > self.messages_per_minute

    async def _history(self, request: Request) -> Sequence[Turn]:
        origin = request.origin
        if not origin.remembered:
            return []
        thread = records.MAIN if origin.follows_main else origin.thread
        return await self.conversations.history(f"{request.caller.id}:{thread}")


def _takes_no(turn: Turn) -> bool:
    return bool(turn.asking and any(option.value is False for option in turn.asking.options))
