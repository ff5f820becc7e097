"""PostgreSQL connections that give up on a server which has stopped answering, and the other way round."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

OPTIONS = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 20_000}
PATIENCE = 15


def limit_waits(engine: sa.Engine, idle_seconds: float) -> None:
    """From now on, a connection that has no answer within `PATIENCE` seconds is dropped.

    TCP alone does not notice this behind a proxy or a pooler, or when the server is frozen. The server, for its part,
    frees the locks of a client that has vanished, or is silent inside a transaction for `idle_seconds`.
    """

    def prepare(connection: Any, record: Any, *_: object) -> None:
        if record.info.get("limited"):
            return
        record.info["limited"] = True
        _limit(record.driver_connection)
        cursor = connection.cursor()
        cursor.execute(
            f"SET idle_in_transaction_session_timeout = {round(1000 * idle_seconds)};"
            f"SET statement_timeout = {1000 * (PATIENCE + 5)};"
            "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 20000"
        )
        cursor.close()
        connection.commit()

    sa.event.listen(engine, "connect", prepare)
    sa.event.listen(engine, "checkout", prepare)


def _limit(connection: Any) -> None:
    """Every exchange with the server goes through the driver's `wait`."""
    import psycopg

    wait = connection.wait

    @contextmanager
    def dropped_if_silent() -> Iterator[None]:
        try:
            yield
        except psycopg.OperationalError as error:
            if not error.sqlstate:
                connection.pgconn.finish()
            raise

    def blocking(*args: Any, **options: Any) -> Any:
        with dropped_if_silent():
            return wait(*args, **{"timeout": PATIENCE} | options)

    async def awaiting(*args: Any, **options: Any) -> Any:
        with dropped_if_silent():
            return await wait(*args, **{"timeout": PATIENCE} | options)

    connection.wait = awaiting if inspect.iscoroutinefunction(wait) else blocking
