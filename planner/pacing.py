"""Long work on the event loop, done so that other requests are served meanwhile."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from itertools import islice
from typing import ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")

_SECONDS_AT_A_TIME = 0.005
_MANY = 200


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, with a pause every few milliseconds."""
    pause_at = time.monotonic() + _SECONDS_AT_A_TIME
    for item in items:
        yield item
        if time.monotonic() > pause_at:
            await asyncio.sleep(0)
            pause_at = time.monotonic() + _SECONDS_AT_A_TIME


async def aside(items: int, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`: in a thread if it has many items to get through, and otherwise at once, which costs less."""
    if items > _MANY:
        return await asyncio.to_thread(work, *args, **kwargs)
    return work(*args, **kwargs)


def in_lists(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part
