"""The events and notices of a transaction, which count only if it commits."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Protocol, get_args

from planner.pacing import aside, paced
from planner.text import Text, text_to_json
from skills.core.events import Event, TriggerKind, events
from skills.core.notices import Closing, Notice, Post
from skills.core.people.person import Person
from skills.core.storage.database import Session


class Postbox(Protocol):
    """Where notices go. The application supplies it."""

    async def post(self, db: Session, notices: Sequence[Notice | Post], closings: Sequence[Closing]) -> None:
        """Queue them inside the transaction. The closings apply to earlier transactions' notices."""


class Pending:
    def __init__(self) -> None:
        self._happened: list[Event | Notice | Closing] = []

    def add(self, item: Event | Notice | Closing) -> None:
        self._happened.append(item)

    @property
    def events(self) -> list[Event]:
        return [item for item in self._happened if isinstance(item, Event)]

    def discard(self) -> None:
        self._happened = []

    async def write(
        self, db: Session, actor: Person, now: datetime, postbox: Postbox | None, can_trigger: bool = True
    ) -> None:
        rows = [_row(event, actor, now, can_trigger) async for event in paced(self.events)]
        await db.many(events.insert(), rows)
        if postbox:
            await postbox.post(db, *await aside(len(self._happened), self._messages))

    def _messages(self) -> tuple[list[Notice | Post], list[Closing]]:
        """A notice whose topic is closed later in the same transaction is not sent at all."""
        messages: list[Notice | Post | Closing] = []
        for item in self._happened:
            messages += item.notices() if isinstance(item, Event) else [item]
        notices = []
        closings: dict[str, Closing] = {}
        for message in reversed(messages):
            if isinstance(message, Closing):
                closings.setdefault(message.topic, message)
            elif isinstance(message, Post) or message.topic not in closings:
                notices.append(message)
        return notices[::-1], list(closings.values())


def _row(event: Event, actor: Person, now: datetime, can_trigger: bool) -> dict[str, Any]:
    entry = event.audit_entry()
    return {
        "at": now.timestamp(),
        "kind": event.kind,
        "actor_id": actor.id or None,
        "person_id": event.person.id if event.person else None,
        "facts": dict(event.facts()),
        "entry": None if entry is None else text_to_json(Text(entry).read_by(())),
        "unseen_since": time.time() if can_trigger and event.kind in get_args(TriggerKind) else None,
    }
