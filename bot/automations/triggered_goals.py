"""With no model: reads a goal that waits for an event, as "when someone in my team is sick, message me" does."""

import re

from bot.automations import tasks
from bot.automations.scheduled_goals import without_trimmings
from planner.functions.openers import ReadGoal
from planner.phrasebook.slots import literal
from skills.core.workplace import Workplace

_FLAGS = re.IGNORECASE
_WHEN = r"(?:whenever|when|(?:every|each|any) ?time|as soon as)"
_MAY_TRIGGER = re.compile(
    rf"\b(?:{_WHEN} (?!(?:is|are|am|was|were|do|does|did|will|can|should|would|has|have)\b)"
    r"|(?:if|once) (?:(?:some|any)(?:one|body)|(?:one|any) of)\b|(?:notify|alert|warn) me\b"
    r"|(?:auto|automat\w+|ever|always|trigger|subscribe|from now on|in future|keep me (?:posted|informed|updated))\b)",
    _FLAGS,
)
_LEAVE = r"(?:(?:their|some|any|a|his|her) )?(?:leave|time off|holidays?|vacation|pto|days? off)(?: request)?"
_SICK = (
    r"(?:is|are|goes|calls in|phones in|reports|gets|falls)(?: off| out)? (?:sick|ill)"
    r"|(?:takes|books|records|logs) (?:a sick day|sick leave|sickness)"
)
_DEEDS = {
    _SICK: ("leave.approved", "sick"),
    r"works from home|is working from home|(?:is|books) wfh": ("leave.approved", "wfh"),
    rf"(?:requests|asks for|applies for|puts in for|submits|files) {_LEAVE}": ("leave.requested", None),
    rf"(?:books|takes) {_LEAVE}|(?:has|gets) {_LEAVE} approved": ("leave.approved", None),
    rf"(?:cancels|withdraws) {_LEAVE}": ("leave.cancelled", None),
    r"(?:new )?(?:joins|starts|is hired|is added)(?: the company| us| to the roster)?": ("person.added", None),
    r"leaves(?: the company)?|resigns|is marked as a leaver": ("person.left", None),
}
_FATE = r"(?:is|gets|has been) (?P<fate>requested|approved|rejected|cancell?ed)"
_PASSIVE = re.compile(
    rf"(?:(?P<whose>my|.+['’]s) )?{_LEAVE}(?: (?:for|in|from) (?P<of>.+))? {_FATE}(?: (?:for|in) (?P<for>.+))?", _FLAGS
)
_JOINS_A_TEAM = re.compile(r"(?:some|any)(?:one|body)(?: new)? joins (?P<group>.+)", _FLAGS)
_ANYONE = re.compile(r"(?:(?:some|any)(?:one|body)|one|people|a member)(?: (?:in|on|from|of) (?P<group>.+))?", _FLAGS)
_MY_TEAM = re.compile(r"(?:my|our|the) (?:team|(?:direct )?reports)|a team member|my team members?", _FLAGS)
_CONDITION_FIRST = re.compile(rf"(?:{_WHEN}|if(?= (?:some|any)(?:one|body).* ever ))(?P<rest> .+)", _FLAGS)
_CONDITION_LAST = re.compile(rf"(?P<task>.+?),? {_WHEN} (?P<condition>.+)", _FLAGS)
_LONGEST = 300


def may_trigger(goal: str) -> bool:
    return bool(_MAY_TRIGGER.search(goal))


async def read_triggered(goal: str, at: Workplace, read_goal: ReadGoal) -> str | None:
    if len(goal) > _LONGEST:
        return None
    text, name = without_trimmings(goal)
    for condition, task in _divisions(text):
        arguments = await _arguments_of(condition, at)
        if not arguments:
            continue
        body = await tasks.news_of_event(task, at)
        if not body:
            further = await tasks.delivery(task, at, read_goal)
            body = further and f"say(event)\n{further}"
        if body:
            return tasks.with_block(f"on({arguments}{name}) as event", body)
    return None


def _divisions(text: str) -> list[tuple[str, str]]:
    """Each way to part the text into its condition and its task."""
    first = _CONDITION_FIRST.fullmatch(text)
    if not first:
        last = _CONDITION_LAST.fullmatch(text)
        return [(last["condition"], last["task"])] if last else []
    words = [word for word in first["rest"].split() if word != "ever"]
    pairs = [(" ".join(words[:length]), " ".join(words[length:])) for length in range(len(words) - 1, 1, -1)]
    return [(condition.rstrip(","), re.sub(r"^(?:then |please )+", "", task)) for condition, task in pairs]


async def _arguments_of(condition: str, at: Workplace) -> str | None:
    """Those of `on`, as plan text."""
    meaning = _meaning_of(condition)
    if not meaning:
        return None
    who, kind, type = meaning
    anyone = _ANYONE.fullmatch(who)
    group = anyone["group"] if anyone else who
    if not anyone and kind.startswith("person."):
        return None  # "Tell me when Liam leaves" is a question.
    arguments = [literal(kind)]
    if group and _MY_TEAM.fullmatch(group):
        arguments.append("people=people.team()")
    elif group:
        if not await tasks.names_people(group, at):
            return None
        arguments.append(f"people={literal(group)}")
    return ", ".join([*arguments, f"type={literal(type)}"] if type else arguments)


def _meaning_of(condition: str) -> tuple[str, str, str | None] | None:
    """Whom it is about, the kind of event, and the type of leave."""
    passive = _PASSIVE.fullmatch(condition)
    if passive:
        whose = re.sub(r"['’]s$", "", passive["whose"] or "")
        who = ("me" if whose.casefold() == "my" else whose) or passive["of"] or passive["for"] or "anyone"
        return who, "leave." + passive["fate"].casefold().replace("canceled", "cancelled"), None
    for deed, (kind, type) in _DEEDS.items():
        found = re.fullmatch(rf"(?P<who>.+?) (?:{deed})", condition, _FLAGS)
        if found:
            return found["who"], kind, type
    joins = _JOINS_A_TEAM.fullmatch(condition)
    return (f"someone in {joins['group']}", "person.added", None) if joins else None
