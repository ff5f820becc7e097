"""How people ask to list, run, pause, resume, change and stop automations."""

import re
from collections.abc import Sequence

from bot.automations import store
from bot.automations.listing import matching
from bot.automations.schedule_words import read_schedule
from bot.automations.tables import automations
from planner import Ask, Found, Idiom
from planner.phrasebook.slots import literal, quoted
from skills.core.workplace import Workplace
from skills.phrasings import Phrased, phrasings

_CUES = "automation automations reminder recurring"
_NOUNS = {"automation": "reminder", "automations": "reminders schedules"}
_NAMED_BY_WORDS = re.compile(
    r"\b(?:the|my|['’]s) (?P<words>(?:(?!the |my )\S+ ){1,5}?)(?=automation\b|reminder\b)", re.IGNORECASE
)


async def _find_names(message: str, at: Workplace) -> Sequence[Found]:
    """Quoted words, the name of one of the caller's automations, or words that pick one out, as "my Friday" may."""
    found = list(await quoted(message))
    if found:
        return found
    theirs = await store.where(at.db, automations.c.person_id == at.caller.id)
    for automation in theirs:
        for match in re.finditer(rf"(?<!\w){re.escape(automation.name)}(?!\w)", message, re.IGNORECASE):
            found.append(Found(*match.span(), literal(automation.name)))
    for match in _NAMED_BY_WORDS.finditer(message):
        words = match["words"].strip()
        if not matching(words, theirs, exactly=True):
            found.append(Found(match.start("words"), match.end("words") - 1, literal(words)))
    return found


async def _find_schedule(message: str, at: Workplace) -> Sequence[Found]:
    for link in re.finditer(r" to (?:run )?", message):
        words = message[link.end() :].rstrip(".! ")
        try:
            read_schedule(words, at)
        except Ask:
            continue
        return [Found(link.end(), link.end() + len(words), literal(words))]
    return []


def _by_name(verb: str, synonyms: str, *more: str) -> Phrased:
    named = [f"{verb} {{name}}", f"{verb} automation {{name}}", f"{verb} my {{name}} automation", *more]
    unnamed = f"{verb} my automation; {verb} the automation; {verb} that automation"
    return Phrased(
        cues=_CUES,
        examples=[
            *phrasings("; ".join(named), finders={"name": _find_names}),
            *phrasings(unnamed, {"name": "automation"}),
        ],
        idiom=Idiom({verb: synonyms, **_NOUNS}, asides=["now", "right now", "for now"]),
    )


LIST = Phrased(
    cues=_CUES,
    examples=[
        *phrasings("my automations; list my automations; what automations do I have", {"owner": "me"}),
        *phrasings("automations; list automations; all automations; everyone's automations; {owner} automations"),
    ],
    idiom=Idiom(_NOUNS),
)
RUN = _by_name("run", "trigger test")
RUN["examples"] = [*RUN["examples"], *phrasings("run it now; run it; run that now", {"name": "it"})]
PAUSE = _by_name("pause", "suspend snooze", "pause {owner} {name} automation")
RESUME = _by_name("resume", "unpause restart")
STOP = _by_name("stop", "delete", "cancel my {name} automation", "stop {owner} {name} automation")
CHANGE = Phrased(
    cues=_CUES,
    examples=phrasings(
        "change {name} to {when}; change my {name} automation to {when}; change automation {name} to run {when}",
        finders={"name": _find_names, "when": _find_schedule},
    ),
    idiom=Idiom({"change": "move reschedule set", **_NOUNS}),
)
