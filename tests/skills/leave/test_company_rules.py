"""Notice, blackouts, cover, approval steps and shutdowns, on 10 March 2027."""

import asyncio

import pytest

from tests.skills.leave.steps import SICK, book
from tests.support.countries import POLICY

RULES = """
[[rules]]
notice_days = 14
over_days = 5
[[rules]]
blackout = ["2027-06-21", "2027-06-30"]
teams = ["sales"]
[[rules]]
most_away = 2
[[rules]]
approvers = ["manager", "hr"]
over_days = 10
[[rules]]
approvers = ["manager's manager", "ben@x.io"]
types = ["unpaid"]
"""
LONG = "2-20 august"


@pytest.fixture
async def company(open_countries):
    return await open_countries(policy=POLICY + RULES)


async def test_short_notice_is_refused_with_the_rule_and_dates_that_work(company):
    refusal = await company.refusal("Ann", book("15-22 march"))
    assert "leave of over 5 days needs 14 days' notice" in refusal
    assert "The nearest dates that would work are Wed 24 Mar to Fri 2 Apr" in refusal
    await company.says("Ann", book("24 march to 2 april"))
    await company.says("Ben", book("15-19 march"))


async def test_a_blackout_holds_for_its_teams_and_for_a_move(company):
    refusal = await company.refusal("Ann", book("28-29 june"))
    assert "Mon 21 Jun to Wed 30 Jun is a blackout" in refusal
    assert "Thu 17 Jun to Fri 18 Jun, or Thu 1 Jul to Fri 2 Jul" in refusal
    await company.says("Gerd", book("28-29 june"))
    await company.says("Ann", book("14-15 june"))
    assert "blackout" in await company.refusal("Ann", "leave.move('14-15 june', '21-22 june')")
    assert await company.booked("Ann") == [("annual", "2027-06-14", "2027-06-15", "pending")]


async def test_no_rule_holds_for_sickness_or_working_from_home(company):
    company.travel("2027-06-22T09:00")
    for name in ("Ann", "Ben", "Cy"):
        await company.says(name, book("21-30 june", SICK))
    await company.says("Max", book("23 june", ", 'wfh'"))


async def test_an_approver_or_hr_is_warned_and_may_go_on(company):
    card = (await company.run("Max", book("22 june", people="Ann"), yes=False)).reply
    assert "Warning: for Ann Smith this breaks a rule: Mon 21 Jun to Wed 30 Jun is a blackout" in card
    assert "Warning" in await company.says("Hana", book("22 june", people="Ben"))
    assert "Warning: it breaks a rule" in (await company.told("Max"))[-1]
    assert "blackout" in await company.refusal("Max", book("22 june"))


async def test_cover_counts_requests_half_days_and_the_rest_of_a_team_booking(company):
    await company.says("Ann", book("5 july"))
    await company.says("Ben", book("5 july morning"))
    assert "at most 2 of Sales can be away at once" in await company.refusal("Cy", book("5 july"))
    await company.says("Cy", book("5 july afternoon"))
    reply = await company.says("Max", "leave.request(['Ann', 'Ben', 'Cy', 'me'], '12 july')")
    assert "Warning: for Cy Old this breaks a rule: at most 2" in reply and "Skipped: Max Lead would break" in reply


async def test_two_cannot_take_a_teams_last_place_at_once(open_countries, database_url):
    company = await open_countries(policy=POLICY + RULES, database_url=database_url)
    cards = {name: await company.run(name, book("5 july"), yes=False) for name in ("Ann", "Ben", "Cy")}
    await asyncio.gather(*(company.confirm(name, card) for name, card in cards.items()))
    assert len(await company.leave()) == 2


async def test_leave_that_is_booked_can_be_shortened_inside_the_notice(company):
    await company.says("Ann", book("5-16 april"))
    company.travel("2027-04-01T09:00")
    await company.says("Ann", "leave.move('5-16 april', '5-13 april')")


async def test_steps_are_taken_in_order_and_each_is_on_record(company):
    assert "pending approval by Max Lead, then Hana Staff" in await company.says("Ann", book(LONG, ", reason='Peru'"))
    assert await company.told("Hana") == []
    assert "needs Max Lead's approval first" in await company.refusal("Hana", "leave.decide('Ann', True)")
    await company.says("Max", "leave.decide('Ann', True, reason='covered')")
    assert [notice.buttons for notice in await company.notices("Max")] == [[]]
    assert "Approved by Max Lead on Wed 10 Mar: covered" in (await company.told("Hana"))[0]
    assert "goes to Hana Staff" in await company.refusal("Max", "leave.decide('Ann', True)")
    await company.says("Hana", "leave.decide('Ann', False, reason='too long')")
    lines = (await company.answer("Ann", "leave.bookings()")).splitlines()
    assert lines[1:4] == [
        "Reason for asking: Peru",
        "Approved by Max Lead on Wed 10 Mar: covered",
        "Rejected by Hana Staff on Wed 10 Mar: too long",
    ]


async def test_filing_takes_only_the_filers_own_step(company):
    await company.says("Max", book(LONG, people="Ann"))
    assert await company.booked("Ann") == [("annual", "2027-08-02", "2027-08-20", "pending")]
    assert "Ann Smith" in await company.answer("Hana", "leave.pending()")
    await company.says("Hana", "leave.decide('Ann', True)")
    assert await company.booked("Ann") == [("annual", "2027-08-02", "2027-08-20", "approved")]


async def test_a_step_never_goes_to_the_one_who_asks(company):
    assert "by Vera Boss, then Ben Jones" in await company.says("Ann", book("5 july", ", 'unpaid'"))
    assert "by Vera Boss, then Hana Staff" in await company.says("Ben", book("5 july", ", 'unpaid'"))
    await company.says("Hana", book(LONG))
    await company.says("Vera", "leave.decide('Hana', True)")
    assert (await company.booked("Hana"))[0][-1] == "approved"


async def test_a_shutdown_is_one_card_approved_at_once_and_names_whom_it_overdraws(company):
    await company.says("Hana", "hr.set_allowance('Ben', 2)")
    await company.says("Max", book("29 dec", people="Cy"))
    await company.says("Ann", book("20-30 dec"))
    card = await company.run("Hana", "hr.shutdown('24-31 december')", yes=False)
    assert "Warning: it overdraws Ben Jones by 2 days." in card.reply and card.reply.count("overdraws") == 1
    await company.confirm("Hana", card)
    assert await company.booked("Ann") == [
        ("annual", "2027-12-20", "2027-12-23", "pending"),
        ("annual", "2027-12-24", "2027-12-31", "approved"),
    ]
    assert [await company.left(name) for name in ("Hana", "Ben", "Cy", "Gerd")] == [21, -2, 23, 24]
    assert "only HR can change" in await company.refusal("Ben", "leave.cancel('30 dec')")
    assert "hr" in (await company.refusal("Max", "hr.shutdown('2 june')")).lower()
    await company.says("Hana", "leave.cancel('24-31 december', 'whole company')")
    assert await company.left("Ben") == 2


async def test_several_delegations_stand_and_a_new_one_says_what_it_replaces(company):
    await company.says("Max", "leave.delegate('Ben', 'this week')")
    await company.says("Max", "leave.delegate('Cy', '22-26 march')")
    reply = await company.says("Max", "leave.delegate('Gerd', '24 march')")
    assert "Cy Old is no longer Max Lead's delegate, Wed 24 Mar" in reply
    for day, name in (("10", "Ben"), ("23", "Cy"), ("24", "Gerd"), ("25", "Cy"), ("30", "Max")):
        company.travel(f"2027-03-{day}T09:00")
        assert f"approval by {name}" in (await company.run("Ann", book("1 june"), yes=False)).reply


async def test_a_delegation_that_cannot_work_gets_a_word(company):
    assert "has passed" in await company.refusal("Max", "leave.delegate('Ben', 'last week')")
    await company.says("Max", book("16 march", people="Ben"))
    assert "Warning: Ben Jones is away Tue 16 Mar" in await company.says("Max", "leave.delegate('Ben', 'next week')")
    await company.says("Hana", "hr.set_start_date('Cy', '1 april')")
    assert "starts only on Thu 1 Apr" in await company.refusal("Max", "leave.delegate('Cy', 'next week')")


async def test_a_former_delegate_loses_the_buttons_and_is_told(company):
    await company.says("Max", "leave.delegate('Ben')")
    await company.says("Ann", book("1 june"))
    await company.says("Max", "leave.delegate()")
    assert not any(notice.buttons for notice in await company.notices("Ben"))
    assert "has gone to Max Lead, so it no longer waits for you" in (await company.told("Ben"))[-1]
    assert (await company.notices("Max"))[-1].buttons
