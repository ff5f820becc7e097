"""Writes history.gz and history.json: a company with two years behind it. Run it as make.py is run."""

import asyncio
import json
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from skills.transfer import Sheet, export_balances, export_leave, import_balances, import_people

from bot.app import App
from bot.demo import example
from bot.ops.backup import backup
from skills.leave import notices
from tests.support import Office, settings_for

HERE = Path(__file__).parent
FIRST = 'year_starts = "04-01"\nallowance = 26\n[carry_over]\ncap = 5\nexpires = "06-30"'
SECOND = 'year_starts = "04-01"\nallowance = 28\naccrual = "monthly"\n[carry_over]\ncap = 8\nexpires = "06-30"'
NEW_PEOPLE = [
    {"name": "Pat Part", "email": "pat@example.com", "work_days": "Mon Tue", "start_date": "2020-01-06"},
    {"name": "Fay Full", "email": "fay@example.com", "work_days": "Mon-Fri", "start_date": "2027-05-17"},
]
OPENINGS = [
    {"email": "liam.oconnor@example.com", "date": "2027-03-01", "balance": "7.25", "carried": "3"},
    {"email": "pat@example.com", "date": "2027-02-01", "balance": "1", "carried": ""},
]
FIRST_YEAR = [
    ("Helen", "hr.set_allowance('Tom', 32, 2028)"),
    ("Helen", "hr.set_allowance('Fay', 22, 2029)"),
    ("Helen", "hr.adjust('Dana', -1.5, 'a slip')"),
    ("Helen", "hr.mark_leaver('Rohan', '15 october')"),
    ("Helen", "hr.set_work_days('Lukas', 'Tue-Fri')"),
    ("Priya", "leave.request('Liam', '29 march to 9 april')"),
]
SECOND_YEAR = [
    ("Priya", "leave.request('Liam', '17-21 july')"),
    ("Priya", "leave.request('Liam', '19 july', type='sick')"),
    ("Tom", "leave.request('me', '3 july afternoon')"),
    ("Priya", "leave.delegate('Sam Patel', '10-14 july')"),
    ("Liam", "leave.calendar_link()"),
]


async def year(folder, policy, now, plans, first=False):
    (folder / "policy.toml").write_text(policy)
    settings = settings_for(None, data_dir=folder, policy_file=folder / "policy.toml", now=now)
    async with App(settings).opened() as app, app.planning():
        office = Office(app)
        at = app.workplace()
        if first:
            await example.install(app)
            async with at.transaction():
                await import_people(at, Sheet.of(NEW_PEOPLE))
                await import_balances(at, Sheet.of(OPENINGS))
        for name, plan in plans:
            record = await office.run(name, plan)
            assert record.outcome == "done", record.reply
        if first:
            return None
        async with at.transaction():
            await notices.warn_of_expiry(at)
        await backup(app.database, HERE / "history.gz", overwrite=True)
        helen = app.workplace(await office.person("Helen"))
        asked = [(name, year) for name in ("Liam", "Dana", "Pat Part") for year in (2026, 2027)]
        return {
            "leave": await export_leave(at),
            "balances": {year: await export_balances(at, year, None) for year in range(2025, 2031)},
            "statements": [
                [name, year, (await app.planner.call("leave.statement", {"person": name, "year": year}, helen)).full]
                for name, year in asked
            ],
            "token": (await office.notices("Liam"))[-2].plain.rpartition("/")[2].removesuffix(".ics"),
        }


async def main(folder):
    await year(folder, FIRST, datetime(2027, 3, 10, 13, tzinfo=UTC), FIRST_YEAR, first=True)
    expected = await year(folder, SECOND, datetime(2028, 6, 15, 13, tzinfo=UTC), SECOND_YEAR)
    (HERE / "history.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False), "utf-8")


with TemporaryDirectory() as temporary:
    asyncio.run(main(Path(temporary)))
