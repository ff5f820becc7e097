"""Faults that other leave trackers shipped, retold with the example company."""

import asyncio
from decimal import Decimal

import pytest
from icalendar import Calendar

from skills.files import Sheet, import_balances
from skills.leave.calendars import feed
from tests.support.company import email, user


def book(when, more=""):
    return f"leave.request('me', {when!r}{more})"


async def approved(office, manager, name, when):
    assert (await office.run(manager, f"leave.request({name!r}, {when!r})")).outcome == "done"


async def left(office, name, year=None):
    return (await office.balance(name, year)).left


async def events(office, name):
    """(first day, the day after the last) of each of a person's events, as a colleague's calendar has them."""
    text = await feed.calendar(office.app.workplace(await office.person("Rohan")))
    found = [event for event in Calendar.from_ical(text).events if event["SUMMARY"].startswith(name)]
    assert all(event["SUMMARY"].endswith(": away") and event["DTSTART"].params["VALUE"] == "DATE" for event in found)
    return [(str(event.start), str(event.end)) for event in found]


async def test_d1_two_halves_of_one_day(office):
    await approved(office, "Helen", "Tom", "20 April morning")
    assert "0.5 days" in (await office.run("Tom", book("20 April afternoon"))).reply
    assert (await office.run("Tom", book("20 April morning"))).outcome == "refused"
    assert await left(office, "Tom") == 24


async def test_d2_a_request_that_surrounds_another(office):
    refused = await office.run("Liam", book("19-31 March"))
    assert (refused.outcome, "Mon 22 Mar to Thu 25 Mar" in refused.reply) == ("refused", True)
    assert await left(office, "Liam") == 21


async def test_d3_booking_a_cancelled_date_again(office):
    assert (await office.run("Lukas", book("17 March"))).outcome == "done"
    balance = await office.balance("Lukas")
    assert (balance.pending, balance.left) == (1, 29)


@pytest.mark.parametrize(("type", "field", "split"), [("annual", "left", [25, 26]), ("sick", "sick", [5, 4])])
async def test_d4_absence_across_new_year(office, type, field, split):
    assert "9 days" in (await office.run("Lukas", book("27 December 2027 to 7 January 2028", f", {type!r}"))).reply
    assert [getattr(await office.balance("Lukas", year), field) for year in (2027, 2028)] == split


async def test_d5_only_unused_carry_over_expires(open_office, tmp_path):
    (policy := tmp_path / "policy.toml").write_text('[carry_over]\ncap = 10\nexpires = "03-31"')
    office = await open_office(policy_file=policy)
    async with (at := office.app.workplace()).transaction():
        await import_balances(at, Sheet.of([{"email": email("Lukas"), "carried": "8"}]))
    await office.run("Helen", "hr.correct('Lukas', '8-12 February', 'late entry', 'annual')")
    office.travel("2027-03-31T12:00")
    assert await left(office, "Lukas") == 33
    office.travel("2027-04-01T12:00")
    assert await left(office, "Lukas") == 30
    assert "−3 days: Carried days not taken by Wed 31 Mar" in (await office.run("Lukas", "leave.statement()")).reply


async def test_d6_a_mid_year_starters_allowance(office):
    assert "10 days left of 10 for" in (await office.run("Helen", "leave.balance('Noah')")).reply
    assert "20 days left of 20 for" in (await office.run("Helen", "leave.balance('Noah', 2028)")).reply


@pytest.mark.parametrize(("name", "days", "remaining"), [("Will", 6, 9), ("Zoë", 8, 12)])
async def test_d7_a_part_time_week(office, name, days, remaining):
    assert f"({days} days)" in (await office.run(name, book("12-25 April"))).reply
    assert await left(office, name) == remaining


async def test_d8_dates_west_of_utc(office):
    office.travel("2027-03-11T02:30")
    assert "Thu 11 Mar (1 day)" in (await office.run("May", book("tomorrow"))).reply
    assert "Thu 11 Mar (1 day)" in (await office.notices("Marcus"))[-1].plain
    await office.run("Marcus", "leave.decide('May', True)")
    assert await events(office, "May") == [("2027-03-11", "2027-03-12")]


async def test_d9_cancelling_with_an_overdrawn_balance(office):
    await approved(office, "Marcus", "Dana", "7-10 June")
    await office.run("Helen", "hr.set_allowance('Dana', 19)")
    assert await left(office, "Dana") == -1
    assert [(await office.run("Dana", "leave.cancel('June')")).outcome for _ in range(2)] == ["done", "refused"]
    assert await left(office, "Dana") == 3
    assert sum("cancelled" in notice.plain for notice in await office.notices("Marcus")) == 1


async def test_d10_the_manager_changes_while_a_request_waits(live):
    await live.server.jobs.handle("upkeep", {"kind": "upkeep"})
    old = await live.slack.seen(user("Priya"), "Arjun Hegde asks")
    await live.press(
        "Helen", await live.ask("Helen", "move him", "hr.set_manager('Arjun', 'Katrin')"), "Confirm", "Done"
    )
    lists = [(await live.ask(name, "my approvals", "leave.pending()")).plain for name in ("Priya", "Katrin")]
    assert ["Arjun" in text for text in lists] == [False, True]
    await live.slack.click(user("Priya"), old, "Approve")
    await live.slack.seen(user("Priya"), "goes to Katrin Huber")
    assert (await live.balance("Arjun")).pending == 4
    await live.press("Katrin", await live.slack.seen(user("Katrin"), "Arjun Hegde asks"), "Approve", "Approved by")
    balance = await live.balance("Arjun")
    assert (balance.taken, balance.left) == (4, 20)


@pytest.mark.parametrize(("name", "days"), [("Liam", 8), ("José", 8), ("Lukas", 10)])
async def test_d11_public_holidays_on_a_weekend(office, name, days):
    assert f"({days} days)" in (await office.run(name, book("20-31 December 2027"))).reply


async def test_d12_approve_pressed_twice(open_live, database_url):
    live = await open_live(database_url=database_url)
    await live.server.jobs.handle("upkeep", {"kind": "upkeep"})
    notice = await live.slack.seen(user("Priya"), "Arjun Hegde asks")
    await asyncio.gather(*(live.slack.click(user("Priya"), notice, "Approve") for _ in range(2)))
    await live.settled()
    balance = await live.balance("Arjun")
    assert (balance.taken, balance.left, len(live.told("Arjun"))) == (4, 20, 1)
    assert sum("already approved" in text for text in live.told("Priya")) == 1


async def test_d13_the_calendar_feeds_end_date(office):
    await approved(office, "Priya", "Liam", "20 April")
    assert await events(office, "Liam") == [("2027-03-22", "2027-03-26"), ("2027-04-20", "2027-04-21")]


async def test_d14_sick_during_annual_leave(office):
    office.travel("2027-03-24T12:00")
    await office.run("Liam", book("23 and 24 March", ", 'sick'"))
    assert [row[:3] for row in await office.leave("Liam")] == [
        ("annual", "2027-03-22", "2027-03-22"),
        ("sick", "2027-03-23", "2027-03-24"),
        ("annual", "2027-03-25", "2027-03-25"),
    ]
    balance = await office.balance("Liam")
    assert (balance.sick, balance.left) == (2, Decimal(23))
    assert "Liam O'Connor: away Mon 22 Mar to Thu 25 Mar" in (await office.run("Tom", "leave.who_is_out()")).reply
    assert await events(office, "Liam") == [("2027-03-22", "2027-03-26")]
