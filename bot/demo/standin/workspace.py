"""What the stand-in holds, what it has noticed, and ways to wait for a change."""

import asyncio
import itertools
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from bot.demo.standin import blocks as kit
from bot.demo.standin.blocks import Json
from bot.demo.standin.model import APP_ID, BOT_ID, TEAM_ID, ApiCall, Channel, File, Message, SlackError, User, View
from bot.surfaces.slack.manifest import SCOPES

T = TypeVar("T")

_URL = re.compile(r"https?://|\bwww\.", re.IGNORECASE)
_POLL_SECONDS = 0.05


class Workspace:
    team_id = TEAM_ID
    bot_user_id = "U0DESKHAND"

    def __init__(self, users: Iterable[User], channels: Iterable[Channel]) -> None:
        self.users = {user.id: user for user in [*users, User(self.bot_user_id, "Deskhand", is_bot=True)]}
        self.channels = {channel.id: channel for channel in channels}
        self.bot_token = f"xoxb-{secrets.token_hex(12)}"
        self.app_token = f"xapp-{secrets.token_hex(12)}"
        self.signing_secret = secrets.token_hex(16)
        self.scopes = set(SCOPES)  # as in the shipped manifest. Add to them to try the optional ones
        self.violations: list[str] = []
        self.pings: list[str] = []
        self.unfurls: list[Message] = []
        self.ack_seconds: list[float] = []
        self.calls: list[ApiCall] = []
        self.statuses: dict[tuple[str, str | None], str] = {}  # by channel and thread
        self.version = 0  # grows with every change
        self.modals: dict[str, View] = {}  # by person
        self.homes: dict[str, View] = {}
        self.views: dict[str, View] = {}  # by id
        self.files: dict[str, File] = {}  # by id
        self.port = 0
        self.threads: dict[tuple[str, str], list[Message]] = defaultdict(list)
        self._messages: dict[str, dict[str, Message]] = defaultdict(dict)
        self._wakers: dict[str | None, asyncio.Event] = defaultdict(asyncio.Event)
        self._ids = itertools.count(1)
        self._micros = 0

    def dm(self, user_id: str) -> str:
        """The id of this person's direct messages with the bot."""
        return f"D{user_id}"

    def is_dm(self, channel: str) -> bool:
        return channel.startswith("D") and channel[1:] in self.users

    def place(self, user_or_channel: str) -> str:
        """The channel that an id means: a person's id means their direct messages."""
        if user_or_channel in self.users:
            return self.dm(user_or_channel)
        if user_or_channel in self.channels or self.is_dm(user_or_channel):
            return user_or_channel
        raise SlackError("channel_not_found")

    def messages(self, channel: str) -> list[Message]:
        """Oldest first, with thread replies and ephemeral messages."""
        return list(self._messages[self.place(channel)].values())

    def message(self, channel: str, ts: str) -> Message | None:
        return self._messages[self.place(channel)].get(ts)

    def modal(self, user_id: str) -> View | None:
        return self.modals.get(user_id)

    def home(self, user_id: str) -> View | None:
        return self.homes.get(user_id)

    async def until(self, check: Callable[[], T | None], timeout: float | None = 10) -> T:
        """The first true value of `check`, which is also polled so that it may look outside the workspace."""
        async with asyncio.timeout(timeout):
            while True:
                value = check()
                if value:
                    return value
                await self.next_change(self.version, _POLL_SECONDS)

    async def next_change(self, version: int, seconds: float) -> None:
        """Wait until the workspace is past this version, for that long at most."""
        if self.version == version:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._wakers[None].wait()

    async def seen(self, where: str, text: str, after: Message | str | None = None, timeout: float = 10) -> Message:
        """The bot's newest message that shows `text`, among those posted after a message or a ts."""
        channel = self.place(where)
        floor = after.ts if isinstance(after, Message) else after or ""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while True:
                    message = self._newest_from_bot(channel, text, floor)
                    if message:
                        return message
                    await self._wakers[channel].wait()
        there = "".join(
            f"\n  {message.ts} {message.user}: {message.plain!r} {message.buttons or ''}"
            for message in self.messages(channel)[-20:]
        )
        raise TimeoutError(
            f"The bot did not say {text!r} in {channel} within {timeout} s. There:{there or ' nothing'}"
            f"\nViolations: {self.violations}"
        )

    def _newest_from_bot(self, channel: str, text: str, after_ts: str) -> Message | None:
        for message in reversed(self._messages[channel].values()):
            if message.ts <= after_ts:
                break
            if message.user == self.bot_user_id and text in message.plain:
                return message
        return None

    def changed(self, channel: str | None = None) -> None:
        self.version += 1
        for key in {None, channel}:
            waker = self._wakers.pop(key, None)
            if waker:
                waker.set()

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(self._ids):08d}"

    def new_ts(self) -> str:
        self._micros = max(self._micros + 1, time.time_ns() // 1000)
        return f"{self._micros // 10**6}.{self._micros % 10**6:06d}"

    def refuse(self, code: str, faults: Iterable[str]) -> NoReturn:
        """Record broken limits and answer with Slack's error."""
        faults = list(faults)
        self.violations.extend(f"{code}: {fault}" for fault in faults)
        raise SlackError(code, response_metadata={"messages": faults})

    def add(self, message: Message) -> Message:
        self._messages[message.channel][message.ts] = message
        if message.thread_ts:
            self.threads[message.channel, message.thread_ts].append(message)
        self.changed(message.channel)
        return message

    def add_file(self, name: str, content: bytes) -> File:
        id = self.new_id("F")
        self.files[id] = File(id, name, f"http://127.0.0.1:{self.port}/files/{id}", content)
        return self.files[id]

    def post(self, channel: str, args: Json, ephemeral_to: str | None = None) -> Message:
        """Add a message from the bot."""
        text, blocks = self._checked_content(args)
        thread_ts = args.get("thread_ts")
        metadata = args.get("metadata")
        message = Message(channel, self.new_ts(), thread_ts, self.bot_user_id, text, blocks, metadata, ephemeral_to)
        unfurls = args.get("unfurl_links") is not False or args.get("unfurl_media") is not False
        if unfurls and not ephemeral_to and _URL.search(f"{text} {blocks}"):
            self.unfurls.append(message)
        return self.add(message)

    def edit(self, message: Message, args: Json) -> None:
        text, blocks = self._checked_content(args)
        message.earlier_blocks.append(message.blocks)
        message.text = text
        message.blocks = blocks
        message.metadata = args.get("metadata", message.metadata)
        message.edits += 1
        self.changed(message.channel)

    def delete(self, message: Message) -> None:
        if self._messages[message.channel].pop(message.ts, None) and message.thread_ts:
            self.threads[message.channel, message.thread_ts].remove(message)
        self.changed(message.channel)

    def show(self, user_id: str, kind: str, body: Any, view: View | None = None) -> View:
        """Show a person a new modal or Home tab, or change the given one."""
        faults = list(kit.view_faults(body, kind))
        if faults:
            self.refuse("invalid_arguments", faults)
        if view is None:
            view = View(self.new_id("V"), user_id, {}, "")
            self.views[view.id] = view
            by_person = self.modals if kind == "modal" else self.homes
            by_person[user_id] = view
        view.body = body | {"blocks": self._with_ids(body["blocks"])}
        view.hash = self.new_ts()
        view.errors = {}
        self.changed()
        return view

    def close_modal(self, user_id: str) -> None:
        view = self.modals.pop(user_id, None)
        if view:
            del self.views[view.id]
            self.changed()

    def wire(self, message: Message, *, metadata: bool = True) -> Json:
        """A message as the Web API and interaction payloads give it."""
        wire: Json = {"type": "message", "ts": message.ts, "user": message.user, "text": message.text}
        if message.user == self.bot_user_id:
            wire |= {"bot_id": BOT_ID, "app_id": APP_ID}
        if message.files:
            wire |= {"subtype": "file_share", "files": [file.wire() for file in message.files]}
        replies = self.threads.get((message.channel, message.ts))
        if replies:
            wire |= {"thread_ts": message.ts, "reply_count": len(replies)}
        optional = {"thread_ts": message.thread_ts, "blocks": message.blocks, "metadata": metadata and message.metadata}
        return wire | {key: value for key, value in optional.items() if value}

    def _checked_content(self, args: Json) -> tuple[str, list[Json]]:
        text = args.get("text") or ""
        blocks = args.get("blocks") or []
        metadata = args.get("metadata")
        if not text and not blocks:
            self.refuse("no_text", ["a message needs text or blocks"])
        faults = list(kit.block_faults(blocks, kit.MESSAGE_BLOCKS))
        if faults:
            self.refuse("invalid_blocks", faults)
        if kit.too_long(blocks):
            self.refuse("msg_blocks_too_long", [f"the blocks are over {kit.MESSAGE_CHARACTERS} characters of JSON"])
        if metadata and not (isinstance(metadata, dict) and {"event_type", "event_payload"} <= metadata.keys()):
            self.refuse("invalid_metadata_format", ["metadata needs event_type and event_payload"])
        if len(text) > 40_000:
            self.violations.append(f"text of {len(text)} characters was cut at 40000")
        self.pings.extend(kit.pings(text, blocks, link_names=bool(args.get("link_names"))))
        return text[:40_000], self._with_ids(blocks)

    def _with_ids(self, blocks: list[Json]) -> list[Json]:
        """Slack makes up the block and action ids that an app leaves out."""
        for node in kit.walk(blocks):
            if node.get("type") == "button":
                node.setdefault("action_id", self.new_id("a"))
            elif node.get("type") == "input":
                node["element"].setdefault("action_id", self.new_id("a"))
        return [{"block_id": self.new_id("b")} | block for block in blocks]
