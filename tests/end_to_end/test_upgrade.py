"""A database and a backup that release 0.1.0 wrote open whole. `tests/data/released/make.py` made them."""

import csv
import gzip
import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from bot.app import App
from bot.demo import example
from bot.demo.standin import Message
from bot.ops.restore import restore
from skills.files import export_balances, export_leave
from skills.leave.calendars import feed
from tests.skills.leave.steps import upkeep
from tests.support import DATA
from tests.support.company import Live, Office, email, settings_for, user

RELEASED = DATA / "released"
EXPECTED = json.loads((RELEASED / "expected.json").read_text("utf-8"))


@pytest.fixture
def folder(tmp_path):
    """The release's data folder, as if it had stopped just now, so that nothing in it is old enough to purge."""
    path = tmp_path / "deskhand.db"
    path.write_bytes(gzip.decompress((RELEASED / "deskhand.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode=WAL")
        for table, column in (("runs", "saved"), ("outbox", "created"), ("choices", "created")):
            database.execute(f"UPDATE {table} SET {column} = ?", [time.time()])
    return tmp_path


def assert_begins_with(exported, released):
    """Each row has the release's columns first."""
    expected = list(csv.reader(released.splitlines()))
    assert [row[: len(expected[0])] for row in csv.reader(exported.splitlines())] == expected


async def assert_whole(office):
    at = office.app.workplace(await office.person("Helen"))
    assert_begins_with(await export_leave(at), EXPECTED["leave"])
    assert_begins_with(await export_balances(at, None, None), EXPECTED["balances"])
    assert (await office.run("Helen", "hr.audit()")).run.answer == EXPECTED["audit"]


async def test_the_database(folder):
    async with App(settings_for(None, data_dir=folder)).opened() as app, app.planning():
        await assert_whole(Office(app))


async def test_the_backup(stack, tmp_path, database_url):
    app = App(settings_for(None, data_dir=tmp_path, database_url=database_url))
    await restore(app.database, RELEASED / "backup.gz")
    await stack.enter_async_context(app.opened())
    await stack.enter_async_context(app.planning())
    await assert_whole(Office(app))
    assert (await Office(app).run("Priya", "leave.decide('Liam', True)")).outcome == "done"


async def test_its_waiting_card_and_its_buttons_still_work(folder, mailbox, model):
    async with example.workspace() as slack:
        on_screen = {
            name: slack.add(Message(thread_ts=None, user=slack.bot_user_id, **fields))
            for name, fields in EXPECTED["messages"].items()
        }
        live = Live(slack, "socket", folder, mailbox, model, {})
        await live.start()
        try:
            await live.press("Priya", on_screen["notice"], "Approve", "Approved by Priya Raman")
            await slack.seen(user("Liam"), "approved your annual leave, Tue 1 Jun to Wed 2 Jun")
            await live.press("Priya", on_screen["card"], "Confirm", "✓ Email")
            assert sum(row[2] == "2027-03-15" == row[3] for row in await live.leave()) == 5
            assert [mail.recipients for mail in mailbox.mails] == [[email("Helen")]]
        finally:
            await live.__aexit__(None)


async def test_years_of_history_keep_every_balance(stack, tmp_path, database_url):
    """`make_history.py` made it: two policies, carry-over, opening balances and a part-timer with no allowance."""
    expected = json.loads((RELEASED / "history.json").read_text("utf-8"))
    now = datetime(2028, 6, 15, 13, tzinfo=UTC)
    app = App(settings_for(None, data_dir=tmp_path, database_url=database_url, now=now))
    await restore(app.database, RELEASED / "history.gz")
    await stack.enter_async_context(app.opened())
    await stack.enter_async_context(app.planning())
    office = Office(app)
    at = app.workplace(await office.person("Helen"))
    assert_begins_with(await export_leave(at), expected["leave"])
    for year, balances in expected["balances"].items():
        assert_begins_with(await export_balances(at, int(year)), balances)
    for name, year, statement in expected["statements"]:
        assert (await app.planner.call("leave.statement", {"person": name, "year": year}, at)).full == statement
    assert (await feed.subscription(at, expected["token"])).owner.name == "Liam O'Connor"
    assert "Sam Patel, Mon 10 Jul to Fri 14 Jul" in (await office.run("Priya", "leave.delegates()")).reply
    assert "stands again" in (await office.run("Priya", "leave.cancel('19 july', 'Liam')")).reply
    warned = len(await office.notices("Tom"))
    await upkeep(office)
    assert len(await office.notices("Tom")) == warned
