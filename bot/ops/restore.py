"""Restoring a backup: build its schema, fill it, and migrate it to this release, all in one transaction."""

import asyncio
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from bot import migrations
from bot.automations.tables import automations
from bot.jobs.replicas import BEAT, BEATS_TO_WATCH
from bot.jobs.stored import delete_jobs, find_jobs
from bot.ops.backup import FORMAT, Contents, has_people, tables_at
from bot.ops.storage import Stopped
from bot.runs.tables import outbox, replicas, runs
from skills.core.events import events
from skills.core.storage.database import Database

_ROWS_AT_ONCE = 1000
_WRITTEN_BY_START_UP = ("policies", "policy_files", "replicas", "charges", "spending", "automations")
"""A database that has rows only in these tables is still empty."""


async def restore(database: Database, path: Path, replace: bool = False) -> Contents:
    with _explained(path), gzip.open(path, "rt", encoding="ascii") as file:
        lines = map(json.loads, file)
        header: dict[str, Any] = next(lines, {})
        if header["deskhand_backup"] != FORMAT or header["schema"] not in migrations.REVISIONS:
            raise Stopped(f"{path} was made by a newer Deskhand. Upgrade Deskhand, then restore it.")
        await _refuse_a_running_server(database)
        async with database.transaction() as db:
            assert db.connection
            contents = await db.connection.run_sync(_load, header, lines, replace)
    unfinished = await find_jobs(database, lambda job: job.is_unfinished)
    await delete_jobs(database, (job.id for job in unfinished))
    if database.is_sqlite:  # a new file has had no first migration to set this
        await database.session().all(sa.text("PRAGMA journal_mode=WAL"))
    return contents


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    damaged = Stopped(f"{path} is damaged, or is not a Deskhand backup. Nothing has been changed.")
    try:
        yield
    except (sa.exc.IntegrityError, sa.exc.DataError):
        raise damaged from None
    except sa.exc.DBAPIError as error:
        raise Stopped(
            f"The database refused the restore ({type(error.orig).__name__}), and nothing has been changed. "
            "Check that this user owns Deskhand's tables, and that no other table or view depends on them."
        ) from None
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, sa.exc.StatementError):
        raise damaged from None
    except OSError as error:
        raise Stopped(f"{path} cannot be read: {error.strerror}.") from None


async def _refuse_a_running_server(database: Database) -> None:
    async def read_heartbeats() -> set[Any]:
        running = sa.select(replicas.c.id, replicas.c.beat).where(replicas.c.beat != 0)
        return set(await database.session().all(running))

    async with database.connect() as connection:
        if not await connection.run_sync(migrations.revision):
            return
    before = await read_heartbeats()
    if not before:
        return
    for _ in range(BEATS_TO_WATCH + 1):
        await asyncio.sleep(BEAT)
        if await read_heartbeats() - before:
            raise Stopped("A Deskhand server is using this database. Stop every replica, then restore.")


def _load(connection: sa.Connection, header: dict[str, Any], lines: Iterator[Any], replace: bool) -> Contents:
    revision = migrations.revision(connection)
    had_people = revision is not None and has_people(connection)
    if revision:
        _drop_tables(connection, revision, replace)
    migrations.upgrade(connection, header["schema"])
    contents = Contents(header["made"])
    unfilled = {table.name: table for table in tables_at(connection, header["schema"])}
    for heading in lines:
        _fill_table(connection, unfilled.pop(heading["table"]), heading["columns"], heading["rows"], lines)
        contents.rows[heading["table"]] = heading["rows"]
    if unfilled:
        raise ValueError("a table is missing")
    if had_people and not has_people(connection):
        raise Stopped("This backup holds nobody, and would empty the database. Nothing has been changed.")
    migrations.upgrade(connection)
    contents.unsent = _end_work_under_way(connection)
    return contents


def _drop_tables(connection: sa.Connection, revision: str, replace: bool) -> None:
    tables = tables_at(connection, revision)
    of_the_company = [table for table in tables if table.name not in _WRITTEN_BY_START_UP]
    if not replace and any(connection.execute(sa.select(table).limit(1)).first() for table in of_the_company):
        raise Stopped("The database holds data already. Back it up, then add --replace to put this in its place.")
    for table in reversed(tables):
        table.drop(connection)
    connection.execute(sa.text("DROP TABLE alembic_version"))


def _fill_table(connection: sa.Connection, table: sa.Table, names: list[str], count: int, lines: Iterator[Any]) -> None:
    # A row can refer to a later one of its own table, as a person does to their manager. Those are set afterwards.
    self_references = {key.parent.name: key.column for key in table.foreign_keys if key.column.table is table}
    links: dict[str, list[dict[str, Any]]] = {name: [] for name in self_references}
    for rows in _read_rows(table, names, count, lines):
        for name, target in self_references.items():
            links[name] += [{"which": row[target.name], name: row.pop(name)} for row in rows]
        connection.execute(table.insert(), rows)
    for name, target in self_references.items():
        if links[name]:
            connection.execute(table.update().where(target == sa.bindparam("which")), links[name])
    serial = table.autoincrement_column
    if connection.dialect.name == "postgresql" and serial is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))


def _read_rows(table: sa.Table, names: list[str], count: int, lines: Iterator[Any]) -> Iterator[list[dict[str, Any]]]:
    date_columns = [name for name in names if isinstance(table.c[name].type, sa.Date)]
    while count:
        rows = [dict(zip(names, line, strict=True)) for line in islice(lines, min(count, _ROWS_AT_ONCE))]
        if not rows:
            raise ValueError("rows are missing")
        for row in rows:
            row |= {name: date.fromisoformat(row[name]) for name in date_columns if row[name]}
        count -= len(rows)
        yield rows


def _end_work_under_way(connection: sa.Connection) -> int:
    """Expires cards and drops unsent messages, which may have been dealt with since the backup was made.

    Gives the number of messages dropped.
    """
    connection.execute(runs.update().where(runs.c.state == "live").values(expires=0))
    connection.execute(runs.update().where(runs.c.state == "applying").values(state="closed"))
    connection.execute(replicas.delete())
    _pause_automations(connection)
    waiting = outbox.c.due.is_not(None)
    unsent = connection.execute(outbox.delete().where(waiting, outbox.c.stamp.is_(None))).rowcount
    connection.execute(outbox.update().where(waiting).values(due=None, claimed_by=None, attempts=0))
    return unsent


def _pause_automations(connection: sa.Connection) -> None:
    """They may have run, or been stopped, since. Being due while paused has the next server tell their owners."""
    connection.execute(events.update().where(events.c.unseen_since.is_not(None)).values(unseen_since=None))
    connection.execute(automations.delete().where(automations.c.person_id.is_(None)))  # The settings make them again.
    connection.execute(automations.update().values(wanted=None))
    is_live = sa.or_(automations.c.due.is_not(None), automations.c.event_kind.is_not(None))
    running = automations.update().where(is_live, automations.c.paused.is_(None))
    connection.execute(running.values(paused="restored", due=0))
