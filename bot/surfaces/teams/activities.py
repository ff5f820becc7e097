"""Teams's activities, as what a person did."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from bot.runs.replies import REASON, ButtonAction
from bot.surfaces.inbound import (
    COMMANDS,
    ButtonPressed,
    CommandGiven,
    FormSent,
    HomeOpened,
    Inbound,
    MessageDeleted,
    MessageEdited,
    MessageWritten,
    SharedFile,
)
from bot.surfaces.teams import cards
from bot.surfaces.teams.client import Json, Place
from bot.surfaces.teams.settings import PREFIX, TEAMS
from planner.execution.calls import digest
from planner.phrasebook.decoration import without_emphasis
from planner.planning.rounds import MAX_GOAL

_FILE = "application/vnd.microsoft.teams.file.download.info"
_STRUCK = re.compile(r"<(s|strike|del)>(?P<words>[^<]+)</\1>")
_QUOTATION = re.compile(r"<quoted\b[^>]*>|<blockquote\b.*?</blockquote>", re.DOTALL)
_QUOTED_ID = re.compile(r'<blockquote\b[^<>]*\bitemid="(?P<id>\d+)"')
_MOST_MENTIONS = 50


@dataclass(frozen=True)
class Activity:
    """One whose token and tenant have been checked."""

    body: Json

    @property
    def user(self) -> str:
        return str(self.body["from"]["id"])

    @property
    def place(self) -> Place:
        """In a channel, this is the thread."""
        return Place(self.body["serviceUrl"], self.body["conversation"]["id"])

    @property
    def conversation(self) -> str:
        """In a channel, this is the channel."""
        return self.place.conversation.partition(";")[0]

    @property
    def is_direct(self) -> bool:
        return bool(self.body["conversation"].get("conversationType", "personal") == "personal")

    @property
    def channel_data(self) -> Json:
        return self.body.get("channelData") or {}

    @property
    def is_shared(self) -> bool:
        return bool((self.channel_data.get("channel") or {}).get("type") == "shared")

    @property
    def mentions(self) -> list[Json]:
        entities = self.body.get("entities") or []
        return [entity for entity in entities if entity.get("type") == "mention"][:_MOST_MENTIONS]

    @property
    def bot(self) -> str:
        return str((self.body.get("recipient") or {}).get("id"))

    @property
    def action(self) -> Json:
        """That of a card's button."""
        return (self.body.get("value") or {}).get("action") or {}

    @property
    def about(self) -> Json:
        return {"surface": TEAMS, "user": PREFIX + self.user}


def message_event(activity: Activity, mentioned: Mapping[str, str]) -> Inbound | None:
    """`mentioned` has the words for each mention, by its id. None for what is not for the bot."""
    body = activity.body
    text = _words_of(activity, mentioned)
    thread = _thread_of(activity)
    addressed = activity.is_direct or any(mention["mentioned"]["id"] == activity.bot for mention in activity.mentions)
    about = activity.about | {
        "channel": PREFIX + activity.conversation,
        "stamp": body["id"],
        "thread": thread,
        "direct": activity.is_direct,
        "addressed": addressed,
        "shared": activity.is_shared,
        "happened": datetime.fromisoformat(body["timestamp"]) if body.get("timestamp") else None,
    }
    if body["type"] == "message":
        if not addressed and not thread:
            return None
        return (addressed and _command_in(activity, text)) or MessageWritten(text=text, files=_files_in(body), **about)
    key = digest(body)  # A change may carry the time of the message itself.
    if body["type"] == "messageDelete" or not (addressed or thread):
        return MessageDeleted(key=key, **about | {"addressed": True})
    return (
        MessageEdited(key=key, text=text, **about) if activity.channel_data.get("eventType") == "editMessage" else None
    )


def press_event(activity: Activity) -> ButtonPressed | FormSent | None:
    data = activity.action.get("data") or {}
    verb = activity.action.get("verb")
    value = str(data.get(cards.VALUE, ""))
    if verb == cards.SUBMIT:
        entries = {name: str(entry) if entry else None for name, entry in data.items() if name != cards.VALUE}
        key = f"{activity.conversation}:{activity.body.get('replyToId') or activity.body['id']}"
        return FormSent(key=key, name=value, values=entries, **activity.about)
    if verb not in get_args(ButtonAction):
        return None
    return ButtonPressed(
        key=f"{activity.conversation}:{activity.body['id']}",
        action=verb,
        value=value,
        reason=data.get(REASON) or None,
        on_home=bool(data.get(cards.ON_HOME)),
        **activity.about,
    )


def channel_name(name: str) -> str:
    """As it is written after a #."""
    return "-".join(re.findall(r"\w+", name.casefold()))


def _command_in(activity: Activity, text: str) -> CommandGiven | HomeOpened | None:
    """Teams has no slash commands and no Home tab, so their words are sent as messages."""
    key = f"{activity.conversation}:{activity.body['id']}"
    first, _, rest = text.partition(" ")
    words = rest.strip() if first.casefold() == "/deskhand" else text
    # Home has the form's button, and goes to the person alone.
    if words.casefold() == "home" or (words.casefold() == "book" and not activity.is_direct):
        return HomeOpened(key=key, **activity.about)
    if not activity.is_direct:
        return None
    if words != text or words.casefold() in COMMANDS:
        return CommandGiven(key=key, text=words, direct=True, **activity.about)
    return None


def _thread_of(activity: Activity) -> str | None:
    """In a chat, a reply that quotes a message counts as being in its thread."""
    root = activity.place.conversation.partition(";messageid=")[2]
    for entity in activity.body.get("entities") or []:
        if entity.get("type") == "quotedReply" and not root:
            return str(entity["quotedReply"]["messageId"])
    for written in (activity.body.get("text"), *_html_in(activity.body)):
        quoted = _QUOTED_ID.search(str(written))
        if quoted and not root:
            return quoted["id"]
    return root if root and root != activity.body["id"] else None


def _words_of(activity: Activity, mentioned: Mapping[str, str]) -> str:
    """What the person typed, without the bot's own mention, a quotation, or what they struck through."""
    text = _QUOTATION.sub("", str(activity.body.get("text") or "")[: 10 * MAX_GOAL])
    for mention in activity.mentions:
        id = mention["mentioned"]["id"]
        text = text.replace(mention.get("text") or "\0", html.escape(mentioned.get(id, "")), 1)
    for written in _html_in(activity.body):
        for struck in _STRUCK.finditer(written):
            text = text.replace(struck["words"], "", 1)
    text = re.sub(r"~~[^~\n]*~~ ?|</?at\b[^>]*>", "", text)
    text = html.unescape(text).replace("\u00a0", " ").replace("\0", "").encode(errors="replace").decode()
    return without_emphasis(text).strip().lstrip(",:").strip()[: MAX_GOAL + 1]


def _html_in(body: Json) -> list[str]:
    return [str(one.get("content")) for one in body.get("attachments") or [] if one.get("contentType") == "text/html"]


def _files_in(body: Json) -> list[SharedFile]:
    """Teams does not say how large they are."""
    files = [attachment for attachment in body.get("attachments") or [] if attachment.get("contentType") == _FILE]
    return [SharedFile(name=file.get("name") or "", size=0, url=file["content"]["downloadUrl"]) for file in files]
