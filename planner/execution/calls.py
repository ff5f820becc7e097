"""Making one call: its arguments, its hooks, its timeout and its errors."""

import asyncio
import hashlib
import json
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

from planner.execution.exposure import could_leak
from planner.execution.hooks import Call, Hook, Hooks
from planner.functions.definition import Function
from planner.functions.schemas import ANYTHING, Schema
from planner.pacing import aside
from planner.run import Exposure
from planner.signals import Breakdown, Interrupted, Stop
from planner.text import ENGLISH, Text, tr, worded
from planner.values import UNKNOWN, data, in_english, is_private, measure, plain, tabulated, to_value, word

log = logging.getLogger(__name__)

_LOGGED_FRAMES = 8
_under_way: ContextVar[tuple[Call, ...]] = ContextVar("calls_under_way", default=())


@dataclass(frozen=True)
class Invoker:
    """Takes a call through its stages. A hook stands in for a call by giving it a result when it is announced."""

    hooks: Hooks
    timeout: float
    exposure: Exposure

    async def announce(self, call: Call) -> None:
        await _run_hooks(self.hooks.invoking, call)

    async def needs_card(self, call: Call) -> bool:
        """Whether this call of a query sends out data that the person has to see first."""
        if call.result is not UNKNOWN:
            return False
        if call.function.needs_card is None:
            return could_leak(call, self.exposure)
        async with _guard(call.function):
            return bool(call.function.needs_card(call.arguments, call.context))

    async def resolve(self, call: Call) -> Mapping[str, Any]:
        """The arguments as the function takes them, or as they are if a hook stood in."""
        if call.result is not UNKNOWN:
            return call.arguments
        async with _guard(call.function, self.timeout):
            return await call.function.arguments.resolve(call.arguments, call.context)

    async def invoke(self, call: Call, body: Callable[..., Awaitable[Any]], resolved: Mapping[str, Any]) -> Any:
        """Run the function's body or its preview, with no hooks."""
        function = call.function
        outside = function.kind == "action" and not function.transactional and body is function.body
        token = _under_way.set((*_under_way.get(), call))
        try:
            async with _guard(function, function.timeout or self.timeout, outside=outside):
                return await function.arguments.call(body, resolved, call.context)
        finally:
            _under_way.reset(token)

    async def complete(self, call: Call, resolved: Mapping[str, Any] | None = None) -> None:
        """Get the call its result, unless it has one, and show that to the hooks."""
        if call.result is UNKNOWN:
            if resolved is None:
                resolved = await self.resolve(call)
            call.result = await self.invoke(call, call.function.body, resolved)
        await _run_hooks(self.hooks.invoked, call)

    async def evaluate(self, call: Call, resolved: Mapping[str, Any] | None = None) -> Any:
        """Complete the call, and give its result as a plan's value."""
        await self.complete(call, resolved)
        return await value_of(call, call.result)

    async def foresee(self, call: Call, resolved: Mapping[str, Any]) -> Any:
        """The result that the call would have, from a hook or a preview, or else `UNKNOWN`."""
        if call.result is UNKNOWN and call.function.preview:
            return await self.invoke(call, call.function.preview, resolved)
        return call.result


def calls_under_way() -> tuple[Call, ...]:
    """The calls whose bodies this code runs inside, the outermost first."""
    return _under_way.get()


def fit(function: Function, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A plan's values as plain arguments. Where text is wanted, a result gives its wording.

    A private field stays private, except for an `ArgumentType`, whose own code reads it.
    """
    fitted = {}
    for name, value in arguments.items():
        parameter = function.arguments.parameters[name]
        fitted[name] = _opened(plain(value)) if parameter.type else _fitted(value, parameter.schema)
    return fitted


def _opened(value: Any) -> Any:
    if isinstance(value, list):
        return [_opened(item) for item in value]
    return value.opened if isinstance(value, Text) else value


def _fitted(value: Any, schema: Schema) -> Any:
    kind = schema.get("type")
    if kind == "boolean" and isinstance(data(value), bool):
        return data(value)  # It gives away no more than an `if` that chooses between two calls.
    if schema.get("format") == "table":
        return tabulated(value)
    if is_private(value):
        value = word(value)
    inner = data(value)
    if kind == "string" and value is not None:
        return inner if isinstance(inner, str) else word(value)
    if kind == "array" and isinstance(inner, list):
        return [_fitted(item, schema.get("items", ANYTHING)) for item in inner]
    if kind in ("integer", "number") and isinstance(value, str):
        digits = worded(value, ENGLISH)
        with suppress(ValueError):
            return int(digits) if kind == "integer" else float(digits)
    return plain(value, guarded=True)


def length_of(value: Any) -> int:
    """How many items there are to get through in a result or a plan's value."""
    inner = data(value)
    return len(inner) if isinstance(inner, list) else 1


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:32]


async def value_of(call: Call, result: Any) -> Any:
    """A result as a plan's value, within the limits."""
    if result is UNKNOWN:
        return UNKNOWN
    async with _guard(call.function):
        value = await aside(length_of(result), to_value, result)
        measure(value)
        return value


async def _run_hooks(hooks: Sequence[Hook], call: Call) -> None:
    for hook in hooks:
        async with _guard(call.function, in_hook=True):
            await hook(call)


@asynccontextmanager
async def _guard(
    function: Function, timeout: float | None = None, *, outside: bool = False, in_hook: bool = False
) -> AsyncIterator[None]:
    """Turn what others' code raises into a `Breakdown`. Its message may hold secrets, so only the log record has it.

    An `outside` action that breaks may have had its effect first, so its outcome is unknown.
    """
    status: Literal["failed", "unknown"] = "unknown" if outside else "failed"
    try:
        async with asyncio.timeout(timeout):
            yield
    except (Stop, Interrupted):
        raise
    except Exception as error:
        culprit = tr("A hook on {function}", function=function.name) if in_hook else function.name
        if isinstance(error, TimeoutError):
            raise Breakdown(tr("{culprit} took too long.", culprit=culprit), status) from None
        kind = type(error).__name__
        log.error("%s raised %s at %s", in_english(culprit), kind, _whereabouts(error), exc_info=error)
        raise Breakdown(tr("{culprit} ran into an error ({kind}).", culprit=culprit, kind=kind), status) from error


def _whereabouts(error: Exception) -> str:
    """The file and line of the innermost frames, without the guard's own."""
    _, *frames = traceback.extract_tb(error.__traceback__)
    return " < ".join(f"{frame.filename}:{frame.lineno}" for frame in reversed(frames[-_LOGGED_FRAMES:]))
