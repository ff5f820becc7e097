"""Turns a ranking into buttons, and says when it is sure enough of a query to answer it."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from planner.context import Context
from planner.functions.arguments import Found
from planner.functions.catalog import Catalog
from planner.functions.definition import Function
from planner.phrasebook import english
from planner.phrasebook.decoration import undecorated
from planner.phrasebook.slots import literal, text_of
from planner.run import Suggestion
from planner.search import Memory
from planner.search.text import english_words
from planner.suggestions.filling import Scanner, fill, overlap, typed_values
from planner.suggestions.ranking import Ranked, Ranker, Ranking, tokens_of

_MOST_FUNCTIONS = 3
_LONGEST = 400
_SURE_SCORE = 0.4
_SURE_LEAD = 0.22
_COMPOUND = english.word_set("then plus also but except without unless if instead otherwise")


@dataclass(frozen=True)
class Suggestions:
    offered: list[Suggestion]
    is_sure: bool = False
    """The first is a query that may be answered at once."""
    barred: Function | None = None
    """What the message surely asks for, if that is not for this caller."""
    is_unrelated: bool = False


class Suggester:
    def __init__(self, catalog: Catalog, memory: Memory) -> None:
        self._catalog = catalog
        self._memory = memory
        self._ranker: Ranker | None = None
        self._version = -1
        self._training = asyncio.Lock()

    async def refresh(self) -> Ranker:
        """Learn again if the catalog has changed, or embeddings have come back."""
        async with self._training:
            version = self._catalog.version
            ranker = self._ranker
            if not ranker or version != self._version or (self._memory.available and not ranker.uses_meaning):
                ranker = self._ranker = await Ranker.train(self._catalog.functions, self._memory)
                self._version = version
            return ranker

    async def suggest(self, goal: str, context: Context, barred: Collection[str]) -> Suggestions:
        ranker = await self.refresh()
        scanner = Scanner(undecorated(goal[:_LONGEST]), context)
        typed = await typed_values(scanner, self._catalog.functions)
        values = [value for _, value in typed]
        masked = _masked(scanner.text, typed)
        ranking = await ranker.rank(masked, self._memory)
        chosen = _likeliest([ranked for ranked in ranking.best_first if ranked.function.name not in barred])
        if not chosen:
            return Suggestions([])
        filled = [await fill(scanner, ranked.function, ranked.intent, values) for ranked in chosen]
        offered = [_suggestion(scanner.text, *pair) for pair in zip(chosen, filled, strict=True)]
        best = ranking.best_first[0]
        if not _is_clear(ranking):
            return Suggestions(offered, is_unrelated=ranking.unrelated > best.score)
        if best is not chosen[0]:
            return Suggestions(offered, barred=best.function if not best.function.allows(context) else None)
        takes_all = all(any(overlap(value, own) for own in filled[0].values()) for value in values)
        is_harmless = best.function.kind == "query" and not best.function.source and not offered[0].needs_form
        is_sure = is_harmless and takes_all and len(goal) <= _LONGEST and await _is_plain(masked, best, ranker)
        return Suggestions(offered, is_sure)


def _masked(text: str, typed: Sequence[tuple[str, Found]]) -> str:
    """Roles and teams, such as "my team", say something of what is meant, so they stay."""
    for label, value in reversed(typed):
        words = text[value.start : value.end]
        if text_of(value.source) is not None or not words.islower():
            text = f"{text[: value.start]}{{{label.lower()}}}{text[value.end :]}"
    return text


def _likeliest(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Three functions. One of them may come twice, as booking leave and recording sickness do."""
    chosen: list[Ranked] = []
    functions: set[Function] = set()
    for one in ranked:
        if len(functions) == _MOST_FUNCTIONS:
            break
        if one.function not in functions or len(chosen) == len(functions):
            chosen.append(one)
            functions.add(one.function)
    return chosen


def _is_clear(ranking: Ranking) -> bool:
    best, *others = ranking.best_first
    runner_up = max([ranking.unrelated, *(other.score for other in others[:1])])
    return best.score >= _SURE_SCORE and best.score - runner_up >= _SURE_LEAD


async def _is_plain(masked: str, best: Ranked, ranker: Ranker) -> bool:
    """Whether it asks one thing, in words none of which could be a misspelt name or a figure that goes unused."""
    words = [word.text for word in english.split(masked) if not word.is_courtesy]
    if not _COMPOUND.isdisjoint(words) or any(
        f" {run} " in f" {' '.join(words)} " for run in best.function.idiom.never
    ):
        return False
    if any(character.isdigit() for character in masked):
        return False
    unknown = [word for word in words if word.isalpha() and not ranker.known.issuperset(tokens_of(word))]
    return not unknown or (await asyncio.to_thread(english_words)).issuperset(unknown)


def _suggestion(text: str, ranked: Ranked, found: Mapping[str, Found]) -> Suggestion:
    """A name in place of a default may be anyone's whom the message mentions, so it is shown in a form first."""
    function = ranked.function
    implied = {name: value for name, value in function.idiom.defaults.items() if value} | dict(ranked.intent.arguments)
    sources = {name: literal(value) for name, value in implied.items()} | {name: v.source for name, v in found.items()}
    values = implied | {name: text_of(v.source) or text[v.start : v.end] for name, v in found.items()}
    parameters = function.arguments.visible
    is_missing = any(parameter.required and name not in sources for name, parameter in parameters.items())
    given = ", ".join(f"{name}={sources[name]}" for name in parameters if name in sources)
    return Suggestion(
        function=function.name,
        title=ranked.intent.title,
        plan=f"{function.name}({given})",
        values=values,
        needs_form=is_missing or any(name in implied for name in found),
    )
