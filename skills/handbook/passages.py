"""A folder of Markdown and text files, as short passages that know where they are from."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

MAX_BYTES = 5_000_000
_SUFFIXES = (".md", ".markdown", ".txt")
_LONGEST = 900
"""Characters in a passage."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n(?=\s*(?:[-*+|]|\d+\.) )")


class BadHandbook(ValueError):
    """Its text names the file and the cause."""


class Passage(NamedTuple):
    file: str
    headings: tuple[str, ...]
    text: str

    @property
    def source(self) -> str:
        return " › ".join([self.file, *self.headings])

    @property
    def sentences(self) -> list[str]:
        return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(self.text) if sentence.strip()]


def files_in(folder: Path) -> list[Path]:
    """Hidden files and folders are left out. Raises `BadHandbook`."""
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in _SUFFIXES and path.is_file()]
    files = [path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    if not files:
        raise BadHandbook(f"{folder} is not a folder with .md or .txt files in it.")
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        raise BadHandbook(f"{folder} is over the limit of {MAX_BYTES // 10**6} MB of text.")
    return files


def read_passages(folder: Path) -> list[Passage]:
    """Raises `BadHandbook`."""
    passages = []
    for path in files_in(folder):
        try:
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise BadHandbook(f"{path} cannot be read: {error.strerror}.") from None
        except UnicodeError:
            raise BadHandbook(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        file = path.relative_to(folder).as_posix()
        for headings, blocks in _sections(text):
            passages += [Passage(file, headings, piece) for piece in _joined(blocks, by_paragraph=not headings)]
    return passages


def _sections(text: str) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The headings over each section, and its paragraphs, lists and tables as they are written."""
    source_lines = text.split("\n")
    tokens = MarkdownIt().enable("table").parse(text)
    headings: dict[str, str] = {}
    blocks: list[str] = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open" and not token.level:
            yield tuple(headings.values()), blocks
            blocks = []
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = tokens[place + 1].content
        elif token.map and not token.level and token.type not in ("hr", "html_block"):
            blocks.append("\n".join(source_lines[slice(*token.map)]).strip())
    yield tuple(headings.values()), blocks


def _joined(blocks: Sequence[str], by_paragraph: bool) -> list[str]:
    """A section stays whole as far as it fits. With no heading to hold them together, sentences end a passage."""
    pieces: list[str] = []
    for block in blocks:
        for piece in textwrap.wrap(block, _LONGEST, replace_whitespace=False):
            is_finished = bool(pieces) and by_paragraph and pieces[-1].endswith((".", "!", "?"))
            if pieces and not is_finished and len(pieces[-1]) + len(piece) < _LONGEST:
                pieces[-1] += f"\n{piece}"
            else:
                pieces.append(piece)
    return pieces
