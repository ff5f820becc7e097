"""An empty SQLite database that is migrated once, and copied for each test."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bot.migrations import migrate
from skills.core.storage.database import Database

_migrated = []


async def skip_migrations(settings):
    """Puts the copy where these settings have no database yet."""
    file = Database(settings.database).file
    if not file or file.exists():
        return
    if not _migrated:
        with TemporaryDirectory() as folder:
            database = Database(f"sqlite:///{folder}/empty.db")
            await migrate(database)
            await database.close()
            _migrated.append(Path(folder, "empty.db").read_bytes())
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(0o600)
    file.write_bytes(_migrated[0])
