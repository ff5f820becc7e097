"""One conversation in a terminal. Its requests go straight to the desk, and nothing waits in a queue."""

from uuid import uuid4

import typer

from bot.runs.records import Origin, Request
from bot.runs.replies import Reply
from bot.runs.workplaces import Workplaces
from bot.surfaces.surface import Surface
from planner.text import Language
from skills import Person
from skills.core.people.tables import people


class Terminal(Surface):
    """Its users are email addresses."""

    name = "terminal"

    def __init__(self, workplaces: Workplaces, remembered: bool = False) -> None:
        self._workplaces = workplaces
        self._origin = Origin("terminal", uuid4().hex, remembered=remembered)

    def request(self, person: Person) -> Request:
        return Request(f"terminal:{uuid4().hex}", person, self._origin, self._workplaces.clock.now())

    async def person(self, user: str) -> Person | None:
        return await self._workplaces.roster().one((people.c.email == user.strip().lower()) & ~people.c.suspended)

    async def show(self, user: str, page: Reply, language: Language, opened: bool = True) -> None:
        typer.echo(f"{page.in_language(language)}\n")
