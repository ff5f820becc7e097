"""Posting and editing the parts of a message in Teams, which has no way to look for one."""

from contextlib import suppress

from bot.surfaces.delivery import Delivery
from bot.surfaces.surface import Outgoing, Postponed
from bot.surfaces.teams.client import Connector, Declined, Place, Posting, Unavailable
from bot.surfaces.teams.settings import PREFIX


class TeamsDelivery(Delivery[Posting]):
    not_posted = (Declined, Postponed, Unavailable)

    def __init__(self, connector: Connector, message: Outgoing, place: Place) -> None:
        super().__init__(message)
        self._connector = connector
        self._place = place

    async def post(self, number: int, part: Posting) -> str:
        stamp = await self._connector.post(self._place, part)
        self.message.channel = PREFIX + self._place.conversation.partition(";")[0]
        return stamp

    async def edit(self, stamp: str, part: Posting) -> bool:
        try:
            await self._connector.update(self._place, stamp, part)
        except Declined as declined:
            if declined.status != 404:
                raise
            return False
        return True

    async def delete(self, stamp: str) -> None:
        with suppress(Declined):
            await self._connector.delete(self._place, stamp)
