"""The file that each person last sent in chat. It is kept until it is imported, or for a day."""

import base64
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from skills.core.people.person import Person
from skills.core.storage.database import Session, metadata

MAX_BYTES = 25_000_000
KEPT_FOR = timedelta(days=1)

uploads = sa.Table(
    "uploads",
    metadata,
    sa.Column("person_id", sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),  # in Base64, so that a backup can hold it
    sa.Column("options", sa.JSON, nullable=False),  # all that have been given for it
    sa.Column("sent", sa.Double, nullable=False),  # on the business clock
)


class Upload(NamedTuple):
    name: str
    content: bytes
    sent: datetime


async def keep(db: Session, sender: Person, upload: Upload) -> None:
    content = base64.b64encode(upload.content).decode()
    row = {"person_id": sender.id, "name": upload.name, "content": content, "sent": upload.sent.timestamp()}
    await db.upsert(uploads, [row | {"options": {}}])


async def latest(db: Session, sender: Person) -> Upload | None:
    row = await db.first(sa.select(uploads).where(uploads.c.person_id == sender.id))
    return Upload(row.name, base64.b64decode(row.content), datetime.fromtimestamp(row.sent, UTC)) if row else None


async def add_options(db: Session, sender: Person, options: Mapping[str, Any]) -> dict[str, Any]:
    """Gives all that their file now has. A new value replaces an old one, and a list is added to."""
    is_theirs = uploads.c.person_id == sender.id
    merged = dict(await db.scalar(sa.select(uploads.c.options).where(is_theirs)) or {})
    for name, value in options.items():
        merged[name] = [*merged.get(name, ()), *value] if isinstance(value, list) else value
    await db.run(uploads.update().where(is_theirs).values(options=merged))
    return merged


async def discard(db: Session, sender: Person) -> None:
    await db.run(uploads.delete().where(uploads.c.person_id == sender.id))


async def discard_old(db: Session, now: datetime) -> None:
    await db.run(uploads.delete().where(uploads.c.sent < (now - KEPT_FOR).timestamp()))
