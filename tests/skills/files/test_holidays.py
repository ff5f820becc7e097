"""Importing public holidays."""

from datetime import date

import pytest

from skills.core.people.calendar import Calendar
from skills.core.people.regions.days import published
from skills.files import Sheet, import_holidays
from tests.skills.files.support import COMPANY, LIAM


async def test_a_holiday_list_replaces_its_region_and_year(company):
    changes = await company.load(import_holidays, "date,name\n23/03/2027,Founders' Day", region="GB-ENG")
    calendar = await Calendar.load(company.db, (await company.people()).values())
    assert calendar.holidays("GB-ENG", 2027) == {date(2027, 3, 23): ("Founders' Day", "full")}
    assert date(2028, 12, 25) in calendar.holidays("GB-ENG", 2028)
    assert "replaces the built-in holidays of GB-ENG for all of 2027" in changes.warnings[0]
    assert await company.left(LIAM) == "22"
    assert "to a working day" in (await company.load(import_holidays, COMPANY / "holidays.csv")).changed[0]
    assert await company.left(LIAM) == "21"
    assert (await company.load(import_holidays, COMPANY / "holidays.csv")).empty


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("Christmas Eve", "Office closes at noon"),
        ("Christmas Eve", "Early finish"),
        ("Christmas Eve", "Warehouse stays open"),
        ("Christmas Eve (from 1pm)", ""),
        ("Christmas Eve - afternoon", ""),
        ("Heiligabend ab 12 Uhr", ""),
        ("Summer holiday (Scotland only)", ""),
        ("Summer holiday (Scotland)", ""),
        ("Summer holiday (except Sales)", ""),
        ("Stocktaking for the warehouse only", ""),
        ("Summer holiday", "Scotland"),
    ],
)
async def test_what_is_not_a_whole_day_for_everyone(company, name, notes):
    text = f"date,name,Notes\n2027-12-24,{name},{notes}"
    assert "only whole days that everyone has off" in await company.refused(import_holidays, text, region="GB-ENG")


@pytest.mark.parametrize(
    ("region", "name", "notes"),
    [
        ("GB-SCT", "Summer holiday (Scotland only)", ""),
        ("GB-WLS", "Summer holiday (England and Wales)", ""),
        ("GB-ENG", "Boxing Day (substitute day)", "Office closed"),
        ("GB-ENG", "Canada Day", "Given by the board"),
    ],
)
async def test_a_name_or_note_that_leaves_the_day_whole(company, region, name, notes):
    text = f"date,name,Notes\n2027-12-24,{name},{notes}"
    assert len((await company.load(import_holidays, text, region=region)).added) == 1


@pytest.mark.parametrize("region", ["GB-SCT", "IE", "DE-BY", "FR", "US", "CA-ON", "AU-VIC", "IN-KA", "NZ-AUK", "SE"])
async def test_the_built_in_names_are_whole_days(empty, region):
    days = published(region, 2027)
    sheet = Sheet.of([{"date": str(day), "name": name} for day, name in days.items()])
    assert len((await import_holidays(empty, sheet, region=region)).added) == len(days)
