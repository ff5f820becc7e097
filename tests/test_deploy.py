import json
import re
import shutil
from pathlib import Path

import pytest

from bot.demo import example
from bot.ops.checks import SCOPES
from bot.settings import load
from tests.support import MAIN_PLAN, Live, user
from tests.test_settings import ROOT, configure  # noqa: F401

SOCKET, HTTP = (json.loads((ROOT / f"deploy/slack-{name}.json").read_text()) for name in ("socket", "http"))
GRANTED = SOCKET["oauth_config"]["scopes"]["bot"]
OPTIONAL = "for morning posts"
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
    "users.info": "users:read",
    "users.list": "users:read",
    "users.lookupByEmail": "users:read.email",
}
EVENTS = {"app_home_opened": None, "app_mention": "app_mentions:read", "message.im": "im:history"}


def test_the_scopes_are_exactly_what_the_code_needs():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "bot").rglob("*.py") if "demo" not in path.parts[-3:])
    families = "agents|apps|assistant|auth|chat|conversations|files|reactions|team|usergroups|users|views"
    called = set(re.findall(rf'"((?:{families})\.[\w.]+)"', source))
    assert called == set(NEEDS)
    assert SOCKET["settings"]["event_subscriptions"]["bot_events"] == list(EVENTS)
    assert set(GRANTED) == set(SCOPES) == {*NEEDS.values(), *EVENTS.values(), "commands"} - {None, OPTIONAL}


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
    slack.scopes = set(GRANTED)
    live = await stack.enter_async_context(Live(slack, "socket", tmp_path, mailbox, model, {}))
    card = await live.ask("Priya", f"<@{slack.bot_user_id}> team off, tell HR", MAIN_PLAN, channel=example.GENERAL)
    await live.press("Priya", card, "Confirm", "✓ Email")
    await slack.seen(user("Liam"), "booked you")


@pytest.mark.parametrize("uncommented", [False, True])
def test_the_example_settings_load(configure, uncommented):  # noqa: F811
    for source, target in (("example.env", ".env"), ("example.toml", "deskhand.toml")):
        text = (ROOT / "deploy" / source).read_text()
        Path(target).write_text(re.sub(r"(?m)^#(?! )", "", text) if uncommented else text)
    chosen = load()
    assert {bool(part) for part in (chosen.model, chosen.morning_posts, chosen.servers())} == {uncommented}
    shutil.copy(ROOT / "deploy/kubernetes/settings.toml", "deskhand.toml")
    assert load().keep_text_days == 30
