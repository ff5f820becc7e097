"""Hooks wrap every call: `function_invoking` in the order they were added, `function_invoked` in reverse."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from planner.context import Context
from planner.functions.definition import Function
from planner.signals import Refuse, Stop
from planner.values import UNKNOWN


class Pause(Stop):
    """A hook wants the person to confirm before the step goes on."""


@dataclass
class Call:
    """One call, as hooks see it. They may change `arguments` and `result`."""

    function: Function
    arguments: dict[str, Any]
    context: Context
    rehearsal: bool
    """Nothing is being changed yet. A plan with no action is only ever rehearsed."""
    direct: bool = False
    """A direct call, not a step of a plan."""
    resumed: bool = False
    """The person has confirmed a pause at this step."""
    result: Any = UNKNOWN
    """Setting it in `function_invoking` stands in for the call."""
    state: dict[str, Any] = field(default_factory=dict)
    """For a hook's own use, between its two halves."""
    private: frozenset[str] = frozenset()
    """The arguments that hold a private value, or that one has chosen."""

    def cancel(self, reason: str) -> NoReturn:
        """End the run with a refusal."""
        raise Refuse(reason)

    def pause(self, reason: str) -> None:
        """Put a new card to the person. Once they confirm it, the step starts again and this does nothing."""
        if not self.resumed:
            raise Pause(reason)


Hook = Callable[[Call], Awaitable[None]]


class Hooks:
    def __init__(self, others: Iterable["Hooks"] = ()) -> None:
        self.invoking: list[Hook] = []
        self.invoked: list[Hook] = []
        for other in others:
            self.invoking += other.invoking
            self.invoked[:0] = other.invoked

    def function_invoking(self, hook: Hook) -> Hook:
        self.invoking.append(hook)
        return hook

    def function_invoked(self, hook: Hook) -> Hook:
        self.invoked.insert(0, hook)
        return hook
