"""The Bolt app. Each listener hands an event to the inbox, and Slack is acknowledged once that has stored it."""

import asyncio
import logging
import re
from typing import Any, get_args

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult

from bot.runs import phrases
from bot.runs.replies import REASON, ButtonAction, Form, Reply
from bot.surfaces.inbound import ButtonPressed, CommandGiven, FormSent, HomeOpened, Inbound, MessageEvent
from bot.surfaces.slack import blocks
from bot.surfaces.slack.client import SLACK, Api, Json
from bot.surfaces.slack.messages import message_event
from bot.surfaces.slack.responses import ResponseUrls
from bot.surfaces.slack.text import goal_in
from bot.surfaces.surface import FormErrors, Inbox
from planner.signals import Interrupted
from planner.text import worded

_ACK_WITHIN = 2.5
_ANY = re.compile(".*")


def bolt_app(
    api: Api, responses: ResponseUrls, me: Json, inbox: Inbox, signing_secret: str | None, over_http: bool
) -> AsyncApp:
    """`me` is Slack's answer to `auth.test`."""

    async def authorize(**_: Any) -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=me.get("enterprise_id"),
            team_id=me["team_id"],
            bot_user_id=me["user_id"],
            bot_id=me.get("bot_id"),
            bot_token=api.client.token,
        )

    # Bolt warns, wrongly, that the client's token will not be used.
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    bolt = AsyncApp(
        client=api.client,
        authorize=authorize,
        signing_secret=signing_secret,
        request_verification_enabled=over_http,
        process_before_response=True,
        logger=logger,
    )
    listeners = Listeners(api, responses, me["user_id"], inbox)
    bolt.event("message")(listeners.on_message)
    bolt.event("app_mention")(listeners.on_message)
    bolt.event("app_home_opened")(listeners.on_home)
    bolt.event(_ANY)(listeners.on_other_event)
    bolt.command("/deskhand")(listeners.on_command)
    bolt.action(_ANY)(listeners.on_button)
    bolt.view(_ANY)(listeners.on_form)
    return bolt


class Listeners:
    """Bolt fills each listener's parameters by their names."""

    def __init__(self, api: Api, responses: ResponseUrls, bot_user: str, inbox: Inbox) -> None:
        self._api = api
        self._responses = responses
        self._bot_user = bot_user
        self._inbox = inbox

    async def on_message(self, event: Json, body: Json, request: AsyncBoltRequest) -> None:
        message = message_event(event, self._bot_user, shared=bool(body.get("is_ext_shared_channel")))
        if not message:
            return
        try:
            await self._hand_in(message)
        except (Interrupted, TimeoutError):
            # Slack's first resend comes at once, and to one replica. The next is a minute away.
            first_resend = request.headers.get("x-slack-retry-num") == ["1"]
            if first_resend and (message.direct or event["type"] == "app_mention"):
                await self._say_not_stored(message)
            raise

    async def on_home(self, event: Json, body: Json) -> None:
        if event.get("tab") == "home":
            await self._hand_in(HomeOpened(surface=SLACK, user=event["user"], key=body["event_id"]))

    async def on_other_event(self) -> None:
        """Socket Mode resends what no listener took."""

    async def on_command(self, command: Json, ack: AsyncAck) -> None:
        text = goal_in(command.get("text") or "", self._bot_user)
        given = CommandGiven(surface=SLACK, user=command["user_id"], key=command["trigger_id"], text=text)
        await self._answer(given, command, ack)

    async def on_button(self, action: Json, body: Json, ack: AsyncAck) -> None:
        button_action = action["action_id"].partition(":")[0]
        if button_action not in get_args(ButtonAction):
            await ack()
            return
        self._responses.note(body)
        pressed = ButtonPressed(
            surface=SLACK,
            user=body["user"]["id"],
            key=body.get("trigger_id") or action["action_ts"],
            action=button_action,
            value=action.get("value", ""),
            reason=blocks.entered_values(body.get("state") or {}).get(REASON),
            on_home=(body.get("view") or {}).get("type") == "home",
        )
        await self._answer(pressed, body, ack)

    async def on_form(self, view: Json, body: Json, ack: AsyncAck) -> None:
        values = blocks.entered_values(view["state"])
        sent = FormSent(surface=SLACK, user=body["user"]["id"], key=view["id"], name=view["callback_id"], values=values)
        await self._answer(sent, body, ack)

    async def _hand_in(self, event: Inbound) -> Reply | FormErrors | None:
        """If this fails there is no ack, so Slack resends an event, or tells the person."""
        async with asyncio.timeout(_ACK_WITHIN):
            return await self._inbox.receive(event)

    async def _answer(self, event: Inbound, body: Json, ack: AsyncAck) -> None:
        answer = await self._hand_in(event)
        language = await self._inbox.language_of(event) if answer else self._inbox.language
        match answer:
            case Form():
                view = blocks.form_view(answer, language)
                await self._api.call("views.open", wait=False, trigger_id=body["trigger_id"], view=view)
                await ack()
            case Reply():
                await ack(answer.in_language(language))
            case FormErrors():
                errors = {name: worded(error, language) for name, error in answer.by_field.items()}
                await ack(response_action="errors", errors=errors)
            case None:
                await ack()

    async def _say_not_stored(self, message: MessageEvent) -> None:
        thread = message.thread if message.direct else message.thread or message.stamp
        text = worded(phrases.not_stored(), self._inbox.language)
        await self._api.call("chat.postMessage", wait=False, text=text, channel=message.channel, thread_ts=thread)
