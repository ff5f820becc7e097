"""Imports and exports from chat."""

from collections.abc import Sequence
from datetime import date
from pathlib import PurePath
from typing import Annotated, Literal

from planner import PRIVATE, Refuse, Table, Text
from planner.pacing import aside
from planner.text import lines, tr
from skills.core.arguments.types import When
from skills.core.days import describe_days
from skills.core.people.person import HR
from skills.core.policy.policy import ANNUAL
from skills.core.policy.reading import BadPolicyFile, read_policy_bytes
from skills.core.workplace import Workplace
from skills.files import (
    BadFile,
    Changes,
    import_balances,
    import_holidays,
    import_leave,
    import_people,
    import_policy,
    uploads,
)
from skills.files.balances.exporting import balances_table
from skills.files.bookings.exporting import leave_table
from skills.files.changes import SHOWN
from skills.files.kinds import SheetKind, kind_of
from skills.files.sheets.sheet import sheet_in
from skills.files.tables.date_cells import DateOrder
from skills.files.tables.layout import ReadingOptions
from skills.leave.periods import read_lookup_period

POLICY_SUFFIXES = (".toml", ".json")
_MOST_EXPORTED = 25_000


async def import_file(
    at: Workplace,
    kind: SheetKind | None = None,
    dates: DateOrder | None = None,
    encoding: str = "utf-8",
    column: Sequence[str] = (),
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    region: str | None = None,
    timezone: str | None = None,
    since: date | None = None,
    overwrite: bool = False,
    skip_unknown: bool = False,
    full: bool = False,
    hr: Sequence[str] = (),
    admin: Sequence[str] = (),
    note: Annotated[str, PRIVATE] = "",
) -> Text:
    """Import the roster, leave, balances, holidays or policy file that the user last sent here."""
    upload = await uploads.latest(at.db, at.caller)
    if not upload:
        raise Refuse(tr("Send me the file first, in a direct message: CSV or xlsx, or TOML for a policy."))
    most = None if full else SHOWN
    columns = {name.strip(): header for name, _, header in (text.partition("=") for text in column)}
    options = ReadingOptions(dates=dates, columns=columns, ignore=ignore, worksheet=sheet, titles=[note])
    try:
        if upload.name.lower().endswith(POLICY_SUFFIXES):
            changes = await import_policy(at, read_policy_bytes(upload.content, upload.name))
        else:
            cells = sheet_in(upload.name, upload.content, encoding)
            kind = kind or kind_of(cells, options)
            match kind:
                case "people":
                    changes = await import_people(
                        at,
                        cells,
                        hr=hr,
                        admin=admin,
                        region=region,
                        timezone=timezone,
                        since=since,
                        overwrite=overwrite,
                        **options,
                    )
                case "leave":
                    options["titles"] = [note, PurePath(upload.name).stem]
                    changes = await import_leave(at, cells, skip_unknown=skip_unknown, most_lines=most, **options)
                case "balances":
                    changes = await import_balances(at, cells, on=since, skip_unknown=skip_unknown, **options)
                case "holidays":
                    changes = await import_holidays(at, cells, region=region, **options)
    except BadPolicyFile as error:
        raise Refuse(_for_hr(str(error))) from None
    except BadFile as error:
        how = tr("Send the file again once it is mended, or reply with any option that is named above.")
        refusal = tr("I can't import {file}.", file=upload.name)
        if kind:
            refusal = tr(
                "I can't import {file} as {kind}. If it is something else, use --as.", file=upload.name, kind=kind
            )
        raise Refuse(_for_hr(refusal, error.text(most), how)) from None
    return await _finished(at, upload, changes, most)


async def _finished(at: Workplace, upload: uploads.Upload, changes: Changes, most: int | None) -> Text:
    """The time tells one file from the next of its name, so that a card cannot confirm a file that it did not show."""
    if changes.empty:
        raise Refuse(_for_hr(tr("{file} has nothing to change.", file=upload.name), changes.text(most)))
    await uploads.discard(at.db, at.caller)
    time = f"{at.caller.local(upload.sent):%H:%M:%S}"
    return _for_hr(tr("Import {file}, sent at {time}.", file=upload.name, time=time), changes.text(most))


def _for_hr(*said: str) -> Text:
    return Text.private(lines(said).opened, [HR], tr("(private)"))


async def export(
    at: Workplace, what: Literal["leave", "balances"] = "leave", when: When | None = None, type: str = ANNUAL
) -> Text:
    """Send the user payroll's spreadsheet: all leave of every status in a period, or all balances of a `type`."""
    period = read_lookup_period(at, when) if when else None
    try:
        if what == "balances":
            day = period.end if period else at.today
            name = tr("Balances on {day}", day=describe_days(at, day))
            table = await balances_table(at, on=day, type=type)
        elif period:
            name = tr("Leave, {dates}", dates=describe_days(at, period.start, period.end))
            table = await leave_table(at, period.start, period.end)
        else:
            name = tr("Leave in this leave year")
            table = await leave_table(at, year=at.years(at.caller).year_of(at.today))
    except BadFile as error:
        raise Refuse(error.text()) from None
    rows = await table.rows(_MOST_EXPORTED)
    if rows is None:
        raise Refuse(tr("That is over {n} rows. Ask for a shorter period.", n=_MOST_EXPORTED))
    if not rows:
        return tr("{name}: there is nothing to export.", name=name)
    return _for_hr(name, await aside(len(rows), Table, table.header, rows, "file", name))
