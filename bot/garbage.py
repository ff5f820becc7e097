"""Full garbage collections, at moments when they are quick."""

import asyncio
import gc
import sys

_NEVER = 10**9
_SECONDS_BETWEEN = 10
_MOST_PUT_OFF = 30
_QUICK_BLOCKS = 200_000
"""With this many more blocks of memory in use than after start-up, a collection takes about a tenth of a second."""


async def collect_when_quick() -> None:
    """Python would collect in the middle of a whole company's work, and so stop the server for seconds."""
    gc.set_threshold(10_000, 2, _NEVER)
    # What is loaded soon after start-up lives as long as the process, so the collector need not walk it again.
    await asyncio.sleep(_SECONDS_BETWEEN)
    gc.freeze()
    usual = sys.getallocatedblocks()
    while True:
        for _ in range(_MOST_PUT_OFF):
            await asyncio.sleep(_SECONDS_BETWEEN)
            if sys.getallocatedblocks() < usual + _QUICK_BLOCKS:
                break
        gc.collect()
