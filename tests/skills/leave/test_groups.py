"""Questions and changes about several people at once. It is 10 March 2027, in the example company."""

import pytest

from planner.text import Table, around_tables
from tests.support.company import email

TEAM = ["Liam O'Connor", "Zoë Müller", "José Álvarez", "Arjun Hegde", "Sam Patel", "Kavya Shetty"]


async def table(office, name, plan):
    """The rows of the one table in the answer."""
    record = await office.run(name, plan)
    assert record.outcome == "answered", record.reply
    (found,) = [piece for piece in around_tables(record.run.answer) if isinstance(piece, Table)]
    return [tuple(row) for row in found.rows]


async def mailed(office, mailbox, name, to, body):
    record = await office.run(name, f'email.send(to="{to}", subject="s", body=f"{{{body}}}")')
    assert record.outcome == "done", record.reply
    return mailbox.mails[-1].message.get_content()


async def test_a_teams_balances_are_each_persons_own(office):
    rows = await table(office, "Priya", "leave.balances(people.team())")
    assert [row[0] for row in rows] == TEAM
    for name, left, taken, pending, _ in rows:
        own = await office.balance(name)
        assert (left, taken, pending) == (own.left, own.taken, own.pending)


async def test_a_filtered_and_sorted_list_is_still_a_table(office):
    plan = "sorted([b for b in leave.balances(people.team()) if b.left < 22], key=lambda b: b.left)"
    rows = await table(office, "Priya", plan)
    assert [row[:2] for row in rows] == [
        ("Zoë Müller", 20),
        ("José Álvarez", 20),
        ("Arjun Hegde", 20),
        ("Liam O'Connor", 21),
    ]


async def test_those_who_are_left_out_are_named_whatever_the_plan_makes_of_the_list(office):
    record = await office.run("Priya", "len(leave.balances(people.everyone()))")
    assert record.reply.startswith("7\n") and "So I left them out" in record.reply
    card = await office.run("Priya", 'chat.send("Helen", f"{leave.balances(people.everyone())}")', yes=False)
    assert "So I left them out" in card.reply
    assert (await office.run("Liam", 'leave.balances(people.team("Sales"))')).outcome == "refused"


@pytest.mark.parametrize(
    "plan",
    [
        'leave.balance("José")',
        'leave.bookings("José")',
        'leave.report(by=["type"])',
        'leave.report(type="sick")',
        "leave.calendar(people=people.team('Engineering'))",
    ],
)
async def test_a_director_sees_no_sickness_below_their_own_reports(office, plan):
    record = await office.run("Margaret", plan)
    assert record.outcome == "answered"
    said = record.run.answer.replace("of leave and sickness", "").replace("0 days of sick leave", "")
    assert "ick" not in said and "3 days" not in said and "Álvarez, 3" not in said


async def test_a_director_sees_annual_leave_down_their_line_and_nothing_else(office):
    assert len(await table(office, "Margaret", "leave.balances(people.everyone())")) == 25
    assert ("Engineering", 8.5, 3) in await table(office, "Margaret", 'leave.report(by=["team"], type="annual")')
    for plan in (
        'leave.balances("José", type="sick")',
        'leave.statement("José")',
        "[b.person for b in leave.balances(people.everyone()) if not b.sick]",
        "sorted(leave.balances(people.everyone()), key=lambda b: b.left)[0].sick",
        'leave.bookings("José", type="sick")',
    ):
        assert (await office.run("Margaret", plan)).outcome == "refused"


@pytest.mark.parametrize(
    "secret",
    [
        "[b.person for b in leave.balances(people.everyone()) if b.sick > 0]",
        "leave.who_is_out(people=[b.person for b in leave.balances(people.everyone()) if b.sick > 0])",
        "people.details([b.person for b in leave.balances(people.everyone()) if b.sick > 0][0])",
        "sorted(leave.balances(people.everyone()), key=lambda b: b.sick)[-2].person",
        "[t.person for t in leave.report(type='sick')][0]",
        "leave.report(type='sick')",
        "list({t.person.name: 1 for t in leave.report(type='sick')})",
        "{b.sick: b.person for b in leave.balances(people.everyone())}",
        "leave.bookings(people.everyone(), 'this year', type='sick')",
        "chat.spreadsheet(leave.report(type='sick'))",
        "[b for b in leave.bookings(people.everyone(), 'this year', type='sick')]",
    ],
)
async def test_who_was_sick_does_not_get_out_through_a_list(office, mailbox, secret):
    plan = f'secret = {secret}\nemail.send(to="Will", subject="s", body=f"See {{secret}}")'
    record = await office.run("Helen", plan)
    assert record.outcome == "done", record.reply
    assert mailbox.mails[0].message.get_content().strip() == "See (private)"


async def test_a_count_of_sick_bookings_is_private_too(office, mailbox):
    assert "1" not in await mailed(office, mailbox, "Priya", "Will", "len(leave.bookings('José', type='sick'))")


async def test_people_whom_a_private_fact_chose_do_not_see_each_other_on_an_email(office, mailbox):
    chosen = "[b.person for b in leave.balances(people.everyone()) if b.sick > 0]"
    await office.run("Helen", f'email.send(to={chosen}, subject="Notes", body="Please send your note.")')
    (mail,) = mailbox.mails
    assert "@" not in mail.message["To"]
    assert sorted(mail.recipients) == [email("José"), email("Jürgen")]


async def test_in_a_loop_each_person_can_be_told_of_themselves_and_nobody_of_another(open_office):
    office = await open_office(planner={"allow_loops": True})
    many = 'many = [b for b in leave.balances(people.team("Design")) if b.left > 22]\n'
    await office.run("Helen", many + 'for b in many:\n    chat.send(b.person, f"You have {b.left} days")')
    assert "You have 30 days" in (await office.notices("Lukas"))[-1].plain
    loop = 'for b in leave.balances(people.everyone()):\n    if b.sick > 0:\n        chat.send("Will", f"{b.person}")'
    await office.run("Helen", loop)
    told = [notice.plain for notice in await office.notices("Will")]
    assert len(told) == 2 and all("(private)" in text for text in told)


async def test_a_table_is_emailed_only_to_those_who_may_read_every_row(office, mailbox):
    assert "Liam O'Connor    21" in await mailed(office, mailbox, "Priya", "Helen", "leave.balances(people.team())")
    assert "21" not in await mailed(office, mailbox, "Priya", "Zoë", "leave.balances(people.team())")


async def test_a_report_splits_a_booking_between_its_months(office):
    rows = await table(office, "Helen", 'leave.report(by=["month"], people="Dana", when="1 Jan to 31 Mar")')
    assert [(str(month), days) for month, days, _ in rows] == [("Feb 2027", 9), ("Mar 2027", 5)]


async def test_who_will_lose_days_counts_the_cap_and_carried_days_that_expire(open_countries):
    company = await open_countries(policy="carry_over = { cap = 5, expires = '03-31' }")
    company.travel("2028-02-01T09:00:00Z")
    rows = await table(company, "Max", 'leave.expiring("Ann")')
    assert [(days, str(day)) for _, _, days, day in rows] == [(5, "2028-03-31"), (20, "2028-12-31")]


async def test_waiting_requests_have_their_age_and_approver(office):
    office.travel("2027-03-13T09:00:00Z")
    rows = await table(office, "Helen", "leave.waiting()")
    assert {(row[0], row[2], row[3]) for row in rows} == {
        ("Dana Kowalski", "Marcus Bell", 3),
        ("Arjun Hegde", "Priya Raman", 3),
        ("Margaret Ashworth", "Helen Okafor", 3),
    }


async def test_approve_all_takes_only_what_waits_for_the_caller_and_only_what_the_card_showed(office):
    await office.run("Liam", 'leave.request("me", "4 June")')
    await office.run("Liam", 'leave.request("me", "18 June")')
    card = await office.run("Priya", "leave.decide_all(True)", yes=False)
    await office.run("Zoë", 'leave.request("me", "4 June")')
    again = await office.confirm("Priya", card)
    assert again.run.outcome == "awaiting_confirmation"
    await office.confirm("Priya", again)
    await office.run("Helen", "leave.decide_all(True)")
    assert [row[0] for row in await office.leave(statuses=["pending"])] == [email("Dana")]
    assert (await office.run("Priya", "leave.decide_all(True, people='Dana')")).outcome == "refused"


async def test_one_card_adjusts_a_whole_team(office):
    record = await office.run("Helen", 'hr.adjust(people.team("Support"), 1, "migration")')
    assert record.reply.count("1 day added") == 5
    assert (await office.balance("Rohan")).left == 25


async def test_common_days_avoid_holidays_free_weekdays_leave_and_requests(office):
    record = await office.run("Priya", '[day.day for day in leave.common_days(people.team(), "next month")]')
    assert record.run.answer == "2027-04-13, 2027-04-16, 2027-04-27, 2027-04-28, 2027-04-29, 2027-04-30"
    none = await office.run("Priya", 'leave.common_days(people.team(), "14 April")')
    assert "Wed 14 Apr lacks only Arjun Hegde and Kavya Shetty." in none.reply


async def test_the_calendar_fits_a_phone_and_says_the_same_in_words(office):
    record = await office.run("Priya", 'leave.calendar("8 March to 9 April")')
    grids = [piece for piece in around_tables(record.run.answer) if isinstance(piece, Table)]
    assert len(grids) == 3 and max(len(line) for grid in grids for line in grid.splitlines()) <= 39
    assert "José  ·· ██ ██ ██ ··" in grids[0]
    assert "José Álvarez: away Tue 9 Mar to Thu 11 Mar" in record.reply
    assert "asked to be away Mon 5 Apr" in record.reply and record.run.public_answer is None
    colleague = await office.run("Liam", 'leave.calendar("8 March to 9 April")')
    assert "??" not in colleague.reply and colleague.run.public_answer


async def test_an_approver_gets_the_weeks_around_a_request(office):
    await office.run("Sam Patel", 'leave.request("me", "23 March")')
    notice = (await office.notices("Priya"))[-1].plain
    assert "Sam   ·· ·· ·· ·· ··  ·· ?? ·· ·· **" in notice
    assert "Liam  ·· ·· ·· ·· ··  ██ ██ ██ ██ **" in notice


async def test_each_person_gets_their_own_rules(countries):
    assert "all unused leave carries into the next year. It must be taken by 31 March" in await countries.answer(
        "Gerd", "leave.policy()"
    )
    assert "Carry-over: none" in await countries.answer("Ann", "leave.policy()")
    assert "Allowance: 120 hours a year" in await countries.answer("Cal", "leave.policy()")
    assert "Allowance" not in await countries.answer("Ann", 'leave.policy("Cal")')
    assert "starts on 1 April" in await countries.answer("Ann", 'leave.policy(place="India")')


async def test_the_reporting_line_and_details_are_public_but_for_leaving_dates(office):
    await office.run("Helen", 'hr.mark_leaver("Dana", "30 June")')
    assert (await office.run("Liam", 'people.manager(of="Dana")')).run.answer == "Marcus Bell"
    assert (await office.run("Liam", 'len(people.reports("Margaret", all_levels=True))')).run.answer == "24"
    assert "Jun" not in (await office.run("Liam", 'people.details("Dana")')).reply
    assert "30 June 2027" in (await office.run("Helen", 'people.details("Dana")')).reply


async def test_hr_adds_a_starter_who_takes_after_their_manager(office):
    plan = 'hr.add_person("Nina Berg", "Nina.Berg@example.com", "1 April", manager="Katrin")'
    assert (await office.run("Helen", plan)).outcome == "done"
    (details,) = (await office.run("Helen", 'people.details("Nina")')).run.values[0]
    assert (details.person.team, details.region, details.person.timezone) == ("Design", "DE-BY", "Europe/Berlin")
    assert "has nina.berg@example.com already" in (await office.run("Helen", plan)).reply


@pytest.mark.parametrize("change", ['role="admin"', 'email="helen2@example.com"'])
async def test_a_role_or_an_address_needs_an_admin(office, change):
    plan = f'hr.set_details("Liam", {change})'
    assert "only an admin" in (await office.run("Helen", plan)).reply
    assert (await office.run("Tom", plan)).outcome == "done"


async def test_only_an_admin_is_told_the_spend(office, model):
    model.replies.append("leave.balance()")
    await office.ask("Liam", "what have I got")
    assert [row[:2] for row in await table(office, "Tom", "deskhand.spend()")] == [("Engineering", 1)]
    assert (await office.run("Helen", "deskhand.spend()")).outcome == "refused"
