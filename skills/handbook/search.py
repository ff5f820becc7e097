"""Finding the passages that fit a question, with the planner's own search."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from planner.search import FunctionIndex, Memory, SearchEntry, SearchMatch, terms
from skills.handbook.passages import Passage, files_in, read_passages

_SURE_COSINE = 0.6
_LEAST_COSINE = 0.35
_SURE_SHARE = 0.6
_LEAST_SHARE = 0.5


class Hit(NamedTuple):
    passage: Passage
    fits: bool
    """It is near enough to be shown with no model to check it."""


class Handbook:
    """The folder is read again when its files change."""

    def __init__(self, folder: Path, memory: Memory) -> None:
        self._folder = folder
        self._index = FunctionIndex(memory)
        self._passages: dict[str, Passage] = {}
        self._edition: object = None
        self._reading = asyncio.Lock()

    async def search(self, question: str, most: int) -> list[Hit]:
        """Best first. Raises `BadHandbook`."""
        async with self._reading:
            await self._refresh()
            matches = await self._index.search(question, most)
            return [_hit(question, self._passages[match.name], match) for match in matches]

    async def _refresh(self) -> None:
        edition = await asyncio.to_thread(self._edition_on_disk)
        if edition == self._edition:
            return
        passages = await asyncio.to_thread(read_passages, self._folder)
        self._passages = {f"{_topic(passage)} {number}": passage for number, passage in enumerate(passages)}
        entries = [SearchEntry(name, found.text, {}, tuple(found.sentences)) for name, found in self._passages.items()]
        await self._index.update(entries)
        self._edition = edition

    def _edition_on_disk(self) -> object:
        return [(path, path.stat().st_mtime_ns) for path in files_in(self._folder)]


def _topic(passage: Passage) -> str:
    return passage.headings[-1] if passage.headings else Path(passage.file).stem


def _hit(question: str, passage: Passage, match: SearchMatch) -> Hit:
    """A passage fits if it is close in meaning, or fairly close and has the question's words too."""
    asked = set(terms(question))
    share = len(asked & set(terms(f"{_topic(passage)} {passage.text}"))) / max(len(asked), 1)
    if match.cosine is None:
        return Hit(passage, share >= _SURE_SHARE)
    return Hit(passage, match.cosine >= _SURE_COSINE or (match.cosine >= _LEAST_COSINE and share >= _LEAST_SHARE))
