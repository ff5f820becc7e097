"""A Monday morning: Slack's rate limits, the SQL that a message takes, and work for a whole company."""

import asyncio

import pytest
import sqlalchemy as sa

from bot.demo.standin.tiers import Tiers
from bot.runs.outbox import Address
from bot.runs.replies import Reply
from bot.runs.tables import outbox
from planner import Refuse
from planner.values import pack, to_value, unpack, word
from skills.files import Sheet, import_leave, import_people
from skills.leave import absence
from tests.support.company import email, user


@pytest.fixture
def model():
    return None


def use_up(tiers, method):
    while not tiers.admit(method, method):
        pass


async def test_with_no_edits_left_a_receipt_still_comes(live):
    live.slack.tiers = Tiers()
    use_up(live.slack.tiers, "chat.update")
    first = await live.ask("Liam", "book 4 May off")
    await live.slack.click(user("Liam"), first, "Confirm")
    await live.slack.until(lambda: any("✓" in text and "4 May" in text for text in live.told("Liam")))
    second = await live.ask("Liam", "book 5 May off")
    await live.press("Liam", second, "Confirm", "✓")
    typed = await live.ask("Liam", "book 6 May off")
    await live.slack.say(user("Liam"), "yes")
    assert "6 May" in (await live.slack.seen(user("Liam"), "✓", typed)).plain
    assert live.slack.tiers.refusals["chat.update"]


async def test_with_no_look_ups_left_people_are_known_from_the_list(live, monkeypatch):
    monkeypatch.setattr("bot.surfaces.slack.directory._MOST_LOOK_UPS", 1)
    await live.ask("Liam", "how many days do I have left?")
    live.slack.calls.clear()
    assert "Priya" in (await live.ask("Priya", "how many days do I have left?")).plain
    assert "users.info" not in [call.method for call in live.slack.calls]


@pytest.mark.parametrize(
    ("message", "most"), [("how many days do I have left?", 17), ("who's out next week?", 14), ("book 4 May off", 34)]
)
async def test_a_common_request_takes_few_statements(live, message, most):
    await live.ask("Liam", "hello", expect="Tell me")
    await live.settled()
    statements = []

    def note(statement, **_):
        if asyncio.current_task().get_coro().__qualname__.startswith("_execute"):  # and not the polling
            statements.append(statement)

    sa.event.listen(live.app.database.engine.sync_engine, "before_cursor_execute", note, named=True)
    await live.ask("Liam", message)
    assert 0 < len(statements) <= most


async def enlarge(office, count):
    rows = [
        {"name": f"Worker No{n}", "email": f"w{n}@example.com", "manager_email": email("Priya")} for n in range(count)
    ]
    at = office.app.workplace()
    async with at.transaction():
        await import_people(at, Sheet.of(rows))
    return rows


async def test_a_whole_company_is_booked_from_one_short_card(office):
    await enlarge(office, 1050)
    card = await office.run("Helen", 'leave.request("the whole company", "2027-06-08")', yes=False)
    assert card.outcome == "awaiting_confirmation"
    assert len(card.reply) < 3000
    await office.confirm("Helen", card)
    assert sum(booking[2] == "2027-06-08" for booking in await office.leave()) > 1050
    await office.app.outbox.say("reply", Address((await office.person("Priya")).id), Reply.saying("Hello"))
    due = sa.select(outbox.c.id).where(outbox.c.due.is_not(None)).order_by(outbox.c.due)
    assert [row.id for row in await office.app.database.session().all(due)].index("reply") < 300


async def test_a_long_list_comes_back_from_the_journal_as_it_was(office):
    await enlarge(office, 1050)
    at = office.app.workplace(await office.person("Helen"))
    value = to_value(await office.app.planner.call("leave.balances", {"people": "the whole company"}, at))
    again = unpack(pack(value))
    assert again.is_bulk
    assert [word(item).full for item in again.data] == [word(item).full for item in value.data]
    assert again.data[5].data["left"].text.restrictions == value.data[5].data["left"].text.restrictions != frozenset()


@pytest.mark.parametrize("people", [None, "the whole company"])
async def test_more_absences_than_can_be_listed_are_refused(office, monkeypatch, people):
    rows = await enlarge(office, 210)
    at = office.app.workplace()
    await import_leave(
        at, Sheet.of([{"email": row["email"], "start": "2027-06-08", "end": "2027-06-08"} for row in rows])
    )
    arguments = {"when": "2027-06-08", "people": people}
    assert len(await office.app.planner.call("leave.who_is_out", arguments, at)) == 210
    monkeypatch.setattr(absence, "_MOST_LISTED", 200)
    with pytest.raises(Refuse, match="over 200 bookings"):
        await office.app.planner.call("leave.who_is_out", arguments, at)
