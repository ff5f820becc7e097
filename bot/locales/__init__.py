"""The message catalogue, and the choice of each reader's language."""

import re
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from planner.text import ENGLISH, Language
from skills import Person

FOLDER = Path(__file__).parent
TEMPLATE = FOLDER / "deskhand.pot"
"""Every message of the source. `make messages` writes it."""


def load(path: Path) -> Language:
    """A gettext catalogue whose name is its locale, such as `de.po`. A message that it lacks stays English."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        catalogue = read_po(file, locale=path.stem, abort_invalid=True)
    compiled = BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return Language(path.stem, GNUTranslations(compiled))


@cache
def shipped(code: str) -> Language | None:
    """Each is read when its first reader comes."""
    if code == ENGLISH.locale:
        return ENGLISH
    return load(FOLDER / f"{code}.po") if code in codes() else None


@cache
def own_words(code: str) -> frozenset[str]:
    """The words of a language's catalogue that the English messages do not have."""
    from babel.messages.pofile import read_po

    if code == ENGLISH.locale or code not in codes():
        return frozenset()
    with (FOLDER / f"{code}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    translated = {word for message in messages for word in _words(str(message.string))}
    return frozenset(translated - {word for message in messages for word in _words(str(message.id))})


def is_written_in(text: str, language: Language) -> bool:
    """Whether it looks more like that language than like English."""
    words = _words(text)
    own = own_words(language.locale)
    return 3 * sum(word in own for word in words) > len(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]{2,}", text.casefold())


def codes() -> list[str]:
    return [ENGLISH.locale, *sorted(path.stem for path in FOLDER.glob("*.po"))]


def code_of(locale: str | None) -> str:
    """The language of a chat's locale, such as "de" for "de-AT"."""
    return re.split("[-_]", locale or "")[0].lower()[:8]


class Languages:
    """Chooses the language of each reader."""

    def __init__(self, default: Language = ENGLISH) -> None:
        self.default = default

    @classmethod
    def for_company(cls, code: str) -> "Languages":
        return cls(shipped(code) or ENGLISH)

    def of(self, person: Person | None, locale: str | None = None) -> Language:
        """The roster's, else their chat's, else the company's. `locale` is what their chat has just said."""
        wanted = [person.language, code_of(locale), person.chat_language] if person else [code_of(locale)]
        return next(filter(None, map(self._with_code, wanted)), self.default)

    def _with_code(self, code: str) -> Language | None:
        return self.default if code == self.default.locale else shipped(code)
