"""What the phrasebook read stays here: a model sees a placeholder for each private value of an earlier turn."""

import ast
from collections.abc import Sequence

from planner.language import Plan
from planner.phrasebook.slots import literal
from planner.run import Turn

_HIDDEN_GOAL = "(A private request. To repeat a value such as [private 1], copy it as it is.)"


def private_values(plan: Plan) -> list[str]:
    """The text that the plan gives to private parameters."""
    values = []
    for _, site in plan.all_sites:
        for name, argument in site.arguments.items():
            match argument:
                case ast.Constant(value=str(text)) if site.function.arguments.parameters[name].private:
                    values.append(text)
    return values


def withheld_in(history: Sequence[Turn]) -> list[str]:
    """The private values that the plans of earlier turns hold, each once."""
    return list(dict.fromkeys(value for turn in history for value in _in_its_plan(turn)))


def _in_its_plan(turn: Turn) -> list[str]:
    return [value for value in turn.withheld if any(written in (turn.plan or "") for written in _spellings(value))]


def _spellings(value: str) -> tuple[str, str]:
    return literal(value), repr(value)


def masked(turn: Turn, withheld: Sequence[str]) -> Turn:
    """The turn as a model may see it."""
    if not turn.withheld or not turn.plan:
        return turn
    plan = turn.plan
    for number, value in enumerate(withheld, 1):
        for written in _spellings(value):
            plan = plan.replace(written, f'"[private {number}]"')
    goal = _HIDDEN_GOAL if turn.planned_by == "phrasebook" else turn.goal
    return turn.model_copy(update={"goal": goal, "plan": plan})


def unmasked(source: str, withheld: Sequence[str]) -> str:
    """A model's plan, with the value of each placeholder that it copied."""
    for number, value in enumerate(withheld, 1):
        for quote in "\"'":
            source = source.replace(f"{quote}[private {number}]{quote}", literal(value))
    return source
