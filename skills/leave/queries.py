"""The functions that look up bookings, absences and holidays."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Any

from planner import PRIVATE, Refuse, Results, Text, as_table
from planner.pacing import aside
from planner.text import lines, listing, tr, tr_plural
from skills.core.arguments.places import region_named
from skills.core.arguments.types import ME, When, Who
from skills.core.days import describe_days
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave import store
from skills.leave.absence import absences, working_from_home
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import halves, overlapping, total
from skills.leave.drafting import Wish, draft, read_leave_period, type_named
from skills.leave.periods import LONGEST, read_lookup_period
from skills.leave.refusals import check_period
from skills.leave.report import report
from skills.leave.results import Away, Booking, Cost, Holiday
from skills.leave.sight import Sight
from skills.leave.wording import dates_of, describe_period, describe_spans

TODAY: Any = "today"
_HOLIDAYS_AHEAD = 4
_MOST_IN_LINES = 8
"""More rows than this are shown as a table."""
_MOST_AT_HOME = 100


async def bookings(
    at: Workplace,
    people: Who = ME,
    when: When | None = None,
    type: Annotated[str | None, PRIVATE] = None,
    with_cancelled: bool = False,
) -> list[Booking]:
    """List booked leave and the status of requests, by default from today on."""
    period = read_lookup_period(at, when) if when else _from_today(at, LONGEST)
    if type:
        return await _bookings_of_type(at, people, period, type_named(at, type))
    approvers = await Approvers.load(at, people)
    seen = [person for person in people if approvers.sees(person)]
    detailed = await _detailed(approvers, seen, period, with_cancelled=with_cancelled)
    colleagues = [person for person in people if not approvers.sees(person)]
    public = [away.as_booking() for away in await absences(at, period, colleagues)]
    if len(people) > 1 and len(detailed) + len(public) > _MOST_IN_LINES:
        return Results([*detailed, *public], as_table([*detailed, *public]))
    if detailed or public:
        texts = [detailed.text] if detailed else []
        texts += [booking.text for booking in public]
        return Results([*detailed, *public], lines(texts))
    names = listing((person.name for person in people), most=5)
    if when:
        return Results([], tr("No leave on {dates} for {names}.", dates=describe_period(at, period), names=names))
    return Results([], tr("No leave is coming up for {names}.", names=names))


async def _bookings_of_type(at: Workplace, people: Who, period: Period, type: str) -> Results[Booking]:
    """The list itself gives the type away, so it is private as a whole."""
    sight = await Sight.load(at, people)
    found = await _detailed(sight.approvers, sight.people, period, type)
    text = as_table(found) if len(found) > _MOST_IN_LINES else found.text
    nothing = tr("No {type} leave on {dates}.", type=type_name(type), dates=describe_period(at, period))
    if period == _from_today(at, LONGEST):
        nothing = tr("No {type} leave is coming up.", type=type_name(type))
    return Results(found, text if found else nothing, sight.readers(), sight.caveat)


async def _detailed(
    approvers: Approvers, seen: Who, period: Period, type: str | None = None, with_cancelled: bool = False
) -> Results[Booking]:
    at = approvers.at
    statuses = ["pending", "approved", "rejected", *(["cancelled"] if with_cancelled else [])]
    leaves = await store.leaves_of(at, seen, period.start, period.end, statuses, with_claims=True)
    wanted = halves(period.spans)
    within = [
        leave for person in seen for leave in overlapping(leaves[person.id], wanted) if type in (None, leave.type)
    ]
    persons = {person.id: person for person in seen}
    return report(approvers, persons, within, decisions=await store.decisions_on(at, within))


async def who_is_out(at: Workplace, when: When = TODAY, people: Who | None = None) -> list[Away]:
    """Who is away or off, and when they are back."""
    period = read_lookup_period(at, when)
    found = await absences(at, period, people)
    dates = describe_spans(at, period.spans)
    at_home = [
        Text(person.name, ": ", tr("working from home {dates}", dates=dates_of(at, leaves)))
        for person, leaves in await working_from_home(at, period, people)
    ]
    if found:
        said = [tr("Away on {dates}:", dates=dates), *await aside(len(found), _absence_lines, at, found)]
    elif people is None or len(people) != 1:
        said = [tr("Nobody is away on {dates}.", dates=dates)]
    else:
        said = [await _describe_no_leave(at, people[0], period)]
    if found and at_home:
        said.append(tr("At work, but not in the office:"))
    return Results(found, lines([*said, *at_home[:_MOST_AT_HOME]]))


def _absence_lines(at: Workplace, found: Sequence[Away]) -> list[Text]:
    """In a table, of which a screen may show only the start, the caller's team comes first."""
    if len(found) <= _MOST_IN_LINES:
        return [away.wording() for away in found]
    return [as_table(sorted(found, key=lambda away: away.person.team != at.caller.team))]


async def _describe_no_leave(at: Workplace, person: Person, period: Period) -> Text:
    dates = describe_spans(at, period.spans)
    if period.start == period.end:
        calendar = await Calendar.load(at.db, [person])
        day_off = calendar.day_off(person, period.start)
        if day_off:
            why = day_off.wording()
            return tr("{person} has no leave on {dates}, but {day_off}.", person=person, dates=dates, day_off=why)
    return tr("{person} has no leave on {dates}.", person=person, dates=dates)


async def cost(when: When, at: Workplace, person: Person = ME) -> Cost:
    """How many days of allowance some dates would use, without booking."""
    calendar = await Calendar.load(at.db, [person])
    period = read_leave_period(at, when, ANNUAL, calendar, person)
    # A loose period, such as a month, cannot be booked but does have a cost.
    check_period(at, Period(period.spans))
    leaves = draft(at, calendar, Wish(person, period, ANNUAL))
    measure = at.policies.of(person, period.start).measure
    amount = measure.amount(total(leaves))
    values = {"dates": dates_of(at, leaves) if leaves else describe_period(at, period), "person": person}
    if measure.unit == "hours":
        text = tr("{dates} is {hours} of leave for {person}.", hours=measure.describe(total(leaves)), **values)
    else:
        text = tr_plural(
            "{dates} is {n} working day for {person}.", "{dates} is {n} working days for {person}.", amount, **values
        )
    return Cost(days=amount, text=text)


async def holidays(
    at: Workplace, when: When | None = None, person: Person = ME, place: str | None = None
) -> list[Holiday]:
    """The next public or bank holidays, or those in a period."""
    if place:
        person = Person(name=place, email="", region=region_named(place))
    region = person.terms_on(at.today).region
    if not region:
        raise Refuse(tr("{person} has no region on the roster, so I know no public holidays for them.", person=person))
    if when:
        period = read_lookup_period(at, when)
        found = await _holidays_in(at, person, period)
        heading = tr("Public holidays in {region}:", region=region)
    else:
        period = _from_today(at, timedelta(366))
        found = (await _holidays_in(at, person, period))[:_HOLIDAYS_AHEAD]
        heading = tr("Next public holidays in {region}:", region=region)
    if not found:
        dates = describe_period(at, period)
        return Results([], tr("{region} has no public holiday on {dates}.", region=region, dates=dates))
    return Results(found, lines([heading, *(holiday.text for holiday in found)]))


async def _holidays_in(at: Workplace, person: Person, period: Period) -> list[Holiday]:
    calendar = await Calendar.load(at.db, [person])
    found = []
    for day, (name, part) in calendar.holidays_of(person, period.start, period.end).items():
        if day in period:
            found.append(Holiday(day=day, name=name, text=Text(describe_days(at, day, part=part), ": ", name)))
    return found


def _from_today(at: Workplace, length: timedelta) -> Period:
    return Period((Span(at.today, at.today + length),))
