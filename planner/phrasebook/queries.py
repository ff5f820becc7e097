"""Matching a clause to a query: by its key words, or failing that by meaning. A query changes nothing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from planner.phrasebook.english import ASKING, AUXILIARIES, BREAKS, FILLER, HEDGES, Word, stem
from planner.phrasebook.message import Message, Reading, Value
from planner.phrasebook.senses import Pattern, Sense
from planner.search import Memory

_KEYS_PER_STRANGER = 2
"""A word that no phrasing knows is passed over only beside this many that match."""
_MAX_STRANGERS = 3
_ABOUT = ("of", "in")
_NEAR = 0.72
_CLEARLY_NEARER = 0.03


@dataclass(frozen=True)
class Candidate:
    """A reading of a clause in which a query takes every value."""

    sense: Sense
    filled: dict[str, str]
    reading: Reading
    strangers: int
    asks: bool
    """It has a question mark, or a phrase such as "check if"."""

    def holds(self, pattern: Pattern) -> bool:
        """Whether the clause has the phrasing's slots and key words."""
        opener = self.reading[0]
        if pattern.inverted and not self.asks and not (isinstance(opener, Word) and opener.text in AUXILIARIES):
            return False
        return all(not element.words.isdisjoint(self.stems) for element in pattern.elements) and self.fills(pattern)

    @cached_property
    def stems(self) -> set[str]:
        return {stem(item.text) for item in self.reading if isinstance(item, Word)}

    @property
    def certain(self) -> bool:
        return not self.strangers and any(self.holds(one) and not one.terse for one in self.sense.patterns)

    def fills(self, pattern: Pattern) -> bool:
        guesses = {item.found.source for item in self.reading if isinstance(item, Value) and item.found.guess}
        if "not" in self.stems and "not" not in pattern.phrasing.text.split():
            return False
        return pattern.slots <= self.filled.keys() and guesses <= {self.filled[slot] for slot in pattern.slots}


def candidates(message: Message, sense: Sense, start: int, end: int, verbs: Collection[str]) -> Iterator[Candidate]:
    """`verbs` ask for an action, so they are never passed over."""

    def known(word: Word) -> bool:
        return word.text in FILLER or word.text in ASKING or stem(word.text) in sense.words

    def passable(word: Word) -> bool:
        telling = word.text in HEDGES or word.text in verbs or word.text in BREAKS or word.start in message.valued
        return known(word) or (word.text.isalpha() and not telling)

    asks = any(word.text == "?" or word.courtesy == "enquiry" for word in message.words[start:end])
    for reading in message.readings(sense, start, end, passable):
        strangers = sum(isinstance(item, Word) and not known(item) for item in reading)
        texts = [item.text for item in reading if isinstance(item, Word) and (not known(item) or item.text in _ABOUT)]
        strangers += len(texts) > 1 and texts[-2] in _ABOUT and texts[-1] not in _ABOUT  # "who is out of coffee"
        if reading and strangers <= _MAX_STRANGERS and not _commands(sense, reading, verbs):
            if not asks and _states(reading):
                continue
            filled = message.fill(sense, [item for item in reading if isinstance(item, Value)])
            if filled is not None:
                yield Candidate(sense, filled, reading, strangers, asks)


def _states(reading: Reading) -> bool:
    """Whether a value is the subject, as in "Ines is out"."""
    subject, verb = (*reading, None)[:2]
    return isinstance(subject, Value) and isinstance(verb, Word) and verb.text in AUXILIARIES


def _commands(sense: Sense, reading: Reading, verbs: Collection[str]) -> bool:
    """Whether some part of the clause opens with an action's verb, other than as in "tell me" or "request status"."""
    texts = [item.text if isinstance(item, Word) else "" for item in reading]
    for before, word, after in zip([",", *texts], texts, [*texts[1:], ""], strict=False):
        asks = (word in ASKING and after) or any(
            one.phrasing.text.startswith(f"{word} {after or '{'}") for one in sense.patterns
        )
        if before in BREAKS and word in verbs and not asks:
            return True
    return False


def by_keywords(found: Sequence[Candidate]) -> Candidate | None:
    """The candidate with the fewest unknown words, then the most specific phrasing."""
    scored = [
        ((-one.strangers, len(pattern.elements) + len(pattern.slots), len(one.filled)), one)
        for one in found
        for pattern in one.sense.patterns
        if len(pattern.elements) >= max(1, _KEYS_PER_STRANGER * one.strangers) and one.holds(pattern)
    ]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


async def by_meaning(clause: str, found: Sequence[Candidate], memory: Memory) -> Candidate | None:
    """The candidate with a phrasing that means nearly the same, if no other function's is as near."""
    pairs = [(one, pattern) for one in found for pattern in one.sense.patterns if one.fills(pattern)]
    if not pairs or (vector := await memory.embed([clause])) is None:
        return None
    if (vectors := await memory.remember([plain(pattern) for _, pattern in pairs])) is None:
        return None
    ranked = sorted(zip((vectors @ vector[0]).tolist(), pairs, strict=True), key=lambda pair: -pair[0])
    nearness, (best, _) = ranked[0]
    rival = next((score for score, (one, _) in ranked if one.sense.function is not best.sense.function), 0)
    return best if nearness >= max(_NEAR, rival + _CLEARLY_NEARER) else None


def plain(pattern: Pattern) -> str:
    return " ".join(word for word in pattern.phrasing.text.split() if not word.startswith("{"))
