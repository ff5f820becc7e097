"""From what a person wrote to people on the roster. What is unclear is a question."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from planner import Ask, Option, Refuse
from planner.text import Text, listing, tr
from skills.core.people.names import fold
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace

ME = {"me", "myself", "i", "my"}
MANAGER = {"manager", "boss", "line manager", "approver", "supervisor"}
HR_MANAGER = {"hr", "hr manager", "human resources", "hr department"}
TEAM = {"team", "whole team", "entire team", "reports", "direct reports"}
EVERYONE = {"whole company", "company", "all staff"}
MENTION = re.compile(r"(?:<@|@(?=[A-Z]+\d[A-Z0-9]*$))(\w+)(?:\|[^>]*)?>?")  # a model may drop the brackets
ADDRESS = re.compile(r"[^\s@<>,;]+@[^\s@<>,;]+")
_LABELLED = re.compile(r"(?:(?! and )[^(<@&]){1,100}[(<]([^\s@()<>]+@[^\s@()<>]+)[)>]")
"""A name with its address, as in "Sam Patel (sam@example.com)" or an email's header."""
_ALL_OF = re.compile(r"^(?:every(?:one|body) (?:in|on)|all of) ", re.IGNORECASE)
_NAME_SEPARATOR = re.compile(r"^and | and | & |(?<=>) +(?=<)")
_MOST_PEOPLE_SUGGESTED = 6
_MOST_TEAMS_SUGGESTED = 12
_MOST_WORDS_SEARCHED = 10
_MOST_CHARACTERS_QUOTED = 80
_ONE_PERSON = (
    "it takes one person, and was given {count}. If the user means them all, call it for each, after replan if you "
    "need their names, or use a function that takes several. If the user means one of them, ask which."
)
MAX_NAMES = 500
MAX_ADDRESSES = 25_000
MAX_TEXT = 4000


async def find_all(who: Any, at: Workplace) -> list[Person]:
    """Each person once, from a name, mention, address, role, team, `Person`, or a list of those."""
    return await _find_new(who, at, set())


async def _find_new(who: Any, at: Workplace, looked_up: set[str]) -> list[Person]:
    """`looked_up` holds the names that were met already. However often one is repeated, it is looked up once."""
    wanted = flatten(who)
    addresses = {text.lower() for text in wanted if ADDRESS.fullmatch(text)}
    addressees = await _people_where(at, people.c.email.in_(addresses)) if addresses else []
    by_address = {person.email: person for person in addressees}
    found: list[Person] = []
    for text in wanted:
        if text.lower() in by_address:
            found.append(by_address[text.lower()])
            continue
        if text.lower() in addresses:
            address = text[:_MOST_CHARACTERS_QUOTED]
            raise Refuse(tr("{address} is not on the roster, and I only deal with people who are.", address=address))
        name = " ".join(fold(text))
        if name in looked_up:
            continue
        looked_up.add(name)
        if len(looked_up) > MAX_NAMES:
            raise Refuse(tr("That is more than {most} names. Name a team, or give their addresses.", most=MAX_NAMES))
        found += await _find_by_words(text, at, looked_up)
    return list({person.id: person for person in found}.values())


async def find_one(who: Any, at: Workplace) -> Person:
    found = await find_all(who, at)
    if not found:
        raise Ask(tr("Who?"))
    if len(found) > 1:
        names = listing(map(str, found), "or", _MOST_PEOPLE_SUGGESTED)
        question = tr("Which one person do you mean: {names}?", names=names)
        raise Ask(
            question,
            about=who if isinstance(who, str) else "",
            hint=_ONE_PERSON.format(count=len(found)),
            options=_as_options(found),
        )
    return found[0]


async def manager(at: Workplace) -> Person:
    found = await at.roster.one(people.c.id == at.caller.manager_id)
    if not found:
        raise Ask(tr("You have no manager on the roster. Who do you mean?"))
    return found


async def hr_manager(at: Workplace) -> Person:
    staff = await at.roster.hr()
    if not staff:
        raise Refuse(tr("Nobody on the roster has the HR role. Ask your admin to set one."))
    return staff[0]


async def team(name: str | None, at: Workplace) -> list[Person]:
    """The caller's reports or else department; or the department, or the manager's reports, that is named."""
    name = _within_limit(name or "")
    phrase = _folded_phrase(re.sub(r"['’]s\b", "", name))
    if not phrase or phrase in TEAM or phrase in ME:
        return await _own_team(at)
    found = await _department(phrase, at) or await _reports_of(name, at)
    if not found:
        teams = sorted(await at.roster.teams())
        listed = listing(teams, "or", _MOST_TEAMS_SUGGESTED)
        question = tr('I know no team "{name}". Do you mean {teams}?', name=name, teams=listed)
        raise Ask(question, about=name, options=[Option(team, team) for team in teams])
    return found


async def _own_team(at: Workplace) -> list[Person]:
    reports = await at.roster.reports(at.caller)
    if reports:
        return reports
    if not at.caller.team:
        options = [Option(team, team) for team in sorted(await at.roster.teams())]
        raise Ask(tr("You are not in a team on the roster. Which team do you mean?"), parameter="name", options=options)
    return await at.roster.where(people.c.team == at.caller.team)


async def _reports_of(name: str, at: Workplace) -> list[Person]:
    """The reports of the person in "Priya" or "Priya's team", if that is a person."""
    head = re.sub(r"(['’]s)? +(team|reports)$", "", name)
    if MENTION.search(head) or "@" in head or await _people_named(head, at):
        return await at.roster.reports(await find_one(head, at))
    return []


def flatten(who: Any) -> list[str]:
    """The different names and addresses in a plan's value."""
    texts = dict.fromkeys(_texts(who))
    parts = dict.fromkeys(part.strip() for text in texts for part in re.split(r"[,;]", text))
    if len(parts) > MAX_ADDRESSES:
        raise Refuse(tr("That is more than {most} people.", most=MAX_ADDRESSES))
    return [_without_label(_within_limit(part)) for part in parts if part]


def _texts(who: Any) -> Iterator[str]:
    if isinstance(who, list | tuple):
        for item in who:
            yield from _texts(item)
    elif isinstance(who, Person):
        yield who.email
    elif isinstance(who, dict):
        yield str(who.get("email") or who.get("name") or "?")
    elif who is not None:
        yield str(who)


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise Refuse(tr("Please name people in under {most} characters.", most=MAX_TEXT))
    return text


def _without_label(text: str) -> str:
    labelled = _LABELLED.fullmatch(text)
    return labelled[1] if labelled else text


def _folded_phrase(text: str) -> str:
    """The text as it is compared with roles and teams: folded, and with no leading "the", "my" or "our"."""
    words = fold(text)
    if len(words) > 1 and words[0] in ("the", "my", "our"):
        words = words[1:]
    return " ".join(words)


async def _people_where(at: Workplace, *conditions: sa.ColumnElement[bool]) -> list[Person]:
    """HR can still name someone who has left."""
    found = await at.roster.where(*conditions, leavers=at.caller.is_hr)
    present = [person for person in found if not person.has_left(at.now)]
    return present or found


async def _people_named(name: str, at: Workplace) -> list[Person]:
    """The people who have every word in their name. An initial, as in "Sam P", stands for a word."""
    words = fold(name)
    if not words:
        return []
    conditions = []
    for position, word in enumerate(words[:_MOST_WORDS_SEARCHED]):
        is_initial = position > 0 and len(word) == 1
        conditions.append(people.c.words.like(f"% {word}%" if is_initial else f"% {word} %"))
    found = await _people_where(at, *conditions)
    named_in_full = [person for person in found if len(words) > 1 and fold(person.name) == words]
    return named_in_full or found


async def _department(phrase: str, at: Workplace) -> list[Person]:
    spellings = (phrase, re.sub(r" (team|department)$", "", phrase))
    names = [name for name in await at.roster.teams() if _folded_phrase(name) in spellings]
    return await at.roster.where(people.c.team.in_(names)) if names else []


async def _find_by_words(text: str, at: Workplace, looked_up: set[str]) -> list[Person]:
    mention = MENTION.fullmatch(text.removesuffix("'s").removesuffix("’s"))
    if mention:
        return [await _mentioned(mention[1], at)]
    phrase = _folded_phrase(_ALL_OF.sub("", text))
    if phrase in ME:
        return [at.caller]
    if phrase in MANAGER:
        return [await manager(at)]
    if phrase in HR_MANAGER:
        return [await hr_manager(at)]
    if phrase in EVERYONE:
        return await at.roster.where()
    if phrase in TEAM or re.search(r"['’]s (team|reports)$", text):
        return await team(text, at)
    name = re.sub(r"['’]s$", "", text)
    named = await _people_named(name, at)
    if len(named) > 1:
        raise Ask(_which_of(named), about=text, options=_as_options(named))
    found = named or await _department(phrase, at)
    if found:
        return found
    parts = _NAME_SEPARATOR.split(text)
    if len(parts) > 1:
        return await _find_new(parts, at, looked_up)
    similar = await _similar_names(name, at)
    raise Ask(_not_on_roster(name, similar), about=text, options=[Option(other, other) for other in similar])


async def _mentioned(chat_id: str, at: Workplace) -> Person:
    found = await _people_where(at, people.c.chat_id == chat_id)
    if not found:
        raise Refuse(tr("The person you mentioned is not on the roster."))
    return found[0]


def _as_options(candidates: list[Person]) -> list[Option]:
    """With their teams, by which people also tell them apart."""
    names = Counter(person.name for person in candidates)
    options = []
    for person in candidates:
        details = ", ".join(filter(None, [person.team, person.email if names[person.name] > 1 else ""]))
        options.append(Option(f"{person} ({details})" if details else person.name, person.email))
    return options


def _which_of(candidates: list[Person]) -> Text:
    labels = [person.name for person in candidates]
    has_namesakes = len(set(labels)) < len(labels)
    if has_namesakes:
        labels = [f"{person} ({person.email})" for person in candidates]
    return tr("Do you mean {names}?", names=listing(labels, "or", _MOST_PEOPLE_SUGGESTED))


def _not_on_roster(name: str, similar: list[str]) -> Text:
    name = name[:_MOST_CHARACTERS_QUOTED]
    if not similar:
        return tr('I can\'t find "{name}" on the roster. Who do you mean?', name=name)
    return tr('I can\'t find "{name}" on the roster. Do you mean {names}?', name=name, names=listing(similar, "or"))


async def _similar_names(name: str, at: Workplace) -> list[str]:
    """The names that are spelled nearly the same, in full or in one of their words."""
    from rapidfuzz import fuzz, process

    rows = await at.db.all(sa.select(people.c.name, people.c.words).where(people.c.end_date.is_(None)))
    spellings = []
    owners = []
    for row in rows:
        for spelling in (*row.words.split(), row.words.strip()):
            spellings.append(spelling)
            owners.append(row.name)
    closest = process.extract(" ".join(fold(name)), spellings, scorer=fuzz.ratio, score_cutoff=75, limit=3)
    return list(dict.fromkeys(owners[index] for _, _, index in closest))
