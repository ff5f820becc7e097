"""A column that could change a file's meaning is read or refused."""

from datetime import date

import pytest

from skills.core.people.calendar import Calendar
from skills.files import import_balances, import_holidays, import_leave, import_people
from tests.skills.files.support import LIAM, ZOE
from tests.skills.files.workbooks import book_of, saved

FILES = {
    "people": (import_people, "name,email", "Ana Ruiz,ana@x.io"),
    "leave": (import_leave, "email,start,end", f"{LIAM},2027-06-01,2027-06-01"),
    "balances": (import_balances, "email,balance", f"{LIAM},8"),
    "holidays": (import_holidays, "region,date", "GB-ENG,2027-06-01"),
}
MATTERS = {
    "people": "FTE=0.6|FTE %=60|Pensum=80%|Weekly hours=20|Days per week=3|Allowance (hours)=200|Allowance [h]=200"
    "|Allowance=200 hrs|Allowance unit=Hours|Date de sortie=2027-03-01|Uit dienst=01-03-2027|Job end date=soon"
    "|Terminated=Yes|Actif=non|Situation=Terminated|Jours=Mon Tue|Vakantiedagen=20|Work schedule=4x10"
    "|Leave approver=Tom Whitlock|Employment status=Gone|Employee=1006|Worker=EMP-042|Manager ID=7",
    "leave": "Hours=4|Unit=Hours|Duration=8|Amount=0.5|Deducted=0|Approved=No|Approved on=|Statut=Annulé|Paid=No"
    "|Start time=13:00|End time=11:00 AM|Start Type=Hours|Half day first day=1|Half day=yes|Reason=Sick|Soort=Ziekte"
    "|Title=Sick leave|Decline reason=Busy|Return date=2027-06-04|Date=2027-06-02",
    "balances": "Leave type=Sick|Policy=Unpaid|Category=TOIL|Unit=Hours|Hours=88|Year=2026|Sick balance=3|Eenheid=uur"
    "|Carry-over expires=2027-03-31|Remaining=9|Notes=in hours|Balance (hours)=64",
    "holidays": "Half day=yes|Type=Optional|Type=Observance|Optional=TRUE|Duration=0.5|Days=3|Part=half|Hours=4"
    "|Name=Christmas Eve (half day)|Notes=Scotland only|Applies to=Warehouse|All day event=False|Country=France"
    "|End=2027-05-31|Portée=Genève|Team=Sales",
}
HARMLESS = {
    "people": "Job Title=Chef|Work phone=0123 456|Date of birth=1990-01-02|Salary=50000|Favourite biscuit=Hobnob"
    "|Probation end date=2027-06-01|Marital status=Single|Hourly rate=20|ID=7|FTE=1|FTE=100%|Weekly hours=40"
    "|Manager phone=0123|Allowance unit=Days|Employment type=Internal|Home email=a@y.io|Days per week=5|Exit="
    "|Work Ext.=12|Remote=Yes|Active Status=Yes|Continuous Service Date=2020-01-20",
    "leave": "Department=Sales|Employee #=7|Approved by=Priya Raman|Request ID=12|Date requested=2027-01-02|Unit=Days"
    "|Duration=1|Duration (days)=1|Hours=0|Cancelled=No|Approved=Yes|Start time=09:00|Job title=Chef|Statut=",
    "balances": "Leave type=Vacation|Unit=days|Year=2027|Year=2027/28|Department=Sales|Notes=checked|Remaining=8",
    "holidays": "Type=Public holiday|Half day=no|Day=Tuesday|Notes=Substitute day|Days=1|Year=2027|End=2027-06-01",
}


def cases(columns):
    return [(kind, *column.split("=")) for kind, listed in columns.items() for column in listed.split("|")]


def with_column(kind, header, value):
    importer, headers, row = FILES[kind]
    if header in ("Employee", "Worker"):
        headers = headers.replace("name", "display name")
    return importer, f"{headers},{header}\n{row},{value}"


@pytest.mark.parametrize(("kind", "header", "value"), cases(MATTERS))
async def test_what_matters_is_refused_until_it_is_ignored(company, kind, header, value):
    file = with_column(kind, header, value)
    assert "Row 2" in await company.refused(*file)
    assert len((await company.load(*file, ignore=[header])).added) == 1


@pytest.mark.parametrize(("kind", "header", "value"), cases(HARMLESS))
async def test_what_is_harmless_changes_nothing(company, kind, header, value):
    importer, headers, row = FILES[kind]
    plain = await company.load(importer, f"{headers}\n{row}", commit=False)
    assert list((await company.load(*with_column(kind, header, value))).added) == list(plain.added)


@pytest.mark.parametrize("header", ["email,,team", "email,team", "email,team,"])
async def test_a_value_under_no_header(company, header):
    place = 2 if ",," in header else 3
    text = f"{header}\n{LIAM},Sales,Sales"
    assert f'--ignore "column {place}"' in await company.refused(import_people, text)
    assert len((await company.load(import_people, text, ignore=[f"column {place}"])).changed) == 1


async def test_a_row_of_totals_is_named_and_left_out(company):
    changes = await company.load(import_balances, f"email,balance,carried\n{LIAM},8,1\nTotal,8,1")
    assert (len(changes.added), list(changes.skipped)) == (1, ['Row 3: a note under the table, "Total"'])


async def test_row_numbers_need_no_header(company):
    assert len((await company.load(import_people, f",email,team\n0,{LIAM},Sales")).changed) == 1


async def test_columns_that_mean_the_same_fill_each_other_in_or_agree(company):
    header = "email,Termination date,Contract end date\n"
    assert "means the same" in await company.refused(import_people, f"{header}{LIAM},2027-08-31,2027-09-30")
    await company.load(import_people, f"{header}{LIAM},,2027-09-30\n{ZOE},2027-09-30,2027-09-30")
    people = await company.people()
    assert people[LIAM].end_date == people[ZOE].end_date == date(2027, 9, 30)


async def test_a_table_above_the_header_is_not_dropped(empty):
    text = "name,email\nAna,ana@x.io\n\nname,email,team\nBo,bo@x.io,Sales"
    assert "Rows 1 and 4 are both headers" in await empty.refused(import_people, text)


async def test_an_employee_number_is_not_a_name(company):
    changes = await company.load(
        import_people, f"Employee #,Display Name,Work Email\n6,Liam,{LIAM}\n7,Ana Ruiz,ana@x.io"
    )
    assert list(changes.changed) == ["Liam O'Connor: employee number from none to 6"]
    assert (await company.people())["ana@x.io"].name == "Ana Ruiz"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("First name (legal),Last name (legal),Name (preferred)", "Ana,Ruiz,Anita Ruiz"),
        ("Vorname (bürgerlich),Nachname (bürgerlich),Name (bevorzugt)", "Ana,Ruiz,Anita Ruiz"),
        ("Name (bevorzugt)", "Ana Ruiz"),
        ('"Last name, First name"', '"Ruiz, Ana"'),
        ("Name,Vorname", "Ruiz,Ana"),
        ("Name,Surname", "Ana,Ruiz"),
        ("Name,First name", "Ana Ruiz,Ana"),
    ],
)
async def test_names(empty, header, cells):
    await empty.load(import_people, f"email,{header}\nana@x.io,{cells}")
    assert (await empty.people())["ana@x.io"].name == "Ana Ruiz"


async def test_names_that_disagree(empty):
    assert "Bo Lind" in await empty.refused(import_people, "email,name,first name,last name\na@x.io,Ana Ruiz,Bo,Lind")


async def test_personios_english_headers(empty):
    header = "Email,Name (preferred),Workplace,hiring_date,Employment end date"
    await empty.load(import_people, f"{header}\nana@x.io,Ana Ruiz,Berlin,2020-04-05,2027-09-30")
    ana = (await empty.people())["ana@x.io"]
    assert (ana.region, ana.start_date, ana.end_date) == ("DE-BE", date(2020, 4, 5), date(2027, 9, 30))


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Manager", "7"),
        ("Supervisor ID", "007"),
        ("Manager", "Bo Lind (7)"),
        ("Manager,Manager ID", "Bo Lind,7"),
        ("Manager,Manager ID", "Bo Lind,an-id-of-another-kind"),
        ("Manager email,Manager", ",Bo Lind"),
    ],
)
async def test_managers(empty, header, cells):
    await empty.load(import_people, f"Employee #,name,email,{header}\n8,Ana,ana@x.io,{cells}\n007,Bo Lind,bo@x.io")
    people = await empty.people()
    assert people["ana@x.io"].manager_id == people["bo@x.io"].id


@pytest.mark.parametrize(
    ("cells", "said"),
    [(",9", "no row has"), ("Cy,7", "two managers"), ("cy@x.io,7", "two managers"), (",5", "both have")],
)
async def test_managers_that_are_not_certain(empty, cells, said):
    others = "7,Bo,bo@x.io\n5,Cy,cy@x.io\n5,Di,di@x.io"
    text = f"Employee ID,name,email,Manager,Manager ID\n8,Ana,ana@x.io,{cells}\n{others}"
    assert said in await empty.refused(import_people, text)


async def test_a_part_timer_with_working_days(empty):
    await empty.load(import_people, "name,email,FTE,work_days,allowance\nAna,ana@x.io,0.6,Mon-Wed,15")
    assert (await empty.load(import_people, "email,FTE,Days per week\nana@x.io,0.6,3")).unchanged == 1


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Name", "liam oconnor"),
        ("Employee", '"O\'Connor, Liam"'),
        ("First name,Last name", "Liam,O'Connor"),
        ("Employee #,Email,Name", "7,,Liam O'Connor"),
    ],
)
async def test_leave_and_balances_by_name(company, header, cells):
    await company.load(import_leave, f"{header},start,end\n{cells},2027-06-01,2027-06-01")
    await company.load(import_balances, f"{header},balance\n{cells},10")
    assert await company.left(LIAM) == "5"


@pytest.mark.parametrize(
    ("header", "cells", "said"),
    [
        ("name", "Liam O'Connor", f"it could be {LIAM} or"),
        ("name", "Liam", "nobody on the roster has this name"),
        ("Employee #", "7", "nobody on the roster has this number"),
        ("Employee", "1007", "employee numbers in a column of their own"),
        ("email,name", f"{LIAM},Zoë Müller", "the row names Zoë Müller"),
    ],
)
async def test_leave_of_nobody_certain(company, header, cells, said):
    await company.load(import_people, "name,email\nLiam O'Connor,other@x.io")
    assert said in await company.refused(import_leave, f"{header},start,end\n{cells},2027-06-01,2027-06-01")


@pytest.mark.parametrize(
    ("cells", "booked"),
    [
        ("Morning,2027-06-01,Afternoon,1", ["01 01 full"]),
        ("Morning,2027-06-01,Morning,0.5", ["01 01 am"]),
        ("Afternoon,2027-06-01,Afternoon,0.5", ["01 01 pm"]),
        ("Morning,2027-06-03,Afternoon,3", ["01 03 full"]),
        ("Afternoon,2027-06-02,Morning,1", ["01 01 pm", "02 02 am"]),
        ("Afternoon,2027-06-04,Morning,3", ["01 01 pm", "02 03 full", "04 04 am"]),
        ("1,2027-06-03,,2.5", ["01 01 pm", "02 03 full"]),
    ],
)
async def test_half_days_at_either_end(company, cells, booked):
    text = f"email,Start Date,Start Type,End Date,End Type,Days\n{LIAM},2027-06-01,{cells}"
    await company.load(import_leave, text)
    june = (await company.bookings(LIAM))[1:]
    assert [f"{row['start'][-2:]} {row['end'][-2:]} {row['part']}" for row in june] == booked
    assert (await company.load(import_leave, text)).unchanged == len(booked)


async def test_times_inside_the_day_are_not_a_whole_day(company):
    text = f"email,start,end\n{LIAM},2027-06-01 13:00,2027-06-01 17:00"
    assert "not hours" in await company.refused(import_leave, text)
    assert "1 day" in (await company.load(import_leave, text.replace("13:", "09:"))).added[0]


@pytest.mark.parametrize(
    ("header", "cells", "status"),
    [
        ("Cancelled", "TRUE", "cancelled"),
        ("Status,Cancelled on", "Approved,2027-03-01", "cancelled"),
        ("Approved,Declined", "no,yes", "rejected"),
        ("Approved,Declined", "no,no", "pending"),
        ("Request status,Status", "Pending,Pending", "pending"),
        ("Status,Decline reason", "Declined,Busy", "rejected"),
    ],
)
async def test_statuses_under_other_headers(company, header, cells, status):
    await company.load(import_leave, f"email,start,end,{header}\n{LIAM},2027-06-01,2027-06-01,{cells}")
    assert (await company.bookings(LIAM))[1]["status"] == status


async def test_personios_report_period_is_not_the_booking(company):
    header = "Startdatum;Enddatum;Name (bevorzugt);Startdatum der Abwesenheit;Enddatum der Abwesenheit"
    header += ";Dauer der Abwesenheit\xa0– Tage innerhalb des Zeitraums;Status des Abwesenheitszeitraums;Status Attest"
    text = f"{header}\n01.01.2027;31.12.2027;Liam O'Connor;14.06.2027;15.06.2027;2,00;Genehmigt;Nicht erforderlich"
    added = (await company.load(import_leave, text)).added
    assert list(added) == ["Liam O'Connor: annual 2027-06-14 to 2027-06-15, 2 days, approved"]


async def test_a_title_can_change_the_meaning(company):
    text = f"Balances in hours\nemail,balance\n{LIAM},88"
    assert "not hours" in await company.refused(import_balances, text)
    assert len((await company.load(import_balances, text, ignore=["Balances in hours"])).added) == 1
    book = book_of(["email", "start", "end"], [LIAM, "2027-06-01", "2027-06-01"])
    book.active.title = "Sickness"
    assert "would count as annual leave" in await company.refused(import_leave, saved(book))


async def days_off(at, region):
    calendar = await Calendar.load(at.db, (await at.people()).values())
    return [f"{day:%m-%d}" for day in sorted(calendar.holidays(region, 2027))]


async def test_a_holiday_of_several_days_and_one_that_is_observed(company):
    text = "name,start,end,observed\nShutdown,2027-12-29,2027-12-31,\nChristmas,2027-12-25,,2027-12-27"
    await company.load(import_holidays, text, region="GB-ENG")
    assert await days_off(company, "GB-ENG") == ["12-27", "12-29", "12-30", "12-31"]


@pytest.mark.parametrize("place", ["DE,BY", "Germany,Bavaria", "DE,DE-BY", ",DE-BY"])
async def test_a_holidays_country_and_state(company, place):
    changes = await company.load(import_holidays, f"country,state,date\n{place},2027-06-01")
    assert list(changes.added) == ["DE-BY 2027-06-01: Public holiday"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("region,start,end\nFR,2027-12-30,2028-01-02", "only holiday of FR in 2028"),
        ("region,start,end" + "".join(f"\nFR,2027-0{n}-01,2027-0{n}-02" for n in (1, 5, 7)), "may be the day after"),
        ("country,state,date\nUS,,2027-07-05\nUS,NY,2027-02-12", "repeat the day"),
        ("country,state,date\nUS,Narnia,2027-07-05", "not a part of US"),
        ("country,state,date\nGermany,,2027-07-05", "differ within DE"),
        ("date,name,region\n2027-06-01,Fête,FR\n2027-06-02", 'Row 3, column "region"'),
    ],
)
async def test_holiday_lists_that_would_lose_days(company, text, said):
    assert said in await company.refused(import_holidays, text)
