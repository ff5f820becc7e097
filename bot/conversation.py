"""What was said lately, and how fast each person writes. Both live in Redis, and the bot carries on without it."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from planner import Turn

if TYPE_CHECKING:
    from redis.asyncio import Redis
    from redis.asyncio.client import Pipeline

log = logging.getLogger(__name__)

_TURNS = 5
_PATIENCE = 0.5
_REST = 3


class Conversations:
    """With no `url`, an in-process Redis."""

    def __init__(self, url: str | None, minutes: int) -> None:
        self._url, self._seconds = url, 60 * minutes
        self._resting_until = 0.0

    @cached_property
    def redis(self) -> "Redis":
        if self._url:
            from redis.asyncio import Redis

            return Redis.from_url(self._url, socket_connect_timeout=_PATIENCE, max_connections=1000)
        from fakeredis import FakeAsyncRedis, FakeServer

        return FakeAsyncRedis(server=FakeServer(), max_connections=1000)

    async def history(self, key: str) -> list[Turn]:
        found = await self._run(lambda pipe: pipe.lrange(f"deskhand:turns:{key}", 0, -1))
        turns = dict(map(json.loads, found[0] if found else ()))
        return [Turn(**turn) for turn in turns.values()][-_TURNS:]

    async def remember(self, keys: Iterable[str], run_id: str, turn: Turn) -> None:
        """Add a turn. One that is added again keeps its place, with its new outcome."""

        def push(pipe: "Pipeline") -> None:
            for name in (f"deskhand:turns:{key}" for key in keys):
                pipe.rpush(name, json.dumps([run_id, turn.model_dump()]))
                pipe.ltrim(name, -2 * _TURNS, -1)
                pipe.expire(name, self._seconds)

        await self._run(push)

    async def count_message(self, person_id: int) -> int:
        """How many messages the person has sent this minute, with this one."""
        name = f"deskhand:rate:{person_id}:{int(time.time() // 60)}"
        found = await self._run(lambda pipe: (pipe.incr(name), pipe.expire(name, 120)))
        return int(found[0]) if found else 0

    async def forget(self, person_id: int) -> None:
        if self._url:
            async for name in self.redis.scan_iter(f"deskhand:turns:{person_id}:*"):
                await self.redis.delete(name)

    async def close(self) -> None:
        if "redis" in vars(self):
            await self.redis.aclose()

    async def _run(self, fill: Callable[["Pipeline"], object]) -> list[Any] | None:
        from redis import RedisError

        if time.monotonic() < self._resting_until:
            return None
        fill(pipe := self.redis.pipeline(transaction=False))
        try:
            async with asyncio.timeout(_PATIENCE if self._url else None):
                return await pipe.execute()
        except (RedisError, OSError) as error:
            log.warning("Redis is not answering (%s); carrying on without history", type(error).__name__)
            self._resting_until = time.monotonic() + _REST
            return None
