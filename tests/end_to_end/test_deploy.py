import asyncio
import json
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from bot.demo import example
from bot.jobs import queues
from bot.jobs.stored import find_jobs
from bot.settings import load
from bot.surfaces.slack.manifest import MANIFEST, SCOPES
from tests.bot.test_settings import MARK, ROOT, configure, start  # noqa: F401
from tests.support.company import MAIN_PLAN, Live, user

SOCKET = json.loads((ROOT / "deploy/slack-socket.json").read_text())
HTTP = json.loads((ROOT / "deploy/slack-http.json").read_text())
GRANTED = SOCKET["oauth_config"]["scopes"]["bot"]
OPTIONAL = "for posts in channels, or files"
NEEDS = {
    "auth.test": None,
    "apps.connections.open": None,
    "views.open": None,
    "views.publish": None,
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "conversations.open": "im:write",
    "conversations.history": "im:history",
    "conversations.replies": "im:history",
    "conversations.info": OPTIONAL,
    "conversations.members": OPTIONAL,
    "users.conversations": OPTIONAL,
    "files.upload.v2": OPTIONAL,
    "users.info": "users:read",
    "users.list": "users:read",
    "users.lookupByEmail": "users:read.email",
}
EVENTS = {"app_home_opened": None, "app_mention": "app_mentions:read", "message.im": "im:history"}


def test_the_scopes_are_exactly_what_the_code_needs():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "bot").rglob("*.py") if "demo" not in path.parts[-3:])
    families = "agents|apps|assistant|auth|chat|conversations|files|reactions|team|usergroups|users|views"
    called = set(re.findall(rf'"((?:{families})\.[\w.]+)"', source))
    assert called - {"chat.post", "chat.send", "chat.spreadsheet"} == set(NEEDS)  # Those are functions of plans.
    assert SOCKET["settings"]["event_subscriptions"]["bot_events"] == list(EVENTS)
    assert set(GRANTED) == set(SCOPES) == {*NEEDS.values(), *EVENTS.values(), "commands"} - {None, OPTIONAL}


def test_the_package_holds_the_manifest_that_admins_paste():
    assert MANIFEST == SOCKET


def test_the_manifests_differ_only_in_transport():
    urls = []

    def without_urls(fields):
        urls.extend(fields.pop(name) for name in ("url", "request_url") if name in fields)
        return fields

    http = json.loads(json.dumps(HTTP), object_hook=without_urls)
    assert urls == ["https://deskhand.example.com/slack/events"] * 3
    assert not http["settings"]["socket_mode_enabled"]
    assert http | {"settings": http["settings"] | {"socket_mode_enabled": True}} == SOCKET


async def test_the_bot_works_with_only_those_scopes(stack, tmp_path, mailbox, model):
    slack = await stack.enter_async_context(example.workspace())
    assert slack.scopes == set(GRANTED)
    live = await stack.enter_async_context(Live(slack, "socket", tmp_path, mailbox, model, {}))
    card = await live.ask("Priya", f"<@{slack.bot_user_id}> team off, tell HR", MAIN_PLAN, channel=example.GENERAL)
    await live.press("Priya", card, "Confirm", "✓ Email")
    await slack.seen(user("Liam"), "booked you")


@pytest.mark.parametrize("uncommented", [False, True])
def test_the_example_settings_load(configure, uncommented):  # noqa: F811
    for source, target in (("example.env", ".env"), ("example.toml", "deskhand.toml")):
        text = (ROOT / "deploy" / source).read_text()
        Path(target).write_text(re.sub(r"(?m)^#(?! )", "", text) if uncommented else text)
    shutil.copytree(example.HANDBOOK, "handbook")
    chosen = load()
    assert {bool(part) for part in (chosen.model, chosen.morning_posts, chosen.servers())} == {uncommented}
    shutil.copy(ROOT / "deploy/kubernetes/settings.toml", "deskhand.toml")
    assert load().keep_text_days == 30


async def test_sigterm_lets_the_work_in_hand_finish_and_logs_hold_no_text(stack, office, model, tmp_path):
    slack = await stack.enter_async_context(example.workspace())
    asked = asyncio.Event()
    given = {"SLACK_BOT_TOKEN": slack.bot_token, "SLACK_APP_TOKEN": slack.app_token, "OPENAI_BASE_URL": model.url}
    given |= {"DESKHAND_SLACK_API_URL": slack.api_url, "DESKHAND_MODEL": "m", "DESKHAND_LOG_LEVEL": "debug"}
    given |= {"DESKHAND_DATA_DIR": str(office.app.settings.data_dir), "DESKHAND_PORT": "0"}
    server = await start(tmp_path, "serve", DESKHAND_PLANNER__PHRASEBOOK="0", **given)
    stack.callback(lambda: server.returncode is None and server.kill())
    lines = []
    while not lines or lines[-1]["event"] != "ready":
        lines.append(json.loads(await server.stdout.readline()))
    await slack.connected()
    model.delay = 1
    model.replies = [lambda _: asked.set() or "leave.balance()"]
    said = await slack.say(user("Liam"), f"my balance, {MARK}")
    await asked.wait()
    server.terminate()
    lines += map(json.loads, (await server.communicate())[0].splitlines())
    assert server.returncode == 0
    assert "days left" in slack.messages(said.channel)[-1].plain
    assert [line["run"] for line in lines if line["event"] == "run"] == [f"{said.channel}:{said.ts}"]
    assert not any(secret in str(lines) for secret in (MARK, slack.bot_token, slack.app_token))


async def test_finished_workflows_are_purged(open_live, database_url, monkeypatch):
    async def kept():
        await live.server.jobs.handle("upkeep", {"kind": "upkeep"})
        return bool(await find_jobs(live.app.database, lambda job: MARK in str(job.arguments)))

    live = await open_live(database_url=database_url)
    await live.ask("Liam", MARK, "leave.balance()")
    await live.settled()
    assert await kept()
    monkeypatch.setattr(queues, "_KEPT", timedelta(seconds=-1))
    assert not await kept()
