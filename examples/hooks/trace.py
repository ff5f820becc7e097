"""Log each call and how long it took. Arguments and results stay out of the log."""

import logging
import time

from planner import Call, Hooks

log = logging.getLogger(__name__)
hooks = Hooks()


@hooks.function_invoking
async def started(call: Call) -> None:
    call.state["started"] = time.perf_counter()
    log.info("%s starts%s", call.function.name, " (rehearsal)" if call.rehearsal else "")


@hooks.function_invoked
async def finished(call: Call) -> None:
    log.info("%s took %.0f ms", call.function.name, 1000 * (time.perf_counter() - call.state["started"]))
