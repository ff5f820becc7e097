"""From a goal and its conversation to plan text."""

import re
from collections.abc import Collection, Sequence

from planner.context import Context
from planner.functions.catalog import Catalog
from planner.phrasebook import english, followups, order
from planner.phrasebook.calls import ClauseCall, call_in, write_plan
from planner.phrasebook.decoration import undecorated
from planner.phrasebook.message import scan
from planner.phrasebook.reader import ClauseReader
from planner.phrasebook.slots import without_quotations
from planner.phrasebook.vocabulary import Vocabulary
from planner.run import Turn
from planner.signals import NotUnderstood
from planner.text import tr

MAX_WORDS = 80
"""Outside quotation marks."""
_CHANGING_COURSE = english.word_set("actually wait instead forget scrap cancel undo nevermind nvm")
_QUESTION_WORDS = english.word_set("what who whose when where which why how")
_ORDERS = english.word_set("book change correct move approve reject show add deduct set")
_CHANGED_TO = re.compile(r"\b(?:change|move|switch) (?:it|that) to ", re.IGNORECASE)
"""Its "to" does not start a date, as that of "to Friday" does."""
_CALLED = re.compile(r"([\w.]+)\(")


class Phrasebook:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._version = -1
        self._vocabulary = Vocabulary([])

    async def refresh(self) -> None:
        """Index the catalog's phrasings if they have changed."""
        version = self.catalog.version
        if version != self._version:
            self._vocabulary = Vocabulary(self.catalog.functions.values())
            self._version = version

    async def plan(self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]) -> str:
        """Plan text, which may lack required arguments, or `NotUnderstood`."""
        await self.refresh()
        plan = await self._read_block(goal, context, barred)
        plan = plan or write_plan(await self._understand(goal, history, context, barred))
        if not _names_called(plan).isdisjoint(barred):
            raise NotUnderstood(tr("That needs something that is not available to you here."))
        return plan

    async def is_request(self, text: str, context: Context) -> bool:
        """Whether a message is surely a new request or a correction, and no answer in words of the person's own."""
        await self.refresh()
        words = english.split(text)
        if not words or words[0].text in _CHANGING_COURSE:
            return True
        try:
            if await self._read_block(text, context, ()):
                return True
            calls = await self._understand(text, (), context, ())
        except NotUnderstood:
            is_question = words[0].text in _QUESTION_WORDS and words[-1].text == "?"
            return is_question or words[0].text in _ORDERS
        return not all(call.fragment for call in calls)

    async def _read_block(self, goal: str, context: Context, barred: Collection[str]) -> str | None:
        """The plan of a goal that says when to do something. Its opener reads the when, and hands back the what."""

        async def read_goal(words: str, only_queries: bool) -> str | None:
            actions = [name for name, function in self.catalog.functions.items() if function.kind == "action"]
            try:
                left_out = {*barred, *actions} if only_queries else barred
                return write_plan(await self._understand(words, (), context, left_out))
            except NotUnderstood:
                return None

        text = undecorated(goal)
        for name, opener in self.catalog.openers.items():
            if opener.read and name not in barred and opener.suits(text):
                plan = await opener.read(text, context, read_goal)
                if plan:
                    return plan
        return None

    async def _understand(
        self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[ClauseCall]:
        vocabulary = self._vocabulary
        goal = order.without_numbering(undecorated(goal), vocabulary.verbs)
        length = len(english.split(without_quotations(goal)))
        if not vocabulary.senses or not 0 < length <= MAX_WORDS:
            raise NotUnderstood(tr("I'm not sure what you mean."))
        words = vocabulary.mended_words(goal)
        senses = vocabulary.senses_for(words, barred)
        reader = ClauseReader(await scan(goal, words, senses, context), senses, vocabulary.verbs)
        calls = reader.calls(follows=bool(history) and history[-1].result is not None)
        if history and calls:
            await self._check_stands_alone(words, calls[0], history, context, barred)
        elif history:
            calls = await self._read_as_follow_up(goal, history, context, barred)
        if not calls:
            calls = await self._read_reordered(goal, context, barred)
        if not calls:
            raise NotUnderstood(tr("I'm not sure what you mean."))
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
        self, goal: str, history: Sequence[Turn], context: Context, barred: Collection[str]
    ) -> list[ClauseCall] | None:
        before = await self._reread_last_turn(history, context, barred)
        if not before:
            return None
        goal = _CHANGED_TO.sub("change ", goal)
        message = await scan(goal, self._vocabulary.mended_words(goal), before, context)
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
            calls = None
        called_functions = any(name in self.catalog.functions for name in _names_called(last.plan or ""))
        if calls and (not called_functions or last.plan == write_plan(calls)):
            return calls
        return call_in(last.plan or "", self.catalog.functions) if last.planned_by == "phrasebook" else None


def _names_called(plan: str) -> set[str]:
    return set(_CALLED.findall(without_quotations(plan)))
