"""The functions that look at a group day by day: its calendar, and the days on which all are in."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from pydantic import Field

from planner import Ask, Refuse, Result, Results, Text
from planner.text import Cell, lines, listing, tr, tr_plural
from skills.core.arguments.types import When, Who
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.people.tables import people as roster
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers
from skills.leave.attendance import ON_LEAVE, Attendance, Mark
from skills.leave.domain.booking import Leave, days_in, each_day
from skills.leave.grid import draw, monday_of
from skills.leave.periods import read_lookup_period

_MOST_DAYS = 186
_MOST_DAYS_DRAWN = 93
_MOST_DRAWN = 30
_MOST_NAMED = 8
_NEXT_BEST = 3
_PRESENT = (Mark.AT_WORK, Mark.AT_HOME)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Day(Result):
    day: date
    weekday: str
    at_work: int
    away: list[Person]
    """On approved leave, for all or a part of it."""
    on_public_holiday: list[Person]
    at_home: list[Person]
    dated: Text = Field(exclude=True)

    def wording(self) -> Text:
        if not self.away:
            return self.dated
        return tr("{day} (away: {names})", day=self.dated, names=_names(self.away))

    def cells(self) -> Mapping[str, Cell]:
        return {
            tr("Day"): self.day,
            tr("At work"): self.at_work,
            tr("Away"): _names(self.away),
            tr("Public holiday"): _names(self.on_public_holiday),
        }


async def calendar(at: Workplace, when: When | None = None, people: Who | None = None) -> list[Day]:
    """A team calendar of people by days, with how many are in on each. By default the user's team, for two weeks."""
    persons = await _own_team(at) if people is None else people
    days = _read_days(at, when, persons) if when else _two_weeks(at)
    attendance = await Attendance.load(at, persons, days[0], days[-1])
    found = [_day(at, attendance, persons, day) for day in days]
    drawn = days[:_MOST_DAYS_DRAWN]
    picture = draw(at, attendance, persons, drawn, _MOST_DRAWN)
    requests = await _visible_requests(at, attendance, persons)
    if requests:
        picture = Text.private(draw(at, attendance.with_requests(requests), persons, drawn, _MOST_DRAWN), (), picture)
    heading = tr("Calendar, {dates}:", dates=describe_days(at, drawn[0], drawn[-1]))
    return Results([day for day in found if day.at_work or day.away], lines([heading, picture]))


async def common_days(people: Who, when: When, at: Workplace) -> list[Day]:
    """The days on which all these people work, with nobody away: for an offsite, a meeting or a workshop."""
    if at.caller not in people and any(person.manager_id == at.caller.id for person in people):
        people = [at.caller, *people]  # A manager who gathers their team comes too.
    days = _read_days(at, when, people)
    days = [day for day in days if day >= at.today] or days
    employed = [person for person in people if person.is_employed_between(days[0], days[-1])]
    attendance = await Attendance.load(at, employed, days[0], days[-1])
    attendance = attendance.with_requests(await _visible_requests(at, attendance, employed))
    missing = {day: [person for person in employed if attendance.mark(person, day) not in _PRESENT] for day in days}
    found = [_day(at, attendance, employed, day) for day in days if employed and not missing[day]]
    values = {"names": _names(employed), "dates": describe_days(at, days[0], days[-1])}
    if found:
        heading = tr_plural(
            "{names} are all at work on {n} day of {dates}:",
            "{names} are all at work on {n} days of {dates}:",
            len(found),
            **values,
        )
        said = [heading, listing(day.dated for day in found)]
    else:
        said = [tr("On no day of {dates} are {names} all at work.", **values), *_next_best(at, missing, employed)]
    absent = [person for person in people if person not in employed]
    caveat = tr("I left out {names}, not with the company then.", names=_names(absent)) if absent else None
    return Results(found, lines(said), caveat=caveat)


async def _own_team(at: Workplace) -> list[Person]:
    """The caller, and then their reports, or else their department, or else their manager's other reports."""
    caller = at.caller
    colleagues = await at.roster.reports(caller)
    if not colleagues and caller.team:
        colleagues = await at.roster.where(roster.c.team == caller.team)
    if not colleagues and caller.manager_id:
        colleagues = await at.roster.where(roster.c.manager_id == caller.manager_id)
    return [caller, *(person for person in colleagues if person.id != caller.id)]


def _two_weeks(at: Workplace) -> list[date]:
    """From a Saturday on, the coming two."""
    monday = monday_of(at.today + timedelta(2))
    return list(each_day(min(monday, at.today), monday + timedelta(13)))


def _read_days(at: Workplace, when: str, persons: Sequence[Person]) -> list[date]:
    if not persons:
        raise Ask(tr("That leaves nobody. Who is it for?"), parameter="people")
    days = sorted(set(days_in(read_lookup_period(at, when).spans)))
    if len(days) > _MOST_DAYS:
        raise Refuse(tr("Please ask about six months or less at a time."))
    return days


async def _visible_requests(at: Workplace, attendance: Attendance, persons: Sequence[Person]) -> list[Leave]:
    askers = [person for person in persons if attendance.pending.get(person.id)]
    if not askers:
        return []
    approvers = await Approvers.load(at, askers)
    return [leave for person in askers if approvers.sees(person) for leave in attendance.pending[person.id]]


def _day(at: Workplace, attendance: Attendance, persons: Sequence[Person], day: date) -> Day:
    marks = [(person, attendance.mark(person, day)) for person in persons]
    return Day(
        day=day,
        weekday=_WEEKDAYS[day.weekday()],
        at_work=sum(mark in _PRESENT for _, mark in marks),
        away=[person for person, mark in marks if mark in ON_LEAVE],
        on_public_holiday=[person for person, mark in marks if mark is Mark.HOLIDAY],
        at_home=[person for person, mark in marks if mark is Mark.AT_HOME],
        dated=describe_days(at, day),
    )


def _next_best(at: Workplace, missing: Mapping[date, Sequence[Person]], persons: Sequence[Person]) -> list[Text]:
    days = sorted((day for day in missing if len(missing[day]) < len(persons)), key=lambda day: len(missing[day]))
    return [
        tr("{day} lacks only {names}.", day=describe_days(at, day), names=_names(missing[day]))
        for day in days[:_NEXT_BEST]
    ]


def _names(persons: Sequence[Person]) -> Text:
    return listing((person.name for person in persons), most=_MOST_NAMED)
