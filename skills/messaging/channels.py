"""The function that posts in a channel."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol

from planner import ArgumentType, Ask, Found, Refuse, Text
from planner.phrasebook.slots import literal
from planner.text import lines, tr
from skills.core.events import Event
from skills.core.notices import Post
from skills.core.people.person import Person
from skills.core.workplace import Workplace

_NAMED = re.compile(r"(?<![\w&/])#[\w-]+")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Channel:
    id: str
    name: str

    def __str__(self) -> str:
        return f"#{self.name}"


class Channels(Protocol):
    """The application supplies it."""

    async def find(self, name: str, poster: Person | None) -> Channel:
        """By its name or id. Raises `Refuse` unless the bot is in it, no other company is, and they may post there."""


@dataclass(frozen=True)
class Posted(Event):
    kind: ClassVar[str] = "chat.posted"
    person: Person
    channel: Channel
    text: Text

    def facts(self) -> dict[str, str]:
        return {"channel": self.channel.id}

    def audit_entry(self) -> Text:
        return tr("Post in {channel}", channel=self.channel)

    def notices(self) -> list[Post]:
        return [Post(self.channel.id, lines([tr("From {sender}:", sender=self.person), self.text]))]


async def _find_names(message: str, _: object) -> Sequence[Found]:
    return [Found(*found.span(), literal(found[0])) for found in _NAMED.finditer(message)]


def post_functions(channels: Channels | None) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """`post` and its preview. It is not transactional, since finding the channel is a call to the chat."""

    async def resolve(value: Any, at: Workplace) -> Channel:
        name = str(value or "").strip().removeprefix("<").removeprefix("#").removesuffix(">").partition("|")[0]
        if not name or len(name) > _LONGEST_NAME:
            raise Ask(tr("Which channel?"))
        if not channels:
            raise Refuse(tr("No chat is set up here, so I can't post in a channel."))
        return await channels.find(name, at.caller)

    channel_type = ArgumentType("Channel", '"#name"', resolve, _find_names)

    async def preview(channel: Channel, text: Text, at: Workplace) -> Text:
        if not text.full.strip():
            raise Ask(tr("What should the post say?"), parameter="text")
        return lines([tr("Post in {channel}:", channel=channel), text.read_by(())])

    async def post(channel: Annotated[Channel, channel_type], text: Text, at: Workplace) -> Text:
        """Post a message in a chat channel."""
        effect = await preview(channel, text, at)
        at.emit(Posted(at.caller, channel, text.read_by(())))
        return effect

    return post, preview
