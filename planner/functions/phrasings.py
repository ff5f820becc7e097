"""The ways in which people ask for a function, for the phrasebook and for search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from planner.functions.arguments import Find


@dataclass(frozen=True)
class Phrasing:
    """One way to ask for a function: `{name}` stands for an argument, and `arguments` are the ones it implies."""

    text: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    finders: Mapping[str, Find] = field(default_factory=dict)
    """By parameter: finds its values, in place of its type."""
    fragment: bool = False
    """It has no verb of its own, so it could continue something else. It counts only at the start of a request."""
    asides: Sequence[str] = ()
    """Remarks that change nothing, given what it implies."""


@dataclass(frozen=True)
class Intent:
    """One thing that a function is used for. It is offered as a button when a message is like its `examples`."""

    title: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    examples: Sequence[str] = ()
    """In any words. `{when}` and `{who}` stand for dates and names."""


class Previous(Enum):
    """In a phrasing's `arguments`: something of the clause before."""

    RESULT = auto()


@dataclass(frozen=True)
class Idiom:
    """What holds for all the phrasings of a function."""

    synonyms: Mapping[str, str] = field(default_factory=dict)
    """For a word of a phrasing, the words that can stand in its place, between spaces."""
    asides: Sequence[str] = ()
    """Remarks that change nothing."""
    never: Sequence[str] = ()
    """Runs of words that mean something else, though each word may be known."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """For required arguments that a message leaves out."""
    result: str = "result"
    """What a plan calls the result."""
    amend: tuple[str, Mapping[str, str]] | None = None
    """The function that corrects a call once it is done, and its arguments, such as "old.when" or "new.when"."""
