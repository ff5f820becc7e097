"""Who is away, as any colleague may know it."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta

import sqlalchemy as sa

from planner import Refuse, Text
from planner.pacing import in_lists, paced
from planner.text import tr
from skills.core.days import describe_days
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.people.roster import people_where
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave import store
from skills.leave.domain.booking import Half, Leave, each_day, halves, overlapping
from skills.leave.results import Away
from skills.leave.tables import bookings
from skills.leave.wording import amount_of, away_on, dates_of, public_type

_FEW = 200
_MOST_LISTED = 25_000
_NEAR = timedelta(7)
_FAR = timedelta(400)
_IN_PERIOD = sa.and_(bookings.c.end >= sa.bindparam("first"), bookings.c.start <= sa.bindparam("last"))
_BOOKED = sa.select(bookings.c.person_id).where(bookings.c.status == "approved", _IN_PERIOD)
_FIRST_BOOKED = _BOOKED.limit(_MOST_LISTED + 1)
# The status is hidden from the planner of SQLite, which would prefer that index and read everyone's bookings.
_BOOKED_OF = sa.select(bookings.c.person_id).where(
    bookings.c.person_id.in_(sa.bindparam("ids", expanding=True)), bookings.c.status + "" == "approved", _IN_PERIOD
)
_PEOPLE_BOOKED_AS = people_where(
    people.c.id.in_(_BOOKED.where(bookings.c.type.in_(sa.bindparam("types", expanding=True))))
)


async def absences(at: Workplace, period: Period, persons: Collection[Person] | None = None) -> list[Away]:
    """Approved leave that touches the period. Bookings that run on are one absence, to hide a change of type."""
    if persons is None or len(persons) > _FEW:
        persons = await _booked_among(at, period, persons)
    calendar = await Calendar.load(at.db, persons)
    wanted = halves(period.spans)
    # Most absences end within days of the period. Only the others need more of that person's bookings.
    first = period.start - _NEAR
    last = period.end + _NEAR
    leaves = await store.leaves_of(at, persons, first, last, ["approved"])
    found = []
    away_for_longer = []
    async for person in paced(persons):
        theirs = _absences_of(at, calendar, person, leaves[person.id], wanted)
        if theirs and (theirs[-1].back > last or not _works_between(calendar, person, first, theirs[0].start)):
            away_for_longer.append(person)
        else:
            found += theirs
    if away_for_longer:
        leaves = await store.leaves_of(at, away_for_longer, period.start - _FAR, period.end + _FAR, ["approved"])
        async for person in paced(away_for_longer):
            found += _absences_of(at, calendar, person, leaves[person.id], wanted)
    return sorted(found, key=lambda away: (away.start, away.person.name))


async def _booked_among(at: Workplace, period: Period, persons: Collection[Person] | None) -> list[Person]:
    """Refuses more bookings than anyone could read through."""
    days = {"first": period.start, "last": period.end}
    if persons is None:
        rows = list(await at.db.all(_FIRST_BOOKED, days))
    else:
        rows = []
        for ids in in_lists((person.id for person in persons), _FEW):
            rows += await at.db.all(_BOOKED_OF, days | {"ids": ids})
            if len(rows) > _MOST_LISTED:
                break
    if len(rows) > _MOST_LISTED:
        raise Refuse(
            tr(
                "That is over {n} bookings, which is too many to list. Ask about a team or a shorter period.",
                n=_MOST_LISTED,
            )
        )
    booked = await at.roster.by_id(row.person_id for row in rows)
    return [person for person in booked.values() if persons is not None or not person.has_left(at.now)]


def _absences_of(
    at: Workplace, calendar: Calendar, person: Person, leaves: Sequence[Leave], wanted: set[Half]
) -> list[Away]:
    """Join the bookings that have no work between them, and keep the stretches that touch the wanted days."""
    absent = [leave for leave in leaves if not at.policies.is_working(leave.type)]
    for_hours = [_for_hours(at, person, leave) for leave in overlapping(absent, wanted) if leave.hours]
    stretches: list[list[Leave]] = []
    for leave in absent:
        if leave.hours:
            continue
        first_half: Half = (leave.start, "pm" if leave.part == "pm" else "am")
        if stretches and _back_at_work(calendar, person, stretches[-1][-1]) >= first_half:
            stretches[-1].append(leave)
        else:
            stretches.append([leave])
    whole = [_absence(at, calendar, person, stretch) for stretch in stretches if halves(stretch) & wanted]
    return sorted([*whole, *for_hours], key=lambda away: away.start)


def _for_hours(at: Workplace, person: Person, leave: Leave) -> Away:
    details = tr("away for {hours} on {day}", hours=amount_of([leave]), day=dates_of(at, [leave]))
    return Away(person=person, start=leave.start, end=leave.end, back=leave.end, leaves=[leave], details=details)


async def working_from_home(
    at: Workplace, period: Period, persons: Collection[Person] | None = None
) -> list[tuple[Person, list[Leave]]]:
    """Who does in the period, by name, with those days of their bookings."""
    types = [type for type in at.policies.types if at.policies.is_working(type)]
    if not types:
        return []
    if persons is None:
        persons = await at.roster.select(_PEOPLE_BOOKED_AS, first=period.start, last=period.end, types=types)
    wanted = halves(period.spans)
    booked = await store.leaves_of(at, persons, period.start, period.end, ["approved"])
    found = []
    async for person in paced(sorted(persons, key=lambda person: person.name)):
        theirs = [leave for leave in booked[person.id] if leave.type in types]
        within = [piece for leave in theirs for piece in leave.over(halves([leave]) & wanted)]
        if within:
            found.append((person, within))
    return found


def _works_between(calendar: Calendar, person: Person, start: date, before: date) -> bool:
    return any(calendar.works(person, day) for day in each_day(start, before - timedelta(1)))


def _back_at_work(calendar: Calendar, person: Person, leave: Leave) -> Half:
    """The first working half day after the leave."""
    if leave.part == "am" and calendar.worked(person, leave.end) in ("full", "pm"):
        return leave.end, "pm"
    day_after = leave.end + timedelta(1)
    working_days = (day for day in each_day(day_after, day_after + _FAR) if calendar.works(person, day))
    back = next(working_days, day_after)
    return back, "pm" if calendar.worked(person, back) == "pm" else "am"


def _absence(at: Workplace, calendar: Calendar, person: Person, leaves: Sequence[Leave]) -> Away:
    types = {public_type(at, leave.type) for leave in leaves}
    away = away_on(_first_to_last(at, leaves), types.pop() if len(types) == 1 else None)
    back, _ = _back_at_work(calendar, person, leaves[-1])
    if person.end_date and back > person.end_date:
        details = away
    elif back == leaves[-1].end:
        details = tr("{away}, back that afternoon", away=away)
    else:
        details = tr("{away}, back {day}", away=away, day=describe_days(at, back))
    return Away(person=person, start=leaves[0].start, end=leaves[-1].end, back=back, leaves=leaves, details=details)


def _first_to_last(at: Workplace, leaves: Sequence[Leave]) -> Text:
    first = leaves[0]
    last = leaves[-1]
    if first.start == last.end:
        return describe_days(at, first.start, part=first.part if len(leaves) == 1 else "full")
    opening = describe_days(at, first.start, part="pm" if first.part == "pm" else "full")
    closing = describe_days(at, last.end, part="am" if last.part == "am" else "full")
    return tr("{first} to {last}", first=opening, last=closing)
