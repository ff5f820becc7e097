"""Teams as a chat, over HTTPS."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from uuid import uuid4

import aiohttp
from aiohttp import web

from bot.runs import layout
from bot.runs.outbox import Address
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.surfaces.inbound import SharedFile
from bot.surfaces.surface import Account, Chat, ChatChannel, Inbox, Outgoing, Undeliverable, Unreachable
from bot.surfaces.teams import cards
from bot.surfaces.teams.auth import Gate
from bot.surfaces.teams.client import Connector, Declined
from bot.surfaces.teams.delivery import TeamsDelivery
from bot.surfaces.teams.directory import TeamsDirectory
from bot.surfaces.teams.endpoint import Endpoint
from bot.surfaces.teams.files import TeamsFiles, consent_card
from bot.surfaces.teams.settings import PREFIX, TEAMS, TeamsSettings
from planner.text import Language
from skills import Person

_HOME = "home:"
"""It begins the outbox id of a Home card."""


class TeamsChat(Chat):
    name = TEAMS
    transport = "teams"

    def __init__(self, settings: TeamsSettings, workplaces: Workplaces) -> None:
        self._settings = settings
        self._outbox = workplaces.outbox
        self._connector = Connector(settings)
        self._directory = TeamsDirectory(self._connector, workplaces, settings.tenant_id)
        self._gate = Gate(settings)

    @asynccontextmanager
    async def signed_in(self) -> AsyncIterator[None]:
        """It asks for no token yet, so that an expired secret does not keep Slack from starting."""
        async with aiohttp.ClientSession() as session:
            self._files = TeamsFiles(session, self._settings.standin_url)
            try:
                yield
            finally:
                self._gate.close()
                await self._connector.close()

    def routes(self, inbox: Inbox) -> Sequence[web.RouteDef]:
        endpoint = Endpoint(self._gate, self._connector, self._directory, self._files, inbox, self._outbox)
        return [web.post("/teams/messages", endpoint.handle)]

    def listening(self, inbox: Inbox) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def outage(self) -> str | None:
        return None

    def owns(self, channel: str) -> bool:
        return channel.startswith(PREFIX)

    async def person(self, user: str) -> Person | None:
        return await self._directory.person(user.removeprefix(PREFIX))

    async def account(self, person: Person) -> Account | None:
        return Account(PREFIX + person.teams_id) if person.teams_id else None

    async def link_everyone(self) -> None:
        """Teams cannot be asked who has the app. Each person is linked when they install it, or first write."""

    async def link_new_approvers(self) -> None:
        """As for `link_everyone`."""

    async def channels_named(self, name: str, poster: Person | None) -> list[ChatChannel]:
        return await self._directory.channels_named(name, poster)

    async def show(self, user: str, page: Reply, language: Language, opened: bool = True) -> None:
        """Home is a card in the person's chat. Asking for it posts a new one, which is then kept up to date."""
        row = await self._directory.user(user.removeprefix(PREFIX))
        person = await self.person(user)
        if not row or not person or not (opened or row.home):
            return
        if opened:
            id = _HOME + uuid4().hex
            await self._directory.note_home(row.id, id)
            await self._outbox.say(id, Address(person.id, user), page)
            return
        async with self._outbox.transaction() as db:
            await self._outbox.revise(db, row.home, page)

    async def fetch(self, file: SharedFile, most_bytes: int) -> bytes:
        return await self._files.download(file, most_bytes)

    async def send(self, message: Outgoing, target: str, language: Language) -> None:
        reply = message.reply
        place = await self._directory.place_of(target.removeprefix(PREFIX), message.thread)
        postings = cards.postings(reply, language, on_home=message.row.id.startswith(_HOME))
        tables = layout.files_in(reply)
        if tables and message.row.person_id:
            postings.append(await consent_card(tables, language, message.row.id))
        try:
            await TeamsDelivery(self._connector, message, place).send(postings)
        except Declined as declined:
            if declined.status not in (403, 404) or not message.row.person_id:
                raise Undeliverable(f"Teams declined it: {declined}") from None
            await self._directory.forget_chat(place.conversation)
            raise Unreachable from None
