"""A large file of bookings is taken a few people at a time, and must come to what a small one would."""

import pytest

from skills.files import export_leave, import_leave
from skills.files.bookings import parts
from tests.skills.files.support import DANA, LIAM, ZOE

HEADER = "email,start,end\n"


@pytest.fixture(autouse=True)
def one_person_at_a_time(monkeypatch):
    monkeypatch.setattr(parts, "ROWS_IN_A_PART", 1)


async def test_one_persons_dates_settle_the_order_for_all(company):
    changes = await company.load(import_leave, f"{HEADER}{LIAM},06/07/2027,06/07/2027\n{ZOE},20/07/2027,20/07/2027")
    assert (await company.bookings(LIAM))[-1]["start"] == "2027-07-06"
    assert "No type given, so annual: 2 rows." in changes.notes


async def test_every_part_names_its_problems_and_none_is_stored(company):
    before = await export_leave(company)
    sound = f"{DANA},2027-07-06,2027-07-06"
    overlapping = [f"{who},2027-07-06,2027-07-{day}" for day in ("06", "07") for who in (LIAM, ZOE)]
    problems = await company.refused(import_leave, HEADER + "\n".join([sound, *overlapping]))
    assert problems.count("overlaps") == 2
    assert await export_leave(company) == before


async def test_lines_that_will_not_be_shown_are_only_counted(company):
    rows = [f"{who},2027-07-06,2027-07-06" for who in (LIAM, ZOE, DANA)]
    changes = await company.load(import_leave, HEADER + "\n".join(rows), most_lines=1)
    assert "3 added" in changes.summary
    assert "... and 2 more" in changes.text(1)


async def test_unknown_people_and_bad_dates_are_named_together(company):
    rows = ["nobody@example.com,2027-07-06,2027-07-06", f"{LIAM},TBC,2027-07-06"]
    problems = await company.refused(import_leave, HEADER + "\n".join(rows))
    assert "Row 2" in problems
    assert "Row 3" in problems


async def test_a_cancelled_row_says_that_a_later_booking_of_its_days_stays(company):
    cancelled = f"email,start,end,status\n{LIAM},2027-07-06,2027-07-06,cancelled"
    await company.load(import_leave, f"{cancelled}\n{LIAM},2027-07-06,2027-07-06,approved")
    assert "has been booked again here" in str(await company.load(import_leave, cancelled))
