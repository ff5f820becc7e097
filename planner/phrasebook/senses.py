"""A function's phrasings, made ready for matching."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise, product
from typing import Any

from planner.functions.arguments import ArgumentType
from planner.functions.definition import Function
from planner.functions.phrasings import Phrasing
from planner.phrasebook import english
from planner.phrasebook.english import ASKING, AUXILIARIES, FILLER, HEDGES, LINKS, LOOSE, changes_meaning, stem
from planner.phrasebook.slots import REMARK, remark_type, slot_type


@dataclass(frozen=True)
class PatternElement:
    """A word with its synonyms, or a slot."""

    words: frozenset[str] = frozenset()
    slot: str = ""
    tied: bool = False
    """It has to follow the element before it directly."""


@dataclass(frozen=True)
class PhrasePattern:
    phrasing: Phrasing
    elements: tuple[PatternElement, ...]
    """What a clause must hold: in this order for an action, and in any order for a query."""
    slots: frozenset[str]
    inverted: bool
    """It is a question only because it opens with a verb such as "is"."""
    terse: bool
    """A query that rests on one word, and so may be a goal that was not understood."""


@dataclass
class Sense:
    """The phrasings of a function that imply the same arguments about the same roles. They share their words."""

    function: Function
    arguments: Mapping[str, Any]
    types: dict[str, ArgumentType] = field(default_factory=dict)
    """By slot."""
    patterns: list[PhrasePattern] = field(default_factory=list)
    phrased: list[list[str]] = field(default_factory=list)
    """The words of each phrasing. What follows from them is worked out when a message first needs it."""

    @property
    def is_action(self) -> bool:
        return self.function.kind == "action"

    def floats(self, slot: str) -> bool:
        """Whether the slot's value may stand anywhere in a clause."""
        own = self.types[slot]
        if own.placed and self.is_action:
            return False
        return not any(other.find is own.find for name, other in self.types.items() if name != slot)

    def could_match(self, words: set[str]) -> bool:
        """A quick test, which saves looking for the values of most actions."""
        return not self.is_action or any(not any(map(words.isdisjoint, needed)) for needed in self._needed_words)

    @cached_property
    def _needed_words(self) -> set[frozenset[frozenset[str]]]:
        """For each pattern, the spellings of each of its words."""
        return {frozenset(element.words for element in pattern.elements if element.words) for pattern in self.patterns}

    @cached_property
    def verbs(self) -> set[str]:
        """The words that open an action's phrasings."""
        if not self.is_action:
            return set()
        whole = [pattern for pattern in self.patterns if pattern.elements and not pattern.phrasing.fragment]
        return {word for pattern in whole for word in pattern.elements[0].words if not changes_meaning(word)}

    @cached_property
    def words(self) -> set[str]:
        plain = {word for words in self.phrased for word in words if not _slot_name(word)}
        return {spelling for word in plain for spelling in self.spellings(word)}

    @cached_property
    def leading_pairs(self) -> set[tuple[str, str]]:
        """A word and the next one in some phrasing, such as "annual leave"."""
        pairs: set[tuple[str, str]] = set()
        for words in self.phrased:
            for word, following in pairwise(_telling(words)):
                if not _slot_name(word) and not _slot_name(following):
                    pairs.update(product(self.spellings(word), self.spellings(following)))
        return pairs

    @cached_property
    def closing_pairs(self) -> set[tuple[str, str]]:
        """A word and a later one that ends the phrasing or stands before a slot, such as "book" and "off"."""
        pairs: set[tuple[str, str]] = set()
        for words in self.phrased:
            earlier: set[str] = set()
            for word, following in pairwise([*_telling(words), ""]):
                if _slot_name(word):
                    continue
                if not following or _slot_name(following):
                    pairs.update(product(earlier, self.spellings(word)))
                earlier |= self.spellings(word)
        return pairs

    @cached_property
    def asides(self) -> dict[str, list[tuple[str, ...]]]:
        """By their first word."""
        found: dict[str, list[tuple[str, ...]]] = {}
        own = {aside for pattern in self.patterns for aside in pattern.phrasing.asides}
        for aside in own.union(self.function.idiom.asides):
            words = _words_in(aside)
            found.setdefault(words[0], []).append(words)
        return found

    def spellings(self, word: str) -> frozenset[str]:
        """The word and its synonyms. An action's keep their endings, since "booked" is no order to book."""
        words = [word, *self.function.idiom.synonyms.get(word, "").split()]
        return frozenset(words if self.is_action else map(stem, words))


def senses_of(function: Function) -> list[Sense]:
    senses: dict[object, Sense] = {}
    members: list[tuple[Sense, Phrasing, list[str]]] = []
    for phrasing in function.phrasings:
        words = list(_phrasing_words(phrasing.text))
        types = _slot_types(function, phrasing, _slots_in(words))
        roles = frozenset(slot for slot in types if types[slot].placed and function.kind == "action")
        key = (repr(phrasing.arguments), roles, *phrasing.finders.items())
        sense = senses.setdefault(key, Sense(function, phrasing.arguments))
        sense.types |= types
        members.append((sense, phrasing, words))
    # A pattern depends on which slots float, and that is known only once its sense has all its types.
    for sense, phrasing, words in members:
        sense.patterns.append(_pattern(sense, phrasing, words))
        sense.phrased.append(words)
    return list(senses.values())


def _slot_name(word: str) -> str:
    """The name in "{name}", or nothing for a plain word."""
    return word[1:-1] if word.startswith("{") else ""


def _slots_in(words: list[str]) -> list[str]:
    return [_slot_name(word) for word in words if _slot_name(word)]


def _slot_types(function: Function, phrasing: Phrasing, slots: list[str]) -> dict[str, ArgumentType]:
    parameters = function.arguments.parameters
    unknown = [name for name in (*slots, *phrasing.arguments) if name not in parameters or parameters[name].hidden]
    if unknown:
        raise ValueError(f"The phrasing {phrasing.text!r} names {min(unknown)!r}, which {function.name} lacks.")
    types = {slot: slot_type(parameters[slot], phrasing.finders.get(slot)) for slot in slots}
    if REMARK in phrasing.finders:
        types[REMARK] = remark_type(phrasing.finders[REMARK])
    return types


def _pattern(sense: Sense, phrasing: Phrasing, words: list[str]) -> PhrasePattern:
    elements = _action_elements(sense, words) if sense.is_action else _query_elements(sense, words)
    inverted = not sense.is_action and bool(words) and words[0] in AUXILIARIES
    terse = not inverted and len(_key_words(words)) < 2
    return PhrasePattern(phrasing, tuple(elements), frozenset(_slots_in(words)), inverted, terse)


def _action_elements(sense: Sense, words: list[str]) -> Iterator[PatternElement]:
    """The words and the slots that have a fixed place."""
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        slot = _slot_name(word)
        if slot:
            if not sense.floats(slot):
                yield PatternElement(slot=slot, tied=sense.types[slot].placed or before in ("to", "from"))
            continue
        next_slot = _slot_name(after)
        links_fixed_slot = word in LINKS and next_slot and not sense.floats(next_slot)
        if word not in LOOSE or links_fixed_slot:
            opening_slot = _slot_name(before) if before == words[0] else ""
            follows_subject = bool(opening_slot) and sense.types[opening_slot].placed
            yield PatternElement(sense.spellings(word), tied=before in HEDGES or follows_subject)


def _query_elements(sense: Sense, words: list[str]) -> Iterator[PatternElement]:
    keys = _key_words(words)
    if len(keys) < 2:  # "my leave" asks something that "leave" does not
        keys += [word for word in words if word in ("my", "'s", "in", "i", "with")]
    for word in dict.fromkeys(keys):
        yield PatternElement(sense.spellings(word))


def _key_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in ASKING and not _slot_name(word)]


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in LOOSE]


@cache
def _words_in(aside: str) -> tuple[str, ...]:
    return tuple(word.text for word in english.split(aside))


@cache
def _phrasing_words(text: str) -> tuple[str, ...]:
    return tuple(word.text for word in english.split(text) if not word.is_courtesy and word.text not in FILLER)
