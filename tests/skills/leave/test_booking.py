"""Booking leave, and the outcome of each of the company's rules."""

import asyncio

import pytest

from tests.skills.leave.steps import SICK, book, play


@pytest.mark.parametrize(
    ("name", "plan", "outcome", "words"),
    [
        ("Liam", book("4/5"), "done", "Tue 4 May"),
        ("Liam", book("8 march"), "refused", "has passed"),
        ("Liam", book("this week"), "asked", "from today on"),
        ("Liam", book("june"), "asked", "Which days"),
        ("Liam", book("1 June 2035"), "refused", "years away"),
        ("Liam", book("friday", ", type='sabbatical'"), "asked", "annual, sick or unpaid"),
        ("Liam", book("friday", ", type='Vacation'"), "done", "annual leave"),
        ("Liam", book("friday", f", reason={'x' * 501!r}"), "refused", "500 characters"),
        ("Liam", book("3 working days from 25 march"), "refused", "already has leave"),
        ("Zoë", book("3 working days from thursday"), "done", "Thu 11 Mar to Tue 16 Mar (3 days)"),
        ("Liam", book("friday", people="my team"), "refused", "Only they, their manager or HR"),
        ("Margaret", book("friday", people="Liam"), "refused", "Only they, their manager or HR"),
        ("Helen", book("friday", people="Margaret"), "done", "approved"),
        ("Helen", book("friday", people="zoe mueller"), "done", "pending approval by Priya Raman"),
        ("Helen", book("friday", people="Jurgen Weiss and Sam R"), "done", "Jürgen Weiß and Sam Rivera"),
        ("Helen", book("friday", people="@U0EXAMPLE10"), "done", "Kavya Shetty"),
        ("Helen", book("friday", people="Lucas"), "asked", "Do you mean Lukas Brandl?"),
        ("Helen", book("friday", people="Sam (sam.rivera@example.com)"), "done", "Sam Rivera"),
        ("Helen", "hr.correct('me', '1 march', 'forgot', 'annual')", "done", "pending approval by Margaret"),
        ("Helen", "hr.adjust('Tom', 0, 'why not')", "asked", "How many"),
        ("Helen", book("friday", people="%"), "asked", "can't find"),
        ("Marcus", book("7-11 june", people="my team"), "done", "Dana Kowalski has 4 days left"),
        ("Noah", book("friday"), "refused", "starts on 1 July 2027"),
        ("José", book("today to friday", SICK), "refused", "Name only the time that is new"),
        ("Kavya", book("21 april", SICK), "refused", "already has leave"),
        ("Liam", "leave.cancel('23 march')", "done", "keeps Mon 22 Mar and Wed 24 Mar to Thu 25 Mar"),
        ("Chloé", "leave.cancel()", "done", "keeps Mon 8 Mar to Wed 10 Mar"),
        ("Dana", "leave.cancel()", "done", "Thu 18 Mar to Fri 19 Mar"),
        ("Tom", "leave.cancel()", "refused", "no leave coming up"),
        ("Helen", "leave.cancel('16 feb to 5 mar', 'Dana')", "done", "(14 days), cancelled"),
        ("Zoë", "leave.cancel('april')", "done", "Tue 30 Mar to Fri 2 Apr"),
        ("Sam Patel", "leave.move('friday', 'next tuesday')", "done", "Tue 16 Mar (afternoon)"),
        ("Liam", "leave.move('22-25 march', '5 april')", "asked", "first and last days"),
        ("Liam", "leave.move('22-25 march', '23-24 march')", "done", "Tue 23 Mar to Wed 24 Mar (2 days), pending"),
        ("Helen", "leave.decide('Arjun', True)", "done", "approved"),
        ("Tom", "leave.decide('Arjun', True)", "refused", "goes to Priya Raman"),
        ("Priya", "leave.decide('Arjun', True, '5-6 april')", "asked", "decided as a whole"),
        ("Priya", "leave.decide('Liam', True)", "refused", "No request from Liam"),
        ("Priya", "leave.decide('Arjun', True, request='x')", "refused", "no argument 'request'"),
        ("Tom", "leave.balance('Liam')", "refused", "only for them, their approver and HR"),
        ("Marcus", "leave.balance('Liam')", "refused", "only for them, their approver and HR"),
        ("Amara", "leave.balance()", "answered", "20 days left of 20"),
        ("Rohan", "leave.bookings()", "answered", "rejected"),
        ("Tom", "leave.bookings('Arjun')", "answered", "No leave is coming up"),
        ("Tom", "leave.who_is_out('18 march', 'Dana')", "answered", "has no leave"),
        ("Tom", "leave.who_is_out('monday', 'Zoë')", "answered", "doesn't work Mondays"),
        ("Tom", "leave.who_is_out('friday morning', 'Sam Patel')", "answered", "has no leave"),
        ("Tom", "leave.who_is_out('25 march', 'Liam')", "answered", "back Tue 30 Mar"),
        ("Tom", "leave.cost('22 march to 2 april')", "answered", "8 working days"),
        ("Tom", "leave.holidays()", "answered", "Fri 26 Mar: Good Friday"),
        ("Tom", "hr.adjust('me', 5, 'why not')", "refused", "not available"),
        ("Helen", "hr.set_manager('Margaret', 'Liam')", "refused", "report to themselves"),
        ("Helen", "hr.correct('Liam', '22 march 2027', 'typo')", "refused", "up to today"),
    ],
)
async def test_a_rule(office, name, plan, outcome, words):
    before = await office.leave()
    done = await office.run(name, plan)
    assert (done.outcome, words in done.reply) == (outcome, True), done.reply
    assert (await office.leave() != before) == (outcome == "done")


async def test_later_steps_see_earlier_ones_and_a_refusal_undoes_them_all(office):
    await office.run("Dana", book("7-10 june"))
    before = await office.leave("Dana")
    assert (await office.run("Dana", f"leave.cancel('june')\n{book('12-16 july')}")).outcome == "refused"
    card = await office.run("Dana", f"leave.cancel('june')\n{book('12-15 july')}", yes=False)
    assert (card.outcome, await office.leave("Dana")) == ("awaiting_confirmation", before)


async def test_a_card_keeps_the_dates_of_its_message(office):
    office.travel("2027-03-10T23:50")
    card = await office.run("Tom", book("tomorrow"), yes=False)
    office.travel("2027-03-11T00:10")
    await office.confirm("Tom", card)
    assert (await office.leave("Tom"))[0][1] == "2027-03-11"


@pytest.mark.parametrize("second", ["7 june", "8 june"], ids=["the same day", "the last day of the allowance"])
async def test_two_racing_requests_give_one_booking(open_office, database_url, second):
    office = await open_office(database_url=database_url)
    await office.run("Helen", "hr.adjust('Tom', -24, 'leaves one day')")
    for _ in range(5):
        asked = [({"people": "Tom", "when": when}, await office.request("Helen")) for when in ("7 june", second)]
        done = await asyncio.gather(*(office.app.desk.press(by, "leave.request", what) for what, by in asked))
        assert sorted(record.run.outcome for record in done) == ["done", "refused"]
        assert len(await office.leave("Tom")) == 1
        await office.run("Tom", "leave.cancel()")


async def test_a_day_has_not_passed_while_it_is_today_for_the_filer(office):
    office.travel("2027-03-11T19:00")
    assert "Arjun Hegde" in await play(office, ("Priya", book("today", people=["Arjun", "Liam"])))
