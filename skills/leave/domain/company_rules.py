"""The rules that a policy file sets: notice, blackouts, cover and approval steps."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date

from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.core.policy.rule import Rule
from skills.dates import Span
from skills.leave.domain.booking import Half, Leave, parts_by_day, spans, total, working_halves

Cover = Mapping[tuple[str, Half], Set[int]]
"""Who is away or has asked to be, by team and half day."""


@dataclass(frozen=True)
class ShortNotice:
    rule: Rule


@dataclass(frozen=True)
class InBlackout:
    span: Span


@dataclass(frozen=True)
class TooManyAway:
    most: int
    team: str
    spans: tuple[Span, ...]


Breach = ShortNotice | InBlackout | TooManyAway


def rules_for(policies: Policies, person: Person, request: Sequence[Leave]) -> list[Rule]:
    first = request[0]
    if not policies.file.rules or first.claimed:
        return []
    policy = policies.of(person, first.start)
    team = person.terms_on(first.start).team
    return [rule for rule in policies.file.rules if rule.covers(policy, team, first.type, total(request))]


def approval_steps(policies: Policies, person: Person, request: Sequence[Leave]) -> list[str]:
    """The steps of every rule that covers the request, each once. A type that needs no approval has to be named."""
    type = request[0].type
    needs_approval = policies.of(person, request[0].start).kind(type).needs_approval
    rules = [rule for rule in rules_for(policies, person, request) if needs_approval or type in rule.types]
    return list(dict.fromkeys(step for rule in rules for step in rule.approvers))


def breaches(
    policies: Policies, person: Person, request: Sequence[Leave], asked_on: date, cover: Cover
) -> tuple[Breach, ...]:
    found: list[Breach] = []
    for rule in rules_for(policies, person, request):
        wanted = working_halves(request)
        days = list(parts_by_day(wanted))
        if rule.notice_days and days and (days[0] - asked_on).days < rule.notice_days:
            found.append(ShortNotice(rule))
        if rule.blackout and any(rule.blackout[0] <= day <= rule.blackout[1] for day in days):
            found.append(InBlackout(Span(*rule.blackout)))
        if rule.most_away and not request[0].hours:
            found += _too_many_away(person, wanted, rule.most_away, cover)
    return tuple(dict.fromkeys(found))


def _too_many_away(person: Person, wanted: set[Half], most: int, cover: Cover) -> list[TooManyAway]:
    full_by_team: dict[str, list[Half]] = {}
    for half in sorted(wanted):
        team = person.terms_on(half[0]).team
        away = cover.get((team, half), frozenset())
        if team and len(away) - (person.id in away) >= most:
            full_by_team.setdefault(team, []).append(half)
    return [TooManyAway(most, team, tuple(spans(full))) for team, full in full_by_team.items()]
