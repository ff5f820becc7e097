"""The database that the settings lead to: whether there is one, and a copy of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa
from pydantic import SecretStr

from bot import migrations
from bot.settings import BadSetting, Settings
from bot.startup import folder
from bot.startup.database import explained
from skills.core.storage.database import Database

CHECK_THE_PLACE = (
    "Run this as the server's user, in the server's folder, or check DESKHAND_DATA_DIR and DESKHAND_DATABASE_URL."
)


async def has_database(settings: Settings) -> bool:
    database = Database(settings.database)
    try:
        with folder.explained(settings.data_dir):
            if database.file and not database.file.is_file():
                return False
        with explained(database):
            async with database.connect() as connection:
                return await connection.run_sync(migrations.revision) is not None
    finally:
        await database.close()


async def require_database(settings: Settings) -> None:
    if not await has_database(settings):
        url = sa.make_url(settings.database)
        place = url.database if url.get_backend_name() == "sqlite" else f"no tables in {url.database}"
        raise BadSetting(
            f"There is no database here ({place}). {CHECK_THE_PLACE} To start one, run `deskhand import people`."
        )


@contextmanager
def sqlite_copied(settings: Settings) -> Iterator[Settings]:
    """The settings for a copy that is thrown away afterwards. With PostgreSQL they stay as they are."""
    file = Database(settings.database).file
    if not file:
        yield settings
        return
    with TemporaryDirectory(prefix="deskhand-") as scratch:
        path = Path(scratch, file.name)
        with closing(sqlite3.connect(file)) as original, closing(sqlite3.connect(path)) as copy:
            original.backup(copy)
        yield settings.model_copy(update={"database_url": SecretStr(f"sqlite:///{path}")})
