"""Slack as a chat, over Socket Mode or signed HTTP."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp

from bot.background import in_background
from bot.runs import layout
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.settings import SLACK_API, BadSetting, Settings
from bot.surfaces.inbound import SharedFile
from bot.surfaces.slack import blocks, files
from bot.surfaces.slack.channels import SlackChannels
from bot.surfaces.slack.client import SLACK, Api, Declined, Json, RateLimited, http_session, web_client
from bot.surfaces.slack.delivery import SlackDelivery
from bot.surfaces.slack.directory import SlackDirectory
from bot.surfaces.slack.listeners import bolt_app
from bot.surfaces.slack.responses import ResponseUrls
from bot.surfaces.slack.socket import Socket
from bot.surfaces.surface import Account, Chat, ChatChannel, Inbox, Outgoing, Postponed, Undeliverable
from planner.signals import Interrupted
from planner.text import Language, tr
from skills import Person

log = logging.getLogger(__name__)

_ADMIN_CAN_MEND = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "missing_scope")
_ADMIN_SECONDS = 60


def check_settings(settings: Settings) -> None:
    """Raises `BadSetting` unless they are enough to serve Slack."""
    web_client(settings)
    if not settings.slack_app_token and not settings.slack_signing_secret:
        raise BadSetting("SLACK_APP_TOKEN: set it for Socket Mode, or set SLACK_SIGNING_SECRET for HTTP.")
    if settings.now and settings.slack_api_url == SLACK_API:
        raise BadSetting("DESKHAND_NOW: a pretend clock would book real leave on the wrong days. Unset it.")


class SlackChat(Chat):
    name = SLACK

    def __init__(self, settings: Settings, workplaces: Workplaces) -> None:
        check_settings(settings)
        self.api = Api(web_client(settings))
        self._app_token = settings.slack_app_token
        self._signing_secret = settings.slack_signing_secret
        self._directory = SlackDirectory(self.api, workplaces)
        self._channels = SlackChannels(self.api)
        self._responses = ResponseUrls(self.api)
        self._socket: Socket | None = None

    @asynccontextmanager
    async def signed_in(self) -> AsyncIterator[None]:
        async with http_session() as session:
            self.api.client.session = session
            self._directory.me = await self._call_with_token("SLACK_BOT_TOKEN", "auth.test")
            async with in_background(self._directory.keep_listed()):
                yield

    def routes(self, inbox: Inbox) -> Sequence[web.RouteDef]:
        if self._app_token:
            return []
        bolt = self._bolt(inbox)

        async def events(request: web.Request) -> web.StreamResponse:
            try:
                return await to_aiohttp_response(await bolt.async_dispatch(await to_bolt_request(request)))
            except (ValueError, TypeError, AttributeError):
                raise web.HTTPBadRequest from None

        return [web.post("/slack/events", events)]

    @asynccontextmanager
    async def listening(self, inbox: Inbox) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            if self._app_token:
                token = self._app_token.get_secret_value()
                opened = await self._call_with_token("SLACK_APP_TOKEN", "apps.connections.open", app_token=token)
                self._socket = Socket(self._bolt(inbox), token)
                stack.push_async_callback(self._socket.close)
                await self._socket.open(opened["url"])
                await stack.enter_async_context(in_background(self._socket.keep_open()))
            yield

    @property
    def transport(self) -> str:
        return "socket" if self._app_token else "http"

    async def outage(self) -> str | None:
        if self._app_token and not (self._socket and await self._socket.connected()):
            return "not connected to Slack"
        return None

    def owns(self, channel: str) -> bool:
        return channel.isalnum()

    async def person(self, user: str) -> Person | None:
        return await self._directory.person(user)

    async def account(self, person: Person) -> Account | None:
        return await self._directory.account(person)

    async def link_everyone(self) -> None:
        with suppress(Declined, Interrupted):  # upkeep tries again
            await self._directory.link_everyone()

    async def link_new_approvers(self) -> None:
        await self._directory.link_new_approvers()

    async def channels_named(self, name: str, poster: Person | None) -> list[ChatChannel]:
        return await self._channels.named(name, (poster.chat_id or "") if poster else None)

    async def show(self, user: str, page: Reply, language: Language, opened: bool = True) -> None:
        await self.api.call("views.publish", user_id=user, view=blocks.home_view(page, language))

    async def fetch(self, file: SharedFile, most_bytes: int) -> bytes:
        return await files.download(self.api, file, most_bytes)

    async def send(self, message: Outgoing, target: str, language: Language) -> None:
        try:
            await self._deliver(message, target, language)
        except RateLimited as limited:
            raise Postponed(limited.seconds) from None
        except Declined as declined:
            if str(declined) not in _ADMIN_CAN_MEND:
                raise Undeliverable(f"Slack declined it: {declined}") from None
            log.error("Slack declined message %s: %s", message.row.id, declined)
            raise Postponed(_ADMIN_SECONDS) from None

    async def _deliver(self, message: Outgoing, target: str, language: Language) -> None:
        """Its spreadsheet follows its words. If Slack will not take that, the rows are shown in its place."""
        reply = message.reply
        delivery = SlackDelivery(self.api, self._responses, message, target)
        await delivery.send(blocks.postings(reply, language))
        tables = layout.files_in(reply)
        if not tables or not message.row.person_id or not message.channel:
            return
        try:
            await files.upload(self.api, tables, language, message.channel, message.thread)
        except Declined as declined:
            if str(declined) == "missing_scope":
                why = tr("I can't send files until your admin adds the scope files:write, so here are the rows.")
            else:
                why = tr("Slack would not take the file ({error}), so here are the rows.", error=str(declined))
            await delivery.send(blocks.postings(layout.without_files(reply, why), language))

    def _bolt(self, inbox: Inbox) -> AsyncApp:
        secret = self._signing_secret.get_secret_value() if self._signing_secret else None
        return bolt_app(self.api, self._responses, self._directory.me, inbox, secret, over_http=not self._app_token)

    async def _call_with_token(self, setting: str, method: str, **arguments: Any) -> Json:
        """A wrong token stops start-up. Slack being away only delays it."""
        while True:
            try:
                return await self.api.call(method, **arguments)
            except Declined as declined:
                problem = f"{setting}: Slack answered {declined}. Copy it again from the app's settings."
                raise BadSetting(problem) from None
            except Interrupted as error:
                log.warning("waiting for Slack (%s). Check the network and DESKHAND_SLACK_API_URL", error)
                await asyncio.sleep(2)
