"""Takes in each chat's events: stores them as jobs, and says what can be shown at once."""

import asyncio
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import assert_never

from bot.forms.counter import FormCounter
from bot.forms.dates import BadEntry
from bot.jobs import queues
from bot.jobs.work import Arrival, FormAccepted, StoredEvent, work_to_json
from bot.locales import Languages
from bot.runs.clock import Clock
from bot.runs.help import help_text
from bot.runs.offers import LEAVE_FORM
from bot.runs.records import MAIN
from bot.runs.replies import Form, Reply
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
    UserEvent,
)
from bot.surfaces.surface import Chat, FormErrors, Inbox
from planner.signals import Interrupted
from planner.text import Language, tr
from skills import Person

_LOOK_UP_SECONDS = 0.7
_LATEST = timedelta(hours=26)
"""A chat can resend a message for a day. A time further off than this is not believed."""


@dataclass(frozen=True)
class Reception(Inbox):
    clock: Clock
    workplaces: Workplaces
    languages: Languages
    forms: FormCounter
    chats: Mapping[str, Chat]

    @property
    def language(self) -> Language:
        return self.languages.of(None)

    async def language_of(self, event: UserEvent) -> Language:
        return self.languages.of(await self._caller(event))

    async def receive(self, event: Inbound) -> Reply | FormErrors | None:
        match event:
            case CommandGiven():
                return await self._command(event)
            case ButtonPressed(action="form"):
                return await self._open_form(event)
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

    async def _command(self, event: CommandGiven) -> Reply | None:
        name = event.text.casefold()
        if name in ("", "help"):
            return Reply.saying(help_text(await self._roles(event)))
        if name == "book":
            return await self.forms.open(LEAVE_FORM, await self._caller(event))
        await _store_in_order(f"command:{event.key}", self._arrival(event), MAIN)
        return None if event.direct else Reply.saying(tr("I'll reply in your direct messages."))

    async def _open_form(self, press: ButtonPressed) -> Form | None:
        form = await self.forms.open(press.value, await self._caller(press))
        if not form:  # Its job says so.
            await self._store_press(_id_of_press(press), press)
        return form

    async def _form(self, event: FormSent) -> FormErrors | None:
        try:
            filled = await self.forms.check(event.name, event.values, await self._caller(event))
        except BadEntry as bad:
            field, problem = bad.args
            return FormErrors({field: problem})
        await self._store_press(
            f"form:{event.key}", FormAccepted(surface=event.surface, user=event.user, **vars(filled))
        )
        return None

    async def _caller(self, event: UserEvent) -> Person | None:
        """None also if finding out would hold up the answer."""
        with suppress(Interrupted, TimeoutError):
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                return await self.chats[event.surface].person(event.user)
        return None

    async def _roles(self, event: UserEvent) -> Collection[str]:
        caller = await self._caller(event)
        return (await self.workplaces.for_run(caller, None)).roles if caller else ()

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
