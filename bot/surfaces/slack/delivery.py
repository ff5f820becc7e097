"""Posting, editing and finding the parts of a message in Slack."""

from contextlib import suppress

from bot.surfaces.delivery import CannotLook, Delivery
from bot.surfaces.slack.blocks import Posting
from bot.surfaces.slack.client import Api, Declined, RateLimited, Unavailable
from bot.surfaces.slack.responses import ResponseUrls
from bot.surfaces.surface import Outgoing
from planner.execution.calls import digest

_GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
_PLENTY_OF_EDITS = 35
_WORTH_WAITING = 1
"""Seconds. Rather than wait longer for an edit, or twice, news is posted as a new message."""
_CLOCK_MARGIN = 60
"""Seconds by which this clock may be ahead of Slack's."""


class SlackDelivery(Delivery[Posting]):
    not_posted = (Declined, RateLimited, Unavailable)

    def __init__(self, api: Api, responses: ResponseUrls, message: Outgoing, target: str) -> None:
        super().__init__(message)
        self._api = api
        self._responses = responses
        self._target = target

    async def post(self, number: int, part: Posting) -> str:
        posted = await self._api.call(
            "chat.postMessage",
            wait=False,
            channel=self.message.channel or self._target,
            thread_ts=self.message.thread,
            metadata={"event_type": "deskhand_message", "event_payload": {"id": self._mark(number)}},
            unfurl_links=False,
            unfurl_media=False,
            mrkdwn=False,
            text=part.text,
            blocks=part.blocks,
        )
        self.message.channel = posted["channel"]
        return str(posted["ts"])

    async def edit(self, stamp: str, part: Posting) -> bool:
        """Slack allows a whole workspace about 50 edits a minute. Once they run short, news goes other ways."""
        are_short = self._api.calls_in_last_minute("chat.update") >= _PLENTY_OF_EDITS
        if are_short and await self._responses.replace(self.message.channel, stamp, part):
            return True
        try:
            return await self._update(stamp, part)
        except RateLimited as limited:
            is_brief = limited.seconds <= _WORTH_WAITING and self.row.attempts <= 1
            if self.message.reply.can_wait or is_brief:
                raise
        await self.message.leave_behind(stamp)
        return False

    async def _update(self, stamp: str, part: Posting) -> bool:
        try:
            await self._api.call(
                "chat.update",
                wait=False,
                channel=self.message.channel,
                ts=stamp,
                parse="none",
                text=part.text,
                blocks=part.blocks,
            )
        except Declined as declined:
            if str(declined) not in _GONE:
                raise
            return False
        return True

    async def delete(self, stamp: str) -> None:
        with suppress(Declined):
            await self._api.call("chat.delete", wait=False, channel=self.message.channel, ts=stamp)

    async def find_lost_post(self, number: int) -> str | None:
        try:
            return await self._find_mark(self._mark(number))
        except Declined:  # the app may not read the channel
            raise CannotLook from None

    def _mark(self, number: int) -> str:
        return digest(self.row.id, self.row.created, number)

    async def _find_mark(self, mark: str) -> str | None:
        channel = self._target
        if channel.startswith(("U", "W")):
            opened = await self._api.call("conversations.open", users=channel)
            channel = opened["channel"]["id"]
        method = "conversations.history"
        where = {}
        if self.message.thread:  # a thread is listed from its start
            method = "conversations.replies"
            where = {"ts": self.message.thread, "oldest": f"{self.row.created - _CLOCK_MARGIN:.6f}"}
        found = await self._api.call(method, wait=False, channel=channel, include_all_metadata=True, limit=100, **where)
        for post in found["messages"]:
            if post.get("metadata", {}).get("event_payload", {}).get("id") == mark:
                self.message.channel = channel
                return str(post["ts"])
        return None
