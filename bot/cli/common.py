"""What the commands share. Heavy imports stay inside functions, so that `--help` is instant."""

import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn, TypeVar

import typer

if TYPE_CHECKING:
    from bot.app import App

T = TypeVar("T")
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
IfMissing = Literal["refuse", "create", "stand in"]
"""What a command does where there is no database. An empty one that stands in is thrown away afterwards."""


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
async def opened(if_missing: IfMissing = "refuse", quiet: bool = True, on_a_copy: bool = False) -> AsyncIterator["App"]:
    """`on_a_copy` is for a long preview, which would keep SQLite's one write lock from the server."""
    from tempfile import TemporaryDirectory

    from pydantic import SecretStr

    from bot import logs, settings
    from bot.app import App
    from bot.ops import place

    loaded = settings.load()
    logs.configure("WARNING" if quiet and loaded.log_level == "INFO" else loaded.log_level)
    async with AsyncExitStack() as stack:
        if if_missing == "refuse":
            await place.require_database(loaded)
        elif if_missing == "stand in" and not await place.has_database(loaded):
            folder = stack.enter_context(TemporaryDirectory(prefix="deskhand-"))
            loaded = loaded.model_copy(update={"database_url": SecretStr(f"sqlite:///{folder}/empty.db")})
        elif on_a_copy:
            loaded = stack.enter_context(place.sqlite_copied(loaded))
        yield await stack.enter_async_context(App(loaded).opened())


@asynccontextmanager
async def opened_for_developer(if_missing: IfMissing = "refuse") -> AsyncIterator["App"]:
    """The same, and the errors of skills, hooks and MCP servers are printed in full on standard error."""
    from bot import tracebacks
    from bot.extensions import BrokenExtension

    async with opened(if_missing) as app:
        tracebacks.hide(app.settings.secrets())
        tracebacks.show_logged_errors()
        try:
            yield app
        except BrokenExtension as error:
            typer.echo(tracebacks.in_full(error.__cause__ or error), err=True)
            raise
