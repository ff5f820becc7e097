"""Exports, and importing them back."""

from datetime import date

from skills.files import Sheet, export_balances, export_leave, import_balances, import_leave, import_people
from skills.leave import store
from tests.skills.files.support import DANA, LEAVE, LIAM, rows


async def test_an_export_imports_back_unchanged(company, office):
    reasons = ["=1+1", "'quoted", "-", "'=2", "@me", "+1", 'a, "b"; c', "none", "#N/A", "''"]
    more = [
        {"email": LIAM, "start": "2027-06-01", "end": "2027-06-01", "status": status, "reason": reason}
        for reason, status in zip(reasons, ["approved", *["cancelled"] * 9], strict=True)
    ]
    more[3]["reason"] = "''=2"
    await import_leave(company, Sheet.of(more))
    await company.load(import_people, f"email,work_days\n{DANA},Tue-Fri")
    text = await export_leave(company)
    assert text.startswith(f"{LEAVE.strip()},days,name,employee_number,region,unit,paid,replaced_by,status_before\n")
    assert not any(cell[:1] in tuple("=+-@") for row in rows(text) for cell in row.values())
    assert (await company.load(import_leave, text)).unchanged == 26
    fresh = await office(roster=True)
    await fresh.load(import_people, f"email,work_days\n{DANA},Tue-Fri")
    assert "14 days in the file and 12 days by the calendar" in str(await fresh.load(import_leave, text))
    assert await export_leave(fresh) == text
    assert [leave.reason for leave in await store.select(fresh) if leave.start == date(2027, 6, 1)] == reasons


async def test_a_period_gives_the_days_inside_it(company):
    text = await export_leave(company, date(2027, 4, 1), date(2027, 4, 6))
    assert [(row["days"], row["days_in_period"]) for row in rows(text)] == [("4", "2"), ("4", "2")]
    changes = await company.load(import_leave, text)
    assert (changes.empty, changes.unchanged, list(changes.warnings)) == (True, 2, [])


async def test_exported_balances_move_to_a_fresh_database(company, office):
    await company.load(import_balances, f"email,balance,carried\n{DANA},4,2")
    fresh = await office(roster=True)
    await fresh.load(import_balances, text := await export_balances(company))
    await fresh.load(import_leave, await export_leave(company))
    assert await export_balances(fresh) == text
