"""The functions that look up bookings, absences and holidays."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from planner import Refuse, Results, Text
from planner.text import lines, listing, tr, tr_plural
from skills.core.arguments.types import ME, When, Who
from skills.core.days import describe_days, read_period
from skills.core.people.calendar import Calendar
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave import store, tables
from skills.leave.absence import absences, working_from_home
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Leave, halves, overlapping, total
from skills.leave.drafting import Wish, draft, read_leave_period
from skills.leave.refusals import check_period
from skills.leave.report import report
from skills.leave.results import Away, Booking, Cost, Holiday
from skills.leave.wording import dates_of, describe_period, describe_spans

TODAY: Any = "today"
_HOLIDAYS_AHEAD = 4
_MOST_LISTED = 100
_LONGEST = timedelta(800)


class WaitingLeave(NamedTuple):
    approvers: Approvers
    persons: dict[int, Person]
    to_decide: list[Leave]
    own: list[Leave]


async def bookings(at: Workplace, people: Who = ME, when: When | None = None) -> list[Booking]:
    """List booked leave and the status of requests."""
    period = _read_lookup_period(at, when) if when else _from_today(at, _LONGEST)
    approvers = await Approvers.load(at, people)
    seen = {person.id: person for person in people if approvers.sees(person)}
    statuses = ["pending", "approved", "rejected"]
    leaves = await store.leaves_of(at, seen.values(), period.start, period.end, statuses, with_claims=True)
    wanted = halves(period.spans)
    within = [leave for person_id in seen for leave in overlapping(leaves[person_id], wanted)]
    detailed = report(approvers, seen, within, decisions=await store.decisions_on(at, within))
    colleagues = [person for person in people if person.id not in seen]
    public = [away.as_booking() for away in await absences(at, period, colleagues)]
    if detailed or public:
        texts = [detailed.text] if detailed else []
        texts += [booking.text for booking in public]
        return Results([*detailed, *public], lines(texts))
    names = listing((person.name for person in people), most=5)
    if when:
        return Results([], tr("No leave on {dates} for {names}.", dates=describe_period(at, period), names=names))
    return Results([], tr("No leave is coming up for {names}.", names=names))


async def waiting_for(at: Workplace) -> WaitingLeave:
    """The pending bookings that the caller is asked to decide, and the caller's own."""
    waiting = await store.select(at, tables.bookings.c.status == "pending")
    persons = await at.roster.by_id(leave.person_id for leave in waiting)
    approvers = await Approvers.load(at, persons.values())
    to_decide = [leave for leave in waiting if approvers.is_asked(at.caller, persons[leave.person_id], leave.step)]
    own = [leave for leave in waiting if leave.person_id == at.caller.id]
    return WaitingLeave(approvers, persons, to_decide, own)


async def pending(at: Workplace) -> list[Booking]:
    """Requests that wait for the user's approval."""
    approvers, persons, to_decide, own = await waiting_for(at)
    found = report(approvers, persons, to_decide)
    texts = [tr("Waiting for your approval:"), found.text] if found else [tr("Nothing is waiting for your approval.")]
    if own:
        texts += [tr("Your own requests:"), report(approvers, persons, own).text]
    return Results(found, lines(texts))


async def who_is_out(at: Workplace, when: When = TODAY, people: Who | None = None) -> list[Away]:
    """Who is away or off, and when they are back."""
    period = _read_lookup_period(at, when)
    found = await absences(at, period, people)
    dates = describe_spans(at, period.spans)
    at_home = [
        Text(person.name, ": ", tr("working from home {dates}", dates=dates_of(at, leaves)))
        for person, leaves in await working_from_home(at, period, people)
    ]
    if found:
        said = [tr("Away on {dates}:", dates=dates), *_absence_lines(at, found)]
    elif people is None or len(people) != 1:
        said = [tr("Nobody is away on {dates}.", dates=dates)]
    else:
        said = [await _describe_no_leave(at, people[0], period)]
    if found and at_home:
        said.append(tr("At work, but not in the office:"))
    return Results(found, lines([*said, *at_home[:_MOST_LISTED]]))


def _absence_lines(at: Workplace, found: Sequence[Away]) -> list[Text]:
    """If there are too many to list, the caller's team comes first."""
    if len(found) <= _MOST_LISTED:
        return [away.wording() for away in found]
    listed = sorted(found, key=lambda away: away.person.team != at.caller.team)[:_MOST_LISTED]
    more = tr("And {number} more. Name a team to see them.", number=len(found) - _MOST_LISTED)
    return [*(away.wording() for away in listed), more]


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


async def holidays(at: Workplace, when: When | None = None, person: Person = ME) -> list[Holiday]:
    """The next public or bank holidays, or those in a period."""
    region = person.terms_on(at.today).region
    if not region:
        raise Refuse(tr("{person} has no region on the roster, so I know no public holidays for them.", person=person))
    if when:
        period = _read_lookup_period(at, when)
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


def _read_lookup_period(at: Workplace, when: str) -> Period:
    period = read_period(at, when, "nearest")
    if period.end - period.start > _LONGEST or not 1970 < period.start.year < 2200:
        raise Refuse(tr("Please ask about two years or less at a time."))
    return period
