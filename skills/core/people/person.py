"""A person on the roster."""

from collections.abc import Hashable
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from pydantic import Field

from planner import Result
from skills.core.people.pattern import FULL_WEEK
from skills.core.people.regions.zones import zone_of
from skills.core.people.terms import Earlier, Spell, Terms, terms_on

HR = "hr"
ACCOUNT_COLUMNS = {"slack": "chat_id", "teams": "teams_id"}


class Person(Result):
    """Of the `Terms`, the fields hold the latest values. `terms_on` gives those of a day."""

    name: str
    email: str
    team: str = ""
    id: int = Field(0, exclude=True)
    chat_id: str | None = Field(None, exclude=True)
    manager_id: int | None = Field(None, exclude=True)
    region: str = Field("", exclude=True)
    timezone: str = Field("UTC", exclude=True)
    work_days: str = Field(FULL_WEEK, exclude=True)
    role: str = Field("employee", exclude=True)
    start_date: date | None = Field(None, exclude=True)
    end_date: date | None = Field(None, exclude=True)
    added_on: date = Field(date.min, exclude=True)
    words: str = Field("", exclude=True)
    employee_number: str | None = Field(None, exclude=True)
    policy: str = Field("", exclude=True)
    allowance: Decimal | None = Field(None, exclude=True)
    earlier: tuple[Earlier, ...] = Field((), exclude=True)
    former_spells: tuple[Spell, ...] = Field((), exclude=True)
    held: tuple[tuple[str, str], ...] = Field((), exclude=True)
    """The details and values that HR set in chat, and that no file or identity provider has agreed with since."""
    suspended: bool = Field(False, exclude=True)
    language: str = Field("", exclude=True)
    chat_language: str = Field("", exclude=True)
    teams_id: str | None = Field(None, exclude=True)
    last_chat: str = Field("", exclude=True)

    def wording(self) -> str:
        return self.name

    @property
    def is_hr(self) -> bool:
        return HR in self.role.split()

    @property
    def accounts(self) -> dict[str, str]:
        """Their id in each chat that has one for them."""
        ids = {chat: getattr(self, column) for chat, column in ACCOUNT_COLUMNS.items()}
        return {chat: id for chat, id in ids.items() if id}

    @property
    def calendar(self) -> Hashable:
        """The same for people who have the same working days, holidays and policy."""
        return self.terms, self.earlier

    @property
    def terms(self) -> Terms:
        return Terms(self.region, self.team, self.work_days, self.policy, self.allowance)

    def terms_on(self, day: date) -> Terms:
        return terms_on(day, self.terms, self.earlier) if self.earlier else self.terms

    @property
    def change_days(self) -> list[date]:
        """The days from which their terms have changed."""
        return sorted({entry.before for entry in self.earlier})

    @property
    def regions(self) -> set[str]:
        """All that they have had."""
        return {self.region, *(entry.value or "" for entry in self.earlier if entry.term == "region")}

    @property
    def spells(self) -> tuple[Spell, ...]:
        return (*self.former_spells, Spell(self.start_date or date.min, self.end_date or date.max))

    def is_employed_on(self, day: date) -> bool:
        if self.start_date and day < self.start_date:
            return any(first <= day <= last for first, last in self.former_spells)
        return self.end_date is None or day <= self.end_date

    def is_employed_between(self, start: date, end: date) -> bool:
        """On any of those days."""
        return any(first <= end and last >= start for first, last in self.spells)

    @property
    def key(self) -> str:
        """Their name among the readers of a `Text`."""
        return f"person:{self.id}"

    @property
    def counts_as(self) -> set[str]:
        """All the readers that they count as."""
        return {self.key, HR} if self.is_hr else {self.key}

    def local(self, moment: datetime) -> datetime:
        """Until they move to their latest region, they keep the time of the one where they are."""
        local = moment.astimezone(ZoneInfo(self.timezone))
        region = self.terms_on(local.date()).region if self.earlier else self.region
        if region == self.region:
            return local
        return moment.astimezone(ZoneInfo(zone_of(region) or self.timezone))

    def day_at(self, moment: datetime) -> date:
        return self.local(moment).date()

    def has_left(self, now: datetime) -> bool:
        return self.end_date is not None and self.end_date < self.day_at(now)

    def has_access(self, now: datetime) -> bool:
        return not self.suspended and not self.has_left(now)
