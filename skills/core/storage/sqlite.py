"""SQLite on the event loop. Only the waits happen elsewhere: for another writer, and for the disk.

A statement takes microseconds, far less than the trips to a thread that an async driver would make for it.
"""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import sqlalchemy as sa

from planner.pacing import aside

T = TypeVar("T")

PATIENCE_SECONDS = 30
SETTINGS = "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA synchronous=NORMAL;"
_CALLS_BETWEEN_PAUSES = 50


class SqliteEngine:
    """Stands where SQLAlchemy's `AsyncEngine` does for PostgreSQL."""

    def __init__(self, url: sa.URL, connections: int) -> None:
        self.url = url.set(drivername="sqlite")
        self.sync_engine = sa.create_engine(
            self.url,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            pool_size=connections,
            max_overflow=-1,  # waiting for the pool would stop the loop
            connect_args={"timeout": PATIENCE_SECONDS},
        )
        sa.event.listen(self.sync_engine, "connect", _configure)

    async def connect(self) -> "SqliteConnection":
        return SqliteConnection(self.sync_engine.connect())

    async def dispose(self) -> None:
        self.sync_engine.dispose()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(f"{SETTINGS} PRAGMA busy_timeout=0")


class SqliteConnection:
    """Stands where SQLAlchemy's `AsyncConnection` does for PostgreSQL."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._calls = 0
        self._changes: int = connection.connection.total_changes

    @property
    def info(self) -> dict[Any, Any]:
        return self._connection.info

    @property
    def invalidated(self) -> bool:
        return self._connection.invalidated

    async def run_sync(self, work: Callable[..., T], *arguments: Any) -> T:
        """Run `work` with the connection. If another process holds the lock that it needs, wait and run it again."""
        self._calls += 1
        if self._calls % _CALLS_BETWEEN_PAUSES == 0:  # long work must not keep the loop to itself
            await asyncio.sleep(0)
        started = time.monotonic()
        while True:
            try:
                return work(self._connection, *arguments)
            except sa.exc.OperationalError as error:
                waited = time.monotonic() - started
                if not _is_busy(error) or waited > PATIENCE_SECONDS:
                    raise
            await asyncio.sleep(min(0.001 + waited / 10, 0.05))

    async def commit(self) -> None:
        """A large one also moves the log into the database, which takes a while."""
        changes_before = self._changes
        self._changes = self._connection.connection.total_changes
        await aside(self._changes - changes_before, self._connection.commit)

    async def rollback(self) -> None:
        self._connection.rollback()

    async def close(self) -> None:
        self._connection.close()


def _is_busy(error: sa.exc.OperationalError) -> bool:
    return isinstance(error.orig, sqlite3.Error) and error.orig.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


class LogFlusher:
    """Makes commits as safe as `synchronous=FULL` does, but after the write lock is freed, and many at once."""

    def __init__(self, database_path: str) -> None:
        self._log_path = f"{database_path}-wal"
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None

    async def flush(self) -> None:
        """Wait until all commits so far are on the disk. Callers share a flush that has not begun yet."""
        if not self._latest or self._latest.running() or self._latest.done():
            self._latest = self._thread.submit(self._sync)
        await asyncio.shield(asyncio.wrap_future(self._latest))

    def _sync(self) -> None:
        # With no log, SQLite has flushed the commit itself.
        with suppress(FileNotFoundError), open(self._log_path, "rb+") as log:
            os.fsync(log.fileno())
