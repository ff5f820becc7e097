"""`deskhand import` and `deskhand export`. All but typer is imported inside the commands, so that --help is quick."""

from collections.abc import Awaitable, Callable
from datetime import date, datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    from bot.settings import Settings
    from skills.core.workplace import Workplace
    from skills.files import Changes, Sheet
    from skills.files.exports import Export

imports = typer.Typer(help="Import a file: a preview first, then all or nothing.", no_args_is_help=True)
exports = typer.Typer(help="Write CSV to standard output.", no_args_is_help=True)


class DateOrderChoice(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def _date_option(name: str, help: str) -> Any:
    return Option(name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help)


File = Annotated[Path, Argument(metavar="FILE", help="A CSV or xlsx file.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Apply without asking.")]
Full = Annotated[bool, Option("--full", help="Show every line of the preview, or every problem.")]
Dates = Annotated[DateOrderChoice | None, Option(help="How to read 04/05/2027, where the file does not settle it.")]
Encoding = Annotated[str, Option(help="The encoding of a CSV file, such as cp1252 or utf-16.")]
Column = Annotated[list[str] | None, Option(metavar="NAME=HEADER", help="Read one of our columns from this header.")]
Ignore = Annotated[list[str] | None, Option(metavar="HEADER", help="Leave this column unread.")]
Worksheet = Annotated[str | None, Option("--sheet", metavar="NAME", help="The worksheet to read, if several fit.")]
Region = Annotated[str | None, Option(help="The holiday region, such as GB-ENG, of rows that give none.")]
SkipUnknown = Annotated[bool, Option("--skip-unknown", help="Skip and name rows of people who are not on the roster.")]


@imports.command("people")
def import_people(
    file: Annotated[Path | None, Argument(metavar="FILE", help="A CSV or xlsx file.")] = None,
    from_slack: Annotated[bool, Option("--from-slack", help="Read the workspace's members, not a file.")] = False,
    hr: Annotated[list[str] | None, Option(metavar="EMAIL", help="Give this person the HR role.")] = None,
    admin: Annotated[list[str] | None, Option(metavar="EMAIL", help="Give this person the admin role.")] = None,
    region: Region = None,
    timezone: Annotated[str | None, Option(help="The time zone, such as Europe/London, where none is known.")] = None,
    since: Annotated[
        datetime | None, _date_option("--from", "The day from which changed terms hold. By default tomorrow.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let the file undo what HR changed in chat.")] = False,
    yes: Yes = False,
    full: Full = False,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    ignore: Ignore = None,
    worksheet: Worksheet = None,
) -> None:
    """Add and update people, from our own columns or the export of an HR system, Slack or Google Workspace."""
    if from_slack == bool(file):
        raise typer.BadParameter("give either a FILE or --from-slack")
    from skills.files import import_people

    options = _reading_options(dates, column, ignore, worksheet) | {"hr": hr or (), "admin": admin or ()}
    options |= {"region": region, "timezone": timezone, "since": _date_of(since), "overwrite": overwrite}
    _run_import(import_people, partial(_read_source, file, encoding), yes, full, **options)


@imports.command("policy")
def import_policy(
    file: Annotated[Path, Argument(metavar="FILE", help="A policy file, in TOML.")],
    yes: Yes = False,
    full: Full = False,
) -> None:
    """Replace the leave policies and rules. The preview says whose balances would change."""
    from bot.cli.common import fail
    from skills.core.policy.file import PolicyFile
    from skills.core.policy.reading import BadPolicyFile, read_policy_file
    from skills.files import import_policy

    async def read() -> PolicyFile:
        try:
            return read_policy_file(file)
        except BadPolicyFile as error:
            fail(f"{error}\nNothing was imported.")

    _run_import(import_policy, read, yes, full)


@imports.command("leave")
def import_leave(
    file: File,
    skip_unknown: SkipUnknown = False,
    yes: Yes = False,
    full: Full = False,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    ignore: Ignore = None,
    worksheet: Worksheet = None,
) -> None:
    """Add bookings. Columns: email or name, start, end, and optionally type, part, status, reason and days."""
    from skills.files import import_leave
    from skills.files.changes import SHOWN

    options = _reading_options(dates, column, ignore, worksheet) | {"most_lines": None if full else SHOWN}
    _run_import(import_leave, partial(_read_source, file, encoding), yes, full, skip_unknown=skip_unknown, **options)


@imports.command("holidays")
def import_holidays(
    file: File,
    region: Region = None,
    yes: Yes = False,
    full: Full = False,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    ignore: Ignore = None,
    worksheet: Worksheet = None,
) -> None:
    """Replace the public holidays of each region and year in the file. Columns: region, date and name."""
    from skills.files import import_holidays

    options = _reading_options(dates, column, ignore, worksheet)
    _run_import(import_holidays, partial(_read_source, file, encoding), yes, full, region=region, **options)


@imports.command("balances")
def import_balances(
    file: File,
    on: Annotated[
        datetime | None, _date_option("--on", "The date of rows that give none. By default the title's, or today.")
    ] = None,
    skip_unknown: SkipUnknown = False,
    yes: Yes = False,
    full: Full = False,
    dates: Dates = None,
    encoding: Encoding = "utf-8",
    column: Column = None,
    ignore: Ignore = None,
    worksheet: Worksheet = None,
) -> None:
    """Set opening balances. Columns: email or name, balance (before later bookings) or carried or both, and date."""
    from skills.files import import_balances

    options = _reading_options(dates, column, ignore, worksheet)
    _run_import(
        import_balances,
        partial(_read_source, file, encoding),
        yes,
        full,
        on=_date_of(on),
        skip_unknown=skip_unknown,
        **options,
    )


@exports.command("leave")
def export_leave(
    start: Annotated[datetime | None, _date_option("--from", "The period's first day.")] = None,
    end: Annotated[datetime | None, _date_option("--to", "The period's last day.")] = None,
    year: Annotated[int | None, Option(min=1901, max=2099, help="The leave year that starts in this year.")] = None,
) -> None:
    """Bookings of every status. With a period, days_in_period has what falls inside it."""
    if year and (start or end):
        raise typer.BadParameter("give either --year, or --from and --to")
    if start and end and end < start:
        raise typer.BadParameter("--to is before --from")
    from skills.files.bookings.exporting import leave_table

    _run_export(lambda at: leave_table(at, _date_of(start), _date_of(end), year))


@exports.command("balances")
def export_balances(
    year: Annotated[int | None, Option(min=1901, max=2099, help="The leave year that starts in this year.")] = None,
    on: Annotated[datetime | None, _date_option("--on", "The day on which they stand. By default today.")] = None,
    type: Annotated[str, Option("--type", metavar="NAME", help="A type that has a balance of its own.")] = "annual",
) -> None:
    """Each person's allowance, and the days carried in, taken, pending and left."""
    if on and not 1900 < on.year < 2100:
        raise typer.BadParameter("--on must be between 1901 and 2099")
    from skills.files.balances.exporting import balances_table

    _run_export(lambda at: balances_table(at, year, _date_of(on), type))


def _date_of(moment: datetime | None) -> date | None:
    """Typer has no type for a date alone."""
    return moment.date() if moment else None


def _reading_options(
    dates: DateOrderChoice | None, columns: list[str] | None, ignore: list[str] | None, worksheet: str | None
) -> dict[str, Any]:
    named = {}
    for text in columns or ():
        name, _, header = text.partition("=")
        if not header:
            raise typer.BadParameter('write --column as NAME=HEADER, such as --column "email=Company address"')
        named[name.strip()] = header
    order = dates.value if dates else None
    return {"dates": order, "columns": named, "ignore": ignore or (), "worksheet": worksheet}


def _run_import(
    importer: Callable[..., Awaitable["Changes"]],
    read: Callable[[], Awaitable[object]],
    yes: bool,
    full: bool,
    **options: Any,
) -> None:
    from bot import settings
    from bot.cli.common import agreed, fail, opened, run
    from bot.ops.place import has_database
    from skills.files import BadFile

    closing_lines = []

    async def attempt(source: object, commit: bool) -> "Changes":
        is_new = commit and not await has_database(settings.load())
        async with opened("create" if commit else "stand in", on_a_copy=not commit) as app:
            if is_new:
                closing_lines.append(_new_database_notice(app.settings))
            at = app.workplace()
            async with at.transaction(commit=commit):
                await app.workplaces.current.save(at)
                return await importer(at, source, **options)

    async def main() -> None:
        try:
            source = await read()
            changes = await attempt(source, commit=yes)
            preview = changes.text(None) if full else changes.text()
            typer.echo(f"{preview}\n")
            if changes.empty:
                typer.echo("Nothing was changed." if changes.conflicts else "Nothing to change.")
            elif yes:
                typer.echo("Imported.")
            elif agreed(yes, "Apply these changes?"):
                applied = await attempt(source, commit=True)
                typer.echo(f"Imported. {applied.summary}")
            else:
                typer.echo("This was only a preview, and nothing was changed. Add --yes to apply it.")
        except BadFile as error:
            problems = error.problems if full else [error.text()]
            fail("\n".join([*problems, "Nothing was imported.", *closing_lines]))
        for line in closing_lines:
            typer.echo(line)

    run(main())


async def _read_source(file: Path | None, encoding: str) -> "Sheet":
    """With no file, the rows are the members of the Slack workspace."""
    from bot import settings
    from skills.files import read_sheet

    if file:
        return read_sheet(file, encoding)
    from bot.cli.slack_roster import read_slack_members

    return await read_slack_members(settings.load())


def _new_database_notice(settings: "Settings") -> str:
    """An import is often the first command, so it makes one. But it may have been run in the wrong folder."""
    import sqlalchemy as sa

    from bot.ops.place import CHECK_THE_PLACE

    url = sa.make_url(settings.database)
    if url.get_backend_name() == "sqlite":
        place = str(Path(str(url.database)).resolve())
    else:
        place = url.set(query={}).render_as_string(hide_password=True)
    return f"Made a new database at {place}.\nIf you meant to use one that exists: {CHECK_THE_PLACE}"


def _run_export(table_of: Callable[["Workplace"], Awaitable["Export"]]) -> None:
    from bot.cli.common import fail, opened, run
    from bot.ops.place import CHECK_THE_PLACE
    from skills.files import BadFile

    async def main() -> None:
        async with opened() as app:
            at = app.workplace()
            if await at.roster.is_empty():
                fail(f"The database here holds nobody, so there is nothing to export. {CHECK_THE_PLACE}")
            try:
                export = await table_of(at)
            except BadFile as error:
                fail(str(error))
            async for lines in export.as_csv():
                typer.echo(lines.encode(), nl=False)

    run(main())
