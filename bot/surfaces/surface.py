"""What a surface does for the rest of the bot, and what it is given in return."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from bot.runs.outbox import Outbox
from bot.runs.replies import Reply
from bot.surfaces.inbound import Inbound, SharedFile, UserEvent
from planner.pacing import aside
from planner.text import Language
from skills import Person
from skills.core.storage.database import Row

if TYPE_CHECKING:
    from aiohttp.web import RouteDef

_CHARACTERS_IN_A_ROW = 100


@dataclass(frozen=True)
class FormErrors:
    by_field: Mapping[str, str]


@dataclass(frozen=True)
class Account:
    id: str
    """Where the person's direct messages go."""
    locale: str | None = None


@dataclass(frozen=True)
class ChatChannel:
    id: str
    name: str
    is_shared: bool
    """Another company reads it."""


class Inbox(Protocol):
    """Where a chat hands in its events."""

    @property
    def language(self) -> Language:
        """The company's own."""

    async def language_of(self, event: UserEvent) -> Language:
        """That of whoever did it, for what is shown to them at once."""

    async def receive(self, event: Inbound) -> Reply | FormErrors | None:
        """Store the work, or raise `Interrupted`. Gives what to show at once, such as a `Form` to open."""


class Outgoing:
    """A message of the outbox on its way. The chat keeps `channel` and `stamps` up to date as it posts."""

    def __init__(self, outbox: Outbox, row: Row) -> None:
        self._outbox = outbox
        self.row = row
        self.channel: str | None = row.channel
        self.thread: str | None = row.thread
        self.stamps: list[str] = list(row.stamps)

    @cached_property
    def reply(self) -> Reply:
        return Reply(**self.row.reply)

    async def read(self) -> None:
        """Call it before using `reply`, which takes a while to make if it has a long table."""
        await aside(self.row.size // _CHARACTERS_IN_A_ROW, lambda: self.reply)

    async def leave_behind(self, stamp: str) -> None:
        """Its words are to be posted anew. The post that they would have replaced is tidied when the chat allows."""
        await self._outbox.tidy_later(self.row, self.channel, stamp)

    def start_afresh(self) -> None:
        """Before it goes another way."""
        self.channel = None
        self.thread = None
        self.stamps = []

    async def save_progress(self) -> None:
        """So that a try after a crash carries on from here."""
        await self._outbox.progress(self.row, self.channel, self.stamps)


class Postponed(Exception):
    """The message cannot be sent for this many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Undeliverable(Exception):
    """The chat will never take the message."""


class Unreachable(Exception):
    """The person can no longer be written to in this chat, so the message has to go another way."""


class CannotFetch(Exception):
    """A file cannot be had from the chat. The text is for whoever sent it."""


class MayHaveArrived(Exception):
    """An earlier try may have posted the message in its channel, and there is no way to find out."""


class Surface(Protocol):
    """A place where people meet Deskhand."""

    name: str

    async def person(self, user: str) -> Person | None:
        """Who a user is. None unless they are an active person on the roster."""

    async def show(self, user: str, page: Reply, language: Language, opened: bool = True) -> None:
        """Draw a document on the user's own screen. In a chat, that is their Home, perhaps just `opened`."""


class Chat(Surface, Protocol):
    """A surface that the server keeps connected, and that can be written to at any time."""

    def signed_in(self) -> AbstractAsyncContextManager[None]:
        """Everything else happens inside this."""

    def routes(self, inbox: Inbox) -> "Sequence[RouteDef]":
        """What it needs the web server to serve."""

    def listening(self, inbox: Inbox) -> AbstractAsyncContextManager[None]:
        """Keeps up any connection of its own that events arrive on."""

    @property
    def transport(self) -> str:
        """How its events arrive, for the log."""

    async def outage(self) -> str | None:
        """Why events cannot arrive just now, for the health check."""

    def owns(self, channel: str) -> bool:
        """Whether this is the id of one of its channels or users."""

    async def account(self, person: Person) -> Account | None:
        """None if it cannot reach them."""

    async def link_everyone(self) -> None:
        """Match people to accounts, so that they can be mentioned and asked before they have written."""

    async def link_new_approvers(self) -> None:
        """The same for managers who have just been imported. It comes before each request, so it must be quick."""

    async def channels_named(self, name: str, poster: Person | None) -> list[ChatChannel]:
        """Those with this name or id that the bot is in, and that the poster may write in. May raise `Refuse`."""

    async def fetch(self, file: SharedFile, most_bytes: int) -> bytes:
        """Raises `CannotFetch`, or `Interrupted` if the chat is away."""

    async def send(self, message: Outgoing, target: str, language: Language) -> None:
        """Post the message to a channel or an account, or revise what has been posted.

        Raises `Postponed`, `Undeliverable`, `Unreachable`, `MayHaveArrived`, or `Interrupted` if the chat is away.
        """


def chat_of(chats: Iterable[Chat], channel: str) -> Chat:
    for chat in chats:
        if chat.owns(channel):
            return chat
    raise Undeliverable(f"no chat has the channel {channel}")
