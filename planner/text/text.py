"""`Text`: a string that also holds what it was made from, so that it can be worded again for any reader."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from string import Formatter
from typing import NamedTuple, Self

from planner.text.language import Language, Number, spoken

MODEL = "model"
"""The reader that stands for a language model."""
_PART_SIZE = 16

Value = str | Number | date
Readers = tuple[str, ...]
_UNRESTRICTED: frozenset[Readers] = frozenset()
_TYPED = (str, int, float, Decimal, date)


class Part(NamedTuple):
    """A piece of a `Text`. With `readers`, anyone else reads `public` in its place."""

    text: str
    readers: Readers | None = None
    public: str = ""


class Text(str):
    """A string with private and translatable parts.

    Used as a plain `str` it is the public wording, so code that knows nothing of privacy cannot leak.
    An f-string or a string method gives such a plain `str`: join texts with `Text(a, b)`, `+` or `join`.
    """

    parts: tuple[Part, ...]
    restrictions: frozenset[Readers]
    """The readers of each private part, at any depth."""
    size: int
    """Its characters, those of its private parts, and a few for each part."""

    def __new__(cls, *pieces: str | Part) -> "Text":
        if len(pieces) == 1 and isinstance(pieces[0], Text):
            return pieces[0]
        parts = _merged(pieces)
        restrictions: set[Readers] = set()
        size = _PART_SIZE * len(parts)
        for words, readers, public in parts:
            size += _size_of(words) + _size_of(public)
            if readers is not None:
                restrictions.add(readers)
            if isinstance(words, Text):
                restrictions |= words.restrictions
            if isinstance(public, Text):
                restrictions |= public.restrictions
        text = super().__new__(cls, "".join([part.text if part.readers is None else part.public for part in parts]))
        text.parts = parts
        text.restrictions = frozenset(restrictions) if restrictions else _UNRESTRICTED
        text.size = size
        return text

    @classmethod
    def private(cls, text: str, readers: Iterable[str], public: str = "") -> "Text":
        """`text` for the caller and for `readers`; `public` for everyone else."""
        return Text(Part(text, tuple(sorted(readers)), public))

    @cached_property
    def opened(self) -> "Text":
        """As the caller reads it: the private parts are there, and no longer marked."""
        return self._settled(lambda readers: True)

    @property
    def full(self) -> str:
        """The wording for the caller, as a plain string."""
        return str(self.opened)

    def read_by(self, *audience: Collection[str]) -> "Text":
        """As the least privileged of an audience reads it. Each is given as the readers that they count as."""
        return self._settled(lambda readers: all(not set(readers).isdisjoint(member) for member in audience))

    def with_plain_pieces(self, change: Callable[[str], str]) -> "Text":
        """The same, with each piece that no catalogue words, such as a name or a reason, put through `change`."""
        return Text(*(Part(changed(p.text, change), p.readers, changed(p.public, change)) for p in self.parts))

    def _settled(self, may_read: Callable[[Readers], bool]) -> "Text":
        if not self.restrictions:
            return self
        shown = (part.text if part.readers is None or may_read(part.readers) else part.public for part in self.parts)
        return Text(*(piece._settled(may_read) if isinstance(piece, Text) else piece for piece in shown))

    def _worded(self, language: Language) -> str:
        return "".join(worded(part.text if part.readers is None else part.public, language) for part in self.parts)

    def __add__(self, other: str) -> "Text":
        return Text(self, other)

    def __radd__(self, other: str) -> "Text":
        return Text(other, self)

    def join(self, pieces: Iterable[str]) -> "Text":
        separated = [part for piece in pieces for part in (self, piece)]
        return Text(*separated[1:])

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Translatable(Text):
    """An entry of the message catalogue, with the values that go into it. Make one with `tr` or `tr_plural`."""

    id: str
    plural_id: str | None
    values: Mapping[str, Value]

    def __new__(cls, id: str, values: Mapping[str, Value], plural_id: str | None = None) -> "Translatable":
        text = str.__new__(cls, _filled(id, plural_id, values, spoken(), as_they_read=True))
        text.id = id
        text.plural_id = plural_id
        text.values = values
        text.restrictions = _UNRESTRICTED
        text.size = _PART_SIZE + len(id)
        for value in values.values():
            if isinstance(value, Text) and value.restrictions:
                text.restrictions |= value.restrictions
            if isinstance(value, str):
                text.size += _size_of(value)
        return text

    @property
    def parts(self) -> tuple[Part, ...]:  # type: ignore[override]
        return (Part(self),)

    def with_plain_pieces(self, change: Callable[[str], str]) -> "Text":
        return self._with_texts(lambda value: changed(value, change))

    def _settled(self, may_read: Callable[[Readers], bool]) -> "Text":
        if not self.restrictions:
            return self
        return self._with_texts(lambda value: value._settled(may_read) if isinstance(value, Text) else value)

    def _with_texts(self, change: Callable[[str], str]) -> "Translatable":
        values = {name: change(value) if isinstance(value, str) else value for name, value in self.values.items()}
        return Translatable(self.id, values, self.plural_id)

    def _worded(self, language: Language) -> str:
        return _filled(self.id, self.plural_id, self.values, language)


_NOT_PLAIN = (Text, Part)


def tr(id: str, /, **values: object) -> Text:
    """A sentence of the catalogue: `tr("{person} is back on {day:EEE d MMM}.", person=person, day=day)`.

    A number follows the locale, so give a year as a string. A date takes a CLDR pattern. Anything else gives its `str`.
    """
    return Translatable(id, _as_values(values)) if values else _without_values(id, spoken())


@lru_cache(maxsize=4096)
def _without_values(id: str, _language: Language) -> Text:
    return Translatable(id, {})


def tr_plural(id: str, plural_id: str, n: Number, /, **values: object) -> Text:
    """The same, in the form that suits a number: `tr_plural("{n} day", "{n} days", days)`."""
    return Translatable(id, _as_values({"n": n, **values}), plural_id)


def worded(text: str, language: Language) -> str:
    """The public wording in a language, as a plain string."""
    return text._worded(language) if isinstance(text, Text) else text


def _as_values(values: Mapping[str, object]) -> dict[str, Value]:
    return {name: value if isinstance(value, _TYPED) else str(value) for name, value in values.items()}


def _filled(
    id: str, plural_id: str | None, values: Mapping[str, Value], language: Language, as_they_read: bool = False
) -> str:
    """With `as_they_read`, the texts among the values are not worded again."""
    number = values.get("n")
    template = language.template(id, plural_id, number if isinstance(number, Number) else 1)
    pieces = []
    for literal, name, pattern in _fields(template):
        pieces.append(literal)
        value = values[name] if name else ""
        if isinstance(value, str):
            pieces.append(value if as_they_read else worded(value, language))
        elif isinstance(value, date):
            pieces.append(language.date(value, pattern))
        else:
            pieces.append(language.number(value))
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _fields(template: str) -> list[tuple[str, str | None, str]]:
    return [(literal, name, pattern or "") for literal, name, pattern, _ in Formatter().parse(template)]


def _merged(pieces: Iterable[str | Part]) -> tuple[Part, ...]:
    """Plain public neighbours become one part, so that equal texts have equal parts however they were joined."""
    merged: list[Part] = []
    plain: list[str] = []
    for piece in pieces:
        if not isinstance(piece, _NOT_PLAIN):
            plain.append(piece)
            continue
        for part in piece.parts if isinstance(piece, Text) else (piece,):
            if part.readers is None and not isinstance(part.text, Text):
                plain.append(part.text)
                continue
            if any(plain):
                merged.append(Part("".join(plain)))
            plain = []
            merged.append(part)
    if any(plain) or not merged:
        merged.append(Part("".join(plain)))
    return tuple(merged)


def _size_of(piece: str) -> int:
    return piece.size if isinstance(piece, Text) else len(piece)


def changed(piece: str, change: Callable[[str], str]) -> str:
    """`Text.with_plain_pieces`, for any string."""
    if isinstance(piece, Text):
        return piece.with_plain_pieces(change)
    return change(piece) if piece else piece
