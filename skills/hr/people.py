"""Changing someone's manager, terms and employment."""

from decimal import Decimal

from planner import Ask, Option, Refuse, Text
from planner.text import listing, tr
from skills.core.arguments.places import region_named
from skills.core.arguments.types import When, Who
from skills.core.days import describe_days, read_period
from skills.core.people.pattern import describe_pattern
from skills.core.people.person import Person
from skills.core.people.regions.zones import zone_of
from skills.core.policy.type_names import type_name
from skills.core.policy.values import Days
from skills.core.workplace import Workplace
from skills.hr import reading
from skills.hr.recording import apply_edits, checked_year, for_hr
from skills.leave import store
from skills.leave.wording import day_count
from skills.roster import service
from skills.roster.edits import Detail, Edit, Source


async def set_allowance(
    person: Who, days: Days, at: Workplace, year: int | None = None, since: When | None = None
) -> Text:
    """Change people's full-year allowance, from a year on, or pro rata from a day."""
    return await apply_edits(at, person, [_new_allowance(at, one, days, year, since) for one in person])


def _new_allowance(at: Workplace, person: Person, days: Decimal, year: int | None, since: str | None) -> Edit:
    years = at.years(person)
    if since:
        day = reading.first_day(at, since)
        start = describe_days(at, day)
    else:
        year = checked_year(at, person, year)
        day = years.first_day(year)
        start = Text(years.name(year))
    wording = tr("{person}'s allowance: {days} a year from {year}", person=person, days=day_count(days), year=start)
    is_this_year = not since and day <= at.today <= years.last_day(years.year_of(day))
    return Edit(person.id, {"allowance": days}, None if is_this_year else day, wording=wording)


async def set_manager(person: Who, manager: Person, at: Workplace) -> Text:
    """Change whom people report to. Their waiting requests move too."""
    if manager.has_left(at.now):
        raise Refuse(tr("{person} has left the company.", person=manager))
    edits = []
    for one in person:
        wording = tr("{manager} as {person}'s manager and approver", manager=manager, person=one)
        edits.append(Edit(one.id, {"manager": manager.email}, wording=wording))
    return await apply_edits(at, person, edits)


async def set_work_days(
    person: Who, days: str, at: Workplace, since: When | None = None, allowance: Days | None = None
) -> Text:
    """Change the weekdays that people work, such as "Mon-Wed" or "Mon-Thu, Fri am", by default from tomorrow."""
    pattern = reading.pattern_in(days)
    day = reading.first_day(at, since) if since else None
    details: dict[str, Detail] = {"work_days": pattern}
    if allowance is not None:
        details["allowance"] = allowance
    edits = []
    for one in person:
        values = {"person": one, "weekdays": describe_pattern(pattern)}
        if day:
            wording = tr("{person}'s working days from {day}: {weekdays}", day=describe_days(at, day), **values)
        else:
            wording = tr("{person}'s working days from tomorrow: {weekdays}", **values)
        if allowance is not None:
            wording = tr("{change}, with {days} a year", change=wording, days=day_count(allowance))
        edits.append(Edit(one.id, details, day, wording=wording))
    return await apply_edits(at, person, edits)


async def transfer(
    person: Who,
    at: Workplace,
    team: str | None = None,
    region: str | None = None,
    policy: str | None = None,
    since: When | None = None,
) -> Text:
    """Move people to another team, region (country or office) or leave policy, by default from tomorrow."""
    details: dict[str, Detail] = {}
    if team:
        details["team"] = await reading.team_named(at, team)
    if region:
        details["region"] = code = region_named(region)
        if zone_of(code):
            details["timezone"] = zone_of(code)
    if policy is not None:
        details["policy"] = reading.policy_named(at, policy)
    if not details:
        question = tr("To which team does {person} move?", person=listing(map(str, person), most=5))
        raise Ask(question, parameter="team", options=[Option(name, name) for name in sorted(await at.roster.teams())])
    day = reading.first_day(at, since) if since else None
    return await apply_edits(at, person, [Edit(one.id, details, day) for one in person])


async def mark_leaver(person: Person, last_day: When, at: Workplace) -> Text:
    """Record that someone leaves the company. Their later leave is cancelled."""
    period = read_period(at, last_day, "nearest")
    if period.start != period.end:
        raise Ask(tr("Which one day is {person}'s last?", person=person), parameter="last_day")
    day = period.end
    if person.start_date and day < person.start_date:
        first_day = describe_days(at, person.start_date)
        raise Refuse(tr("{person} starts on {day}, after that day.", person=person, day=first_day))
    wording = tr("{person}'s last day: {day}", person=person, day=describe_days(at, day))
    applied = await service.apply(at, Source.CHAT, [Edit(person.id, {"end_date": day}, wording=wording)])

    account = await store.account(at, person.model_copy(update={"end_date": day}), day)
    final = account.statement(account.years.year_of(day), day)
    notes = [tr("Final balance: {days}.", days=final.measure.describe(final.left))]
    policy = account.years.policy_on(day)
    for type in (type for type, kind in policy.types.items() if kind.earned):
        earned = account.statement(account.years.year_of(day), day, type).left
        if earned:
            notes.append(
                tr("Also left: {days} of {type} leave.", days=policy.measure.describe(earned), type=type_name(type))
            )
    notes += applied.effects
    reports = await at.roster.reports(person)
    if reports:
        names = listing((colleague.name for colleague in reports), most=8)
        notes.append(tr("After that, requests from {names} go to the next manager up.", names=names))
    return for_hr([wording, *notes], person)


async def reinstate(person: Person, at: Workplace) -> Text:
    """Undo marking a leaver: they stay after all, with their access and the leave that was cancelled."""
    if not person.end_date and not person.suspended:
        raise Refuse(tr("{person} is not marked as a leaver.", person=person))
    wording = tr("{person} stays with the company, and has no last day", person=person)
    if person.suspended:
        wording = tr("{change}. They get back the access that the identity provider switched off", change=wording)
    return await apply_edits(at, [person], [Edit(person.id, {"end_date": None, "suspended": False}, wording=wording)])


async def set_start_date(person: Person, day: When, at: Workplace) -> Text:
    """Set the day on which someone starts. For a leaver, a day after their last is a rehire."""
    start = reading.one_day(at, day)
    values = {"person": person, "day": describe_days(at, start)}
    if person.end_date and start > person.end_date:
        wording = tr("{person} is rehired from {day}", **values)
    else:
        wording = tr("{person}'s first day: {day}", **values)
    return await apply_edits(at, [person], [Edit(person.id, {"start_date": start}, wording=wording)])
