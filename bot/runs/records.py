"""A run as SQL holds it: whose it is, where it was asked, and whether its card is live."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

import sqlalchemy as sa
from pydantic import ValidationError

from bot.runs.outbox import Address
from bot.runs.tables import outbox, runs
from planner import Run
from planner.pacing import aside
from planner.run import Outcome
from skills import Person
from skills.core.storage.database import Row, Session

FORMAT = 1
"""Raise this when a card made by an earlier release could no longer be run safely. Such a card then expires."""
CARD_LIFE = timedelta(days=1)
MAIN = "main"
"""Names the conversation in a person's direct messages, outside any thread."""
_IN_CHANNEL = "#here"
_BY_ID = sa.select(runs).where(runs.c.id == sa.bindparam("id"))

RunState = Literal["live", "applying", "closed"]


@dataclass(frozen=True)
class Origin:
    """Where a request was made. `thread` names its conversation."""

    kind: Literal["direct", "channel", "elsewhere", "terminal", "automation"]
    thread: str
    channel: str | None = None
    under: str | None = None
    """The message that replies go under."""
    shared: bool = False
    """The channel is shared with another company."""
    remembered: bool = True
    automation: str | None = None
    """The id of the one that is running. Its reply belongs to no conversation, so no typed "yes" can confirm it."""
    is_wanted: bool = False
    """The automation's owner has asked for this run."""

    @property
    def is_public(self) -> bool:
        """Whether other people read what is said here."""
        return self.kind == "channel"

    @property
    def uses_outbox(self) -> bool:
        """If not, whoever made the request is waiting for its record, and draws the reply."""
        return self.kind != "terminal"

    @property
    def is_rate_limited(self) -> bool:
        return self.kind != "terminal"

    @property
    def follows_main(self) -> bool:
        """Whether it carries on from the person's direct messages, outside any thread."""
        return self.kind == "elsewhere" or (self.kind == "direct" and not self.under)

    @property
    def replies_in_main(self) -> bool:
        return self.follows_main or self.is_public

    def here(self, person_id: int) -> Address:
        return Address(None if self.is_public else person_id, self.channel, self.under)

    def private(self, person_id: int) -> Address:
        return self.here(person_id) if self.kind == "direct" else Address(person_id)


@dataclass(frozen=True)
class Request:
    id: str
    caller: Person
    origin: Origin
    asked: datetime
    received: float = float("inf")
    """On the real clock. A "yes" that arrived before a card was made does not confirm it."""
    overheard: bool = False
    """It is a reply in a channel's thread that does not mention the bot."""

    @property
    def remark_id(self) -> str:
        """The outbox id of what is said to it outside any run."""
        return f"{self.id}#told"


@dataclass
class Record:
    id: str
    person_id: int
    origin: Origin
    asked: datetime
    run: Run
    card: int = 0

    @classmethod
    def of(cls, request: Request, run: Run) -> "Record":
        return cls(request.id, request.caller.id, request.origin, request.asked, run)

    @property
    def message(self) -> str:
        """The outbox id of the run's current reply."""
        return card_id(self.id, self.card)

    @property
    def channel_message(self) -> str:
        """The outbox id of what is said in the channel where it was asked."""
        return channel_message_id(self.id)

    @property
    def channel_answer(self) -> str | None:
        """The answer, if it was asked for in a channel whose readers may all see it."""
        return self.run.public_answer if self.origin.is_public and not self.origin.shared else None

    @property
    def is_silent(self) -> bool:
        """An automation that had nothing to do, or only wrote in the chat, does not also say so each time."""
        run = self.run
        if not self.origin.automation or self.origin.is_wanted or self.card or run.answer:
            return False
        only_wrote = all(step.function in ("chat.send", "chat.post") for step in run.steps if step.effect)
        return only_wrote and run.outcome in ("answered", "done")

    def end(self, outcome: Outcome, answer: str) -> None:
        """End the run without the steps that were only planned."""
        self.run.outcome = outcome
        self.run.answer = answer
        self.run.steps = [step for step in self.run.steps if step.status != "planned"]

    @classmethod
    def read(cls, row: Row) -> "Record | None":
        """None if its text has been purged, or this release cannot run it."""
        try:
            run = Run.model_validate(row.run if row.format == FORMAT else None)
        except ValidationError:
            return None
        return cls(row.id, row.person_id, Origin(**row.origin), datetime.fromtimestamp(row.asked, UTC), run, row.card)

    async def write(self, db: Session, now: datetime, state: RunState, claimed_by: str | None = None) -> None:
        run = self.run
        origin = self.origin
        # Only a run that can go on needs what it would go on from.
        left_out = {"history", "journal", "variables"} if state == "closed" else None
        if left_out and run.asking:
            left_out.remove("variables")
        skills = {step.function.partition(".")[0] for step in run.steps}
        row = {
            "id": self.id,
            "person_id": self.person_id,
            "state": state,
            "card": self.card,
            "claimed_by": claimed_by,
            "thread": origin.thread,
            "main": origin.replies_in_main and not self.channel_answer,
            "origin": vars(origin),
            "asked": self.asked.timestamp(),
            "expires": (now + CARD_LIFE).timestamp(),
            "saved": time.time(),
            "day": self.asked.astimezone(UTC).date(),
            "outcome": run.outcome,
            "skills": "+".join(sorted(skills - {"people"} or skills)),
            "model_calls": run.usage.model_calls,
            "format": FORMAT,
            "run": await aside(run.answer.count("\n"), run.model_dump, mode="json", exclude=left_out),
        }
        await db.upsert(runs, [row])


def card_id(run_id: str, card: int) -> str:
    """The outbox id of one of a run's cards, which its buttons also carry."""
    return f"{run_id}#{card}"


def channel_message_id(run_id: str) -> str:
    return run_id + _IN_CHANNEL


def split_card_id(id: str) -> tuple[str, int]:
    run_id, _, card = id.rpartition("#")
    return run_id, int(card)


async def get(db: Session, id: str) -> Row | None:
    return await db.first(_BY_ID, {"id": id})


async def offering(db: Session, id: str, caller: Person | None, now: datetime) -> Record | None:
    """The caller's own run, while its buttons still work."""
    row = await get(db, id)
    is_live = row and caller and row.person_id == caller.id and row.expires >= now.timestamp()
    return Record.read(row) if row and is_live else None


def conversation(person_id: int, origin: Origin) -> sa.ColumnElement[bool]:
    """The runs that a message from here follows on from."""
    here = runs.c.thread == origin.thread
    if origin.follows_main:
        here = sa.or_(here, runs.c.main)
    return sa.and_(runs.c.person_id == person_id, here)


async def has_asked_since(db: Session, person_id: int, origin: Origin, since: float) -> bool:
    query = sa.select(runs.c.id).where(conversation(person_id, origin), runs.c.asked > since)
    return await db.first(query.limit(1)) is not None


async def answered_in_channel(db: Session, message: Row) -> Row | None:
    """The run whose answer this outbox row holds. None if it holds only a status or a pointer, or is out of date."""
    run_id = message.id.removesuffix(_IN_CHANNEL)
    up_to_date = sa.exists().where(outbox.c.number == message.number, outbox.c.version == message.version)
    return await db.first(sa.select(runs).where(runs.c.id == run_id, ~runs.c.main, up_to_date))


async def thread_of(db: Session, channel: str, stamp: str) -> str:
    """The conversation of a thread. One under the bot's own reply belongs to the request that it answered."""
    query = sa.select(runs.c.thread).join(outbox, outbox.c.run_id == runs.c.id)
    return await db.scalar(query.where(outbox.c.stamp == stamp, outbox.c.channel == channel)) or f"{channel}:{stamp}"
