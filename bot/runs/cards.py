"""A run as a reply: its card, its receipt or its answer."""

from collections.abc import Iterable

from bot.runs import layout, offers
from bot.runs.replies import AnyBlock, Button, Buttons, Reply
from planner import Run
from planner.run import Status, Step
from planner.text import Text, lines, text_to_json, tr


def reply_to(run: Run, card: str = "") -> Reply:
    """`card` is the reply's id in the outbox, which its buttons carry."""
    reply = _outcome(run, card)
    if run.granted:
        has_failed = run.outcome in ("refused", "failed", "asked")
        outcome = reply.heading or (tr("It could not run.") if has_failed else "")
        reply.heading = Text(" ").join(filter(None, [tr("Automation “{name}”.", name=run.goal), outcome]))
        reply.blocks = reply.blocks or layout.whole(tr("There was nothing to do."))
    return reply


def _outcome(run: Run, card: str) -> Reply:
    if run.outcome == "awaiting_confirmation":
        return _card(run, card)
    if _tried(run):
        return _receipt(run, card)
    return _answer(run, card)


def withdrawn(run: Run, heading: str) -> Reply:
    """A card that will not be run."""
    skipped = {"status": "skipped"}
    steps = [step.model_copy(update=skipped) if step.status == "planned" else step for step in _actions(run)]
    return Reply(heading=heading, blocks=_in_full(map(_receipt_line, steps)), footer=cost_of(run))


def cost_of(run: Run) -> str:
    return run.usage.wording()


def _card(run: Run, card: str) -> Reply:
    tried = _tried(run)
    waiting = [Text(f"{number}. ", effect) for number, effect in enumerate(run.card, 1)]
    confirm = Button(label=tr("Confirm"), action="confirm", value=card, style="primary")
    cancel = Button(label=tr("Cancel"), action="cancel", value=card)
    body = _in_full([*map(_receipt_line, tried), *waiting, run.answer])
    return Reply(
        heading=tr("Here is what I'll do next.") if tried else tr("Here is what I'll do."),
        blocks=[*body, Buttons(buttons=[confirm, cancel])],
        footer=cost_of(run),
    )


def _receipt(run: Run, message: str) -> Reply:
    steps = _actions(run)
    blocks = _in_full(map(_receipt_line, steps))
    if text_to_json(run.answer) not in [text_to_json(step.note) for step in steps]:
        blocks += layout.short(run.answer, message, with_files=True)
    if run.retry and not run.granted:
        blocks += layout.whole(tr("Say “try again”, and I will retry only what failed."))
    heading = tr("Done.") if run.outcome == "done" else tr("That did not all go through.")
    return Reply(heading=heading, blocks=blocks, footer=cost_of(run))


def _answer(run: Run, message: str) -> Reply:
    blocks = layout.short(run.answer, message, with_files=True)
    blocks += offers.blocks_for(run, message.rpartition("#")[0])
    if run.outcome == "not_understood" and not run.usage.model_calls:
        hint = tr("If not, say it another way, or type “help”.") if run.suggestions else tr("Type “help” for examples.")
        return Reply(blocks=[*blocks, *layout.whole(hint)], footer=cost_of(run))
    # A model's own words could claim anything, so the reply says when nothing was done.
    only_words = run.outcome == "answered" and not run.steps and not run.granted
    if only_words or run.outcome in ("refused", "failed", "not_understood"):
        return Reply(blocks=blocks, footer=Text(tr("Nothing was changed."), " ", cost_of(run)))
    return Reply(blocks=blocks, footer=cost_of(run))


def _in_full(texts: Iterable[str]) -> list[AnyBlock]:
    return [block for text in texts for block in layout.whole(text)]


def _actions(run: Run) -> list[Step]:
    return [step for step in run.steps if step.effect]


def _tried(run: Run) -> list[Step]:
    return [step for step in _actions(run) if step.status in ("done", "partial", "unknown") or step.key in run.journal]


def _receipt_line(step: Step) -> Text:
    line = _marked(step.status, step.effect or "")
    return lines([line, step.note]) if step.note else line


def _marked(status: Status, effect: str) -> Text:
    match status:
        case "done":
            return Text("✓ ", effect)
        case "failed":
            return tr("✗ Failed: {effect}", effect=effect)
        case "refused" | "asked":
            return tr("✗ Not done: {effect}", effect=effect)
        case "skipped":
            return tr("– Not done: {effect}", effect=effect)
        case "partial":
            return tr("! Only partly done: {effect}", effect=effect)
    return tr("? Outcome unknown, so please check before you repeat it: {effect}", effect=effect)
