"""Automations and channel posts through the whole server."""

import pytest

from bot.automations import store
from bot.demo.example import GENERAL
from bot.demo.standin import Channel
from tests.support.company import user
from tests.support.site import until


@pytest.fixture
def model():
    return None


async def ask(live, name, text, expect):
    return await live.slack.seen(user(name), expect, after=await live.slack.say(user(name), text))


async def make(live, name, text):
    await live.press(name, await ask(live, name, text, "Here is what I'll do"), "Confirm", "Done.")


async def test_it_runs_on_time_after_a_restart_and_home_manages_it(live):
    slack = live.slack
    priya = user("Priya")
    await make(live, "Priya", "Every Friday at 4pm send me who's out next week")
    await live.restart()
    live.travel("2027-03-12T16:00")
    assert "Sam Rivera" in (await slack.seen(priya, "*Automation “who is out”.*")).plain

    async def press_on_home(label, expect):
        await slack.click(priya, slack.home(priya), label)
        await slack.until(lambda: expect in slack.home(priya).plain)

    await slack.open_home(priya)
    await slack.until(lambda: slack.home(priya) and "Last run Fri 12 Mar 16:00: result sent" in slack.home(priya).plain)
    await press_on_home("Pause", "Paused.")
    await press_on_home("Resume", "Next: Fri 19 Mar 16:00")
    await slack.click(priya, slack.home(priya), "Change")
    await slack.until(lambda: slack.modal(priya))
    assert "can't read" in (await slack.submit(priya, {"when": "whenever"}))["errors"]["when"]
    await slack.submit(priya, {"when": "every Monday at 8"})
    await slack.until(lambda: "Confirm" in slack.home(priya).buttons)
    await press_on_home("Confirm", "Next: Mon 15 Mar 08:00.")
    await press_on_home("Run now", "Run “who is out” now")
    await slack.until(
        lambda: sum("Away on Mon 15 Mar" in told and "I'll do" not in told for told in live.told("Priya")) == 2
    )
    await press_on_home("Stop", "Stop and delete")
    await press_on_home("Confirm", "There are no automations yet")


async def test_a_deactivated_owners_automations_stop(live):
    await make(live, "Liam", "every day at 2pm remind Tom to water the plants")
    live.slack.users[user("Liam")].deleted = True
    await live.restart()
    live.travel("2027-03-10T14:00")

    async def stopped():
        return (await store.where(live.app.database.session()))[0].paused

    assert await until(stopped, 10) == "left" and live.told("Tom") == []


async def test_a_post_is_worded_for_everyone_and_stops_once_the_channel_is_shared(live):
    live.slack.scopes.add("channels:read")
    await make(live, "Priya", "every day at 2pm post Liam's bookings in <#C0GENERAL|general>")
    live.travel("2027-03-10T14:00")
    post = await live.slack.seen(GENERAL, "From Priya Raman")
    assert "22 Mar" in post.plain and "annual" not in post.plain
    live.slack.channels[GENERAL].is_ext_shared = True
    live.travel("2027-03-11T14:00")
    await live.slack.seen(user("Priya"), "shared with another company")
    assert live.slack.messages(GENERAL) == [post]


async def test_which_channels_take_a_post(live):
    await ask(live, "Liam", 'post "Hello" in #general', "adds the scope channels:read")
    live.slack.scopes |= {"channels:read", "groups:read"}
    live.slack.channels["C0BOARD"] = Channel("C0BOARD", "board", members=[user("Priya")])
    live.slack.channels["C0AWAY"] = Channel("C0AWAY", "random", has_bot=False)
    for channel in ("#board", "#random", "<#C0AWAY>", "#nowhere"):
        await ask(live, "Liam", f'post "Hello" in {channel}', "I am not in a channel called")
    await make(live, "Priya", 'post "Hello &lt;!channel&gt;" in #board')
    assert "Hello <!channel>" in (await live.slack.seen("C0BOARD", "Hello")).plain


@pytest.mark.parametrize("shared", [False, True])
async def test_the_morning_post_is_made_once_in_the_channels_zone(open_live, shared):
    live = await open_live(morning_posts=[{"channel": GENERAL, "at": "08:45", "timezone": "Asia/Kolkata"}])
    live.slack.scopes.add("channels:read")
    live.slack.channels[GENERAL].is_ext_shared = shared
    live.settings["now"] = live.app.now().replace(day=11, hour=3, minute=15)
    await live.restart()

    async def outcome():
        return (await store.where(live.app.database.session()))[0].last_outcome

    assert await until(outcome, 10) == ("failed" if shared else "done")
    await live.restart()
    await live.settled()
    posts = [message.plain for message in live.slack.messages(GENERAL)]
    seen = [("Thu 11 Mar:" in post, "Farah" in post, "sick" in post) for post in posts]
    assert seen == ([] if shared else [(True, True, False)])
