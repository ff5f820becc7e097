"""With no model: reads a goal that says when to do something, as "every Friday at 4pm send me who's out" does."""

import re
from collections.abc import Iterator

from bot.automations import tasks
from bot.automations.clock_times import CLOCK_TIMES
from bot.automations.schedule import Schedule
from bot.automations.schedule_words import read_schedule
from planner import Ask
from planner.functions.openers import ReadGoal
from planner.phrasebook.slots import literal
from planner.signals import PartlyUnderstood
from planner.text import tr
from skills.core.workplace import Workplace

_REPEATS = (
    r"(?:every|each)(?: \S+){0,2} (?:\w*days?|weeks?|fortnight|months?|quarter|year|morning|afternoon|evening|night"
    r"|hours?|min\w*|mon|tues?|wed|thu\w*|fri|\d+(?:st|nd|rd|th))|everyday|(?:dai|hour|night|fortnight|quarter)ly"
    r"|(?:bi-?)?weekly|monthly|yearly|annually|once a \w+|(?:mon|tues|wednes|thurs|fri|satur|sun|week|work)days"
    r"|on (?:working|business) days|(?:first|last|\d+(?:st|nd|rd|th)|end|start)(?: \w+){0,2} of the (?:month|quarter)"
)
_MAY_SCHEDULE = re.compile(
    rf"\b(?:{_REPEATS}|remind\w*|schedule[ds]?|recurring|regularly|later|tonight|in \S+ (?:an )?(?:min\w*|hours?))\b"
)
_SAYS_WHEN = re.compile(r"in \S+ (?:an )?(?:min|h)|.*\b(?:morning|afternoon|evening|tonight)\b")
_OPENING = re.compile(r"(?:(?:hi|hey|hello|please|pls|can you|could you|would you|from now on)[,!]? )+", re.IGNORECASE)
_CLOSING = re.compile(r"(?:,? (?:please|pls|thanks|thank you|from now on)|[.!? ])+$", re.IGNORECASE)
_NAMING = re.compile(r"[,.]? (?:and )?(?:call|name) it [\"“]?(?P<name>[^\"”]+)[\"”]?$", re.IGNORECASE)
_AN_ORDER = re.compile(
    r"(?:send|tell|show|give|message|dm|ping|let|remind|post|share|e?-?mail|notify)\b", re.IGNORECASE
)
_ADDRESSING = re.compile(r"(?:remind|send|tell|show|give|message|e-?mail) (?:me|my team)\b", re.IGNORECASE)
_DIGEST = re.compile(
    r"^(?:(?:send|give) me|i want|i['’]d like) an? (?P<often>daily|weekly|monthly|quarterly) "
    r"(?:digest|summary|list|report|update|overview) (?:of|on) ",
    re.IGNORECASE,
)
_UNREADABLE = re.compile(rf"(?P<when>(?:{_REPEATS}).*?),? (?P<task>{_AN_ORDER.pattern}.+)", re.IGNORECASE)
_STILL_WHEN = re.compile(r"(?:except|but|in|on|at|for|from|until|and|of|\d+)\b", re.IGNORECASE)
_MOST_WORDS = 16
_LONGEST = 600


def may_schedule(goal: str) -> bool:
    text = goal[:_LONGEST].casefold()
    return bool(_MAY_SCHEDULE.search(text) or CLOCK_TIMES.search(text))


def without_trimmings(goal: str) -> tuple[str, str]:
    """The goal without its courtesies and the name that it gives, and that name as an argument."""
    opening = _OPENING.match(goal)
    text = _CLOSING.sub("", " ".join(goal[opening.end() if opening else 0 :].split()))
    naming = _NAMING.search(text)
    return (text[: naming.start()], f", name={literal(naming['name'])}") if naming else (text, "")


async def read_scheduled(goal: str, at: Workplace, read_goal: ReadGoal) -> str | None:
    if len(goal) > _LONGEST:
        return None
    text, name = without_trimmings(goal)
    text = _DIGEST.sub(r"\g<often> send me ", text)
    understood_when = None
    for when, task, leads in _divisions(text):
        schedule = _schedule_in(when, at)
        if not schedule or not _is_meant_as_a_schedule(schedule, when, task, leads):
            continue
        body = await tasks.delivery(task, at, read_goal)
        if not body and leads and not schedule.is_once and not task.casefold().startswith(("i ", "i'")):
            is_an_order = len(task.split()) > 1 and not _STILL_WHEN.match(task)
            body = await read_goal(task, only_queries=False) if is_an_order else None
        if body:
            return tasks.with_block(f"schedule({literal(when)}{name})", body)
        if _AN_ORDER.match(task) and not schedule.is_once:
            understood_when = understood_when or schedule
    unreadable = _UNREADABLE.fullmatch(text) if not understood_when else None
    body = await tasks.delivery(unreadable["task"], at, read_goal) if unreadable else None
    if unreadable and body:  # Its opener asks for the schedule.
        return tasks.with_block(f"schedule({literal(unreadable['when'])}{name})", body)
    if understood_when:
        raise PartlyUnderstood(
            tr(
                "I can do something {when}, but I did not follow what. Try words like “send me who's out next week”, "
                "“post the team calendar in #general” or “remind me to send my timesheet”.",
                when=understood_when.wording(),
            )
        )
    return None


def _divisions(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to part the text into when and what, the longest when first, with whether that leads the text."""
    words = text.split()
    lengths = range(min(len(words) - 1, _MOST_WORDS), 0, -1)
    addressing = _ADDRESSING.match(text)
    if not _AN_ORDER.match(text):
        for length in lengths:
            task = re.sub(r"^(?:(?:please|can you|could you) )+", "", " ".join(words[length:]), flags=re.IGNORECASE)
            yield " ".join(words[:length]).rstrip(",:"), task, True
        return
    if addressing:  # "remind me every Friday to ..."
        rest = text[addressing.end() :].split()
        for length in range(min(len(rest) - 1, _MOST_WORDS), 0, -1):
            yield " ".join(rest[:length]).strip(",: "), " ".join([addressing[0], *rest[length:]]), False
    for length in lengths:
        yield " ".join(words[-length:]), " ".join(words[:-length]).rstrip(","), False


def _schedule_in(words: str, at: Workplace) -> Schedule | None:
    try:
        return read_schedule(words, at)
    except Ask:
        return None


def _is_meant_as_a_schedule(schedule: Schedule, when: str, task: str, leads: bool) -> bool:
    """In "tell me who is out on Friday", the date belongs to the question."""
    if not schedule.is_once:
        return leads or not task.casefold().endswith((" a", " the", " my"))
    names_a_time = bool(CLOCK_TIMES.search(when.casefold()) or _SAYS_WHEN.match(when.casefold()))
    is_reminder = bool(re.match(r"remind .+? (?:to|that) ", task, re.IGNORECASE))
    return is_reminder or (leads and names_a_time)
