"""The real Bolt app, queues and outbox, behind the strict stand-in Slack."""

import asyncio
import time

import aiohttp
import pytest
from slack_sdk.signature import SignatureVerifier

from bot.demo.example import GENERAL, MAIN_JOB
from bot.demo.standin import Channel, User
from bot.runs import phrases
from tests.support.company import MAIN_PLAN, email, user

FRIDAY = 'leave.request(people="me", when="friday")'
OUT = "leave.who_is_out()"


def event(name, text, **more):
    return {
        "type": "message",
        "channel_type": "im",
        "user": user(name),
        "text": text,
        "ts": f"{time.time():.6f}",
    } | more


async def request_friday(live):
    """Liam asks and confirms. Gives Priya's notice."""
    card = await live.ask("Liam", "friday off", FRIDAY)
    await live.press("Liam", card, "Confirm", "Done.")
    return await live.slack.seen(user("Priya"), "Liam O'Connor asks for")


async def test_the_main_job(open_live, database_url, mailbox, model):
    await the_main_job(await open_live(database_url=database_url), mailbox, model)


async def test_the_main_job_over_http(open_live, mailbox, model):
    await the_main_job(await open_live("http"), mailbox, model)


async def the_main_job(live, mailbox, model):
    before = await live.leave()
    card = await live.ask("Priya", MAIN_JOB, MAIN_PLAN)
    assert card.buttons == ["Confirm", "Cancel"]
    assert "Zoë Müller doesn't work Mondays" in card.plain
    assert "1 model call, 850 tokens, $0.0004" in card.plain

    await live.slack.click(user("Liam"), card, "Confirm")
    await live.slack.seen(user("Liam"), "Only the person who asked")
    assert (await live.leave(), mailbox.mails, card.buttons) == (before, [], ["Confirm", "Cancel"])

    await asyncio.gather(*(live.slack.click(user("Priya"), card, "Confirm") for _ in range(2)))
    await live.settled()
    booked = sorted(email(name) for name in ("Liam", "José", "Arjun", "Sam Patel", "Kavya"))
    added = sorted({*await live.leave()} - {*before})
    assert added == [(address, "annual", "2027-03-15", "2027-03-15", "full", "approved") for address in booked]
    assert len(await live.leave()) == len(before) + 5
    assert ("Done." in card.plain, card.buttons, len(model.requests)) == (True, [], 1), card.plain
    (mail,) = mailbox.mails
    assert (mail.recipients, mail.message["Reply-To"].addresses[0].addr_spec) == ([email("Helen")], email("Priya"))
    assert mail.message.get_content().replace("\r", "").strip() in card.plain


async def test_approve_works_after_a_restart_and_the_asker_is_told_once(both):
    notice = await request_friday(both)
    assert "20 days left" in notice.plain
    assert "Sam Patel (Fri 12 Mar (afternoon))" in notice.plain
    await both.restart()
    await asyncio.gather(*(both.slack.click(user("Priya"), notice, "Approve") for _ in range(2)))
    await both.settled()
    assert ("annual", "2027-03-12", "2027-03-12", "full", "approved") in await both.leave("Liam")
    assert sum("Priya Raman approved" in text for text in both.told("Liam")) == 1
    assert sum("already approved" in text for text in both.told("Priya")) == 1
    assert (notice.buttons, "Approved by Priya Raman" in notice.plain) == ([], True)


async def test_reject_with_a_reason(live):
    await live.press("Priya", await request_friday(live), "Reject", "Rejected by", reason="release <!channel> week")
    assert "Reason: release <!channel> week" in (await live.slack.seen(user("Liam"), "rejected your")).plain
    assert (await live.balance("Liam")).left == 21


async def test_approve_by_someone_else_changes_nothing_and_says_why(live):
    notice = await request_friday(live)
    await live.slack.click(user("Marcus"), notice, "Approve")
    await live.slack.seen(user("Marcus"), "goes to Priya Raman")
    assert (await live.leave("Liam"))[0][-1] == "pending"
    assert notice.buttons == ["Approve", "Reject"]


async def test_cancel_and_a_later_card_both_end_a_card(live):
    before = await live.leave()
    first = await live.ask("Liam", "friday off", FRIDAY)
    second = await live.ask("Liam", "sorry, thursday", FRIDAY.replace("friday", "thursday"))
    await live.slack.until(lambda: "Replaced" in first.plain)
    await live.press("Liam", second, "Cancel", "Cancelled. Nothing was changed.")
    for card in (first, second):
        await live.slack.click(user("Liam"), card, "Confirm")
    await live.settled()
    assert await live.leave() == before
    assert sum("already been confirmed, cancelled or replaced" in text for text in live.told("Liam")) == 2


async def test_a_typed_yes_confirms_but_not_one_sent_before_the_card(live, model):
    model.replies, model.delay = [FRIDAY], 0.5
    await live.slack.say(user("Liam"), "friday off")
    await live.slack.say(user("Liam"), "yes")
    await live.slack.seen(user("Liam"), phrases.press_confirm())
    assert len(await live.leave("Liam")) == 1
    await live.ask("Liam", "Yes please!", expect="Done.")
    assert len(await live.leave("Liam")) == 2


@pytest.mark.parametrize(
    ("between", "word", "confirms"),
    [(None, "ok", True), (OUT, "yes", True), (OUT, "ok", False)],
    ids=["ok at once", "yes after a look-up", "ok to a look-up"],
)
async def test_a_typed_answer_confirms_only_a_card_that_it_must_be_about(office, between, word, confirms):
    for plan in filter(None, [FRIDAY, between]):
        await office.run("Tom", plan, yes=False)
    answer = await office.ask("Tom", word)
    assert (bool(await office.leave("Tom")), phrases.press_confirm() in answer.reply) == (confirms, not confirms)


async def test_a_yes_after_a_refused_correction_confirms_nothing(office):
    for plan in (FRIDAY, FRIDAY.replace("friday", "26 march")):
        await office.run("Tom", plan, yes=False)
    assert "Nothing is waiting for a yes" in (await office.ask("Tom", "yes")).reply
    assert await office.leave("Tom") == []


async def test_channel_chat_and_a_second_yes_confirm_nothing(live):
    live.slack.scopes.add("channels:history")
    older = await live.ask("Tom", "thursday off", FRIDAY.replace("friday", "thursday"))
    await live.ask("Tom", f"<@{live.slack.bot_user_id}> friday off", FRIDAY, channel=GENERAL)
    await live.ask(
        "Tom", "sure", expect=phrases.press_confirm(), channel=GENERAL, thread_ts=live.slack.messages(GENERAL)[0].ts
    )
    await live.ask("Tom", "yes", expect="Done.")
    await live.ask("Tom", "yes", expect=phrases.press_confirm())
    assert ([row[1] for row in await live.leave("Tom")], older.buttons) == (["2027-03-12"], ["Confirm", "Cancel"])


async def test_a_card_expires_after_a_day(live):
    card = await live.ask("Liam", "friday off", FRIDAY)
    live.travel("2027-03-11T13:30")
    await live.press("Liam", card, "Confirm", "Expired")
    assert len(await live.leave("Liam")) == 1


async def test_a_changed_effect_gets_a_new_card(live, mailbox):
    card = await live.ask("Priya", MAIN_JOB, MAIN_PLAN)
    await live.press("Liam", await live.ask("Liam", "monday", FRIDAY.replace("friday", "monday")), "Confirm", "Done.")
    await live.press("Priya", card, "Confirm", "replaced")
    again = await live.slack.seen(user("Priya"), "Things have changed")
    assert ("Liam O'Connor already has leave" in again.plain, mailbox.mails) == (True, [])
    await live.press("Priya", again, "Confirm", "Done.")
    assert len(mailbox.mails) == 1


async def test_a_working_status_becomes_the_reply(live, model):
    model.replies, model.delay = [OUT], 0.8
    await live.slack.say(user("Liam"), "who is out")
    status = await live.slack.seen(user("Liam"), phrases.working())
    await live.slack.until(lambda: "Chloé" in status.plain)
    assert len(live.told("Liam")) == 1


async def test_a_mention_delivered_as_two_events_is_one_run_answered_in_its_thread(both, model):
    both.slack.scopes.add("channels:history")
    model.default = OUT
    asked = await both.slack.say(user("Liam"), f"<@{both.slack.bot_user_id}> who is out", GENERAL)
    answer = await both.slack.seen(GENERAL, "Chloé")
    await both.settled()
    assert (answer.thread_ts, len(model.requests), both.told("Liam")) == (asked.ts, 1, [])
    assert model.requests[0]["messages"][-1]["content"] == "who is out"

    await both.slack.say(user("Tom"), "lunch?", GENERAL, asked.ts)
    await both.slack.say(user("Liam"), f"<@{user('Tom')}> yes, at one", GENERAL, asked.ts)
    await both.slack.say(user("Liam"), "and friday?", GENERAL, asked.ts)
    await both.settled()
    assert len(model.requests) == 2
    assert [m["content"] for m in model.requests[1]["messages"][-3:-1]] == ["who is out", OUT]


@pytest.mark.parametrize(("plan", "shared"), [("leave.balance()", False), (FRIDAY, False), (OUT, True)])
async def test_a_channel_gets_only_a_pointer_to_what_is_private(live, plan, shared):
    live.slack.channels[GENERAL] = Channel(GENERAL, "general", is_ext_shared=shared)
    await live.ask("Liam", f"<@{live.slack.bot_user_id}> please", plan, channel=GENERAL)
    await live.settled()
    assert [m.plain.splitlines()[0] for m in live.slack.messages(GENERAL)[1:]] == [phrases.pointer()]


async def test_a_question_asked_from_a_channel_is_answered_in_direct_messages(live, model):
    plan = 'leave.request(people="sam", when="23 april")'
    question = await live.ask("Helen", f"<@{live.slack.bot_user_id}> book sam off", plan, channel=GENERAL)
    assert "Sam Patel or Sam Rivera?" in question.plain
    await live.ask("Helen", "patel", plan.replace("sam", "sam patel"), thread_ts=question.ts)
    assert "Sam Patel or Sam Rivera?" in model.requests[1]["messages"][-1]["content"]
    await live.ask("Helen", "yes", expect="Done.", thread_ts=question.ts)


async def test_one_event_resent_three_times_is_one_run(both, model):
    model.default = OUT
    resent = event("Liam", "who is out", channel=both.slack.dm(user("Liam")))
    for retry in (1, 2, 3):
        await both.slack.deliver_event(resent, "Ev1", retry)
    await both.settled()
    assert (len(model.requests), len(both.told("Liam"))) == (1, 1)


async def test_edits_and_other_bots_are_ignored(both, model):
    dm = both.slack.dm(user("Liam"))
    inner = event("Liam", "see https://example.com")
    await both.slack.deliver_event({"type": "message", "subtype": "message_changed", "channel": dm, "message": inner})
    await both.slack.deliver_event(event("Liam", "who is out", channel=dm, bot_id="B0OTHER"))
    await both.slack.deliver_event({"type": "reaction_added", "user": user("Liam")})
    await both.settled()
    assert (model.requests, both.told("Liam")) == ([], [])


@pytest.mark.parametrize("subtype", ["thread_broadcast", "file_share"])
async def test_a_message_with_a_subtype_is_a_message(live, subtype):
    assert "Chloé" in (await live.ask("Liam", "who is out", OUT, subtype=subtype)).plain


async def test_the_model_reads_what_the_person_typed(live, model):
    await live.ask(
        "Liam", "email <mailto:a@example.com|a@example.com> R&amp;D &lt;3 <@U0EXAMPLE10|kavya> <tel:45|4/5>", OUT
    )
    assert model.requests[0]["messages"][-1]["content"] == "email a@example.com R&D <3 <@U0EXAMPLE10> 4/5"


@pytest.mark.parametrize("text", ["x" * 3042, " ".join(f"<w{n}&é>" for n in range(1400))], ids=["3042", "markup"])
async def test_a_long_answer_is_split_with_nothing_lost(live, text):
    await live.ask("Liam", "talk", f"say({text!r})")
    await live.settled()
    assert "".join("".join(live.told("Liam")).split()).startswith("".join(text.split()))


async def test_the_outbox_honours_retry_after(live):
    live.slack.rate_limit("chat.postMessage", times=1, retry_after=1)
    await live.ask("Liam", "who is out", OUT)
    await live.settled()
    assert len(live.told("Liam")) == 1
    assert [call.method for call in live.slack.calls].count("chat.postMessage") == 2


async def test_a_post_whose_answer_was_lost_is_not_posted_again(live, monkeypatch):
    client = live.api.client
    post = client.chat_postMessage

    async def lost(**arguments):
        monkeypatch.undo()
        await post(**arguments)
        raise aiohttp.ServerDisconnectedError

    monkeypatch.setattr(client, "chat_postMessage", lost)
    await live.ask("Liam", "who is out", OUT)
    await live.settled()
    assert len(live.told("Liam")) == 1


async def test_the_slash_command(both, model):
    assert "friday off please" in (await both.slack.command(user("Liam"), "help", GENERAL)).plain
    model.replies = [FRIDAY]
    await both.slack.command(user("Liam"), "friday off", GENERAL)
    assert (await both.slack.seen(user("Liam"), "Fri 12 Mar")).buttons == ["Confirm", "Cancel"]
    await both.slack.command(user("Liam"), "usage")
    assert "1 request, 0% with no model" in (await both.slack.seen(user("Liam"), "Your usage")).plain


async def test_context_lives_in_a_real_redis_across_a_restart(open_live, redis_url, model):
    live = await open_live(redis_url=redis_url)
    await live.ask("Liam", "who is out tomorrow", OUT)
    await live.restart()
    await live.ask("Liam", "and friday?", OUT)
    await live.ask("Tom", "and friday?", OUT)
    assert ["who is out tomorrow" in str(request) for request in model.requests] == [True, True, False]


@pytest.mark.parametrize(
    "account",
    [
        {"email": "new@example.com"},
        {"is_restricted": True},
        {"team_id": "T0OTHER"},
        {"deleted": True},
        {"is_bot": True},
    ],
    ids=["off the roster", "guest", "another company", "deactivated", "bot"],
)
async def test_anyone_else_gets_a_fixed_refusal_before_any_model_call(live, model, account):
    live.slack.users["U0THEM"] = User(**{"id": "U0THEM", "name": "Liam O'Connor", "email": email("Liam")} | account)
    notice = await request_friday(live)
    await live.slack.say("U0THEM", "who is out")
    await live.slack.click("U0THEM", notice, "Approve")
    await live.settled()
    said = {m.plain for m in live.slack.messages(live.slack.dm("U0THEM")) if m.user != "U0THEM"}
    assert (said <= {phrases.stranger()}, len(model.requests), notice.buttons) == (True, 1, ["Approve", "Reject"])


async def test_a_leaver_gets_nothing(live, model):
    card = await live.ask("Helen", "he left", 'hr.mark_leaver("Liam", "yesterday")')
    await live.press("Helen", card, "Confirm", "Done.")
    await live.ask("Liam", "who is out", expect=phrases.stranger())
    assert len(model.requests) == 1


async def test_people_are_matched_to_accounts_by_address(live):
    del live.slack.users[user("Tom")]
    live.slack.users["U0NEW"] = User("U0NEW", "T", email("Tom").upper())
    await live.slack.command("U0NEW", "balance")
    await live.slack.seen("U0NEW", "Tom Whitlock: 25 days left")
    assert (await live.person("Tom")).chat_id == "U0NEW"


async def test_bad_signatures_replays_and_huge_bodies_are_refused(open_live, model):
    live = await open_live("http")
    signer = SignatureVerifier(live.slack.signing_secret)

    async def status(body, age=0, signer=signer):
        stamp = str(int(time.time()) - age)
        signed = {"x-slack-signature": signer.generate_signature(timestamp=stamp, body=body)}
        headers = signed | {"x-slack-request-timestamp": stamp, "content-type": "application/json"}
        async with aiohttp.request("POST", f"{live.url}/slack/events", data=body, headers=headers) as response:
            return response.status

    challenge = '{"type": "url_verification", "challenge": "x"}'
    assert await status(challenge) == 200
    assert await status(challenge, signer=SignatureVerifier("wrong")) == 401
    assert await status(challenge, age=600) == 401
    assert await status("{") == 400
    assert await status(" " * 1_040_000 + challenge + " " * 10_000) == 413


async def test_an_oversized_message_is_refused_with_no_model_call(live, model):
    assert "too long" in (await live.ask("Liam", "off " * 9000)).plain
    assert model.requests == []


async def test_the_home_tab_and_its_form_work_with_the_planner_off(open_live, model):
    live = await open_live(planner={"enabled": False})
    slack = live.slack

    async def home(name, text):
        await slack.open_home(user(name))
        return await slack.until(lambda: (view := slack.home(user(name))) and text in view.plain and view)

    assert "switched off" in (await live.ask("Liam", "friday off")).plain
    view = await home("Liam", "21 days left")
    assert ("Chloé" in view.plain, "migraine" in view.plain, "Usage" in view.plain) == (True, False, False)
    await slack.click(user("Liam"), view, "Request leave")
    assert (await slack.submit(user("Liam"), {"start": "2027-06-08", "end": "2027-06-07"}))["errors"].keys() == {"end"}
    await slack.submit(user("Liam"), {"start": "2027-06-08", "part": "pm", "reason": "dentist"})
    await slack.seen(user("Liam"), "Tue 8 Jun (afternoon)")

    await slack.click(user("Priya"), await home("Priya", "Tue 8 Jun"), "Approve", nth=1)
    await slack.seen(user("Liam"), "Priya Raman approved")
    await slack.click(user("Liam"), await home("Liam", ", 0 pending"), "Cancel leave", nth=1)
    await live.press("Liam", await slack.seen(user("Liam"), "Here is what I'll do"), "Confirm", "Done.")
    assert await live.leave("Liam", ["cancelled"]) == [("annual", "2027-06-08", "2027-06-08", "pm", "cancelled")]
    assert "100% with no model" in (await home("Tom", "Usage")).plain
    assert model.requests == []


async def test_health_checks_and_the_calendar_feed(open_live):
    live = await open_live(public_url="https://deskhand.example.com")

    async def get(path):
        async with aiohttp.request("GET", live.url + path) as response:
            return response.status, await response.text()

    assert [await get(path) for path in ("/healthz", "/readyz")] == [(200, "ok")] * 2
    await live.press("Tom", await live.ask("Tom", "calendar", "leave.calendar_link()"), "Confirm", "Done.")
    path = "/calendar/" + (await live.slack.seen(user("Tom"), ".ics")).plain.rpartition("/")[2]
    status, feed = await get(path)
    assert (status, "José Álvarez: away" in feed, "sick" in feed, "migraine" in feed) == (200, True, False, False)
    await live.press("Tom", await live.ask("Tom", "stop", "leave.calendar_link(revoke=True)"), "Confirm", "Done.")
    assert (await get(path))[0] == 404


async def test_a_greeting_needs_no_model(live, model):
    assert "friday off please" in (await live.ask("Liam", "Hello!")).plain
    assert model.requests == []
