"""The searchable set of functions."""

import asyncio
from collections.abc import Collection, Sequence

from planner.search.catalogue import Catalogue, Entry
from planner.search.memory import Memory
from planner.search.ranking import Match, rank
from planner.search.text import clauses

MAX_GOAL_CHARACTERS = 8_000
_VECTOR_WAIT_SECONDS = 0.5


class Index:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._catalogue = Catalogue([])
        self._updating = asyncio.Lock()
        self._catching_up: asyncio.Task[None] | None = None

    async def update(self, entries: Sequence[Entry]) -> None:
        """Replace the contents. Until this returns, searches see the old ones."""
        entries = list(entries)
        async with self._updating:
            catalogue = await asyncio.to_thread(Catalogue, entries)
            await self._embed(catalogue)
            self._catalogue = catalogue

    async def search(
        self, goal: str, limit: int, *, excluded: Collection[str] = (), threshold: float | None = None
    ) -> list[Match]:
        """The best functions for a goal, best first. Only its first MAX_GOAL_CHARACTERS are read.

        `threshold` is the least cosine. On keywords alone it does not apply, and a match must share a term with the goal.
        """
        catalogue, goal = self._catalogue, goal.strip()[:MAX_GOAL_CHARACTERS]
        if not (catalogue.names and goal and limit > 0):
            return []
        if catalogue.vectors is None:
            await self._catch_up(catalogue)
        parts = clauses(goal)
        views = [goal, *parts] if len(parts) > 1 else [goal]
        vectors = None if catalogue.vectors is None else await self._memory.embed(views)
        return await asyncio.to_thread(rank, catalogue, views, vectors, limit, excluded, threshold)

    async def _embed(self, catalogue: Catalogue) -> None:
        catalogue.vectors = await self._memory.remember(catalogue.passages)

    async def _catch_up(self, catalogue: Catalogue) -> None:
        """Try again for the vectors, which may take longer than a search can wait."""
        if self._catching_up is None or self._catching_up.done():
            self._catching_up = asyncio.create_task(self._embed(catalogue))
            await asyncio.wait([self._catching_up], timeout=_VECTOR_WAIT_SECONDS)
