"""What each stored job does: find out who it is from and where, and hand it to the part that deals with it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from bot.automations.running import AutomationDue, AutomationRuns
from bot.jobs.commands import Commands
from bot.jobs.file_drop import FileDrop, is_about_a_file
from bot.jobs.home import Home
from bot.jobs.queues import Job
from bot.jobs.upkeep import Upkeep
from bot.jobs.work import Arrival, FormAccepted, StoredEvent, UpkeepDue, work_from_json
from bot.locales import Languages
from bot.runs import layout, phrases, records
from bot.runs.assent import decision
from bot.runs.clock import Clock
from bot.runs.desk import Desk
from bot.runs.edits import MessageChange
from bot.runs.offers import Offer
from bot.runs.outbox import Address, Outbox
from bot.runs.records import Origin, Record, Request
from bot.runs.replies import ButtonAction, Reply
from bot.surfaces.inbound import (
    ButtonPressed,
    CommandGiven,
    HomeOpened,
    MessageDeleted,
    MessageEdited,
    MessageEvent,
    MessageWritten,
)
from bot.surfaces.surface import Chat
from planner.language import call_source
from planner.signals import Interrupted
from planner.text import speaking, tr
from skills import Person
from skills.core.people.tables import people
from skills.core.storage.database import Database, first_in_line

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dispatcher:
    chats: Mapping[str, Chat]
    desk: Desk
    commands: Commands
    file_drop: FileDrop
    home: Home
    upkeep: Upkeep
    automations: AutomationRuns
    database: Database
    outbox: Outbox
    clock: Clock
    languages: Languages
    history_minutes: int

    async def handle(self, id: str, job: Job) -> None:
        work = work_from_json(job)
        match work:
            case UpkeepDue():
                await self.upkeep.run()
            case AutomationDue():
                await self.automations.run(id, work, self.chats.values())
            case Arrival():
                await self._attend_to(id, work)

    async def _attend_to(self, id: str, arrival: Arrival) -> None:
        event = arrival.event
        for any_chat in self.chats.values():
            await any_chat.link_new_approvers()
        first_in_line.set(arrival.out_of_turn or isinstance(event, ButtonPressed | FormAccepted))
        if arrival.out_of_turn and isinstance(event, MessageEvent):
            id = event.id  # both copies are one request
        chat = self.chats.get(event.surface)
        if not chat:
            log.warning("a job from %s is dropped, as that chat is no longer set up", event.surface)
            return
        origin = await self._origin(id, event)
        caller = await chat.person(event.user)
        if not await self._is_for_the_bot(event, caller, origin):
            return
        if not caller:
            await self._turn_away(id, event, origin)
            return
        if caller.last_chat != chat.name and not isinstance(event, HomeOpened):
            await self.database.session().run(
                people.update().where(people.c.id == caller.id).values(last_chat=chat.name)
            )
        language = self.languages.of(caller)
        with speaking(language):
            overheard = isinstance(event, MessageEvent) and not event.addressed
            request = Request(id, caller, origin, arrival.asked, arrival.received, overheard)
            record = await self._answer(request, arrival)
            if _needs_home(event):
                page = await self.home.page(caller, record)
                await chat.show(event.user, page, language, opened=isinstance(event, HomeOpened))

    async def _origin(self, id: str, event: StoredEvent) -> Origin:
        if not isinstance(event, MessageEvent):
            return Origin("elsewhere", id)
        thread = event.message_id
        if event.thread:
            thread = await records.thread_of(self.database.session(), event.channel, event.thread)
        if event.direct:
            return Origin("direct", thread, event.channel, event.thread)
        return Origin("channel", thread, event.channel, event.thread or event.stamp, event.shared)

    async def _is_for_the_bot(self, event: StoredEvent, caller: Person | None, origin: Origin) -> bool:
        """A thread reply with no mention is for the bot only if this person has lately asked it something there."""
        if not isinstance(event, MessageEvent) or event.addressed:
            return True
        if not caller:
            return False
        lately = self.clock.now().timestamp() - 60 * self.history_minutes
        return await records.has_asked_since(self.database.session(), caller.id, origin, lately)

    async def _turn_away(self, id: str, event: StoredEvent, origin: Origin) -> None:
        if not isinstance(event, HomeOpened | MessageEdited | MessageDeleted):
            to = Address(None, origin.channel or event.user, origin.under)
            await self.outbox.say(id, to, Reply.saying(phrases.stranger()))

    async def _answer(self, request: Request, arrival: Arrival) -> Record | None:
        try:
            return await self._act(request, arrival)
        except Interrupted:
            raise
        except Exception:
            log.exception("the request broke")
            sorry = tr("Something went wrong on my side. Check what was done before you repeat it.")
            await self.desk.tell(request, sorry)
            return None

    async def _act(self, request: Request, arrival: Arrival) -> Record | None:
        """Gives the run that a press or a form led to."""
        event = arrival.event
        match event:
            case MessageWritten() if is_about_a_file(request, event):
                await self.file_drop.handle(request, event, self.chats[event.surface])
            case MessageWritten():
                await self._read(request, event)
            case MessageEdited() | MessageDeleted() if arrival.out_of_turn:
                await self.desk.withdraw_at_once(request, _change_in(event))
            case MessageEdited() | MessageDeleted():
                await self.desk.message_changed(request, _change_in(event))
            case CommandGiven():
                await self.commands.run(request, event.text)
            case FormAccepted(run_id=str(run_id), plan=plan):
                return await self.desk.pick(request, run_id, lambda _: plan)
            case FormAccepted(plan=plan) if plan:
                return await self.desk.plan(request, plan)
            case FormAccepted():
                return await self.desk.press(request, event.function, event.arguments)
            case ButtonPressed():
                return await self._press(request, event)
        return None

    async def _read(self, request: Request, message: MessageWritten) -> None:
        """In the thread of a notice that can be approved, "approve" and "reject" press its buttons."""
        decided = decision(message.text) if message.thread else None
        notice = await self.outbox.notice_at(message.channel, message.thread or "") if decided else None
        if decided and notice:
            approves, reason = decided
            for button in notice.buttons:
                if button.action == "choice" and button.style == ("primary" if approves else "danger"):
                    await self._choose(request, button.action, button.value, reason)
                    return
        await self.desk.message(request, message.text)

    async def _press(self, request: Request, press: ButtonPressed) -> Record | None:
        match press.action:
            case "confirm":
                return await self.desk.confirm(request, *records.split_card_id(press.value))
            case "cancel":
                return await self.desk.cancel(request, *records.split_card_id(press.value))
            case "pick":
                offer = Offer.read(press.value)
                return await self.desk.pick(request, offer.run_id, offer.plan_in)
            case "all_rows" | "spreadsheet":
                await self._send_tables(request, press)
                return None
        return await self._choose(request, press.action, press.value, press.reason)

    async def _send_tables(self, request: Request, press: ButtonPressed) -> None:
        reply = await self.outbox.said_to(press.value, request.caller.id)
        if not reply:
            await self.desk.tell(request, tr("I no longer have that table. Please ask for it again."))
        elif press.action == "all_rows":
            await self.desk.tell(request, layout.all_rows(reply))
        else:
            await self.desk.tell(request, layout.as_spreadsheet(reply))

    async def _choose(self, request: Request, action: ButtonAction, id: str, reason: str | None) -> Record | None:
        choice = await self.outbox.kept_choice(id)
        if not choice:
            await self.desk.tell(request, phrases.out_of_use())
            return None
        if action == "propose":
            return await self.desk.plan(request, call_source(choice.function, choice.arguments))
        note = {choice.note: reason} if choice.note and reason else {}
        return await self.desk.press(request, choice.function, choice.arguments | note)


def _change_in(event: MessageEdited | MessageDeleted) -> MessageChange:
    if isinstance(event, MessageDeleted):
        return MessageChange(event.message_id)
    return MessageChange(event.message_id, event.text, event.earlier_text)


def _needs_home(event: StoredEvent) -> bool:
    """Home is drawn when it is opened, and again after whatever was done from it."""
    if isinstance(event, ButtonPressed):
        return event.on_home
    return isinstance(event, HomeOpened | FormAccepted)
