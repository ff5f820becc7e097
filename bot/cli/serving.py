"""The commands that run until they are stopped."""

import sys
from contextlib import AsyncExitStack
from typing import Annotated

import typer

from bot.cli import common


def serve() -> None:
    """Run the bot, for Slack, Teams or both."""
    from bot.cli.stopping import StopRequest

    stop = StopRequest()

    async def start(stack: AsyncExitStack) -> None:
        from bot.server import GRACE, serving

        # A database that hangs can hold up stopping. Ending abruptly loses nothing: the next start resumes it all.
        stop.seconds_to_stop = GRACE + 8
        app = await stack.enter_async_context(common.opened("create", quiet=False))
        await stack.enter_async_context(serving(app))
        await _tune_for_serving(stack)

    common.run(stop.run_until_stopped(start))


def demo(
    port: Annotated[
        int, typer.Option(help="On 127.0.0.1. If it is taken, any free one.", envvar="DESKHAND_PORT")
    ] = 3000,
    terminal: Annotated[bool, typer.Option("--terminal", help="Print the main job here, with no browser.")] = False,
) -> None:
    """Try it on an example company, with no Slack, key or server."""
    from bot.cli.stopping import StopRequest

    async def start(stack: AsyncExitStack) -> None:
        from bot.demo.launch import demonstration

        running = await stack.enter_async_context(demonstration(port))
        typer.echo(f"The Deskhand demo is at {running.url} (Ctrl-C stops it and deletes its data).")
        await _tune_for_serving(stack)

    if terminal:
        common.run(_print_main_job())
    else:
        common.run(StopRequest().run_until_stopped(start))


async def _print_main_job() -> None:
    from bot.demo.launch import demonstration, walk_through

    async with demonstration(0) as running:
        async for paragraph in walk_through(running):
            typer.echo(f"{paragraph}\n")


async def _tune_for_serving(stack: AsyncExitStack) -> None:
    from bot.background import in_background
    from bot.garbage import collect_when_quick

    await stack.enter_async_context(in_background(collect_when_quick()))
    # DBOS's threads need the interpreter several times while they hold SQLite's write lock.
    sys.setswitchinterval(0.001)
