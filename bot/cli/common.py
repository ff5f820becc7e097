"""What the commands share. Heavy imports stay inside functions, so that `--help` is instant."""

import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

import typer

if TYPE_CHECKING:
    from bot.app import App

T = TypeVar("T")
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


def run(work: Coroutine[Any, Any, T]) -> T:
    import uvloop

    from bot.settings import BadSetting
    from planner.signals import Interrupted

    try:
        return uvloop.run(work)
    except BadSetting as error:
        fail(str(error))
    except Interrupted as error:
        fail(f"The database stopped answering ({error}). Check it with `deskhand doctor`.")


def agreed(yes: bool, question: str) -> bool:
    """Asks only on a terminal."""
    return yes or (sys.stdin.isatty() and typer.confirm(question, err=True))


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        fail(f"{path} cannot be read as UTF-8 text: {error}")


@asynccontextmanager
async def opened(quiet: bool = True) -> AsyncIterator["App"]:
    from bot import logs, settings
    from bot.app import App

    loaded = settings.load()
    logs.configure("WARNING" if quiet and loaded.log_level == "INFO" else loaded.log_level)
    async with App(loaded).opened() as app:
        yield app
