"""Delivers the outbox: posts each message once, and edits it when its words change."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from bot.cards import Reply
from bot.runs.outbox import LEASE, Outbox
from bot.slack import blocks
from bot.slack.client import Api, Declined, RateLimited
from bot.slack.directory import Directory
from planner.calls import digest
from planner.signals import Interrupted
from skills.database import Row, first_in_line

log = logging.getLogger(__name__)

_AT_ONCE = 16
_POLL = 0.5
_NO_ACCOUNT = 3600
_GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
_ADMIN_CAN_MEND = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "missing_scope")


class Sender:
    def __init__(self, outbox: Outbox, api: Api, directory: Directory, replica: str) -> None:
        self.outbox, self.api, self.directory, self.replica = outbox, api, directory, replica
        self.sending: dict[asyncio.Task[None], int] = {}
        self._unheard = False

    async def run(self) -> None:
        first_in_line.set(True)
        async with asyncio.TaskGroup() as group:
            while True:
                self.outbox.changed.clear()
                with suppress(Interrupted):
                    for row in await self._claim():
                        self.sending[task := group.create_task(self._deliver(row))] = row.number
                        task.add_done_callback(self._delivered)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL):
                        await self.outbox.changed.wait()

    async def _claim(self) -> Sequence[Row]:
        """A claim whose answer was lost may have gone through, and its messages must not wait out their lease."""
        if self._unheard:
            await self.outbox.release(self.replica, but=list(self.sending.values()))
        self._unheard = True
        rows = await self.outbox.claim(self.replica, _AT_ONCE - len(self.sending))
        self._unheard = False
        return rows

    def _delivered(self, task: asyncio.Task[None]) -> None:
        del self.sending[task]
        self.outbox.changed.set()

    async def _deliver(self, row: Row) -> None:
        message = _Message(self, row)
        try:
            async with asyncio.timeout(LEASE / 2):  # once the lease is over, another sender would post it too
                delay = await message.send()
        except RateLimited as limited:
            delay = limited.seconds
        except (Interrupted, TimeoutError):
            delay = min(0.25 * 2 ** min(row.attempts, 5), 5)
        except Declined as declined:
            log.error("Slack declined message %s: %s", row.id, declined)
            delay = 60 if str(declined) in _ADMIN_CAN_MEND else None
        except Exception:
            log.exception("message %s cannot be sent", row.id)
            delay = None
        while True:
            try:
                if delay is None:
                    return await self.outbox.sent(row, message.channel, message.stamps)
                due = time.time() + delay
                return await self.outbox.progress(row, message.channel, message.stamps, due=due, claimed_by=None)
            except Interrupted:
                await asyncio.sleep(1)


class _Message:
    def __init__(self, sender: Sender, row: Row) -> None:
        self.sender, self.api, self.row = sender, sender.api, row
        self.channel: str | None = row.channel
        self.stamps: list[str] = list(row.stamps)

    async def send(self) -> float | None:
        """None once it is out; otherwise the seconds until it is worth trying again."""
        row, parts = self.row, blocks.parts(Reply(**self.row.reply))
        target = self.channel or await self.sender.directory.account(row.person_id)
        if not target:
            log.warning("person %s has no Slack account, so message %s waits", row.person_id, row.id)
            return _NO_ACCOUNT
        if row.attempts > 1 and len(self.stamps) < len(parts):
            await self._recover(target)
        for number, part in enumerate(parts):
            if not (number < len(self.stamps) and await self._edit(number, part)):
                posted = await self.api.call(
                    "chat.postMessage",
                    wait=False,
                    channel=self.channel or target,
                    thread_ts=row.thread,
                    metadata={"event_type": "deskhand_message", "event_payload": {"id": self._mark(number)}},
                    unfurl_links=False,
                    unfurl_media=False,
                    mrkdwn=False,
                    **part._asdict(),
                )
                self.channel, self.stamps[number : number + 1] = posted["channel"], [posted["ts"]]
                if number + 1 < len(parts):
                    await self.sender.outbox.progress(row, self.channel, self.stamps)
        while len(self.stamps) > len(parts):
            with suppress(Declined):
                await self.api.call("chat.delete", wait=False, channel=self.channel, ts=self.stamps[-1])
            self.stamps.pop()
        return None

    async def _edit(self, number: int, part: blocks.Part) -> bool:
        try:
            await self.api.call(
                "chat.update", wait=False, channel=self.channel, ts=self.stamps[number], parse="none", **part._asdict()
            )
        except Declined as declined:
            if str(declined) not in _GONE:
                raise
            return False
        return True

    def _mark(self, number: int) -> str:
        return digest(self.row.id, self.row.created, number)

    async def _recover(self, target: str) -> None:
        """An earlier try may have posted the next part without hearing back. Look for its mark, where Slack lets us."""
        with suppress(Declined):
            channel = self.channel or target
            if channel.startswith(("U", "W")):
                channel = (await self.api.call("conversations.open", users=channel))["channel"]["id"]
            # A thread is listed from its start. The margin is for a clock that is ahead of Slack's.
            where = {"ts": self.row.thread, "oldest": f"{self.row.created - 60:.6f}"} if self.row.thread else {}
            method = "conversations.replies" if where else "conversations.history"
            found = await self.api.call(
                method, wait=False, channel=channel, include_all_metadata=True, limit=100, **where
            )
            for message in found["messages"]:
                if message.get("metadata", {}).get("event_payload", {}).get("id") == self._mark(len(self.stamps)):
                    self.channel = channel
                    self.stamps.append(message["ts"])
                    return
