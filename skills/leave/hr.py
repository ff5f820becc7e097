"""What only HR can do."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import Field

from planner import Ask, Refuse, Results, Text
from planner.text import count, lines, listing
from skills.arguments import When
from skills.dates import Span
from skills.leave import cancelling, filing, notices, store
from skills.leave.actions import prepare
from skills.leave.booking import each_day, halves, overlapping
from skills.leave.policy import Days, Policy
from skills.leave.recount import recount
from skills.leave.skill import hr
from skills.leave.tables import adjustments
from skills.leave.wording import Booking, report
from skills.people.calendar import Calendar
from skills.people.pattern import read_pattern
from skills.people.person import HR, Person
from skills.people.tables import audit as trail
from skills.people.tables import holidays, people
from skills.workplace import Workplace

action = hr.action(transactional=True, roles=[HR])
_AUDIT_LINES = 40
_LISTED = 25


def _done(at: Workplace, person: Person | None, effect: str, notes: Sequence[str] = ()) -> Text:
    """Audit the change, tell the person, and word it for HR and for them."""
    at.audit(person, effect)
    if person and person.id != at.caller.id and not person.has_left(at.now):
        at.notify(person, f"A change by {at.caller}. {effect}")
    more = [f"And {len(notes) - _LISTED} more."] if len(notes) > _LISTED else []
    text = lines([effect, *notes[:_LISTED], *more]).full
    return Text.private(text, [HR, *([person.key] if person else [])], "A change made by HR.")


def _year(at: Workplace, year: int | None) -> int:
    if year and abs(year - at.today.year) > filing.MAX_YEARS_AWAY:
        raise Refuse(f"{year} is more than {filing.MAX_YEARS_AWAY} years away.")
    return year or at.config(Policy).year_of(at.today)


def _reason(reason: str | None) -> str:
    if checked := filing.check_reason(reason):
        return checked
    raise Ask("What is the reason for the change?")


async def _change(at: Workplace, person: Person, **values: object) -> Person:
    await at.db.run(people.update().where(people.c.id == person.id).values(values))
    return person.model_copy(update=values)


@action
async def adjust(
    person: Person,
    days: Annotated[Decimal, Field(ge=-366, le=366, decimal_places=2)],
    reason: str,
    at: Workplace,
    year: int | None = None,
) -> Text:
    """Add days to a leave balance, or deduct them with a negative number."""
    await at.roster.lock([person])
    year, reason = _year(at, year), _reason(reason)
    row = {"person_id": person.id, "year": year, "kind": "manual", "days": days, "reason": f"Adjustment: {reason}"}
    await at.db.run(adjustments.insert().values(row))
    change = f"{count(abs(days), 'day')} {'added to' if days > 0 else 'taken from'}"
    return _done(at, person, f"{change} {person}'s balance for {at.config(Policy).year_name(year)}: {reason}")


@action
async def set_allowance(person: Person, days: Days, at: Workplace, year: int | None = None) -> Text:
    """Change someone's full-year allowance, from a year on."""
    await at.roster.lock([person])
    await store.set_allowances(at, [(person, days)], year := _year(at, year))
    return _done(
        at, person, f"{person}'s allowance: {count(days, 'day')} a year from {at.config(Policy).year_name(year)}"
    )


@action
async def set_manager(person: Person, manager: Person, at: Workplace) -> Text:
    """Change whom someone reports to. Their waiting requests move too."""
    await at.roster.lock([person, manager])
    if manager.has_left(at.now):
        raise Refuse(f"{manager} has left the company.")
    above: Person | None = manager
    seen = set()
    while above and above.id not in seen:
        if above.id == person.id:
            raise Refuse(f"That would make {person} report to themselves.")
        seen.add(above.id)
        above = (await at.roster.by_id([above.manager_id])).get(above.manager_id or 0)
    await _change(at, person, manager_id=manager.id)
    await notices.follow_up(at)
    return _done(at, person, f"{manager} as {person}'s manager and approver")


@action
async def set_work_days(person: Person, days: str, at: Workplace) -> Text:
    """Change the weekdays that someone works, such as "Mon-Wed", from tomorrow."""
    try:
        pattern = read_pattern(days)
    except ValueError:
        raise Ask(f"Which weekdays does {person} work? For example Mon-Wed, or Tue, Thu and Fri.") from None
    notes = await recount(at, [await _change(at, person, work_days=pattern)])
    return _done(at, person, f"{person}'s working days from tomorrow: {pattern}", notes)


@action
async def mark_leaver(person: Person, last_day: When, at: Workplace) -> Text:
    """Record that someone leaves the company. Their later leave is cancelled."""
    approvers, persons = await prepare(at, [person])
    period = at.period(last_day, "nearest")
    if period.start != period.end:
        raise Ask(f"Which one day is {person}'s last?")
    if person.start_date and period.end < person.start_date:
        raise Refuse(f"{person} starts on {at.dates(person.start_date)}, after that day.")
    later = (await store.leaves_of(at, [person], after := period.end + timedelta(1)))[person.id]
    cancelled = await cancelling.withdraw(approvers, persons, [(one, halves([Span(after, one.end)])) for one in later])
    person, policy = await _change(at, person, end_date=period.end), at.config(Policy)
    await notices.follow_up(at)
    account = (await store.accounts(at, [person], period.end))[person.id]
    notes = [f"Final balance: {count(account.statement(policy.year_of(period.end), period.end).left, 'day')}."]
    if cancelled:
        notes.append(report(approvers, persons, cancelled, reasons=False).text)
    if reports := await at.roster.reports(person):
        notes.append(f"After that, requests from {listing(map(str, reports), most=8)} go to the next manager up.")
    return _done(at, person, f"{person}'s last day: {at.dates(period.end)}", notes)


@action
async def correct(person: Person, when: When, reason: str, at: Workplace, type: str | None = None) -> list[Booking]:
    """Correct past leave: make those days the given type, or with no type, days worked."""
    approvers, persons = await prepare(at, [person])
    calendar, reason = await Calendar.load(at.db, [person]), _reason(reason)
    filing.check_period(at, period := at.period(when, "past", calendar, person))
    if period.end > person.day_at(at.now):
        raise Refuse("A correction is for days up to today. For later days, book, move or cancel the leave.")
    covered = halves(period.spans)
    wrong = overlapping((await store.leaves_of(at, [person], period.start, period.end))[person.id], covered)
    if not wrong and not type:
        raise Refuse(f"{person} has no leave on {at.dates(period.start, period.end)}.")
    cancelled = await cancelling.withdraw(approvers, persons, [(one, covered) for one in wrong])
    wishes = [filing.Wish(person, period, filing.type_named(at, type), reason)] if type else []
    added = (await filing.file(approvers, calendar, wishes, settled=True)).leaves if wishes else []
    at.audit(person, f"Corrected {at.dates(period.start, period.end)}: {reason}")
    found = report(approvers, persons, [*cancelled, *added], reasons=False)
    return Results(found, lines([found.text, Text.private(f"Correction: {reason}", approvers.readers(person))]))


@action
async def add_holiday(when: When, name: str, at: Workplace, region: str | None = None) -> Text:
    """Add a company or public holiday, in one region or in all."""
    return await _holiday(at, when, region, _reason(name))


@action
async def remove_holiday(when: When, at: Workplace, region: str | None = None) -> Text:
    """Make a public holiday a working day, in one region or in all."""
    return await _holiday(at, when, region, None)


async def _holiday(at: Workplace, when: str, region: str | None, name: str | None) -> Text:
    filing.check_period(at, period := at.period(when, "nearest"))
    if any(span.part != "full" for span in period.spans):
        raise Ask("A holiday is a whole day. Which day should it be?")
    everyone = await at.roster.where()
    regions = sorted({person.region for person in everyone})
    chosen = [one for one in regions if not region or region.upper() in (one, *re.split("-", one))]
    if not chosen:
        raise Ask(f"Which region do you mean: {listing(filter(None, regions), 'or')}?")
    persons = [person for person in everyone if person.region in chosen]
    days, calendar = (
        [day for span in period.spans for day in each_day(span.start, span.end)],
        await Calendar.load(at.db, persons),
    )
    rows = [
        {"region": one, "day": day, "kind": "added" if name else "removed", "name": name or ""}
        for one in chosen
        for day in days
        if name or day in calendar.holidays(one, day.year)
    ]
    dates = listing(at.dates(span.start, span.end) for span in period.spans)
    if not rows:
        raise Refuse(f"{dates} is not a holiday there.")
    undone = (holidays.c.region.in_(chosen), holidays.c.day.in_(days), holidays.c.kind != "listed")
    await at.db.run(holidays.delete().where(*undone))
    await at.db.many(holidays.insert(), rows)
    where = listing(dict.fromkeys(str(row["region"]) or "no region" for row in rows))
    effect = f"{dates} as {f'a holiday ({name})' if name else 'a working day'} in {where}"
    return _done(at, None, effect, await recount(at, persons))


@hr.query(roles=[HR])
async def audit(at: Workplace, person: Person | None = None, when: When | None = None) -> Text:
    """The audit trail: who changed what, and when."""
    zone, actor, subject = ZoneInfo(at.caller.timezone), people.alias(), people.alias()
    query = (
        sa.select(trail, actor.c.name.label("actor"), subject.c.name.label("subject"))
        .outerjoin(actor, actor.c.id == trail.c.actor_id)
        .outerjoin(subject, subject.c.id == trail.c.person_id)
    )
    if person:
        query = query.where(sa.or_(trail.c.person_id == person.id, trail.c.actor_id == person.id))
    if when:
        period = at.period(when, "past")
        query = query.where(
            trail.c.at.between(_midnight(period.start, zone), _midnight(period.end + timedelta(1), zone))
        )
    rows = await at.db.all(query.order_by(trail.c.id.desc()).limit(_AUDIT_LINES + 1))
    entries = [
        f"{datetime.fromtimestamp(row.at, UTC).astimezone(zone):%d %b %Y %H:%M}, {row.actor or 'the operator'}"
        f"{f' for {row.subject}' if row.subject and row.subject != row.actor else ''}: {' '.join(row.what.split())}"
        for row in rows[:_AUDIT_LINES]
    ]
    more = ["There are older entries. Name a person or some dates to see them."] if len(rows) > _AUDIT_LINES else []
    return Text.private("\n".join([*entries, *more]) or "Nothing was changed.", [HR], "The audit trail is private.")


def _midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()
