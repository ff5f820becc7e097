"""Which bookings can share a day, and which take the place of others.

Sickness takes the place of leave that spends a balance. Any leave takes the place of working from home.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from uuid import uuid4

from skills.core.policy.policies import Policies
from skills.leave.domain.booking import (
    HALF,
    Cut,
    Leave,
    halves,
    overlapping,
    parts_by_day,
    total,
    working_halves,
)

DAYS_ON_TRUST = 3
"""Leave that lies further back than this is given back only once the approver agrees."""


def takes_place_of(policies: Policies, new: Leave, booked: Leave) -> bool:
    """Whether the new booking, once it is approved, cancels what it covers of the other."""
    if new.hours or new.request == booked.request or policies.is_working(new.type):
        return False
    if booked.hours and not booked.working_halves <= halves([new]):
        return False
    if policies.is_working(booked.type):
        return True
    has_own_balance = policies.has_own_balance(booked.type) and not policies.is_sickness(booked.type)
    return policies.is_sickness(new.type) and (booked.charged or has_own_balance)


def displaced_by(policies: Policies, request: Sequence[Leave], booked: Sequence[Leave]) -> list[Cut]:
    """What one request takes from that person's other bookings."""
    covered = overlapping(booked, working_halves(request))
    return [(leave, halves(request)) for leave in covered if any(takes_place_of(policies, n, leave) for n in request)]


def clashes(policies: Policies, request: Sequence[Leave], booked: Sequence[Leave]) -> list[Leave]:
    """The bookings that leave no room for a request. Hours can share a day with anything that they fit beside."""
    displaced = [leave for leave, _ in displaced_by(policies, request, booked)]
    staying = [leave for leave in overlapping(booked, working_halves(request)) if leave not in displaced]
    in_whole_halves = [leave for leave in staying if not leave.hours and not request[0].hours]
    if in_whole_halves:
        return in_whole_halves
    is_working = policies.is_working(request[0].type)
    alike = [leave for leave in booked if policies.is_working(leave.type) == is_working and leave not in displaced]
    together = [*request, *alike]
    hourly = [leave for leave in overlapping(together, working_halves(request)) if leave.hours]
    return overlapping(alike, halves(leave for leave in hourly if not _has_room(leave, together)))


def _has_room(hourly: Leave, leaves: Sequence[Leave]) -> bool:
    """Whether all that is booked in the same part of the day fits in it."""
    room = hourly.working_halves
    used = Decimal(0)
    for leave in overlapping(leaves, room):
        if not leave.hours:
            used += len(leave.working_halves & room) * HALF
        elif leave.working_halves <= room:
            used += leave.days()
    return round(used, 4) <= len(room) * HALF


def refunds(policies: Policies, request: Sequence[Leave], booked: Sequence[Leave]) -> list[Cut]:
    """The cuts that give days back to a balance."""
    if not request:
        return []
    return [cut for cut in displaced_by(policies, request, booked) if not policies.is_working(cut[0].type)]


def refunded_days(cuts: Sequence[Cut]) -> Decimal:
    return total(piece for leave, cut in cuts for piece in leave.over(halves([leave]) & cut))


def hold_back_old_refunds(
    policies: Policies, sick: Sequence[Leave], booked: Sequence[Leave], today: date
) -> list[Leave]:
    """The new sickness, with the part that would give back old leave as a request of its own."""
    earliest_on_trust = today - timedelta(DAYS_ON_TRUST)
    covered = halves(leave.wished for leave in sick)
    given_back = halves(leave for leave, _ in refunds(policies, sick, booked))
    old = {(day, part) for day, part in given_back & covered if day < earliest_on_trust}
    worked = parts_by_day(working_halves(sick)).get
    request = replace(sick[0], request=uuid4().hex, status="pending")
    waiting = request.over(old, worked)
    if not waiting:
        return list(sick)
    return [*waiting, *sick[0].over(covered - old, worked)]
