"""The few functions that a goal is offered."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from planner.functions.catalog import Catalog
from planner.functions.definition import Function
from planner.functions.skill import Skill
from planner.options import Options
from planner.planning.lookups import Lookups, declared_lookups
from planner.planning.manual import entry
from planner.search import FunctionIndex, Memory, SearchEntry, SearchMatch, terms

# The manual's budgets, in characters, of which a token has about four.
_FOR_BEST_MATCHES = 800
_FOR_OTHER_MATCHES = 900
_FOR_FOREIGN_GOAL = 24_000
_LEAST_IN_FULL = 4
_LEADING_MATCHES = 10
_MOST_MATCHES = 40


@dataclass(frozen=True)
class Offer:
    function: Function
    why: str
    match: SearchMatch | None = None
    brief: bool = False
    """The manual leaves out its description."""


class Relevance:
    def __init__(self, catalog: Catalog, memory: Memory) -> None:
        self.catalog = catalog
        self._index = FunctionIndex(memory)
        self._version = -1
        self._lookups = Lookups({})
        self._by_cue: dict[str, list[str]] = {}
        self._sizes: dict[tuple[Function, bool], int] = {}

    async def refresh(self) -> None:
        """Index the catalog if it has changed."""
        version = self.catalog.version
        if self._version != version:
            searchable = [function for function in self.catalog.functions.values() if not function.opens]
            await self._index.update([_searchable(function) for function in searchable])
            self._lookups = Lookups(self.catalog.functions)
            self._by_cue = _by_cue(self.catalog.functions.values())
            self._sizes = {}
            self._version = version

    async def search(self, goal: str, limit: int, barred: Collection[str], threshold: float | None) -> list[Offer]:
        await self.refresh()
        matches = await self._index.search(goal, limit, excluded=barred, threshold=threshold) if limit else []
        functions = self.catalog.functions
        # A skill may have dropped a function during the search.
        current = [match for match in matches if match.name in functions]
        return [Offer(functions[match.name], f'matches "{match.clause}"', match) for match in current]

    async def offer(
        self, goal: str, options: Options, barred: Collection[str], previous: Iterable[str] = ()
    ) -> list[Offer]:
        """The best matches, then the included functions, the previous plan's, the cued, and all their look-ups.

        Unless the options set their number, the best are described in full, and more follow in brief.
        """
        most = options.max_relevant_functions
        matches = await self.search(goal, _MOST_MATCHES if most is None else most, barred, options.relevancy_threshold)
        best = self._best_of(matches) if most is None else matches
        offers = {offer.function.name: offer for offer in best}
        functions = self.catalog.functions

        def add(names: Iterable[str], why: str, brief: bool = False) -> None:
            for name in names:
                if name in functions and name not in barred:
                    offers.setdefault(name, Offer(functions[name], why, brief=brief))

        add(options.included_functions, "always included")
        add(previous, "in the previous plan")
        if most is None:
            add((name for term in terms(goal) for name in self._by_cue.get(term, ())), "has a cue in the goal")
        offers |= {offer.function.name: offer for offer in self.openers_for(goal, barred)}
        for offer in list(offers.values()):
            why = f"makes arguments for {offer.function.name}"
            add(declared_lookups(offer.function), why)
            add(self._lookups.of(offer.function), why, brief=True)
        if most is None:
            add(self._others(matches, offers), "is a weaker match", brief=True)
            if options.relevancy_threshold is None and not await self._index.understands(goal):
                add(self.catalog.openers, "may suit a goal that the search cannot read")
                add(self._everyday(barred), "may suit a goal that the search cannot read", brief=True)
        matched = {offer.function.name: offer.match for offer in matches}
        ranked = [replace(offers.pop(name), match=match) for name, match in matched.items() if name in offers]
        return [*ranked, *offers.values()]

    def openers_for(self, goal: str, barred: Collection[str]) -> list[Offer]:
        """The search leaves them out, since it ignores the small words that show a goal to be for later."""
        names = [name for name, opener in self.catalog.openers.items() if name not in barred and opener.suits(goal)]
        return [Offer(self.catalog.functions[name], "has a cue in the goal") for name in names]

    def _best_of(self, matches: Sequence[Offer]) -> Sequence[Offer]:
        sizes = (self._size(offer.function, brief=False) for offer in matches)
        return matches[: max(_count_within(sizes, _FOR_BEST_MATCHES), _LEAST_IN_FULL)]

    def _others(self, matches: Sequence[Offer], offered: Collection[str]) -> list[str]:
        """The leading matches, then more from their skills. A function with phrasings is easy to find, so needs no
        such second chance."""
        leading = [offer.function for offer in matches[:_LEADING_MATCHES]]
        skills = {function.skill_name for function in leading}
        later = [offer.function for offer in matches[_LEADING_MATCHES:]]
        certain = [function for function in leading if function.name not in offered]
        possible = [function for function in later if function.skill_name in skills and not function.examples]
        others = [*certain, *(function for function in possible if function.name not in offered)]
        count = _count_within((self._size(function, brief=True) for function in others), _FOR_OTHER_MATCHES)
        return [function.name for function in others[: max(count, len(certain))]]

    def _everyday(self, barred: Collection[str]) -> list[str]:
        """The functions with phrasings, and as many whole skills as a wide budget holds, the smallest first."""
        names = []
        room = _FOR_FOREIGN_GOAL
        for skill in sorted(self.catalog.skills, key=_skill_size):
            allowed = [function for function in skill.functions if function.name not in barred]
            if _count_within((self._size(function, brief=True) for function in allowed), room) < len(allowed):
                allowed = [function for function in allowed if function.examples]
            names += [function.name for function in allowed]
            room -= sum(self._size(function, brief=True) for function in allowed)
        return names

    def _size(self, function: Function, brief: bool) -> int:
        """The characters of its line in the manual."""
        if (function, brief) not in self._sizes:
            self._sizes[function, brief] = len(entry(function, brief, records={}))
        return self._sizes[function, brief]


def _by_cue(functions: Iterable[Function]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for function in functions:
        for term in terms(function.cues):
            names.setdefault(term, []).append(function.name)
    return names


def _count_within(sizes: Iterable[int], budget: int) -> int:
    return sum(1 for _ in takewhile(lambda total: total <= budget, accumulate(sizes)))


def _skill_size(skill: Skill) -> int:
    return len(skill.functions)


def _searchable(function: Function) -> SearchEntry:
    examples = tuple(phrasing.text for phrasing in function.phrasings)
    return SearchEntry(function.name, function.description, function.arguments.schema(), examples)
