"""Several policies in one company, on 10 March 2027."""

import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from skills.files import export_balances, export_leave, import_balances, import_leave, import_people
from tests.skills.leave.steps import SICK, book, upkeep
from tests.support import ROOT
from tests.support.countries import POLICY, rows


async def test_each_person_has_their_own_policys_year_and_allowance(countries):
    assert [await countries.left(name) for name in ("Ann", "Cy", "Gerd", "Indu", "Cal")] == [25, 27, 30, 25, 25]
    assert "for 2026/27" in await countries.answer("Indu", "leave.balance()")
    assert "25 hours left" in await countries.answer("Cal", "leave.balance()")
    assert "with 2 days a year for long service" in await countries.answer("Cy", "leave.statement()")
    assert [await countries.left("Ann", year) for year in (2028, 2029)] == [25, 27]


async def test_a_move_in_the_middle_of_the_year_is_pro_rated_and_explained(countries):
    countries.travel("2027-06-30T12:00")
    changes = await countries.load(import_people, "email,region\nann@x.io,DE-BY")
    assert "the allowance for 2027 goes from 25 days to 27.5 days" in str(changes)
    statement = await countries.answer("Ann", "leave.statement()")
    assert "+12.5 days: Allowance for 6 of 12 months, from Fri 1 Jan, at 25 days a year under the default" in statement
    assert "+15 days: Allowance for 6 of 12 months, from Thu 1 Jul, at 30 days a year under the germany" in statement
    assert await countries.left("Ann", 2026) == 25


async def test_a_move_to_another_leave_year_makes_one_year_longer_or_shorter(countries):
    await countries.says("Hana", "hr.transfer('Ann', region='IN-KA', since='1 july')")
    await countries.says("Hana", "hr.transfer('Indu', region='GB-ENG', since='1 july')")
    # Fifteen months for one, and nine for the other.
    assert [await countries.left(name, 2027) for name in ("Ann", "Indu")] == [Decimal("31.5"), 19]
    assert [await countries.left(name, 2028) for name in ("Ann", "Indu")] == [25, 25]


async def test_the_rosters_policy_beats_a_region_and_an_empty_cell_gives_it_back(countries):
    await countries.load(import_people, "email,policy\nann@x.io,Germany\ngerd@x.io,default")
    assert [await countries.left(name) for name in ("Ann", "Gerd")] == [30, 25]
    countries.travel("2027-06-30T12:00")
    await countries.load(import_people, "email,policy\ngerd@x.io,")
    assert await countries.left("Gerd") == Decimal("27.5")


async def test_nothing_accrues_above_the_cap_until_some_is_taken(countries):
    await countries.load(import_balances, "email,date,balance,unit\ncal@x.io,2027-03-10,172,hours")
    countries.travel("2027-04-20T20:00")
    assert await countries.left("Cal") == 180
    assert "−7 hours: Not earned while the balance was at its cap" in await countries.answer("Cal", "leave.statement()")
    await countries.says("Max", book("22 april", people="Cal"))
    countries.travel("2027-05-01T20:00")
    assert await countries.left("Cal") == 177
    countries.travel("2028-01-20T20:00")
    assert await countries.left("Cal") == 180


async def test_hours_share_a_day_as_far_as_they_fit(countries):
    assert "annual leave, Fri 14 May (2 hours)" in await countries.says("Cal", book("2 hours on 14 May"))
    await countries.says("Cal", book("14 May afternoon"))
    await countries.says("Cal", book("14 May for 1.5 hours"))
    assert "already has leave" in await countries.refusal("Cal", book("an hour on 14 May"))
    assert "already has leave" in await countries.refusal("Cal", book("14 May morning"))
    assert "works only 8 hours" in await countries.refusal("Cal", book("9 hours on 17 May"))
    assert await countries.left("Cal") == Decimal("17.5")
    await countries.says("Cal", "leave.cancel('2 hours on 14 May')")
    assert await countries.left("Cal") == Decimal("19.5")
    assert "not hours" in await countries.says("Ann", book("2 hours on 14 May"), "asked")


async def test_hours_are_shown_as_hours_and_move_as_hours(countries):
    await countries.says("Max", book("2 hours a day 13-14 May", people="Cal"))
    assert "Cal West: away for 2 hours on Fri 14 May" in await countries.answer("Ann", "leave.who_is_out('14 may')")
    assert "Mon 17 May (2 hours)" in await countries.says("Cal", "leave.move('14 may', '17 may')")
    assert "(8 hours)" in await countries.says("Cal", book("8 hours on 18 may"))
    assert await countries.left("Cal") == 25 - 4 - 8


async def test_a_type_with_its_own_balance(countries):
    await countries.says("Indu", book("29-30 march", ", 'optional'"))
    assert "0 days of optional leave left" in await countries.refusal("Indu", book("24 march", ", 'optional'"))
    await countries.says("Indu", book("5 april", ", 'optional'"))
    assert [await countries.left("Indu", type=type) for type in ("annual", "optional", "unpaid")] == [25, 0, None]
    assert "no optional leave under their policy" in await countries.refusal("Ann", book("5 april", ", 'optional'"))
    await countries.says("Hana", "hr.adjust('Indu', 1, 'a festival', type='optional')")
    assert [await countries.left("Indu", type=type) for type in ("annual", "optional")] == [25, 1]
    assert await countries.left("Cal", type="sick") == 80


async def test_sickness_past_its_balance_is_recorded_and_hr_is_told(countries):
    await countries.says("Ann", book("22 feb to 5 march", SICK))
    assert await countries.told("Hana") == []
    assert "HR is told" in await countries.says("Ann", book("8-9 march", SICK))
    assert await countries.left("Ann", type="sick") == -2
    (notice,) = await countries.told("Hana")
    assert "Ann Smith is 2 days over their balance of sick leave for 2027" in notice


async def test_time_in_lieu_is_claimed_granted_spent_and_kept(countries):
    assert "0 days of toil leave left" in await countries.refusal("Ann", book("19 march", ", 'toil'"))
    assert "pending approval by Max" in await countries.says("Ann", "leave.claim(2, '6-7 march', 'the release')")
    assert "already claimed" in await countries.refusal("Ann", "leave.claim(1, '6 march')")
    assert await countries.left("Ann", type="toil") == 0
    (asked,) = await countries.notices("Max")
    assert "toil credit, for work on Sat 6 Mar to Sun 7 Mar (2 days)" in asked.plain and asked.buttons
    await countries.says("Max", "leave.decide('Ann', True)")
    assert "Nobody is away" in await countries.answer("Ben", "leave.who_is_out('6 march')")
    await countries.says("Ann", book("19 march", ", 'toil'"))
    assert [await countries.left("Ann", year, "toil") for year in (2027, 2028)] == [1, 1]
    assert await countries.left("Ann") == 25
    assert [row["type"] for row in rows(await export_leave(countries.app.workplace()))] == ["toil"]


async def test_working_from_home_is_never_away_and_gives_way_to_leave(countries):
    assert "working from home, Mon 15 Mar to Fri 19 Mar" in await countries.says("Max", book("next week", ", 'wfh'"))
    seen = await countries.answer("Ben", "leave.who_is_out('16 march')")
    assert "Nobody is away" in seen and "Max Lead: working from home Tue 16 Mar" in seen
    countries.travel("2027-03-16T09:00")
    assert "approval by Max" in await countries.says("Ann", book("1 june"))
    await countries.says("Max", book("today", SICK))
    assert "working from home" not in await countries.answer("Ben", "leave.who_is_out()")
    await countries.says("Max", "leave.cancel('today')")
    assert await countries.booked("Max") == [("wfh", "2027-03-15", "2027-03-19", "approved")]


async def test_half_days_in_a_pattern_and_in_the_holidays(countries):
    await countries.load(import_people, 'email,work_days\nann@x.io,"Mon-Thu, Fri am"')
    assert await countries.left("Ann") == Decimal("22.5")
    assert "(4.5 days)" in await countries.says("Ann", book("7-11 june"))
    assert "doesn't work that afternoon" in await countries.refusal("Ann", book("18 june afternoon"))
    await countries.says("Gerd", book("23-24 december"))
    assert "1.5 days in place of 2" in await countries.says("Hana", "hr.add_holiday('24 dec afternoon', 'Eve')")
    assert "(0.5 days)" in await countries.says("Ben", book("24 dec"))
    # It takes nothing from those who have the whole day.
    assert "public holiday" in await countries.refusal("Cal", book("24 dec morning"))


async def test_each_policys_carried_days_are_warned_of_and_expire_by_themselves(countries):
    countries.travel("2028-03-15T20:00")
    await upkeep(countries)
    assert ["30 days carried over" in notice for notice in await countries.told("Gerd")] == [True]
    assert await countries.told("Cal") == []
    countries.travel("2028-04-01T20:00")
    assert [await countries.left(name) for name in ("Gerd", "Cal")] == [30, 155]


async def test_payrolls_exports_have_units_and_import_back_unchanged(countries, open_countries):
    await countries.says("Max", book("2 hours on 14 may", people="Cal") + "\n" + book("17-18 may", people="Cal"))
    await countries.says("Max", book("17 may", ", 'unpaid'", "Ann"))
    at = countries.app.workplace()
    exported = await export_leave(at)
    columns = ("name", "employee_number", "region", "days", "unit", "paid")
    assert [tuple(row[column] for column in columns) for row in rows(exported)] == [
        ("Cal West", "9", "US-CA", "2", "hours", "yes"),
        ("Cal West", "9", "US-CA", "16", "hours", "yes"),
        ("Ann Smith", "4", "GB-ENG", "1", "days", "no"),
    ]
    fresh = await open_countries()
    await fresh.load(import_leave, exported)
    assert await export_leave(fresh.app.workplace()) == exported
    for type in ("annual", "sick", "optional"):
        balances = await export_balances(at, type=type)
        assert (await countries.load(import_balances, balances)).empty
    assert [(row["name"], row["left"], row["type"]) for row in rows(balances)] == [("Indu Rao", "2", "optional")]


async def test_the_preview_of_a_policy_names_whose_balances_would_change(countries):
    changes = await countries.set_policy(POLICY.replace("allowance = 30", "allowance = 28"), commit=False)
    assert list(changes.changed) == ["policies.germany.allowance: from 30 to 28"]
    assert changes.effects == ["Gerd Klein: annual leave left, from 30 days to 28 days"]
    assert await countries.left("Gerd") == 30
    assert (await countries.set_policy(POLICY)).empty


async def test_a_new_file_leaves_each_policys_earlier_years_alone(countries):
    countries.travel("2028-02-01T12:00")
    await countries.set_policy(POLICY.replace("allowance = 25", "allowance = 20"))
    assert [await countries.left("Ann", year) for year in (2027, 2028)] == [25, 20]
    assert [await countries.left("Indu", year) for year in (2026, 2027)] == [25, 20]


async def test_the_worked_policies_come_to_what_their_page_says(open_countries):
    page = (ROOT / "docs/hr/countries.md").read_text("utf-8")
    policy = "\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    company = await open_countries(policy=policy, now=datetime(2027, 7, 10, 20, tzinfo=UTC))
    table = re.findall(r"^\| `(\S+)` \| (\S+) \| (.+) \| (.+) \|$", page, re.MULTILINE)
    for name, (region, year, annual, others) in zip(("Ann", "Gerd", "Cal", "Indu"), table, strict=True):
        assert (await company.person(name)).region == region
        assert re.search(f"{annual} left of .* for {year} ", await company.answer(name, "leave.balance()"))
        for type, left in map(str.split, others.split(", ")):
            assert await company.left(name, type=type) == int(left)


@pytest.mark.parametrize(
    ("name", "message", "card"),
    [
        ("Ann", "wfh on friday", "working from home, Fri 12 Mar"),
        ("Ann", "I'm working from home tomorrow", "working from home, Thu 11 Mar"),
        ("Ann", "claim 1 day of toil for last Saturday", "toil credit, for work on Sat 6 Mar (1 day)"),
        ("Cal", "2 hours off on 14 May", "Fri 14 May (2 hours)"),
        ("Hana", "close the company 24-31 December", "A shutdown on Fri 24 Dec to Fri 31 Dec"),
        ("Hana", "Ann's first day is 1 October", "first day: Fri 1 Oct"),
        ("Hana", 'set Ann\'s region to "DE-BY"', "region from GB-ENG to DE-BY"),
        ("Hana", 'set Ann\'s working days to "Mon-Thu, Fri am"', "Mon Tue Wed Thu Fri (morning)"),
    ],
)
async def test_the_documented_wordings_need_no_model(countries, name, message, card):
    assert card in (await countries.ask(name, message, yes=False)).reply
