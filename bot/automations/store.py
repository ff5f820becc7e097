"""Reading and writing automations, and working out when each is next due."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Literal
from uuid import uuid4
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import BaseModel, Field

from bot.automations.schedule import Schedule
from bot.automations.tables import automations
from bot.automations.triggers import Trigger
from planner.text import Text, Wording
from skills import Person
from skills.core.people.calendar import Calendar
from skills.core.storage.database import Session

MOST_FOR_A_PERSON = 20
MOST_RUNS_IN_AN_HOUR = 60
MOST_FAILURES = 3
_HALF_A_DAY = timedelta(hours=12)

PauseReason = Literal["asked", "failures", "restored", "left"]
LastOutcome = Literal["done", "answered", "nothing", "card", "failed"]


class Posting(BaseModel):
    channel: str
    timezone: str


class Automation(BaseModel):
    """A row of `automations`."""

    id: str = Field(default_factory=lambda: uuid4().hex)
    person_id: int | None
    name: str
    plan: str
    schedule: Schedule | None = None
    trigger: Trigger | None = None
    posting: Posting | None = None
    paused: PauseReason | None = None
    since: float = Field(default_factory=time.time)
    due: float | None = None
    wanted: str | None = None
    hour: int = 0
    runs_in_hour: int = 0
    failures: int = 0
    last_at: float | None = None
    last_outcome: LastOutcome | None = None
    last_problem: Wording | None = None

    @property
    def is_over(self) -> bool:
        """Its schedule has no time left."""
        return bool(self.schedule) and self.due is None and not self.paused

    def when(self) -> Text:
        start = self.schedule or self.trigger
        assert start
        return start.wording()

    def zone(self, owner: Person | None, now: datetime) -> ZoneInfo:
        if owner:
            return ZoneInfo(str(owner.local(now).tzinfo))
        assert self.posting
        return ZoneInfo(self.posting.timezone)

    def times_after(self, moment: datetime, owner: Person | None, calendar: Calendar, most: int = 1) -> list[datetime]:
        if not self.schedule:
            return []
        works = partial(calendar.works, owner) if owner else lambda day: True
        return self.schedule.after(moment, self.zone(owner, moment), works, most)

    def is_still_due(self, now: datetime, owner: Person | None, calendar: Calendar) -> bool:
        """Its owner's time zone, working days or holidays may have changed since its time was worked out."""
        around_then = datetime.fromtimestamp(self.due or 0, UTC) - _HALF_A_DAY
        return all(due <= now for due in self.times_after(around_then, owner, calendar))

    def plan_next(self, now: datetime, owner: Person | None, calendar: Calendar) -> None:
        self.due = next((due.timestamp() for due in self.times_after(now, owner, calendar)), None)


async def where(db: Session, *conditions: sa.ColumnElement[bool], most: int | None = None) -> list[Automation]:
    """The oldest first."""
    query = sa.select(automations).where(*conditions).order_by(automations.c.since, automations.c.id).limit(most)
    return read(await db.all(query))


def read(rows: Iterable[Any]) -> list[Automation]:
    return [Automation.model_validate(row._asdict()) for row in rows]


async def get(db: Session, id: str) -> Automation | None:
    return next(iter(read(await db.all(sa.select(automations).where(automations.c.id == id)))), None)


async def add(db: Session, added: Iterable[Automation]) -> None:
    rows = [one.model_dump(mode="json") | {"event_kind": one.trigger.kind if one.trigger else None} for one in added]
    await db.many(automations.insert(), rows)


async def change(db: Session, id: str, **values: Any) -> None:
    await db.run(automations.update().where(automations.c.id == id).values(values))


async def pause(db: Session, id: str, reason: PauseReason) -> None:
    await change(db, id, paused=reason, due=None, wanted=None, since=time.time())


async def delete(db: Session, id: str) -> None:
    await db.run(automations.delete().where(automations.c.id == id))
