"""One policy file, with each of its policies made whole."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field, ValidationError

from skills.core.people.regions.codes import lies_within
from skills.core.people.terms import Terms
from skills.core.policy.policy import DEFAULT, LeaveType, Policy
from skills.core.policy.rule import Rule, is_among
from skills.core.policy.values import PolicyTable, Region, Timezone

KeyPath = tuple[str | int, ...]
Table = Mapping[str, Any]


class Problem(NamedTuple):
    path: KeyPath
    remedy: str | None
    """None if there is no such key."""


class BadPolicy(ValueError):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


class CompanySettings(PolicyTable):
    """The keys that only the top level has."""

    region: Region = ""
    """For people whose roster row gives none; likewise `timezone`."""
    timezone: Timezone = "UTC"
    policies: dict[str, dict[str, Any]] = Field({})
    rules: tuple[Rule, ...] = ()


class Scope(PolicyTable):
    """Whom a named policy is for. With both, a person has to match both."""

    regions: tuple[Region, ...] = ()
    teams: tuple[str, ...] = ()

    def includes(self, terms: Terms) -> bool:
        if self.regions and not any(lies_within(terms.region, region) for region in self.regions):
            return False
        return is_among(terms.team, self.teams) if self.teams else bool(self.regions)


@dataclass(frozen=True)
class PolicyFile:
    """Two files are equal if they mean the same."""

    region: str
    timezone: str
    policies: Mapping[str, Policy]
    """By name. The top level is the one called "default"."""
    scopes: tuple[tuple[str, Scope], ...]
    rules: tuple[Rule, ...]
    written: Table = field(compare=False)
    _chosen: dict[tuple[str, str], Policy] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, written: Table) -> "PolicyFile":
        """Raises `BadPolicy`."""
        company_keys, default_keys = _split(written, CompanySettings)
        with _problems_under():
            default = _build(DEFAULT, Policy(), default_keys)
            company = CompanySettings(**company_keys)
        policies = {DEFAULT: default}
        scopes = []
        for name, table in company.policies.items():
            if name == DEFAULT or name != name.lower():
                raise BadPolicy(Problem(("policies", name), "name a policy in lower case, and not default"))
            scope_keys, own_keys = _split(table, Scope)
            with _problems_under("policies", name):
                scopes.append((name, Scope(**scope_keys)))
                policies[name] = _build(name, default, own_keys)
        return cls(company.region, company.timezone, policies, tuple(scopes), company.rules, written)

    @property
    def default(self) -> Policy:
        return self.policies[DEFAULT]

    def policy_for(self, terms: Terms) -> Policy:
        """The one that the roster names, or else the first that matches."""
        if terms.policy in self.policies:
            return self.policies[terms.policy]
        place = (terms.region, terms.team)
        if place not in self._chosen:
            name = next((name for name, scope in self.scopes if scope.includes(terms)), DEFAULT)
            self._chosen[place] = self.policies[name]
        return self._chosen[place]

    @cached_property
    def kinds(self) -> dict[str, list[LeaveType]]:
        """Each type, as each policy that has it defines it."""
        kinds: dict[str, list[LeaveType]] = {}
        for policy in self.policies.values():
            for name, kind in policy.types.items():
                kinds.setdefault(name, []).append(kind)
        return kinds


def _split(table: Table, model: type[PolicyTable]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys that the model has, and the others."""
    own = {key: value for key, value in table.items() if key in model.model_fields}
    return own, {key: value for key, value in table.items() if key not in own}


def _build(name: str, base: Policy, stated: Table) -> Policy:
    """The default's types replace the built-in ones. Another policy's merge with the default's, key by key."""
    own = Policy(**stated)
    measure = base.measure._replace(**own.model_dump(include={"unit", "hours_per_day"}, exclude_unset=True))
    inherited = base.inherited_in(measure)
    settings = inherited | dict(stated) | {"name": name}
    if name != DEFAULT:
        types = inherited["types"]
        settings["types"] = types | {type: types.get(type, {}) | keys for type, keys in stated.get("types", {}).items()}
    return Policy(**settings)


@contextmanager
def _problems_under(*path: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = [Problem((*path, *found["loc"]), _remedy(found["type"], found["msg"])) for found in error.errors()]
        raise BadPolicy(*problems) from None


def _remedy(kind: str, message: str) -> str | None:
    match kind:
        case "extra_forbidden":
            return None
        case "missing":
            return "it is required. Add it"
        case "tuple_type":
            return "write a list, in square brackets"
        case "dict_type" | "model_type":
            return "write a table, such as { key = value }"
        case "decimal_parsing" | "decimal_type":
            return "write a number, with no unit"
    return message.removeprefix("Value error, ").replace("Input should be", "it should be")
