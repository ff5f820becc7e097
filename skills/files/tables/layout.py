"""What an import makes of a file's headers, and the options with which someone overrides that."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypedDict

from skills.core.people.names import fold
from skills.core.people.regions.codes import key
from skills.files.limits import MAX_CELL
from skills.files.tables.date_cells import DateOrder

_INSTRUCTION = re.compile(
    r"[\[(](?:required|optional|read only|upload only|must be in [^\]]*|(?:dd|mm|yyyy|tt|jjjj|[ ./-])+)[\])]",
    re.IGNORECASE,
)
REMARK_WORDS = (
    r"notes?|notiz\w*|comments?|kommentare?|remarks?|bemerkung\w*|anmerkung\w*|hinweise?|description|beschreibung"
    r"|details|memo|info|information|commentaires?|remarques?|notas?|comentarios?|observaciones|opmerking\w*"
)


@dataclass(frozen=True)
class ColumnLayout:
    columns: Mapping[str, str]
    """Each column's headers, with * for its own name, which otherwise comes first.

    Headers between commas mean the same, so their cells must agree. Those after a semicolon mean something near it,
    and are read only if the file has none of those before.
    """
    stand_ins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns that will do in place of a required one."""
    harmless: str = ""
    """Headers, between commas, that this import has no use for."""
    telling_words: str = ""
    """A pattern for the words that make an unknown header matter."""
    telling_values: str = ""
    """A pattern for the cells that make an unread column matter."""
    remark_words: str = REMARK_WORDS
    """A pattern for the words that head a column of remarks."""
    allows_text: bool = False
    """Whether a column of plain text can be harmless under a header that says nothing to us."""


class ReadingOptions(TypedDict, total=False):
    """What every import takes."""

    dates: DateOrder | None
    columns: Mapping[str, str]
    """The file's header for one of our columns."""
    ignore: Collection[str]
    """Headers and titles to leave unread."""
    worksheet: str | None
    titles: Sequence[str]
    """What was said of the file, which counts as its own titles do."""


@lru_cache(maxsize=4096)
def header_key(text: str) -> str:
    """The same for all spellings of a header. "Employee #" is not "Employee", nor "Balance [hours]" "Balance"."""
    text = _INSTRUCTION.sub("", text[:MAX_CELL])
    return key(text.replace("#", " number ").replace("%", " percent "))


def header_words(text: str) -> str:
    """The words of a header between single spaces: "hireDate #" gives "hire date number"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).replace("#", " number ")
    return " ".join(fold(spaced))


def unheaded(place: int) -> str:
    """What options call a column that has no header. It is typed after --ignore, so it has no translation."""
    return f"column {place + 1}"
