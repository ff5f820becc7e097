"""What can be wrong with a policy file whose values are each well formed."""

from collections.abc import Iterator

from skills.core.policy.file import KeyPath, PolicyFile, Problem
from skills.core.policy.policy import ANNUAL, DEFAULT, LeaveType, Policy
from skills.core.policy.values import MOST_DAYS


def problems_in(file: PolicyFile) -> Iterator[Problem]:
    for policy in file.policies.values():
        path = () if policy.name == DEFAULT else ("policies", policy.name)
        yield from _check_policy(path, policy)
        for name, kind in policy.types.items():
            remedy = _remedy_for_type(name, kind, file.kinds[name][0])
            if remedy:
                yield Problem((*path, "types", name), remedy)
    for index, rule in enumerate(file.rules):
        for key, named, known in (("types", rule.types, file.kinds), ("policies", rule.policies, file.policies)):
            if not set(named) <= set(known):
                yield Problem(("rules", index, key), f"choose among {', '.join(known)}")
        if any(kind.sickness for name in rule.types for kind in file.kinds.get(name, ())):
            yield Problem(("rules", index, "types"), "no rule applies to sickness. Take that type out")


def _check_policy(path: KeyPath, policy: Policy) -> Iterator[Problem]:
    if ANNUAL not in policy.types:
        remedy = "listing any type replaces the built-in ones, so add [types.annual] with allowance = true"
        yield Problem((*path, "types"), remedy)
    if policy.measure.days(policy.allowance) > MOST_DAYS:
        yield Problem((*path, "allowance"), f'that is over {MOST_DAYS} days. If it is hours, add unit = "hours"')
    if policy.balance_cap == 0:
        yield Problem((*path, "balance_cap"), "nobody would earn any leave. For no cap, remove the line")


def _remedy_for_type(name: str, kind: LeaveType, elsewhere: LeaveType) -> str | None:
    """`elsewhere` is the type in the first policy that has it."""
    if name != name.lower():
        return "name a type in lower case"
    if name == ANNUAL and (kind.own_allowance is not None or kind.working):
        return "write only allowance = true here, and give the number as the policy's own allowance"
    if kind.sickness + kind.working + kind.earned > 1:
        return "a type can be only one of sickness, working and earned. Remove the others"
    if kind.spends_annual and (kind.working or kind.earned):
        return "it cannot spend annual leave. Give it a number as its allowance, or remove that line"
    if kind.carry_over and kind.own_allowance is None:
        return "only a type with a number as its allowance carries over. Annual leave takes the policy's carry_over"
    if (kind.sickness, kind.working) != (elsewhere.sickness, elsewhere.working):
        return "sickness and working have to be the same in every policy. Give this type another name"
    return None
