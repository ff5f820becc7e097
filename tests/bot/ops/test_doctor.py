import asyncio
import json
import ssl
import sys
import time
from pathlib import Path

import pytest
import sqlalchemy as sa
import trustme
from aiosmtpd.smtp import AuthResult

from bot.demo import example
from bot.demo.mailbox import Mailbox
from bot.demo.standin import Channel
from bot.ledger.tables import charges
from bot.ops.doctor import examine
from bot.runs.outbox import Address
from bot.runs.replies import Reply
from bot.runs.tables import outbox
from skills.core.people.tables import people
from tests.bot.test_settings import MARK, ROOT, configure, deskhand  # noqa: F401
from tests.conftest import free_port
from tests.support.company import email, user

MCP = {"command": sys.executable, "args": [str(ROOT / "tests/data/mcp_server.py")], "env": {"TOKEN": MARK}}


@pytest.fixture
async def slack(stack):
    return await stack.enter_async_context(example.workspace())


@pytest.fixture
def set_up(configure, office, slack):  # noqa: F811
    """A company that works, with no optional part. Sets more variables."""
    configure(SLACK_BOT_TOKEN=slack.bot_token, SLACK_APP_TOKEN=slack.app_token, DESKHAND_SLACK_API_URL=slack.api_url)
    configure(DESKHAND_DATA_DIR=office.app.settings.data_dir, DESKHAND_EMBEDDINGS="none", DESKHAND_PORT=0)
    return configure


async def findings(level, timeout=20):
    found = await examine(timeout)
    texts = {name: " ".join(finding.text for finding in each if finding.level == level) for name, each in found.items()}
    return {name: text for name, text in texts.items() if text}


def posts(*channels, **more):
    return json.dumps([{"channel": channel, "timezone": "UTC", **more} for channel in channels])


async def test_parts_that_are_not_set_up_are_notes(set_up, model):
    assert await findings("fail") == {}
    assert {"Redis", "Model", "Embeddings", "Email", "MCP servers", "Policy"} <= set(await findings("note"))
    assert not model.requests


async def test_everything_set_up(set_up, office, slack, model, mailbox, redis_url):
    def answer(body):
        return {"data": [{"index": 0, "embedding": [1.0, 0.0]}]} if "input" in body else "OK"

    model.default = answer
    slack.scopes |= {"channels:read", "channels:history", "files:read", "files:write"}
    set_up(OPENAI_BASE_URL=model.url, DESKHAND_MODEL="gpt-4.1-mini", DESKHAND_EMBEDDINGS="openai")
    set_up(DESKHAND_SMTP_URL=mailbox.url, DESKHAND_MAIL_FROM="bot@example.com", DESKHAND_REDIS_URL=redis_url)
    set_up(DESKHAND_MCP_SERVERS=json.dumps({"tools": MCP}), DESKHAND_MORNING_POSTS=posts(example.GENERAL, team="Sales"))
    found = await examine()
    with_notes = [name for name, each in found.items() if any(finding.level != "ok" for finding in each)]
    assert with_notes == ["Teams", "Policy"]
    assert "850 tokens, $0.0004" in found["Model"][0].text
    purposes = await office.app.database.session().all(sa.select(charges.c.purpose))
    assert sorted(purposes) == [("doctor",), ("embedding",)]
    assert not mailbox.mails and not [call for call in slack.calls if call.method.startswith("chat.")]


async def test_slack_faults(set_up, slack):
    slack.channels["C0SHARED"] = Channel("C0SHARED", "shared", is_ext_shared=True)
    slack.scopes |= {"channels:read"}
    slack.scopes -= {"commands", "im:write"}
    del slack.users[user("Dana")]
    set_up(
        SLACK_APP_TOKEN="xapp-old", DESKHAND_MORNING_POSTS=posts("C0SHARED", "C0NONE", example.GENERAL, team="Space")
    )
    failed = await findings("fail")
    assert "Add commands and im:write" in failed["Slack"] and "connections:write" in failed["Transport"]
    assert all(words in failed["Morning posts"] for words in ("another company", "channel_not_found", "called Space"))
    assert email("Dana") in (await findings("note"))["Roster"]
    slack.scopes -= {"channels:read"}
    assert "Add channels:read" in (await findings("fail"))["Morning posts"]


@pytest.mark.parametrize(("status", "remedy"), [(401, "OPENAI_API_KEY"), (404, "DESKHAND_MODEL"), (429, "quota")])
async def test_model_faults(set_up, model, status, remedy):
    model.default = status
    set_up(OPENAI_BASE_URL=model.url, DESKHAND_MODEL="our-own")
    assert remedy in (await findings("fail"))["Model"]
    assert "DESKHAND_PRICES" in (await findings("note"))["Model"]


async def test_the_optional_scopes_are_only_notes(set_up, slack):
    assert await findings("fail") == {}
    note = (await findings("note"))["Slack"]
    assert "channels:history" in note
    assert "does not withdraw its card" in note
    slack.scopes.add("channels:history")
    assert "files:write" in (await findings("note"))["Slack"]
    slack.scopes |= {"files:read", "files:write"}
    assert "Slack" not in await findings("note")


async def test_the_email_check_names_the_sender(set_up, mailbox):
    set_up(DESKHAND_SMTP_URL=mailbox.url, DESKHAND_MAIL_FROM="Deskhand <bot@example.com>")
    assert (await findings("ok"))["Email"] == "The mail server accepts mail from bot@example.com. Nothing was sent."


async def test_the_email_check_names_a_sender_that_is_refused(set_up, stack):
    mailbox = await stack.enter_async_context(Mailbox(auth_required=True))
    set_up(DESKHAND_SMTP_URL=mailbox.url, DESKHAND_MAIL_FROM="bot@example.com")
    assert "The sender bot@example.com was refused" in (await findings("fail"))["Email"]


async def test_the_mail_login(set_up, stack, tmp_path):
    authority = trustme.CA()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def authenticator(*arguments):
        return AuthResult(success=arguments[-1].password == b"right", handled=False)

    mailbox = await stack.enter_async_context(Mailbox(tls_context=tls, authenticator=authenticator))
    set_up(SSL_CERT_FILE=tmp_path / "ca.pem", DESKHAND_MAIL_FROM="bot@example.com")
    set_up(DESKHAND_SMTP_URL=mailbox.url.replace("//", "//bot:wrong@"))
    assert "login was refused" in (await findings("fail"))["Email"]
    set_up(DESKHAND_SMTP_URL=mailbox.url.replace("//", "//bot:right@"))
    assert await findings("fail") == {} and not mailbox.mails


async def test_the_roster_and_the_outbox(set_up, office, database_url):
    db = office.app.database.session()
    await db.run(people.update().values(role="employee"))
    await office.app.outbox.say("one", Address(channel=example.GENERAL), Reply.saying("hello"))
    assert set(await findings("fail")) == {"Roster"}
    await db.run(outbox.update().values(created=time.time() - 600, attempts=9))
    failed = await findings("fail")
    assert "--hr" in failed["Roster"] and "1 message stuck" in failed["Outbox"]
    set_up(DESKHAND_DATA_DIR="empty", DESKHAND_DATABASE_URL=database_url or "")
    assert "deskhand import people" in (await findings("fail"))["Roster"]


async def test_wrong_settings_hide_nothing_else_and_reach_no_default(set_up, slack, model):
    Path("policy.toml").write_text("allowance = 'lots'")
    Path("file").touch()
    set_up(DESKHAND_PORT="x", DESKHAND_REDIS_ULR="x", DESKHAND_POLICY_FILE="policy.toml", DESKHAND_MODULES="absent")
    set_up(DESKHAND_MODEL="m", OPENAI_BASE_URL=model.url, DESKHAND_MODEL_OPTIONS="{", DESKHAND_DATA_DIR="file/data")
    set_up(DESKHAND_MCP_SERVERS=json.dumps({"absent": {"command": "./absent"}}))
    slack.scopes -= {"commands"}
    failed = await findings("fail")
    assert set(failed) == {"Settings", "Slack", "Policy", "Extensions", "MCP servers"}
    assert all(name in failed["Settings"] for name in ("PORT", "REDIS_ULR", "MODEL_OPTIONS", "DATA_DIR"))
    assert set(await findings("skip")) == {"Database", "Redis", "Ports", "Servers", "Model", "Roster", "Outbox"}
    assert not model.requests


async def test_services_that_hang_time_out(set_up, stack):
    held = []
    silent = await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", 0)
    stack.callback(lambda: [opened.close() for opened in (silent, *held)])
    place = f"127.0.0.1:{silent.sockets[0].getsockname()[1]}"
    set_up(DESKHAND_SLACK_API_URL=f"http://{place}", DESKHAND_REDIS_URL=f"redis://{place}", DESKHAND_MODEL="m")
    set_up(DESKHAND_SMTP_URL=f"smtp://{place}", DESKHAND_MAIL_FROM="a@example.com", OPENAI_BASE_URL=f"http://{place}")
    set_up(DESKHAND_DATABASE_URL=f"postgresql://u@{place}/d")
    failed = await findings("fail", timeout=1)
    assert all("No answer in 1 s. Check" in failed[name] for name in ("Database", "Redis", "Slack", "Model", "Email"))


@pytest.mark.parametrize("fault", ["refused", "malformed", "token"])
async def test_no_secret_is_printed(tmp_path, slack, model, fault):
    place = f"u:{MARK}@127.0.0.1:{free_port()}"
    model.default = 401
    secrets = {
        "SLACK_BOT_TOKEN": f"xoxb-{MARK}",
        "SLACK_APP_TOKEN": f"xapp-{MARK}",
        "SLACK_SIGNING_SECRET": MARK,
        "OPENAI_API_KEY": MARK,
        "DESKHAND_DATABASE_URL": "" if fault == "token" else f"postgresql://{place}/d",
        "DESKHAND_REDIS_URL": f"redis://{place}",
        "DESKHAND_SMTP_URL": f"smtp://{place}",
        "DESKHAND_MCP_SERVERS": json.dumps({"a": MCP, "b": {"url": f"http://{place}/{MARK}", "headers": {"k": MARK}}}),
    }
    if fault == "malformed":
        secrets = {name: f"{MARK} {value}" for name, value in secrets.items()}
    rest = {"DESKHAND_SLACK_API_URL": slack.api_url, "OPENAI_BASE_URL": model.url, "DESKHAND_MODEL": "m"}
    rest |= {"DESKHAND_MAIL_FROM": "bot@example.com", "DESKHAND_LOG_LEVEL": "debug", "DESKHAND_PORT": "0"}
    for command in ("doctor", "serve"):
        status, said = await deskhand(tmp_path, command, **secrets, **rest)
        assert status == 1 and MARK not in said and "Traceback" not in said, said
        assert ("SLACK_BOT_TOKEN" if fault == "token" else "DESKHAND_DATABASE_URL") in said


async def test_the_command_succeeds_when_all_is_well(office, slack, tmp_path):
    given = {"SLACK_BOT_TOKEN": slack.bot_token, "SLACK_SIGNING_SECRET": "s", "DESKHAND_SLACK_API_URL": slack.api_url}
    given |= {"DESKHAND_PORT": "0"}
    status, said = await deskhand(tmp_path, "doctor", DESKHAND_DATA_DIR=str(office.app.settings.data_dir), **given)
    assert status == 0 and said.endswith("Nothing to mend.\n") and "HTTP on /slack/events" in said
