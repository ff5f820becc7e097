"""What people do in a chat, in no chat's format. `key` tells an event from a resent copy of another."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from bot.runs.edits import edit_id
from bot.runs.replies import ButtonAction

COMMANDS = ("book", "balance", "bookings", "out", "calendar", "pending", "automations", "usage", "help")


class UserEvent(BaseModel):
    surface: str
    user: str
    """The surface's id for whoever did it."""
    key: str = ""


class MessageEvent(UserEvent):
    channel: str
    stamp: str
    """The chat's id for the message."""
    thread: str | None = None
    """The stamp of the message that it is under."""
    direct: bool
    addressed: bool = True
    """False for a reply in a channel's thread that does not mention the bot."""
    shared: bool = False
    """The channel is shared with another company."""
    happened: datetime | None = None

    @property
    def message_id(self) -> str:
        return f"{self.channel}:{self.stamp}"

    @property
    def id(self) -> str:
        """That of the request which it makes. An edit or a deletion has a key, and the message itself has none."""
        return edit_id(self.message_id, self.key) if self.key else self.message_id


class SharedFile(BaseModel):
    name: str
    size: int
    url: str
    """For the chat's own `fetch`."""


class MessageWritten(MessageEvent):
    kind: Literal["message"] = "message"
    text: str
    files: list[SharedFile] = []


class MessageEdited(MessageEvent):
    kind: Literal["edit"] = "edit"
    text: str
    earlier_text: str | None = None


class MessageDeleted(MessageEvent):
    """Also a message that was edited so that it is no longer for the bot."""

    kind: Literal["deletion"] = "deletion"


class ButtonPressed(UserEvent):
    kind: Literal["press"] = "press"
    action: ButtonAction
    value: str
    reason: str | None = None
    on_home: bool = False


class FormSent(UserEvent):
    kind: Literal["form"] = "form"
    name: str
    values: dict[str, str | None]
    """By the field's name. A date is in ISO form."""


class CommandGiven(UserEvent):
    kind: Literal["command"] = "command"
    text: str
    direct: bool = False
    """It was sent as a direct message, so its reply needs no pointer."""


class HomeOpened(UserEvent):
    kind: Literal["home"] = "home"


Inbound = MessageWritten | MessageEdited | MessageDeleted | ButtonPressed | FormSent | CommandGiven | HomeOpened
