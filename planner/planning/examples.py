"""Chooses the worked examples for a prompt."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from planner.functions.skill import Skill
from planner.planning.replies import names_in
from planner.search.text import terms, words

_MOST_EXAMPLES = 5

Example = tuple[str, str]
"""A goal and its plan."""


def best_examples(goal: str, skills: Iterable[Skill], offered: Collection[str]) -> list[Example]:
    """Worked examples that together cover the goal's words, the likest last."""
    candidates = {example: set(terms(words(" ".join(example)))) for example in _usable_examples(skills, offered)}
    # A word that many examples have says little, and one that a chosen example has covered says less.
    uses = Counter(term for found in candidates.values() for term in found)
    worth = {term: 1 / uses[term] for term in terms(goal) if term in uses}

    def likeness(example: Example) -> float:
        found = candidates[example]
        return sum(worth.get(term, 0) for term in found) / math.sqrt(len(found))

    chosen: list[Example] = []
    while candidates and len(chosen) < _MOST_EXAMPLES:
        best = max(candidates, key=likeness)
        chosen.insert(0, best)
        for term in candidates.pop(best) & worth.keys():
            worth[term] /= 4
    return chosen


def _usable_examples(skills: Iterable[Skill], offered: Collection[str]) -> Iterator[Example]:
    """Those that call offered functions alone."""
    for skill in skills:
        for goal, plan in skill.worked:
            openers = [f"{skill.name}.{name}" for name in re.findall(r"^with (\w+)\(", plan, re.MULTILINE)]
            if all(name in offered for name in [*names_in(plan), *openers] if "." in name):
                yield goal, plan
