"""Matching a clause to an action. Every word has to be accounted for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from planner.phrasebook.english import AUXILIARIES, BREAKS, FILLER, LINKS, LOOSE, SELF, Word
from planner.phrasebook.message import Message, Reading, Value
from planner.phrasebook.senses import Element, Pattern, Sense, bound


def matches(message: Message, sense: Sense, start: int, end: int) -> Iterator[tuple[Pattern, dict[str, str]]]:
    """Each phrasing that the clause fits, with the values for its slots."""
    clause = message.words[start:end]
    if _enquires(clause):
        return
    questioned = _questioned(message.words, start, end)
    patterns = [one for one in sense.patterns if not questioned or one.phrasing.text.endswith("?")]
    # A choice that the clause names is never mere wording, as "personal" would be in "take a personal day".
    found = {value.find for at in range(start, end) for value in message.values.get(at, ()) if value.end <= end}
    named = {slot for slot, kind in sense.types.items() if kind.find in found and not kind.placed and not kind.join}

    def known(word: Word) -> bool:
        return word.text in sense.words or word.text in LINKS or word.text in SELF or word.text in BREAKS

    for reading in message.readings(sense, start, end, known):
        for pattern in patterns:
            for places in _align(sense, pattern.elements, reading, 0, first=True):
                filled = _account(message, sense, pattern, reading, places)
                if filled is not None and named <= filled.keys():
                    yield pattern, filled


def _enquires(clause: Sequence[Word]) -> bool:
    inverted = any(one.text in AUXILIARIES and two.text == "i" and not one.idle for one, two in pairwise(clause))
    return inverted or any(word.courtesy == "enquiry" for word in clause)


def _questioned(words: Sequence[Word], start: int, end: int) -> bool:
    """Whether the clause has a question mark, other than after a request such as "can you"."""
    requested = False
    for number, word in enumerate(words[:end]):
        if word.text == "?" and number >= start and not requested and words[number - 1].text != "?":
            return True
        requested = word.courtesy == "request" or (requested and word.text not in (".", "?", "!"))
    return False


def _align(
    sense: Sense, elements: Sequence[Element], reading: Reading, start: int, first: bool = False
) -> Iterator[tuple[int, ...]]:
    """Where in the reading the elements stand, in their order."""
    if not elements:
        yield ()
        return
    element = elements[0]
    for at in range(start, len(reading)):
        item = reading[at]
        if isinstance(item, Word):
            fits, passable = item.text in element.words, item.text == "'s" and item.text in sense.words
        else:
            fits = bool(element.slot) and sense.types[element.slot].find is item.find
            passable = first
        if fits:
            yield from ((at, *rest) for rest in _align(sense, elements[1:], reading, at + 1))
        if element.tied and not passable and not (first and isinstance(item, Word) and item.text in BREAKS):
            return


def _account(
    message: Message, sense: Sense, pattern: Pattern, reading: Reading, places: tuple[int, ...]
) -> dict[str, str] | None:
    """The values, if all that the phrasing does not cover is harmless."""
    rest = [(at, item) for at, item in enumerate(reading) if at not in places]
    values = [(at, item) for at, item in rest if isinstance(item, Value)]
    one_kind = len({value.find for _, value in values}) == 1  # "Friday off and Monday unpaid" is two requests.
    others = any(kind.placed and kind.lookups for kind in sense.types.values())
    for at, word in rest:
        if isinstance(word, Word):
            joins = any(one.find is two.find and a < at < b for a, one in values for b, two in values)
            if bound(word.text) or (word.text in BREAKS - FILLER and not (joins and one_kind)):
                return None
            if word.text not in LOOSE | BREAKS and not _in_company(sense, reading, at):
                return None
            if word.text in sense.verbs and at < min(places, default=len(reading)):
                return None  # "make Friday a holiday" is more than "holiday Friday".
            misplaced = others or (word.text == "my" and pattern.phrasing.fragment)
            if word.text in SELF and misplaced and word.text not in pattern.phrasing.text.lower().split():
                return None
    if (filled := message.fill(sense, [value for _, value in values])) is None:
        return None
    for element, at in zip(pattern.elements, places, strict=True):
        if isinstance(value := reading[at], Value):
            filled[element.slot] = value.found.source
    return filled if pattern.slots <= filled.keys() else None


def _in_company(sense: Sense, reading: Reading, at: int) -> bool:
    """Whether a word has the neighbour that it has in some phrasing: "time" belongs in "time off" alone."""
    words = {
        n: item.text for n, item in enumerate(reading) if isinstance(item, Word) and item.text not in LOOSE | {","}
    }
    previous = next((words[n] for n in reversed(words) if n < at), "")
    following = next((words[n] for n in words if n > at), "")
    if words[at] == previous:  # "Monday off and Friday off"
        return True
    return (words[at], following) in sense.before or (previous, words[at]) in sense.after
