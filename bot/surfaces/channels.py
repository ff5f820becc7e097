"""Finds a channel in whichever chat has it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.settings import BadSetting
from bot.surfaces.surface import Chat
from planner import Ask, Refuse
from planner.text import tr
from skills import Person
from skills.messaging.channels import Channel, Channels


@dataclass(frozen=True)
class ChatChannels(Channels):
    get_chats: Callable[[], Sequence[Chat]]

    async def find(self, name: str, poster: Person | None) -> Channel:
        try:
            chats = self.get_chats()
        except BadSetting:
            raise Refuse(tr("No chat is set up here, so I can't post in a channel.")) from None
        found = [channel for chat in chats for channel in await chat.channels_named(name, poster)]
        if not found:
            raise Ask(tr("I am not in a channel called #{name}. Add me to it, or name another.", name=name))
        if len(found) > 1:
            raise Refuse(tr("I am in several channels called #{name}, so I can't tell which you mean.", name=name))
        if found[0].is_shared:
            raise Refuse(tr("#{name} is shared with another company, so I never post there.", name=found[0].name))
        return Channel(found[0].id, found[0].name)
