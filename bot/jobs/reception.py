"""Takes in each chat's events: stores them as jobs, and says what can be shown at once."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import assert_never

from bot.jobs import leave_form, queues
from bot.jobs.work import Arrival, FormAccepted, StoredEvent, work_to_json
from bot.locales import Languages
from bot.runs import phrases
from bot.runs.clock import Clock
from bot.runs.records import MAIN
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.surfaces.inbound import (
    ButtonPressed,
    CommandGiven,
    FormSent,
    HomeOpened,
    Inbound,
    MessageDeleted,
    MessageEdited,
    MessageEvent,
    MessageWritten,
)
from bot.surfaces.surface import FormErrors, Inbox
from planner.signals import Interrupted
from planner.text import Language, tr

_LATEST = timedelta(hours=26)
"""A chat can resend a message for a day. A time further off than this is not believed."""


@dataclass(frozen=True)
class Reception(Inbox):
    clock: Clock
    workplaces: Workplaces
    languages: Languages

    @property
    def language(self) -> Language:
        return self.languages.of(None)

    async def receive(self, event: Inbound) -> Reply | FormErrors | None:
        match event:
            case CommandGiven():
                return await self._command(event)
            case ButtonPressed(action="form"):
                return await self._leave_form()
            case FormSent():
                return await self._form(event)
            case MessageWritten() | MessageEdited() | MessageDeleted():
                await self._message(event)
            case ButtonPressed():
                await self._store_press(_id_of_press(event), event)
            case HomeOpened():
                await self._store_press(f"home:{event.key}", event)
            case _:
                assert_never(event)
        return None

    async def _message(self, event: MessageWritten | MessageEdited | MessageDeleted) -> None:
        arrival = Arrival(event=event, asked=self._asked(event), received=time.time())
        conversation = event.thread or (MAIN if event.direct else event.stamp)
        await _store_in_order(event.id, arrival, conversation)
        if not isinstance(event, MessageWritten):
            # The old card must not stay open to Confirm while this waits behind a slow request.
            early = arrival.model_copy(update={"out_of_turn": True})
            await queues.enqueue("presses", f"withdraw:{event.id}", work_to_json(early))

    async def _command(self, event: CommandGiven) -> Reply:
        name = event.text.casefold()
        if name in ("", "help"):
            return Reply.saying(phrases.help_text())
        if name == "book":
            return await self._leave_form()
        await _store_in_order(f"command:{event.key}", self._arrival(event), MAIN)
        return Reply.saying(tr("I'll reply in your direct messages."))

    async def _leave_form(self) -> Reply:
        with suppress(Interrupted):  # The form can open while the database is away.
            await self.workplaces.refresh()
        return leave_form.form(self.workplaces.current.policies)

    async def _form(self, event: FormSent) -> FormErrors | None:
        errors = leave_form.errors(event.values)
        if errors:
            return FormErrors(errors)
        arguments = leave_form.arguments(event.values)
        call = FormAccepted(surface=event.surface, user=event.user, function=leave_form.FUNCTION, arguments=arguments)
        await self._store_press(f"form:{event.key}", call)
        return None

    async def _store_press(self, id: str, event: StoredEvent) -> None:
        await queues.enqueue("presses", id, work_to_json(self._arrival(event)))

    def _arrival(self, event: StoredEvent) -> Arrival:
        return Arrival(event=event, asked=self.clock.now(), received=time.time())

    def _asked(self, event: MessageEvent) -> datetime:
        """Its dates are read as of when it was written, even if it arrives after midnight."""
        now = self.clock.now()
        if event.happened and not self.clock.is_pretend and abs(now - event.happened) < _LATEST:
            return event.happened
        return now


async def _store_in_order(id: str, arrival: Arrival, conversation: str) -> None:
    await queues.enqueue("messages", id, work_to_json(arrival), f"{arrival.event.user}:{conversation}")


def _id_of_press(event: ButtonPressed) -> str:
    """Pressing the same button of a card again is the same job."""
    if event.action in ("confirm", "cancel"):
        return f"{event.action}:{event.value}:{event.user}"
    return f"press:{event.key}"
