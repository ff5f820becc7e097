"""The journal: what each step came to, so that a resumed run repeats nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from planner.context import Context
from planner.run import JournalEntry, Run, Step
from planner.signals import Failure
from planner.text import tr
from planner.values import pack, unpack


def entry_for(step: Step, value: Any = None, reuse: str | None = None) -> JournalEntry:
    return JournalEntry(**dict(step), value=pack(value), reuse=reuse)


def replay(step: Step, entry: JournalEntry) -> Any:
    """Bring the step to where the entry left it, and give its value. Raises `Failure` if it did not work."""
    step.effect = entry.effect
    step.digest = entry.digest
    step.note = entry.note
    step.undo = entry.undo
    match entry.status:
        case "done":
            step.status = "done"
            return unpack(entry.value)
        case "sending":
            raise Failure(tr("I was interrupted while doing this, and have not repeated it."), "unknown")
        case "partial" | "unknown":
            raise Failure(entry.note, entry.status)
    raise Failure(entry.note)


class JournalWriter:
    """Hands entries to the host. One joins the run's own journal only once it is committed."""

    def __init__(self, run: Run, context: Context) -> None:
        self._run = run
        self._context = context
        self._deferred: list[JournalEntry] = []

    def defer(self, entry: JournalEntry) -> None:
        """Write this with the next commit. A query's result matters only once an action has relied on it."""
        self._deferred.append(entry)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[list[JournalEntry]]:
        """The entries that the block adds to the list commit together with whatever else it writes."""
        entries = list(self._deferred)
        async with self._context.transaction():
            yield entries
            await self._context.record(entries)
        self._run.journal.update({entry.key: entry for entry in entries})
        self._deferred = []

    async def commit(self, entry: JournalEntry) -> None:
        async with self.transaction() as entries:
            entries.append(entry)
