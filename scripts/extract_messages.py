"""Writes bot/locales/deskhand.pot: every message that the source hands to `tr` or `tr_plural`.

Each language's catalogue beside it keeps its translations, loses what has gone, and gets an entry for what is new.
"""

import ast
import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bot.locales import TEMPLATE

ROOT = Path(__file__).parent.parent
SOURCES = sorted(path for package in ("planner", "skills", "bot") for path in (ROOT / package).rglob("*.py"))
KEYWORDS = {"tr": 1, "tr_plural": 2}
"""How many of each one's first arguments are the message."""
HEADER = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


def message_calls(path: Path) -> Iterator[ast.Call]:
    """Babel's own extractor misses a call inside another's arguments."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in KEYWORDS:
            yield node


def template() -> bytes:
    """It has no dates or line numbers, so it changes only when a message does."""
    catalogue = Catalog()
    for path in SOURCES:
        for call in message_calls(path):
            forms = tuple(ast.literal_eval(form) for form in call.args[: KEYWORDS[call.func.id]])
            message = forms if len(forms) > 1 else forms[0]
            catalogue.add(message, locations=[(path.relative_to(ROOT).as_posix(), None)])
    written = BytesIO()
    write_po(written, catalogue, width=120, omit_header=True, sort_by_file=True, include_lineno=False)
    return HEADER + written.getvalue()


def updated(path: Path) -> bytes:
    with path.open("rb") as file:
        old = read_po(file, locale=path.stem)
    header = HEADER.rstrip() + f'\n"Plural-Forms: {old.plural_forms}\\n"\n\n'.encode()
    catalogue = read_po(BytesIO(header), locale=path.stem)
    for message in read_po(BytesIO(template())):
        if message.id:
            known = old.get(message.id)
            catalogue.add(message.id, known.string if known and known.id == message.id else None)
    written = BytesIO()
    write_po(written, catalogue, width=120, omit_header=True)
    own_comment = "".join(takewhile(lambda line: line.startswith("# "), path.read_text("utf-8").splitlines(True)))
    return own_comment.encode() + header + re.sub(rb"#, .*\n", b"", written.getvalue())


if __name__ == "__main__":
    TEMPLATE.write_bytes(template())
    for path in TEMPLATE.parent.glob("*.po"):
        path.write_bytes(updated(path))
