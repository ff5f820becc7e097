"""Gives a run its outcome and its answer."""

from collections.abc import Iterable, Sequence
from typing import Any

from planner.execution.effects import repeats_effect
from planner.execution.interpreter import Execution
from planner.execution.lookout import Answer
from planner.execution.pauses import is_pause
from planner.execution.stopping import reason_for
from planner.functions.catalog import Catalog
from planner.language import MustRead, Replan, Undecided
from planner.run import Run, Status, Step
from planner.signals import Ask, NotUnderstood, Refuse, Stop
from planner.text import Text, tr
from planner.values import UNKNOWN, unpack, word


def offer_card(run: Run, execution: Execution, previews: Sequence[str], changed: bool = False) -> None:
    """`previews` are of the plan's blocks. With `changed`, it replaces a card whose effects no longer hold."""
    notes = list(run.caveats)
    if changed:
        notes.append(tr("Things have changed since you saw this, so please check it again."))
    if isinstance(execution.ending, Undecided | Replan | MustRead) or any(map(_has_unknown_effect, run.steps)):
        notes.append(tr("What follows depends on the results. Any further change gets a card of its own."))
    if any(map(_is_guarded_query, execution.answers)):
        notes.append(tr("I have read text from another system, so I check with you before I send this out."))
    run.outcome = "awaiting_confirmation"
    run.answer = Text("\n\n").join(filter(None, [*previews, Text(" ").join(notes)]))


def _is_guarded_query(answer: Answer) -> bool:
    function = answer.site.function
    return answer.step.status == "planned" and function.kind == "query" and function.needs_card is None


def _has_unknown_effect(step: Step) -> bool:
    return bool(step.effect) and not step.digest and not is_pause(step)


def end_early(run: Run, stop: Stop) -> None:
    for step in run.steps:
        if step.status == "planned":
            step.status = _final_status(step, run)
    reason = reason_for(stop)
    run.answer = reason.opened
    run.question = ""
    tried = run.acted or any(step.effect and step.status == "failed" for step in run.steps)
    match stop:
        case Ask():
            run.outcome = "asked"
            run.question = reason.read_by(())
            run.unclear = stop.about
        case Refuse() if not tried:
            run.outcome = "refused"
        case NotUnderstood() if not tried:
            run.outcome = "not_understood"
        case _:
            run.outcome = "failed"


def _final_status(step: Step, run: Run) -> Status:
    """For a step that the run did not come to. An attempt that crashed may have made it."""
    entry = run.journal.get(step.key)
    if entry is None:
        return "skipped"
    return "unknown" if entry.status == "sending" else entry.status


def values_to_show(run: Run, execution: Execution) -> list[Any]:
    """What the plan showed in every round. A plan that neither showed nor did anything shows its last result."""
    shown = [*map(unpack, run.shown), *execution.progress.shown]
    if shown or any(step.effect for step in run.steps):
        return shown
    if execution.progress.branched and run.granted:
        return []
    if execution.progress.branched:
        shown.append(tr("The condition doesn't hold, so I changed nothing."))
    return [*shown, *execution.results[-1:]]


def finish(run: Run, summary: str, shown: Iterable[Any], catalog: Catalog) -> None:
    """For a plan that ran to its end."""
    paragraphs = [summary] if summary else []
    actions = [step for step in run.steps if step.effect]
    for value in shown:
        if value is UNKNOWN:
            continue
        text = word(value)
        # The receipt has the effects already.
        if text.opened and not any(repeats_effect(text, step) for step in actions):
            paragraphs.append(text)
    answer = Text("\n\n").join(paragraphs)

    run.outcome = "done" if run.acted else "answered"
    run.answer = answer.opened
    if _ends_in_failure([step for step in actions if not _is_query(step, catalog)]):
        run.outcome = "failed"
    elif not run.answer and not run.acted and not run.granted:
        run.answer = tr("I found nothing.") if run.steps else tr("There was nothing to do.")
    if run.caveats and run.answer and not run.acted:
        run.answer = Text("\n\n").join([run.answer, *run.caveats]).opened
    if len(run.rounds) == 1 and not answer.restrictions and _used_only_public_queries(run, catalog):
        run.public_answer = run.answer


def _is_query(step: Step, catalog: Catalog) -> bool:
    """A query that needed a card has an effect too."""
    function = catalog.functions.get(step.function)
    return function is not None and function.kind == "query"


def _ends_in_failure(actions: Sequence[Step]) -> bool:
    """Whether an action was not done in the last round that had any, so that no later one has made up for it."""
    return any(step.status != "done" and step.round == actions[-1].round for step in actions)


def _used_only_public_queries(run: Run, catalog: Catalog) -> bool:
    functions = [catalog.functions.get(step.function) for step in run.steps]
    return bool(functions) and all(function is not None and function.public for function in functions)
