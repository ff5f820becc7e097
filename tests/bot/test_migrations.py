import asyncio
import time

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.jobs.purge import purge
from bot.migrations import REVISIONS, migrate, revision
from bot.ops.backup import backup
from bot.runs.records import FORMAT
from bot.runs.tables import choices, outbox, runs
from bot.scim.tables import scim_users
from bot.settings import BadSetting
from skills.core.storage.database import Database, metadata
from tests.bot.ops.test_backup import everything
from tests.bot.test_settings import ROOT, deskhand
from tests.support.company import NOW, user


@pytest.fixture
async def database(database_url, tmp_path):
    yield (database := Database(database_url or f"sqlite:///{tmp_path / 'test.db'}"))
    await database.close()


async def test_migrations_make_the_tables(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection, opts={"compare_type": True}), metadata)

    await migrate(database)
    assert scim_users.metadata is metadata
    async with database.connect() as connection:
        assert await connection.run_sync(differences) == []


async def test_processes_that_start_together_take_turns(database, tmp_path):
    """Each waits for the others at the moment before it migrates."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, pathlib, time, alembic.command, bot.app\n"
        "pathlib.Path(f'{os.getpid()}.here').touch()\n"
        "while len(list(pathlib.Path().glob('*.here'))) < 4: time.sleep(0.002)\n"
    )
    given = {"DESKHAND_DATABASE_URL": database.engine.url.render_as_string(False), "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    command = ("import", "people", str(ROOT / "bot/demo/company/roster.csv"), "--yes")
    results = await asyncio.gather(*(deskhand(tmp_path, *command, **given) for _ in range(4)))
    assert [status for status, _ in results] == [0] * 4, results
    assert len(list(tmp_path.glob("*.here"))) == 4
    async with database.connect() as connection:
        assert await connection.run_sync(revision) == REVISIONS[-1]


async def test_a_newer_database_is_refused_and_untouched(open_office, database_url, tmp_path):
    app = (await open_office(database_url=database_url)).app
    await app.database.session().run(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    before = await everything(app.database)
    for attempt in (migrate(app.database), backup(app.database, tmp_path / "file")):
        with pytest.raises(BadSetting, match="newer Deskhand"):
            await attempt
    for command in ("serve", "doctor"):
        status, said = await deskhand(tmp_path, command, DESKHAND_DATABASE_URL=app.settings.database)
        assert status == 1 and "newer Deskhand" in said
    assert await everything(app.database) == before
    assert await app.database.session().scalar(sa.text("SELECT version_num FROM alembic_version")) == "9999"


@pytest.mark.parametrize("purged", [False, True])
async def test_another_releases_card_expires_and_approve_survives(live, purged):
    card = await live.ask("Liam", "off in june", 'leave.request(people="me", when="2027-06-01")')
    await live.press("Liam", card, "Confirm", "✓")
    notice = await live.slack.seen(user("Priya"), "Liam O'Connor asks")
    card = await live.ask("Liam", "and july", 'leave.request(people="me", when="2027-07-01")')
    await live.settled()
    db, long_ago = live.app.database.session(), time.time() - 40 * 86400
    await db.run(runs.update().values(format=FORMAT + 1))
    if purged:
        for column in (runs.c.saved, outbox.c.created, choices.c.created):
            await db.run(column.table.update().values({column: long_ago}))
        await purge(live.app.database, 30, NOW.date())
        assert await db.scalar(sa.select(sa.func.count(runs.c.run))) == 0
    await live.restart()

    await live.slack.click(user("Liam"), card, "Confirm")
    await live.slack.seen(user("Liam"), "That card has expired. Please ask again.")
    await live.press("Priya", notice, "Approve", "Approved by Priya")
    summer = [(row[1], row[-1]) for row in await live.leave("Liam") if row[1] >= "2027-06"]
    assert summer == [("2027-06-01", "approved")]


async def test_a_new_database_file_is_private_in_a_folder_that_is_not(open_office, tmp_path):
    await open_office(data_dir=tmp_path)
    assert (tmp_path / "deskhand.db").stat().st_mode & 0o777 == 0o600
