"""A person's automations on Home, each with its last result and its buttons."""

from bot.automations import store
from bot.automations.listing import listed, none_yet
from bot.automations.managing import resume_choice
from bot.automations.store import Automation
from bot.automations.tables import automations
from bot.runs.offers import call_form_for
from bot.runs.outbox import Offered, button_for
from bot.runs.replies import AnyBlock, Buttons, Paragraph, and_more
from planner.text import tr
from skills.core.notices import Choice
from skills.core.workplace import Workplace

_MOST_SHOWN = 10


async def automations_on_home(at: Workplace, offered: list[Offered]) -> list[AnyBlock]:
    """The newest first. Adds the choices of their buttons to `offered`."""
    theirs = await store.where(at.db, automations.c.person_id == at.caller.id)
    blocks: list[AnyBlock] = []
    for automation in theirs[::-1][:_MOST_SHOWN]:
        blocks += [Paragraph(text=listed(automation, at.caller, at).wording()), _buttons(automation, offered)]
    if len(theirs) > _MOST_SHOWN:
        blocks.append(Paragraph(text=and_more(len(theirs) - _MOST_SHOWN, "automations")))
    return blocks or [Paragraph(text=none_yet())]


def _buttons(automation: Automation, offered: list[Offered]) -> Buttons:
    named = {"name": automation.name}
    at_once = []
    if not (automation.trigger and automation.trigger.variable):
        at_once.append(Choice(tr("Run now"), "automations.run", named))
    if automation.paused:
        at_once.append(resume_choice(automation))
    elif not automation.is_over:
        at_once.append(Choice(tr("Pause"), "automations.pause", named))
    change = Choice(tr("Change"), "automations.change", named, note="when" if automation.schedule else "new_name")
    stop = Choice(tr("Stop"), "automations.stop", named, style="danger")
    offered += [(choice, "") for choice in (*at_once, change, stop)]
    opens_form = button_for(change, "form")
    opens_form.value = call_form_for(opens_form.value)
    return Buttons(buttons=[*map(button_for, at_once), opens_form, button_for(stop, "propose")])
