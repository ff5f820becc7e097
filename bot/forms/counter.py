"""Opens the form that a button names, and checks one that is sent while it is still on the screen."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from bot.forms.dates import BadEntry, Entered
from bot.forms.fields import REQUEST, Fields
from bot.runs import records
from bot.runs.offers import LEAVE_FORM, Offer, call_form_choice, reason_form_choice
from bot.runs.outbox import Outbox
from bot.runs.records import Record
from bot.runs.replies import REASON, Form, reason_field
from bot.runs.workplaces import Workplaces
from planner import Planner
from planner.language import call_source
from planner.signals import Interrupted
from planner.text import Text, tr
from skills import Person

_CHECK_SECONDS = 1.5
"""A chat waits only so long for the answer. After that, a refusal comes as a message."""


@dataclass(frozen=True)
class Filled:
    """What a form that has passed its check asks for: one call that it confirms, or else a plan that gets a card."""

    function: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    plan: str = ""
    run_id: str | None = None


@dataclass(frozen=True)
class _Blank:
    title: str
    fields: Fields
    values: Mapping[str, Any]
    record: Record | None = None
    """The run that offered it."""


@dataclass(frozen=True)
class FormCounter:
    planner: Planner
    workplaces: Workplaces
    outbox: Outbox

    async def open(self, name: str, caller: Person | None) -> Form | None:
        """None if it is no longer in use. The leave form needs no caller, so it opens while the database is away."""
        close = tr("Close")
        if reason_form_choice(name):
            return Form(name=name, heading=tr("Reject"), blocks=[reason_field()], submit=tr("Reject"), close=close)
        with suppress(Interrupted):
            await self.workplaces.refresh()
        blank = await self._blank(name, caller)
        if not blank:
            return None
        at = self.workplaces.of(caller) if caller else self.workplaces.of_operator()
        submit = tr("Request") if name == LEAVE_FORM else tr("Continue")
        return Form(
            name=name, heading=blank.title, blocks=blank.fields.blocks(at, blank.values), submit=submit, close=close
        )

    async def check(self, name: str, entered: Entered, caller: Person | None) -> Filled:
        """Raises `BadEntry`, also for a question or a refusal that the call would end in."""
        choice_id = reason_form_choice(name)
        choice = await self.outbox.kept_choice(choice_id) if choice_id else None
        if choice:
            return Filled(choice.function, choice.arguments | {choice.note: entered.get(REASON)})
        blank = None if choice_id else await self._blank(name, caller)
        if not blank:
            raise BadEntry(next(iter(entered), ""), tr("This form is no longer in use. Please ask again."))
        arguments = blank.fields.arguments(entered)
        if not blank.record:
            arguments = {**blank.values, **arguments}
        plan = call_source(blank.fields.function.name, arguments)
        question = blank.record.run.asking if blank.record else None
        if question:
            plan = question.answered(arguments.get(question.parameter))
        if caller:
            with suppress(TimeoutError, Interrupted):
                async with asyncio.timeout(_CHECK_SECONDS):
                    await self._try_out(plan, blank, entered, caller)
        if name == LEAVE_FORM:
            return Filled(REQUEST, arguments)
        return Filled(plan=plan, run_id=blank.record.id if blank.record else None)

    async def _try_out(self, plan: str, blank: _Blank, entered: Entered, caller: Person) -> None:
        """A query of another system is not tried, as it would be asked twice."""
        if blank.fields.function.remote or (blank.record and blank.record.run.planned_by == "model"):
            return
        at = await self.workplaces.for_run(caller, None)
        run = await self.planner.pick(plan, blank.record.run if blank.record else None, at)
        asked_about = run.asking.parameter if run.asking else None
        is_about_this_form = run.outcome != "asked" or asked_about in blank.fields.names
        if run.outcome in ("asked", "refused", "failed") and is_about_this_form:
            blamed = next((name for name in blank.fields.names if repr(name) in run.answer), None)
            raise BadEntry(blank.fields.field_for(asked_about or blamed, entered), Text(run.answer))

    async def _blank(self, name: str, caller: Person | None) -> _Blank | None:
        functions = self.planner.catalog.functions
        if name == LEAVE_FORM:
            return _Blank(tr("Request leave"), Fields.of(functions[REQUEST], without=["people"]), {"people": "me"})
        choice_id = call_form_choice(name)
        if choice_id:
            choice = await self.outbox.kept_choice(choice_id)
            if not choice:
                return None
            fields = Fields(functions[choice.function], [choice.note], needed=[choice.note])
            return _Blank(tr("Change"), fields, choice.arguments)
        offer = Offer.read(name)
        record = await records.offering(
            self.outbox.database.session(), offer.run_id, caller, self.workplaces.clock.now()
        )
        if not record:
            return None
        question = record.run.asking
        if question and question.function in functions:
            fields = replace(Fields.of(functions[question.function]), names=[question.parameter])
            return _Blank(tr("Your answer"), replace(fields, needed=fields.names), {}, record)
        for suggestion in record.run.suggestions[offer.number :][:1]:
            if suggestion.function in functions:
                return _Blank(suggestion.title, Fields.of(functions[suggestion.function]), suggestion.values, record)
        return None
