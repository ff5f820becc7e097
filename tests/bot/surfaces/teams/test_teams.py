"""What is particular to Teams: tokens, tenants, limits, the package and the cards."""

import asyncio
import json
import os
import struct
import time
import zipfile

import jsonschema
import pytest

from bot.app import App
from bot.runs.outbox import Address
from bot.runs.replies import Reply, Rows
from bot.settings import BadSetting
from bot.surfaces.teams.package import write_package
from bot.surfaces.teams.tables import teams_users
from planner import Table
from tests.end_to_end.test_both_chats import HOSTILE, in_teams
from tests.support import ROOT
from tests.support.company import email, settings_for, user
from tests.support.erasing import erase
from tests.support.teams.connector import APP_ID, GENERAL, Channel
from tests.support.teams.drawing import NODE_MODULES, can_draw, faults_in_drawing

CARD_SCHEMA = ROOT.parent / "shared" / "data" / "specs" / "adaptive-card-1.5.json"
MANIFEST_SCHEMA = NODE_MODULES / "@microsoft/app-manifest/build/json-schemas/teams/v1.30/MicrosoftTeams.schema.json"


@pytest.fixture
def model():
    return None


@pytest.fixture
async def screen(open_live):
    return await in_teams(await open_live(None, with_teams=True), "Priya", "Liam", "Helen")


async def test_only_its_own_tenants_signed_activities_are_taken(screen):
    teams = screen.chat
    message = teams.activity(user("Kavya"), teams.place(user("Kavya")), type="message", text="sick today")
    tokens = [
        "",
        "not.a.token",
        teams.sign(key="another"),
        teams.sign(aud="another-bot"),
        teams.sign(iss=f"https://login.microsoftonline.com/{message['conversation']['tenantId']}/v2.0"),
        teams.sign(serviceurl="https://elsewhere.example"),
        teams.sign(exp=int(time.time()) - 400),
    ]
    assert [(await teams.deliver(message, token))[0] for token in tokens] == [401] * len(tokens)
    assert (await teams.deliver(message | {"serviceUrl": ""}))[0] == 401
    other_tenant = message["conversation"] | {"tenantId": "another"}
    assert (await teams.deliver(message | {"conversation": other_tenant}))[0] == 403
    assert (await teams.deliver(message | {"conversation": {"id": "a:1"}, "channelData": {}}))[0] == 403
    assert (await teams.deliver([]))[0] == 400
    assert (await teams.deliver(message | {"type": "typing"}))[0] == 200
    known = await screen.live.app.database.session().all(teams_users.select())
    assert f"29:{user('Kavya')}" not in [row.id for row in known]
    # The keys are served on this same loop, so a fetch that blocked it could never have been answered.
    assert teams.key_fetches == 1


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"teams_app_secret": None}, "TEAMS_APP_SECRET"),
        ({"teams_app_secret": " "}, "TEAMS_APP_SECRET"),
        ({"teams_tenant_id": None}, "TEAMS_TENANT_ID"),
        ({"teams_app_id": None}, "TEAMS_APP_ID"),
        ({"teams_standin_url": None}, "DESKHAND_NOW"),
    ],
)
def test_half_a_configuration_is_refused(tmp_path, changes, named):
    whole = {"teams_app_id": "a", "teams_app_secret": "s", "teams_tenant_id": "t"}
    whole["teams_standin_url"] = "http://127.0.0.1:9"
    with pytest.raises(BadSetting, match=named):
        _ = App(settings_for(None, data_dir=tmp_path, **whole | changes)).chats


def test_a_stand_in_has_to_be_on_loopback():
    with pytest.raises(ValueError, match="must be on 127"):
        settings_for(None, teams_standin_url="https://keys.example.com")


async def test_a_resent_message_is_answered_once_and_struck_words_are_left_out(screen):
    struck = [{"contentType": "text/html", "content": "<p>book <s>3 May</s> 4 May off</p>"}]
    said = await screen.chat.say(user("Liam"), "book 3 May 4&nbsp;May off", attachments=struck)
    await screen.chat.deliver(said.activity)
    await screen.live.settled()
    (card,) = [message for message in screen.chat.messages(user("Liam")) if message.ts > said.ts]
    assert "Tue 4 May (1 day)" in card.plain


async def test_sends_keep_to_the_limits_and_outlast_passing_errors(screen):
    teams = screen.chat
    await screen.live.settled()
    teams.failures = [(429, {"Retry-After": "2"}), (502, {}), (412, {})]
    teams.token = "a-newer-token"
    to = Address((await screen.live.person("Liam")).id)
    started = time.monotonic()
    for number in range(10):
        await screen.live.app.outbox.say(f"n{number}", to, Reply.saying(f"Number {number}"))
    await teams.seen(user("Liam"), "Number 0")
    assert time.monotonic() - started >= 2
    await teams.seen(user("Liam"), "Number 9")
    assert [message.plain for message in teams.messages(user("Liam"))][-10:] == [f"Number {n}" for n in range(10)]


async def test_a_long_reply_is_split_and_loses_nothing(screen):
    rows = Rows(text=Table(["Name", "Note"], [(f"row-{number}", "🎉" * 20) for number in range(200)]))
    reply = Reply.saying("ä" * 20_000, footer="The end")
    reply.blocks.append(rows)
    await screen.live.app.outbox.say("long", Address((await screen.live.person("Liam")).id), reply)
    await screen.chat.seen(user("Liam"), "The end", timeout=30)
    everything = "\n".join(message.plain for message in screen.chat.messages(user("Liam")))
    assert everything.count("ä") == 20_000 and everything.count("row-") == 200


@pytest.mark.parametrize("is_announced", [True, False])
async def test_when_the_app_is_removed_messages_go_by_email_and_requests_move_on(screen, mailbox, is_announced):
    teams = screen.chat
    await screen.live.settled()
    if is_announced:
        await teams.install(user("Priya"), action="remove")
    teams.installed.discard(user("Priya"))
    await screen.do("Liam", "book 4 May off")
    await teams.seen(user("Helen"), "Liam O'Connor")
    await screen.live.settled()
    assert email("Priya") in [str(mail.message["To"]) for mail in mailbox.mails]


async def test_a_post_needs_a_member_and_a_channel_that_is_not_shared(screen):
    screen.chat.channels["19:board@thread.tacv2"] = Channel("The Board", "private", [user("Helen")])
    screen.chat.channels["19:guests@thread.tacv2"] = Channel("Partners", "shared")
    await screen.ask("Liam", 'post "Hi" in #the-board', "I am not in a channel")
    await screen.ask("Liam", 'post "Hi" in #partners', "shared with another company")
    await screen.do("Helen", 'post "Hi" in #company-the-board')
    await screen.chat.seen("19:board@thread.tacv2", "Hi")


async def test_the_morning_post_goes_to_a_teams_channel(open_live):
    live = await open_live(None, with_teams=True, morning_posts=[{"channel": GENERAL, "timezone": "UTC"}])
    await in_teams(live, "Priya")
    live.travel("2027-03-11T08:30")
    await live.teams.seen(GENERAL, "Farah")


async def test_erasing_a_person_forgets_their_teams_account(screen):
    await screen.ask("Liam", "my balance")
    await screen.live.settled()
    await erase(screen.live.app, email("Liam"))
    assert user("Liam") not in str(await screen.live.app.database.session().all(teams_users.select()))


@pytest.mark.skipif(not MANIFEST_SCHEMA.exists(), reason="needs npm's @microsoft/app-manifest: see .ci/run")
def test_the_package_passes_microsofts_schema(tmp_path):
    write_package(tmp_path / "app.zip", APP_ID, "https://deskhand.example.com")
    with zipfile.ZipFile(tmp_path / "app.zip") as package:
        schema = jsonschema.Draft4Validator(json.loads(MANIFEST_SCHEMA.read_text()))
        schema.validate(json.loads(package.read("manifest.json")))
        sizes = [struct.unpack(">II", package.read(icon)[16:24]) for icon in ("color.png", "outline.png")]
    assert sizes == [(192, 192), (32, 32)]


@can_draw
async def test_every_kind_of_card_is_valid_and_draws(screen):
    teams = screen.chat
    teams.users[user("Zoë")].locale = "de-DE"
    teams.users[user("José")].locale = "es-MX"
    await screen.do("Priya", "book my team off next Monday, then email HR")
    await asyncio.gather(
        screen.do("Liam", "book 4 May off"),
        screen.ask("Helen", "book sam off on 4 May", "Do you mean"),
        screen.ask("Zoë", "book 4 to 5 May off", "Jahresurlaub"),
        screen.ask("José", "every Friday at 4pm send me who's out next week", "viernes"),
    )
    await screen.ask("Liam", f'message Helen "{HOSTILE}"')
    await screen.ask("Priya", "my team's balances")
    await teams.command(user("Zoë"), "book")
    await teams.submit(user("Zoë"), {"start": "2027-03-13"})
    await teams.open_home(user("Priya"))
    await screen.live.settled()
    cards = list({json.dumps(card): card for card in teams.cards}.values())
    assert await faults_in_drawing(cards, os.environ.get("TEAMS_SCREENSHOT")) == []
    if CARD_SCHEMA.exists():
        schema = jsonschema.Draft6Validator(json.loads(CARD_SCHEMA.read_text("utf-8-sig")))
        for card in cards:
            schema.validate({key: value for key, value in card.items() if key != "msteams"})


async def test_changes_that_carry_the_messages_own_time_each_count(screen):
    teams = screen.chat
    said = await teams.say(user("Liam"), "book 22 June off")
    first = await teams.seen(user("Liam"), "22 Jun", said)
    await teams.deliver(
        said.activity
        | {"type": "messageUpdate", "text": "book 23 June off", "channelData": {"eventType": "editMessage"}}
    )
    second = await teams.seen(user("Liam"), "23 Jun", first)
    await teams.deliver(said.activity | {"type": "messageDelete", "text": ""})
    await teams.until(lambda: not second.buttons)


async def test_someone_without_the_app_is_told_in_the_channel_to_add_it(screen, mailbox):
    teams = screen.chat
    said = await teams.say(user("Kavya"), f"<@{teams.bot_user_id}> book 14 June off", GENERAL)
    await teams.seen(GENERAL, "Please add my app", said)
    assert "Add the app there" in mailbox.mails[0].message.get_content()


@pytest.mark.parametrize("word", ["home", "book"])
async def test_home_is_sent_privately_from_a_channel(screen, word):
    await screen.chat.say(user("Liam"), f"<@{screen.chat.bot_user_id}> {word}", GENERAL)
    await screen.chat.until(lambda: screen.chat.home(user("Liam")))
