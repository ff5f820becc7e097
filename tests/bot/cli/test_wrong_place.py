"""A command run from cron or sudo, with the wrong folder or without the server's settings, harms nothing."""

import csv

import pytest
import sqlalchemy as sa

from bot.app import App
from bot.demo.example import FOLDER
from skills.core.policy.store import policy_files
from tests.bot.test_settings import deskhand
from tests.support.company import NOW, email, settings_for

READING = [
    ("export", "leave"),
    ("export", "balances"),
    ("usage",),
    ("backup", "new.gz"),
    ("erase", "liam@example.com", "--yes"),
    ("ask", "--as", "liam@example.com", "who is out"),
    ("plan", "--as", "liam@example.com", "who is out"),
]


def at(folder, **more):
    return {"DESKHAND_DATA_DIR": str(folder), "DESKHAND_NOW": NOW.isoformat(), "DESKHAND_EMBEDDINGS": "none"} | more


@pytest.mark.parametrize("command", READING, ids=lambda command: " ".join(command[:2]))
async def test_with_no_database_nothing_is_created(tmp_path, command):
    status, said = await deskhand(tmp_path, *command, **at(tmp_path / "wrong"))
    assert (status, "no database here" in said) == (1, True)
    assert list(tmp_path.iterdir()) == []


async def test_an_empty_postgresql_database_stays_empty(tmp_path, postgres):
    status, said = await deskhand(tmp_path, "export", "leave", **at(tmp_path / "data", DESKHAND_DATABASE_URL=postgres))
    assert (status, "no database here" in said) == (1, True)
    engine = sa.create_engine(sa.make_url(postgres).set(drivername="postgresql+psycopg"), poolclass=sa.NullPool)
    assert sa.inspect(engine).get_table_names() == []


async def test_functions_are_listed_with_no_database(tmp_path):
    status, said = await deskhand(tmp_path, "functions", **at(tmp_path / "wrong"))
    assert (status, "leave.request" in said) == (0, True)
    assert list(tmp_path.iterdir()) == []


async def test_a_database_that_holds_nobody_replaces_no_backup(tmp_path):
    async with App(settings_for(None, data_dir=tmp_path / "empty")).opened():
        pass
    good = tmp_path / "good.gz"
    good.write_bytes(b"a good backup")
    for command in (("backup", "good.gz", "--overwrite"), ("export", "leave")):
        status, said = await deskhand(tmp_path, *command, **at(tmp_path / "empty"))
        assert (status, "holds nobody" in said) == (1, True)
    assert good.read_bytes() == b"a good backup"


async def test_the_stored_policy_holds_until_a_new_file_is_given(open_office, tmp_path):
    given = tmp_path / "policy.toml"
    given.write_text('year_starts = "04-01"\n[carry_over]\ncap = 5\n')
    office = await open_office(policy_file=given)
    folder = office.app.settings.data_dir
    db = office.app.database.session()
    stored = await db.all(sa.select(policy_files))

    await deskhand(tmp_path, "functions", **at(folder))
    _, said = await deskhand(tmp_path, "ask", "--as", email("Liam"), "my balance", **at(folder))
    assert "for 2026/27" in said
    (tmp_path / "other.toml").write_text("allowance = 1\n")
    await deskhand(tmp_path, "functions", **at(folder, DESKHAND_POLICY_FILE="other.toml"))
    assert await db.all(sa.select(policy_files)) == stored


async def test_an_import_stores_the_policy_that_it_was_given(tmp_path):
    (tmp_path / "policy.toml").write_text("allowance = 31\n")
    (tmp_path / "people.csv").write_text("name,email,region,role\nAda Lovelace,ada@example.com,GB-ENG,hr\n")
    await deskhand(
        tmp_path, "import", "people", "people.csv", "--yes", **at("data", DESKHAND_POLICY_FILE="policy.toml")
    )
    _, said = await deskhand(tmp_path, "export", "balances", **at("data"))
    assert [row["allowance"] for row in csv.DictReader(said.splitlines())] == ["31"]


async def test_a_preview_creates_no_database(tmp_path):
    status, said = await deskhand(tmp_path, "import", "people", str(FOLDER / "roster.csv"), **at(tmp_path / "data"))
    assert (status, "only a preview" in said) == (0, True)
    assert list(tmp_path.iterdir()) == []
