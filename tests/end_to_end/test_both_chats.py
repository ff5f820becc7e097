"""The same scenarios in Slack and in Teams, and across the two."""

from io import BytesIO

import openpyxl
import pytest

from bot.demo import example
from tests.support.company import email, user
from tests.support.teams.connector import GENERAL

HOSTILE = "[pay](https://evil.example) **now** &lt;at&gt;Everyone&lt;/at&gt; {{DATE(2027-01-01T00:00:00Z)}}"


@pytest.fixture
def model():
    return None


class Screen:
    """One chat, as people use it."""

    def __init__(self, live, chat, general):
        self.live = live
        self.chat = chat
        self.general = general

    async def ask(self, name, text, expect="model call", **where):
        return await self.chat.seen(user(name), expect, await self.chat.say(user(name), text, **where))

    async def press(self, name, message, label, expect, **values):
        await self.chat.click(user(name), message, label, values=values)
        await self.chat.until(lambda: expect in message.plain)

    async def do(self, name, text):
        card = await self.ask(name, text, "Here is what I'll do")
        await self.press(name, card, "Confirm", "Done.")
        return card

    async def form(self, name):
        await self.chat.until(lambda: self.chat.modal(user(name)))
        return self.chat.modal(user(name))

    async def file(self, name):
        if self.chat is self.live.teams:
            return (await self.chat.allow_file(user(name)))[1]
        await self.chat.until(lambda: any(message.files for message in self.chat.messages(user(name))))
        return next(message.files[0].content for message in self.chat.messages(user(name)) if message.files)


async def in_teams(live, *names):
    for name in names:
        await live.teams.install(user(name))
    await live.teams.install(user(names[0]), GENERAL)
    return Screen(live, live.teams, GENERAL)


@pytest.fixture(params=["slack", "teams"])
async def screen(request, open_live):
    if request.param == "teams":
        return await in_teams(await open_live(None, with_teams=True), "Priya", "Liam", "Helen", "Zoë", "Kavya")
    live = await open_live()
    live.slack.scopes |= {"channels:read", "files:read", "files:write"}
    return Screen(live, live.slack, example.GENERAL)


async def test_a_request_is_confirmed_and_decided(screen, mailbox):
    await screen.do("Liam", "book 4 May off, then email HR")
    notice = await screen.chat.seen(user("Priya"), "asks for")
    assert notice.buttons == ["Approve", "Reject"] and len(mailbox.mails) == 1
    await screen.press("Priya", notice, "Reject", "Rejected by Priya", reason="Release week")
    await screen.chat.seen(user("Liam"), "Reason: Release week")
    await screen.do("Liam", "book 5 May off")
    second = await screen.chat.seen(user("Priya"), "asks for", notice)
    await screen.ask("Priya", "approve", "Done.", thread_ts=second.ts)
    assert ("annual", "2027-05-05", "2027-05-05", "full", "approved") in await screen.live.leave("Liam")


async def test_a_question_is_answered_by_button_or_by_typing_and_a_card_by_yes(screen):
    question = await screen.ask("Helen", "book sam off on 4 May", "Do you mean")
    await screen.chat.click(user("Helen"), question, "Sam Patel (Engineering)")
    card = await screen.chat.seen(user("Helen"), "Here is what I'll do", question)
    await screen.press("Helen", card, "Cancel", "Nothing was changed")
    await screen.ask("Helen", "book sam off on 5 May", "Do you mean")
    await screen.ask("Helen", "rivera", "Sam Rivera")
    await screen.ask("Helen", "yes", "Done.")
    assert "2027-05-05" in [booking[1] for booking in await screen.live.leave("Rivera")]


async def test_editing_or_deleting_a_message_withdraws_its_card(screen):
    chat = screen.chat
    said = await chat.say(user("Liam"), "book 11 May off")
    first = await chat.seen(user("Liam"), "Tue 11 May", said)
    await chat.rewrite(said, "book 12 May off")
    second = await chat.seen(user("Liam"), "Wed 12 May", first)
    await chat.until(lambda: not first.buttons)
    await chat.take_back(said)
    await chat.until(lambda: not second.buttons)


async def test_in_a_channel_only_public_answers_are_given(screen):
    chat = screen.chat
    bot = f"<@{chat.bot_user_id}>"
    said = await chat.say(user("Priya"), f"{bot} who is out next week?", screen.general)
    assert (await chat.seen(screen.general, "Sam Rivera", said)).thread_ts == said.ts
    said = await chat.say(user("Priya"), f"{bot} how many days does <@{user('Kavya')}> have left?", screen.general)
    await chat.seen(screen.general, "direct messages", said)
    await chat.seen(user("Priya"), "Kavya Shetty")
    assert not any("Kavya" in message.plain for message in chat.messages(screen.general) if message.user != said.user)


async def test_the_form_shows_its_errors_and_then_books(screen):
    liam = user("Liam")
    await screen.chat.command(liam, "book")
    await screen.form("Liam")
    await screen.chat.submit(liam, {"start": "2027-03-22"})
    assert "already" in (await screen.form("Liam")).plain
    await screen.chat.submit(liam, {"start": "2027-06-08", "end": "2027-06-09", "type": "Unpaid"})
    await screen.chat.seen(liam, "Done.")
    assert ("unpaid", "2027-06-08", "2027-06-09", "full", "pending") in await screen.live.leave("Liam")


async def test_home_has_the_balance_and_decides_what_waits(screen):
    chat = screen.chat
    priya = user("Priya")
    await chat.open_home(priya)
    await chat.until(lambda: chat.home(priya))
    assert all(title in chat.home(priya).plain for title in ("My leave", "Arjun Hegde", "Team calendar"))
    await chat.click(priya, chat.home(priya), "Approve")
    await chat.until(lambda: "Nothing is waiting for your approval" in chat.home(priya).plain)


async def test_tables_calendars_and_files_go_both_ways(screen):
    assert "Liam" in (await screen.ask("Priya", "team calendar")).plain
    table = await screen.ask("Helen", "everyone's balances")
    await screen.chat.click(user("Helen"), table, "Get as a spreadsheet")
    assert openpyxl.load_workbook(BytesIO(await screen.file("Helen"))).active.max_row == 26
    roster = b"name,email,start_date\nNina Novak,nina@example.com,2027-04-01\n"
    said = await screen.chat.share(user("Helen"), {"starters.csv": roster})
    await screen.press("Helen", await screen.chat.seen(user("Helen"), "Nina Novak", said), "Confirm", "Done.")


async def test_automations_run_and_post(screen):
    await screen.do("Priya", "every day at 2pm post who's out next week in #general")
    await screen.do("Priya", "when someone in my team is sick, message me")
    await screen.do("Liam", "sick today")
    await screen.chat.seen(user("Priya"), "Automation “sick leave”")
    screen.live.travel("2027-03-10T14:00")
    assert "Sam Rivera" in (await screen.chat.seen(screen.general, "From Priya Raman")).plain


async def test_peoples_words_stay_words(screen):
    await screen.do("Liam", f'message Kavya "{HOSTILE}"')
    message = await screen.chat.seen(user("Kavya"), "[pay](https://evil.example)")
    assert "<at>Everyone</at> {{DATE(" in message.plain


async def test_a_guest_is_refused(screen):
    screen.chat.users[user("Dana")].is_restricted = True
    await screen.live.restart()
    await screen.ask("Dana", "my balance", "only help people")


async def test_each_reads_their_own_language(screen, mailbox):
    screen.chat.users[user("Zoë")].locale = "de-DE"
    await screen.live.restart()
    card = await screen.ask("Zoë", "book 4 to 5 May off, then email HR", "Jahresurlaub")
    assert "Di., 4. Mai" in card.plain and "2 Tage" in card.plain and card.buttons == ["Bestätigen", "Abbrechen"]
    await screen.press("Zoë", card, "Bestätigen", "✓")
    notice = await screen.chat.seen(user("Priya"), "annual leave, Tue 4 May to Wed 5 May (2 days)")
    assert "annual leave, Tue 4 May" in mailbox.mails[0].message.get_content()
    await screen.press("Priya", notice, "Approve", "Approved by")
    await screen.chat.seen(user("Zoë"), "genehmigt", card)
    await screen.chat.command(user("Zoë"), "book")
    assert "Urlaub" in (await screen.form("Zoë")).plain


async def test_a_request_made_in_one_chat_is_approved_in_the_other(open_live):
    live = await open_live(with_teams=True)
    slack = Screen(live, live.slack, example.GENERAL)
    teams = await in_teams(live, "Priya", "Liam")
    await teams.ask("Priya", "my balance")
    await slack.do("Liam", "book 4 May off")
    await teams.press("Priya", await live.teams.seen(user("Priya"), "asks for"), "Approve", "Approved by")
    await live.slack.seen(user("Liam"), "approved your")
    assert live.told("Priya") == []

    await slack.ask("Priya", "my balance")
    await teams.do("Liam", "book 5 May off")
    await slack.press("Priya", await live.slack.seen(user("Priya"), "asks for"), "Approve", "Approved by")
    await live.teams.seen(user("Liam"), "approved your annual leave, Wed 5 May")


async def test_an_approver_without_the_app_is_passed_over_and_emailed(open_live, mailbox):
    live = await open_live(None, with_teams=True)
    teams = await in_teams(live, "Liam", "Margaret")
    await teams.do("Liam", "book 4 May off")
    await live.teams.seen(user("Margaret"), "asks for")
    await live.settled()
    assert [str(mail.message["To"]) for mail in mailbox.mails] == [email("Priya")]
