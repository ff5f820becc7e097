"""The things in a stand-in workspace."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.demo.standin.blocks import Json, buttons, unescape, visible

TEAM_ID = "T0STANDIN"
APP_ID = "A0DESKHAND"
BOT_ID = "B0DESKHAND"


class SlackError(Exception):
    """One of Slack's error codes, with any further fields of its answer."""

    def __init__(self, code: str, **fields: object) -> None:
        super().__init__(code)
        self.code = code
        self.fields = fields


class ApiCall(NamedTuple):
    method: str
    args: Json


@dataclass
class User:
    id: str
    name: str
    email: str | None = None
    tz: str | None = None
    team_id: str = TEAM_ID
    is_bot: bool = False
    is_restricted: bool = False
    deleted: bool = False
    locale: str = "en-GB"


@dataclass
class Channel:
    id: str
    name: str
    is_ext_shared: bool = False
    has_bot: bool = True
    members: list[str] | None = None
    """For a private channel."""

    def wire(self) -> Json:
        flags = {"is_channel": True, "is_im": False, "is_mpim": False, "is_private": self.members is not None}
        return {
            "id": self.id,
            "name": self.name,
            "is_ext_shared": self.is_ext_shared,
            "is_member": self.has_bot,
        } | flags


@dataclass
class File:
    id: str
    name: str
    url: str
    content: bytes = field(repr=False)

    def wire(self) -> Json:
        return {"id": self.id, "name": self.name, "size": len(self.content), "url_private_download": self.url}


@dataclass(eq=False)
class Message:
    """A message, which an update changes in place."""

    channel: str
    ts: str
    thread_ts: str | None
    user: str
    text: str
    blocks: list[Json] = field(default_factory=list)
    metadata: Json | None = None
    ephemeral_to: str | None = None
    edits: int = 0
    earlier_blocks: list[list[Json]] = field(default_factory=list, repr=False)
    files: list[File] = field(default_factory=list)

    @property
    def plain(self) -> str:
        return "\n".join(visible(self.blocks)) if self.blocks else unescape(self.text)

    @property
    def buttons(self) -> list[str]:
        return [label for label, _, _ in buttons(self.blocks)]


@dataclass(eq=False)
class View:
    """A modal or a Home tab, which an update changes in place."""

    id: str
    user: str
    body: Json
    hash: str
    errors: dict[str, str] = field(default_factory=dict)

    @property
    def blocks(self) -> list[Json]:
        return list(self.body["blocks"])

    @property
    def plain(self) -> str:
        return "\n".join([*visible([self.body.get("title"), self.blocks]), *self.errors.values()])

    @property
    def buttons(self) -> list[str]:
        return [label for label, _, _ in buttons(self.blocks)]

    def wire(self) -> Json:
        """The view as the Web API and interaction payloads give it."""
        defaults = {"private_metadata": "", "callback_id": "", "state": {"values": {}}}
        return defaults | self.body | {"id": self.id, "hash": self.hash, "team_id": TEAM_ID, "app_id": APP_ID}
