"""How people ask to list, run, pause, resume, change and stop automations."""

import re
from collections.abc import Sequence

import sqlalchemy as sa

from bot.automations import store
from bot.automations.tables import automations
from planner import Found, Idiom
from planner.phrasebook.slots import literal, quoted
from skills.core.workplace import Workplace
from skills.phrasings import Phrased, phrasings

_CUES = "automation automations reminder recurring"
_NOUNS = {"automation": "reminder one digest", "automations": "reminders schedules"}
_NAMED_BY_WORDS = re.compile(
    r"\b(?:the|my|['’]s) (?P<words>(?:(?!the |my )\S+ ){1,5}?)(?=automation\b|reminder\b|one\b|digest\b)", re.IGNORECASE
)


async def _find_names(message: str, at: Workplace) -> Sequence[Found]:
    """Quoted words, the name of one of the caller's automations, or words that pick one out, as "my Friday" may."""
    found = list(await quoted(message))
    if found:
        return found
    theirs = await store.where(at.db, automations.c.person_id == at.caller.id)
    names = {automation.name for automation in theirs}
    if "admin" in at.roles:
        in_message = sa.literal(message.lower()).contains(sa.func.lower(automations.c.name))
        names.update(row.name for row in await at.db.all(sa.select(automations.c.name).where(in_message).distinct()))
    for name in names:
        for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", message, re.IGNORECASE):
            found.append(Found(*match.span(), literal(name)))
    for match in _NAMED_BY_WORDS.finditer(message):
        words = match["words"].strip()
        if words.casefold() not in map(str.casefold, names):
            found.append(Found(match.start("words"), match.end("words") - 1, literal(words)))
    return found


def _by_name(verb: str, synonyms: str, more: str = "", of_the_latest: str = "") -> Phrased:
    named = f"{verb} {{name}}; {verb} automation {{name}}; {verb} my {{name}} automation; {more}".strip("; ")
    unnamed = f"{verb} my automation; {verb} that automation"
    examples = [*phrasings(named, finders={"name": _find_names}), *phrasings(unnamed, {"name": "automation"})]
    if of_the_latest:
        examples += phrasings(of_the_latest, {"name": "it"})
    idiom = Idiom({verb: synonyms, **_NOUNS}, asides=["now", "right now", "for now"])
    return Phrased(cues=_CUES, examples=examples, idiom=idiom)


def _of_anyone(verb: str) -> str:
    whose = f"{verb} {{owner}}'s"
    return f"{whose} {{name}}; {whose} {{name}} automation; {whose} automation {{name}}"


LIST = Phrased(
    cues=_CUES,
    examples=[
        *phrasings("my automations; list my automations; what automations do I have", {"owner": "me"}),
        *phrasings("automations; list automations; all automations; everyone's automations; {owner} automations"),
    ],
    idiom=Idiom(_NOUNS),
)
RUN = _by_name("run", "trigger test", of_the_latest="run it; run that")
PAUSE = _by_name("pause", "suspend snooze", _of_anyone("pause"), "pause it; pause that")
RESUME = _by_name("resume", "unpause restart", of_the_latest="resume it; resume that; turn it back on")
STOP = _by_name(
    "stop", "delete", f"cancel my {{name}} automation; stop sending me the {{name}} automation; {_of_anyone('stop')}"
)
CHANGE = Phrased(
    cues=_CUES,
    examples=phrasings(
        "change {name} to {when}; change my {name} automation to {when}; change automation {name} to run {when}",
        finders={"name": _find_names},
    ),
    idiom=Idiom({"change": "move reschedule set", **_NOUNS}),
)
