"""From a goal and its conversation to plan text."""

import re
from collections.abc import Collection, Sequence

from planner.context import Context
from planner.functions.catalog import Catalog
from planner.phrasebook import english, followups, order
from planner.phrasebook.calls import ClauseCall, write_plan
from planner.phrasebook.decoration import undecorated
from planner.phrasebook.message import scan
from planner.phrasebook.reader import ClauseReader
from planner.phrasebook.slots import without_quotations
from planner.phrasebook.vocabulary import Vocabulary
from planner.run import Turn
from planner.search import Memory
from planner.signals import NotUnderstood
from planner.text import Text, tr

MAX_WORDS = 80
"""Outside quotation marks."""
_MAX_CHARACTERS_SHOWN = 120
_CALLED = re.compile(r"([\w.]+)\(")


class Phrasebook:
    def __init__(self, catalog: Catalog, memory: Memory) -> None:
        self.catalog = catalog
        self.memory = memory
        self._version = -1
        self._vocabulary = Vocabulary([])

    async def refresh(self) -> None:
        """Index the catalog's phrasings if they have changed."""
        version = self.catalog.version
        if version != self._version:
            self._vocabulary = Vocabulary(self.catalog.functions.values())
            self._version = version

    async def plan(self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]) -> str:
        """Plan text, or `NotUnderstood` with the part that could not be placed."""
        await self.refresh()
        plan = write_plan(await self._understand(goal, history, context, barred))
        if not _names_called(plan).isdisjoint(barred):
            raise NotUnderstood(tr("That needs something that is not available to you here."))
        return plan

    async def _understand(
        self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[ClauseCall]:
        vocabulary = self._vocabulary
        goal = order.without_numbering(undecorated(goal), vocabulary.verbs)
        length = len(english.split(without_quotations(goal)))
        if not vocabulary.senses or not 0 < length <= MAX_WORDS:
            raise NotUnderstood(tr("I didn't understand that."))
        words = vocabulary.mended_words(goal)
        senses = vocabulary.senses_for(words, barred)
        reader = ClauseReader(await scan(goal, words, senses, context), senses, vocabulary.verbs)
        calls = reader.by_keywords()
        if history and calls:
            await self._check_stands_alone(words, calls[0], history, context, barred)
        elif history:
            calls = await self._read_as_follow_up(goal, words, history, context, barred)
        if not calls:
            calls = await self._read_reordered(goal, context, barred)
        if not calls and not context.meter.model:
            calls = await reader.by_meaning(self.memory)
        if not calls:
            raise NotUnderstood(_not_understood(reader.unplaced()))
        return calls

    async def _check_stands_alone(
        self,
        words: Sequence[english.Word],
        call: ClauseCall,
        history: Sequence[Turn],
        context: Context,
        barred: Collection[str],
    ) -> None:
        """Abstain if the conversation could give a message that reads well alone another meaning."""
        last = history[-1]
        unclear = followups.may_repeat_question(words, call)
        if not unclear and followups.may_continue(words, call, last):
            before = await self._reread_last_turn(history, context, barred)
            unclear = not followups.means_the_same_alone(call, before, last)
        if unclear:
            raise NotUnderstood(tr("I'm not sure how that goes with your last message. Please say it in full."))

    async def _read_as_follow_up(
        self, goal: str, words: list[english.Word], history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[ClauseCall] | None:
        before = await self._reread_last_turn(history, context, barred)
        if not before:
            return None
        message = await scan(goal, words, before, context)
        return followups.follow_up(message, before, history[-1], self.catalog.functions)

    async def _read_reordered(self, goal: str, context: Context, barred: Collection[str]) -> list[ClauseCall] | None:
        """Read "email HR after booking Friday" in the order in which it is to be done."""
        reordered = order.reordered(goal, self._vocabulary.verbs)
        if not reordered:
            return None
        try:
            calls = await self._understand(reordered, (), context, barred)
        except NotUnderstood:
            return None
        # "my balance after booking Friday" asks what would happen, and orders no booking.
        return calls if calls[-1].chained else None

    async def _reread_last_turn(
        self, history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[ClauseCall] | None:
        """The last turn's calls. None if its plan did something else, as a model's may have."""
        *earlier, last = history
        try:
            calls = await self._understand(last.goal, earlier, context, barred)
        except NotUnderstood:
            return None
        called_functions = any(name in self.catalog.functions for name in _names_called(last.plan or ""))
        if called_functions and last.plan != write_plan(calls):
            return None
        return calls


def _names_called(plan: str) -> set[str]:
    return set(_CALLED.findall(without_quotations(plan)))


def _not_understood(part: str) -> Text:
    shown = " ".join(part.split())
    if len(shown) > _MAX_CHARACTERS_SHOWN:
        shown = f"{shown[:_MAX_CHARACTERS_SHOWN]}…"
    return tr("I didn't understand “{part}”.", part=shown)
