"""A person's language, as a roster writes it."""

import re
from functools import cache

from babel import Locale

from planner.text import tr


def read_language(text: str) -> str:
    """Its code, from "de", "de-AT", "German" or "Deutsch". Raises `ValueError`."""
    code = _codes().get(re.split(r"[-_]| \(", text.strip())[0].casefold())
    if not code:
        raise ValueError(tr("write one language, such as en, de or es"))
    return code


@cache
def _codes() -> dict[str, str]:
    """By the code itself, and by the language's name in English, German or Spanish."""
    found: dict[str, str] = {}
    for locale in ("es", "de", "en"):
        names = {code: name for code, name in Locale(locale).languages.items() if len(code) == 2}
        found |= {name.casefold(): code for code, name in names.items()}
        found |= {code: code for code in names}
    return found
