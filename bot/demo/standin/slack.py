"""The stand-in as people use it: messages, the slash command, buttons and forms."""

import time
from collections.abc import Mapping
from typing import Any

from bot.demo.standin import blocks as kit
from bot.demo.standin.blocks import Json
from bot.demo.standin.forms import fill_inputs
from bot.demo.standin.model import APP_ID, Message, View
from bot.demo.standin.server import StandinServer


class Slack(StandinServer):
    """A Slack workspace with one app in it, served on loopback inside `async with`.

    Each act returns once the app has acknowledged it. An event that is not acknowledged in time is retried in the
    background. A command, click or submission is not: as in Slack the person sees an error, here a SlackError.
    """

    async def say(
        self, user_id: str, text: str, channel: str | None = None, thread_ts: str | None = None, **extra: Any
    ) -> Message:
        """Post wire text as a person, in their direct messages unless a channel is given."""
        message = self.add(Message(self.place(channel or user_id), self.new_ts(), thread_ts, user_id, text))
        await self._announce_mention(message, extra)
        await self._announce(message, self._event_of(message) | extra)
        return message

    async def share(
        self, user_id: str, files: Mapping[str, bytes], text: str = "", channel: str | None = None
    ) -> Message:
        """Post files, by name, as a person."""
        attached = [self.add_file(name, content) for name, content in files.items()]
        message = self.add(Message(self.place(channel or user_id), self.new_ts(), None, user_id, text, files=attached))
        await self._announce_mention(message, {})
        await self._announce(message, self._event_of(message))
        return message

    async def rewrite(self, message: Message, text: str) -> None:
        """Edit a person's message, as they would."""
        before = self.wire(message)
        message.text = text
        self.changed(message.channel)
        edited = {"edited": {"user": message.user, "ts": self.new_ts()}}
        await self._announce_mention(message, edited)
        await self._announce_change(message, "message_changed", before, {"message": self.wire(message) | edited})

    async def take_back(self, message: Message) -> None:
        """Delete a person's message, as they would."""
        before = self.wire(message)
        self.delete(message)
        await self._announce_change(message, "message_deleted", before, {"deleted_ts": message.ts})

    def _event_of(self, message: Message) -> Json:
        team = self.users[message.user].team_id
        where = {"channel": message.channel, "event_ts": message.ts, "team": team, "user_team": team}
        return self.wire(message) | where

    async def _announce_mention(self, message: Message, extra: Json) -> None:
        mentioned = any(f"<@{self.bot_user_id}{end}" in message.text for end in ">|")
        if mentioned and not self.is_dm(message.channel):
            await self.deliver_event(self._event_of(message) | extra | {"type": "app_mention"})

    async def _announce_change(self, message: Message, subtype: str, before: Json, details: Json) -> None:
        now = self.new_ts()
        event = {"type": "message", "subtype": subtype, "hidden": True, "channel": message.channel}
        await self._announce(message, event | {"ts": now, "event_ts": now, "previous_message": before} | details)

    async def _announce(self, message: Message, event: Json) -> None:
        """A channel's messages reach the app only if it may read them."""
        if self.is_dm(message.channel):
            await self.deliver_event({"channel_type": "im"} | event)
        elif "channels:history" in self.scopes:
            await self.deliver_event({"channel_type": "channel"} | event)

    async def open_home(self, user_id: str, tab: str = "home") -> None:
        event = {"type": "app_home_opened", "user": user_id, "channel": self.dm(user_id), "tab": tab}
        await self.deliver_event(event | {"event_ts": self.new_ts()})

    async def deliver_event(self, event: Json, event_id: str | None = None, retry_num: int = 0) -> bool:
        """Send any event, and say whether the first attempt was acknowledged."""
        channel = self.channels.get(str(event.get("channel")))
        installation = {"enterprise_id": None, "team_id": self.team_id, "user_id": self.bot_user_id, "is_bot": True}
        payload = {
            "type": "event_callback",
            "team_id": self.team_id,
            "api_app_id": APP_ID,
            "event": event,
            "event_id": event_id or f"Ev{self.new_ts().replace('.', '')}",
            "event_time": int(time.time()),
            "authorizations": [installation | {"is_enterprise_install": False}],
            "is_ext_shared_channel": bool(channel and channel.is_ext_shared),
        }
        return await self._send_event(payload, retry_num)

    async def command(self, user_id: str, text: str, channel: str | None = None) -> Message | None:
        """Type `/deskhand text`. Returns the message that the ack carried, if any."""
        channel = self.place(channel or user_id)
        payload = {
            "command": "/deskhand",
            "text": text,
            "team_id": self.team_id,
            "api_app_id": APP_ID,
            "user_id": user_id,
            "user_name": self.users[user_id].name,
            "channel_id": channel,
            "channel_name": self._channel_name(channel),
            "trigger_id": self._api.new_trigger(user_id),
            "response_url": self._response_url(self._api.new_response(user_id, channel)),
        }
        ack = await self._send("slash_commands", payload)
        return self._api.reply(user_id, channel, ack) if ack.get("text") or ack.get("blocks") else None

    async def click(
        self, user_id: str, target: Message | View, label: str, nth: int = 0, values: Mapping[str, Any] | None = None
    ) -> None:
        """Press the nth button with this label. One that an edit has removed still works, as on a stale screen."""
        blocks, block, button = _find_button(target, label, nth)
        state, _ = fill_inputs(blocks, values or {})
        action = button | {"block_id": block["block_id"], "action_ts": self.new_ts()}
        payload = self._interaction("block_actions", user_id) | {"actions": [action], "state": {"values": state}}
        if isinstance(target, View):
            payload |= {"container": {"type": "view", "view_id": target.id}, "view": target.wire()}
        else:
            container = {"type": "message", "message_ts": target.ts, "channel_id": target.channel}
            thread = {"thread_ts": target.thread_ts} if target.thread_ts else {}
            payload["container"] = {**container, **thread, "is_ephemeral": bool(target.ephemeral_to)}
            payload["channel"] = {"id": target.channel, "name": self._channel_name(target.channel)}
            payload["response_url"] = self._response_url(self._api.new_response(user_id, target.channel, target))
            if not target.ephemeral_to:
                payload["message"] = self.wire(target) | {"blocks": blocks}
        await self._send("interactive", payload)

    async def submit(self, user_id: str, values: Mapping[str, Any] | None = None) -> Json:
        """Fill in the person's open modal, by action_id or block_id, and submit it. Returns the ack's body.

        Inputs that are left out keep their initial value. An option is named by its value or label. What Slack's
        client would stop, such as an empty required input, comes back as errors and never reaches the app.
        """
        view = self.modal(user_id)
        if view is None:
            raise LookupError(f"{user_id} has no open modal")
        state, errors = fill_inputs(view.blocks, values or {})
        ack: Json = {"response_action": "errors", "errors": errors}
        if not errors:
            submitted = {"view": view.wire() | {"state": {"values": state}}, "response_urls": []}
            ack = await self._send("interactive", self._interaction("view_submission", user_id) | submitted)
        match ack.get("response_action"):
            case "errors":
                stray = ack["errors"].keys() - state.keys()
                if stray:
                    self.violations.append(f"errors name blocks that are not inputs: {sorted(stray)}")
                view.errors = ack["errors"]
                self.changed()
            case "update" | "push":
                self.show(user_id, "modal", ack.get("view"), view)
            case _ if self.modal(user_id) is view:
                self.close_modal(user_id)
        return ack

    def _channel_name(self, channel: str) -> str:
        return "directmessage" if self.is_dm(channel) else self.channels[channel].name

    def _interaction(self, kind: str, user_id: str) -> Json:
        user = self.users[user_id]
        return {
            "type": kind,
            "api_app_id": APP_ID,
            "team": {"id": self.team_id, "domain": "standin"},
            "user": {"id": user.id, "username": user.name, "name": user.name, "team_id": user.team_id},
            "trigger_id": self._api.new_trigger(user_id),
        }


def _find_button(target: Message | View, label: str, nth: int) -> tuple[list[Json], Json, Json]:
    """The newest version of the blocks that has the button, the block that holds it, and the button."""
    versions = [target.blocks]
    if isinstance(target, Message):
        versions += reversed(target.earlier_blocks)
    for blocks in versions:
        matches = [(block, button) for text, block, button in kit.buttons(blocks) if text == label]
        if len(matches) > nth:
            block, button = matches[nth]
            return blocks, block, button
    raise LookupError(f"There is no button {label!r} among {target.buttons} under {target.plain!r}")
