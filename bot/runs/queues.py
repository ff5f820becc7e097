"""Durable work on DBOS: one short workflow for each stretch of work, whose id is also its de-duplication.

A workflow has no steps of its own. It runs again from the top after a crash, and the run's journal makes that safe.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot import logs
from planner.signals import Interrupted
from skills.database import POSTGRES_CONNECTION

log = logging.getLogger(__name__)

Job = dict[str, Any]
Handler = Callable[[str, Job], Awaitable[None]]
Queue = Literal["messages", "presses"]

_POLL = 0.25
_KEPT = timedelta(days=2)
"""Slack can resend an event for a day."""
_handlers: list[Handler] = []
_running: set[str] = set()


class Schedule(NamedTuple):
    cron: str
    timezone: str
    job: Job


@DBOS.workflow(name="work")
async def _work(job: Job) -> None:
    await _handle(job)


@DBOS.workflow(name="scheduled")
async def _scheduled(when: datetime, job: Job) -> None:
    await _handle(job)


async def _handle(job: Job) -> None:
    """Storage or Slack being away only delays the job."""
    id, pause = str(DBOS.workflow_id), 0.1
    logs.run_id.set(id)
    _running.add(id)
    try:
        while True:
            try:
                return await _handlers[-1](id, job)
            except Interrupted as error:
                log.warning("interrupted by %s; trying again", error)
                await asyncio.sleep(pause := min(2 * pause, 3))
    except Exception:
        log.exception("the job broke")
    finally:
        _running.discard(id)
        # The conversation's next message can start once DBOS has recorded that this one is over.
        asyncio.get_running_loop().call_later(0.03, _wake, "messages")


def _wake(queue: Queue) -> None:
    if _handlers:
        DBOS.wake_queue(queue)


async def start(database: str, replica: str, handler: Handler, schedules: Mapping[str, Schedule]) -> None:
    url = sa.make_url(database)
    sqlite = url.get_backend_name() == "sqlite"
    DBOS(
        config={
            "name": "deskhand",
            "system_database_url": url.set(drivername="sqlite" if sqlite else "postgresql").render_as_string(False),
            "db_engine_kwargs": {} if sqlite else {"connect_args": POSTGRES_CONNECTION, "pool_pre_ping": True},
            "sys_db_pool_size": 10,
            # Fixed, so that an upgrade picks up the work that the release before it left.
            "application_version": "1",
            "executor_id": replica,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "scheduler_polling_interval_sec": 5,
            "max_executor_threads": 32,
            "log_level": "WARNING",
        }
    )
    _handlers.append(handler)
    DBOS.launch()
    await DBOS.register_queue_async(
        "messages", partition_concurrency=1, worker_concurrency=200, polling_interval_sec=_POLL
    )
    await DBOS.register_queue_async("presses", worker_concurrency=100, polling_interval_sec=_POLL)
    for stored in await DBOS.list_schedules_async():
        if stored["schedule_name"] not in schedules:
            await DBOS.delete_schedule_async(stored["schedule_name"])
    await DBOS.apply_schedules_async(
        [
            {"schedule_name": name, "workflow_fn": _scheduled, "schedule": cron, "cron_timezone": zone, "context": job}
            for name, (cron, zone, job) in schedules.items()
        ]
    )


async def enqueue(queue: Queue, id: str, job: Job, conversation: str | None = None) -> None:
    """Returns once the job is stored. One conversation's jobs run in order."""
    with SetWorkflowID(id), SetEnqueueOptions(queue_partition_key=conversation):
        await DBOS.enqueue_workflow_async(queue, _work, job)
    _wake(queue)


async def adopt(replica: str) -> None:
    await DBOS.recover_workflows_async([replica])


async def purge() -> None:
    """Delete finished workflows, whose arguments hold what people wrote."""
    before, over = (
        (datetime.now(UTC) - _KEPT).isoformat(),
        ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"],
    )
    while old := await DBOS.list_workflows_async(
        status=over, end_time=before, limit=1000, load_input=False, load_output=False
    ):
        await DBOS.delete_workflows_async([workflow.workflow_id for workflow in old])


async def stop(grace: float) -> None:
    """Give the work in hand time to finish. What does not is resumed later."""
    deadline = time.monotonic() + grace
    while _running and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    await asyncio.sleep(0.05)
    _handlers.clear()
    # DBOS made its own pool the loop's default, and shuts it down.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
    await asyncio.to_thread(DBOS.destroy)
