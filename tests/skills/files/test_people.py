"""Importing people."""

from datetime import UTC, date, datetime

import pytest
import sqlalchemy as sa

from planner.text import text_from_json
from skills.core.events import events
from skills.files import import_people
from tests.skills.files.support import COMPANY, DANA, HELEN, LIAM, ROSTERS, ZOE


@pytest.mark.parametrize(
    ("name", "added", "skipped"),
    [
        ("slack", 3, ["Gwen Tasker", "Standup Bot"]),
        ("google-workspace", 4, ["Colin Ferris"]),
        ("bamboohr", 4, ["Roy Pemberton"]),
        ("personio", 4, ["Bärbel Strößner"]),
    ],
)
async def test_an_export_previews_imports_and_never_doubles(empty, name, added, skipped):
    preview = await empty.load(import_people, ROSTERS / f"{name}.csv", commit=False)
    assert not await empty.people()
    assert all(name in line for name, line in zip(skipped, preview.skipped, strict=True))
    assert "Nobody has the HR role" in str(preview)
    assert str(await empty.load(import_people, ROSTERS / f"{name}.csv")) == str(preview)
    again = await empty.load(import_people, ROSTERS / f"{name}.csv")
    assert (again.empty, again.unchanged, len(await empty.people())) == (True, added, added)


async def test_the_exports_values(empty):
    for path in ROSTERS.glob("*.csv"):
        await empty.load(import_people, path)
    await empty.load(import_people, 'name,email,manager\nNew One,new@example.com,"GOWDA, Nik"')
    found = {email.partition(".")[0].partition("@")[0]: person for email, person in (await empty.people()).items()}
    for report, manager in {"niamh": "tariq", "andres": "kate", "oezlem": "joerg", "new": "nik"}.items():
        assert found[report].manager_id == found[manager].id
    assert (found["tessa"].start_date, found["matthias"].start_date) == (date(2027, 4, 5), date(2027, 5, 3))
    assert (found["nik"].region, found["nik"].timezone) == ("IN-KA", "Asia/Kolkata")
    assert (found["ines"].chat_id, found["ines"].role) == ("U0EXAMPLE51", "employee")
    assert await empty.left("oezlem.yildiz@example.com") == "22.5"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", ["no header"]),
        ("name,phone\nA,1", ['no "email" column', "--column email="]),
        ("name,email,Email\nA,a@x.io,b@x.io", ["two columns"]),
        ("name,email\nRuiz, Ana,a@x.io", ["Row 2", "more cells"]),
        ('name,email\n"Ana,a@x.io\nBo,b@x.io', ["Row 2", "quotation marks"]),
        ("name,email,team\nA,a@x.io,#REF!", ["Row 2", "formula"]),
        ("name,email\nA,a@x.io\n\nB,A@X.io", ['Row 4, column "email"', "row 2 has it too"]),
        ("name,email,slack_id\nA,a@x.io,U1\nB,b@x.io,U1", ["Row 3", "row 2 has it too"]),
        ("name,email,manager\nA,a@x.io,Nobody Known", ["Row 2", '"Nobody Known"', "no such manager"]),
        ("name,email,manager\nA,a@x.io,b@x.io\nB,b@x.io,a@x.io", ["cycle", "A (row 2) > B (row 3) > A"]),
        ("name,email,manager\nS P,a@x.io,\nS P,b@x.io,\nC,c@x.io,S P", ["Row 4", "a@x.io or b@x.io"]),
        ("name,email,Joined\nA,a@x.io,04/05/2020", ['"Joined"', "--dates day-first"]),
        ("name,email,joined\nA,a@x.io,13/05/2020\nB,b@x.io,05/13/2020", ["Row 3", "row 2 is day first"]),
        ("name,email,region,tz,allowance\nA,a@,XX,Mars,lots", ["Problems (4)", '"a@"', '"XX"', '"Mars"', '"lots"']),
        ("name,email,status\nA,a@x.io,Unsure", ['"Unsure"', "active"]),
    ],
)
async def test_a_bad_roster_names_the_cause_and_imports_nothing(empty, text, said):
    message = await empty.refused(import_people, text)
    assert [part for part in said if part not in message] == [], message
    assert not await empty.people()


async def test_options(empty):
    text = "Who,email,Role,joined,location\nAna,a@x.io,Chef,04/05/2020,Springfield"
    options = {"columns": {"name": "Who"}, "ignore": ["role"], "dates": "month-first", "hr": ["A@x.io"]}
    changes = await empty.load(import_people, text, admin=["a@x.io"], region="us-tx", timezone="US/Central", **options)
    ana = (await empty.people())["a@x.io"]
    assert (ana.name, ana.role, ana.region, ana.timezone) == ("Ana", "hr admin", "US-TX", "US/Central")
    assert (ana.start_date, ana.added_on, changes.ignored) == (date(2020, 4, 5), date(2027, 3, 10), ["Role"])
    assert '"Springfield" is not one certain region' in str(changes)
    assert "nobody" in await empty.refused(import_people, "email\na@x.io", hr=["b@x.io"])


async def test_a_partial_file_changes_only_what_it_says(company):
    before = await company.people()
    changes = await company.load(import_people, f"email,last name,work_days,allowance\n{LIAM},O'Connor,Mon-Wed,15")
    after = await company.people()
    assert after.pop(LIAM).terms == before.pop(LIAM).terms._replace(work_days="Mon Tue Wed", allowance=15)
    assert after == before
    assert "allowance from 25 to 15" in changes.changed[0] and "left alone (24)" in str(changes)
    assert "goes from 25 days to 15 days" in changes.effects[0] and "3 days in place of 4 days" in changes.effects[1]
    assert await company.left(LIAM) == "12"
    entries = await company.db.all(sa.select(events.c.entry).where(events.c.entry.is_not(None)))
    assert any("allowance from 25 to 15" in text_from_json(row.entry) for row in entries)


async def test_a_changed_address_is_matched_by_slack_id(company):
    before = await company.people()
    changes = await company.load(import_people, "email,slack_id\npriya@example.org,U0EXAMPLE04")
    after = await company.people()
    assert (len(after), len(changes.changed)) == (25, 1)
    assert after["priya@example.org"].id == before["priya.raman@example.com"].id == after[LIAM].manager_id
    assert LIAM in await company.refused(import_people, f"email,slack_id\n{ZOE},U0EXAMPLE05")


async def test_a_new_manager_gets_the_waiting_request(company):
    await company.load(import_people, f"email,manager\n{DANA},Tom Whitlock")
    assert [n.to.name for n in company.posted if "Dana Kowalski asks" in n.text] == ["Tom Whitlock"]


@pytest.mark.parametrize("text", [f"email,status\n{LIAM},Inactive", "email,slack_id,status\n,U0EXAMPLE05,Deactivated"])
async def test_an_inactive_person_becomes_a_leaver(company, text):
    assert list((await company.load(import_people, text)).leavers) == [
        "Liam O'Connor: last day from none to 2027-03-09"
    ]
    assert [row["status"] for row in await company.bookings(LIAM)] == ["cancelled"]
    company.now = datetime(2027, 4, 1, tzinfo=UTC)
    assert (await company.load(import_people, text)).empty
    assert "Still a leaver" in str(await company.load(import_people, COMPANY / "roster.csv"))


def handover(successor_starts):
    return f"name,email,role,start_date,end_date\n,{HELEN},,,2027-03-31\nAna Ruiz,ana@x.io,hr,{successor_starts},"


async def test_a_successor_in_hr_must_start_by_the_day_after(company):
    assert "nobody in HR" in await company.refused(import_people, handover("2027-09-01"))
    assert "nobody in HR" in await company.refused(import_people, handover("2027-04-02"))
    assert len((await company.load(import_people, handover("2027-04-01"))).leavers) == 1
    assert (await company.load(import_people, handover("2027-04-01"))).empty


@pytest.mark.parametrize(("column", "value"), [("start_date", "2027-09-01"), ("role", "employee")])
async def test_a_successor_in_hr_cannot_be_taken_away(company, column, value):
    await company.load(import_people, handover("2027-04-01"))
    assert "nobody in HR" in await company.refused(import_people, f"email,{column}\nana@x.io,{value}")
