"""The words for each violation of leave's rules."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from planner import Ask, Refuse, Text
from planner.text import listing, tr, tr_plural
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave.approvers import Approvers
from skills.leave.domain import rules, violations
from skills.leave.domain.company_rules import Breach, InBlackout, ShortNotice, TooManyAway
from skills.leave.domain.violations import PersonViolation, RequestViolation
from skills.leave.wording import day_count, describe_period, describe_spans, status_name

_PUBLIC = violations.NoWorkingDay | violations.NoApprover | violations.TooManyHours
"""Any other reason tells of the person's leave or balance, so it is private."""


class Skip(NamedTuple):
    """Someone who is left out of a request."""

    person: Person
    violation: PersonViolation


def check_period(at: Workplace, period: Period) -> None:
    violation = rules.period_violation(period, at.today)
    if violation:
        raise stop_for(at, violation)


def checked_reason(at: Workplace, reason: str | None) -> str | None:
    """The reason on one line, or None if it is empty."""
    if not reason:
        return None
    violation = rules.reason_violation(reason)
    if violation:
        raise stop_for(at, violation)
    return " ".join(reason.replace("\0", "").split()) or None


def stop_for(at: Workplace, violation: RequestViolation) -> Ask | Refuse:
    match violation:
        case violations.LooseDates(period):
            return Ask(tr("Which days exactly, from {dates}?", dates=describe_period(at, period)), parameter="when")
        case violations.TooManyDays(most):
            return Refuse(tr("One request can cover at most {most} days.", most=most))
        case violations.TooFarAway(period, most):
            return Refuse(tr("{when} is more than {most} years away.", when=describe_period(at, period), most=most))
        case violations.ReasonTooLong(most):
            return Refuse(tr("Please keep the reason under {most} characters.", most=most))
        case violations.AlreadyPassed(spans):
            dates = describe_spans(at, spans)
            return Refuse(
                tr("{dates} has passed. Only sickness can be recorded afterwards; HR can add the rest.", dates=dates)
            )
        case violations.BeginsInThePast(spans):
            day = describe_days(at, spans[0].start)
            return Ask(tr("{day} has passed. Which days, from today on, should I book?", day=day), parameter="when")
        case _:
            assert_never(violation)


def explain(at: Workplace, who: str, violation: PersonViolation) -> Text:
    """A clause with `who` as its subject, and no full stop."""
    match violation:
        case violations.NoWorkingDay(days_off):
            return tr("{who} {days_off}", who=who, days_off=listing(day_off.wording() for day_off in days_off))
        case violations.AlreadyBooked():
            return _already_booked(at, who, violation)
        case violations.NoSuchType(type):
            return tr("{who} has no {type} leave under their policy", who=who, type=type_name(type))
        case violations.TooManyHours(most):
            return tr("{who} works only {most} hours then", who=who, most=most)
        case violations.NotEnoughLeft():
            return _not_enough_left(who, violation)
        case violations.NeededForLaterYear(year_name, days, measure):
            return tr(
                "{who} needs {days} of that for leave already booked in {year}",
                who=who,
                days=measure.describe(days),
                year=year_name,
            )
        case violations.BreaksRules(breaches, nearest):
            return _breaks_rules(at, who, breaches, nearest)
        case violations.InShutdown(spans):
            dates = describe_spans(at, spans)
            return tr("{who} has {dates} off for a company shutdown, which only HR can change", who=who, dates=dates)
        case violations.NoApprover():
            return tr("{who} has no manager or HR colleague on the roster to approve it", who=who)
        case violations.NothingBooked(period):
            if period is None:
                return tr("{who} has no leave coming up", who=who)
            return tr("{who} has no leave on {dates}", who=who, dates=describe_period(at, period))
        case violations.NoWorkingDayBooked(period):
            if period is None:
                return tr("{who} has no working day off coming up", who=who)
            return tr("{who} has no working day off on {dates}", who=who, dates=describe_period(at, period))
        case violations.AlreadyBegun(spans):
            dates = describe_spans(at, spans)
            return tr("{who} has already begun or taken {dates}, which only HR can change", who=who, dates=dates)
        case _:
            assert_never(violation)


def _not_enough_left(who: str, short: violations.NotEnoughLeft) -> Text:
    left = short.measure.describe(short.left)
    if short.balance != ANNUAL:
        left = tr("{days} of {type} leave", days=left, type=type_name(short.balance))
    return tr(
        "{who} has {left} left for those dates in {year}, and this needs {needed}",
        who=who,
        left=left,
        year=short.year_name,
        needed=short.measure.describe(short.needed),
    )


def _breaks_rules(at: Workplace, who: str, breaches: Sequence[Breach], nearest: Sequence[Sequence[Span]]) -> Text:
    broken = tr("{who} would break a rule: {rules}", who=who, rules=describe_breaches(at, breaches))
    if not nearest:
        return broken
    dates = Text(", ", tr("or"), " ").join(describe_spans(at, spans) for spans in nearest)
    return tr("{broken}. The nearest dates that would work are {dates}", broken=broken, dates=dates)


def describe_breaches(at: Workplace, breaches: Sequence[Breach]) -> Text:
    return Text("; ").join(_describe_breach(at, breach) for breach in breaches)


def _describe_breach(at: Workplace, breach: Breach) -> Text:
    match breach:
        case ShortNotice(rule):
            notice = tr_plural("{n} day's notice", "{n} days' notice", rule.notice_days or 0)
            if rule.over_days is None:
                return tr("this leave needs {notice}", notice=notice)
            return tr("leave of over {days} needs {notice}", days=day_count(rule.over_days), notice=notice)
        case InBlackout(span):
            return tr("{dates} is a blackout, when no leave is taken", dates=describe_spans(at, [span]))
        case TooManyAway(most, team, spans):
            return tr(
                "at most {most} of {team} can be away at once, and that many are away or have asked to be on {dates}",
                most=most,
                team=team,
                dates=describe_spans(at, spans),
            )
        case _:
            assert_never(breach)


def _already_booked(at: Workplace, who: str, booked: violations.AlreadyBooked) -> Text:
    clashes = [Text(describe_spans(at, spans), " (", status_name(status), ")") for status, spans in booked.by_status]
    if booked.extends_sickness:
        return tr("{who} already has leave on {dates}. Name only the time that is new", who=who, dates=listing(clashes))
    return tr("{who} already has leave on {dates}", who=who, dates=listing(clashes))


def skipped_lines(approvers: Approvers, skips: Sequence[Skip]) -> list[Text]:
    """A line for each reason that people were left out."""
    groups: defaultdict[PersonViolation, list[Person]] = defaultdict(list)
    for person, violation in skips:
        groups[violation].append(person)
    return [_skipped_line(approvers, group, violation) for violation, group in groups.items()]


def _skipped_line(approvers: Approvers, group: Sequence[Person], violation: PersonViolation) -> Text:
    names = listing(person.name for person in group)
    if len(group) == 1:
        line = tr("Skipped: {why}.", why=explain(approvers.at, names, violation))
    else:
        line = tr("Skipped: {names}. {why}.", names=names, why=explain(approvers.at, tr("Each"), violation))
    if isinstance(violation, _PUBLIC):
        return line
    return Text.private(line, approvers.readers(*group), tr("Skipped: {names}.", names=names))
