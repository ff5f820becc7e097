"""Events: what has changed. Notices and the audit trail follow from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import sqlalchemy as sa

from skills.core.notices import Closing, Notice, Post
from skills.core.people.person import Person
from skills.core.storage.database import metadata

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("at", sa.Double, nullable=False, index=True),  # seconds since 1970
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("actor_id", sa.ForeignKey("people.id", ondelete="SET NULL")),
    sa.Column("person_id", sa.ForeignKey("people.id", ondelete="CASCADE"), index=True),
    sa.Column("facts", sa.JSON, nullable=False),
    sa.Column("entry", sa.JSON(none_as_null=True)),  # its line of the audit trail, as `text_to_json` writes it
    sa.Column("unseen_since", sa.Double),  # on the real clock, while automations have yet to see it
    sa.Index(None, "kind", "id"),
    sa.Index(
        "ix_events_unseen",
        "id",
        sqlite_where=sa.text("unseen_since IS NOT NULL"),
        postgresql_where=sa.text("unseen_since IS NOT NULL"),
    ),
)

TriggerKind = Literal[
    "leave.requested", "leave.approved", "leave.rejected", "leave.cancelled", "person.added", "person.left"
]
"""The events that can start an automation."""


@dataclass(frozen=True)
class Event:
    """A change, given to `Workplace.emit` and stored in the transaction that made it. A subclass is one kind."""

    kind: ClassVar[str]
    """Such as "leave.approved"."""
    person: Person | None
    """Whom it is about. Erasing them erases the event."""

    def facts(self) -> Mapping[str, Any]:
        """What a program may want to know, as JSON: ids, dates and amounts, and no names or free text."""
        return {}

    def audit_entry(self) -> str | None:
        return None

    def notices(self) -> Iterable[Notice | Post | Closing]:
        return ()


@dataclass(frozen=True)
class Noted(Event):
    """A line for the audit trail, from a skill that has no events of its own."""

    kind: ClassVar[str] = "note"
    text: str

    def audit_entry(self) -> str:
        return self.text
