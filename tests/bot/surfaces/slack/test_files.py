"""Tables, spreadsheets and imports, through the stand-in Slack."""

import io
from datetime import datetime

import openpyxl
import pytest
import sqlalchemy as sa

from bot.demo import example
from skills.files import Sheet, import_people
from skills.files.uploads import uploads
from tests.support.company import email, user

STARTER = b"Name,Work email,Department,Manager,Location\nInes Duarte,ines@example.com,Design,Katrin Huber,Munich\n"
EVERYONE = "leave.balances(people.everyone())"


@pytest.fixture
def with_files(live):
    live.slack.scopes |= {"files:read", "files:write"}
    return live


async def hire(live, number):
    rows = [{"name": f"Extra {n}", "email": f"e{n}@example.com", "region": "GB-ENG"} for n in range(number)]
    at = live.app.workplace()
    async with at.transaction():
        await import_people(at, Sheet.of(rows))


async def workbook_sent_to(live, name):
    def files():
        return [
            file for message in live.slack.messages(user(name)) for file in message.files if message.user != user(name)
        ]

    (file,) = await live.slack.until(files)
    return file, openpyxl.load_workbook(io.BytesIO(file.content)).active


async def send(live, name, files, text="", expect="model call"):
    said = await live.slack.share(user(name), files, text)
    return await live.slack.seen(user(name), expect, after=said)


async def test_a_long_table_is_short_on_screen_and_the_rest_is_a_press_away(with_files):
    live = with_files
    await hire(live, 120)
    answer = await live.ask("Helen", "balances", EVERYONE)
    assert "The first 15 of 145 rows." in answer.plain and "Extra" not in answer.plain
    assert answer.buttons == ["Show all", "Get as a spreadsheet"]
    await live.slack.click(user("Helen"), answer, "Show all")
    await live.slack.seen(user("Helen"), "Extra 119", after=answer)
    await live.slack.click(user("Helen"), answer, "Get as a spreadsheet")
    _, sheet = await workbook_sent_to(live, "Helen")
    rows = list(sheet.values)
    assert len(rows) == 146 and rows[5] == ("Liam O'Connor", 21, 4, 0, "Engineering")


async def test_another_person_cannot_fetch_a_table_by_its_button(with_files):
    live = with_files
    answer = await live.ask("Helen", "balances", EVERYONE)
    await live.slack.click(user("Liam"), answer, "Get as a spreadsheet")
    await live.slack.seen(user("Liam"), "no longer have that table")
    assert not live.slack.files


async def test_a_spreadsheet_that_is_asked_for_in_a_channel_goes_to_the_direct_messages(with_files):
    live = with_files
    rows = '[{"who": p, "note": "=1+0"} for p in people.everyone()]'
    plan = f'chat.spreadsheet({rows}, title="../All: balances")'
    await live.ask("Helen", f"<@{live.slack.bot_user_id}> sheet", plan, "25 rows", channel=example.GENERAL)
    file, sheet = await workbook_sent_to(live, "Helen")
    assert file.name == "All balances.xlsx"
    assert (sheet.cell(26, 2).value, sheet.cell(26, 2).data_type) == ("=1+0", "s")
    assert not any(message.files or "Liam" in message.plain for message in live.slack.messages(example.GENERAL))


async def test_without_the_scope_the_rows_come_as_a_message(live):
    await live.ask("Helen", "export", 'hr.export(when="February")', expect="")
    await live.slack.seen(user("Helen"), "files:write")
    await live.slack.seen(user("Helen"), email("Dana"))


@pytest.mark.parametrize(("plan", "kind"), [("hr.export()", "Bookings"), ('hr.export("balances")', "Balances")])
async def test_an_export_can_be_sent_back_and_changes_nothing(with_files, plan, kind):
    live = with_files
    await live.ask("Helen", "export", plan)
    file, sheet = await workbook_sent_to(live, "Helen")
    assert isinstance(sheet.cell(2, 4).value, datetime)
    reply = await send(live, "Helen", {file.name: file.content})
    assert "has nothing to change" in reply.plain and f"{kind}: 0 added, 0 changed" in reply.plain


async def test_a_roster_gets_a_card_and_is_imported_once_it_is_confirmed(with_files):
    live = with_files
    card = await send(live, "Helen", {"new.csv": STARTER}, "here you go")
    assert "Ines Duarte" in card.plain and "region DE-BY" in card.plain
    assert len(await live.app.workplace().roster.where()) == 25
    await live.restart()
    await live.press("Helen", card, "Confirm", "Done.")
    assert len(await live.app.workplace().roster.where()) == 26
    assert not await live.app.database.session().all(sa.select(uploads))


async def test_a_report_of_leave_with_a_rosters_columns_is_read_as_leave(with_files):
    header = "Name,Email,Department,Manager,Start date,End date,Type"
    row = f"Liam O'Connor,{email('Liam')},Engineering,Priya Raman,2027-05-04,2027-05-05,annual"
    assert "Bookings: 1 added" in (await send(with_files, "Helen", {"report.csv": f"{header}\n{row}".encode()})).plain


async def test_what_is_written_with_a_file_is_not_passed_over(with_files):
    live = with_files
    leave = {"days.csv": f"email,start,end\n{email('Liam')},2027-03-01,2027-03-02".encode()}
    assert "would count as annual leave" in (await send(live, "Helen", leave, "these are sick days")).plain
    pattern = {"people.csv": f"email,work_days\n{email('Liam')},Mon-Wed".encode()}
    assert "2027-04-01" in (await send(live, "Helen", pattern, "thanks --from 2027-04-01")).plain
    assert "only an admin" in (await send(live, "Helen", pattern, f"--hr {email('Liam')}")).plain


async def test_a_table_of_days_left_is_not_taken_for_opening_balances(with_files):
    live = with_files
    await live.slack.click(user("Helen"), await live.ask("Helen", "all", EVERYONE), "Get as a spreadsheet")
    file, _ = await workbook_sent_to(live, "Helen")
    assert file.name == "Balances of annual leave for 2027.xlsx"
    assert "charged twice" in (await send(live, "Helen", {file.name: file.content})).plain


async def test_a_policy_holds_from_its_confirmation(with_files):
    live = with_files
    bad = await send(live, "Helen", {"policy.toml": b"\ncarry_ovr = { cap = 7 }"})
    assert "line 2" in bad.plain and not bad.buttons
    card = await send(live, "Helen", {"policy.toml": b"carry_over = { cap = 7 }"})
    await live.press("Helen", card, "Confirm", "Done.")
    assert "up to 7 days" in (await live.ask("Liam", "rules", "leave.policy()")).plain


async def test_an_option_that_a_refusal_names_can_be_sent_as_the_reply(with_files):
    live = with_files
    leave = f"email,start,end\n{email('Liam')},04/05/2027,04/05/2027\n".encode()
    assert "--dates" in (await send(live, "Helen", {"leave.csv": leave})).plain
    await live.ask("Helen", "—dates day-first")
    card = await live.ask("Helen", "--as leave")
    await live.press("Helen", card, "Confirm", "Done.")
    assert "2027-05-04" in [row[2] for row in await live.leave("Liam")]
    await live.ask("Helen", "--dates sideways", expect="I can't read those options")


@pytest.mark.parametrize(
    "rows",
    [
        f"email,role\n{email('Liam')},admin",
        f"email,slack_id\n{email('Tom')},U0SOMEONE",
        "name,email,role\nAccomplice,a@example.com,admin",
    ],
)
async def test_a_file_from_hr_cannot_change_who_can_see_what(with_files, rows):
    reply = await send(with_files, "Helen", {"people.csv": rows.encode()})
    assert "only an admin" in reply.plain and not reply.buttons


async def test_files_that_cannot_be_imported_get_the_reason(with_files):
    live = with_files
    await send(live, "Liam", {"people.csv": STARTER}, expect="only from HR")
    await send(live, "Helen", {"photo.png": b"x"}, expect="CSV or xlsx")
    await send(live, "Helen", {"a.csv": STARTER, "b.csv": STARTER}, expect="one file at a time")
    await send(live, "Helen", {"a.csv": b"colour,shape\nred,round\n"}, expect="--as people")
    await live.slack.share(user("Helen"), {"a.csv": STARTER}, f"<@{live.slack.bot_user_id}>", example.GENERAL)
    await live.slack.seen(user("Helen"), "only from a direct message")
    live.slack.scopes.remove("files:read")
    await send(live, "Helen", {"a.csv": STARTER}, expect="files:read")


async def test_the_bots_token_is_sent_to_slack_alone(with_files, model):
    live = with_files
    file = {"name": "a.csv", "size": 1, "url_private_download": f"{model.url}/chat/completions"}
    await live.ask("Helen", "", expect="not stored in Slack", files=[file], subtype="file_share")
    assert not model.requests


async def test_words_with_a_doctors_note_are_an_ordinary_message(with_files):
    with_files.model.replies.append('leave.request("me", "today", type="sick")')
    assert "Confirm" in (await send(with_files, "Liam", {"note.pdf": b"x"}, "sick today")).buttons


async def test_home_has_the_teams_calendar(live):
    await live.slack.open_home(user("Priya"))
    home = await live.slack.until(lambda: live.slack.home(user("Priya")))
    assert "José  ·· ██ ██ ██ ··" in home.plain and "José Álvarez: away Tue 9 Mar to Thu 11 Mar" in home.plain
