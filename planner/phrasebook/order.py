"""Puts a message's steps in the order in which they are to be done."""

import re
from collections.abc import Collection

from planner.phrasebook.english import stem

_NUMBERED = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<!\S)\(?(\d)[.)]\s+(?=([^\W\d]+))")
_AFTER = re.compile(
    r"(?P<then>[^\"“]*?)[\s,]*\b"
    r"(?:after|once|when(?= you)) (?:you(?:['’]ve| have|['’]re done| are done)? |having )?"
    r"(?P<verb>[a-z]+) (?P<rest>[^\"“]+?)(?P<end>[.!?\s]*)",
    re.IGNORECASE,
)


def unnumbered(text: str, verbs: Collection[str]) -> str:
    """A numbered list of orders as sentences."""
    items = [item for item in _NUMBERED.finditer(text) if item[1] and item[2].lower() in verbs]
    if len(items) > 1 and [int(item[1]) for item in items] == list(range(1, len(items) + 1)):
        for item in reversed(items):
            text = f"{text[: item.start()]}; {text[item.end() :]}"
    return text


def reordered(text: str, verbs: Collection[str]) -> str | None:
    """The text with "send it after making it" turned into "make it, then send it"."""
    if not (match := _AFTER.fullmatch(text)):
        return None
    said = match["verb"].lower().replace("given", "give").replace("made", "make")
    verb = min((verb for verb in verbs if stem(verb) == stem(said)), key=len, default=None)
    return verb and f"{verb} {match['rest']}, {match['then']}{match['end']}"
