"""What the host hands to the planner for one run, and the planner hands on to functions and hooks."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import date
from functools import cached_property
from typing import Any, Protocol

from planner.models.usage import Meter
from planner.run import JournalEntry
from planner.signals import Failure
from planner.text import tr


class Queries(Protocol):
    """Lets a function call a query as the same caller, under the same hooks, exclusions and roles."""

    def parameters(self, name: str) -> Mapping[str, bool]:
        """The query's parameters in order, each with whether it is required."""

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        """The query's result, as a plan's value."""


class Context:
    """A function gets it by declaring a parameter of this type or a subclass; a plan can never set it."""

    roles: Collection[str] = ()
    caller_id: str = ""
    """Tells callers apart, so that the field names that one has seen are not shown to another."""
    typed: Sequence[str] = ()
    """The messages that the person wrote in this conversation."""
    undo: str = ""
    """A transactional action may set this to the plan that takes it back, for "undo"."""
    queries: Queries
    """Set by the planner, for a function that calls a query."""

    def __init__(self, meter: Meter | None = None) -> None:
        if meter:
            self.meter = meter

    @cached_property
    def meter(self) -> Meter:
        """Made on first use, so that a subclass such as a dataclass need not call `__init__`."""
        return Meter()

    def describe(self) -> str:
        """What the model should know about the caller and the day."""
        return f"Today is {date.today():%A %Y-%m-%d}."

    async def wait_for_skills(self, text: str, searching: bool = False) -> None:
        """A host waits here for skills that are still loading, before a plan is checked or a goal is searched for."""

    def transaction(self, commit: bool = True) -> AbstractAsyncContextManager[object]:
        """Surrounds a transactional action with its journal entry. With `commit` false, all of it is undone."""
        if not commit:
            raise Failure(tr("A transactional action cannot be rehearsed, as this context has no transaction to undo."))
        return nullcontext()

    async def record(self, entries: Sequence[JournalEntry]) -> None:
        """Keep journal entries where a crash cannot lose them. Always called inside `transaction`."""
