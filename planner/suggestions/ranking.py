"""Ranks a catalog's intents for a message, by what it has learned from their examples and phrasings."""

import asyncio
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from planner.functions.definition import Function
from planner.functions.phrasings import Intent, Previous
from planner.phrasebook import english
from planner.search import Memory
from planner.search.text import words
from planner.suggestions.classifier import Classifier

_SLOT = re.compile(r"\{(\w+)\}")
_LONGEST_TITLE = 60
_STAND_INS = {"when": "on Friday", "who": "Sam"}
_UNRELATED = files("planner.suggestions").joinpath("unrelated.txt")


@dataclass(frozen=True)
class Ranked:
    function: Function
    intent: Intent
    score: float


@dataclass(frozen=True)
class Ranking:
    best_first: list[Ranked]
    unrelated: float
    """The score of asking for nothing that is here."""


class Ranker:
    """A text has `{label}` in place of each date or name, by the label of its argument type in lower case."""

    def __init__(self, classes: Sequence[tuple[Function, Intent]], classifier: Classifier, known: set[str]) -> None:
        self._classes = classes
        self._classifier = classifier
        self.known = known
        """The tokens of all that it has learned from."""

    @classmethod
    async def train(cls, functions: Mapping[str, Function], memory: Memory) -> "Ranker":
        classes = [(function, intent) for function in functions.values() for intent in intents_of(function)]
        examples = [list(dict.fromkeys(_examples(function, intent))) for function, intent in classes]
        examples.append(_UNRELATED.read_text("utf-8").splitlines())
        texts = [text for own in examples for text in own]
        labels = [label for label, own in enumerate(examples) for _ in own]
        meanings = await memory.remember(list(map(_for_meaning, texts)))
        tokens = list(map(tokens_of, texts))
        classifier = await asyncio.to_thread(Classifier, tokens, meanings, labels)
        return cls(classes, classifier, {token for text in tokens for token in text})

    @property
    def uses_meaning(self) -> bool:
        return self._classifier.uses_meaning

    async def rank(self, text: str, memory: Memory) -> Ranking:
        meaning = await memory.embed([_for_meaning(text)]) if self.uses_meaning else None
        *scores, unrelated = self._classifier.scores(tokens_of(text), meaning)
        ranked = [Ranked(*pair, score) for pair, score in zip(self._classes, scores, strict=True)]
        return Ranking(sorted(ranked, key=lambda one: -one.score), unrelated)


def intents_of(function: Function) -> Sequence[Intent]:
    """A function that names none has one, which its description gives a title."""
    if function.intents is not None:
        return function.intents
    purpose = function.description.split(". ")[0].rstrip(".")
    is_title = 0 < len(purpose) <= _LONGEST_TITLE
    return [Intent(purpose if is_title else words(function.name).capitalize())]


def tokens_of(text: str) -> list[str]:
    telling = [word.text for word in english.split(text) if word.text not in english.FILLER]
    return [word if word.startswith("{") else english.stem(word) for word in telling]


def _examples(function: Function, intent: Intent) -> Iterator[str]:
    yield from intent.examples
    yield str(intent.title)
    if intent is intents_of(function)[0] or function.intents is None:
        yield f"{words(function.name)}: {function.description}"
    for phrasing in function.phrasings:
        if Previous.RESULT not in phrasing.arguments.values() and _intent_for(function, phrasing.arguments) == intent:
            yield _SLOT.sub(lambda slot: _mask_of(function, slot[1]), phrasing.text)


def _intent_for(function: Function, arguments: Mapping[str, object]) -> Intent:
    """The one that says the most of what a phrasing implies."""
    intents = intents_of(function)
    fitting = [intent for intent in intents if all(arguments.get(k) == v for k, v in intent.arguments.items())]
    return max(fitting or intents, key=lambda intent: len(intent.arguments) if fitting else 0)


def _mask_of(function: Function, slot: str) -> str:
    argument_type = function.arguments.parameters[slot].type
    return f"{{{argument_type.label.lower()}}}" if argument_type else ""


def _for_meaning(text: str) -> str:
    return " ".join(_SLOT.sub(lambda slot: _STAND_INS.get(slot[1], ""), text).split())
