"""The kinds of value that a policy file holds."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, WrapValidator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from skills.core.people.regions.reading import read_region

MOST_DAYS = 366
Days = Annotated[Decimal, Field(ge=0, le=MOST_DAYS, decimal_places=2)]
Amount = Annotated[Decimal, Field(ge=0, le=24 * MOST_DAYS, decimal_places=2)]
"""Days or hours, by the unit of the policy that states it."""


class PolicyTable(BaseModel):
    """A table of the policy file. A key that it does not have is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def _advising(remedy: str) -> WrapValidator:
    """One remedy for a value that can be of two kinds, in place of an error for each kind."""

    def check(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(remedy) from None

    return WrapValidator(check)


def _check_month_day(text: str) -> str:
    try:
        day = date.fromisoformat(f"2001-{text}")  # a year with no 29 February
    except ValueError:
        raise ValueError('write it as month-day, such as "04-01"') from None
    return f"{day:%m-%d}"


def check_timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as Europe/London") from None


def _check_region(text: str) -> str:
    """A vague region, such as GB, passes: it covers all its parts. An import refuses it as a person's own."""
    return read_region(text) if text else ""


MonthDay = Annotated[str, AfterValidator(_check_month_day)]
Timezone = Annotated[str, AfterValidator(check_timezone)]
Region = Annotated[str, AfterValidator(_check_region)]
Cap = Annotated[Amount | Literal["all"], _advising('write a number from 0 up, or "all"')]
TypeAllowance = Annotated[
    Annotated[bool, Field(strict=True)] | Amount,
    _advising("write true to spend annual leave, false for no limit, or a number for a balance of its own"),
]
