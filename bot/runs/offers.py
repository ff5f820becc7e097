"""The buttons under a question, or under a message that was not planned."""

from typing import NamedTuple

from bot.runs.replies import AnyBlock, Button, Buttons, Paragraph
from planner import Run
from planner.text import tr

LEAVE_FORM = "request"
_REASON_FORM = "reason:"
_CALL_FORM = "call:"


class Offer(NamedTuple):
    """One of a run's options or suggestions, as a button carries it."""

    run_id: str
    number: int

    @classmethod
    def read(cls, value: str) -> "Offer":
        run_id, _, number = value.rpartition("#")
        return cls(run_id, int(number) if number.isdecimal() else 0)

    def __str__(self) -> str:
        return f"{self.run_id}#{self.number}"

    def plan_in(self, run: Run) -> str | None:
        if run.asking:
            return next((run.asking.answered(option.value) for option in run.asking.options[self.number :]), None)
        return next((suggestion.plan for suggestion in run.suggestions[self.number :]), None)


def reason_form_for(choice_id: str) -> str:
    """The name of the form that asks for a reason, and then makes that button's call."""
    return _REASON_FORM + choice_id


def reason_form_choice(name: str) -> str | None:
    return name.removeprefix(_REASON_FORM) if name.startswith(_REASON_FORM) else None


def call_form_for(choice_id: str) -> str:
    """The name of the form that asks for a button's `note`, and then shows a card for its call."""
    return _CALL_FORM + choice_id


def call_form_choice(name: str) -> str | None:
    return name.removeprefix(_CALL_FORM) if name.startswith(_CALL_FORM) else None


def blocks_for(run: Run, run_id: str) -> list[AnyBlock]:
    if run.asking:
        buttons = [
            Button(label=option.label, action="pick", value=str(Offer(run_id, number)))
            for number, option in enumerate(run.asking.options)
        ]
        label = tr("Pick dates") if run.asking.takes_dates else tr("Fill in")
        return [Buttons(buttons=buttons or [Button(label=label, action="form", value=str(Offer(run_id, 0)))])]
    if not run.suggestions:
        return []
    buttons = [
        Button(label=one.title, action="form" if one.needs_form else "pick", value=str(Offer(run_id, number)))
        for number, one in enumerate(run.suggestions)
    ]
    lead = tr("Is it one of these?") if run.outcome == "not_understood" else tr("Or is it one of these?")
    return [Paragraph(text=lead), Buttons(buttons=buttons)]
