"""The function that tells an admin what the model has cost."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from pydantic import Field

from bot.ledger.report import Total, report
from planner import Result, Results, Skill, Text, as_table
from planner.text import Cell, lines, tr
from skills.core.arguments.types import When
from skills.core.workplace import Workplace
from skills.intents import give_intents
from skills.leave.periods import read_lookup_period
from skills.phrasings import phrasings

Group = Literal["day", "person", "team", "skill", "model"]
_USUAL_DAYS = 30


class Spend(Result):
    name: str
    model_calls: int
    tokens: int
    cost_usd: Decimal
    heading: Text = Field(exclude=True)
    total: Total = Field(exclude=True)

    def wording(self) -> Text:
        return Text(self.name, ": ", self.total.wording())

    def cells(self) -> Mapping[str, Cell]:
        figures: dict[str, Cell] = {
            tr("Model calls"): self.model_calls,
            tr("Tokens"): self.tokens,
            tr("Cost"): self.total.money,
        }
        return {self.heading: self.name, **figures}


async def spend(at: Workplace, when: When | None = None, by: Group = "team") -> list[Spend]:
    """What the AI model behind this bot has cost, in tokens and dollars, dearest first. By default in 30 days."""
    period = read_lookup_period(at, when) if when else None
    end = period.end if period else at.now.date()
    used = await report(at.db, end, (end - period.start).days + 1 if period else _USUAL_DAYS)
    headings = {
        "day": tr("Day"),
        "person": tr("Person"),
        "team": tr("Team"),
        "skill": tr("Skill"),
        "model": tr("Model"),
    }
    found = [
        Spend(
            name=total.name,
            model_calls=total.model_calls,
            tokens=total.tokens,
            cost_usd=total.known_cost_usd,
            heading=headings[by],
            total=total,
        )
        for total in used.by[by]
    ]
    return Results(found, lines([used.headline, as_table(found)]) if found else used.headline)


def ledger_skill() -> Skill:
    examples = phrasings("model spend; model spend by {by} {when}; how much has the bot cost; token usage")
    skill = Skill("deskhand")
    skill.query(spend, roles=["admin"], examples=examples)
    give_intents([skill])
    return skill
