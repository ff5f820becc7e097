"""SQLite connections that go to their thread only for what can wait on a lock or on the disk."""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any

import aiosqlite


class _Connection(aiosqlite.Connection):
    """A statement is five calls, and a trip to the thread costs more than any of them.

    In WAL mode a read never waits for a lock, and nor does a write in a transaction that began IMMEDIATE.
    """

    _quick = False

    async def _execute(self, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        name = call.__name__
        if name in ("execute", "executemany"):
            self._quick = args[0].startswith("SELECT") or (self.in_transaction and args[0] != "COMMIT")
        of_cursor = isinstance(getattr(call, "__self__", None), sqlite3.Cursor)
        if self._quick if of_cursor else name in ("cursor", "rollback"):
            return call(*args, **kwargs)
        return await super()._execute(call, *args, **kwargs)  # type: ignore[no-untyped-call]


def connect(path: str, **options: Any) -> aiosqlite.Connection:
    connection = _Connection(partial(_open, path, options), iter_chunk_size=64)
    connection._thread.daemon = True
    return connection


def _open(path: str, options: dict[str, Any]) -> sqlite3.Connection:
    connection: sqlite3.Connection = sqlite3.connect(path, **options | {"check_same_thread": False, "timeout": 30})
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")
    return connection
