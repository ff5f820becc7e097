"""One message of the outbox in any chat: posted once, perhaps in parts, and edited when its words change."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

from bot.surfaces.surface import MayHaveArrived, Outgoing

Part = TypeVar("Part")

_IN_DOUBT = "?"
"""With the message's version, it holds a stamp's place while a post to a channel is on its way."""


class CannotLook(Exception):
    """The chat will not say what has been posted there."""


class Delivery(ABC, Generic[Part]):
    not_posted: ClassVar[tuple[type[Exception], ...]]
    """The errors after which a post has certainly not arrived."""

    def __init__(self, message: Outgoing) -> None:
        self.message = message
        self.row = message.row

    @abstractmethod
    async def post(self, number: int, part: Part) -> str:
        """Sets the message's channel, and gives the post's stamp."""

    @abstractmethod
    async def edit(self, stamp: str, part: Part) -> bool:
        """False if the post is no longer there to edit."""

    @abstractmethod
    async def delete(self, stamp: str) -> None: ...

    async def find_lost_post(self, number: int) -> str | None:
        """The stamp of this part, if an earlier try posted it without hearing back. Sets the message's channel."""
        raise CannotLook

    async def send(self, parts: Sequence[Part]) -> None:
        """In a direct message that cannot be looked at, a post that is in doubt is made again, so none is lost."""
        message = self.message
        if message.stamps and message.stamps[-1].startswith(_IN_DOUBT):
            await self._settle_doubt()
        elif self.row.person_id and self.row.attempts > 1 and len(message.stamps) < len(parts):
            with suppress(CannotLook):
                await self._adopt_lost_post(len(message.stamps))
        for number, part in enumerate(parts):
            if number < len(message.stamps) and await self.edit(message.stamps[number], part):
                continue
            await self._post(number, part)
            if number + 1 < len(parts):
                await message.save_progress()
        while len(message.stamps) > len(parts):
            await self.delete(message.stamps[-1])
            message.stamps.pop()

    async def _post(self, number: int, part: Part) -> None:
        message = self.message
        certain = list(message.stamps)
        if not self.row.person_id and number == len(certain):
            await self._note_doubt()
        try:
            stamp = await self.post(number, part)
        except self.not_posted:
            message.stamps = certain
            raise
        message.stamps[number : number + 1] = [stamp]

    async def _note_doubt(self) -> None:
        self.message.stamps.append(_doubt(self.row.version))
        try:
            await self.message.save_progress()
        except BaseException:
            self.message.stamps.pop()  # nothing has been posted
            raise

    async def _settle_doubt(self) -> None:
        """Raises `MayHaveArrived` if going on could say the same thing twice."""
        stamps = self.message.stamps
        try:
            await self._adopt_lost_post(len(stamps) - 1)
        except CannotLook:
            about_earlier_words = stamps[-1] in map(_doubt, range(self.row.version))
            if not about_earlier_words:
                raise MayHaveArrived from None
        if stamps[-1].startswith(_IN_DOUBT):
            stamps.pop()

    async def _adopt_lost_post(self, number: int) -> None:
        stamp = await self.find_lost_post(number)
        if stamp:
            self.message.stamps[number:] = [stamp]


def _doubt(version: int) -> str:
    return f"{_IN_DOUBT}{version}"
