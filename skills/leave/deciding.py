"""Approving and rejecting requests."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner import Ask, Refuse, Text
from planner.text import tr
from skills.core.people.person import Person
from skills.core.policy.rule import MANAGER
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave import matching, notices, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import Leave, by_request, halves, overlapping, with_status, working_halves
from skills.leave.events import LeaveApproved, LeaveRejected, StepApproved
from skills.leave.report import Changed
from skills.leave.settling import settle
from skills.leave.tables import bookings
from skills.leave.wording import dates_of, describe_period, status_name, summary


def check_decides_for(approvers: Approvers, person: Person, pending: Sequence[Leave], approve: bool) -> None:
    """Refuse a caller who can decide none of the person's requests, without showing whether there are any."""
    caller = approvers.at.caller
    if any(approvers.may_decide(caller, person, leave, approve) for leave in pending):
        return
    sees_them = approvers.sees(person) or approvers.is_asked(caller, person)
    if not pending and sees_them and person.id != caller.id:
        return
    step = pending[0].step if pending and sees_them else MANAGER
    values = {"person": person, "approver": approvers.acting(person, step) or tr("HR")}
    if person.id == caller.id:
        refusal = tr(
            "Nobody decides on their own leave. Yours goes to {approver}, so you can't approve or reject it.", **values
        )
    elif caller.is_hr:
        refusal = tr(
            "{person}'s request needs {approver}'s approval first. Until then you can only reject it.", **values
        )
    else:
        refusal = tr("{person}'s leave goes to {approver}, so you can't approve or reject it.", **values)
    raise Refuse(refusal)


async def waiting_in_request(approvers: Approvers, person: Person, request: str, approve: bool) -> list[Leave]:
    """The pending bookings of the request that a button names."""
    leaves = await store.select(approvers.at, bookings.c.person_id == person.id, bookings.c.request == request)
    waiting = with_status(leaves, "pending")
    check_decides_for(approvers, person, waiting or leaves, approve)
    if waiting:
        return waiting
    decisions = {leave.status for leave in leaves} - {"cancelled"}
    status = status_name(min(decisions, default="cancelled"))
    raise Refuse(tr("{person}'s request is already {status}.", person=person, status=status))


async def waiting_on_dates(
    approvers: Approvers, persons: Sequence[Person], when: str | None, approve: bool
) -> list[Leave]:
    """The pending bookings of the requests that the dates name. A request is decided as a whole."""
    at = approvers.at
    pending = await store.leaves_of(at, persons, statuses=["pending"], with_claims=True)
    for person in persons:
        check_decides_for(approvers, person, pending[person.id], approve)
    period = matching.likeliest_period(matching.possible_periods(at, when), pending)
    waiting = []
    for person in persons:
        theirs = [leave for leave in pending[person.id] if approvers.may_decide(at.caller, person, leave, approve)]
        requests = {leave.request for leave in matching.bookings_meant(at, person, theirs, period)}
        whole = [leave for leave in pending[person.id] if leave.request in requests]
        if period and not period.loose and working_halves(whole) - halves(period.spans):
            question = tr(
                "{person} asked for {dates}, which is decided as a whole. Which dates do you mean?",
                person=person,
                dates=dates_of(at, whole),
            )
            raise Ask(question, parameter="when", options=matching.options_for(at, by_request(whole)))
        waiting += whole
    if not waiting:
        raise Refuse(_nothing_waits(at, persons, period))
    return waiting


async def all_waiting(
    approvers: Approvers, persons: Sequence[Person], when: str | None, approve: bool, only_asked: bool
) -> list[Leave]:
    """The pending bookings of every request that the caller may decide, and that touches the dates.

    With `only_asked`, those that HR could decide in another approver's place are left alone.
    """
    at = approvers.at
    pending = await store.leaves_of(at, persons, statuses=["pending"], with_claims=True)
    period = matching.likeliest_period(matching.possible_periods(at, when), pending)
    waiting = []
    for person in persons:
        for request in by_request(pending[person.id]):
            if only_asked and not approvers.is_asked(at.caller, person, request[0].step):
                continue
            is_meant = period is None or overlapping(request, halves(period.spans))
            if is_meant and approvers.may_decide(at.caller, person, request[0], approve):
                waiting += request
    if waiting:
        return waiting
    for person in persons:
        if person.id != at.caller.id or len(persons) == 1:
            check_decides_for(approvers, person, pending[person.id], approve)
    raise Refuse(_nothing_waits(at, persons, period))


def _nothing_waits(at: Workplace, persons: Sequence[Person], period: Period | None) -> Text:
    if period is None:
        if len(persons) == 1:
            return tr("No request from {person} is waiting.", person=persons[0])
        return tr("No request is waiting.")
    dates = describe_period(at, period)
    if len(persons) == 1:
        return tr("No request from {person} is waiting for {dates}.", person=persons[0], dates=dates)
    return tr("No request is waiting for {dates}.", dates=dates)


async def approve(
    approvers: Approvers, persons: Mapping[int, Person], waiting: Sequence[Leave], reason: str | None
) -> Changed:
    """The caller takes the step that each request is at, and any further ones that would come to them too."""
    at = approvers.at
    approved = []
    passed_on = []
    for leave in waiting:
        person = persons[leave.person_id]
        later = [step for step in leave.steps_left[1:] if not approvers.is_asked(at.caller, person, step)]
        if later:
            passed_on.append(replace(leave, steps=",".join(later)))
        else:
            approved.append(replace(leave, status="approved"))
    settled = await settle(approvers, persons, approved, reason)
    for request in by_request(approved):
        person = persons[request[0].person_id]
        refund = settled.refunds.get(person.id)
        at.emit(LeaveApproved(person, request, summary(at, request), at.caller, reason, refund))
    await _pass_on(approvers, persons, passed_on, reason)
    notes = [tr("That takes your approval, and passes it on.")] if passed_on else []
    return Changed(_with_reason([*approved, *passed_on], reason), [*notes, *settled.notes])


async def _pass_on(
    approvers: Approvers, persons: Mapping[int, Person], leaves: Sequence[Leave], reason: str | None
) -> None:
    at = approvers.at
    await store.save(at, leaves, "steps")
    await store.add_decisions(at, leaves, True, reason)
    for request in by_request(leaves):
        person = persons[request[0].person_id]
        following = approvers.acting(person, request[0].step)
        at.emit(StepApproved(person, request, summary(at, request), at.caller, reason, following))
    await notices.ask(approvers, persons, leaves)


async def reject(
    approvers: Approvers, persons: Mapping[int, Person], waiting: Sequence[Leave], reason: str | None
) -> Changed:
    at = approvers.at
    rejected = [replace(leave, status="rejected") for leave in waiting]
    settled = await settle(approvers, persons, rejected, reason)
    for request in by_request(rejected):
        person = persons[request[0].person_id]
        at.emit(LeaveRejected(person, request, summary(at, request), at.caller, reason))
    return Changed(_with_reason(rejected, reason), settled.notes)


def _with_reason(decided: Sequence[Leave], reason: str | None) -> list[Leave]:
    """The result shows the approver's reason. The stored bookings keep the person's own."""
    return [replace(leave, reason=reason) for leave in decided]
