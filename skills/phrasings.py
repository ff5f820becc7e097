"""The notation in which the built-in skills write their phrasings."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from planner import Idiom, Phrasing
from planner.functions.arguments import Find

LEAVE = "holiday hols vacation vacay pto a/l al ooo"
"""Other words for "leave"."""
_FRAGMENT = "…"


class Phrased(TypedDict, total=False):
    """How people ask for one function, as `Skill.query` and `Skill.action` take it."""

    examples: Sequence[str | Phrasing]
    idiom: Idiom
    cues: str


def phrases(text: str) -> list[str]:
    """The phrases between semicolons."""
    return [" ".join(phrase.split()) for phrase in text.split(";")]


def phrasings(
    text: str,
    arguments: Mapping[str, Any] | None = None,
    finders: Mapping[str, Find] | None = None,
    asides: Sequence[str] = (),
) -> list[Phrasing]:
    """Phrasings between semicolons. A leading "…" marks a fragment."""
    return [
        Phrasing(
            phrase.removeprefix(_FRAGMENT).lstrip(),
            arguments=arguments or {},
            finders=finders or {},
            fragment=phrase.startswith(_FRAGMENT),
            asides=asides,
        )
        for phrase in phrases(text)
    ]
