"""All that the bot says is first a row, written with the change it reports. A row holds a message's latest words."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from bot.runs import layout
from bot.runs.replies import Button, ButtonAction, Buttons, CalendarPart, Reply, paragraphs, reason_field
from bot.runs.tables import choices, outbox
from planner.execution.calls import digest
from planner.pacing import aside, paced
from planner.text import tr
from planner.values import word
from skills.core.notices import Choice, Closing, Invitation, Notice, Post
from skills.core.storage.database import Database, Row, Session

LEASE = 60
_NOTICES_AT_ONCE = 100
_NOTICES_A_SECOND = 20
_CAN_WAIT = {"can_wait": True}

Offered = tuple[Choice, str | None]
"""A button's call, and the topic that keeps it from being purged."""

_earlier = outbox.alias()
_AHEAD = sa.exists().where(
    _earlier.c.lane == outbox.c.lane, _earlier.c.number < outbox.c.number, _earlier.c.due.is_not(None)
)
_DUE = outbox.c.due <= sa.bindparam("now")
_HEADS = sa.select(outbox.c.number).where(_DUE, ~_AHEAD).order_by(outbox.c.due).limit(sa.bindparam("most"))
_LEASE = (
    outbox.update()
    .where(outbox.c.number.in_(sa.bindparam("heads", expanding=True)), _DUE)
    .values(due=sa.bindparam("until"), claimed_by=sa.bindparam("replica"), attempts=outbox.c.attempts + 1)
    .returning(outbox, sa.func.length(sa.cast(outbox.c.reply, sa.Text)).label("size"))
)
_NOTE = outbox.update().where(outbox.c.number == sa.bindparam("which"))
_NEXT_DUE = sa.case(
    (outbox.c.version == sa.bindparam("tried"), sa.bindparam("next_try", type_=sa.Double)),
    else_=sa.bindparam("now", type_=sa.Double),
)
_END_LEASE = _NOTE.values(due=_NEXT_DUE, claimed_by=None)


@dataclass(frozen=True)
class Address:
    """A channel, perhaps a thread in it; or else a person's direct messages."""

    person_id: int | None = None
    channel: str | None = None
    thread: str | None = None

    @property
    def lane(self) -> str:
        return f"person:{self.person_id}" if self.person_id else f"{self.channel}:{self.thread}"


class Outbox:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.changed = asyncio.Event()
        """Set after a commit, to save the sender its poll."""
        insert = database.insert(outbox)
        revised = _revised(insert.excluded.reply, insert.excluded.due)
        self._put = insert.on_conflict_do_update(index_elements=["id"], set_=revised)
        self._say = insert.on_conflict_do_nothing(index_elements=["id"])

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Session]:
        """A transaction that wakes the sender once it has committed."""
        async with self.database.transaction() as db:
            yield db
        self.changed.set()

    async def put(self, db: Session, id: str, to: Address, reply: Reply, run_id: str | None = None) -> None:
        """Say something, or change what the message with this id says."""
        row = await aside(reply.rows, _row, id, to, reply)
        await db.many(self._put, [row | {"run_id": run_id}])

    async def say(self, id: str, to: Address, reply: Reply) -> None:
        """Say something once, however often this is called with its id."""
        await self.database.session().many(self._say, [_row(id, to, reply)])
        self.changed.set()

    async def revise(self, db: Session, id: str, reply: Reply) -> None:
        """Change a message, if there is one, in a way that its reader is not waiting for."""
        await db.run(outbox.update().where(outbox.c.id == id).values(_revised(reply.model_dump() | _CAN_WAIT)))

    async def tidy_later(self, row: Row, channel: str | None, stamp: str) -> None:
        id = f"{row.id}#{stamp}"
        reply = Reply.saying(tr("This is continued below.")).model_copy(update=_CAN_WAIT)
        posted = {"lane": id, "stamps": [stamp], "stamp": stamp}
        await self.database.session().many(self._say, [_row(id, Address(row.person_id, channel), reply) | posted])

    async def post(self, db: Session, messages: Sequence[Notice | Post], closings: Sequence[Closing]) -> None:
        """Queue a skill's notices. The closings apply to earlier transactions' notices."""
        if closings:
            await self._close(db, closings)
        notices = [message for message in messages if isinstance(message, Notice)]
        await self.keep(db, [(choice, notice.topic) for notice in notices for choice in notice.choices])
        rows = [_notice_row(notice) async for notice in paced(notices) if notice.to]
        rows += [_post_row(message) for message in messages if isinstance(message, Post)]
        for place, row in enumerate(rows[_NOTICES_AT_ONCE:]):
            # Spread out, and in lanes of their own, so that no reply waits behind a whole company's notices.
            row |= {"due": row["due"] + place / _NOTICES_A_SECOND, "lane": f"bulk:{row['lane']}"}
        await db.many(outbox.insert(), rows)

    async def _close(self, db: Session, closings: Sequence[Closing]) -> None:
        texts = {closing.topic: closing.text for closing in closings}
        for row in await db.all(sa.select(outbox).where(outbox.c.topic.in_(texts))):
            closed = Reply(**row.reply).closed(texts[row.topic]).model_dump() | _CAN_WAIT
            await db.run(outbox.update().where(outbox.c.id == row.id).values(_revised(closed) | {"topic": None}))

    async def keep(self, db: Session, offered: Sequence[Offered]) -> None:
        """Store what each button calls. A button carries only its row's id."""
        rows = {}
        async for choice, topic in paced(offered):
            id = _choice_id(choice)
            call = {"function": choice.function, "arguments": dict(choice.arguments), "note": choice.note}
            rows[id] = call | {"id": id, "topic": topic, "created": time.time()}
        await db.upsert(choices, list(rows.values()))

    async def kept_choice(self, id: str) -> Row | None:
        return await self.database.session().first(sa.select(choices).where(choices.c.id == id))

    async def said_to(self, id: str, person_id: int) -> Reply | None:
        """The message, if it is still kept, and was for this person or for a channel."""
        is_theirs = sa.or_(outbox.c.person_id == person_id, outbox.c.person_id.is_(None))
        row = await self.database.session().first(sa.select(outbox.c.reply).where(outbox.c.id == id, is_theirs))
        return Reply(**row.reply) if row else None

    async def notice_at(self, channel: str, stamp: str) -> Reply | None:
        """The notice that was posted there, while its buttons are live."""
        posted = (outbox.c.channel == channel, outbox.c.stamp == stamp, outbox.c.topic.is_not(None))
        row = await self.database.session().first(sa.select(outbox.c.reply).where(*posted))
        return Reply(**row.reply) if row else None

    async def claim(self, replica: str, most: int) -> Sequence[Row]:
        """Lease the first waiting message of each lane."""
        if not most:
            return []
        now = time.time()
        db = self.database.session()
        heads = [row.number for row in await db.all(_HEADS, {"now": now, "most": most})]
        if not heads:
            return []
        return await db.all(_LEASE, {"heads": heads, "now": now, "until": now + LEASE, "replica": replica})

    async def is_sending(self) -> bool:
        """Whether any message is on its way, or waits for its first try."""
        on_its_way = sa.or_(outbox.c.attempts == 0, outbox.c.claimed_by.is_not(None))
        unsent = sa.select(outbox.c.id).where(outbox.c.due.is_not(None), on_its_way)
        return await self.database.session().first(unsent.limit(1)) is not None

    async def progress(self, row: Row, channel: str | None, stamps: Sequence[str]) -> None:
        """Note what has been posted. The lease goes on."""
        await self.database.session().run(_NOTE, _posted(row, channel, stamps) | {"due": time.time() + LEASE})

    async def sent(self, row: Row, channel: str | None, stamps: Sequence[str]) -> None:
        await self._end_lease(row, _posted(row, channel, stamps) | {"attempts": 0, "next_try": None})

    async def put_off(self, row: Row, channel: str | None, stamps: Sequence[str], seconds: float, lane: str) -> None:
        await self._end_lease(row, _posted(row, channel, stamps) | {"lane": lane, "next_try": time.time() + seconds})

    async def _end_lease(self, row: Row, values: dict[str, Any]) -> None:
        """If it has new words by now, they are tried at once."""
        await self.database.session().run(_END_LEASE, values | {"tried": row.version, "now": time.time()})

    async def release(self, replica: str, but: Collection[int] = ()) -> None:
        """End a replica's leases, but for the messages with these numbers."""
        held = sa.and_(outbox.c.due.is_not(None), outbox.c.claimed_by == replica)
        update = outbox.update().where(held, outbox.c.number.not_in(but))
        await self.database.session().run(update.values(due=time.time(), claimed_by=None))
        self.changed.set()


def _posted(row: Row, channel: str | None, stamps: Sequence[str]) -> dict[str, Any]:
    return {"which": row.number, "channel": channel, "stamps": list(stamps), "stamp": stamps[-1] if stamps else None}


def button_for(choice: Choice, action: ButtonAction = "choice") -> Button:
    """It works once `Outbox.keep` has stored the choice."""
    return Button(label=choice.label, action=action, value=_choice_id(choice), style=choice.style)


def _choice_id(choice: Choice) -> str:
    return digest(choice.function, choice.arguments, choice.note)


def _notice_row(notice: Notice) -> dict[str, Any]:
    id = uuid4().hex
    if isinstance(notice, Invitation):
        return _invitation_row(id, notice)
    topic = notice.topic
    blocks = layout.short(word(notice.text).read_by(notice.to.counts_as), id)
    if any(choice.note for choice in notice.choices):
        blocks.append(reason_field())
    if notice.choices:
        blocks.append(Buttons(buttons=[button_for(choice) for choice in notice.choices]))
        topic = topic or id
    return _row(id, Address(notice.to.id), Reply(blocks=blocks)) | {"topic": topic}


def _post_row(post: Post) -> dict[str, Any]:
    id = uuid4().hex
    reply = Reply(blocks=layout.short(word(post.text).read_by(()), id))
    return _row(id, Address(channel=post.channel), reply) | {"topic": None}


def _invitation_row(id: str, invitation: Invitation) -> dict[str, Any]:
    """It has a lane of its own, so that a mail server that is down holds up no direct message."""
    calendar = CalendarPart(method=invitation.method, text=invitation.calendar)
    reply = Reply(heading=invitation.subject, blocks=paragraphs([invitation.text]), invitation=calendar)
    return _row(id, Address(invitation.to.id), reply) | {"topic": None, "lane": f"email:{invitation.to.id}"}


def _row(id: str, to: Address, reply: Reply) -> dict[str, Any]:
    now = time.time()
    fresh = {"version": 1, "stamps": [], "attempts": 0, "due": now, "created": now}
    return {"id": id, "lane": to.lane, "reply": reply.model_dump(), **vars(to), **fresh}


def _revised(reply: Any, now: Any = None) -> dict[str, Any]:
    """One that is waiting to be tried again is due at once, and one that is on its way keeps its lease."""
    now = time.time() if now is None else now
    due = sa.case((outbox.c.claimed_by.is_(None), now), else_=sa.func.coalesce(outbox.c.due, now))
    return {"reply": reply, "version": outbox.c.version + 1, "due": due}
