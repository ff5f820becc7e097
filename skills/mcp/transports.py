"""Stdio and Streamable HTTP, with a cap on each message. The SDK's own would read one of any size into memory."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import anyio.lowlevel
import httpx2
from mcp.client.stdio import get_default_environment
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from skills.mcp.config import Server

MAX_MESSAGE = 4_000_000
TOO_LARGE = f"It sent a message of more than {MAX_MESSAGE:,} bytes. Ask it for less at once."
_GRACE_SECONDS = 2

Lost = Callable[[str], None]
"""Told why the connection is of no more use."""


@asynccontextmanager
async def stdio(server: Server, lost: Lost) -> AsyncIterator[Any]:
    process = await asyncio.create_subprocess_exec(
        str(server.command),
        *server.args,
        env=get_default_environment() | {name: value.get_secret_value() for name, value in server.env.items()},
        cwd=server.cwd,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        limit=MAX_MESSAGE,
        start_new_session=True,
    )
    stdin, stdout = process.stdin, process.stdout
    assert stdin and stdout
    received, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, unsent = anyio.create_memory_object_stream[SessionMessage]()

    async def read() -> None:
        with received, suppress(anyio.BrokenResourceError):
            try:
                while line := await stdout.readline():
                    with suppress(ValueError):  # a banner or a log line
                        await received.send(SessionMessage(jsonrpc_message_adapter.validate_json(line, by_name=False)))
                    await asyncio.sleep(0)
            except ValueError:
                lost(TOO_LARGE)
            else:
                lost("Its process ended. Run its command by hand to see why.")

    async def write() -> None:
        async for item in unsent:
            with suppress(OSError):
                stdin.write(f"{item.message.model_dump_json(by_alias=True, exclude_unset=True)}\n".encode())
                await stdin.drain()

    tasks = [asyncio.create_task(read()), asyncio.create_task(write())]
    try:
        yield incoming, outgoing
    finally:
        with anyio.CancelScope(shield=True), received, incoming, outgoing, unsent:
            for task in tasks:
                task.cancel()
            stdin.close()
            try:
                await asyncio.gather(*tasks, return_exceptions=True)
                if not await _ends(process):
                    _signal(process, signal.SIGTERM)
                    await _ends(process)
            finally:
                _signal(process, signal.SIGKILL)
            await _ends(process)


async def _ends(process: asyncio.subprocess.Process) -> bool:
    """Wait a little for the process, discarding its output so that a full pipe cannot hold it."""
    with anyio.move_on_after(_GRACE_SECONDS):
        while process.stdout and await process.stdout.read(65_536):
            await anyio.lowlevel.checkpoint()
        await process.wait()
    return process.returncode is not None


def _signal(process: asyncio.subprocess.Process, number: int) -> None:
    """To the whole group, since a launcher such as npx has children."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, lost: Lost) -> None:
        self.stream, self.lost = stream, lost

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self.stream:
            if (size := size + len(chunk)) > MAX_MESSAGE:
                self.lost(TOO_LARGE)
                raise httpx2.ReadError(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()


@asynccontextmanager
async def http(server: Server, lost: Lost) -> AsyncIterator[Any]:
    async def inspect(response: httpx2.Response) -> None:
        if response.status_code in (401, 403) and response.request.method == "POST":
            lost(f"It refused the credentials (status {response.status_code}). Check its headers.")
        if response.headers.get("content-encoding", "identity") != "identity":
            lost("It compresses its answers though asked not to. Check the proxy in front of it.")
            raise httpx2.DecodingError("compressed")
        if not response.headers.get("content-type", "").startswith("text/event-stream") or response.is_error:
            response.stream = _Capped(response.stream, lost)

    assert server.url
    headers = {name: value.get_secret_value() for name, value in server.headers.items()}
    async with (
        httpx2.AsyncClient(
            headers=headers | {"Accept-Encoding": "identity"},
            timeout=httpx2.Timeout(30, read=None),
            event_hooks={"response": [inspect]},
        ) as client,
        streamable_http_client(
            server.url.get_secret_value(),
            http_client=client,
            max_sse_event_size=MAX_MESSAGE,
            keep_open_on_network_error=True,
        ) as streams,
    ):
        yield streams
