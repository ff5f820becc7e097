"""`deskhand import` and `deskhand export`, run as commands."""

import asyncio
import os
import pty
import sys
from asyncio.subprocess import DEVNULL, PIPE

import pytest

from bot.cli.slack_roster import roster_row
from bot.demo.standin import Slack, User
from tests.bot import test_settings
from tests.support import ROOT

COMPANY = ROOT / "bot" / "demo" / "company"


@pytest.fixture
def deskhand(tmp_path):
    base = {name: value for name, value in os.environ.items() if not name.startswith(("DESKHAND", "SLACK", "OPENAI"))}
    base |= {"DESKHAND_DATA_DIR": str(tmp_path / "data"), "DESKHAND_NOW": "2027-03-10T09:00Z", "PYTHONPATH": str(ROOT)}

    async def run(*arguments, stdin=DEVNULL, **env):
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "bot", *arguments, stdin=stdin, stdout=PIPE, stderr=PIPE, cwd=tmp_path, env=base | env
        )
        out, err = await process.communicate()
        return process.returncode, out.decode(), err.decode()

    return run


async def test_preview_ask_import_and_export(deskhand, tmp_path):
    code, out, err = await deskhand("import", "people", COMPANY / "roster.csv")
    assert (code, err) == (0, "") and "25 added" in out and "only a preview" in out
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    _, out, _ = await deskhand("import", "people", COMPANY / "roster.csv", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert "Imported. People: 25 added" in out
    assert "16 added" in (await deskhand("import", "leave", COMPANY / "leave.csv", "--yes"))[1]
    _, out, _ = await deskhand("export", "leave", "--from", "2027-04-01", "--to", "2027-04-02")
    assert out.splitlines()[1:] == [
        "zoe.mueller@example.com,annual,2027-03-30,2027-04-02,full,approved,skiing in Tyrol,4,2,"
        "Zoë Müller,,DE-BY,days,yes,,"
    ]
    _, out, _ = await deskhand("export", "balances", "--year", "2027", PYTHONIOENCODING="ascii")
    assert "Zoë Müller,Engineering,2027-03-10,24,0,4,0,0,20,24" in out
    (tmp_path / "balances.csv").write_text(out, "utf-8")
    assert "Nothing to change" in (await deskhand("import", "balances", "balances.csv"))[1]


async def test_a_bad_file_fails_until_an_option_settles_it(deskhand, tmp_path):
    (tmp_path / "days.csv").write_bytes("Wann;Name\n04/05/2027;Gründertag".encode("cp1252"))
    command = ["import", "holidays", "days.csv", "--region", "DE-BY", "--encoding", "cp1252", "--column", "date=Wann"]
    code, out, err = await deskhand(*command, "--yes")
    assert (code, out) == (1, "") and 'Row 2, column "Wann"' in err and "--dates day-first" in err
    assert "Made a new database" in err
    assert "DE-BY 2027-05-04: Gründertag" in (await deskhand(*command, "--dates", "day-first"))[1]


async def test_an_import_that_makes_the_database_says_where(deskhand, tmp_path):
    command = ["import", "people", COMPANY / "roster.csv"]
    assert "new database" not in (await deskhand(*command))[1]
    assert f"Made a new database at {tmp_path.resolve() / 'data'}" in (await deskhand(*command, "--yes"))[1]
    assert "new database" not in (await deskhand(*command, "--yes"))[1]


async def test_a_roster_from_slack(deskhand):
    users = [User(f"U{n:08}", f"Person {n}", f"p{n}@example.com", "Asia/Tokyo") for n in range(250)]
    users += [User("UG", "Gus", "g@example.com", is_restricted=True), User("UD", "Dee", "d@example.com", deleted=True)]
    async with Slack(users) as slack:
        slack.rate_limit("users.list")
        env = {"SLACK_BOT_TOKEN": slack.bot_token, "DESKHAND_SLACK_API_URL": slack.api_url}
        code, out, err = await deskhand("import", "people", "--from-slack", "--hr", "p0@example.com", "--yes", **env)
        assert (code, err, slack.violations) == (0, "", [])
        for said in ("250 added", "Gus, a guest", "Dee, not active", "Deskhand, a bot", "Asia/Tokyo", "role hr"):
            assert said in out
        slack.scopes.remove("users:read.email")
        code, _, err = await deskhand("import", "people", "--from-slack", **env)
        assert code == 1 and "users:read.email" in err


def test_only_this_workspaces_members_are_active():
    user = {"id": "U1", "team_id": "T2", "profile": {"email": "a@example.com"}}
    assert roster_row(user, "T1")["status"] == "external"
    assert roster_row(user | {"enterprise_user": {"teams": ["T1", "T2"]}}, "T1")["status"] == "active"


async def test_an_imported_policy_holds_until_the_settings_file_changes(tmp_path):
    async def run(*arguments):
        given = {"DESKHAND_POLICY_FILE": "first.toml", "DESKHAND_DATA_DIR": str(tmp_path / "data")}
        return await test_settings.deskhand(tmp_path, *arguments, **given)

    async def allowance():
        _, exported = await run("export", "balances")
        return exported.splitlines()[1].split(",")[4]

    for name, text in {"first": "allowance = 20", "second": "allowance = 30", "bad": "\nallowanse = 1"}.items():
        (tmp_path / f"{name}.toml").write_text(text)
    (tmp_path / "people.csv").write_text("name,email\nAna Ruiz,ana@x.io")
    await run("import", "people", "people.csv", "--yes")
    status, said = await run("import", "policy", "bad.toml", "--yes")
    assert status == 1 and "bad.toml, line 2, allowanse" in said
    _, preview = await run("import", "policy", "second.toml")
    assert "Ana Ruiz: annual leave left, from 20 days to 30 days" in preview and await allowance() == "20"
    await run("import", "policy", "second.toml", "--yes")
    await run("import", "people", "people.csv", "--yes")
    assert await allowance() == "30"
    (tmp_path / "first.toml").write_text("allowance = 21")
    assert await allowance() == "21"
