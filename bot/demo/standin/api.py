"""The Web API methods, each from its arguments to its answer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.demo.standin.blocks import Json
from bot.demo.standin.files import FileStore
from bot.demo.standin.model import BOT_ID, Message, SlackError, User
from bot.demo.standin.workspace import Workspace

T = TypeVar("T")

TRIGGER_SECONDS = 3
RESPONSE_USES = 5
RESPONSE_SECONDS = 30 * 60


@dataclass
class _ResponseUrl:
    user_id: str
    channel: str
    source: Message | None
    expires: float
    uses: int = 0


class WebApi:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._triggers: dict[str, tuple[str, float]] = {}
        self._responses: dict[str, _ResponseUrl] = {}
        self.files = FileStore(workspace)
        self.methods: dict[str, tuple[Callable[[Json], Json], str | None]] = {  # with the scope that each needs
            "auth.test": (self._auth_test, None),
            "agents.sessions.setStatus": (self._set_status, "assistant:write"),
            "chat.postMessage": (self._post, "chat:write"),
            "chat.postEphemeral": (self._post_ephemeral, "chat:write"),
            "chat.update": (self._update, "chat:write"),
            "chat.delete": (self._delete, "chat:write"),
            "conversations.open": (self._open_dm, "im:write"),
            "conversations.info": (self._channel_info, None),
            "conversations.members": (self._channel_members, None),
            "conversations.history": (self._history, None),
            "conversations.replies": (self._replies, None),
            "files.getUploadURLExternal": (self.files.start_upload, "files:write"),
            "files.completeUploadExternal": (self.files.finish_upload, "files:write"),
            "users.conversations": (self._own_channels, "channels:read"),
            "users.info": (self._user_info, "users:read"),
            "users.list": (self._list_users, "users:read"),
            "users.lookupByEmail": (self._find_by_email, "users:read.email"),
            "views.open": (self._open_view, None),
            "views.update": (self._update_view, None),
            "views.publish": (self._publish, None),
        }

    def call(self, method: str, args: Json) -> Json:
        if method not in self.methods:
            self._workspace.refuse("unknown_method", [f"the stand-in has no {method}"])
        answer, scope = self.methods[method]
        if scope:
            self._require_scope(scope)
        try:
            return answer(args)
        except (KeyError, ValueError) as error:
            self._workspace.refuse("invalid_arguments", [f"{method} has a missing or unreadable argument: {error}"])

    def new_trigger(self, user_id: str) -> str:
        trigger = self._workspace.new_id("trigger.")
        self._triggers[trigger] = (user_id, time.monotonic() + TRIGGER_SECONDS)
        return trigger

    def new_response(self, user_id: str, channel: str, source: Message | None = None) -> str:
        """Makes a response_url, and gives its last part."""
        key = self._workspace.new_id("R")
        self._responses[key] = _ResponseUrl(user_id, channel, source, time.monotonic() + RESPONSE_SECONDS)
        return key

    def respond(self, key: str, args: Json) -> None:
        response = self._responses.get(key)
        if response is None or time.monotonic() > response.expires:
            self._workspace.refuse("expired_url", ["a response_url works for 30 minutes"])
        response.uses += 1
        if response.uses > RESPONSE_USES:
            self._workspace.refuse("used_url", [f"a response_url works {RESPONSE_USES} times"])
        if response.source and args.get("delete_original"):
            self._workspace.delete(response.source)
        elif response.source and args.get("replace_original", True):
            self._workspace.edit(response.source, args)
        else:
            self.reply(response.user_id, response.channel, args)

    def reply(self, user_id: str, channel: str, args: Json) -> Message:
        """Answer a command or a click, privately unless asked otherwise."""
        return self._workspace.post(channel, args, None if args.get("response_type") == "in_channel" else user_id)

    def _require_scope(self, scope: str) -> None:
        if scope not in self._workspace.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self._workspace.scopes)))

    def _user(self, user_id: str) -> User:
        if user_id not in self._workspace.users:
            raise SlackError("user_not_found")
        return self._workspace.users[user_id]

    def _channel(self, channel: str, access: str | None = None) -> str:
        """Checks a channel's id, and the scope for `access`. A person's id is refused: only posting takes that."""
        if self._workspace.place(channel) != channel:
            raise SlackError("channel_not_found")
        if access:
            is_private = channel in self._workspace.channels and self._workspace.channels[channel].members is not None
            kind = "im" if self._workspace.is_dm(channel) else "groups" if is_private else "channels"
            self._require_scope(f"{kind}:{access}")
        return channel

    def _own_message(self, args: Json, refusal: str) -> Message:
        message = self._workspace.message(self._channel(args["channel"]), args["ts"])
        if message is None or message.ephemeral_to:
            raise SlackError("message_not_found")
        if message.user != self._workspace.bot_user_id:
            raise SlackError(refusal)
        return message

    def _auth_test(self, args: Json) -> Json:
        names = {"url": "https://standin.invalid/", "team": "Stand-in", "user": "deskhand"}
        return names | {"team_id": self._workspace.team_id, "user_id": self._workspace.bot_user_id, "bot_id": BOT_ID}

    def _set_status(self, args: Json) -> Json:
        if args["status"] not in ("processing", "active", "suspended", "closed"):
            raise ValueError("status")
        self._workspace.statuses[self._channel(args["channel_id"]), args.get("thread_ts")] = args["status"]
        self._workspace.changed()
        return {}

    def _post(self, args: Json) -> Json:
        message = self._workspace.post(self._workspace.place(args["channel"]), args)
        return {"channel": message.channel, "ts": message.ts, "message": self._workspace.wire(message)}

    def _post_ephemeral(self, args: Json) -> Json:
        channel = self._workspace.place(args["channel"])
        user = self._user(args["user"])
        if self._workspace.is_dm(channel) and channel != self._workspace.dm(user.id):
            raise SlackError("user_not_in_channel")
        return {"message_ts": self._workspace.post(channel, args, user.id).ts}

    def _update(self, args: Json) -> Json:
        message = self._own_message(args, "cant_update_message")
        if len(args.get("text") or "") > 4000:
            self._workspace.refuse("msg_too_long", ["chat.update takes 4000 characters of text"])
        self._workspace.edit(message, args)
        return {"channel": message.channel, "ts": message.ts, "message": self._workspace.wire(message)}

    def _delete(self, args: Json) -> Json:
        message = self._own_message(args, "cant_delete_message")
        self._workspace.delete(message)
        return {"channel": message.channel, "ts": message.ts}

    def _open_dm(self, args: Json) -> Json:
        user = self._user(args["users"])
        if user.deleted or user.is_bot:
            raise SlackError("user_disabled" if user.deleted else "cannot_dm_bot")
        return {"channel": {"id": self._workspace.dm(user.id)}}

    def _channel_info(self, args: Json) -> Json:
        channel_id = self._channel(args["channel"], "read")
        if self._workspace.is_dm(channel_id):
            return {"channel": {"id": channel_id, "is_im": True, "user": channel_id[1:]}}
        return {"channel": self._workspace.channels[channel_id].wire()}

    def _own_channels(self, args: Json) -> Json:
        with_private = "private_channel" in args.get("types", "")
        if with_private:
            self._require_scope("groups:read")
        channels = self._workspace.channels.values()
        page, more = _paginate([one for one in channels if one.has_bot and (with_private or not one.members)], args)
        return {"channels": [channel.wire() for channel in page], **more}

    def _channel_members(self, args: Json) -> Json:
        channel = self._workspace.channels[self._channel(args["channel"], "read")]
        page, more = _paginate(channel.members or list(self._workspace.users), args)
        return {"members": page, **more}

    def _history(self, args: Json) -> Json:
        messages = self._workspace.messages(self._channel(args["channel"], "history"))
        return self._list_messages([message for message in reversed(messages) if not message.thread_ts], args)

    def _replies(self, args: Json) -> Json:
        channel = self._channel(args["channel"], "history")
        parent = self._workspace.message(channel, args["ts"])
        replies = self._workspace.threads.get((channel, args["ts"]), [])
        if parent is None and not replies:
            raise SlackError("thread_not_found")
        return self._list_messages([parent, *replies] if parent else replies, args)

    def _list_messages(self, messages: list[Message], args: Json) -> Json:
        oldest = float(args.get("oldest") or 0)
        latest = float(args.get("latest") or "inf")

        def is_in_range(moment: float) -> bool:
            is_included_end = bool(args.get("inclusive")) and moment in (oldest, latest)
            return oldest < moment < latest or is_included_end

        wanted = [message for message in messages if not message.ephemeral_to and is_in_range(float(message.ts))]
        page, more = _paginate(wanted, args)
        metadata = bool(args.get("include_all_metadata"))
        return {"messages": [self._workspace.wire(message, metadata=metadata) for message in page], **more}

    def _profile(self, user: User, args: Json) -> Json:
        profile = {"real_name": user.name, "display_name": user.name}
        if user.email and "users:read.email" in self._workspace.scopes:
            profile["email"] = user.email
        flags = {"is_bot": user.is_bot, "is_restricted": user.is_restricted, "deleted": user.deleted}
        names = {"id": user.id, "team_id": user.team_id, "name": user.name, "real_name": user.name}
        timezone = {"tz": user.tz} if user.tz else {}
        locale = {"locale": user.locale} if args.get("include_locale") else {}
        return {**names, **flags, "profile": profile, **timezone, **locale}

    def _members(self) -> list[User]:
        return [user for user in self._workspace.users.values() if user.team_id == self._workspace.team_id]

    def _user_info(self, args: Json) -> Json:
        return {"user": self._profile(self._user(args["user"]), args)}

    def _list_users(self, args: Json) -> Json:
        page, more = _paginate(self._members(), args)
        return {"members": [self._profile(user, args) for user in page], **more}

    def _find_by_email(self, args: Json) -> Json:
        for user in self._members():
            if user.email and user.email.lower() == args["email"].lower() and not user.deleted:
                return {"user": self._profile(user, args)}
        raise SlackError("users_not_found")

    def _open_view(self, args: Json) -> Json:
        if args["trigger_id"] not in self._triggers:
            self._workspace.refuse("exchanged_trigger_id", ["a trigger_id works once"])
        user_id, expires = self._triggers.pop(args["trigger_id"])
        if time.monotonic() > expires:
            self._workspace.refuse("expired_trigger_id", [f"a trigger_id works for {TRIGGER_SECONDS} s"])
        return {"view": self._workspace.show(user_id, "modal", args["view"]).wire()}

    def _update_view(self, args: Json) -> Json:
        view = self._workspace.views.get(args["view_id"])
        if view is None:
            raise SlackError("not_found")
        if args.get("hash", view.hash) != view.hash:
            raise SlackError("hash_conflict")
        return {"view": self._workspace.show(view.user, view.body["type"], args["view"], view).wire()}

    def _publish(self, args: Json) -> Json:
        user = self._user(args["user_id"])
        return {"view": self._workspace.show(user.id, "home", args["view"], self._workspace.home(user.id)).wire()}


def _paginate(items: Sequence[T], args: Json) -> tuple[Sequence[T], Json]:
    """Like Slack's, a page may be shorter than the limit asked for."""
    start = int(args.get("cursor") or 0)
    end = start + min(int(args.get("limit") or 100), 200)
    more = end < len(items)
    return items[start:end], {"has_more": more, "response_metadata": {"next_cursor": str(end) if more else ""}}
