"""The Slack channels that the bot is in."""

import re

from bot.surfaces.slack.client import Api, Declined, Json
from bot.surfaces.surface import ChatChannel
from planner import Refuse
from planner.text import tr

_ID = re.compile(r"[CG][A-Z0-9]{4,}")


class SlackChannels:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._ids: dict[str, str] = {}
        """By name, as last listed."""

    async def named(self, name: str, poster: str | None) -> list[ChatChannel]:
        """A private channel is there only for its members. With no `poster`, the operator is asking."""
        try:
            found = await self._details(name) if _ID.fullmatch(name) else await self._by_name(name.casefold())
            if not found or found.get("is_member") is False or found.get("is_archived"):
                return []
            is_closed = found.get("is_private") or found.get("is_mpim")
            if is_closed and poster is not None and not await self._has_member(found["id"], poster):
                return []
        except Declined as declined:
            if str(declined) == "missing_scope":
                raise Refuse(tr("I can't post in channels until your admin adds the scope channels:read.")) from None
            raise Refuse(tr("Slack would not tell me about that channel ({error}).", error=str(declined))) from None
        is_shared = bool(found.get("is_ext_shared") or found.get("is_pending_ext_shared"))
        return [ChatChannel(found["id"], found.get("name") or name, is_shared)]

    async def _by_name(self, name: str) -> Json | None:
        """Its details are always fetched afresh, since it may have been shared or renamed."""
        found = await self._details(self._ids[name]) if name in self._ids else None
        if found and found.get("name") == name:
            return found
        try:
            await self._list("public_channel,private_channel")
        except Declined as declined:
            if str(declined) != "missing_scope":
                raise
            await self._list("public_channel")
        return await self._details(self._ids[name]) if name in self._ids else None

    async def _list(self, types: str) -> None:
        listed = self._api.pages("users.conversations", "channels", types=types, exclude_archived=True)
        self._ids = {channel["name"]: channel["id"] async for channel in listed}

    async def _details(self, id: str) -> Json | None:
        try:
            channel: Json = (await self._api.call("conversations.info", channel=id))["channel"]
        except Declined as declined:
            if str(declined) != "channel_not_found":
                raise
            return None
        return channel

    async def _has_member(self, channel: str, user: str) -> bool:
        return user in [
            str(member) async for member in self._api.pages("conversations.members", "members", channel=channel)
        ]
