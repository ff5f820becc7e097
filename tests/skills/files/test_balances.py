"""Importing opening balances."""

from datetime import date

import pytest

from skills.files import export_balances, import_balances, import_leave
from skills.leave.tables import adjustments
from tests.skills.files.support import COMPANY, DANA, LIAM, ZOE, rows
from tests.skills.files.workbooks import book_of, saved


@pytest.mark.parametrize("accrual", ["upfront", "monthly"])
@pytest.mark.parametrize("on", ["2027-03-01", "2027-03-10", "2027-04-15"])
async def test_opening_balances_are_right_before_or_after_the_bookings(office, accrual, on):
    policy = f'accrual = "{accrual}"\ncarry_over = {{ cap = 5, expires = "03-31" }}'
    steps = [(import_balances, f"email;date;balance;carried\n{DANA};{on};9,5;3\n{ZOE};{on};20;5")]
    steps.append((import_leave, COMPANY / "leave.csv"))
    results = []
    for order in (steps, steps[::-1], steps * 2):
        at = await office(policy, roster=True)
        for step in order:
            await at.load(*step)
        results.append(await export_balances(at, on=date.fromisoformat(on)))
    assert results[0] == results[1] == results[2]
    dana = next(row for row in rows(results[0]) if row["email"] == DANA)
    assert (dana["balance"], dana["carried"]) == ("9.5", "3")
    assert dana["left"] == {"2027-03-01": "3.5", "2027-03-10": "7.5", "2027-04-15": "9.5"}[on]


async def test_balances_are_replaced_and_keep_later_adjustments(company):
    await company.load(import_balances, f"email,days left\n{LIAM},10")
    assert len((await company.load(import_balances, text := f"email,days left\n{LIAM},3")).changed) == 1
    assert await company.left(LIAM) == "-1"
    gift = {"person_id": (await company.people())[LIAM].id, "year": 2027, "kind": "manual", "days": 2, "reason": "x"}
    await company.db.run(adjustments.insert().values(gift))
    assert (await company.load(import_balances, text)).empty and await company.left(LIAM) == "1"
    assert (await company.load(import_balances, await export_balances(company))).unchanged == 25


@pytest.mark.parametrize(
    ("above", "header", "below"),
    [
        ("Balances as at 31 December 2026\n", "balance", ""),
        ("As of:,2026-12-31\n", "balance", ""),
        ("Resturlaub Stand 31.12.2026\n", "balance", ""),
        ("", "balance", "\nFigures as of Dec 31st 2026"),
        ("", "Days as at 31/12/2026", ""),
    ],
)
async def test_the_day_that_a_title_names_is_used(company, above, header, below):
    text = f"{above}email,team,{header}\n{LIAM},Sales,8{below}"
    changes = await company.load(import_balances, text, columns={"balance": header}, commit=False)
    assert "on 2026-12-31" in changes.added[0]
    assert "the title's, 2026-12-31" in changes.notes[0]
    changes = await company.load(import_balances, text, columns={"balance": header}, on=date(2027, 1, 4))
    assert "on 2027-01-04" in changes.added[0]


def worksheet(title):
    book = book_of(["email", "balance"], [LIAM, 8])
    book.active.title = title
    return saved(book)


@pytest.mark.parametrize("title", ["2026", "2025-26", "FY26", "December", "Last year", "as at 01.02.2027", "31.1.2027"])
async def test_a_title_of_another_time_needs_a_date(company, title):
    assert "with --on" in await company.refused(import_balances, worksheet(title))
    assert len((await company.load(import_balances, worksheet(title), on=date(2027, 1, 1))).added) == 1


@pytest.mark.parametrize("title", ["Sheet1", "Balances 2027", "Printed 10 March 2027"])
async def test_a_title_that_fits_today(company, title):
    assert "on 2027-03-10" in (await company.load(import_balances, worksheet(title))).added[0]


@pytest.mark.parametrize("column", ["balance", "carried"])
async def test_a_large_figure_is_probably_hours(company, column):
    assert "probably hours" in await company.refused(import_balances, f"email,{column}\n{LIAM},150")
    assert len((await company.load(import_balances, f"email,{column},unit\n{LIAM},150,days")).added) == 1


async def test_a_large_figure_that_is_days(company, office):
    await company.load(import_balances, f"email,Balance (days)\n{LIAM},150")
    fresh = await office(roster=True)
    await fresh.load(import_balances, await export_balances(company))
    assert await fresh.left(LIAM) == "150"


async def test_available_is_a_balance(company):
    await company.load(import_balances, f"email,Available\n{LIAM},10")
    assert await company.left(LIAM) == "6"


async def test_a_note_that_a_balance_is_in_hours(company):
    assert "not hours" in await company.refused(import_balances, f"email,balance,Notes\n{LIAM},30,Liam's is in hours")
