import json

import pytest
import sqlalchemy as sa

from bot.ledger.report import report
from bot.ops.erase.names import Names
from bot.ops.erase.traces import find_traces
from bot.ops.storage import Stopped
from bot.runs.tables import runs
from planner.text import text_from_json
from skills import Person
from skills.core.events import events
from skills.core.people.names import search_words
from tests.bot.test_settings import deskhand
from tests.conftest import free_port
from tests.support.company import MAIN_PLAN, NOW, email, user
from tests.support.erasing import erase

SECRET = "kidney stones"


async def stored(app):
    """SQLite's bytes, or every row of every PostgreSQL table."""
    if app.database.is_sqlite:
        return b"".join(path.read_bytes() for path in app.settings.data_dir.glob("deskhand.db*")).lower()
    db = app.database.session()
    tables = await db.all(sa.text("SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('public', 'dbos')"))
    rows = [await db.all(sa.text(f"SELECT t::text FROM {schema}.{name} t")) for schema, name in tables]
    return "".join(row[0] for table in rows for row in table).lower().encode()


async def history(app):
    redis = app.conversations.redis
    return b"".join(
        [turn async for key in redis.scan_iter("*turns*") for turn in await redis.lrange(key, 0, -1)]
    ).lower()


async def test_no_trace_is_left(open_live, database_url, redis_url):
    live = await open_live(database_url=database_url, redis_url=redis_url)
    app = live.app
    slack = live.slack
    card = await live.ask(
        "Zoë", f"friday off, {SECRET}", f'leave.request(people="me", when="next Friday", reason="{SECRET}")'
    )
    await live.press("Zoë", card, "Confirm", "✓")
    hers = await slack.seen(user("Priya"), SECRET)
    card = await live.ask("Priya", "book my team off and tell HR", MAIN_PLAN)
    await live.press("Priya", card, "Confirm", "✓")
    await live.ask("Tom", "is zoe ill again?", "leave.balance()")
    await live.ask("Dana", "what have I got left?", "leave.balance()")
    card = await live.ask(
        "Liam", "off in june", 'leave.request(people="me", when="2027-06-01", reason="moving Zoë Müller")'
    )
    await live.press("Liam", card, "Confirm", "✓")
    his = await slack.seen(user("Priya"), "moving")
    await live.settled()
    marks = [SECRET, "zoe", "zoë", "müller", json.dumps("müller")[1:-1], "mueller", user("Zoë").lower()]
    before = await stored(app)
    assert all(mark.encode() in before for mark in marks if database_url is None)
    assert b"zoe" in await history(app)
    total = (await report(app.database.session(), NOW.date())).total
    others = [row for row in await live.leave() if row[0] != email("Zoë")]

    await erase(app, email("Zoë").upper())

    after = await stored(app) + await history(app)
    assert [mark for mark in marks if mark.encode() in after] == []
    assert b"what have i got left" in await stored(app) and b"what have i got left" in await history(app)
    assert (await report(app.database.session(), NOW.date())).total == total
    assert await live.leave() == others
    await slack.until(lambda: hers.plain == "This request has been erased." and not hers.buttons)
    await live.press("Priya", his, "Approve", "Approved by")
    await live.ask("Zoë", "hello", expect="roster")


async def test_reports_and_their_requests_move_up(open_office, database_url):
    office = await open_office(database_url=database_url)
    app = office.app
    db = office.app.database.session()
    await office.run("Liam", 'leave.request(people="me", when="2027-06-01")')
    await office.run("Priya", 'leave.request(people=["Arjun"], when="2027-06-02")')
    found = await find_traces(app.database, email("Priya"))
    assert found.counts["Reports who move to their manager"] == 6
    await erase(app, email("Priya"))
    assert (await office.person("Liam")).manager_id == (await office.person("Margaret")).id
    assert any("Liam O'Connor asks" in notice.plain and notice.buttons for notice in await office.notices("Margaret"))
    assert "[erased] booked you" in (await office.notices("Arjun"))[-1].plain
    assert (
        text_from_json(await db.scalar(sa.select(events.c.entry).order_by(events.c.id.desc())))
        == "Erased one person's data"
    )
    assert b"raman" not in await stored(app)
    await erase(app, email("Margaret"))
    assert (await office.person("Liam")).manager_id is None


async def test_it_waits_for_a_request_in_hand(live):
    live.model.delay = 1
    live.model.replies.append("leave.balance()")
    await live.slack.say(user("Priya"), "how is liam's balance?")
    with pytest.raises(Stopped, match="still in hand"):
        await find_traces(live.app.database, email("Liam"))


async def test_without_redis_nothing_is_erased(open_office):
    office = await open_office(redis_url=f"redis://127.0.0.1:{free_port()}")
    with pytest.raises(Stopped, match="Redis"):
        await erase(office.app, email("Liam"))
    assert await office.leave("Liam")


@pytest.mark.parametrize(
    ("text", "surely", "maybe"),
    [
        ("for MAY O’LEE.", True, True),
        ("<mailto:may@example.com>", True, True),
        ("<@U123>", True, True),
        ("olee's desk", False, True),
        ("May O'Leeson, amay@example.com, jo.may@example.com, may@example.com.au, U1234", False, False),
        ("off on 3 May", False, False),
    ],
)
def test_who_is_named(text, surely, maybe):
    person = Person(name="May O'Lee", email="may@example.com", chat_id="U123", words=search_words("May O'Lee"))
    names = Names(person, [])
    assert (names.surely_in({"a": [text]}), names.maybe_in({"a": [text]})) == (surely, maybe)


async def test_the_command_previews_first(office, tmp_path):
    await office.run("Liam", "leave.balance()")
    where = {"DESKHAND_DATA_DIR": str(office.app.settings.data_dir)}
    count = sa.select(sa.func.count(runs.c.id))
    status, said = await deskhand(tmp_path, "erase", email("Liam"), **where)
    assert (status, "1  Runs" in said, "Add --yes" in said) == (0, True, True)
    assert await office.app.database.session().scalar(count) == 1
    assert "Erased." in (await deskhand(tmp_path, "erase", email("Liam"), "--yes", **where))[1]
    assert b"connor" not in await stored(office.app)
    assert await deskhand(tmp_path, "erase", email("Liam"), **where) == (
        1,
        f"Nobody on the roster has the address {email('Liam')}.\n",
    )
