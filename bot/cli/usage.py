"""`deskhand usage`."""

import json
import math
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import common
from bot.cli.common import Json

if TYPE_CHECKING:
    from bot.ledger.report import Report, Total

_BAR = 24
_ROWS = 31


def usage(
    days: Annotated[int, typer.Option(min=1, max=3660, help="How many days back, in UTC.")] = 30,
    as_json: Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every total as a row of CSV.")] = False,
) -> None:
    """Show model calls, tokens and money by day, person, team, skill and model."""

    async def work() -> "Report":
        from bot.ledger.report import report

        async with common.opened() as app:
            return await report(app.database.session(), app.clock.today_in_utc(), days)

    found = common.run(work())
    if as_json:
        typer.echo(_json(found))
    elif as_csv:
        typer.echo(_csv(found))
    else:
        typer.echo(_table(found))


def _json(found: "Report") -> str:
    from dataclasses import asdict
    from decimal import Decimal

    fields = asdict(found)
    total = fields.pop("total")
    del total["name"]
    return json.dumps(total | fields, default=lambda value: float(value) if isinstance(value, Decimal) else str(value))


def _csv(found: "Report") -> str:
    from dataclasses import asdict

    from skills.files.exports import csv_of

    groups = {"total": [found.total], **found.by, "request": found.dearest}
    rows = [[group, *asdict(total).values()] for group, totals in groups.items() for total in totals]
    return csv_of([["group", *asdict(found.total)], *rows]).rstrip()


def _table(found: "Report") -> str:
    lists = {f"By {group}": found.top(group, _ROWS) for group in found.by}
    lists["Dearest"] = found.dearest
    lines: list[str] = [found.headline]
    for title, totals in lists.items():
        if totals:
            lines += ["", title, *_bars(totals)]
    return "\n".join(lines)


def _bars(totals: list["Total"]) -> list[str]:
    width = max(len(total.name) for total in totals)
    most_tokens = max(total.tokens for total in totals) or 1
    rows = []
    for total in totals:
        bar = "█" * math.ceil(_BAR * total.tokens / most_tokens)
        rows.append(f"  {total.name:{width}}  {bar:{_BAR}}  {total.wording()}")
    return rows
