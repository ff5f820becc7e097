"""What can be said about a person, and who says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum, auto
from typing import NamedTuple

from planner.text import Text

DETAILS = (
    "name",
    "email",
    "employee_number",
    "chat_id",
    "team",
    "manager",
    "region",
    "timezone",
    "language",
    "work_days",
    "policy",
    "allowance",
    "role",
    "start_date",
    "end_date",
    "suspended",
    "words",
)
"""In the order in which they are listed. Each is a field of `Person`, but for "manager", which is an address."""

Detail = str | Decimal | date | bool | None
Details = Mapping[str, Detail]


class Source(StrEnum):
    CHAT = auto()
    FILE = auto()
    SCIM = auto()


@dataclass(frozen=True)
class Edit:
    person_id: int
    """0 for someone new, who needs a name, an address, a time zone and search words."""
    details: Details
    since: date | None = None
    """The day from which dated terms hold. By default tomorrow, and for an allowance alone, this leave year."""
    stated_before: Details = field(default_factory=dict)
    """What the source said last time. A detail that it only repeats changes nothing."""
    wording: Text | None = None
    """How HR's card put it, for the audit trail and the notice."""


class DetailChange(NamedTuple):
    old: Detail
    new: Detail
    since: date | None = None
    """Given if the days before it keep the old value."""


def number_key(number: str) -> str:
    """A spreadsheet drops an employee number's leading zeros, and not always in every column."""
    return number.lower().lstrip("0")
