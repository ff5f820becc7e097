"""The calendar feed: names and "away", and public holidays, behind a personal token that can be revoked."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import ClassVar, NamedTuple

import sqlalchemy as sa

from planner import Ask, Option, Refuse, Text
from planner.text import lines, listing, tr
from skills.core.arguments import lookup
from skills.core.events import Event
from skills.core.notices import Notice
from skills.core.people.calendar import Calendar, PublicHoliday
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave.absence import absences, working_from_home
from skills.leave.calendars.entries import Entry, entries_of, new_event, written
from skills.leave.tables import feeds

_LOOKS_BACK = timedelta(92)
_LOOKS_AHEAD = timedelta(731)


@dataclass(frozen=True)
class CalendarLinkMade(Event):
    """The link is a secret, so it is in the notice alone."""

    kind: ClassVar[str] = "calendar_link.made"
    person: Person
    link: str = field(repr=False)

    def audit_entry(self) -> Text:
        return tr("Made a new calendar link")

    def notices(self) -> Iterator[Notice]:
        advice = tr("Subscribe to this address in your calendar, and keep it to yourself:")
        yield Notice(self.person, lines([advice, self.link]))


@dataclass(frozen=True)
class CalendarLinkRevoked(Event):
    kind: ClassVar[str] = "calendar_link.revoked"

    def audit_entry(self) -> Text:
        return tr("Revoked their calendar link")


def calendar_link_function(public_url: str | None) -> Callable[..., Awaitable[str]]:
    """`leave.calendar_link`, for a server that calendar services reach at this address, if they can."""

    async def calendar_link(at: Workplace, revoke: bool = False, team: str | None = None) -> str:
        """Get a new link for subscribing to the who's-away calendar, perhaps of one team, or revoke it."""
        name = await _team_named(at, team) if team else ""
        if revoke:
            return await _revoke_links(at, name)
        return await _make_link(at, public_url, name)

    return calendar_link


async def _team_named(at: Workplace, text: str) -> str:
    teams = {person.team for person in await lookup.team(text, at)}
    if len(teams) != 1 or "" in teams:
        names = sorted(await at.roster.teams())
        question = tr("Which team: {teams}?", teams=listing(names, "or", 12))
        raise Ask(question, about=text, options=[Option(name, name) for name in names])
    return teams.pop()


async def _revoke_links(at: Workplace, team: str) -> Text:
    """With no team, all of the caller's."""
    theirs = feeds.delete().where(feeds.c.person_id == at.caller.id)
    await at.db.run(theirs.where(feeds.c.team == team) if team else theirs)
    at.emit(CalendarLinkRevoked(at.caller))
    if team:
        return tr("No calendar link for {team}: yours stops working", team=team)
    return tr("No calendar link: yours stops working")


async def _make_link(at: Workplace, public_url: str | None, team: str) -> Text:
    if not public_url:
        refusal = tr(
            "Calendar links are not set up here: a calendar could not reach me. "
            "Ask your admin to set DESKHAND_PUBLIC_URL."
        )
        raise Refuse(refusal)
    token = secrets.token_urlsafe(24)
    await at.db.upsert(feeds, [{"person_id": at.caller.id, "team": team, "token_hash": _hash(token)}])
    at.emit(CalendarLinkMade(at.caller, f"{public_url.rstrip('/')}/calendar/{token}.ics"))
    if team:
        return tr(
            "A new calendar link for {team}, in a direct message to you. Any earlier one for it stops working",
            team=team,
        )
    return tr("A new calendar link, in a direct message to you. Any earlier link stops working")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Subscription(NamedTuple):
    owner: Person
    team: str


async def subscription(at: Workplace, token: str) -> Subscription | None:
    row = await at.db.first(sa.select(feeds).where(feeds.c.token_hash == _hash(token)))
    owner = await at.roster.one(people.c.id == row.person_id) if row else None
    return Subscription(owner, row.team) if row and owner and owner.has_access(at.now) else None


async def calendar(at: Workplace, team: str = "") -> bytes:
    """The caller's feed, or that of a team, from three months back to two years ahead."""
    persons = await at.roster.where(people.c.team == team) if team else await at.roster.circle(at.caller)
    period = Period((Span(at.today - _LOOKS_BACK, at.today + _LOOKS_AHEAD),))
    titled: dict[str, tuple[Text, Entry]] = {}
    for away in await absences(at, period, persons):
        for entry in entries_of(away):
            uid = f"{away.person.id}-{entry.start:%Y%m%d}-{entry.part}"
            if entry.hours:  # A day can have several.
                uid += f"-{away.leaves[0].request}"
            titled[uid] = (tr("{person}: away", person=away.person), entry)
    for person, leaves in await working_from_home(at, period, persons):
        for leave in leaves:
            entry = Entry(leave.start, leave.end, leave.part, leave.hours)
            uid = f"{person.id}-{entry.start:%Y%m%d}-{entry.part}-home"
            titled[uid] = (tr("{person}: working from home", person=person), entry)
    titled |= await _holidays(at, period, persons if team else [at.caller])
    events = [new_event(f"{uid}@deskhand", title, entry, at.now) for uid, (title, entry) in titled.items()]
    for event in events:
        event.add("transp", "TRANSPARENT")
    name = tr("Who is away in {team}", team=team) if team else tr("Who is away")
    return written(events, {"X-WR-CALNAME": str(name)})


async def _holidays(at: Workplace, period: Period, persons: Sequence[Person]) -> dict[str, tuple[Text, Entry]]:
    """Those of the people's regions, each once, with the regions that have it."""
    days = await Calendar.load(at.db, persons)
    regions: dict[tuple[date, PublicHoliday], set[str]] = {}
    for person in {person.calendar: person for person in persons}.values():
        for day, holiday in days.holidays_of(person, period.start, period.end).items():
            regions.setdefault((day, holiday), set()).add(person.terms_on(day).region)
    titled = {}
    for (day, holiday), codes in sorted(regions.items()):
        where = ", ".join(sorted(codes - {""}))
        name = f"{holiday.name} ({where})" if where else holiday.name
        title = tr("Holiday: {name}", name=name)
        titled[f"holiday-{day:%Y%m%d}-{_hash(holiday.name + holiday.part)[:8]}"] = (
            title,
            Entry(day, day, holiday.part),
        )
    return titled
