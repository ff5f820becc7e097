"""What an import has changed, or in a preview would change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ParamSpec, overload

from planner.text import Text, lines, tr

P = ParamSpec("P")
SHOWN = 25
"""The lines that are shown under a heading, unless all are asked for."""


class PreviewLines(Sequence[Text]):
    """Lines that can wait to be worded until they are read, since a preview shows few of a large file's."""

    def __init__(self, most: int | None = None) -> None:
        """Lines past `most` are only counted."""
        self._lines: list[Text | Callable[[], Text]] = []
        self._most = most
        self._left_out = 0

    def add(self, *texts: Text) -> None:
        self._lines += texts

    def add_later(self, word: Callable[P, Text], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Add the line that this call gives. The call is made only if the line is read."""
        if self._most is not None and len(self._lines) >= self._most:
            self._left_out += 1
        else:
            self._lines.append(partial(word, *args, **kwargs))

    def __len__(self) -> int:
        return len(self._lines) + self._left_out

    @overload
    def __getitem__(self, index: int) -> Text: ...
    @overload
    def __getitem__(self, index: slice) -> list[Text]: ...
    def __getitem__(self, index: int | slice) -> Text | list[Text]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self._lines))[index]]
        line = self._lines[index]
        return line if isinstance(line, Text) else line()


@dataclass
class Changes:
    """As a string, this is the preview."""

    subject: Text
    """What is imported, such as "People"."""
    added: PreviewLines = field(default_factory=PreviewLines)
    changed: PreviewLines = field(default_factory=PreviewLines)
    leavers: PreviewLines = field(default_factory=PreviewLines)
    conflicts: PreviewLines = field(default_factory=PreviewLines)
    """What the file would undo of HR's changes in chat. These are not applied."""
    unchanged: int = 0
    skipped: PreviewLines = field(default_factory=PreviewLines)
    effects: list[str] = field(default_factory=list)
    """What follows for leave and balances that are already stored."""
    ignored: list[str] = field(default_factory=list)
    """The headers of the columns that are not read."""
    notes: list[Text] = field(default_factory=list)
    """Defaults used, and how unclear values were read."""
    warnings: PreviewLines = field(default_factory=PreviewLines)

    @property
    def empty(self) -> bool:
        return not (self.added or self.changed or self.leavers)

    @property
    def summary(self) -> Text:
        counts = [tr("{n} added", n=len(self.added)), tr("{n} changed", n=len(self.changed))]
        if self.leavers:
            counts.append(tr("{n} leaving", n=len(self.leavers)))
        counts += [tr("{n} unchanged", n=self.unchanged), tr("{n} skipped", n=len(self.skipped))]
        if self.conflicts:
            counts.append(tr("{n} in conflict", n=len(self.conflicts)))
        return tr("{subject}: {counts}.", subject=self.subject, counts=Text(", ").join(counts))

    def text(self, most: int | None = SHOWN) -> Text:
        """The preview, with at most so many lines under each heading."""
        paragraphs = [self.summary]
        if self.ignored:
            paragraphs.append(tr("Columns ignored: {headers}", headers=", ".join(self.ignored)))
        sections: list[tuple[Text, Sequence[str]]] = [
            (tr("Added"), self.added),
            (tr("Changed"), self.changed),
            (tr("Leaving"), self.leavers),
            (tr("Conflicts with what HR set in chat, which stays unless you add --overwrite"), self.conflicts),
            (tr("Skipped"), self.skipped),
            (tr("Effects on leave"), self.effects),
            (tr("Defaults and notes"), self.notes),
            (tr("Warnings"), self.warnings),
        ]
        paragraphs += [section(heading, items, most) for heading, items in sections if items]
        return Text("\n\n").join(paragraphs)

    def __str__(self) -> str:
        return str(self.text())


def section(heading: Text, items: Sequence[str], most: int | None) -> Text:
    """A heading with its count, and under it the first of the items."""
    shown = list(items[:most])
    if len(shown) < len(items):
        shown.append(tr("... and {n} more", n=len(items) - len(shown)))
    top = tr("{heading} ({n}):", heading=heading, n=len(items))
    return lines([top, "  " + Text("\n  ").join(shown)])


def about_row(number: int, text: str) -> Text:
    """A row's number is a label, so it takes no thousands separator."""
    return tr("Row {row}: {text}", row=str(number), text=text)


def about_person(name: str, text: str) -> Text:
    return tr("{person}: {text}", person=name, text=text)
