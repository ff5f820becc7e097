"""A message with the values found in it, and the ways to read a stretch of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from planner.context import Context
from planner.functions.arguments import Find, Found
from planner.phrasebook.calls import ClauseCall
from planner.phrasebook.english import BREAKS, FILLER, Word
from planner.phrasebook.senses import Sense
from planner.signals import NotUnderstood
from planner.text import tr

_MAX_STEPS = 20_000


@dataclass(frozen=True)
class FoundValue:
    """A value that a finder found, placed among the message's words."""

    found: Found
    find: Find
    end: int
    """The position of the word after it."""


Reading = tuple[Word | FoundValue, ...]
"""One way to take a clause: its values, and those of its other words that matter."""


class ScannedMessage:
    """A message's words and values. A position counts words, not characters."""

    def __init__(self, text: str, words: list[Word], found: Mapping[Find, Sequence[Found]], context: Context) -> None:
        self.text = text
        self.words = words
        self.context = context
        self.values: dict[int, list[FoundValue]] = {}
        """By the position of their first word."""
        self._steps = 0
        for find, stretches in found.items():
            for stretch in stretches:
                self._add_value(stretch, find)

    def _add_value(self, found: Found, find: Find) -> None:
        positions = [position for position, word in enumerate(self.words) if found.start <= word.start < found.end]
        if positions:
            self.values.setdefault(positions[0], []).append(FoundValue(found, find, positions[-1] + 1))

    def all_values(self) -> Iterator[tuple[int, FoundValue]]:
        """Each value, with the position of its first word."""
        for start, values in self.values.items():
            for value in values:
                yield start, value

    def clause_ends(self) -> list[int]:
        """The positions before which a clause can end, the message's own end included."""
        in_values = {position for start, value in self.all_values() for position in range(start, value.end)}
        breaks = [position for position, word in enumerate(self.words[:-1]) if word.text in BREAKS]
        return [position + 1 for position in breaks if position not in in_values] + [len(self.words)]

    def readings(self, sense: Sense, start: int, end: int, allows: Callable[[Word], bool]) -> Iterator[Reading]:
        """Each way to take the stretch as the sense's values and allowed words, leaving out what is harmless."""
        texts = tuple(word.text for word in self.words[:end])
        clause = f" {' '.join(texts[start:])} "
        if any(f" {run} " in clause for run in sense.function.idiom.never):
            return
        finds = {argument_type.find for argument_type in sense.types.values()}
        unfinished: list[tuple[int, Reading]] = [(start, ())]
        while unfinished:
            position, reading = unfinished.pop()
            self._count_step()
            if position == end:
                yield reading
                continue
            word = self.words[position]
            for value in self.values.get(position, ()):
                if value.find in finds and value.end <= end:
                    unfinished.append((value.end, (*reading, value)))
            for aside in sense.asides.get(word.text, ()):
                if texts[position : position + len(aside)] == aside:
                    unfinished.append((position + len(aside), reading))
            if word.text in BREAKS:
                harmless = not reading or BREAKS.issuperset(texts[position:])  # at either edge of the clause
            else:
                harmless = word.text in FILLER
            if harmless or word.is_courtesy:
                unfinished.append((position + 1, reading))
            elif allows(word):
                unfinished.append((position + 1, (*reading, word)))

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise NotUnderstood(tr("That is too much for me to follow. Please ask for one thing at a time."))

    def fill_slots(self, sense: Sense, values: Sequence[FoundValue]) -> dict[str, str] | None:
        """Give each value to the one slot that takes it wherever it stands. None if any would go unused."""
        filled = {}
        for find in dict.fromkeys(value.find for value in values):
            slot = next(name for name, argument_type in sense.types.items() if argument_type.find is find)
            source = self._as_one_value(sense, slot, [value.found for value in values if value.find is find])
            if not source or not sense.floats(slot):
                return None
            filled[slot] = source
        return filled

    def _as_one_value(self, sense: Sense, slot: str, found: Sequence[Found]) -> str | None:
        if len(found) == 1:
            return found[0].source
        join = sense.types[slot].join
        return join(self.text, found, self.context) if join else None


async def scan(text: str, words: list[Word], takers: Iterable[Sense | ClauseCall], context: Context) -> ScannedMessage:
    """Look in a message for the kinds of value that these senses or calls take."""
    found: dict[Find, Sequence[Found]] = {}
    for taker in takers:
        for argument_type in taker.types.values():
            find = argument_type.find
            if find and find not in found:
                found[find] = await find(text, context)
    return ScannedMessage(text, words, found, context)
