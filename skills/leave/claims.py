"""Claiming time off in lieu of extra work. A claim is a request, and is decided like any other."""

from decimal import Decimal
from typing import Annotated
from uuid import uuid4

from pydantic import Field

from planner import PRIVATE, Ask, Option, Refuse
from planner.text import listing, tr
from skills.core.arguments.types import ME, When, Who
from skills.core.days import describe_days, read_period
from skills.core.people.person import Person
from skills.core.policy.measure import Measure, Unit
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave import filing, store
from skills.leave.approvers import Approvers, check_files_for, lock_with_approvers
from skills.leave.domain.account import CLAIMED_WITHIN
from skills.leave.domain.booking import Leave, halves, overlapping, with_status
from skills.leave.domain.rules import MAX_DAYS
from skills.leave.drafting import hours_per_day, type_named
from skills.leave.refusals import checked_reason
from skills.leave.report import report
from skills.leave.results import Booking
from skills.leave.wording import describe_period


async def claim(
    days: Annotated[Decimal, Field(gt=0, le=MAX_DAYS, decimal_places=2)],
    when: When,
    at: Workplace,
    reason: Annotated[str | None, PRIVATE] = None,
    unit: Unit = "days",
    type: str | None = None,
    people: Who = ME,
) -> list[Booking]:
    """Claim or grant time off in lieu (TOIL, comp-off) earned by overtime. `when` is when the work was done."""
    check_files_for(at, people)
    approvers, persons = await lock_with_approvers(at, people)
    period = read_period(at, when, "past")
    _check_period(at, period)
    reason = checked_reason(at, reason)
    earlier = await store.leaves_of(at, people, period.start, period.end, with_claims=True)
    claims = []
    for person in people:
        if any(leave.claimed for leave in overlapping(earlier[person.id], halves(period.spans))):
            dates = describe_period(at, period)
            raise Refuse(tr("{person} has already claimed for work on {dates}.", person=person, dates=dates))
        claims.append(_draft(approvers, person, period, days, unit, type, reason))
    notes = await filing.write(approvers, persons, claims, agreed=with_status(claims, "approved"))
    return report(approvers, persons, claims, notes)


def _check_period(at: Workplace, period: Period) -> None:
    if period.loose:
        raise Ask(tr("On which days was the work done?"), parameter="when")
    if period.end > at.today:
        raise Refuse(tr("{day} is still to come. Claim once the work is done.", day=describe_days(at, period.end)))
    if period.start < at.today - CLAIMED_WITHIN:
        raise Refuse(tr("That work is over a year ago. HR can still add the time to the balance."))


def _draft(
    approvers: Approvers, person: Person, period: Period, amount: Decimal, unit: Unit, type: str | None, why: str | None
) -> Leave:
    at = approvers.at
    policy = at.policies.of(person, at.today)
    days = Measure(unit, policy.hours_per_day).days(amount)
    length = (period.end - period.start).days + 1
    if days * policy.hours_per_day > 24 * length:
        raise Refuse(tr("That is more time than there is in {dates}.", dates=describe_period(at, period)))
    if not person.is_employed_between(period.start, period.end):
        raise Refuse(tr("{person} was not with the company then.", person=person))
    approver = approvers.usual(person)
    if not approver:
        raise Refuse(tr("{person} has no manager or HR colleague on the roster to grant it.", person=person))
    return Leave(
        request=uuid4().hex,
        person_id=person.id,
        type=_earned_type(at, person, type),
        start=period.start,
        end=period.end,
        part="full",
        status="approved" if approver.id == at.caller.id else "pending",
        worked="0" * length,
        charged=False,
        reason=why,
        filed_by=at.caller.id,
        filed_on=at.today,
        hours_per_day=hours_per_day(policy),
        claimed=round(days, 6),
    )


def _earned_type(at: Workplace, person: Person, named: str | None) -> str:
    earned = [name for name, kind in at.policies.of(person, at.today).types.items() if kind.earned]
    if not earned:
        raise Refuse(tr("{person}'s policy has no time off in lieu. HR can add days to a balance.", person=person))
    wanted = [type_named(at, named)] if named else earned
    if len(wanted) > 1 or wanted[0] not in earned:
        raise Ask(
            tr("Which is it for: {types}?", types=listing(earned, "or")),
            parameter="type",
            options=[Option(name, name) for name in earned],
        )
    return wanted[0]
