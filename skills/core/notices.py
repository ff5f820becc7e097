"""Messages that follow from a change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from skills.core.people.person import Person


@dataclass(frozen=True)
class Choice:
    """A button on a notice. Pressing it calls the function as whoever pressed."""

    label: str
    function: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    style: Literal["primary", "danger"] | None = None
    note: str | None = None
    """The argument that takes an optional reason typed on the notice."""


@dataclass(frozen=True)
class Notice:
    to: Person
    text: str
    choices: Sequence[Choice] = ()
    topic: str | None = None
    """What it is about, such as a request, so that a `Closing` can find it."""


@dataclass(frozen=True, kw_only=True)
class Invitation(Notice):
    """It goes by email, for the person's own calendar."""

    subject: str
    method: Literal["REQUEST", "CANCEL"]
    calendar: str
    """In iCalendar's format."""


@dataclass(frozen=True)
class Post:
    """A message for a channel. Only its public wording is sent."""

    channel: str
    text: str


@dataclass(frozen=True)
class Closing:
    """Ends the earlier notices on a topic: its text takes the place of their buttons."""

    topic: str
    text: str
