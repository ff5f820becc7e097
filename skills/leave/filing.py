"""Booking leave: check it against the rules, write it, and announce it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from planner import Refuse, Text
from planner.pacing import paced
from planner.text import lines, listing, tr
from skills.core.people.calendar import Calendar
from skills.core.people.day_off import DayOff
from skills.core.people.person import Person
from skills.core.policy.rule import MANAGER
from skills.dates import Period
from skills.leave import notices, settling, store
from skills.leave.approvers import Approvers
from skills.leave.cover import add_to_cover, load_cover
from skills.leave.domain.account import Account
from skills.leave.domain.alternatives import REACH
from skills.leave.domain.booking import Leave, by_request, each_day, with_status, working_halves
from skills.leave.domain.company_rules import Breach, Cover, approval_steps
from skills.leave.domain.displacement import hold_back_old_refunds, refunded_days, refunds
from skills.leave.domain.rules import Proposal, first_violation, nearest_allowed
from skills.leave.domain.violations import BreaksRules, NoWorkingDay, RequestViolation
from skills.leave.drafting import Wish, draft
from skills.leave.events import LeaveApprovedAtOnce, LeaveRequested
from skills.leave.refusals import Skip, check_period, describe_breaches, explain, skipped_lines, stop_for
from skills.leave.report import Changed
from skills.leave.wording import describe_period, summary

_MOST_NAMED = 25


@dataclass
class _CheckedWishes:
    leaves: list[Leave] = field(default_factory=list)
    agreed: list[Leave] = field(default_factory=list)
    """Those of them whose approval, or a step of it, the caller gives by filing them."""
    awaited_refunds: list[Text] = field(default_factory=list)
    warned: defaultdict[Breach, list[Person]] = field(default_factory=lambda: defaultdict(list))
    skips: list[Skip] = field(default_factory=list)


async def book(
    approvers: Approvers,
    calendar: Calendar,
    wishes: Sequence[Wish],
    *,
    is_correction: bool = False,
    all_or_none: bool = False,
) -> Changed:
    """Book what can be booked, and name who was skipped. If that is everyone, or with `all_or_none` anyone, refuse.

    A correction by HR needs no approval, and may overdraw and break the company's rules.
    """
    checked = await _check(approvers, calendar, wishes, is_correction)
    if not checked.leaves or (all_or_none and checked.skips):
        raise _refusal(approvers, checked, wishes[0].period)
    persons = {wish.person.id: wish.person for wish in wishes}
    notes = await write(approvers, persons, checked.leaves, checked.agreed)
    notes += checked.awaited_refunds
    notes += [_warning(approvers, breach, warned) for breach, warned in checked.warned.items()]
    return Changed(checked.leaves, [*notes, *skipped_lines(approvers, checked.skips)])


async def write(
    approvers: Approvers, persons: Mapping[int, Person], leaves: Sequence[Leave], agreed: Sequence[Leave]
) -> list[Text]:
    """Store new requests, and tell those concerned. The caller has approved the `agreed` ones, or a step of them."""
    at = approvers.at
    settled = await settling.add(approvers, persons, leaves)
    await store.add_decisions(at, agreed, approved=True)
    async for request in paced(by_request(leaves)):
        first = request[0]
        person = persons[first.person_id]
        what = summary(at, request)
        if first.status == "pending":
            at.emit(LeaveRequested(person, request, what, at.caller, approvers.acting(person, first.step)))
        else:
            approver = None if first.compulsory else approvers.usual(person)
            refund = settled.refunds.get(person.id)
            is_working = at.policies.is_working(first.type)
            at.emit(LeaveApprovedAtOnce(person, request, what, at.caller, approver, refund, is_working))
    await notices.ask(approvers, persons, with_status(leaves, "pending"))
    return settled.notes


async def _check(
    approvers: Approvers, calendar: Calendar, wishes: Sequence[Wish], is_correction: bool
) -> _CheckedWishes:
    at = approvers.at
    periods = {id(wish.period): wish.period for wish in wishes}.values()
    for period in periods:
        check_period(at, period)
    persons = [wish.person for wish in wishes]
    earliest = min(period.start for period in periods)
    latest = max(period.end for period in periods)
    accounts = store.each_account(at, persons, min(earliest, at.today))
    cover = await load_cover(at, persons, earliest - REACH, latest + 2 * REACH)
    checked = _CheckedWishes()
    for wish in wishes:
        proposal, is_agreed = _propose(approvers, calendar, wish, await anext(accounts), cover, is_correction)
        violation = first_violation(proposal)
        if isinstance(violation, RequestViolation):
            raise stop_for(at, violation)
        if isinstance(violation, BreaksRules):
            violation = replace(violation, nearest=nearest_allowed(proposal, partial(calendar.worked, wish.person)))
        if violation:
            checked.skips.append(Skip(wish.person, violation))
            continue
        checked.leaves += proposal.leaves
        checked.agreed += proposal.leaves if is_agreed else []
        checked.awaited_refunds += _awaited_refund(approvers, proposal)
        for breach in () if is_correction or _only_shortens(wish, proposal.leaves) else proposal.breaches:
            checked.warned[breach].append(wish.person)
        add_to_cover(at, cover, wish.person, proposal.leaves)
    return checked


def _propose(
    approvers: Approvers, calendar: Calendar, wish: Wish, account: Account, cover: Cover, is_correction: bool
) -> tuple[Proposal, bool]:
    """Also gives whether the caller approves it, or a step of it, by filing it."""
    at = approvers.at
    person = wish.person
    approver = approvers.usual(person)
    is_approver = approver is not None and approver.id == at.caller.id
    for_another_by_hr = at.caller.is_hr and person.id != at.caller.id
    leaves = draft(at, calendar, wish)
    steps = _steps_needed(approvers, person, leaves) if leaves else []
    left = [] if is_correction else _without_the_callers(approvers, person, steps)
    by_rule = ",".join(left) if left and steps != [MANAGER] else None
    leaves = [replace(leave, status="pending" if left else "approved", steps=by_rule) for leave in leaves]
    vouched_for = is_correction or is_approver or for_another_by_hr or (at.caller.is_hr and not approver)
    if leaves and at.policies.is_sickness(wish.type) and not steps and not vouched_for:
        leaves = hold_back_old_refunds(at.policies, leaves, account.leaves, person.day_at(at.asked))
    proposal = Proposal(
        leaves=leaves,
        days_off=() if leaves else _days_off(calendar, wish),
        account=account,
        cover=cover,
        today=min(person.day_at(at.asked), at.caller.day_at(at.asked)),
        filed_by_hr=at.caller.is_hr,
        may_overdraw=is_correction,
        may_break_rules=is_approver or for_another_by_hr or _only_shortens(wish, leaves),
        has_approver=approver is not None,
    )
    return proposal, left != steps


def _steps_needed(approvers: Approvers, person: Person, leaves: Sequence[Leave]) -> list[str]:
    policies = approvers.at.policies
    needs_approval = policies.of(person, leaves[0].start).kind(leaves[0].type).needs_approval
    return approval_steps(policies, person, leaves) or ([MANAGER] if needs_approval else [])


def _without_the_callers(approvers: Approvers, person: Person, steps: list[str]) -> list[str]:
    """If the first step is the caller's own, filing takes it, and any later one that is theirs too."""
    usual = [approvers.usual(person, step) for step in steps]
    is_callers = [approver is not None and approver.id == approvers.at.caller.id for approver in usual]
    if not steps or not is_callers[0]:
        return steps
    return [step for step, taken in zip(steps, is_callers, strict=True) if not taken]


def _only_shortens(wish: Wish, leaves: Sequence[Leave]) -> bool:
    """Days that were booked already need not pass the company's rules again."""
    return bool(wish.given_up) and working_halves(leaves) <= wish.given_up


def _days_off(calendar: Calendar, wish: Wish) -> tuple[DayOff, ...]:
    """The different reasons, in the order of their days."""
    reasons = [
        calendar.day_off(wish.person, day, span.part)
        for span in wish.period.spans
        for day in each_day(span.start, span.end)
    ]
    return tuple(reason for reason in dict.fromkeys(reasons) if reason)


def _awaited_refund(approvers: Approvers, proposal: Proposal) -> list[Text]:
    """A note, if the proposal is sickness that will give leave back once it is approved."""
    waiting = with_status(proposal.leaves, "pending")
    days = refunded_days(refunds(proposal.policies, waiting, proposal.account.leaves))
    if not days:
        return []
    note = tr(
        "Back in {person}'s allowance once {approver} agrees: {days}.",
        person=proposal.person,
        approver=approvers.acting(proposal.person),
        days=waiting[0].measure.describe(days),
    )
    return [Text.private(note, approvers.readers(proposal.person))]


def _warning(approvers: Approvers, breach: Breach, persons: Sequence[Person]) -> Text:
    warning = tr(
        "Warning: for {names} this breaks a rule: {rules}.",
        names=listing((person.name for person in persons), most=_MOST_NAMED),
        rules=describe_breaches(approvers.at, [breach]),
    )
    return Text.private(warning, approvers.readers(*persons))


def _refusal(approvers: Approvers, checked: _CheckedWishes, period: Period) -> Refuse:
    if len(checked.skips) == 1:
        person, violation = checked.skips[0]
        why = explain(approvers.at, person.name, violation)
        if isinstance(violation, NoWorkingDay):
            return Refuse(tr("I can't book {dates}: {why}.", dates=describe_period(approvers.at, period), why=why))
        return Refuse(tr("I can't book that: {why}.", why=why))
    heading = tr("I can't book that for everyone.") if checked.leaves else tr("I can't book that for anyone.")
    return Refuse(lines([heading, *skipped_lines(approvers, checked.skips)]))
