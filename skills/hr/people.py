"""Changing someone's manager, terms and employment."""

from datetime import date
from typing import Any

from planner import Ask, Refuse, Text
from planner.text import listing, tr
from skills.core.arguments.types import When
from skills.core.days import describe_days, read_period
from skills.core.people.names import fold
from skills.core.people.pattern import describe_pattern, read_pattern
from skills.core.people.person import Person
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.reading import read_region, why_vague
from skills.core.people.regions.zones import zone_of
from skills.core.policy.values import Days
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.hr.recording import checked_year, for_hr
from skills.leave import store
from skills.leave.refusals import check_period
from skills.leave.wording import day_count
from skills.roster import service
from skills.roster.edits import Detail, Edit, Source

_LONGEST_NAME = 100
_BY_POLICY = ("", "none", "auto", "automatic")


async def set_allowance(
    person: Person, days: Days, at: Workplace, year: int | None = None, since: When | None = None
) -> Text:
    """Change someone's full-year allowance, from a year on, or pro rata from a day."""
    years = at.years(person)
    if since:
        day = _read_day(at, since)
        start = describe_days(at, day)
    else:
        year = checked_year(at, person, year)
        day = years.first_day(year)
        start = Text(years.name(year))
    wording = tr("{person}'s allowance: {days} a year from {year}", person=person, days=day_count(days), year=start)
    is_this_year = not since and day <= at.today <= years.last_day(years.year_of(day))
    return await _apply(at, person, {"allowance": days}, wording, None if is_this_year else day)


async def set_manager(person: Person, manager: Person, at: Workplace) -> Text:
    """Change whom someone reports to. Their waiting requests move too."""
    if manager.has_left(at.now):
        raise Refuse(tr("{person} has left the company.", person=manager))
    wording = tr("{manager} as {person}'s manager and approver", manager=manager, person=person)
    return await _apply(at, person, {"manager": manager.email}, wording)


async def set_work_days(
    person: Person, days: str, at: Workplace, since: When | None = None, allowance: Days | None = None
) -> Text:
    """Change the weekdays that someone works, such as "Mon-Wed" or "Mon-Thu, Fri am", by default from tomorrow."""
    try:
        pattern = read_pattern(days)
    except ValueError:
        question = tr("Which weekdays does {person} work? For example Mon-Wed, or Tue, Thu and Fri.", person=person)
        raise Ask(question) from None
    day = _read_day(at, since) if since else None
    values = {"person": person, "weekdays": describe_pattern(pattern)}
    if day:
        wording = tr("{person}'s working days from {day}: {weekdays}", day=describe_days(at, day), **values)
    else:
        wording = tr("{person}'s working days from tomorrow: {weekdays}", **values)
    details: dict[str, Detail] = {"work_days": pattern}
    if allowance is not None:
        details["allowance"] = allowance
        wording = tr("{change}, with {days} a year", change=wording, days=day_count(allowance))
    return await _apply(at, person, details, wording, day)


async def transfer(
    person: Person,
    at: Workplace,
    team: str | None = None,
    region: str | None = None,
    policy: str | None = None,
    since: When | None = None,
) -> Text:
    """Move someone to another team, region (country or office) or leave policy, by default from tomorrow."""
    details: dict[str, Detail] = {}
    if team:
        details["team"] = await _team_named(at, team)
    if region:
        code = _region_named(region)
        details |= {"region": code, "timezone": zone_of(code) or person.timezone}
    if policy is not None:
        details["policy"] = _policy_named(at, policy)
    if not details:
        raise Ask(tr("To which team, region or policy does {person} move?", person=person))
    return await _apply(at, person, details, None, _read_day(at, since) if since else None)


async def mark_leaver(person: Person, last_day: When, at: Workplace) -> Text:
    """Record that someone leaves the company. Their later leave is cancelled."""
    period = read_period(at, last_day, "nearest")
    if period.start != period.end:
        raise Ask(tr("Which one day is {person}'s last?", person=person))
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
            notes.append(tr("Also left: {days} of {type} leave.", days=policy.measure.describe(earned), type=type))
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
    return await _apply(at, person, {"end_date": None, "suspended": False}, wording)


async def set_start_date(person: Person, day: When, at: Workplace) -> Text:
    """Set the day on which someone starts. For a leaver, a day after their last is a rehire."""
    period = read_period(at, day, "nearest")
    if period.start != period.end:
        raise Ask(tr("On which one day does {person} start?", person=person))
    values = {"person": person, "day": describe_days(at, period.start)}
    if person.end_date and period.start > person.end_date:
        wording = tr("{person} is rehired from {day}", **values)
    else:
        wording = tr("{person}'s first day: {day}", **values)
    return await _apply(at, person, {"start_date": period.start}, wording)


async def _apply(
    at: Workplace, person: Person, details: dict[str, Any], wording: Text | None, since: date | None = None
) -> Text:
    """With no `wording`, the card lists the changes."""
    applied = await service.apply(at, Source.CHAT, [Edit(person.id, details, since, wording=wording)])
    if not wording and not applied.changed:
        raise Refuse(tr("That is what {person}'s record says already.", person=person))
    said = wording or Text(person.name, ": ", applied.changed[0].describe())
    return for_hr([said, *applied.effects], person)


def _read_day(at: Workplace, when: str) -> date:
    """A month stands for its first day."""
    period = read_period(at, when.strip().removeprefix("from "), "nearest")
    check_period(at, Period(period.spans))
    return period.start


async def _team_named(at: Workplace, text: str) -> str:
    """As the roster spells it, if it has that team."""
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME or not fold(name):
        raise Ask(tr("What is the team called?"))
    return next((team for team in await at.roster.teams() if fold(team) == fold(name)), name)


def _region_named(text: str) -> str:
    try:
        code = read_region(text[:_LONGEST_NAME])
    except ValueError as error:
        raise Ask(tr("I can't place that: {why}.", why=error.args[0]), about=text) from None
    if is_vague(code):
        raise Ask(tr("I can't place that: {why}.", why=why_vague(code)), about=text)
    return code


def _policy_named(at: Workplace, text: str) -> str:
    name = text.strip().lower().removesuffix(" policy")
    if name in at.policies.file.policies:
        return name
    if name in _BY_POLICY:
        return ""
    raise Ask(tr("Which policy: {names}?", names=listing(at.policies.file.policies, "or")), about=text)
