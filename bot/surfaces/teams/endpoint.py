"""`POST /teams/messages`. Each activity goes to the inbox, and is answered once that has stored it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from bot.runs import layout, phrases
from bot.runs.outbox import Address, Outbox
from bot.runs.replies import Form, Reply
from bot.surfaces.inbound import ButtonPressed, FormSent, Inbound, UserEvent
from bot.surfaces.surface import FormErrors, Inbox, Postponed
from bot.surfaces.teams import cards
from bot.surfaces.teams.activities import Activity, message_event, press_event
from bot.surfaces.teams.auth import Gate
from bot.surfaces.teams.client import Connector, Declined, Json, Posting
from bot.surfaces.teams.directory import TeamsDirectory
from bot.surfaces.teams.files import TeamsFiles
from bot.surfaces.teams.settings import PREFIX
from planner.signals import Interrupted
from planner.text import tr, worded

_ANSWER_WITHIN = 8
_TOAST = "application/vnd.microsoft.activity.message"


@dataclass(frozen=True)
class Endpoint:
    gate: Gate
    connector: Connector
    directory: TeamsDirectory
    files: TeamsFiles
    inbox: Inbox
    outbox: Outbox

    async def handle(self, request: web.Request) -> web.Response:
        try:
            activity = Activity(await request.json())
            await self.gate.check(request.headers.get("Authorization", ""), activity.body)
            answer = await self._answer_in_time(activity)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise web.HTTPBadRequest from None
        return web.json_response(answer) if answer else web.Response()

    async def _answer_in_time(self, activity: Activity) -> Json | None:
        try:
            if activity.body.get("name") == "fileConsent/invoke":
                await self._send_file(activity)
                return None
            async with asyncio.timeout(_ANSWER_WITHIN):
                return await self._answer(activity)
        except (Interrupted, Postponed, Declined, TimeoutError):
            if activity.body["type"] == "message":  # Teams sends it again only once, and at once.
                with suppress(Interrupted, Postponed, Declined):
                    notice = cards.postings(Reply.saying(phrases.not_stored()), self.inbox.language)
                    await self.connector.post(activity.place, notice[0])
            raise web.HTTPServiceUnavailable from None

    async def _answer(self, activity: Activity) -> Json | None:
        match activity.body:
            case {"type": "message" | "messageUpdate" | "messageDelete"}:
                await self.directory.note(activity)
                event = message_event(activity, await self.directory.words_for_mentions(activity))
                if event:
                    await self._hand_in(event, activity)
            case {"type": "invoke", "name": "adaptiveCard/action"}:
                await self.directory.note(activity)
                return await self._press(activity)
            case {"type": "installationUpdate", "action": str(action)} if action.startswith("remove"):
                await self.directory.forget_chat(activity.conversation)
            case {"type": "conversationUpdate", "membersRemoved": gone} if any(
                one["id"] == activity.bot for one in gone
            ):
                await self.directory.forget_chat(activity.conversation)
            case {"type": "installationUpdate" | "conversationUpdate"}:
                await self.directory.note(activity)
                await self._welcome(activity)
        return None

    async def _welcome(self, activity: Activity) -> None:
        """Looking the person up also links their account, so that they can be written to from now on."""
        person = await self.directory.person(activity.user) if activity.is_direct else None
        if person:
            hello = Reply.saying(tr("Hello. Type “help” for examples, or “home” for your overview."))
            await self.outbox.say(f"welcome:{person.id}", Address(person.id, PREFIX + activity.conversation), hello)

    async def _hand_in(self, event: Inbound, activity: Activity) -> None:
        answer = await self.inbox.receive(event)
        if not isinstance(answer, Reply):
            return
        language = await self.inbox.language_of(event)
        if isinstance(answer, Form):
            await self.connector.post(activity.place, cards.form_card(answer, language, {}, {}))
            return
        for posting in cards.postings(answer, language):
            await self.connector.post(activity.place, posting)

    async def _press(self, activity: Activity) -> Json:
        event = press_event(activity)
        if isinstance(event, FormSent):
            return _as_answer(await self._form_after(event))
        language = await self.inbox.language_of(UserEvent(**activity.about))
        if activity.action.get("verb") == cards.CLOSE:
            return _as_answer(cards.postings(Reply.saying(tr("Closed. Nothing was changed.")), language)[0])
        if event:
            await self._hand_in(event, activity)
        return {"statusCode": 200, "type": _TOAST, "value": worded(tr("Got it."), language)}

    async def _form_after(self, sent: FormSent) -> Posting:
        """What takes the form's place: a word that it has gone, or the form again with its errors."""
        answer = await self.inbox.receive(sent)
        language = await self.inbox.language_of(sent)
        if not isinstance(answer, FormErrors):
            return cards.postings(Reply.saying(tr("Sent.")), language)[0]
        again = ButtonPressed(surface=sent.surface, user=sent.user, key=sent.key, action="form", value=sent.name)
        form = await self.inbox.receive(again)
        if not isinstance(form, Form):
            return cards.postings(Reply.saying(next(iter(answer.by_field.values()))), language)[0]
        return cards.form_card(form, language, sent.values, answer.by_field)

    async def _send_file(self, activity: Activity) -> None:
        """The person has answered a consent card."""
        consent = activity.body["value"]
        person = await self.directory.person(activity.user)
        if consent.get("action") != "accept" or not person:
            return
        language = await self.inbox.language_of(UserEvent(**activity.about))
        reply = await self.outbox.said_to(consent["context"]["message"], person.id)
        tables = layout.files_in(reply) if reply else []
        posting = await self.files.upload(tables, language, consent["uploadInfo"]) if tables else None
        sorry = Reply.saying(tr("I could not send that file. Please ask for it again."))
        await self.connector.post(activity.place, posting or cards.postings(sorry, language)[0])


def _as_answer(posting: Posting) -> Json:
    return {"statusCode": 200, "type": cards.CARD, "value": posting.attachment["content"]}
