"""The example company: 25 invented people, and their leave as of Wednesday 10 March 2027."""

import csv
from datetime import date, timedelta
from pathlib import Path

from bot.demo.standin import Channel, Slack, User
from skills.core.workplace import Workplace
from skills.files import Sheet, import_leave, import_people

FOLDER = Path(__file__).with_name("company")
POLICY = FOLDER / "policy.toml"
HANDBOOK = FOLDER / "handbook"
AS_OF = date(2027, 3, 10)
GENERAL = "C0GENERAL"
MAIN_JOB = "Create a leave request for the whole team for next Monday, then notify the HR manager by email."


def rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def workspace() -> Slack:
    users = [User(row["slack_id"], row["name"], row["email"], row["timezone"]) for row in rows("roster")]
    return Slack(users=users, channels=[Channel(GENERAL, "general")])


async def install(at: Workplace) -> None:
    """Imports the company, with its dates moved by whole weeks so that they fall around today."""
    monday_then = AS_OF - timedelta(AS_OF.weekday())
    shift = timedelta(weeks=(at.today - monday_then).days // 7)
    async with at.transaction():
        await import_people(at, _shifted("roster", ["start_date"], shift))
        await import_leave(at, _shifted("leave", ["start", "end"], shift))


def _shifted(name: str, date_columns: list[str], shift: timedelta) -> Sheet:
    table = rows(name)
    for row in table:
        for column in date_columns:
            row[column] = str(date.fromisoformat(row[column]) + shift)
    return Sheet.of(table)
