"""How a wrong setting is reported."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class BadSetting(Exception):
    """Names the setting and the remedy, and never its value, which may be a secret."""


@contextmanager
def reading_file(setting: str, path: Path) -> Iterator[None]:
    """Blames the setting for whatever is wrong with the file that it names."""
    try:
        yield
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, problem['loc']))}: {remedy(problem)}" for problem in error.errors()]
        raise BadSetting(f"{setting}: in {path}, {' '.join(problems)}") from None
    except (OSError, ValueError) as error:
        raise BadSetting(f"{setting}: {path} cannot be read: {error}") from None


def suggestion(misspelt: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(misspelt, list(known), n=1, cutoff=0.65)
    return f"Did you mean {close[0]}?" if close else "Check its spelling."


def remedy(problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        return "there is no such setting. Check its spelling."
    if problem["type"] == "missing":
        return "it is required. Set it."
    advice = problem["msg"].removeprefix("Value error, ")
    return advice if advice.endswith(("?", ".")) else f"{advice}."
