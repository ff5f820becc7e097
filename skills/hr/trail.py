"""Reading the audit trail."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from planner import Text
from planner.text import lines, text_from_json, tr
from skills.core.arguments.types import When
from skills.core.days import read_period
from skills.core.events import events
from skills.core.people.person import HR, Person
from skills.core.people.tables import people
from skills.core.storage.database import Row
from skills.core.workplace import Workplace
from skills.whitespace import on_one_line

_MOST_ENTRIES = 40


async def audit(at: Workplace, person: Person | None = None, when: When | None = None) -> Text:
    """The audit trail: who changed what, and when."""
    zone = ZoneInfo(at.caller.timezone)
    actor = people.alias()
    subject = people.alias()
    query = (
        sa.select(events.c.at, events.c.entry, actor.c.name.label("actor"), subject.c.name.label("subject"))
        .outerjoin(actor, actor.c.id == events.c.actor_id)
        .outerjoin(subject, subject.c.id == events.c.person_id)
        .where(events.c.entry.is_not(None))
    )
    if person:
        query = query.where(sa.or_(events.c.person_id == person.id, events.c.actor_id == person.id))
    if when:
        period = read_period(at, when, "past")
        start = _midnight(period.start, zone)
        end = _midnight(period.end + timedelta(1), zone)
        query = query.where(events.c.at.between(start, end))
    rows = await at.db.all(query.order_by(events.c.id.desc()).limit(_MOST_ENTRIES + 1))
    shown = [_describe_entry(row, zone) for row in rows[:_MOST_ENTRIES]]
    if not rows:
        shown.append(tr("Nothing was changed."))
    if len(rows) > _MOST_ENTRIES:
        shown.append(tr("There are older entries. Name a person or some dates to see them."))
    return Text.private(lines(shown), [HR], tr("The audit trail is private."))


def _describe_entry(row: Row, zone: ZoneInfo) -> Text:
    moment = datetime.fromtimestamp(row.at, zone)
    values = {
        "day": moment.date(),
        "time": f"{moment:%H:%M}",
        "actor": row.actor or tr("the operator"),
        "entry": on_one_line(text_from_json(row.entry)),
    }
    if row.subject and row.subject != row.actor:
        return tr("{day:dd MMM y} {time}, {actor} for {person}: {entry}", person=row.subject, **values)
    return tr("{day:dd MMM y} {time}, {actor}: {entry}", **values)


def _midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()
