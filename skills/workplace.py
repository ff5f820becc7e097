"""What a skill is handed: the caller, the clock, the database, and notices to send."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, TypeVar

from planner import Ask, Context
from planner.usage import Meter
from skills.database import Session
from skills.dates import Part, Period, Reference, Unclear, describe, read
from skills.people.calendar import Calendar
from skills.people.person import Person
from skills.people.roster import Roster
from skills.people.tables import audit

T = TypeVar("T")
_MONTH_FIRST = ("US", "PH")


@dataclass(frozen=True)
class Choice:
    """A button on a notice. Pressing it calls the function as whoever pressed."""

    label: str
    function: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    style: Literal["primary", "danger"] | None = None
    note: str | None = None
    """The argument that takes an optional reason typed on the notice."""


@dataclass(frozen=True)
class Notice:
    """A direct message. With no `to`, it closes the earlier notices on its topic: its text replaces their buttons."""

    to: Person | None
    text: str
    choices: Sequence[Choice] = ()
    topic: str | None = None


OPERATOR = Person(name="The operator", email="", role="hr admin")
"""The caller of imports and of scheduled work."""


class Workplace(Context):
    def __init__(
        self,
        db: Session,
        caller: Person,
        now: datetime,
        configuration: Sequence[object] = (),
        asked: datetime | None = None,
        meter: Meter | None = None,
    ) -> None:
        super().__init__(meter)
        self.db, self.caller, self.now = db, caller, now
        self.asked = asked or now
        """When the message was written. Its dates are read against this."""
        self.roster = Roster(db, now)
        self.roles = {"employee", *caller.role.split()}
        self.rehearsing = False
        self._configuration = configuration
        self._notices: list[Notice] = []
        self._audit: list[dict[str, Any]] = []

    @property
    def today(self) -> date:
        return self.caller.day_at(self.now)

    def config(self, kind: type[T]) -> T:
        """The operator's configuration of this type, or its defaults."""
        return next((one for one in self._configuration if isinstance(one, kind)), None) or kind()

    def describe(self) -> str:
        team = f", in {self.caller.team}" if self.caller.team else ""
        notes = [one.for_model for one in self._configuration if hasattr(one, "for_model")]
        return " ".join(
            [f"Today is {self.caller.day_at(self.asked):%A %Y-%m-%d}. The user is {self.caller}{team}.", *notes]
        )

    def period(
        self,
        when: str,
        prefer: Literal["future", "past", "nearest"] = "future",
        calendar: Calendar | None = None,
        person: Person | None = None,
    ) -> Period:
        """Read dates as the caller means them. Working days are those of `person`, by default the caller."""
        days, worker = calendar or Calendar(), person or self.caller
        caller = self.caller
        month_first = caller.region.partition("-")[0] in _MONTH_FIRST
        reference = Reference(
            caller.day_at(self.asked), month_first, prefer, lambda day: not days.why_free(worker, day)
        )
        try:
            return read(when, reference)
        except Unclear as unclear:
            raise Ask(str(unclear)) from None

    def dates(self, start: date, end: date | None = None, part: Part = "full") -> str:
        return describe(start, end or start, part, self.caller.day_at(self.asked))

    def notify(self, to: Person, text: str, choices: Sequence[Choice] = (), topic: str | None = None) -> None:
        """Send a direct message if, and when, the transaction commits."""
        self._notices.append(Notice(to, text, choices, topic))

    def close(self, topic: str, text: str) -> None:
        """End the notices on a topic. Any from this transaction are not sent at all."""
        self._notices = [*(one for one in self._notices if one.topic != topic), Notice(None, text, topic=topic)]

    def audit(self, person: Person | None, what: str) -> None:
        """Add to the audit trail, with the transaction."""
        row = {"at": self.now.timestamp(), "actor_id": self.caller.id or None, "person_id": person and person.id}
        self._audit.append(row | {"what": what})

    @asynccontextmanager
    async def transaction(self, commit: bool = True) -> AsyncIterator[None]:
        if self.db.connection:
            yield
            return
        async with self.db.transaction(commit):
            self.rehearsing = not commit
            try:
                yield
                if commit:
                    await self.db.many(audit.insert(), self._audit)
                    await self.post(self._notices)
            finally:
                self._notices, self._audit, self.rehearsing = [], [], False

    async def post(self, notices: Sequence[Notice]) -> None:
        """Queue notices inside the transaction. The application supplies this."""
