"""Importing bookings."""

from datetime import date

import pytest

from skills.dates import Span
from skills.files import export_leave, import_leave
from skills.leave import store
from skills.leave.domain.booking import halves
from tests.skills.files.support import COMPANY, DANA, LEAVE, LIAM


async def test_bookings_are_counted_by_the_calendar_and_send_nothing(company):
    assert [(row["status"], row["days"]) for row in await company.bookings(DANA)] == [
        ("approved", "14"),
        ("pending", "2"),
    ]
    assert (await company.bookings("sam.patel@example.com"))[0]["days"] == "0.5"
    assert company.posted == []


@pytest.mark.parametrize("days", [(22, 25), (23, 23), (22, 22)])
async def test_importing_again_does_not_bring_back_cancelled_days(company, days):
    liam = (await company.people())[LIAM]
    (leave,) = (await store.leaves_of(company, [liam]))[liam.id]
    await store.remove(company, [(leave, halves([Span(*(date(2027, 3, day) for day in days))]))])
    before = await export_leave(company)
    changes = await company.load(import_leave, COMPANY / "leave.csv")
    assert (len(changes.skipped), changes.unchanged, await export_leave(company)) == (1, 15, before)


async def test_a_file_moves_a_booking_forward_only(company):
    row = f"{LEAVE}{DANA},Vacation,18/03/2027,19/03/2027,,"
    assert "from pending to approved" in (await company.load(import_leave, row + "Approved")).changed[0]
    assert "is approved here" in (await company.load(import_leave, row + "pending")).skipped[0]
    assert (await company.bookings(DANA))[1]["reason"] == "custody hearing"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["annual,2027-06-01,2027-06-04", "unpaid,2027-06-04,2027-06-04,am"], ["Row 3", "overlaps row 2"]),
        (["annual,2027-06-05,2027-06-05"] * 2, ["Row 3", "overlaps row 2"]),
        (["annual,2027-03-19,2027-03-22"], ["Row 2", "a stored booking, annual 2027-03-22 to 2027-03-25"]),
        (["annual,2027-06-04,2027-06-01"], ['column "end"']),
        (["annual,2027-06-01,2027-06-04,pm"], ["half day"]),
        (["sabbatical,2027-06-01,,,maybe"], ['"sabbatical"', '"maybe"', '"end", empty']),
    ],
)
async def test_bad_bookings(company, lines, said):
    message = await company.refused(import_leave, LEAVE + "\n".join(f"{LIAM},{line}" for line in lines))
    assert [part for part in said if part not in message] == [], message
    assert len(await company.bookings(LIAM)) == 1


async def test_people_off_the_roster(company):
    text = f"email,from,to\nwho@example.com,2027-06-01,2027-06-01\n{LIAM},2027-06-01,2027-06-01"
    assert "--skip-unknown" in await company.refused(import_leave, text)
    changes = await company.load(import_leave, text, skip_unknown=True)
    assert (len(changes.added), list(changes.skipped)) == (1, ["Row 2: who@example.com is not on the roster"])
