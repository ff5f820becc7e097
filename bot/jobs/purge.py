"""Forgetting old text. Bookings, the audit trail and the ledger stay."""

import time
from datetime import UTC, date, datetime, timedelta

import sqlalchemy as sa

from bot.automations.tables import automations
from bot.ledger.tables import spending
from bot.runs.tables import choices, journal, outbox, runs
from skills.core.storage.database import Database

_SPENDING_KEPT = timedelta(days=40)
"""Longer than the longest budget, which is a month's."""
_IS_OVER = sa.and_(automations.c.event_kind.is_(None), automations.c.due.is_(None), automations.c.paused.is_(None))


async def purge(database: Database, days: int, today: date) -> None:
    before = time.time() - timedelta(days=days).total_seconds()
    long_ago = datetime.combine(today - timedelta(days), datetime.min.time(), UTC).timestamp()
    is_old = sa.and_(runs.c.saved < before, runs.c.run.is_not(None))
    old_runs = sa.select(runs.c.id).where(is_old)
    live_topics = sa.select(outbox.c.topic).where(outbox.c.topic.is_not(None))
    async with database.transaction() as db:
        await db.run(journal.delete().where(journal.c.run_id.in_(old_runs)))
        await db.run(runs.update().where(is_old).values(run=None))
        # A notice keeps its words and its choices for as long as its buttons are live.
        await db.run(outbox.delete().where(outbox.c.created < before, outbox.c.topic.is_(None)))
        await db.run(choices.delete().where(choices.c.created < before, choices.c.topic.not_in(live_topics)))
        await db.run(automations.delete().where(_IS_OVER, automations.c.last_at < long_ago))
        await db.run(spending.delete().where(spending.c.day < today - _SPENDING_KEPT))
