"""Durable work on DBOS: one short workflow for each job, whose id is also its de-duplication.

A workflow runs again from the top after a crash, and the run's journal makes that safe.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from bot import logs
from bot.jobs.engine import APPLICATION, FINISHED, create_client, create_engine
from planner.signals import Interrupted
from skills.core.storage import postgres
from skills.core.storage.database import Database, Session

log = logging.getLogger(__name__)

Job = dict[str, Any]
Handler = Callable[[str, Job], Awaitable[None]]
Queue = Literal["messages", "presses", "automations"]

_POLL_SECONDS = 1
"""Only for work that another replica has stored or left. This one's own wakes its queue."""
_KEPT = timedelta(days=2)
"""Slack can resend an event for a day."""
_VERSION = "1"
"""Fixed, so that an upgrade picks up the work that the release before it left."""
_LAUNCH_LOCK = 0x6465736C
_LOOK_SECONDS = 0.25
_JOBS_IN_A_RUSH = 10
_WAITING_REMEMBERED = 120
_AUTOMATIONS_AT_ONCE = 8
"""Few, so that people's own requests are not held up when a thousand are due."""
_SECONDS_BETWEEN_WAKES: dict[Queue, float] = {"messages": 0.2, "presses": 0.1, "automations": 0.2}
"""A look at a queue costs more than storing a job, so in a rush one look serves all that came in this time."""


class Schedule(NamedTuple):
    cron: str
    timezone: str
    job: Job


@dataclass
class _Worker:
    database: Database
    handler: Handler
    engine: sa.Engine
    client: DBOSClient
    running: set[asyncio.Task[Any]] = field(default_factory=set)
    latest_wakes: dict[Queue, float] = field(default_factory=dict)
    """By the loop's clock. A queue's latest wake may be still to come."""
    waiting: dict[str, tuple[Queue, float]] = field(default_factory=dict)
    """The jobs that it has stored and not begun, by id, each with the time."""

    def keep_looking(self) -> None:
        """Oftener than DBOS would, but only while there is something to look for."""
        if self is _worker:
            self.wake_for_waiting()
            asyncio.get_running_loop().call_later(_LOOK_SECONDS, self.keep_looking)

    def wake_for_waiting(self) -> None:
        """Those that another replica has taken are forgotten in time."""
        long_ago = asyncio.get_running_loop().time() - _WAITING_REMEMBERED
        self.waiting = {id: (queue, stored) for id, (queue, stored) in self.waiting.items() if stored >= long_ago}
        for queue in {queue for queue, _ in self.waiting.values()}:
            self.wake(queue)

    def wake(self, queue: Queue) -> None:
        """Have DBOS look at the queue before its next poll."""
        loop = asyncio.get_running_loop()
        now = loop.time()
        latest = self.latest_wakes.get(queue, 0)
        if latest > now:
            return
        rush = min(len(self.running) / _JOBS_IN_A_RUSH, 1)
        self.latest_wakes[queue] = max(now, latest + rush * _SECONDS_BETWEEN_WAKES[queue])
        loop.call_at(self.latest_wakes[queue], self._wake_now, queue)

    def _wake_now(self, queue: Queue) -> None:
        if self is _worker:
            DBOS.wake_queue(queue)


_worker: _Worker | None = None
"""Like DBOS itself, there is at most one in a process."""


@DBOS.workflow(name="work")
async def _work(job: Job) -> None:
    await _handle(job)


@DBOS.workflow(name="scheduled")
async def _scheduled(when: datetime, job: Job) -> None:
    await _handle(job)


async def _handle(job: Job) -> None:
    """Storage or a chat being away only delays the job."""
    worker = _worker
    task = asyncio.current_task()
    if not worker or not task:  # it was claimed just as the server stopped, so it is left for the next
        raise asyncio.CancelledError
    id = str(DBOS.workflow_id)
    logs.run_id.set(id)
    worker.running.add(task)
    worker.waiting.pop(id, None)
    try:
        await _attempt(worker.handler, id, job)
    except Interrupted:
        # A step costs two statements, so only a job that needs retrying becomes one.
        await _attempt_until_done(worker.handler, id, job)
    finally:
        worker.running.discard(task)
        # The conversation's next message can start once DBOS has recorded that this one is over.
        asyncio.get_running_loop().call_later(0.03, worker.wake_for_waiting)


async def _attempt(handler: Handler, id: str, job: Job) -> None:
    try:
        await handler(id, job)
    except Interrupted as error:
        log.warning("interrupted by %s; trying again", error)
        raise
    except Exception:
        log.exception("the job broke")


@DBOS.step(name="retry", retries_allowed=True, max_attempts=10**9, interval_seconds=0.2, max_interval_seconds=3)
async def _attempt_until_done(handler: Handler, id: str, job: Job) -> None:
    await _attempt(handler, id, job)


async def start(database: Database, replica: str, handler: Handler, schedules: Mapping[str, Schedule]) -> None:
    global _worker
    engine = create_engine(database)
    DBOS(
        config={
            "name": APPLICATION,
            "system_database_engine": engine,
            "application_version": _VERSION,
            "executor_id": replica,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "scheduler_polling_interval_sec": 5,
            "max_executor_threads": 32,
            "log_level": "WARNING",
        }
    )
    _worker = _Worker(database, handler, engine, create_client(engine))
    async with _turn_to_migrate(database, engine):
        DBOS.launch()
    if not database.is_sqlite:
        postgres.limit_waits(engine, idle_seconds=20)
    await DBOS.register_queue_async(
        "messages", partition_concurrency=1, worker_concurrency=200, polling_interval_sec=_POLL_SECONDS
    )
    await DBOS.register_queue_async("presses", worker_concurrency=100, polling_interval_sec=_POLL_SECONDS)
    await DBOS.register_queue_async(
        "automations", worker_concurrency=_AUTOMATIONS_AT_ONCE, polling_interval_sec=_POLL_SECONDS
    )
    await _replace_schedules(schedules)
    _worker.keep_looking()


async def _replace_schedules(schedules: Mapping[str, Schedule]) -> None:
    for stored in await DBOS.list_schedules_async():
        if stored["schedule_name"] not in schedules:
            await DBOS.delete_schedule_async(stored["schedule_name"])
    await DBOS.apply_schedules_async(
        [
            {"schedule_name": name, "workflow_fn": _scheduled, "schedule": cron, "cron_timezone": zone, "context": job}
            for name, (cron, zone, job) in schedules.items()
        ]
    )


@asynccontextmanager
async def _turn_to_migrate(database: Database, engine: sa.Engine) -> AsyncIterator[None]:
    """DBOS migrates under a session's lock. Behind a pooler that keeps nobody out, and may never be freed.

    There, replicas take turns by a transaction's lock, and DBOS's own lock ends with its statement.
    """
    async with database.borrow() as connection:
        pooled = postgres.is_pooled(connection)
    if not pooled:
        yield
        return

    @sa.event.listens_for(engine, "before_cursor_execute", retval=True, named=True)
    def no_session_lock(statement: str, parameters: Any, **_: Any) -> tuple[str, Any]:
        return statement.replace("pg_try_advisory_lock(", "pg_try_advisory_xact_lock("), parameters

    # With no parameter and no waiting this holds no snapshot, which DBOS's index builds would wait for.
    take_turn = sa.text(f"SELECT pg_try_advisory_xact_lock({_LAUNCH_LOCK})")
    while True:
        async with database.transaction() as db:
            if await db.scalar(take_turn):
                yield
                return
        await asyncio.sleep(_LOOK_SECONDS)


async def enqueue(queue: Queue, id: str, job: Job, conversation: str | None = None) -> None:
    """Returns once the job is stored, or raises `Interrupted`. One conversation's jobs run in order."""
    assert _worker, "the queues have not been started"
    worker = _worker
    # On the application's own connection: DBOS's would hold a thread for each job until an outage was over.
    async with worker.database.transaction() as db:
        await enqueue_in(db, queue, id, job, conversation)
    worker.wake(queue)


async def enqueue_in(db: Session, queue: Queue, id: str, job: Job, conversation: str | None = None) -> None:
    """The job is stored if and when the session's transaction commits."""
    assert _worker and db.connection
    options = EnqueueOptions(workflow_name="work", queue_name=queue, workflow_id=id, app_version=_VERSION)
    if conversation:
        options["queue_partition_key"] = conversation
    _worker.waiting[id] = queue, asyncio.get_running_loop().time()
    await db.connection.run_sync(_worker.client.enqueue_in_transaction, options, job)


async def holders() -> set[str]:
    """The replicas that have a job in hand."""
    held = await DBOS.list_workflows_async(status="PENDING", load_input=False, load_output=False)
    return {workflow.executor_id for workflow in held if workflow.executor_id}


async def adopt(replica: str) -> None:
    await DBOS.recover_workflows_async([replica])


async def purge() -> None:
    """Delete finished workflows, whose arguments hold what people wrote."""
    before = (datetime.now(UTC) - _KEPT).isoformat()
    while True:
        old = await DBOS.list_workflows_async(
            status=FINISHED, end_time=before, limit=1000, load_input=False, load_output=False
        )
        if not old:
            return
        await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])


async def stop(grace: int) -> None:
    """Take no more jobs, and give those in hand time to finish. What does not finish is resumed later."""
    global _worker
    worker = _worker
    if not worker:
        return
    # DBOS made its own pool the loop's default, and shuts it down.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
    await asyncio.to_thread(DBOS.destroy, workflow_completion_timeout_sec=grace if worker.running else 0)
    _worker = None
    unfinished = list(worker.running)
    for task in unfinished:
        task.cancel()
    await asyncio.gather(*unfinished, return_exceptions=True)
    worker.engine.dispose()
