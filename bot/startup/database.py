"""Whether the server can work with the database, and the database's own reason if it cannot."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from bot.runs.tables import outbox, replicas
from bot.settings import BadSetting
from bot.startup import privileges
from planner.redaction import without_secrets
from planner.signals import Interrupted
from skills.core.policy.store import policy_files
from skills.core.storage import postgres
from skills.core.storage.database import Database, run_sql

POOL_PATIENCE = 10.0
_SMALLEST_POOL = 3
"""The queue keeps one transaction open for as long as it runs."""


async def require_usable(database: Database, has_tables: bool = True) -> None:
    """Raises `BadSetting` unless the server could read and write here. It changes nothing."""
    with explained(database):
        async with database.connect() as connection:
            pooled = postgres.is_pooled(connection)
            if not database.is_sqlite:
                await connection.run_sync(privileges.require_for_serving)
        if pooled:
            await _require_room_in_pool(database)
        if has_tables:
            db = database.session()
            async with db.transaction(commit=False):
                for table in (replicas, outbox, policy_files):
                    await db.all(sa.select(table).where(sa.false()))
                await db.upsert(replicas, [{"id": "trial", "beat": 0, "embedded_redis": False}])


async def _require_room_in_pool(database: Database) -> None:
    opened = asyncio.Barrier(_SMALLEST_POOL)

    async def hold_transaction() -> None:
        async with database.connect() as connection:
            await run_sql(connection, "BEGIN")
            await opened.wait()

    holders = [asyncio.create_task(hold_transaction()) for _ in range(_SMALLEST_POOL)]
    _, waiting = await asyncio.wait(holders, timeout=POOL_PATIENCE, return_when=asyncio.FIRST_EXCEPTION)
    await opened.abort()
    errors = await asyncio.gather(*holders, return_exceptions=True)
    if waiting or any(errors):
        raise BadSetting(
            f"DESKHAND_DATABASE_URL: the pooler does not allow {_SMALLEST_POOL} transactions at once. "
            "Set its pool_mode to transaction, and its pool size to 10 or more."
        )


@contextmanager
def explained(database: Database) -> Iterator[None]:
    """Turns the database's errors into `BadSetting`."""
    try:
        yield
    except (Interrupted, sa.exc.DBAPIError) as error:
        cause = error.__cause__ if isinstance(error, Interrupted) else error
        if not isinstance(cause, sa.exc.DBAPIError):
            raise
        url = database.engine.url
        # After an @ that is not percent-encoded, the rest of the password is taken for the host.
        secrets = [url.password, (url.host or "").rpartition("@")[0], *url.normalized_query.get("password", ())]
        reason = without_secrets(str(cause.orig), secrets).rstrip(".")
        if database.is_sqlite:
            raise BadSetting(
                f"DESKHAND_DATA_DIR or DESKHAND_DATABASE_URL: the database {url.database} cannot be used ({reason}). "
                "Check that this user may write to it and to its folder. If it is damaged, restore a backup."
            ) from None
        raise BadSetting(
            f"DESKHAND_DATABASE_URL: the database cannot be used ({reason}). "
            "Check that it exists, is running and is Deskhand's alone, and that this user may log in and write to it."
        ) from None
