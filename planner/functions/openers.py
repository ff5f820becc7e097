"""A function that opens a `with` block, and stores it to run later."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from planner.functions.schemas import Schema


class ReadGoal(Protocol):
    async def __call__(self, words: str, only_queries: bool) -> str | None:
        """The phrasebook's plan for some words, if it has one."""


@dataclass(frozen=True)
class Opener:
    suits: Callable[[str], bool]
    """Whether a goal may ask for such a block, so that a model has to be offered it."""
    read: Callable[[str, Any, ReadGoal], Awaitable[str | None]] | None = None
    """(a goal, the context, the phrasebook) -> the whole plan, with no model."""
    variable: Schema = field(default_factory=dict)
    """The value that `as` names. With none, the block has no `as`."""
    example: Callable[[Any], Any] | None = None
    """From the opener's result, such a value, with which the card tries the block out."""
