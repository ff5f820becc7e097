"""A `[[rules]]` table: notice, a blackout, cover or approval steps, and the requests that it is for."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from skills.core.people.names import fold
from skills.core.people.person import HR
from skills.core.policy.policy import Policy
from skills.core.policy.values import Days, PolicyTable

MANAGER = "manager"
MANAGERS_MANAGER = "manager's manager"


def _check_step(text: str) -> str:
    step = text.strip().lower().replace("’", "'")
    if step not in (MANAGER, MANAGERS_MANAGER, HR) and not re.fullmatch(r"[^\s@,]+@[^\s@,]+", step):
        raise ValueError('write "manager", "manager\'s manager", "hr" or an email address')
    return step


def is_among(team: str, teams: tuple[str, ...]) -> bool:
    return fold(team) in map(fold, teams)


class Rule(PolicyTable):
    notice_days: int | None = Field(None, ge=1, le=366)
    blackout: tuple[date, date] | None = None
    most_away: int | None = Field(None, ge=1)
    """Of one team on one day."""
    approvers: tuple[Annotated[str, AfterValidator(_check_step)], ...] = ()
    """The steps of approval, in order."""

    types: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    policies: tuple[str, ...] = ()
    over_days: Days | None = None

    @field_validator("blackout", mode="before")
    @classmethod
    def _is_two_dates(cls, given: Any) -> tuple[date, date]:
        try:
            first, last = (date.fromisoformat(str(day)) for day in given)
        except (TypeError, ValueError):
            raise ValueError('write its first and last days, such as ["2027-06-21", "2027-06-30"]') from None
        if last < first:
            raise ValueError("it ends before it starts. Write the first day first")
        return first, last

    @model_validator(mode="after")
    def _rules_something(self) -> Self:
        if not (self.notice_days or self.blackout or self.most_away or self.approvers):
            raise ValueError("a rule needs notice_days, blackout, most_away or approvers. Add one, or remove the rule")
        return self

    def covers(self, policy: Policy, team: str, type: str, days: Decimal) -> bool:
        """No rule covers sickness, and working from home only if the rule names it."""
        kind = policy.kind(type)
        if kind.sickness or (type not in self.types and (self.types or kind.working)):
            return False
        if self.teams and not is_among(team, self.teams):
            return False
        if self.policies and policy.name not in self.policies:
            return False
        return self.over_days is None or days > self.over_days
