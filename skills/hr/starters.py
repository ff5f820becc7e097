"""Adding someone to the roster, and changing who they are there."""

from collections.abc import Callable
from typing import Literal

import sqlalchemy as sa

from planner import Ask, Refuse, Text
from planner.text import tr
from skills.core.arguments.places import region_named
from skills.core.arguments.types import When
from skills.core.people.languages import read_language
from skills.core.people.names import fold, search_words
from skills.core.people.pattern import FULL_WEEK
from skills.core.people.person import Person
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.zones import zone_of
from skills.core.people.tables import people
from skills.core.policy.values import Days
from skills.core.workplace import Workplace
from skills.files.tables.cells import read_address, read_timezone
from skills.hr import reading
from skills.hr.recording import apply_edits, for_hr
from skills.roster import service
from skills.roster.edits import Detail, Edit, Source, number_key


async def add_person(
    name: str,
    email: str,
    start: When,
    at: Workplace,
    team: str | None = None,
    manager: Person | None = None,
    region: str | None = None,
    work_days: str | None = None,
    allowance: Days | None = None,
    employee_number: str | None = None,
) -> Text:
    """Add a new starter to the roster. Team and region are by default their manager's."""
    await at.roster.lock_additions()
    if manager and manager.has_left(at.now):
        raise Refuse(tr("{person} has left the company.", person=manager))
    file = at.policies.file
    usual_region = manager.region if manager else "" if is_vague(file.region) else file.region
    code = region_named(region) if region else usual_region
    details = await _identity(at, None, name, email, employee_number) | {
        "start_date": reading.one_day(at, start),
        "team": await reading.team_named(at, team) if team else manager.team if manager else "",
        "manager": manager.email if manager else None,
        "region": code,
        "timezone": zone_of(code) or (manager.timezone if manager else file.timezone),
        "work_days": reading.pattern_in(work_days) if work_days else FULL_WEEK,
        "allowance": allowance,
    }
    applied = await service.apply(at, Source.CHAT, [Edit(0, details)])
    (added,) = applied.added
    person = added.person
    said = [tr("Add {person} ({email}): {details}", person=person, email=person.email, details=added.describe())]
    if manager and code and not region:
        said.append(tr("The region, which sets their public holidays and policy, is {manager}'s.", manager=manager))
    if not manager:
        said.append(tr("They have no manager, so their requests go to HR."))
    return for_hr(said, person)


async def set_details(
    person: Person,
    at: Workplace,
    name: str | None = None,
    email: str | None = None,
    role: Literal["employee", "hr", "admin", "hr admin"] | None = None,
    employee_number: str | None = None,
    timezone: str | None = None,
    language: str | None = None,
) -> Text:
    """Change someone's name, employee number, time zone or language. An address or a role needs the admin role."""
    details = await _identity(at, person, name, email, employee_number)
    if role:
        details["role"] = role
    if timezone:
        details["timezone"] = _read(read_timezone, timezone)
    if language:
        details["language"] = _read(read_language, language)
    if not details:
        raise Refuse(tr("That gives nothing to change for {person}.", person=person))
    return await apply_edits(at, [person], [Edit(person.id, details)])


async def _identity(
    at: Workplace, owner: Person | None, name: str | None, email: str | None, number: str | None
) -> dict[str, Detail]:
    """Those of the three that are given. An address or a number that someone else has is refused."""
    details: dict[str, Detail] = {}
    if name is not None:
        name = " ".join(name.split())
        if len(name) > reading.LONGEST_NAME or not fold(name):
            raise Ask(tr("What is their full name?"), parameter="name")
        details |= {"name": name, "words": search_words(name)}
    if email is not None:
        details["email"] = address = _read(read_address, email)
        await _check_free(at, owner, people.c.email == address, address)
    if number:
        details["employee_number"] = number = number.strip()[: reading.LONGEST_NAME]
        stored_key = sa.func.ltrim(sa.func.lower(people.c.employee_number), "0")
        await _check_free(at, owner, stored_key == number_key(number), number)
    return details


async def _check_free(at: Workplace, owner: Person | None, has_it: sa.ColumnElement[bool], value: str) -> None:
    for other in await at.roster.where(has_it, leavers=True):
        if owner and other.id == owner.id:
            continue
        if other.end_date and not owner:
            raise Refuse(tr("{value} is {person}'s, a leaver. To rehire, set a start date.", value=value, person=other))
        raise Refuse(tr("{person} has {value} already.", person=other, value=value))


def _read(reader: Callable[[str], str], text: str) -> str:
    try:
        return reader(text.strip())
    except ValueError as error:
        raise Ask(tr('I can\'t use "{value}": {fix}.', value=text[:80], fix=error.args[0]), about=text) from None
