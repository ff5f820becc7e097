"""Phrases that leave's results, notices and audit entries share."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

from planner import Text
from planner.text import lines, listing, tr, tr_plural
from planner.text.language import Language, spoken
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS, Measure
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Period, Span, describe
from skills.leave.domain.booking import Leave, halves, spans, spans_of, total


def day_count(days: Decimal) -> Text:
    return IN_DAYS.describe(days)


def amount_of(leaves: Sequence[Leave]) -> Text:
    """Their days, or their hours where those are counted."""
    return leaves[0].measure.describe(total(leaves))


def dates_of(at: Workplace, leaves: Sequence[Leave]) -> Text:
    return describe_spans(at, spans_of(leaves))


def describe_spans(at: Workplace, spans: Sequence[Span]) -> Text:
    return listing(describe_days(at, span.start, span.end, span.part) for span in spans)


def describe_period(at: Workplace, period: Period) -> Text:
    """From its first day to its last, whatever lies between."""
    return describe_days(at, period.start, period.end)


def summary(at: Workplace, leaves: Sequence[Leave]) -> Text:
    """'annual leave, Mon 22 Mar to Thu 25 Mar (4 days)', for one request."""
    first = leaves[0]
    if first.claimed:
        amount = first.measure.describe(first.claimed)
        dates = dates_of(at, leaves)
        return tr("{type} credit, for work on {dates} ({days})", type=type_name(first.type), dates=dates, days=amount)
    type = None if at.policies.is_working(first.type) else first.type
    return _summary(type, spans_of(leaves), total(leaves), first.measure, at.caller.day_at(at.asked), spoken())


@lru_cache(maxsize=256)
def _summary(
    type: str | None, spans: tuple[Span, ...], days: Decimal, measure: Measure, today: date, language: Language
) -> Text:
    """Cached, as a whole company may book the same days. `language` is there to be part of the key."""
    dates = listing(describe(span.start, span.end, span.part, today) for span in spans)
    if type is None:
        return tr("working from home, {dates} ({days})", dates=dates, days=measure.describe(days))
    return tr("{type} leave, {dates} ({days})", type=type_name(type), dates=dates, days=measure.describe(days))


def title_for_group(at: Workplace, persons: Mapping[int, Person], leaves: Sequence[Leave]) -> Text:
    """'Engineering: time off for 5 people, Mon 15 Mar'. Any colleague may read it."""
    owners = [persons[person_id] for person_id in {leave.person_id for leave in leaves}]
    dates = describe_spans(at, spans(halves(leaves)))
    if at.policies.is_working(leaves[0].type):
        what = tr_plural(
            "{n} person working from home, {dates}", "{n} people working from home, {dates}", len(owners), dates=dates
        )
    else:
        what = tr_plural(
            "time off for {n} person, {dates}", "time off for {n} people, {dates}", len(owners), dates=dates
        )
    teams = sorted({person.team for person in owners} - {""})
    return Text(listing(teams, most=2) if teams else tr("Staff"), ": ", what)


def with_reason(text: str, reason: str | None) -> Text:
    if not reason:
        return Text(text)
    return lines([text, tr("Reason: {reason}", reason=reason)])


def sentences(*texts: str | None) -> Text:
    """Those that are given, on one line."""
    return Text(" ").join(text for text in texts if text)


def status_name(status: str) -> Text:
    match status:
        case "pending":
            return tr("pending")
        case "approved":
            return tr("approved")
        case "rejected":
            return tr("rejected")
        case _:
            return tr("cancelled")


def public_type(at: Workplace, type: str) -> str | None:
    """The type of leave, if colleagues may know it."""
    return None if at.policies.is_private(type) else type


def away_on(dates: Text, type: str | None) -> Text:
    if type is None:
        return tr("away {dates}", dates=dates)
    return tr("away ({type}) {dates}", type=type_name(type), dates=dates)
