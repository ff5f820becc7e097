"""What is written or drawn beside a booking, and could change what it means."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from skills.files import export_leave, import_leave
from tests.skills.files.support import LIAM, ZOE
from tests.skills.files.workbooks import book_of, raw_book, saved, text_row
from tests.support.policies import USUAL_TYPES

DAY = f"{LIAM},2027-06-01,2027-06-01"
TELLING = {
    "type": ["Off sick with flu", "Unpaid - agreed with Mia", "TOIL for the weekend", "WFH", "war krank"],
    "part": [
        "half day",
        "½ day",
        "Half-day (dentist)",
        "PM",
        "Morning only",
        "leaving at 1pm",
        "from 13:00",
        "2 hours",
    ],
    "status": ["CANCELLED - did not take", "didn't take it", "Not yet approved", "TBC", "storniert"],
}
SETTLING = {"type": "annual", "part": "full", "status": "approved"}
CASES = [(column, note) for column, notes in TELLING.items() for note in notes]


@pytest.mark.parametrize(("column", "note"), CASES)
async def test_a_note_is_refused_until_a_column_settles_it(company, column, note):
    message = await company.refused(import_leave, f"email,start,end,Comments\n{DAY},{note}")
    assert f'Row 2, column "Comments", "{note}"' in message
    assert f"a {column} column" in message
    settled = await company.load(import_leave, f"email,start,end,Comments,{column}\n{DAY},{note},{SETTLING[column]}")
    assert len(settled.added) == 1


@pytest.mark.parametrize(
    ("header", "cells", "named"),
    [
        ("Reason,Notes", "Trip,Off sick with flu", "Notes"),
        ("Manager comment", "half day only", "Manager comment"),
        ("type,Notes", ",Off sick with flu", "Notes"),
        ("type,Notes", "annual,CANCELLED - did not take", "Notes"),
        ("Approved,Notes", "yes,CANCELLED - did not take", "Notes"),
        ("Approved By", "awaiting approval", "Approved By"),
        ("Approved By", "not yet", "Approved By"),
        ("Approver", "pending with Mia", "Approver"),
    ],
)
async def test_a_note_counts_wherever_it_stands_until_it_is_ignored(company, header, cells, named):
    text = f"email,start,end,{header}\n{DAY},{cells}"
    assert f'--ignore "{named}"' in await company.refused(import_leave, text)
    assert len((await company.load(import_leave, text, ignore=[named])).added) == 1


async def test_a_row_that_nobody_approved_among_rows_that_someone_did(company):
    text = f"email,start,end,type,Approved by\n{DAY},annual,Mia\n{ZOE},2027-06-01,2027-06-01,"
    assert 'Row 3, column "Approved by", empty' in await company.refused(import_leave, f"{text}annual,")
    assert len((await company.load(import_leave, f"{text}sick,")).added) == 2


async def test_a_note_that_names_one_of_the_policys_own_types(office):
    at = await office(USUAL_TYPES + "[types.study]", roster=True)
    assert "type column" in await at.refused(import_leave, f"email,start,end,Notes\n{DAY},Study day for the exam")


async def test_ordinary_notes_are_only_reasons(company):
    notes = [
        "Trip to Lisbon",
        "Half term",
        "I am at a wedding",
        "I'll be in Spain",
        "Agreed with Mia",
        "back on 1/2/28",
    ]
    lines = [f"{LIAM},2027-06-{day:02},2027-06-{day:02},{note}" for day, note in enumerate(notes, 1)]
    lines.append(f"{LIAM},2027-07-05,2027-07-09,Morning flight at 9:30")
    changes = await company.load(import_leave, "\n".join(["email,start,end,Comments", *lines]))
    assert len(changes.added) == len(lines)


async def test_our_own_export_imports_whatever_its_reasons_say(company, office):
    lines = [
        f"{LIAM},annual,2027-06-{day:02},2027-06-{day:02},full,approved,{note}"
        for day, (_, note) in enumerate(CASES, 1)
    ]
    await company.load(import_leave, "\n".join(["email,type,start,end,part,status,reason", *lines]))
    exported = await export_leave(company)
    fresh = await office(roster=True)
    await fresh.load(import_leave, exported)
    assert await export_leave(fresh) == exported


def one_booking(status=None):
    return book_of(["email", "start", "end", "status", "Team"], [LIAM, "2027-06-01", "2027-06-01", status, "Sales"])


@pytest.mark.parametrize("status", [None, "approved"])
async def test_a_row_that_is_struck_through(company, status):
    book = one_booking(status)
    book.active["B2"].font = Font(strike=True)
    assert 'Row 2, column "start", "2027-06-01": it is struck' in await company.refused(import_leave, saved(book))
    assert len((await company.load(import_leave, saved(book), ignore=["strikethrough"])).added) == 1


async def test_a_line_through_some_of_a_cells_text(company):
    book = one_booking()
    book.active["C2"] = CellRichText("2027-", TextBlock(InlineFont(strike=True), "06-01"))
    assert "struck through" in await company.refused(import_leave, saved(book))
    rows = text_row("email", "start", "end") + text_row(LIAM, "2027-06-01", more='<c t="s"><v>0</v></c>')
    shared = raw_book(rows, strings="<si><r><rPr><strike/></rPr><t>2027-06-01</t></r></si>")
    assert "struck through" in await company.refused(import_leave, shared)


@pytest.mark.parametrize(
    ("status", "cell", "font"),
    [("cancelled", "B2", Font(strike=True)), (None, "E2", Font(strike=True)), (None, "B2", Font(strike=False, b=True))],
)
async def test_a_font_that_changes_nothing(company, status, cell, font):
    book = one_booking(status)
    book.active[cell].font = font
    assert len((await company.load(import_leave, saved(book))).added) == 1


@pytest.mark.parametrize("comment", ["Mia:\nMorning only", "cancelled on Monday", "was sick"])
async def test_a_comment_on_a_cell(company, comment):
    book = one_booking("approved")
    book.active["B2"].comment = Comment(comment, "Mia")
    assert "this is a comment on the cell" in await company.refused(import_leave, saved(book))
    assert len((await company.load(import_leave, saved(book), ignore=["cell comments"])).added) == 1


async def test_any_other_comment_is_named(company):
    book = one_booking()
    book.active["B2"].comment = Comment("Checked by Mia", "Mia")
    changes = await company.load(import_leave, saved(book))
    assert list(changes.warnings) == ["Comments on cells are not imported. Rows with one: 2."]
