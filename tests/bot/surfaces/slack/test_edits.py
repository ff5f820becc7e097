"""Editing or deleting a message never leaves a card for the old words."""

import asyncio
import time
from dataclasses import replace

import pytest

from bot.demo.example import GENERAL
from bot.runs.edits import MessageChange, edit_id
from tests.support.company import user
from tests.support.site import until

LIAM = user("Liam")


@pytest.fixture
async def live(open_live):
    return await open_live(planner={"phrasebook": True})


def live_cards(live):
    return [message for message in live.slack.messages(LIAM) if message.buttons]


async def days_in_may(live):
    return [row[1] for row in await live.leave("Liam") if row[1].startswith("2027-05")]


@pytest.mark.parametrize("place", ["direct", "channel", "channel with history"])
async def test_an_edit_replaces_the_card(live, place):
    slack = live.slack
    if place == "channel with history":
        slack.scopes.add("channels:history")
    mention = "" if place == "direct" else f"<@{slack.bot_user_id}> "
    said = await slack.say(LIAM, f"{mention}book 11 May off", None if place == "direct" else GENERAL)
    old = await slack.seen(LIAM, "Tue 11 May")
    await slack.rewrite(said, f"{mention}book 12 May off")
    await slack.seen(LIAM, "Wed 12 May")
    await slack.rewrite(said, f"{mention}book 13 May off")
    new = await slack.seen(LIAM, "Thu 13 May")
    await live.settled()
    assert [message for message in slack.messages(LIAM) if message.buttons] == [new]
    assert "edited your message" in old.plain
    assert sum("13 May" in text for text in live.told("Liam")) == 1

    await slack.click(LIAM, old, "Confirm")
    await live.press("Liam", new, "Confirm", "✓")
    await live.settled()
    assert await days_in_may(live) == ["2027-05-13"]


@pytest.mark.parametrize("text", [None, "book 1 May 2035 off", "yes", "thanks"])
async def test_the_card_ends_though_the_new_words_make_none(live, text):
    said = await live.slack.say(LIAM, "book 11 May off")
    card = await live.slack.seen(LIAM, "Tue 11 May")
    await (live.slack.rewrite(said, text) if text else live.slack.take_back(said))
    await live.settled()
    assert (card.buttons, "Withdrawn" in card.plain, await days_in_may(live)) == ([], True, [])


async def test_an_edit_after_confirm_books_nothing_more(live):
    said = await live.slack.say(LIAM, "book 11 May off")
    await live.press("Liam", await live.slack.seen(LIAM, "Tue 11 May"), "Confirm", "✓")
    await live.slack.rewrite(said, "book 12 May off")
    assert not (await live.slack.seen(LIAM, "already acted on that message")).buttons
    assert await days_in_may(live) == ["2027-05-11"]


async def test_a_card_that_came_of_a_question_ends_with_the_edit(live):
    helen = user("Helen")
    said = await live.slack.say(helen, "book Sam off 11 May")
    await live.slack.seen(helen, "Sam Patel or Sam Rivera")
    card = await live.ask("Helen", "patel", expect="Tue 11 May")
    await live.slack.rewrite(said, "book Sam off 12 May")
    await live.settled()
    assert (card.buttons, "Sam Patel or Sam Rivera" in live.told("Helen")[-1]) == ([], True)


async def test_mending_a_question_leaves_another_card_alone(live):
    said = await live.slack.say(LIAM, "who's out today?")
    card = await live.ask("Liam", "book 11 May off", expect="Tue 11 May")
    await live.slack.rewrite(said, "who's out tomorrow?")
    await live.slack.seen(LIAM, "Away on Thu 11 Mar")
    assert card.buttons == ["Confirm", "Cancel"]


async def test_a_change_that_keeps_the_words_is_ignored(live):
    said = await live.slack.say(LIAM, "book 11 May off")
    card = await live.slack.seen(LIAM, "Tue 11 May")
    await live.slack.rewrite(said, "book 11 May off")
    await live.settled()
    assert (card.buttons, len(live.told("Liam"))) == (["Confirm", "Cancel"], 1)


@pytest.mark.parametrize("text", [None, "book 12 May off"], ids=["deleted", "edited"])
async def test_the_card_is_withdrawn_while_the_change_waits_behind_a_slow_request(live, model, text):
    said = await live.slack.say(LIAM, "book 11 May off")
    card = await live.slack.seen(LIAM, "Tue 11 May")
    release = asyncio.Event()

    async def slowly(request):
        await release.wait()
        return "leave.balance()"

    model.replies.append(slowly)
    await live.slack.say(LIAM, "kindly total up whatever remains")
    await until(lambda: model.requests)
    try:
        await (live.slack.rewrite(said, text) if text else live.slack.take_back(said))
        await live.slack.until(lambda: "Withdrawn" in card.plain)
        await live.slack.click(LIAM, card, "Confirm")
        await live.slack.seen(LIAM, "already been confirmed, cancelled or replaced")
    finally:
        release.set()
    await live.settled()
    assert await days_in_may(live) == []
    assert ["12 May" in card.plain for card in live_cards(live)] == ([True] if text else [])


async def test_a_withdrawal_that_comes_late_leaves_the_cards_of_later_edits(office, model):
    model.replies = [f"leave.request('me', '{day} May')" for day in (11, 12, 13)]
    desk = office.app.desk
    written = await office.request("Liam")
    await desk.message(written, "11 May")
    edits = [replace(written, id=edit_id(written.id, key), received=time.time()) for key in ("1", "2")]
    changes = [MessageChange(written.id, text) for text in ("12 May", "13 May")]
    for request, change in zip(edits, changes, strict=True):
        await desk.message_changed(request, change)
    await desk.withdraw_at_once(edits[0], changes[0])
    assert (await office.ask("Liam", "yes")).outcome == "done"
    assert await days_in_may(office) == ["2027-05-13"]


@pytest.mark.parametrize("in_channel", [False, True])
async def test_an_edit_of_emoji_or_formatting_does_nothing(live, in_channel):
    """In a channel that the bot may not read, Slack does not say what the words were before."""
    mention = f"<@{live.slack.bot_user_id}> " if in_channel else ""
    said = await live.slack.say(LIAM, f"{mention}book 11 May off", GENERAL if in_channel else None)
    await live.press("Liam", await live.slack.seen(LIAM, "Tue 11 May"), "Cancel", "Cancelled")
    newer = await live.ask("Liam", "book 20 May off", expect="Thu 20 May")
    await live.settled()
    before = live.told("Liam")
    await live.slack.rewrite(said, f"{mention}book *11 May* :palm_tree: off :pray:")
    await live.settled()
    assert (live.told("Liam"), live_cards(live)) == (before, [newer])


async def test_words_that_are_struck_out_and_put_back_get_a_card_again(live):
    mention = f"<@{live.slack.bot_user_id}>"
    said = await live.slack.say(LIAM, f"{mention} book 11 May off", GENERAL)
    await live.slack.seen(LIAM, "Tue 11 May")
    for words, cards in (("~book 11 May off~", 0), ("book 11 May off", 1)):
        await live.slack.rewrite(said, f"{mention} {words}")
        await live.settled()
        assert len(live_cards(live)) == cards


async def test_a_mention_added_by_an_edit_is_answered(live):
    live.slack.scopes.add("channels:history")
    said = await live.slack.say(LIAM, "book 11 May off", GENERAL)
    await live.slack.rewrite(said, f"<@{live.slack.bot_user_id}> book 11 May off")
    assert (await live.slack.seen(LIAM, "Tue 11 May")).buttons == ["Confirm", "Cancel"]


@pytest.mark.parametrize("text", [None, "book 12 May off"], ids=["deleted", "edited"])
async def test_a_newer_requests_card_is_not_said_to_have_been_changed(live, text):
    said = await live.slack.say(LIAM, "book 11 May off")
    await live.slack.seen(LIAM, "Tue 11 May")
    newer = await live.ask("Liam", "book 20 May off", expect="Thu 20 May")
    await (live.slack.rewrite(said, text) if text else live.slack.take_back(said))
    await live.settled()
    assert "Withdrawn" not in newer.plain
    assert ("Replaced by a newer card" in newer.plain, bool(newer.buttons)) == (bool(text), not text)


@pytest.mark.parametrize("text", ["~book 11 May off~", ":shrug:", ":pray:"])
async def test_an_edit_to_nothing_only_withdraws(live, text):
    said = await live.slack.say(LIAM, "book 11 May off")
    card = await live.slack.seen(LIAM, "Tue 11 May")
    await live.slack.rewrite(said, text)
    await live.settled()
    assert ("Withdrawn" in card.plain, len(live.told("Liam"))) == (True, 1)


@pytest.mark.parametrize("emoji", [":partyparrot:", ":-1:"])
async def test_a_lone_emoji_is_told_to_press_confirm(live, emoji):
    card = await live.ask("Liam", "book 11 May off", expect="Tue 11 May")
    await live.ask("Liam", emoji, expect="press its Confirm button")
    assert card.buttons == ["Confirm", "Cancel"]
    await live.ask("Liam", "yes", expect="Done.")
    assert await days_in_may(live) == ["2027-05-11"]
