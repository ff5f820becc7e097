"""Making one call: its hooks, its arguments, its timeout, and the words for its effect."""

import asyncio
import hashlib
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from planner.functions import Function
from planner.hooks import Call, Hook, Hooks
from planner.schemas import ANYTHING, Schema
from planner.signals import Failure, Interrupted, Stop
from planner.values import UNKNOWN, data, plain, to_value, word

log = logging.getLogger(__name__)


def fit(function: Function, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A plan's values as plain arguments. Where text is wanted, a result gives its wording."""

    def fitted(value: Any, schema: Schema) -> Any:
        kind = schema.get("type")
        if kind == "string" and value is not None and not isinstance(value, str):
            return data(value) if isinstance(data(value), str) else word(value)
        if kind == "array" and isinstance(data(value), list):
            return [fitted(item, schema.get("items", ANYTHING)) for item in data(value)]
        if kind in ("integer", "number") and isinstance(value, str):
            with suppress(ValueError):
                return int(value) if kind == "integer" else float(value)
        return plain(value)

    parameters = function.arguments.parameters
    return {name: fitted(value, parameters[name].schema) for name, value in arguments.items()}


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:32]


def describe(function: Function, arguments: Mapping[str, Any]) -> str:
    """The effect of a call that has no wording of its own: what the function does, and every argument in full."""
    shown = {name: word(value if value is UNKNOWN else to_value(value)).full for name, value in arguments.items()}
    given = [f"{name}: {text}" for name, text in shown.items() if arguments[name] is not None]
    purpose = function.description.split(". ")[0].rstrip(".")[:120]
    return "\n".join([f"{purpose} ({function.name})" if purpose else function.name, *given])


async def notify(hooks: Sequence[Hook], call: Call) -> None:
    for hook in hooks:
        async with _guard(f"A hook on {call.function.name}", None):
            await hook(call)


async def resolve(call: Call, timeout: float) -> dict[str, Any]:
    async with _guard(call.function.name, timeout):
        return await call.function.arguments.resolve(call.arguments, call.context)


async def invoke(call: Call, body: Callable[..., Awaitable[Any]], resolved: Mapping[str, Any], timeout: float) -> Any:
    function = call.function
    outside = function.kind == "action" and not function.transactional and body is function.body
    async with _guard(function.name, function.timeout or timeout, outside):
        return await function.arguments.call(body, resolved, call.context)


async def complete(call: Call, hooks: Hooks, timeout: float, resolved: Mapping[str, Any] | None = None) -> None:
    """Get the call its result, unless a hook stood in for it, and show that to the hooks."""
    if call.result is UNKNOWN:
        resolved = await resolve(call, timeout) if resolved is None else resolved
        call.result = await invoke(call, call.function.body, resolved, timeout)
    await notify(hooks.invoked, call)


@asynccontextmanager
async def _guard(who: str, timeout: float | None, outside: bool = False) -> AsyncIterator[None]:
    """Turn what others' code raises into a `Failure`. Its message may hold secrets, so only its class is kept."""
    try:
        async with asyncio.timeout(timeout):
            yield
    except (Stop, Interrupted):
        raise
    except TimeoutError:
        raise Failure(f"{who} took too long.", "unknown" if outside else "failed") from None
    except Exception as error:
        log.error("%s raised %s", who, type(error).__name__, exc_info=True)
        raise Failure(f"{who} ran into an error ({type(error).__name__}).") from error
