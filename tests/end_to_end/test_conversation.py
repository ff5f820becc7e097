"""Conversations with no model: what is read, what is asked, and what a correction does to the card before it."""

import pytest

from bot.demo import example
from tests.support.company import user

APRIL_16 = "book 16 april off"


@pytest.fixture
def model():
    return None


@pytest.fixture
async def chat(open_live):
    return await open_live()


@pytest.fixture
async def desk(open_office):
    return await open_office()


async def after(desk, name, *messages):
    """The record of the last message. Cards before it are confirmed, and its own is left."""
    for message in messages[:-1]:
        await desk.ask(name, message)
    return await desk.ask(name, messages[-1], yes=False)


def offered(record):
    return [suggestion.function for suggestion in record.run.suggestions]


@pytest.mark.parametrize(
    ("name", "messages", "shown"),
    [
        ("Priya", ["do I have any leave requests to approve?"], "Arjun Hegde"),
        ("Tom", [APRIL_16, "move my 16 april leave to the 15th"], "Thu 15 Apr"),
        ("Tom", [APRIL_16, "move my 16 april leave to the following monday"], "Mon 19 Apr"),
        ("Liam", ["extend my march leave by one day"], "Mon 22 Mar"),
        ("Zoë", ["cancel my leave starting 30 march"], "2 Apr"),
        ("Tom", [APRIL_16, "undo"], "cancelled"),
    ],
)
async def test_a_message_is_read_as_it_was_meant(desk, name, messages, shown):
    record = await after(desk, name, *messages)
    assert shown in record.reply or "leave.move" in offered(record)


@pytest.mark.parametrize(
    ("name", "message", "function"),
    [
        ("Tom", "friday off to see my mum", "leave.request"),
        ("Tom", "today off, hurt my back", "leave.request"),
        ("Tom", "I've got the flu", "leave.request"),
        ("Tom", "going home sick", "leave.request"),
        ("Tom", "I won't be in on Friday", "leave.request"),
        ("Tom", "friday off 🎉", "leave.request"),
        ("Tom", "holidays 12-16 july", "leave.request"),
        ("Tom", "swap 16 april for 20 april", "leave.move"),
        ("José", "cancel my sick leave", "leave.cancel"),
        ("Tom", "send me a calendar link", "leave.calendar_link"),
        ("Priya", "decline arjun's leave - too many people off", "leave.decide"),
        ("Priya", "reject Arjun because Liam is out that day", "leave.decide"),
        ("Priya", "approve all", "leave.decide_all"),
        ("Helen", "reduce Liam's balance by 2 days", "hr.deduct"),
        ("Helen", "Dana leaves on 15 Jan", "hr.mark_leaver"),
    ],
)
async def test_an_everyday_message_is_planned_or_a_button_away(desk, name, message, function):
    record = await desk.ask(name, message, yes=False)
    planned = record.run.asking.before if record.run.asking else record.run.plan
    assert function in (planned or "") or function in offered(record)


@pytest.mark.parametrize(
    ("message", "wrong"),
    [
        ("list the members of engineering", "without"),
        ("who's in Liam's team", "without"),
        ("what dates are the May bank holidays", "person"),
        ("did Marcus approve my days yet", "Marcus"),
        ("How many sick days has each team had this quarter?", "people.team"),
        ("who signs off my holiday?", "leave.pending"),
        ("Who else is in the Design team?", "leave.who_is_out"),
        ("How much holiday do I get to use for the rest of this year?", "leave.cost"),
        ("Is Corpus Christi a day off for me this year?", "leave.who_is_out"),
        ("has Margaret approved my leave?", "Margaret"),
        ("What have I still to sign off?", "leave.bookings"),
        ("can u do 1 april afternoon off for me", "leave.holidays"),
    ],
)
async def test_a_name_or_a_date_does_not_go_to_the_wrong_place(desk, message, wrong):
    assert wrong not in ((await desk.ask("Priya", message, yes=False)).run.plan or "")


async def test_a_date_after_a_card_is_not_offered_as_read_against_today(desk):
    await desk.ask("Tom", "book 6-8 July off", yes=False)
    offers = (await desk.ask("Tom", "I'd need the 9th off too come to think of it")).run.suggestions
    bookings = [offer for offer in offers if offer.function == "leave.request"]
    assert bookings
    assert all(offer.needs_form and "when" not in offer.values for offer in bookings)


@pytest.mark.parametrize("request_", ["what's his balance?", "change Liam's manager"])
async def test_a_new_request_is_not_taken_as_the_reason_that_was_asked_for(desk, request_):
    assert (await desk.ask("Helen", "take 2 days off Liam's balance")).outcome == "asked"
    assert "hr.deduct" not in ((await desk.ask("Helen", request_, yes=False)).run.plan or "")


@pytest.mark.parametrize("message", ["add a new starter", "we've got a new hire starting on 1 April in Design"])
async def test_several_missing_details_get_one_form(desk, message):
    offer = (await desk.ask("Helen", message)).run.suggestions[0]
    assert (offer.function, offer.needs_form) == ("hr.add_person", True)
    assert "manager" not in offer.values


async def test_illness_is_not_booked_as_annual_leave(desk):
    record = await desk.ask("Tom", "taking today off because I have tonsillitis", yes=False)
    assert record.outcome != "awaiting_confirmation" or "sick" in record.reply


async def test_cancelling_a_pending_request_leaves_approved_leave(desk):
    await desk.ask("Liam", "cancel my pending request")
    assert [row[-1] for row in await desk.leave("Liam")] == ["approved"]


@pytest.mark.parametrize("message", ["how many days does pryia have left", "everyone's balance"])
async def test_a_question_about_others_is_not_answered_with_the_askers_balance(desk, message):
    own = await desk.ask("Helen", "how many days do I have left")
    assert (await desk.ask("Helen", message)).reply != own.reply


async def test_someone_outside_hr_is_told_whose_job_it_is(desk):
    assert "HR" in (await desk.ask("Liam", "deduct 2 days from Arjun")).reply


async def test_a_channel_is_not_shown_holidays_as_sickness(chat):
    said = await chat.slack.say(user("Liam"), f"<@{chat.slack.bot_user_id}> who's off sick today?", example.GENERAL)
    await chat.settled()
    everything = [m.plain for m in chat.slack.messages(said.channel)] + chat.told("Liam")
    assert not any("Chloé" in text for text in everything)


async def say(chat, name, text, expect, **where):
    said = await chat.slack.say(user(name), text, **where)
    return await chat.slack.seen(user(name), expect, after=said)


@pytest.mark.parametrize(
    ("correction", "booked"),
    [
        ("sorry I meant the 18th", ("2027-03-18", "full")),
        ("no tuesday", ("2027-03-16", "full")),
        ("sorry, tuesday", ("2027-03-16", "full")),
        ("*tuesday", ("2027-03-16", "full")),
        ("change it to tuesday", ("2027-03-16", "full")),
        ("just the morning", ("2027-03-19", "am")),
    ],
)
async def test_a_correction_replaces_the_card(chat, correction, booked):
    old = await say(chat, "Tom", "the 19th off", "Fri 19 Mar")
    new = await say(chat, "Tom", correction, "Here is what I'll do")
    await chat.slack.click(user("Tom"), old, "Confirm")
    await chat.settled()
    assert await chat.leave("Tom") == []
    await chat.press("Tom", new, "Confirm", "Done")
    assert [(row[1], row[3]) for row in await chat.leave("Tom")] == [booked]


@pytest.mark.parametrize("message", ["cancel that", "nvm", "no saturday", "hmm wrong week I think"])
async def test_what_might_be_a_correction_withdraws_the_card(chat, message):
    old = await say(chat, "Tom", "the 19th off", "Fri 19 Mar")
    await chat.slack.say(user("Tom"), message)
    await chat.slack.until(lambda: "Confirm" not in old.buttons)
    await chat.slack.click(user("Tom"), old, "Confirm")
    await chat.settled()
    assert await chat.leave("Tom") == []


@pytest.mark.parametrize("assent", ["looks good", "👍", ":+1:", "yep go ahead"])
async def test_everyday_assent_confirms(chat, assent):
    await say(chat, "Tom", "the 19th off", "Fri 19 Mar")
    await chat.slack.say(user("Tom"), assent)
    await chat.slack.seen(user("Tom"), "Done")
    assert len(await chat.leave("Tom")) == 1


async def test_approve_in_a_requests_thread_decides_that_request(chat):
    await chat.press("Sam Patel", await say(chat, "Sam Patel", APRIL_16, "Fri 16 Apr"), "Confirm", "Done")
    notice = await chat.slack.seen(user("Priya"), "Fri 16 Apr")
    await chat.slack.say(user("Priya"), "approve", thread_ts=notice.ts)
    await chat.slack.seen(user("Sam Patel"), "approved")
    assert {row[-1] for row in await chat.leave("Sam Patel")} == {"approved"}
    assert [row[-1] for row in await chat.leave("Arjun")] == ["pending"]


async def test_a_questions_button_leads_to_the_card(chat):
    question = await say(chat, "Helen", "book 16 april off for Sam", "Sam Patel")
    await chat.slack.click(user("Helen"), question, next(label for label in question.buttons if "Rivera" in label))
    card = await chat.slack.seen(user("Helen"), "Here is what I'll do")
    await chat.press("Helen", card, "Confirm", "Done")
    assert "2027-04-16" in [row[1] for row in await chat.leave("Sam Rivera")]


async def test_a_suggestions_form_keeps_its_entries_and_shows_a_refusal_in_place(chat):
    reply = await say(chat, "Tom", "I could really do with a break, some vacation maybe", "one of these")
    await chat.slack.click(user("Tom"), reply, "Book leave")
    form = await chat.slack.until(lambda: chat.slack.modal(user("Tom")))
    refused = await chat.slack.submit(user("Tom"), {"start": "2027-03-13"})
    assert "13 Mar" in str(refused["errors"])
    assert chat.slack.modal(user("Tom")) is form
    await chat.slack.submit(user("Tom"), {"start": "2027-03-16"})
    await chat.press("Tom", await chat.slack.seen(user("Tom"), "Here is what I'll do"), "Confirm", "Done")
    assert [row[1] for row in await chat.leave("Tom")] == ["2027-03-16"]


async def test_home_shows_what_its_button_did(chat):
    await chat.slack.open_home(user("Priya"))
    home = await chat.slack.until(lambda: chat.slack.home(user("Priya")))
    await chat.slack.click(user("Priya"), home, "Reject")
    await chat.slack.until(lambda: chat.slack.modal(user("Priya")))
    assert [row[-1] for row in await chat.leave("Arjun")] == ["pending"]
    await chat.slack.submit(user("Priya"), {"reason": "release week"})
    await chat.slack.seen(user("Arjun"), "release week")
    await chat.slack.until(lambda: "release week" in chat.slack.home(user("Priya")).plain)


async def test_help_suits_the_role(chat):
    helps = {name: (await say(chat, name, "help", "")).plain for name in ("Liam", "Priya", "Helen")}
    assert len(set(helps.values())) == 3
