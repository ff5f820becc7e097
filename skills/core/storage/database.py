"""SQL on SQLite or PostgreSQL, with short explicit transactions."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from planner.pacing import in_lists, paced
from planner.signals import Interrupted
from skills.core.storage import postgres
from skills.core.storage.sqlite import LogFlusher, SqliteEngine

T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]
Insert = sqlite.Insert | postgresql.Insert
_Outcome = sa.CursorResult[*tuple[Any, ...]]

_ROWS_AT_A_TIME = 500

metadata = sa.MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})
first_in_line: ContextVar[bool] = ContextVar("first_in_line", default=False)
"""In a rush, this task's writes go ahead of those that are waiting."""


class Exact(sa.TypeDecorator[Decimal]):
    """A `Decimal` stored as a whole number of its smallest unit, so that sums are exact on SQLite too."""

    impl = sa.BigInteger
    cache_ok = True

    def __init__(self, places: int) -> None:
        super().__init__()
        self.places = places

    def process_bind_param(self, value: Decimal | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else round(Decimal(value).scaleb(self.places))

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-self.places)


class SqlConnection(Protocol):
    """A connection to either database. `run_sync` hands SQLAlchemy's own connection to a plain function."""

    @property
    def info(self) -> dict[Any, Any]: ...

    @property
    def invalidated(self) -> bool: ...

    async def run_sync(self, work: Callable[..., T], /, *arguments: Any) -> T: ...

    async def commit(self) -> None: ...

    async def rollback(self) -> None: ...

    async def close(self) -> None: ...


class _Engine(Protocol):
    @property
    def url(self) -> sa.URL: ...

    @property
    def sync_engine(self) -> sa.Engine: ...

    def connect(self) -> Any: ...

    async def dispose(self) -> None: ...


class Database:
    def __init__(self, url: str, connections: int = 10) -> None:
        parsed = sa.make_url(url)
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self.engine: _Engine
        self.insert: Callable[[sa.Table], Insert]
        self.writer: AbstractAsyncContextManager[object]
        if self.is_sqlite:
            self.engine = SqliteEngine(parsed, connections)
            self.insert = sqlite.insert
            # SQLite has one writer. Queueing for it here is fair, and quicker than its own sleep and retry.
            self.writer = asyncio.Lock()
            self._ordinary_writers = asyncio.Semaphore(1)
        else:
            self.engine = _postgres_engine(parsed, connections)
            self.insert = postgresql.insert
            self.writer = nullcontext()
            self._ordinary_writers = asyncio.Semaphore(max(connections - 3, 1))
        self._flusher = LogFlusher(str(parsed.database)) if self.is_sqlite else None
        self._idle: list[SqlConnection] = []
        self._room = asyncio.Semaphore(connections)

    @property
    def file(self) -> Path | None:
        """Where a SQLite database is."""
        return Path(str(self.engine.url.database)) if self.is_sqlite else None

    def session(self) -> "Session":
        return Session(self)

    @asynccontextmanager
    async def transaction(self, lasting: bool = True) -> AsyncIterator["Session"]:
        """Unless `lasting`, it survives a crash but does not wait to be safe from a power cut."""
        session = Session(self)
        async with session.transaction(lasting=lasting):
            yield session

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[SqlConnection]:
        """A connection of one's own. Whatever it leaves uncommitted is rolled back."""
        with _interruptions():
            connection: SqlConnection = await self.engine.connect()
            try:
                yield connection
            finally:
                await asyncio.shield(connection.close())

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[SqlConnection]:
        """A connection that sees the database as it was at one moment, without blocking writers."""
        begin = "BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        async with self.connect() as connection:
            await run_sql(connection, begin)
            yield connection

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[SqlConnection]:
        """A connection to give back with no transaction open. A trip to the pool would double a statement's cost."""
        async with self._room:
            with _interruptions():
                connection = self._idle.pop() if self._idle else await self.engine.connect()
                try:
                    yield connection
                except BaseException:
                    # The pool rolls this one back. If it is lost, then so are the idle ones, and the pool knows that.
                    also_lost = self._take_idle() if connection.invalidated else []
                    await asyncio.shield(_close_all([connection, *also_lost]))
                    raise
                self._idle.append(connection)

    @asynccontextmanager
    async def writing(self, lasting: bool = True) -> AsyncIterator[SqlConnection]:
        """A connection whose commits are on the disk by the time that this ends."""
        turn = nullcontext() if first_in_line.get() else self._ordinary_writers
        async with turn, self.writer, self.borrow() as connection:
            yield connection
        if self._flusher and lasting:
            await self._flusher.flush()

    async def close(self) -> None:
        """If it is used again, it opens new connections."""
        await _close_all(self._take_idle())
        await self.engine.dispose()

    def _take_idle(self) -> list[SqlConnection]:
        idle = self._idle
        self._idle = []
        return idle


def _postgres_engine(url: sa.URL, connections: int) -> _Engine:
    from sqlalchemy.ext.asyncio import create_async_engine

    engine = create_async_engine(
        url.set(drivername="postgresql+psycopg"),
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=connections,
        max_overflow=4,
        connect_args=postgres.OPTIONS,
    )
    postgres.allow_for_poolers(engine.sync_engine)
    return engine


async def _close_all(connections: Sequence[SqlConnection]) -> None:
    for connection in connections:
        await connection.close()


async def run_sql(connection: SqlConnection, sql: str) -> Any:
    """Run SQL as it is written, and give the first value of its answer, if it has one."""

    def run(sync_connection: sa.Connection) -> Any:
        outcome = sync_connection.exec_driver_sql(sql)
        return outcome.scalar() if outcome.returns_rows else None

    return await connection.run_sync(run)


@contextmanager
def _interruptions() -> Iterator[None]:
    """Raises `Interrupted` for trouble that passes, and leaves the error of a wrong statement as it is."""
    try:
        yield
    except sa.exc.TimeoutError as error:
        raise Interrupted("TimeoutError") from error
    except sa.exc.DBAPIError as error:
        if error.connection_invalidated or isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
            raise Interrupted(type(error.orig).__name__) from error
        raise


class Session:
    """Runs statements: inside its transaction while it has one, and otherwise each by itself."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.connection: SqlConnection | None = None

    @asynccontextmanager
    async def transaction(self, commit: bool = True, lasting: bool = True) -> AsyncIterator[None]:
        """Inside another transaction, this is part of that one."""
        if self.connection:
            yield
            return
        async with self.database.writing(lasting=commit and lasting) as connection:
            begin = "BEGIN IMMEDIATE" if self.database.is_sqlite else f"BEGIN;{postgres.local_limits(connection)}"
            await run_sql(connection, begin)
            self.connection = connection
            try:
                yield
                await (connection.commit() if commit else connection.rollback())
            finally:
                self.connection = None

    async def all(self, statement: sa.Executable, values: Any = None) -> Sequence[Row]:
        """`values` are for a statement that is built once, with bound parameters."""
        async with self._connection_for(statement) as connection:
            outcome, rows = await connection.run_sync(_first_rows, statement, values)
            while not outcome.closed:
                await asyncio.sleep(0)
                rows += await connection.run_sync(_next_rows, outcome)
            return rows

    async def stream(self, statement: sa.Executable) -> AsyncGenerator[list[Row], None]:
        """More rows than should be in memory at once, some at a time. They are all as of one moment."""
        async with nullcontext(self.connection) if self.connection else self.database.snapshot() as connection:
            streamed = statement.execution_options(stream_results=True)
            outcome, rows = await connection.run_sync(_first_rows, streamed, None)
            try:
                yield rows
                while not outcome.closed:
                    await asyncio.sleep(0)
                    yield await connection.run_sync(_next_rows, outcome)
            finally:
                await connection.run_sync(lambda _: outcome.close())

    async def first(self, statement: sa.Executable, values: Any = None) -> Row | None:
        return await self._execute(statement, values, lambda outcome: outcome.first())

    async def scalar(self, statement: sa.Executable, values: Any = None) -> Any:
        return await self._execute(statement, values, lambda outcome: outcome.scalar())

    async def run(self, statement: sa.Executable, values: Any = None) -> int:
        """Write, and give the number of rows changed."""
        return await self._execute(statement, values, _rows_changed, {"preserve_rowcount": True})

    async def many(self, statement: sa.Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        """Run the statement for each row, of which there may be none. All are written, or none."""
        if len(rows) > 1 and not self.connection:
            async with self.database.transaction() as db:
                await db.many(statement, rows)
            return
        async for some in paced(in_lists(rows, _ROWS_AT_A_TIME)):
            await self._execute(statement, some, lambda outcome: outcome.close())

    def insert(self, table: sa.Table) -> Insert:
        """An insert that can say what to do on a conflict."""
        return self.database.insert(table)

    async def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert the rows, replacing the values of those whose primary key exists."""
        if rows:
            await self.many(_upsert(self.database.insert, table, tuple(rows[0])), rows)

    async def _execute(
        self, statement: sa.Executable, values: Any, read: Callable[[_Outcome], T], options: Any = None
    ) -> T:
        def execute(connection: sa.Connection) -> T:
            return read(connection.execute(statement, values, execution_options=options))

        async with self._connection_for(statement) as connection:
            return await connection.run_sync(execute)

    def _connection_for(self, statement: sa.Executable) -> AbstractAsyncContextManager[SqlConnection]:
        if self.connection:
            return _guarded(self.connection)
        return self.database.writing() if statement.is_dml else self.database.borrow()


@asynccontextmanager
async def _guarded(connection: SqlConnection) -> AsyncIterator[SqlConnection]:
    with _interruptions():
        yield connection


def _first_rows(connection: sa.Connection, statement: sa.Executable, values: Any) -> tuple[_Outcome, list[Row]]:
    outcome = connection.execute(statement, values)
    return outcome, _next_rows(connection, outcome)


def _next_rows(_connection: sa.Connection, outcome: _Outcome) -> list[Row]:
    """With the last of them, the outcome is closed."""
    rows = list(outcome.fetchmany(_ROWS_AT_A_TIME))
    if len(rows) < _ROWS_AT_A_TIME:
        outcome.close()
    return rows


def _rows_changed(outcome: _Outcome) -> int:
    with outcome:
        return outcome.rowcount


@cache
def _upsert(dialect_insert: Callable[[sa.Table], Insert], table: sa.Table, names: tuple[str, ...]) -> sa.Executable:
    insert = dialect_insert(table)
    keys = table.primary_key.columns.keys()
    values = {name: insert.excluded[name] for name in names if name not in keys}
    return insert.on_conflict_do_update(index_elements=keys, set_=values)
