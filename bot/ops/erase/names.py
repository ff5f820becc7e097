"""Whether a text names a person. Many names are also ordinary words, so a word counts only where it is a name."""

import calendar
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from spellchecker import SpellChecker

from skills.core.people.names import fold
from skills.core.storage.database import Row

ERASED = "[erased]"
_DATE_WORDS = {
    name.lower() for name in (*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr)
}
_ORDINARY_FROM = 7500
"""Uses in the spelling dictionary's English text. Words such as "token" have more, and names such as "john" fewer."""
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "herr", "frau"}
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


class Names:
    """The patterns in which a text can name one person, and not one of their colleagues."""

    def __init__(self, person: Row, others: Iterable[Row]) -> None:
        others = list(others)
        words = fold(person.name)
        self._whole = _spaced(words)
        self.has_namesake = any(fold(other.name) == words for other in others)
        self._has_full_name = len(words) > 1 and not self.has_namesake

        patterns = [rf"(?<![.+-]){re.escape(person.email)}(?![.-]\w)"]
        patterns += [re.escape(id) for id in (person.chat_id, person.teams_id) if id]
        if self._has_full_name:
            patterns.append(_spellings(person.name))
        elif not self.has_namesake:
            patterns.append(f"(?-i:{_spellings(person.name)})")
        self._exact = _whole_words(patterns)

        # "Mary Ann Lee" does not name Ann Lee.
        longer = [other.name for other in others if self._whole in _spaced(fold(other.name))]
        self._longer_names = _whole_words(_spellings(name) for name in longer if fold(name) != words)

        shared = _DATE_WORDS.union(*(other.words.split() for other in others))
        self._own_words = {word for word in person.words.split() if len(word) > 2} - shared
        self._in_any_case = {word for word in self._own_words if _english()[word] < _ORDINARY_FROM}

    def surely_in(self, value: Any) -> bool:
        """Whether any text in the value has their full name, address or Slack id."""
        return any(self._exact.search(self._without_others(text)) for text in _strings(value))

    def maybe_in(self, value: Any) -> bool:
        """Like `surely_in`, but also finds the name without accents, or a word of it that is nobody else's."""
        text = self._without_others("\n".join(_strings(value)))
        if self._exact.search(text):
            return True
        words = fold(text)
        if self._has_full_name and self._whole in _spaced(words):
            return True
        if self._own_words.isdisjoint([*words, *(word.removesuffix("s") for word in words)]):
            return False
        return self._has_lone_word(unicodedata.normalize("NFC", text))

    def erased_from(self, text: str) -> str:
        """The text without their full name, address and Slack id."""
        for found in reversed(list(self._exact.finditer(self._without_others(text)))):
            text = text[: found.start()] + ERASED + text[found.end() :]
        return text

    def _without_others(self, text: str) -> str:
        """The text at the same length, with colleagues' longer names blanked."""
        return self._longer_names.sub(lambda found: "." * len(found[0]), text)

    def _has_lone_word(self, text: str) -> bool:
        for found in _WORD.finditer(text):
            bare = re.sub("['’]s$", "", found[0])
            word = "".join(fold(bare))
            if word in self._in_any_case or word.removesuffix("s") in self._in_any_case:
                return True
            if word in self._own_words and _written_as_name(found):
                return True
        return False


@cache
def _english() -> SpellChecker:
    return SpellChecker(language="en")


def _written_as_name(found: re.Match[str]) -> bool:
    """As in "ask Day", "Day is ill" and "Ms Day", but not in "1 day", "Day off please" or "Christmas Day"."""
    word = found[0]
    before = found.string[max(found.start() - 60, 0) : found.start()]
    neighbour = re.search(r"(\w+)(\.?) $", before)
    previous = neighbour[1] if neighbour else ""
    if previous.lower() in _TITLES or before.endswith("@"):
        return True
    if previous.isdigit() or not word[0].isupper() or word.isupper():
        return False
    if neighbour and not neighbour[2]:
        return previous.islower()
    return word.endswith(("'s", "’s")) or found.string.startswith((" is ", " was ", " has "), found.end())


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def _spellings(name: str) -> str:
    """A pattern for the name with either kind of apostrophe or none, and its accents composed or not."""
    forms = {unicodedata.normalize(form, name) for form in ("NFC", "NFD")}
    patterns = [r"\s+".join(map(re.escape, form.split())) for form in forms]
    return re.sub("['’]", "['’]?", "|".join(patterns))


def _whole_words(patterns: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(patterns) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _strings(part)
