"""The import of a policy file, with whose balances it changes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar

from planner.text import Text, listing, tr, tr_plural
from skills.core.events import Event
from skills.core.people.person import Person
from skills.core.people.regions.codes import lies_within
from skills.core.people.tables import people
from skills.core.policy import store as policy_store
from skills.core.policy.file import PolicyFile
from skills.core.policy.policies import Policies, Version
from skills.core.policy.policy import DEFAULT, Policy
from skills.core.policy.rule import is_among
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.files.changes import Changes, about_person
from skills.files.problems import BadFile
from skills.leave import store

_MOST_NAMED = 5


@dataclass(frozen=True)
class PolicyChanged(Event):
    kind: ClassVar[str] = "policy.changed"
    year: int
    year_name: str
    settings: Sequence[str]
    """Those that changed, as the policy file names them."""

    def facts(self) -> Mapping[str, Any]:
        return {"year": self.year, "settings": list(self.settings)}

    def audit_entry(self) -> Text:
        settings = ", ".join(self.settings)
        return tr("Policy changed for {year} and later: {settings}", year=self.year_name, settings=settings)


async def import_policy(at: Workplace, file: PolicyFile) -> Changes:
    """Inside the caller's transaction, like any import. `at` keeps the policies that it had."""
    changes = Changes(tr("Policy"))
    before = at.policies
    persons = await at.roster.where()
    for setting, old, new in differences(before.file, file):
        if old is None:
            changes.added.add(Text(setting, ": ", new or ""))
        else:
            changes.changed.add(tr("{setting}: from {old} to {new}", setting=setting, old=old, new=new or tr("none")))
    changes.warnings.add(*_unmatched(file, persons))
    if changes.empty:
        return changes
    await save_policy(at, before, file, from_setting=False)
    old_balances = await _balances(at, persons)
    at.policies = before.with_file(file, at.today)
    try:
        new_balances = await _balances(at, persons)
        changes.notes += _headcounts(at, persons)
    finally:
        at.policies = before
    changes.effects += _balance_changes(persons, old_balances, new_balances)
    if not changes.effects:
        changes.notes.append(tr("Nobody's balance changes."))
    return changes


async def save_policy(at: Workplace, before: Policies, file: PolicyFile, from_setting: bool) -> None:
    _check_named_policies(file, await at.roster.where(people.c.policy != ""))
    await policy_store.add_file(at.db, Version(at.today, file), from_setting)
    changed = [setting for setting, _, _ in differences(before.file, file)]
    if changed and not await at.roster.is_empty():
        years = at.years(at.caller)
        year = years.year_of(at.today)
        at.emit(PolicyChanged(None, year, years.name(year), changed))


def differences(old: PolicyFile, new: PolicyFile) -> list[tuple[str, str | None, str | None]]:
    """Each setting that differs, with its old and new values."""
    before = _settings(old)
    after = _settings(new)
    pairs = [(key, before.get(key), after.get(key)) for key in before | after]
    return [(key, was, now) for key, was, now in pairs if was != now and (was, now) != ("none", None)]


def _settings(file: PolicyFile) -> dict[str, str]:
    """By their names in a file. A named policy has only those in which it differs from the default."""
    default = dict(_flattened("", file.default.model_dump(exclude={"name"})))
    settings = {"region": file.region, "timezone": file.timezone} | default
    for place, (name, scope) in enumerate(file.scopes, 1):
        own = dict(_flattened("", file.policies[name].model_dump(exclude={"name"}) | scope.model_dump()))
        settings[f"policies.{name}"] = f"place {place} in the order"
        for key in own | default:
            if own.get(key) != default.get(key):
                settings[f"policies.{name}.{key}"] = own.get(key, "none")
    for place, rule in enumerate(file.rules, 1):
        settings[f"rules.{place}"] = _written(rule.model_dump(exclude_defaults=True))
    return {key: value for key, value in settings.items() if value}


def _flattened(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A type is one setting, with only what is not usual of it."""
    for key, value in table.items():
        if key == "types":
            for name, kind in Policy(types=value).types.items():
                stated = kind.model_dump(exclude_defaults=True)
                if kind.own_allowance is not None:  # 0 equals false, and 1 true
                    stated["allowance"] = kind.own_allowance
                if kind.needs_approval != kind.working:
                    stated.pop("approval", None)
                yield f"types.{name}", _written(stated) or "approval true"
        elif isinstance(value, dict):
            yield from _flattened(f"{prefix}{key}.", value)
        elif value not in (None, ()):
            yield f"{prefix}{key}", _written(value)


def _written(value: Any) -> str:
    match value:
        case dict():
            return "; ".join(f"{key} {_written(inner)}" for key, inner in value.items())
        case tuple() | list():
            return ", ".join(map(_written, value))
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value.normalize():f}"
    return str(value)


def _check_named_policies(file: PolicyFile, persons: Sequence[Person]) -> None:
    for name in sorted({person.policy for person in persons} - {"", *file.policies}):
        names = listing((person.name for person in persons if person.policy == name), most=_MOST_NAMED)
        problem = tr(
            "The roster puts {names} under the policy {policy}, which this file lacks. "
            "Add [policies.{policy}], or first import them with another policy.",
            names=names,
            policy=name,
        )
        raise BadFile(problem)


def _unmatched(file: PolicyFile, persons: Sequence[Person]) -> list[Text]:
    """A misspelt team or address would otherwise do nothing, with no word."""
    if not persons:
        return []
    scopes = [scope for _, scope in file.scopes]
    teams = tuple({person.team for person in persons})
    regions = {person.region for person in persons}
    emails = {person.email for person in persons}
    named_teams = {team for scope in scopes for team in scope.teams}
    named_teams |= {team for rule in file.rules for team in rule.teams}
    named_regions = {region for scope in scopes for region in scope.regions}
    addresses = {step for rule in file.rules for step in rule.approvers if "@" in step}
    empty = [team for team in sorted(named_teams) if not is_among(team, teams)]
    empty += [code for code in sorted(named_regions) if not any(lies_within(region, code) for region in regions)]
    warnings = [tr("Nobody on the roster is in {regions}.", regions=listing(empty, "or"))] if empty else []
    for address in sorted(addresses - emails):
        warnings.append(tr("{email} is not on the roster, so HR approves in their place.", email=address))
    return warnings


Balances = dict[int, dict[str, tuple[str, Text]]]
"""By person's id and balance: the name of the current leave year, and what is left."""


async def _balances(at: Workplace, persons: Sequence[Person]) -> Balances:
    found: Balances = {}
    for person_id, account in (await store.accounts(at, persons, at.today)).items():
        year = account.years.year_of(at.today)
        found[person_id] = {}
        for balance in account.years.policy_on(at.today).balances:
            statement = account.statement(year, at.today, balance)
            found[person_id][balance] = (account.years.name(year), statement.measure.describe(statement.left))
    return found


def _balance_changes(persons: Sequence[Person], before: Balances, after: Balances) -> list[Text]:
    """A line for each person. Those whose balances change come before those who only gain a new one."""
    changed: list[Text] = []
    only_new: list[Text] = []
    for person in persons:
        clauses = []
        for balance, (old_year, old) in before[person.id].items():
            new_year, new = after[person.id].get(balance, (old_year, tr("no balance")))
            if old_year != new_year:
                old = tr("{days} for {year}", days=old, year=old_year)
                new = tr("{days} for {year}", days=new, year=new_year)
            if old != new:
                clauses.append(tr("{type} leave left, from {old} to {new}", type=type_name(balance), old=old, new=new))
        found = changed if clauses else only_new
        for balance, (_, new) in after[person.id].items():
            if balance not in before[person.id]:
                clauses.append(tr("a new balance of {type} leave, with {days} left", days=new, type=type_name(balance)))
        if clauses:
            found.append(about_person(person.name, Text("; ").join(clauses)))
    return [*changed, *only_new]


def _headcounts(at: Workplace, persons: Sequence[Person]) -> list[Text]:
    counts = Counter(at.policies.of(person, at.today).name for person in persons)
    notes = []
    for name in at.policies.file.policies if len(counts) > 1 or DEFAULT not in counts else ():
        notes.append(
            tr_plural("{n} person is under {policy}.", "{n} people are under {policy}.", counts[name], policy=name)
        )
    own = [person.name for person in persons if person.terms_on(at.today).allowance is not None]
    if own:
        note = tr(
            "An allowance of their own holds in place of the policy's ({n}): {names}. "
            'To change that, import them with "policy" as their allowance.',
            n=len(own),
            names=listing(own, most=_MOST_NAMED),
        )
        notes.append(note)
    return notes
