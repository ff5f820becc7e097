"""`deskhand doctor`, `teams-package`, `backup`, `restore` and `erase`."""

from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli import common

if TYPE_CHECKING:
    from bot.ops.backup import Contents
    from skills.core.storage.database import Database

_COLOURS = {"ok": "green", "fail": "red"}


def doctor(timeout: Annotated[float, typer.Option(min=0.1, help="Seconds for each check.")] = 20) -> None:
    """Check every setting and connection, and say how to mend what is wrong."""

    async def work() -> int:
        from bot import logs
        from bot.ops.doctor import examine

        logs.configure("ERROR")
        failures = 0
        for name, findings in (await examine(timeout)).items():
            for level, text in findings:
                label = typer.style(f"{level:4}", fg=_COLOURS.get(level, "yellow"))
                typer.echo(f"{label}  {name:13}  {text}")
                if level == "fail":
                    failures += 1
        typer.echo(f"\n{failures} to mend." if failures else "\nNothing to mend.")
        return failures

    if common.run(work()):
        raise typer.Exit(1)


def teams_package(file: Annotated[Path, typer.Argument()] = Path("deskhand-teams.zip")) -> None:
    """Write the Teams app's package, to upload to Teams. It needs TEAMS_APP_ID and DESKHAND_PUBLIC_URL."""

    async def work() -> None:
        from uuid import UUID

        from bot import settings
        from bot.surfaces.teams.package import write_package

        chosen = settings.load()
        try:
            app_id = str(UUID(chosen.teams_app_id or ""))
        except ValueError:
            common.fail("TEAMS_APP_ID: set it to the bot's id, a GUID from Bot management in the Developer Portal.")
        if not chosen.public_url or not chosen.public_url.startswith("https://"):
            common.fail("DESKHAND_PUBLIC_URL: set it to the https:// address at which Teams can reach this server.")
        try:
            write_package(file, app_id, chosen.public_url)
        except OSError as error:
            common.fail(f"{file} cannot be written: {error.strerror}.")
        typer.echo(f"Wrote {file}. The bot's endpoint address is {chosen.public_url.rstrip('/')}/teams/messages.")

    common.run(work())


def backup(
    file: Path, overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False
) -> None:
    """Write a snapshot of the database to FILE. The server can keep running."""

    async def work() -> None:
        from bot.ops.backup import backup

        async with _open_database() as database:
            contents = await backup(database, file, overwrite)
        typer.echo(f"Backed up {_summary(contents)} to {file}.")

    _run_or_explain(work())


def restore(
    file: Path, replace: Annotated[bool, typer.Option("--replace", help="Discard what the database holds.")] = False
) -> None:
    """Load a backup into SQLite or PostgreSQL. Stop the server first."""

    async def work() -> None:
        from bot.ops.restore import restore

        async with _open_database(create=True) as database:
            contents = await restore(database, file, replace)
        typer.echo(f"Restored {_summary(contents)} as of {contents.made}. Cards that were waiting have expired.")
        if contents.unsent:
            typer.echo(f"Messages that were waiting then, and will not be sent: {contents.unsent}.")

    _run_or_explain(work())


def erase(email: str, yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False) -> None:
    """Show, then erase, all that is stored about one person."""

    async def work() -> None:
        from bot.ops.erase.eraser import Eraser
        from bot.ops.erase.traces import find_traces

        async with common.opened() as app:
            eraser = Eraser(app.workplaces, app.conversations)
            traces = await find_traces(app.database, email)
            await eraser.require_erasable(traces)
            typer.echo(f"{traces.person.name} ({traces.person.email}) is taken off the roster, with:")
            for what, number in traces.counts.items():
                typer.echo(f"{number:8,}  {what}")
            if not common.agreed(yes, "Erase them? This cannot be undone."):
                typer.echo("Nothing has been erased. Add --yes to erase it.")
                return
            if not yes:
                # More may have been written while the question waited.
                traces = await find_traces(app.database, email)
            remarks = await eraser.erase(traces)
            typer.echo("\n".join(["Erased.", *remarks]))

    _run_or_explain(work())


def _run_or_explain(work: Coroutine[Any, Any, None]) -> None:
    from bot.ops.storage import Stopped

    try:
        common.run(work)
    except Stopped as stopped:
        common.fail(str(stopped))


@asynccontextmanager
async def _open_database(create: bool = False) -> AsyncIterator["Database"]:
    """Opens the database without migrating it."""
    import sqlalchemy as sa

    from bot import settings
    from bot.ops import place
    from skills.core.storage.database import Database

    chosen = settings.load()
    database = Database(chosen.database)
    try:
        if not create:
            await place.require_database(chosen)
        elif not chosen.database_url:
            chosen.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield database
    except (OSError, sa.exc.DatabaseError) as error:
        common.fail(f"The database cannot be opened ({type(error).__name__}). Check it with `deskhand doctor`.")
    finally:
        await database.close()


def _summary(contents: "Contents") -> str:
    rows = contents.rows
    return f"{sum(rows.values()):,} rows (people: {rows['people']:,}, bookings: {rows['bookings']:,})"
