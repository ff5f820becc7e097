"""Requests from a terminal. They run here, through the same desk as a chat's, and are safe beside a server."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import common
from bot.cli.common import Json
from bot.cli.goals import Goals, read_goals

As = Annotated[str, typer.Option("--as", metavar="EMAIL", help="The person on the roster who is asking.")]
Yes = Annotated[bool, typer.Option("--yes", help="Confirm every card.")]


def ask(
    messages: Annotated[list[str], typer.Argument(metavar="MESSAGE...")],
    caller: As,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Send messages, as one conversation."""
    common.run(_converse(caller, messages, yes, as_json, are_plans=False))


def run(plan_file: Path, caller: As, yes: Yes = False, as_json: Json = False) -> None:
    """Check, rehearse and run a plan that you wrote."""
    common.run(_converse(caller, [common.read_text(plan_file)], yes, as_json, are_plans=True))


def plan(
    caller: As, message: Annotated[str | None, typer.Argument()] = None, goals: Goals = None, as_json: Json = False
) -> None:
    """Write a plan without running it."""
    wanted = read_goals(message, goals)
    if not wanted:
        common.fail("Give a message, or --goals FILE.")
    common.run(_plan(caller, wanted, as_json))


async def _converse(email: str, texts: list[str], yes: bool, as_json: bool, are_plans: bool) -> None:
    from bot.cli.dialogue import Dialogue
    from bot.surfaces.terminal.surface import Terminal

    async with common.opened_for_developer() as app, app.planning():
        terminal = Terminal(app.workplaces, remembered=len(texts) > 1)
        dialogue = Dialogue(terminal, app.desk, app.automations, app.languages, email, yes, as_json)
        for text in texts:
            on_roster = await dialogue.send(text, are_plans)
    if not on_roster and not as_json:
        raise typer.Exit(1)


async def _plan(email: str, goals: list[str], as_json: bool) -> None:
    from uuid import uuid4

    from bot.cli.dialogue import print_plan
    from bot.runs.context import current_meter
    from bot.surfaces.terminal.surface import Terminal

    async with common.opened_for_developer() as app, app.planning(only_reading=True) as planner:
        person = await Terminal(app.workplaces).person(email)
        if not person:
            common.fail(f"{email} is not an active person on the roster.")
        for goal in goals:
            at = await app.workplaces.for_run(person, f"plan:{uuid4().hex}")
            current_meter.set(at.meter)
            print_plan(await planner.plan(goal, at), as_json)
