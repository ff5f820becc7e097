"""Matching a clause to a query by its key words. Every other word has to be one that its phrasings know."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

from planner.phrasebook.english import ASKING, AUXILIARIES, BREAKS, FILLER, Word, stem
from planner.phrasebook.message import FoundValue, Reading, ScannedMessage
from planner.phrasebook.senses import PhrasePattern, Sense

_TIME_PREPOSITIONS = ("in", "on", "at", "over", "during", "around", "after", "before", "until", "since")


@dataclass(frozen=True)
class QueryCandidate:
    """A reading of a clause in which a query takes every value."""

    sense: Sense
    filled: dict[str, str]
    reading: Reading
    is_question: bool
    """It has a question mark, or a phrase such as "check if"."""

    @cached_property
    def stems(self) -> set[str]:
        return {stem(item.text) for item in self.reading if isinstance(item, Word)}

    @property
    def certain(self) -> bool:
        return any(self.matches(pattern) and not pattern.terse for pattern in self.sense.patterns)

    def matches(self, pattern: PhrasePattern) -> bool:
        """Whether the clause has the phrasing's slots and key words."""
        if pattern.inverted and not self.is_question and not _is_auxiliary(self.reading[0]):
            return False
        has_key_words = all(not element.words.isdisjoint(self.stems) for element in pattern.elements)
        return has_key_words and self.fills(pattern)

    def fills(self, pattern: PhrasePattern) -> bool:
        """Whether the clause fills the phrasing's slots, adds no "not", and has no guessed value outside them."""
        if "not" in self.stems and "not" not in pattern.phrasing.text.split():
            return False
        if not pattern.slots <= self.filled.keys():
            return False
        named_elsewhere = any(self.sense.types[slot].placed for slot in self.filled.keys() - pattern.slots)
        if named_elsewhere and "my" in self.stems:  # "Has Ana approved my leave" is not about Ana's.
            return False
        guesses = {item.found.source for item in self.reading if isinstance(item, FoundValue) and item.found.guess}
        return guesses <= {self.filled[slot] for slot in pattern.slots}


def candidates(
    message: ScannedMessage, sense: Sense, start: int, end: int, verbs: Collection[str]
) -> Iterator[QueryCandidate]:
    """`verbs` ask for an action."""
    is_question = any(word.text == "?" or word.courtesy == "enquiry" for word in message.words[start:end])
    for reading in message.readings(sense, start, end, partial(_is_known, sense)):
        if not reading or _gives_an_order(sense, reading, verbs) or _guesses_a_time(reading):
            continue
        if not is_question and _is_statement(reading):
            continue
        filled = message.fill_slots(sense, [item for item in reading if isinstance(item, FoundValue)])
        if filled is not None:
            yield QueryCandidate(sense, filled, reading, is_question)


def _is_known(sense: Sense, word: Word) -> bool:
    return word.text in FILLER or word.text in ASKING or stem(word.text) in sense.words


def _guesses_a_time(reading: Reading) -> bool:
    """As in "who is out on Diwali", which is about neither today nor a colleague."""
    for before, item in pairwise(reading):
        is_guess = isinstance(item, FoundValue) and item.found.guess
        if is_guess and isinstance(before, Word) and before.text in _TIME_PREPOSITIONS:
            return True
    return False


def _is_auxiliary(item: Word | FoundValue) -> bool:
    return isinstance(item, Word) and item.text in AUXILIARIES


def _is_statement(reading: Reading) -> bool:
    """Whether a value is the subject, as in "Ines is out"."""
    return len(reading) > 1 and isinstance(reading[0], FoundValue) and _is_auxiliary(reading[1])


def _gives_an_order(sense: Sense, reading: Reading, verbs: Collection[str]) -> bool:
    """Whether some part of the clause opens with an action's verb."""
    texts = [item.text if isinstance(item, Word) else "" for item in reading]
    for before, word, after in zip([",", *texts], texts, [*texts[1:], ""], strict=False):
        if before in BREAKS and word in verbs and not _opens_a_question(sense, word, after):
            return True
    return False


def _opens_a_question(sense: Sense, verb: str, next_word: str) -> bool:
    """Whether the verb asks here, as in "tell me" or "request status". With no next word, a slot has to follow."""
    if verb in ASKING and next_word:
        return True
    opening = f"{verb} {next_word}" if next_word else verb + " {"
    return any(pattern.phrasing.text.startswith(opening) for pattern in sense.patterns)


def best_by_keywords(found: Sequence[QueryCandidate]) -> QueryCandidate | None:
    """The candidate with the most specific phrasing."""
    scored = []
    for candidate in found:
        for pattern in candidate.sense.patterns:
            if pattern.elements and candidate.matches(pattern):
                scored.append(((len(pattern.elements) + len(pattern.slots), len(candidate.filled)), candidate))
    return max(scored, key=lambda pair: pair[0])[1] if scored else None
