"""Applying: each approved action takes effect once, and is written to the journal."""

from contextlib import suppress
from typing import Any

from planner.execution.approval import Approval, Unapproved
from planner.execution.calls import Invoker, length_of, value_of
from planner.execution.effects import news_in, repeats_effect, set_effect
from planner.execution.hooks import Call
from planner.execution.journal import JournalWriter, entry_for
from planner.execution.mode import Mode
from planner.execution.stopping import mark_stopped
from planner.language import Halt
from planner.pacing import aside
from planner.run import JournalEntry, Step
from planner.signals import Stop
from planner.values import UNKNOWN


class Applying(Mode):
    rehearsal = False

    def __init__(self, invoker: Invoker, journal: JournalWriter, approval: Approval) -> None:
        self._invoker = invoker
        self._journal = journal
        self._approval = approval

    def admit(self, step: Step) -> None:
        if not self._approval.includes(step):
            raise Halt(Unapproved())

    async def query(self, step: Step, call: Call) -> Any:
        value = await self._invoker.evaluate(call)
        step.status = "done"
        self._journal.defer(await aside(length_of(value), entry_for, step, value))
        return value

    async def transact(self, step: Step, call: Call) -> Any:
        """The writes and the journal entry commit together. An effect that was not approved is rolled back."""
        async with self._journal.transaction() as entries:
            resolved = await self._invoker.resolve(call)
            call.context.undo = ""
            value = await self._invoker.evaluate(call, resolved)
            step.undo = call.context.undo
            set_effect(step, call, value, resolved)
            self._check_effect(step)
            step.status = "done"
            entries.append(await aside(length_of(value), entry_for, step, value))
        return value

    async def send(self, step: Step, call: Call) -> Any:
        """Nothing can undo it, so it is checked and recorded first, and never repeated."""
        resolved = await self._invoker.resolve(call)
        expected = await self._invoker.foresee(call, resolved)
        set_effect(step, call, await value_of(call, expected), resolved)
        self._check_effect(step)
        step.status = "sending"
        await self._journal.commit(entry_for(step))
        try:
            value = await self._invoker.evaluate(call, resolved)
        except Stop as stop:
            await self._record_stopped(step, call, stop)
            raise
        step.status = "done"
        if call.function.kind == "action" and not call.function.preview:
            outcome = news_in(value, resolved)
            if not repeats_effect(outcome, step):
                step.note = outcome
        await self._journal.commit(entry_for(step, value))
        return value

    def fetched(self, entry: JournalEntry) -> None:
        self._journal.defer(entry)

    def revisit(self, step: Step) -> None:
        """What the step wrote is committed, so later steps see it."""

    async def end_pass(self) -> None:
        """No transaction outlasts its step."""

    def _check_effect(self, step: Step) -> None:
        if not self._approval.allows(step):
            raise Halt(Unapproved())

    async def _record_stopped(self, step: Step, call: Call, stop: Stop) -> None:
        value = None
        if call.result is UNKNOWN:
            mark_stopped(step, stop)
        else:
            # The effect took place, and it was a hook or the result that stopped the step.
            step.status = "done"
            with suppress(Stop):
                value = await value_of(call, call.result)
        await self._journal.commit(entry_for(step, value))
