"""A conversation on the command line: asking for Confirm, and printing each run as words or as JSON."""

import json
from dataclasses import dataclass
from typing import Any

import typer

from bot.automations.running import AutomationRuns
from bot.cli import common
from bot.locales import Languages
from bot.runs import cards, phrases
from bot.runs.desk import Desk
from bot.runs.replies import Buttons, Paragraph, Reply
from bot.surfaces.terminal.surface import Terminal
from planner import Run
from planner.text import Language, Text, lines, tr, worded
from skills import Person


@dataclass(frozen=True)
class Dialogue:
    terminal: Terminal
    desk: Desk
    automations: AutomationRuns
    languages: Languages
    email: str
    yes: bool
    as_json: bool

    async def send(self, text: str, is_plan: bool) -> bool:
        """Take a message or a plan to its end, and print that. False if the asker is not on the roster."""
        person = await self.terminal.person(self.email)
        language = self.languages.of(person)
        run = await self._run(person, text, is_plan, language) if person else None
        await self._print(run or Run(goal=text, outcome="refused", answer=phrases.stranger()), language)
        return person is not None

    async def _run(self, person: Person, text: str, is_plan: bool, language: Language) -> Run | None:
        start = self.desk.plan if is_plan else self.desk.message
        record = await start(self.terminal.request(person), text.encode(errors="replace").decode())
        while record and record.run.outcome == "awaiting_confirmation":
            if not await self._confirmed(record.run, language):
                break
            record = await self.desk.confirm(self.terminal.request(person), record.id, record.card)
        if record and any(step.function == "automations.run" for step in record.run.steps):
            results = [cards.reply_to(done.run).plain for done in await self.automations.run_wanted(person)]
            record.run.answer = lines(filter(None, [record.run.answer, *results]))
        return record.run if record else None

    async def _confirmed(self, run: Run, language: Language) -> bool:
        if self.as_json:
            return self.yes
        await self.terminal.show(self.email, cards.reply_to(run), language)
        return common.agreed(self.yes, worded(tr("Confirm?"), language))

    async def _print(self, run: Run, language: Language) -> None:
        reply = cards.reply_to(run)
        if run.suggestions:  # A terminal has no buttons.
            place = next(place for place, block in enumerate(reply.blocks) if isinstance(block, Buttons))
            reply.blocks[place] = Paragraph(
                text=lines(Text("• ", one.title, ": ", one.plan) for one in run.suggestions)
            )
        if self.as_json:
            fields = {
                "outcome": run.outcome,
                "reply": reply.in_language(language),
                "plan": run.plan,
                "planned_by": run.planned_by,
                "steps": [{"function": step.function, "status": step.status} for step in run.steps],
                "choices": _choices(run),
                "usage": _usage_as_json(run),
            }
            typer.echo(json.dumps(fields, ensure_ascii=False))
            return
        if run.outcome == "awaiting_confirmation":
            reply = Reply.saying(tr("Not confirmed, so that has not been done. Add --yes to confirm it."))
        await self.terminal.show(self.email, reply, language)


def print_plan(run: Run, as_json: bool) -> None:
    if as_json:
        fields = {
            "plan": run.plan,
            "planned_by": run.planned_by,
            "choices": _choices(run),
            "usage": _usage_as_json(run),
        }
        typer.echo(json.dumps(fields, ensure_ascii=False))
    else:
        typer.echo(f"{run.plan or run.answer}\n# {run.planned_by or 'no plan'}: {run.usage}")


def _choices(run: Run) -> list[str]:
    return list(dict.fromkeys(suggestion.function for suggestion in run.suggestions))


def _usage_as_json(run: Run) -> dict[str, Any]:
    cost = run.usage.cost_usd
    return run.usage.model_dump() | {"cost_usd": None if cost is None else float(cost)}
