"""Notes how an automation's run went, and pauses one that keeps failing."""

from bot.automations import store
from bot.automations.managing import resume_choice
from bot.automations.store import MOST_FAILURES, Automation, LastOutcome
from bot.automations.tables import automations
from bot.runs.records import Record
from planner import Run
from planner.text import Text, text_to_json, tr
from skills.core.workplace import Workplace

_LONGEST_PROBLEM = 300


async def note_outcome(at: Workplace, record: Record) -> None:
    """Inside the transaction that saves the run, so that no failure is counted twice."""
    run = record.run
    outcome = _outcome_of(run)
    failed = outcome == "failed"
    problem = run.answer if len(run.answer) <= _LONGEST_PROBLEM else f"{run.answer[:_LONGEST_PROBLEM]}…"
    update = automations.update().where(automations.c.id == record.origin.automation)
    update = update.values(
        last_at=at.now.timestamp(),
        last_outcome=outcome,
        last_problem=text_to_json(Text(problem)) if failed else None,
        failures=automations.c.failures + 1 if failed else 0,
    )
    for automation in store.read(await at.db.all(update.returning(automations))):
        if automation.failures >= MOST_FAILURES and not automation.paused and not automation.is_over:
            await _pause_for_failing(at, automation)


async def _pause_for_failing(at: Workplace, automation: Automation) -> None:
    await store.pause(at.db, automation.id, "failures")
    news = tr(
        "I have paused your automation “{name}”, as it failed {number} times in a row.",
        name=automation.name,
        number=MOST_FAILURES,
    )
    at.notify(at.caller, news, [resume_choice(automation)])


def _outcome_of(run: Run) -> LastOutcome:
    match run.outcome:
        case "done":
            return "done"
        case "answered":
            return "answered" if run.answer else "nothing"
        case "awaiting_confirmation":
            return "card"
    return "failed"
