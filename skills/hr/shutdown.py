"""Closing the company, or a part of it, for some days that come out of everyone's leave."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from planner import Refuse, Results, Text
from planner.pacing import aside, paced
from planner.text import lines, listing, tr, tr_plural
from skills.core.arguments.types import When, Who
from skills.core.days import read_period
from skills.core.people.calendar import Calendar
from skills.core.people.person import HR, Person
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave import cancelling, filing, store
from skills.leave.approvers import lock_with_approvers
from skills.leave.domain.account import Account
from skills.leave.domain.booking import Cut, Leave, halves, overlapping
from skills.leave.drafting import Wish, draft, type_named
from skills.leave.refusals import check_period
from skills.leave.report import report
from skills.leave.results import Booking
from skills.leave.wording import describe_spans

_MOST_NAMED = 25
_MOST_OVERDRAWN = 200


async def shutdown(
    when: When, at: Workplace, reason: str | None = None, people: Who | None = None, type: str = ANNUAL
) -> list[Booking]:
    """Close the company (a shutdown): book the days for everyone, approved at once, from their allowance."""
    everyone = people or await at.roster.where()
    approvers, persons = await lock_with_approvers(at, everyone)
    type = _checked_type(at, type)
    period = read_period(at, when)
    check_period(at, period)
    calendar = await Calendar.load(at.db, everyone)
    booked = await store.leaves_of(at, everyone, period.start, period.end)
    giving_way = [cut async for person in paced(everyone) for cut in _giving_way(at, booked[person.id], period)]
    await cancelling.withdraw(approvers, persons, giving_way, tr("A shutdown takes its place."))

    leaves = []
    overdrawn: defaultdict[Text, list[Person]] = defaultdict(list)
    async for account in store.each_account(at, everyone, period.start):
        theirs = _free_days(at, calendar, account, Wish(account.person, period, type, reason or "company shutdown"))
        shortfall = account.overdrawn_by(theirs)
        if shortfall:
            overdrawn[theirs[0].measure.describe(shortfall.days)].append(account.person)
        leaves += theirs
    dates = describe_spans(at, period.spans)
    if not leaves:
        raise Refuse(tr("Nobody has a working day on {dates} that is not booked already.", dates=dates))
    await filing.write(approvers, persons, leaves, agreed=leaves)

    affected = {leave.person_id for leave in leaves}
    heading = tr_plural(
        "A shutdown on {dates}: {type} leave for {n} person, approved at once.",
        "A shutdown on {dates}: {type} leave for {n} people, approved at once.",
        len(affected),
        dates=dates,
        type=type_name(type),
    )
    notes = _notes([person for person in everyone if person.id not in affected], giving_way, overdrawn)
    found = await aside(len(leaves), report, approvers, persons, leaves, reasons=False)
    return Results(found, lines([heading, found.text, *(Text.private(note, [HR]) for note in notes)]))


def _checked_type(at: Workplace, text: str) -> str:
    type = type_named(at, text)
    if at.policies.is_sickness(type) or at.policies.is_working(type):
        raise Refuse(tr("A shutdown cannot be {type} leave.", type=type_name(type)))
    return type


def _giving_way(at: Workplace, booked: Sequence[Leave], period: Period) -> list[Cut]:
    """Requests for those days could still be rejected, and a few hours do not fill a day."""
    closed = halves(period.spans)
    unsure = [leave for leave in overlapping(booked, closed) if leave.status == "pending" or leave.hours]
    return [(leave, closed) for leave in unsure if not at.policies.is_sickness(leave.type)]


def _free_days(at: Workplace, calendar: Calendar, account: Account, wish: Wish) -> list[Leave]:
    """The person's bookings, on the days that they have no leave yet."""
    drafted = draft(at, calendar, wish, "approved")
    if not drafted or wish.type not in at.policies.of(wish.person, wish.period.start).types:
        return []
    closed = halves(wish.period.spans)
    away = [leave for leave in overlapping(account.leaves, closed) if not at.policies.is_working(leave.type)]
    template = replace(drafted[0], compulsory=True)
    return template.over(closed - halves(away), partial(calendar.worked, wish.person))


def _notes(left_out: Sequence[Person], giving_way: Sequence[Cut], overdrawn: dict[Text, list[Person]]) -> list[Text]:
    notes = []
    for days, persons in overdrawn.items():
        names = listing((person.name for person in persons), most=_MOST_OVERDRAWN)
        notes.append(tr("Warning: it overdraws {names} by {days}.", names=names, days=days))
    if giving_way:
        replaced = len({leave.request for leave, _ in giving_way})
        notes.append(
            tr_plural(
                "It takes the place of those days in {n} request.",
                "It takes the place of those days in {n} requests.",
                replaced,
            )
        )
    if left_out:
        names = listing((person.name for person in left_out), most=_MOST_NAMED)
        notes.append(tr("Nothing to book, as they are off already or have no such leave: {names}.", names=names))
    return notes
