"""HR's changes to people, balances and holidays."""

from datetime import date

from bot.demo import example
from skills.core.people.calendar import Calendar
from tests.skills.leave.steps import book, play


def test_the_packages_holidays_are_the_example_companys():
    for row in example.rows("holidays"):
        day = date.fromisoformat(row["date"])
        assert Calendar().holidays(row["region"], day.year)[day].name == row["name"]


async def test_a_leaver_is_pro_rated_and_their_reports_requests_move_up(office):
    done = await office.run("Helen", "hr.mark_leaver('Liam', '23 march')")
    assert "Final balance: 2 days" in done.reply
    assert await office.leave("Liam") == [("annual", "2027-03-22", "2027-03-23", "full", "approved")]
    await office.run("Helen", "hr.mark_leaver('Priya', 'yesterday')")
    asked, told = await office.notices("Margaret")
    assert "Arjun Hegde asks" in asked.plain and "Priya Raman's last day" in told.plain
    assert "Priya" not in (await office.run("Margaret", "people.team()")).reply


async def test_new_patterns_and_holidays_recount_only_what_is_to_come(office):
    done = await office.run("Helen", "hr.set_work_days('Chloé', 'mon-tue')")
    assert "counts as 3 days in place of 5 days" in done.reply
    await office.run("Helen", "hr.add_holiday('23 march', 'Founders Day', 'GB')")
    assert (await office.balance("Liam")).left == 22
    await office.run("Helen", "hr.remove_holiday('23 march')\nhr.remove_holiday('26 march', 'GB-ENG')")
    assert (await office.balance("Liam")).left == 21
    assert "1 working day" in (await office.run("Liam", "leave.cost('26 march')")).reply


async def test_hr_adjusts_and_corrects_and_the_trail_says_who_did_what(office):
    await office.run("Helen", "hr.adjust('Dana', 0.1, 'a')\nhr.adjust('Dana', 0.2, 'weekend work')")
    await office.run("Helen", "hr.correct('Dana', '1-2 march', 'doctor’s note', 'sick')")
    statement = (await office.run("Dana", "leave.statement()")).reply
    assert ("+0.2 days: Adjustment: weekend work" in statement, "= 6.3 days left" in statement) == (True, True)
    trail = (await office.run("Helen", "hr.audit('Dana', 'today')")).reply
    assert "10 Mar 2027 13:00, Helen Okafor for Dana Kowalski: Corrected Mon 1 Mar to Tue 2 Mar: doctor’s note" in trail


async def test_a_holiday_removed_at_the_end_of_a_booking_is_charged_once(office):
    await play(office, ("Tom", book("22-26 march")), ("Tom", "leave.cancel('23 march')"), ("Tom", book("26-30 march")))
    await play(office, ("Helen", "hr.remove_holiday('26 march', 'GB')"))
    assert [row[1:3] for row in await office.leave("Tom")][1:] == [
        ("2027-03-24", "2027-03-26"),
        ("2027-03-30", "2027-03-30"),
    ]
    assert [(await office.balance(name)).left for name in ("Tom", "Liam")] == [20, 21]


async def test_a_week_off_stays_a_week_when_the_pattern_grows(office):
    await play(office, ("Will", book("next week")), ("Helen", "hr.set_work_days('Will', 'mon-sat')"))
    assert [row[1:3] for row in await office.leave("Will")] == [("2027-03-15", "2027-03-20")]


async def test_a_holiday_in_the_past_says_that_taken_leave_stays(office):
    assert "stays as it was charged" in await play(office, ("Helen", "hr.add_holiday('1 march', 'Snow', 'NY')"))
    assert "Mon 3 Jan 2028" in await play(office, ("Helen", "hr.add_holiday('3 jan', 'Rest')"))


async def test_hrs_change_to_their_own_record_is_told_to_their_approver(office):
    await play(office, ("Helen", "hr.adjust('me', 5, 'overtime')"), ("Helen", "hr.set_manager('me', 'Katrin')"))
    assert ["A change by Helen" in notice.plain for notice in await office.notices("Margaret")] == [True, True]
