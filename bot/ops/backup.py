"""Writing a backup that either database can restore: gzipped JSON lines.

The first line names the schema. Each table follows as an object with its columns, and then a list for each row.
"""

import gzip
import json
import os
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import sqlalchemy as sa

from bot import migrations
from bot.ops.place import CHECK_THE_PLACE
from bot.ops.storage import Stopped, stream
from skills.core.people.tables import people
from skills.core.storage.database import Database

FORMAT = 1


@dataclass
class Contents:
    made: str
    rows: dict[str, int] = field(default_factory=dict)
    unsent: int = 0
    """After a restore: the messages that were waiting when the backup was made."""


async def backup(database: Database, path: Path, overwrite: bool = False) -> Contents:
    """Writes the backup. It only reads the database, so it can run before an upgrade's migrations."""
    if database.file and not database.file.is_file():
        raise Stopped(f"There is no database at {database.file}. {CHECK_THE_PLACE}")
    try:
        _check_target(database, path, overwrite)
        with TemporaryDirectory(dir=path.parent, prefix=".deskhand-") as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            async with database.snapshot() as connection:
                contents = await connection.run_sync(_write_file, draft)
            draft.replace(path)
    except OSError as error:
        raise Stopped(f"{path} cannot be written: {error.strerror}.") from None
    return contents


def tables_at(connection: sa.Connection, revision: str) -> list[sa.Table]:
    """Deskhand's tables as they were at a revision, each after those that it refers to."""
    engine = sa.create_engine("sqlite://")
    with engine.begin() as scratch:
        migrations.upgrade(scratch, revision)
        names = set(sa.inspect(scratch).get_table_names()) - {"alembic_version"}
    engine.dispose()
    reflected = sa.MetaData()
    reflected.reflect(connection, only=list(names))
    for table in reflected.tables.values():
        for column in table.c:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=bool(column.nullable))
            elif isinstance(column.type, sa.Float):
                column.type = sa.Double()
    return reflected.sorted_tables


def has_people(connection: sa.Connection) -> bool:
    return connection.scalar(sa.select(people.c.id).limit(1)) is not None


def _check_target(database: Database, path: Path, overwrite: bool) -> None:
    if not path.exists():
        return
    if not overwrite:
        raise Stopped(f"{path} exists already. Name another file, or add --overwrite.")
    if not path.is_file() or (database.file and path.samefile(database.file)):
        raise Stopped(f"{path} is not a file that a backup can replace. Name another.")


def _write_file(connection: sa.Connection, path: Path) -> Contents:
    with path.open("wb") as raw:
        with gzip.open(raw, "wt", compresslevel=6, encoding="ascii") as file:
            contents = _write_lines(connection, file)
        raw.flush()
        os.fsync(raw)
    return contents


def _write_lines(connection: sa.Connection, file: IO[str]) -> Contents:
    def write(line: object) -> None:
        file.write(json.dumps(line, default=date.isoformat, separators=(",", ":")) + "\n")

    revision = migrations.revision(connection)
    if not revision:
        raise Stopped(f"This database holds no Deskhand data. {CHECK_THE_PLACE}")
    if not has_people(connection):
        raise Stopped(f"The database here holds nobody, so there is nothing to back up. {CHECK_THE_PLACE}")
    contents = Contents(datetime.now(UTC).isoformat(timespec="seconds"))
    write({"deskhand_backup": FORMAT, "schema": revision, "made": contents.made})
    for table in tables_at(connection, revision):
        contents.rows[table.name] = connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0
        write({"table": table.name, "columns": table.c.keys(), "rows": contents.rows[table.name]})
        for row in stream(connection, sa.select(table).order_by(*table.primary_key)):
            write(tuple(row))
    return contents
