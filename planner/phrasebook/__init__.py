"""A planner that needs no model. It abstains unless it accounts for the whole message."""

from collections.abc import Collection, Sequence

from planner.context import Context
from planner.functions import Catalog
from planner.run import Turn
from planner.search import Memory
from planner.signals import NotUnderstood


class Phrasebook:
    def __init__(self, catalog: Catalog, memory: Memory) -> None:
        self.catalog, self.memory = catalog, memory

    async def refresh(self) -> None:
        """Index the catalogue's phrasings if they have changed."""

    async def plan(self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]) -> str:
        """Plan text, or `NotUnderstood` with the part that could not be placed."""
        raise NotUnderstood("I didn't understand that.")
