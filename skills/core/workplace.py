"""What a skill is handed: the caller, the clock, the database and the roster."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import date, datetime
from typing import Any, overload

from planner import Context
from planner.models.usage import Meter
from planner.text.language import Language, spoken
from skills.core.events import Event, Noted
from skills.core.notices import Choice, Notice
from skills.core.pending import Pending, Postbox
from skills.core.people.person import Person
from skills.core.people.roster import Roster
from skills.core.policy.policies import Policies
from skills.core.policy.years import LeaveYears
from skills.core.settings import Declared, SkillTables
from skills.core.storage.database import Session

OPERATOR = Person(name="The operator", email="", role="hr admin")
"""The caller of imports and of scheduled work."""
Follower = Callable[["Workplace", Sequence[Event]], Awaitable[None]]
"""It is given a transaction's events just before that commits, and may add to it."""
_ABOUT_HOURS = " Hours of leave are dates too: '2 hours on 2030-05-06'. Some balances are hours: compare days_left."


class Workplace(Context):
    def __init__(
        self,
        db: Session,
        caller: Person,
        now: datetime,
        *,
        policies: Policies | None = None,
        asked: datetime | None = None,
        meter: Meter | None = None,
        postbox: Postbox | None = None,
        followers: Sequence[Follower] = (),
    ) -> None:
        super().__init__(meter)
        self.db = db
        self.caller = caller
        self.caller_id = str(caller.id or "")
        self.now = now
        self.asked = asked or now
        """When the message was written. Its dates are read against this."""
        self.policies = policies or Policies()
        self.roster = Roster(db, now)
        self.roles = {"employee", *caller.role.split()}
        self.rehearsing = False
        self.is_automated = False
        """An automation is running, so what it changes triggers no other."""
        self.channel: str | None = None
        """The id of the one in which the caller wrote, if they did."""
        self.chats: Collection[str] = ()
        """The names of those that the company runs, where that is known."""
        self.language_of: Callable[[Person], Language] = lambda person: spoken()
        self.skill_tables = SkillTables()
        self._postbox = postbox
        self._followers = followers
        self._pending = Pending()

    @property
    def today(self) -> date:
        return self.caller.day_at(self.now)

    def is_in_chat(self, person: Person) -> bool:
        """An account in a chat that the company does not run, as a roster may give, does not count."""
        return any(chat in self.chats or not self.chats for chat in person.accounts)

    def years(self, person: Person) -> LeaveYears:
        return LeaveYears(self.policies, person)

    @overload
    def settings(self, table: type[Declared]) -> Declared: ...
    @overload
    def settings(self, table: str) -> Mapping[str, Any]: ...
    def settings(self, table: type[Declared] | str) -> Declared | Mapping[str, Any]:
        """A skill's table in `deskhand.toml`: checked by its `SkillSettings` class, or by its name as it is written."""
        return self.skill_tables.as_written(table) if isinstance(table, str) else self.skill_tables.checked(table)

    def describe(self) -> str:
        day = self.caller.day_at(self.asked)
        team = f", in {self.caller.team}" if self.caller.team else ""
        roles = "" if self.caller.role == "employee" else f", with the role {self.caller.role}"
        types = ", ".join(self.policies.types)
        hours = _ABOUT_HOURS if self.policies.counts_hours else ""
        locale = self.language_of(self.caller).locale
        reads = "" if locale == "en" else f" Write any words for them in the language {locale}."
        here = f' They wrote in the channel "#{self.channel}".' if self.channel else ""
        user = f"The user is {self.caller}{team}{roles}.{reads}{here}"
        return f"Today is {day:%A %Y-%m-%d}. {user} Leave types: {types}.{hours}"

    def emit(self, event: Event) -> None:
        """Store the event, and send the notices that follow from it, if and when the transaction commits."""
        self._pending.add(event)

    def notify(self, to: Person, text: str, choices: Sequence[Choice] = (), topic: str | None = None) -> None:
        """Send a direct message if and when the transaction commits."""
        self._pending.add(Notice(to, text, choices, topic))

    def audit(self, person: Person | None, what: str) -> None:
        """Add a line to the audit trail, with the transaction."""
        self.emit(Noted(person, what))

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
                    for follower in self._followers:
                        await follower(self, self._pending.events)
                    await self._pending.write(self.db, self.caller, self.now, self._postbox, not self.is_automated)
            finally:
                self._pending.discard()
                self.roster.forget_names()
                self.rehearsing = False
