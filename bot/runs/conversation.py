"""What was said lately, and how fast each person writes. Both live in Redis, and the bot carries on without it."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from bot.settings import BadSetting
from planner import Turn
from planner.redaction import without_secrets

if TYPE_CHECKING:
    from redis.asyncio import Redis
    from redis.asyncio.client import Pipeline

log = logging.getLogger(__name__)

_TURNS = 5
_PATIENCE = 0.5
_REST = 3
_TRIAL_KEYS = 64
"""Enough that some fall on another node, if this is one node of a cluster."""


class RedisAway(Exception):
    """Redis does not answer, which may pass."""


class Conversations:
    """With no `url`, an in-process Redis."""

    def __init__(self, url: str | None, minutes: int) -> None:
        self._url = url
        self._seconds = 60 * minutes
        self._resting_until = 0.0
        self._minute = 0
        self._messages_this_minute: Counter[int] = Counter()

    @property
    def is_embedded(self) -> bool:
        """Whether the conversations are in this process's memory, where no other process can reach them."""
        return not self._url

    @cached_property
    def redis(self) -> "Redis":
        if self._url:
            from redis.asyncio import Redis

            return Redis.from_url(self._url, socket_connect_timeout=_PATIENCE, max_connections=1000)
        from fakeredis import FakeAsyncRedis, FakeServer

        return FakeAsyncRedis(server=FakeServer(), max_connections=1000)

    async def history(self, key: str) -> list[Turn]:
        found = await self._run(lambda pipe: pipe.lrange(f"deskhand:turns:{key}", 0, -1))
        if not found:
            return []
        turns = dict(map(json.loads, found[0]))
        return [Turn(**turn) for turn in turns.values()][-_TURNS:]

    async def remember(self, keys: Iterable[str], run_id: str, turn: Turn) -> None:
        """Add a turn. One that is added again keeps its place, with its new outcome."""

        def push(pipe: "Pipeline") -> None:
            for key in keys:
                name = f"deskhand:turns:{key}"
                pipe.rpush(name, json.dumps([run_id, turn.model_dump()]))
                pipe.ltrim(name, -2 * _TURNS, -1)
                pipe.expire(name, self._seconds)

        await self._run(push)

    async def count_message(self, person_id: int) -> int:
        """How many messages the person has sent this minute, with this one. Without Redis, each replica counts."""
        minute = int(time.time() // 60)
        name = f"deskhand:rate:{person_id}:{minute}"

        def add(pipe: "Pipeline") -> None:
            pipe.incr(name)
            pipe.expire(name, 120)

        found = await self._run(add) if self._url else None
        shared = int(found[0]) if found else 0
        if minute > self._minute:
            self._minute = minute
            self._messages_this_minute.clear()
        self._messages_this_minute[person_id] = max(shared, self._messages_this_minute[person_id] + 1)
        return self._messages_this_minute[person_id]

    async def verify(self, patience: float | None = 3) -> None:
        """Try each command that is used. Raises `BadSetting` if Redis refuses one, or `RedisAway`."""

        def trial(pipe: "Pipeline") -> None:
            for number in range(_TRIAL_KEYS):
                name = f"deskhand:trial:{number}"
                pipe.rpush(name, "")
                pipe.ltrim(name, -1, -1)
                pipe.lrange(name, 0, -1)
                pipe.expire(name, 1)
            pipe.incr("deskhand:trial:count")
            pipe.expire("deskhand:trial:count", 1)

        await self._execute(trial, patience)

    async def forget(self, person_id: int) -> None:
        if self._url:
            async for name in self.redis.scan_iter(f"deskhand:turns:{person_id}:*"):
                await self.redis.delete(name)

    async def close(self) -> None:
        if "redis" in vars(self):
            await self.redis.aclose()

    async def _run(self, fill: Callable[["Pipeline"], object]) -> list[Any] | None:
        if time.monotonic() < self._resting_until:
            return None
        try:
            return await self._execute(fill, _PATIENCE)
        except RedisAway as away:
            log.warning("%s Carrying on without history.", away)
        except BadSetting as refusal:
            log.error("%s Carrying on without history.", refusal)
        self._resting_until = time.monotonic() + _REST
        return None

    async def _execute(self, fill: Callable[["Pipeline"], object], patience: float | None) -> list[Any]:
        from redis import AuthenticationError, RedisError, ResponseError

        try:
            pipe = self.redis.pipeline(transaction=False)
            fill(pipe)
            async with asyncio.timeout(patience if self._url else None):
                # An error that the pipeline raises itself quotes its command, and so what someone wrote.
                results: list[Any] = await pipe.execute(raise_on_error=False)
        except (AuthenticationError, ResponseError) as error:
            raise self._refusal(error) from None
        except (RedisError, OSError) as error:
            raise RedisAway(f"Redis is not answering ({self._quote(error)}).") from None
        except (TypeError, ValueError) as error:
            raise BadSetting(f"DESKHAND_REDIS_URL: one of its options is wrong ({self._quote(error)}).") from None
        for result in results:
            if isinstance(result, RedisError):
                # After a failover, a new connection to the same name can reach the new primary.
                await self.redis.connection_pool.disconnect(inuse_connections=False)
                raise self._refusal(result)
        return results

    def _refusal(self, error: Exception) -> BadSetting:
        from redis.exceptions import AskError, ClusterDownError, ReadOnlyError

        if isinstance(error, AskError | ClusterDownError):
            problem = "this is a Redis Cluster, which Deskhand cannot use. Name a Redis with cluster mode off."
        elif isinstance(error, ReadOnlyError):
            problem = "this Redis is a read-only replica. Name its primary."
        else:
            problem = (
                f"Redis refuses Deskhand ({self._quote(error)}). "
                "Check the password, that Redis has room, and that this user may write the keys deskhand:*."
            )
        return BadSetting(f"DESKHAND_REDIS_URL: {problem}")

    def _quote(self, error: Exception) -> str:
        reason = str(error).partition(", with args")[0] or type(error).__name__
        password = unquote(urlsplit(self._url or "").password or "")
        return without_secrets(reason, [password]).rstrip(".")
