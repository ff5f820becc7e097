"""The `response_url` of each press, through which its message can be replaced outside Slack's rate limits."""

import time
from typing import NamedTuple

import aiohttp

from bot.surfaces.slack.blocks import Posting
from bot.surfaces.slack.client import Api, Json

_SECONDS = 10 * 60
"""Slack allows 30 minutes."""


class _Kept(NamedTuple):
    url: str
    until: float


class ResponseUrls:
    """They are kept only in this replica's memory, since anyone who has one can write as the bot."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._by_message: dict[tuple[str | None, str], _Kept] = {}
        """The oldest first."""

    def note(self, press: Json) -> None:
        now = time.monotonic()
        while self._by_message and next(iter(self._by_message.values())).until < now:
            del self._by_message[next(iter(self._by_message))]
        container = press.get("container") or {}
        url = press.get("response_url")
        if url and container.get("message_ts") and self._api.is_slacks(url):
            message = container.get("channel_id"), container["message_ts"]
            self._by_message.pop(message, None)
            self._by_message[message] = _Kept(url, now + _SECONDS)

    async def replace(self, channel: str | None, stamp: str, posting: Posting) -> bool:
        """False if that has not worked."""
        kept = self._by_message.get((channel, stamp))
        session = self._api.client.session
        if not kept or not session:
            return False
        body = {"replace_original": True, "text": posting.text, "blocks": posting.blocks, "mrkdwn": False}
        try:
            async with session.post(kept.url, json=body, allow_redirects=False) as response:
                return response.status == 200
        except (aiohttp.ClientError, TimeoutError):
            return False
