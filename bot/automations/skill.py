"""The `automations` skill: its two blocks, and the functions that manage what they make."""

from bot.automations import making, managing, phrasings
from bot.automations.listing import list_automations
from bot.automations.scheduled_goals import may_schedule, read_scheduled
from bot.automations.triggered_goals import may_trigger, read_triggered
from planner import Function, Skill
from planner.functions.docstrings import summary_of
from planner.functions.openers import Opener
from planner.functions.signatures import TypedArguments
from skills.intents import give_intents

_PERSON = {"type": "object", "properties": {name: {"type": "string"} for name in ("name", "email", "team")}}
_DATE = {"type": "string", "format": "date"}
_EVENT = {
    "type": "object",
    "properties": {"person": _PERSON, "start": _DATE, "end": _DATE, "days": {}, "type": {"type": "string"}},
}
_EXAMPLES = {
    "each Monday at 8:30 post who is away this week in #sales": (
        'with schedule("each Monday at 8:30", name="Away this week"):\n'
        '    chat.post("#sales", f"{leave.who_is_out(when=\'this week\')}")'
    ),
    "every morning tell me if requests are waiting": (
        'with schedule("every working day at 9am", name="Waiting requests"):\n'
        "    waiting = leave.pending()\n"
        "    if waiting:\n"
        "        say(waiting)"
    ),
    "whenever one of my reports cancels leave, ping me": (
        'with on("leave.cancelled", people=people.team(), name="Cancellations") as event:\n    say(event)'
    ),
}


def automations_skill() -> Skill:
    skill = Skill("automations")
    on_schedule = Opener(may_schedule, read_scheduled)
    on_event = Opener(may_trigger, read_triggered, _EVENT, example=lambda made: made.example)
    skill.action(making.schedule, transactional=True, unattended="never", opens=on_schedule)
    skill.action(making.on, transactional=True, unattended="never", opens=on_event)
    skill.action(managing.run, transactional=True, unattended="never", **phrasings.RUN)
    skill.action(managing.pause, transactional=True, unattended="never", **phrasings.PAUSE)
    skill.action(managing.resume, transactional=True, unattended="never", **phrasings.RESUME)
    skill.action(managing.change, transactional=True, unattended="never", **phrasings.CHANGE)
    skill.action(managing.stop, transactional=True, unattended="never", **phrasings.STOP)
    description = summary_of(list_automations.__doc__ or "")
    arguments = TypedArguments(list_automations)
    skill.add(Function("automations.list", description, "query", arguments, list_automations, **phrasings.LIST))
    for goal, plan in _EXAMPLES.items():
        skill.example(goal, plan)
    give_intents([skill])
    return skill
