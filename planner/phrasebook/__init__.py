"""A planner that needs no model. It abstains unless it accounts for the whole message."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from planner.context import Context
from planner.functions import Catalog, Function
from planner.phrasebook import english
from planner.phrasebook.followups import follow
from planner.phrasebook.message import Call, Message
from planner.phrasebook.reader import Reader
from planner.phrasebook.senses import Sense, bound, senses_of
from planner.phrasebook.slots import quoted
from planner.phrasebook.writing import write
from planner.run import Turn
from planner.search import Memory
from planner.signals import NotUnderstood

MAX_WORDS = 80
"""Outside quotation marks."""
_SHOWN = 120
_CALLED = re.compile(r"([\w.]+)\(")


class Phrasebook:
    def __init__(self, catalog: Catalog, memory: Memory) -> None:
        self.catalog, self.memory = catalog, memory
        self._version = -1
        self._senses: list[Sense] = []
        self._verbs: set[str] = set()
        self._stems: set[str] = set()
        self._slips: dict[str, str] = {}

    async def refresh(self) -> None:
        """Index the catalogue's phrasings if they have changed."""
        if self._version == (version := self.catalog.version):
            return
        phrased = [function for function in self.catalog.functions.values() if function.examples]
        self._senses = [sense for function in phrased for sense in senses_of(function)]
        patterns = [pattern for sense in self._senses if sense.acts for pattern in sense.patterns if pattern.elements]
        self._verbs = {word for one in patterns if not one.phrasing.fragment for word in one.elements[0].words}
        texts = [text for f in phrased for text in (*(p.text for p in f.phrasings), *f.idiom.synonyms.values())]
        words = {word for text in texts for word in text.lower().split() if word.isalpha()} | {"please", "thanks"}
        self._stems = set(map(english.stem, words | english.ASKING | english.HEDGES | english.FOLLOWING))
        self._slips = {slip: word for word in sorted(words) if not bound(word) for slip in english.slips(word)}
        self._version = version

    async def plan(self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]) -> str:
        """Plan text, or `NotUnderstood` with the part that could not be placed."""
        await self.refresh()
        source = write(await self._understand(goal, history, context, barred))
        if not set(_CALLED.findall(await _unquoted(source))).isdisjoint(barred):
            raise NotUnderstood("That needs something that is not available to you here.")
        return source

    async def _understand(
        self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[Call]:
        senses = [sense for sense in self._senses if sense.function.name not in barred]
        message = await self._read(goal, senses, context)
        reader = Reader(message, senses, self._verbs)
        calls = reader.by_keywords()
        if history and (not calls or _may_continue(message, calls, history[-1])):
            before = await self._recall(history, context, barred)
            if not calls:
                calls = before and follow(message, before, history[-1], self.catalog.functions)
            elif not _stands_apart(calls[0], before, history[-1]):
                raise NotUnderstood("I'm not sure how that goes with your last message. Please say it in full.")
        if calls := calls or await reader.by_meaning(self.memory):
            return calls
        part = " ".join(reader.unplaced().split())
        raise NotUnderstood(f"I didn't understand “{part[:_SHOWN]}{'…' if part[_SHOWN:] else ''}”.")

    async def _read(self, goal: str, senses: Sequence[Sense], context: Context) -> Message:
        if not senses or not 0 < len(english.split(await _unquoted(goal))) <= MAX_WORDS:
            raise NotUnderstood("I didn't understand that.")
        words = [
            replace(word, text=self._slips[word.text])
            if word.text in self._slips and english.stem(word.text) not in self._stems
            else word
            for word in english.split(goal)
        ]
        finds = dict.fromkeys(kind.find for sense in senses for kind in sense.types.values() if kind.find)
        return Message(goal, words, {find: await find(goal, context) for find in finds}, context)

    async def _recall(self, history: Sequence[Turn], context: Context, barred: Collection[str]) -> list[Call] | None:
        """The last turn, read again. None if its plan did something else, as a model's may have."""
        *earlier, last = history
        try:
            calls = await self._understand(last.goal, earlier, context, barred)
        except NotUnderstood:
            return None
        functions: Collection[str | Function] = self.catalog.functions
        planned = any(name in functions for name in _CALLED.findall(await _unquoted(last.plan or "")))
        return None if planned and last.plan != write(calls) else calls


async def _unquoted(text: str) -> str:
    for found in reversed(await quoted(text)):
        text = f'{text[: found.start]}"{text[found.end :]}'
    return text


def _may_continue(message: Message, calls: Sequence[Call], last: Turn) -> bool:
    """Whether an action that reads well alone could also be an answer, an addition or a correction."""
    linked = message.words[0].text in english.CONTINUING or message.words[-1].text in english.CONTINUING
    return calls[0].acts and not calls[0].names_someone and (bool(last.question) or linked)


def _stands_apart(call: Call, before: Sequence[Call] | None, last: Turn) -> bool:
    """Whether the action means the same, whether or not it continues the last turn."""
    if not before:
        return not call.fragment and not last.question
    same = [one for one in before if one.function is call.function]
    if any(one.names_someone for one in same):
        return False
    implied = all(
        call.arguments.get(k) == v for one in same for k, v in one.arguments.items() if v != '""' and k not in call.said
    )
    return implied and (bool(same) or not call.fragment or not last.question)
