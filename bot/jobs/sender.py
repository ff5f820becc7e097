"""Works through the outbox: finds each message a way to its reader, and decides when one is tried again."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.jobs.by_email import EMAIL, send_by_email, send_invitation
from bot.locales import Languages
from bot.runs import records
from bot.runs.outbox import LEASE, Address, Outbox
from bot.runs.replies import Paragraph, Reply
from bot.runs.workplaces import Workplaces
from bot.surfaces.surface import Chat, MayHaveArrived, Outgoing, Postponed, Undeliverable, Unreachable, chat_of
from planner.signals import Interrupted
from planner.text import Language, tr
from skills import Person
from skills.core.storage.database import Row, first_in_line
from skills.messaging.smtp import Mail

log = logging.getLogger(__name__)

_AT_ONCE = 16
_POLL = 0.5
_NO_ACCOUNT_SECONDS = 3600


@dataclass(frozen=True)
class Courier:
    """Sends one message: to its channel, else to the chat where the person last wrote, else to any, else by email."""

    outbox: Outbox
    chats: Sequence[Chat]
    workplaces: Workplaces
    languages: Languages
    mail: Mail

    async def send(self, message: Outgoing) -> None:
        if message.channel == EMAIL:
            return
        roster = self.workplaces.roster()
        found = await roster.by_id([message.row.person_id])
        reader = next((person for person in found.values() if not person.has_left(roster.now)), None)
        language = self.languages.of(reader) if reader else self.languages.of(None, message.reply.language)
        if message.reply.invitation:
            if reader and self.mail.url:
                await send_invitation(self.mail, message.reply, reader, language, self.workplaces.clock.now())
            return
        if not message.channel:
            await self._send_to_person(message, reader, language)
            return
        try:
            await chat_of(self.chats, message.channel).send(message, message.channel, language)
        except MayHaveArrived:
            await self._tell_the_asker(message)
        except Unreachable:
            message.start_afresh()
            if reader:
                await self._send_to_person(message, reader, language)

    async def _send_to_person(self, message: Outgoing, person: Person | None, language: Language) -> None:
        if person and person.suspended:
            raise Postponed(_NO_ACCOUNT_SECONDS)
        if person:
            for chat in sorted(self.chats, key=lambda chat: chat.name != person.last_chat):
                account = await chat.account(person)
                if account:
                    with suppress(Unreachable):
                        await chat.send(message, account.id, self.languages.of(person, account.locale))
                        return
                    message.start_afresh()
        if not person or not self.mail.url:
            log.warning("person %s has no chat account, so message %s waits", message.row.person_id, message.row.id)
            raise Postponed(_NO_ACCOUNT_SECONDS)
        await send_by_email(self.mail, message, person, language, self.workplaces.clock.now())
        if message.row.run_id:
            pointer = Reply.saying(tr("I can't write to you directly, so I have sent an email. Please add my app."))
            async with self.outbox.transaction() as db:
                await self.outbox.revise(db, records.channel_message_id(message.row.run_id), pointer)

    async def _tell_the_asker(self, message: Outgoing) -> None:
        """An answer that may not have reached the channel goes to their direct messages, so that it is not lost."""
        log.warning("message %s may not have reached its channel, and is not posted again", message.row.id)
        run = await records.answered_in_channel(self.outbox.database.session(), message.row)
        if run:
            copy = message.reply
            why = tr("I was cut off while answering you in a channel. In case it did not arrive there:")
            copy.blocks.insert(0, Paragraph(text=why))
            await self.outbox.say(f"{run.id}#again", Address(run.person_id), copy)


class Sender:
    def __init__(self, outbox: Outbox, courier: Courier, replica: str) -> None:
        self._outbox = outbox
        self._courier = courier
        self._replica = replica
        self._sending: dict[asyncio.Task[None], int] = {}
        """The number of each task's message."""
        self._claim_unanswered = False

    async def run(self) -> None:
        first_in_line.set(True)
        async with asyncio.TaskGroup() as group:
            while True:
                self._outbox.changed.clear()
                with suppress(Interrupted):
                    for row in await self._claim():
                        task = group.create_task(self._deliver(row))
                        self._sending[task] = row.number
                        task.add_done_callback(self._delivered)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL):
                        await self._outbox.changed.wait()

    async def drain(self) -> None:
        """Wait for the messages that are on their way."""
        while await self._outbox.is_sending():  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async def _claim(self) -> Sequence[Row]:
        """A claim whose answer was lost may have gone through, and its messages must not wait out their lease."""
        if self._claim_unanswered:
            await self._outbox.release(self._replica, but=list(self._sending.values()))
        self._claim_unanswered = True
        rows = await self._outbox.claim(self._replica, _AT_ONCE - len(self._sending))
        self._claim_unanswered = False
        return rows

    def _delivered(self, task: asyncio.Task[None]) -> None:
        del self._sending[task]
        self._outbox.changed.set()

    async def _deliver(self, row: Row) -> None:
        message = Outgoing(self._outbox, row)
        delay = await self._try_sending(message)
        while True:
            with suppress(Interrupted):
                await self._end_lease(message, delay)
                return
            await asyncio.sleep(1)

    async def _try_sending(self, message: Outgoing) -> float | None:
        """The seconds until it is worth trying again. None if it is out, or never will be."""
        row = message.row
        try:
            async with asyncio.timeout(LEASE / 2):  # once the lease is over, another sender would post it too
                await message.read()
                await self._courier.send(message)
        except Postponed as postponed:
            return postponed.seconds
        except (Interrupted, TimeoutError):
            return float(min(0.25 * 2 ** min(row.attempts, 5), 5))
        except Undeliverable as error:
            log.error("message %s cannot be sent: %s", row.id, error)
        except Exception:
            log.exception("message %s cannot be sent", row.id)
        return None

    async def _end_lease(self, message: Outgoing, delay: float | None) -> None:
        if delay is None:
            await self._outbox.sent(message.row, message.channel, message.stamps)
        else:
            # An edit that has to wait steps out of its lane, so that new messages can pass it.
            is_edit = message.row.stamps and message.row.version > 1 and message.reply.can_wait
            lane = message.row.id if is_edit else message.row.lane
            await self._outbox.put_off(message.row, message.channel, message.stamps, delay, lane)
