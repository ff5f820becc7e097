"""Which card is live, which one an answer means, and who gets to run it."""

from dataclasses import dataclass

import sqlalchemy as sa

from bot.runs import cards, records
from bot.runs.assent import Assent
from bot.runs.clock import Clock
from bot.runs.outbox import Outbox
from bot.runs.records import Record, Request
from bot.runs.replies import Reply
from bot.runs.tables import runs
from planner.text import tr
from skills.core.storage.database import Row, Session
from skills.core.workplace import Workplace

_LIVE = runs.c.state == "live"


@dataclass(frozen=True)
class Claims:
    outbox: Outbox
    clock: Clock

    async def card_answered_by(self, db: Session, request: Request, said: Assent) -> Row | None:
        """The card that a typed answer is for, unless it could be about something said since."""
        resumed = await db.first(sa.select(runs).where(runs.c.claimed_by == request.id))
        if resumed:
            return resumed
        if said == "ok" and request.origin.is_public:
            return None
        here = records.conversation(request.caller.id, request.origin)
        candidates = sa.select(runs).where(here, sa.or_(_LIVE, _could_also_be_meant(said)))
        latest = await db.first(candidates.order_by(runs.c.saved.desc()).limit(1))
        if latest and latest.state == "live" and latest.saved <= request.received:
            return latest
        return None

    async def card_waits(self, db: Session, request: Request) -> bool:
        """Whether a card in this conversation could still be confirmed."""
        here = records.conversation(request.caller.id, request.origin)
        unexpired = runs.c.expires >= self.clock.now().timestamp()
        return bool(await db.first(sa.select(runs.c.id).where(here, _LIVE, unexpired)))

    async def claim(self, db: Session, request: Request, run_id: str, card: int) -> Record | None:
        """Make the card this request's to run or cancel, or tell the person why it is not."""
        row = await db.first(sa.select(runs).where(runs.c.id == run_id).with_for_update())
        if row and row.claimed_by == request.id:
            return Record.read(row) if row.state == "applying" else None
        record = Record.read(row) if row else None
        take = runs.update().where(runs.c.id == run_id).values(claimed_by=request.id)
        if row and row.person_id != request.caller.id:
            why = tr("Only the person who asked can confirm or cancel that.")
        elif row and (row.state != "live" or row.card != card):
            why = tr("That card has already been confirmed, cancelled or replaced.")
        elif not row or not record or row.expires < self.clock.now().timestamp():
            why = tr("That card has expired. Please ask again.")
            await db.run(take.values(state="closed"))
            await self.outbox.revise(db, records.card_id(run_id, card), _expired(record))
        else:
            await db.run(take.values(state="applying"))
            return record
        await self.outbox.put(db, request.remark_id, request.origin.private(request.caller.id), Reply.saying(why))
        return None

    async def replace_older(self, record: Record, at: Workplace, why: str) -> None:
        await at.roster.lock([at.caller])
        older = records.conversation(record.person_id, record.origin)
        await self.withdraw(at.db, older, why)

    async def withdraw(self, db: Session, which: sa.ColumnElement[bool], why: str, by: str | None = None) -> None:
        """Close the live cards of these runs. `by` is the id of a request to note as having ended them."""
        close = runs.update().where(which, _LIVE).values(state="closed")
        if by:
            close = close.values(claimed_by=by)
        for row in await db.all(close.returning(runs)):
            record = Record.read(row)
            if record:
                await self.outbox.revise(db, record.message, cards.withdrawn(record.run, why))


def _could_also_be_meant(said: Assent) -> sa.ColumnElement[bool]:
    """The runs, other than a live card, that this word could be about."""
    asked = runs.c.outcome == "asked"
    question = sa.and_(asked, runs.c.run["question"].as_string() != "")
    looked_up = sa.and_(runs.c.outcome == "answered", runs.c.claimed_by.is_(None))
    if said == "no":
        return question
    if said == "yes":
        return sa.or_(question, sa.and_(~asked, ~looked_up))
    return sa.true()


def _expired(record: Record | None) -> Reply:
    if record:
        return cards.withdrawn(record.run, tr("Expired."))
    return Reply.saying(tr("This card has expired."))
