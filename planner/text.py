"""Words that know who may read them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Self

MODEL = "model"
"""The reader that stands for a language model."""


class Part(NamedTuple):
    text: str
    readers: tuple[str, ...] | None = None
    public: str = ""


class Text(str):
    """A string with private parts.

    Used as a plain `str` it is the public wording, so code that knows nothing of privacy cannot leak.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *pieces: str | Part) -> Self:
        if len(pieces) == 1 and type(pieces[0]) is cls:
            return pieces[0]
        parts: list[Part] = []
        for piece in pieces:
            parts += piece.parts if isinstance(piece, Text) else [piece if isinstance(piece, Part) else Part(piece)]
        self = super().__new__(cls, "".join(p.text if p.readers is None else p.public for p in parts))
        hides = any(part.readers is not None for part in parts)
        self.parts = tuple(parts) if hides else (Part(str.__str__(self)),)
        return self

    @classmethod
    def private(cls, text: str, readers: Iterable[str], public: str = "") -> Self:
        """`text` for the caller and for `readers`; `public` for everyone else."""
        return cls(Part(text, tuple(sorted(readers)), public))

    @property
    def full(self) -> str:
        """The wording for the caller."""
        return "".join(part.text for part in self.parts)

    def read_by(self, *audience: Collection[str]) -> str:
        """The wording for the least privileged of an audience, each given as the readers that they count as."""
        return "".join(
            text if readers is None or all(any(r in one for r in readers) for one in audience) else public
            for text, readers, public in self.parts
        )

    def __add__(self, other: str) -> "Text":
        return Text(self, other)

    def __radd__(self, other: str) -> "Text":
        return Text(other, self)

    def join(self, pieces: Iterable[str]) -> "Text":
        return Text(*[part for piece in pieces for part in (self, piece)][1:])


def lines(pieces: Iterable[str]) -> Text:
    return Text("\n").join(pieces)


def listing(items: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """'a, b and c', or with `most` 'a, b and 7 others'."""
    names = list(items)
    if most is not None and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} others"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def count(number: object, noun: str) -> str:
    """'1 day', '0.5 days', '1,200 tokens'."""
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def figure(number: object) -> str:
    digits = f"{number:,}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
