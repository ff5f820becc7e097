"""Slack's message events, as what a person did: wrote, edited or deleted a message."""

from dataclasses import dataclass
from datetime import UTC, datetime

from bot.surfaces.inbound import MessageDeleted, MessageEdited, MessageWritten, SharedFile
from bot.surfaces.slack.client import SLACK, Json
from bot.surfaces.slack.text import goal_in

_BY_A_PERSON = (None, "file_share", "thread_broadcast")


@dataclass(frozen=True)
class _MessageVersion:
    message: Json
    changed: str | None
    """When it was edited or deleted, if it was."""
    earlier_text: str | None = None
    deleted: bool = False


def message_event(event: Json, bot_user: str, shared: bool) -> MessageWritten | MessageEdited | MessageDeleted | None:
    """None for what is not a person's doing, or not for the bot."""
    version = _version_in(event)
    if not version or not _is_a_persons(version.message):
        return None
    message = version.message
    text = message.get("text", "")
    stamp = message["ts"]
    thread = message.get("thread_ts")
    if thread == stamp:  # it began the thread
        thread = None
    direct = _is_direct(event)
    mention = f"<@{bot_user}"
    addressed = direct or event["type"] == "app_mention" or mention in text
    was_addressed = direct or mention in (version.earlier_text or "")
    for_someone_else = not addressed and (not thread or text.startswith("<@"))
    if for_someone_else and not was_addressed:
        return None
    about: Json = {
        "surface": SLACK,
        "user": message["user"],
        "key": version.changed or "",
        "channel": event["channel"],
        "stamp": stamp,
        "thread": thread,
        "direct": direct,
        "addressed": addressed,
        "shared": shared,
        "happened": datetime.fromtimestamp(float(version.changed or stamp), UTC),
    }
    if not version.changed:
        return MessageWritten(text=goal_in(text, bot_user), files=_files_in(message), **about)
    if version.deleted or for_someone_else:
        return MessageDeleted(**about)
    # Words that gain a mention are new to the bot, though they are the same.
    earlier_text = None
    if version.earlier_text is not None and was_addressed == addressed:
        earlier_text = goal_in(version.earlier_text, bot_user)
    return MessageEdited(text=goal_in(text, bot_user), earlier_text=earlier_text, **about)


def _version_in(event: Json) -> _MessageVersion | None:
    """None for a change that leaves the text alone, such as a link's preview."""
    subtype = event.get("subtype")
    if subtype not in ("message_changed", "message_deleted"):
        # An edited message that mentions the bot comes again as a mention.
        return _MessageVersion(event, (event.get("edited") or {}).get("ts"))
    before = event.get("previous_message") or {}
    now = event.get("message") or {}
    # A deleted message that has replies is changed to a tombstone.
    if subtype == "message_deleted" or now.get("subtype") == "tombstone":
        return _MessageVersion(before, event["ts"], before.get("text"), deleted=True)
    if now.get("text") == before.get("text") or not (before or now.get("edited")):
        return None
    return _MessageVersion(now, (now.get("edited") or event)["ts"], before.get("text"))


def _files_in(message: Json) -> list[SharedFile]:
    return [
        SharedFile(
            name=file.get("name") or "",
            size=file.get("size") or 0,
            url=file.get("url_private_download") or file.get("url_private") or "",
        )
        for file in message.get("files") or ()
    ]


def _is_a_persons(message: Json) -> bool:
    return bool(message.get("user")) and not message.get("bot_id") and message.get("subtype") in _BY_A_PERSON


def _is_direct(event: Json) -> bool:
    if "channel_type" in event:
        return bool(event["channel_type"] == "im")
    return bool(event["channel"].startswith("D"))
