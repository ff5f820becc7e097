"""How many people one request may write to, by email and chat together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable
from weakref import ReferenceType, WeakKeyDictionary, ref

from pydantic import Field

from planner import Refuse, Result, Text
from planner.run import JournalEntry
from planner.text import tr
from planner.values import plain, unpack
from skills.core.people.person import Person
from skills.core.workplace import Workplace

MOST_RECIPIENTS = 50
_UNLIMITED_ROLES = {"hr", "admin"}
_SENDERS = ("email.send", "chat.send")


class Sent(Result):
    """A message, with its recipients' addresses. The journal keeps those for the rest of the run."""

    to: list[str]
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text


@runtime_checkable
class _Journalled(Protocol):
    async def entries(self) -> Mapping[str, JournalEntry]: ...


@dataclass
class _RunRecipients:
    queries: ReferenceType[object]
    """The planner renews `Context.queries` each time that it takes up a run, so this tells one run from the next.

    The reference is weak because the queries hold the workplace, which could otherwise never be freed.
    """
    addresses: set[str]


class RecipientLimit:
    """Counts each run's recipients. The skills that are given the same limit count together."""

    def __init__(self) -> None:
        self._runs: WeakKeyDictionary[Workplace, _RunRecipients] = WeakKeyDictionary()

    async def check(self, to: Sequence[Person], at: Workplace) -> None:
        """Count these people with the run's other recipients, and refuse if that is too many for the caller."""
        if not _UNLIMITED_ROLES.isdisjoint(at.roles):
            return
        addresses = await self._addressed_so_far(at)
        addresses.update(person.email for person in to)
        if len(addresses) <= MOST_RECIPIENTS:
            return
        others = addresses - {person.email for person in await at.roster.line(at.caller)}
        if len(others) > MOST_RECIPIENTS:
            refusal = tr(
                "That would write to {number} people who don't report to you. "
                "Only HR or an admin can write to more than {most} in one request.",
                number=len(others),
                most=MOST_RECIPIENTS,
            )
            raise Refuse(refusal)

    async def _addressed_so_far(self, at: Workplace) -> set[str]:
        run = self._runs.get(at)
        if run is None or run.queries() is not at.queries:
            run = _RunRecipients(ref(at.queries), await _addressed_on_earlier_cards(at))
            self._runs[at] = run
        return run.addresses


async def _addressed_on_earlier_cards(at: Workplace) -> set[str]:
    if not isinstance(at, _Journalled):
        return set()
    entries = await at.entries()
    addresses = set()
    for entry in entries.values():
        if entry.function not in _SENDERS:
            continue
        sent = plain(unpack(entry.value))
        if isinstance(sent, dict):
            addresses.update(sent.get("to", ()))
    return addresses
