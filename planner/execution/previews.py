"""What a card says of a block that it would store: what that would do if it ran now."""

from collections.abc import Iterator

from planner.execution.interpreter import Execution
from planner.execution.outcomes import values_to_show
from planner.execution.stopping import reason_for
from planner.language import CheckedBlock, CutShort
from planner.run import Run
from planner.text import Table, Text, around_tables, lines, tr, tr_plural
from planner.values import word

_MOST_ROWS = 5
_MOST_CHARACTERS = 1500


def preview(block: CheckedBlock, trial: Run, execution: Execution) -> Text:
    """Confirming grants the whole block, so its plan is shown unless this trial has shown every action in it."""
    trial.steps = list(execution.steps.values())
    effects = [step.effect for step in trial.steps if step.effect]
    shown = [word(value).opened for value in values_to_show(trial, execution)]
    said: list[str] = [Text("• ", effect) for effect in effects]
    if any(shown):
        said += [tr("• A message to you:"), *(piece for text in shown for piece in _shortened(text))]
    if isinstance(execution.ending, CutShort):
        said.append(tr("• It would FAIL: {reason}", reason=reason_for(execution.ending.stop).opened))
        said.append(tr("Confirm only if that will have changed by the time that it runs."))
    heading = tr("An example of what it will do:") if block.stored.variable else tr("If it ran now:")
    said = [heading, *(said or [tr("• Nothing would happen.")])]
    actions = {site.number for site in block.plan.sites.values() if site.function.kind == "action"}
    if actions - {step.site for step in execution.steps.values() if step.digest}:
        said += ["", tr("It may do more at other times. This is its whole plan:"), block.stored.source]
    return lines(said)


def _shortened(text: Text) -> Iterator[str]:
    for piece in around_tables(text):
        if isinstance(piece, Table) and piece.style != "grid":
            if piece.style == "file":
                yield tr("(as a spreadsheet)")
            yield Table(piece.columns, piece.rows[:_MOST_ROWS])
            if len(piece.rows) > _MOST_ROWS:
                yield tr_plural("And {n} more row.", "And {n} more rows.", len(piece.rows) - _MOST_ROWS)
        elif isinstance(piece, Table) or len(piece) <= _MOST_CHARACTERS:
            yield piece
        else:
            yield f"{piece[:_MOST_CHARACTERS]}…"
