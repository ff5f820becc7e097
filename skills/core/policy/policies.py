"""The policy files that a company has had, and which policy holds for a person on a day."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from skills.core.people.person import Person
from skills.core.policy.file import PolicyFile
from skills.core.policy.policy import LeaveType, Policy

_UNLISTED = [LeaveType()]
_AT_HOME = ("wfh", "working from home", "work from home", "home office", "working remotely", "remote")
"""Other names for the first type that is `working`."""


class Version(NamedTuple):
    given_on: date
    file: PolicyFile


class Policies:
    """A file holds for the whole leave year in which it is given, and the first for earlier years too.

    Every year starts on the day that the latest file says.
    """

    def __init__(self, versions: Sequence[Version] = ()) -> None:
        self.versions = versions or [Version(date.min, PolicyFile.of({}))]
        self.file = self.versions[-1].file

    def with_file(self, file: PolicyFile, given_on: date) -> "Policies":
        earlier = [version for version in self.versions if date.min < version.given_on < given_on]
        return Policies([*earlier, Version(given_on, file)])

    def of(self, person: Person, day: date) -> Policy:
        terms = person.terms_on(day)
        latest = self.file.policy_for(terms)
        if day >= self.versions[-1].given_on or len(self.versions) == 1:
            return latest
        year_ends = latest.last_day(latest.year_of(max(day, self.versions[0].given_on)))
        file = next(version.file for version in reversed(self.versions) if version.given_on <= year_ends)
        then = file.policy_for(terms)
        if then.year_starts == latest.year_starts:
            return then
        return then.model_copy(update={"year_starts": latest.year_starts})

    @property
    def types(self) -> list[str]:
        """Those of every policy."""
        return list(self.file.kinds)

    def type_named(self, text: str) -> str | None:
        word = " ".join(text.casefold().split())
        return self._names.get(word) or self._names.get(word.removesuffix(" leave"))

    def words_for(self, type: str) -> list[str]:
        return [word for word, name in self._names.items() if name == type]

    def is_sickness(self, type: str) -> bool:
        return self._kinds(type)[0].sickness

    def is_working(self, type: str) -> bool:
        return self._kinds(type)[0].working

    def is_private(self, type: str) -> bool:
        """It is if any policy says so."""
        return any(kind.private for kind in self._kinds(type))

    def has_own_balance(self, type: str) -> bool:
        return any(kind.own_allowance is not None for kind in self._kinds(type))

    @cached_property
    def carries_over(self) -> bool:
        """Whether anything can have been carried from one year into the next."""
        policies = [policy for version in self.versions for policy in version.file.policies.values()]
        return any(policy.carry_over_of(balance).cap for policy in policies for balance in policy.balances)

    @cached_property
    def counts_hours(self) -> bool:
        return any(policy.unit == "hours" for policy in self.file.policies.values())

    def _kinds(self, type: str) -> list[LeaveType]:
        """A type that has been dropped stays what it last was."""
        for version in reversed(self.versions):
            if type in version.file.kinds:
                return version.file.kinds[type]
        return _UNLISTED

    @cached_property
    def _names(self) -> dict[str, str]:
        """The type that each name and alias stands for."""
        names = {name: name for name in self.file.kinds}
        for name, kinds in self.file.kinds.items():
            for alias in (alias for kind in kinds for alias in kind.aliases):
                names.setdefault(alias.casefold(), name)
        for name in filter(self.is_working, self.file.kinds):
            for alias in _AT_HOME:
                names.setdefault(alias, name)
        return names
