import gzip
import json
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa

from bot import migrations
from bot.app import App
from bot.jobs.stored import find_jobs
from bot.ops import backup as module
from bot.ops.backup import backup
from bot.ops.restore import restore
from bot.ops.storage import Stopped
from bot.runs.tables import outbox
from skills.core.events import events
from skills.core.people.tables import people
from skills.core.storage.database import Database, metadata
from tests.bot.test_settings import deskhand
from tests.support.company import MAIN_PLAN, Office, settings_for, user

FRIDAY = 'leave.request(people="me", when="next Friday", reason="Zoë’s \\"party\\" 🎉")'


async def everything(database, but=()):
    """Less the mark of an event that automations have yet to see, which a restore takes off."""
    db = database.session()
    found = {}
    for table in metadata.sorted_tables:
        if table.name not in but:
            columns = [column for column in table.c if column.name != "unseen_since"]
            found[table.name] = await db.all(sa.select(*columns).order_by(*table.primary_key))
    return found


@pytest.fixture
async def saved(office, tmp_path):
    path = tmp_path / "saved.gz"
    await backup(office.app.database, path)
    return path


async def test_data_moves_from_sqlite_to_either_database_and_back(office, database_url, stack, tmp_path, model):
    model.replies.append(MAIN_PLAN)
    await office.ask("Priya", "book my team off and tell HR")
    assert (await office.run("Liam", FRIDAY)).outcome == "done"
    db = office.app.database.session()
    await db.run(outbox.update().values(due=None))
    await db.run(people.update().where(people.c.id == 3).values(manager_id=25))
    before = await everything(office.app.database)
    assert all(before[name] for name in ("runs", "journal", "charges", "choices", "outbox", "bookings", "policy_files"))
    first = tmp_path / "first.gz"
    await backup(office.app.database, first)
    assert first.stat().st_mode & 0o777 == 0o600

    app = App(settings_for(None, data_dir=tmp_path / "new", database_url=database_url))
    app.make_data_dir()
    await restore(app.database, first)
    assert await everything(app.database) == before
    second = tmp_path / "second.gz"
    await backup(app.database, second)
    await restore(office.app.database, second, replace=True)
    assert await everything(office.app.database) == before

    await stack.enter_async_context(app.opened())
    assert (await Office(app).run("Liam", 'leave.request(people="me", when="2027-06-01")')).outcome == "done"
    assert (
        await Office(app).run("Priya", 'leave.decide(person="Liam", when="2027-06-01", approve=True)')
    ).outcome == "done"
    if not database_url:
        assert await app.database.session().scalar(sa.text("PRAGMA journal_mode")) == "wal"


async def test_a_backup_is_one_moment(open_office, database_url, tmp_path, monkeypatch):
    database = (await open_office(database_url=database_url)).app.database
    before = await everything(database)
    stream = module.stream
    other = sa.create_engine(database.engine.url.set(drivername="postgresql+psycopg" if database_url else "sqlite"))

    def interrupted(connection, query):
        with other.begin() as writer:
            writer.execute(events.insert().values(at=0, kind="note", facts={}, entry="later"))
        return stream(connection, query)

    monkeypatch.setattr(module, "stream", interrupted)
    await backup(database, tmp_path / "file")
    other.dispose()
    assert await everything(database) != before
    await restore(database, tmp_path / "file", replace=True)
    assert await everything(database) == before


async def test_nothing_is_overwritten_unasked(office, saved, tmp_path):
    database = office.app.database
    first = saved.read_bytes()
    assert (await office.run("Liam", FRIDAY)).outcome == "done"
    with pytest.raises(Stopped, match="--overwrite"):
        await backup(database, saved)
    with pytest.raises(Stopped, match="--replace"):
        await restore(database, saved)
    with pytest.raises(Stopped, match="Name another"):
        await backup(database, Path(database.engine.url.database), overwrite=True)
    with pytest.raises(Stopped, match="cannot be written"):
        await backup(database, tmp_path / "nowhere" / "file")
    assert saved.read_bytes() == first
    await backup(database, saved, overwrite=True)
    assert saved.read_bytes() != first
    assert not list(tmp_path.glob(".deskhand-*"))


async def test_a_damaged_or_newer_file_changes_nothing(open_office, database_url, saved):
    office = await open_office(database_url=database_url)
    assert (await office.run("Liam", FRIDAY)).outcome == "done"
    before = await everything(office.app.database)
    whole = saved.read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    last_table = max(number for number, line in enumerate(lines) if line.startswith(b"{"))
    newer = [
        json.dumps(json.loads(lines[0]) | change).encode() for change in ({"schema": "9999"}, {"deskhand_backup": 2})
    ]
    middle = len(whole) // 2
    damaged = [b"", b"name,email\n", whole[:-5], whole[:middle], whole[:middle] + b"\0\1\2" + whole[middle + 3 :]]
    damaged += [whole[:-8] + bytes(8), gzip.compress(b"[1]\n"), gzip.compress(b"".join(lines[:last_table]))]
    damaged += [gzip.compress(b"".join(line for line in lines if b'liam.oconnor@example.com",' not in line))]
    cases = [(content, "damaged") for content in damaged]
    cases += [(gzip.compress(content), "newer") for content in newer]
    for content, why in cases:
        saved.write_bytes(content)
        with pytest.raises(Stopped, match=why):
            await restore(office.app.database, saved, replace=True)
        assert await everything(office.app.database) == before


async def test_a_later_release_restores_through_its_migrations(office, saved, database_url, tmp_path, monkeypatch):
    later = shutil.copytree(migrations._HERE, tmp_path / "migrations")
    (later / "versions" / "9000_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', {migrations.REVISIONS[-1]!r}\n"
        "def upgrade():\n    op.execute('ALTER TABLE people RENAME COLUMN words TO keywords')\n"
    )
    monkeypatch.setattr(migrations, "_HERE", later)
    monkeypatch.setattr(migrations, "REVISIONS", [*migrations.REVISIONS, "9000"])
    database = Database(database_url or f"sqlite:///{tmp_path / 'later.db'}")
    await restore(database, saved)
    assert await database.session().scalar(sa.text("SELECT count(keywords) FROM people")) == 25
    await database.close()


async def test_a_running_server_is_backed_up_and_nothing_is_sent_again(open_live, database_url, tmp_path):
    live = await open_live(database_url=database_url)
    path = tmp_path / "file"
    card = await live.ask("Priya", "book my team off and tell HR", MAIN_PLAN)
    await live.settled()
    live.slack.rate_limit("chat.postMessage", retry_after=1)
    await Office(live.app).run("Helen", 'chat.send(to=["Tom"], text="only once")')
    await backup(live.app.database, path)
    await live.slack.seen(user("Tom"), "only once")
    await live.press("Priya", card, "Confirm", "✓")
    with pytest.raises(Stopped, match="Stop every replica"):
        await restore(live.app.database, path, replace=True)
    await live.settled()
    await live._stack.aclose()

    database = Database(live.app.settings.database)
    status = "dbos.workflow_status" if database_url else "workflow_status"
    await database.session().run(sa.text(f"UPDATE {status} SET status = 'PENDING'"))
    assert (await restore(database, path, replace=True)).unsent == 1
    assert not await find_jobs(database, lambda job: True)
    await database.close()
    await live.start()
    await live.ask("Priya", "yes", expect="expired")
    await live.settled()
    assert len(live.mailbox.mails) == len(live.told("Tom")) == 1


async def test_the_commands(office, tmp_path):
    old = {"DESKHAND_DATA_DIR": str(office.app.settings.data_dir)}
    new = {"DESKHAND_DATA_DIR": str(tmp_path / "new")}
    assert "There is no database" in (await deskhand(tmp_path, "backup", "file", **new))[1]
    assert (await deskhand(tmp_path, "backup", "file", **old))[0] == 0
    status, said = await deskhand(tmp_path, "restore", "file", **new)
    assert (status, "people: 25" in said) == (0, True)
    status, said = await deskhand(tmp_path, "restore", "file", **new)
    assert (status, "--replace" in said) == (1, True)
