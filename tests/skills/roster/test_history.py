"""Changes to people hold from a date, and do the same from chat as from a file. It is 10 March 2027."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from skills.files import BadFile, export_leave, import_leave, import_people
from tests.skills.leave.steps import SICK, book
from tests.support.countries import rows


def last_day(name, day):
    """The same change, as chat and as a file make it."""
    plan = f"hr.mark_leaver('{name}', '{day}')" if day else f"hr.reinstate('{name}')"
    return plan, f"email,end_date\n{name.lower()}@x.io,{day}"


@pytest.fixture(params=["chat", "file"])
def change(request, countries):
    async def make(plan, file):
        if request.param == "chat":
            return await countries.says("Hana", plan)
        return str(await countries.load(import_people, file))

    return make


async def test_a_last_day_cuts_a_request_and_its_approver_gets_the_new_one(countries, change):
    await countries.says("Ann", book("7-18 june"))
    assert "cancelled, as it is after their last day: Thu 10 Jun to Fri 18 Jun" in await change(
        *last_day("Ann", "2027-06-09")
    )
    old, new, told = await countries.notices("Max")
    assert (old.buttons, len(new.buttons)) == ([], 2)
    assert "(3 days)" in new.plain and "7.5 days left" in new.plain and await countries.left("Ann") == Decimal("7.5")
    assert "Ann Smith" in told.plain and "last day" in told.plain


async def test_leave_stands_again_when_a_last_day_is_put_off_or_taken_back(countries, change):
    await countries.says("Max", book("12-16 april", people="Ann") + "\n" + book("2-6 august", people="Ann"))
    await change(*last_day("Ann", "2027-04-13"))
    assert "Wed 14 Apr to Fri 16 Apr (3 days) stands again" in await change(*last_day("Ann", "2027-06-30"))
    assert await countries.booked("Ann") == [("annual", "2027-04-12", "2027-04-16", "approved")]
    await change(*last_day("Ann", ""))
    assert await countries.left("Ann") == 15


async def test_a_day_is_counted_by_the_pattern_that_held_on_it(countries, change):
    await countries.load(import_people, "email,work_days\nann@x.io,Mon-Wed")
    assert await countries.left("Ann") == 15
    countries.travel("2027-06-11T12:00")
    said = await change("hr.set_work_days('Ann', 'Mon-Fri')", "email,work_days\nann@x.io,Mon-Fri")
    assert "the allowance for 2027 goes from 15 days to 21 days" in said
    countries.travel("2027-06-21T12:00")
    assert "(3 days)" in await countries.says("Hana", book("7-11 june", people="Ann"))
    assert "(5 days)" in await countries.says("Hana", book("14-18 june", people="Ann"))


async def test_a_new_pattern_says_that_an_own_allowance_stays(countries, change):
    await countries.load(import_people, "email,allowance\nann@x.io,30")
    countries.travel("2027-06-30T12:00")
    said = await change("hr.set_work_days('Ann', 'Mon-Wed')", "email,work_days\nann@x.io,Mon-Wed")
    assert "their own allowance stays 30 days a year. In step with the new days it would be 18 days" in said
    await countries.says("Hana", "hr.set_allowance('Ann', 18, since='1 july')")
    assert [await countries.left("Ann", year) for year in (2027, 2028)] == [24, 18]


async def test_an_allowance_that_comes_with_a_new_pattern_is_pro_rated(countries, change):
    countries.travel("2027-06-30T12:00")
    await change("hr.set_work_days('Ann', 'Mon-Wed', allowance=17)", "email,work_days,allowance\nann@x.io,Mon-Wed,17")
    assert [await countries.left("Ann", year) for year in (2027, 2028)] == [21, 17]


async def test_a_file_can_give_someone_the_policys_allowance_again(countries):
    await countries.load(import_people, "email,allowance\ngerd@x.io,24")
    await countries.load(import_people, "email,allowance\ngerd@x.io,policy")
    assert await countries.left("Gerd") == 30


async def test_a_rehire_leaves_the_first_employment_as_it_was(countries, change):
    await countries.load(import_people, "email,allowance\ngerd@x.io,24")
    await countries.says("Max", book("15-17 march", people="Gerd"))
    await countries.says("Hana", "hr.mark_leaver('Gerd', '31 march')")
    countries.travel("2028-09-20T12:00")
    await change("hr.set_start_date('Gerd', '1 october')", "email,start_date\ngerd@x.io,2028-10-01")
    assert [await countries.left("Gerd", year) for year in (2027, 2028)] == [3, 6]
    assert "starts on" in await countries.refusal("Gerd", book("25 september"))
    old_file = await countries.load(import_people, "email,start_date,end_date\ngerd@x.io,2024-01-01,2027-03-31")
    assert (old_file.empty, len(old_file.conflicts)) == (True, 1)


async def test_an_allowance_holds_until_the_next_that_was_set(countries, change):
    await countries.says("Hana", "hr.set_allowance('Ann', 32, 2028)")
    said = await change("hr.set_allowance('Ann', 26)", "email,allowance\nann@x.io,26")
    assert "from 1 Jan 2028 it is still 32 days a year" in said
    assert [await countries.left("Ann", year) for year in (2027, 2028)] == [26, 32]


async def test_a_backdated_pattern_counts_past_leave_again(countries):
    await countries.says("Hana", book("1-5 february 2027", people="Ann"))
    assert "3 days in place of 5" in await countries.says("Hana", "hr.set_work_days('Ann', 'Mon-Wed', '1 february')")


async def test_a_file_does_not_undo_what_hr_changed_in_chat(countries):
    await countries.says("Hana", "hr.mark_leaver('Ann', '30 june')\nhr.set_manager('Ben', 'Vera')")
    await countries.says("Hana", "hr.set_work_days('Cy', 'Mon-Wed')")
    file = "email,end_date,manager,work_days,team\n" + "\n".join(
        f"{name}@x.io,,max@x.io,Mon-Fri,Deals" for name in ("ann", "ben", "cy")
    )
    changes = await countries.load(import_people, file)
    assert list(changes.conflicts) == [
        "Ann Smith: last day from 2027-06-30 to none",
        "Ben Jones: manager from vera@x.io to max@x.io",
        "Cy Old: working days from Mon Tue Wed to Mon Tue Wed Thu Fri",
    ]
    ann = await countries.person("Ann")
    assert (str(ann.end_date), ann.team) == ("2027-06-30", "Deals")
    assert len((await countries.load(import_people, file, overwrite=True)).changed) == 3
    assert (await countries.load(import_people, file)).unchanged == 3


async def test_once_a_file_has_agreed_with_hr_it_leads_again(countries):
    await countries.says("Hana", "hr.set_manager('Ben', 'Vera')")
    await countries.load(import_people, "email,manager\nben@x.io,vera@x.io")
    changes = await countries.load(import_people, "email,manager\nben@x.io,max@x.io")
    assert (len(changes.changed), len(changes.conflicts)) == (1, 0)


async def test_what_hr_keeps_cannot_make_a_cycle_with_what_a_file_changes(countries):
    await countries.says("Hana", "hr.set_manager('Ben', 'Ann')")
    with pytest.raises(BadFile, match="report to themselves"):
        await countries.load(import_people, "email,manager\nben@x.io,max@x.io\nann@x.io,ben@x.io")


async def test_an_employee_number_follows_a_new_name_and_address(countries):
    await countries.says("Max", book("1 june", people="Ann"))
    changes = await countries.load(import_people, "Employee #,name,email\n0004,Ann Taylor,taylor@x.io")
    assert (len(changes.added), await countries.left("Taylor")) == (0, 24)
    await countries.load(import_leave, "Employee #,start,end\n4,2027-06-02,2027-06-02")
    assert await countries.left("Taylor") == 23
    with pytest.raises(BadFile, match=r"ben@x\.io has that id"):
        await countries.load(import_people, "Employee #,name,email\n5,Zed Other,zed@x.io")


async def test_a_column_of_row_ids_merges_nobody(countries):
    changes = await countries.load(import_people, "ID,name,email\n4,Ann Other,other@x.io")
    assert len(changes.added) == 1


async def test_a_holiday_for_all_reaches_a_region_that_comes_later(countries):
    await countries.says("Hana", "hr.add_holiday('4 june', 'Founders')\nhr.add_holiday('7 june', 'Fête', 'FR')")
    await countries.load(import_people, "name,email,region,manager\nFleur Roy,fleur@x.io,FR,max@x.io")
    assert "(2 days)" in await countries.says("Fleur", book("3-8 june"))


@pytest.mark.parametrize(
    ("pattern", "when", "start", "end"),
    [
        ("Sun-Thu", "next week", "2027-03-14", "2027-03-18"),
        ("Sun-Thu", "next sunday", "2027-03-14", "2027-03-14"),
        ("Sun-Thu", "sunday to tuesday next week", "2027-03-14", "2027-03-16"),
        ("Sat-Wed", "next week", "2027-03-13", "2027-03-17"),
        ("Wed-Sun", "next week", "2027-03-17", "2027-03-21"),
    ],
)
async def test_a_week_is_the_persons_own(countries, pattern, when, start, end):
    await countries.load(import_people, f"email,work_days\nann@x.io,{pattern}")
    await countries.says("Ann", book(when))
    assert await countries.booked("Ann") == [("annual", start, end, "pending")]


async def test_sickness_from_a_file_does_what_it_does_in_chat_and_survives_an_export(countries, open_countries):
    await countries.says("Max", book("22-25 march", people="Ann"))
    await countries.load(import_leave, "email,type,start,end\nann@x.io,sick,2027-03-23,2027-03-23")
    assert await countries.left("Ann") == 22
    exported = await export_leave(countries.app.workplace())
    assert [(row["replaced_by"], row["status_before"]) for row in rows(exported) if row["replaced_by"]] == [
        ("sick", "approved")
    ]
    fresh = await open_countries()
    await fresh.load(import_leave, exported)
    for company in (countries, fresh):
        await company.load(import_leave, "email,type,start,end,status\nann@x.io,sick,2027-03-23,2027-03-23,cancelled")
        assert await company.left("Ann") == 21
    await countries.says("Max", book("24 march", SICK, "Ann"))
    assert await countries.left("Ann") == 22


@pytest.mark.parametrize("booked", ["1-5 march", "1-26 february"])
async def test_a_rehire_in_the_same_year_starts_afresh_whether_days_were_left_or_owed(countries, booked):
    await countries.says("Hana", f"leave.request('Ann', '{booked} 2027')")
    await countries.says("Max", "leave.decide('Ann', True)")
    await countries.says("Hana", "hr.mark_leaver('Ann', '31 March')")
    await countries.says("Hana", "hr.set_start_date('Ann', '1 July')")
    countries.travel("2027-07-05T09:00:00Z")
    assert await countries.left("Ann") == Decimal("12.5")
    assert "The final balance of the earlier employment" in await countries.answer("Ann", "leave.statement()")
    await countries.says("Ann", book("2-13 august"))


async def test_sickness_that_had_no_limit_spends_nothing_of_a_later_policys_balance(countries):
    await countries.set_policy(
        "[policies.de]\nregions = ['DE']\ntypes.sick = { allowance = 5, pro_rata = false }",
    )
    await countries.says("Max", "leave.request('Ann', '1-12 february 2027', type='sick')")
    await countries.says("Hana", "hr.transfer('Ann', region='DE-BY', since='1 April')")
    countries.travel("2027-07-05T09:00:00Z")
    assert await countries.left("Ann", type="sick") == 5


async def test_the_card_warns_of_an_overdraft_and_of_days_that_a_shorter_year_loses(countries):
    await countries.says("Hana", "leave.request('Ann', '1-26 february 2027')")
    assert "Ann Smith is overdrawn by 10 days in 2027" in await countries.says(
        "Hana", "hr.set_work_days('Ann', 'Mon', since='1 April')"
    )
    moved = await countries.says("Hana", "hr.transfer('Indu', region='GB-ENG', since='1 March')")
    assert "year 2027 now starts on 1 Mar 2027, and 23 days will not carry into it" in moved


async def test_the_time_zone_changes_with_a_move_and_an_older_file_leaves_it_alone(countries):
    await countries.says("Hana", "hr.transfer('Ann', region='IN-KA', since='1 July')")
    changes = await countries.load(import_people, "email,region\nann@x.io,GB-ENG", overwrite=True)
    assert changes.empty
    ann = await countries.person("Ann")
    assert ann.day_at(datetime(2027, 6, 10, 19, tzinfo=UTC)) == date(2027, 6, 10)
    assert ann.day_at(datetime(2027, 7, 10, 19, tzinfo=UTC)) == date(2027, 7, 11)


async def test_an_approver_sees_what_will_have_accrued_by_the_leave(countries):
    await countries.says("Cal", book("14 may"))
    assert "Balance on Fri 14 May: 37 hours left" in (await countries.told("Max"))[-1]
