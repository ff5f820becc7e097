"""What backups and erasure both need of the database."""

from collections.abc import Iterator

import sqlalchemy as sa

from skills.core.storage.database import Row


class Stopped(Exception):
    """Nothing has been changed. The message says why, and what to do."""


def stream(connection: sa.Connection, query: sa.Executable) -> Iterator[Row]:
    with connection.execute(query.execution_options(yield_per=1000)) as rows:
        yield from rows
