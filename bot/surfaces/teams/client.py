"""The Bot Connector's API through the SDK, paced, and with `Retry-After` honoured. The SDK never retries."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

import httpx
from microsoft_teams.api import Account, ApiClient, TeamsChannelAccount
from microsoft_teams.api.activities.message.message import MessageActivityInput
from microsoft_teams.api.clients.conversation.params import CreateConversationParams
from microsoft_teams.api.models.attachment.attachment import Attachment
from microsoft_teams.api.models.channel_data.channel_info import ChannelInfo
from microsoft_teams.common.http import Client, ClientOptions

from bot.surfaces.surface import Postponed
from bot.surfaces.teams.pace import Pace
from bot.surfaces.teams.settings import TeamsSettings
from planner.signals import Interrupted
from skills.messaging.oauth import NoToken

log = logging.getLogger(__name__)

T = TypeVar("T")
Json = dict[str, Any]
TIMEOUT = 10
_WORTH_WAITING = 1.2
"""Seconds. After a longer wait, a message goes back to the outbox."""
_NO_TOKEN_SECONDS = 5
_CODE = re.compile(r'(?:subCode|"code)\\?": ?\\?"(\w+)')


class Declined(Exception):
    """Teams answered with an error that trying again would not mend."""

    def __init__(self, status: int, code: str) -> None:
        super().__init__(f"{status} {code}".strip())
        self.status = status
        self.code = code


class Unavailable(Interrupted):
    """Teams is away, and certainly did not take the call."""


class Place(NamedTuple):
    service_url: str
    conversation: str


class Posting(NamedTuple):
    """One Teams message, which is one attachment. `summary` is what its notification shows."""

    summary: str
    attachment: Json


class Connector:
    def __init__(self, settings: TeamsSettings) -> None:
        self._settings = settings
        self._http = Client(ClientOptions(timeout=TIMEOUT, token=lambda: settings.credentials.token()))
        self._clients: dict[str, ApiClient] = {}
        self._pace = Pace()

    async def close(self) -> None:
        await self._http.http.aclose()

    async def post(self, place: Place, posting: Posting) -> str:
        conversations = self._client(place.service_url).conversations
        sent = await self._call(lambda: conversations.create_activity(place.conversation, _activity(posting)), place)
        return sent.id

    async def update(self, place: Place, id: str, posting: Posting) -> None:
        conversations = self._client(place.service_url).conversations
        await self._call(lambda: conversations.update_activity(place.conversation, id, _activity(posting)), place)

    async def delete(self, place: Place, id: str) -> None:
        conversations = self._client(place.service_url).conversations
        await self._call(lambda: conversations.delete_activity(place.conversation, id), place)

    async def member(self, place: Place, user: str) -> TeamsChannelAccount | None:
        conversations = self._client(place.service_url).conversations
        try:
            member: TeamsChannelAccount = await self._call(
                lambda: conversations.get_member_by_id(place.conversation, user)
            )
        except Declined:
            return None
        return member

    async def open_chat(self, service_url: str, user: str) -> str:
        """The id of the bot's own chat with the user."""
        wanted = CreateConversationParams(members=[Account(id=user)], tenant_id=self._settings.tenant_id)
        created = await self._call(lambda: self._client(service_url).conversations.create(wanted))
        return created.id

    async def channels(self, service_url: str, team: str) -> list[ChannelInfo]:
        return await self._call(lambda: self._client(service_url).teams.get_conversations(team))

    def _client(self, service_url: str) -> ApiClient:
        if service_url not in self._clients:
            self._clients[service_url] = ApiClient(service_url, self._http)
        return self._clients[service_url]

    async def _call(self, call: Callable[[], Awaitable[T]], sending_to: Place | None = None) -> T:
        """Raises `Declined` or `Interrupted`. A send that would have to wait long raises `Postponed`."""
        conversation = sending_to.conversation.partition(";")[0] if sending_to else None
        while True:
            seconds = self._pace.take_turn(conversation)
            if seconds > _WORTH_WAITING and sending_to:
                raise Postponed(seconds)
            if seconds:
                await asyncio.sleep(seconds)
                continue
            try:
                return await call()
            except httpx.HTTPStatusError as error:
                asked = error.response.headers.get("Retry-After", "")
                if error.response.status_code == 429 or asked.isdecimal():
                    self._pace.hold(conversation, int(asked) if asked.isdecimal() else 1)
                if error.response.status_code != 429:
                    raise self._failure(error) from None
            except NoToken as error:
                log.error("Teams gave no token. Check TEAMS_APP_SECRET, which may have expired. %s", error)
                self._pace.hold(None, _NO_TOKEN_SECONDS)
                raise Unavailable("Teams's token") from None
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                raise Unavailable(f"Teams's {type(error).__name__}") from None
            except httpx.HTTPError as error:
                raise Interrupted(f"Teams's {type(error).__name__}") from None

    def _failure(self, error: httpx.HTTPStatusError) -> Exception:
        status = error.response.status_code
        if status == 401:
            self._settings.credentials.discard(error.request.headers.get("Authorization", "").partition(" ")[2])
        if status in (401, 412, 503):
            return Unavailable(f"Teams's status {status}")
        if status >= 500:
            return Interrupted(f"Teams's status {status}")
        code = _CODE.search(error.response.text)
        return Declined(status, code[1] if code else "")


def _activity(posting: Posting) -> MessageActivityInput:
    return MessageActivityInput(summary=posting.summary, attachments=[Attachment.model_validate(posting.attachment)])
