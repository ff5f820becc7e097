"""People in a message: names, mentions, addresses, roles and teams."""

import re
from collections.abc import Sequence
from dataclasses import replace

from planner import Found
from planner.functions.arguments import Find
from planner.phrasebook import english
from planner.phrasebook.slots import literal, text_of
from skills.core.arguments.finding_dates import date_stretches
from skills.core.people.names import fold
from skills.core.workplace import Workplace

_COMMON = """book off out away leave holiday holidays vacation pto sick day days time week year left many much balance
    next take taking cancel request email mail send notify team whole create approve status back public annual unpaid
    manager people pls im whos hr slack deskhand"""
_GRAMMAR = english.ASKING | english.GRAMMAR | english.HEDGES | english.FOLLOWING | english.CORRECTING
_ORDINARY = {*_COMMON.split(), *_GRAMMAR} - {"will"}
"""Never looked up as names."""

_ALL = r"(?:(?:all|(?:each|every) (?:member|person)|each|every(?:one|body)|all (?:the )?members) (?:of |in |on )?)?"
_ROLES = {
    rf"{_ALL}(?:(?:my|the|our) )?(?:(?:whole|entire|full) )?(?:team(?: members|mates)?|direct reports|directs)"
    rf"|{_ALL}my report(?:ee)?s|every(?:one|body) (?:who reports|reporting) to me": "people.team()",
    r"(?:(?:the|our|my) )?(?:(?:hr|human resources)(?: manager| department| dept| team| lead)?|head of hr)": (
        "people.hr_manager()"
    ),
    r"my (?:line )?(?:manager|boss|approver|supervisor)": "people.manager()",
    r"me|myself": '"me"',
}
"""The plan text for each way to name a role."""
_ROLE_GROUPS = "|".join(f"({pattern})" for pattern in _ROLES)
_ANY_TEAM = r"(?<=by )team|(?<=per )team|(?:each|every) team\b(?! member)|(?:(?<=each )|(?<=every ))team\b(?! member)"
_ROLE = re.compile(rf"(?<!\w)(?!{_ANY_TEAM})(?:{_ROLE_GROUPS})(?!\w)", re.IGNORECASE)
_HANDLE = re.compile(r"<@\w+(?:\|[^>]*)?>|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_WORD = re.compile(r"@?[^\W\d_]+(?:['’-](?!s\b|m\b|d\b|ll\b|ve\b|t\b|re\b)[^\W\d_]+)*")
_AND = re.compile(r",? (?:and|&|\+|n|plus) |, ?", re.IGNORECASE)
_EXCEPT = re.compile(r",? \(?(?:except(?: for)?|apart from|but not|excluding|other than|minus|without) ", re.IGNORECASE)
_TEAM_BEFORE = re.compile(rf"\b{_ALL}(?:the )?(?:(?:whole|entire) )?$", re.IGNORECASE)
_TEAM_AFTER = re.compile(r" (?:team|department|dept)\b", re.IGNORECASE)
_THEIR_TEAM = re.compile(r"['’]s (?:whole )?(?:team|reports)\b", re.IGNORECASE)
_OF_HR = re.compile(r" (?:(?:in|from) hr\b|\(hr\))", re.IGNORECASE)
_DAY = re.compile(r"\W{0,2}(?:the )?\d++(?! *(?:days?|weeks?)\b)", re.IGNORECASE)
_MONTH = re.compile(r"\b(?:april|may|june?|august|jan|mar)\b", re.IGNORECASE)
_EVERYONE = re.compile(r"\bevery(?:one|body)\b", re.IGNORECASE)
_AFTER_MODAL = re.compile(r" (?:i|be)\b", re.IGNORECASE)
_NAMES_THAT_ARE_VERBS = ("mark", "will", "may", "grant")
_MOST_WORDS = 24


async def find(message: str, at: Workplace) -> Sequence[Found]:
    """The longest stretches that name people. "Me" alone is left to the function's default."""
    found = [Found(*match.span(), literal(match[0])) for match in _HANDLE.finditer(message)]
    found += _find_roles(message)
    found += await _find_on_roster(message, at, found)
    found += _extended_by_hr(message, found)
    found += _extended_to_teams(message, found)
    groups = _join_exceptions(message, _join_lists(message, _longest(found)))
    return [group for group in groups if text_of(group.source) != "me" and not _is_a_month(message, group)]


def _is_a_month(message: str, found: Found) -> bool:
    """As in "the May holidays"."""
    return bool(_MONTH.fullmatch(message[found.start : found.end])) and message[: found.start].lower().endswith("the ")


async def find_group(message: str, at: Workplace) -> Sequence[Found]:
    """People to book. "Everyone" is the caller's team. Like "my team", their own department leaves them out."""
    named = [_without_caller(group, at.caller.team) for group in await find(message, at)]
    # HR or the head of the company could mean all staff, so they are asked.
    source = literal("everyone") if at.caller.is_hr or not at.caller.manager_id else "people.team()"
    everyone = [match for match in _EVERYONE.finditer(message) if not _is_inside(match.start(), named)]
    return named + [Found(*match.span(), source) for match in everyone]


def _without_caller(group: Found, own_team: str) -> Found:
    opening = f"people.team({literal(own_team)}"
    if not group.source.startswith(opening):
        return replace(group, source=group.source.replace(f"{opening})", f'{opening}, without=["me"])'))
    others = group.source.removeprefix(opening).removesuffix(")").replace("without=", "")
    return replace(group, source=f'{opening}, without=["me"{others}])')


def without_names(find_dates: Find) -> Find:
    """Leaves out dates that hold a colleague's name, as "Friday except June" may."""

    async def find_dates_without_names(message: str, at: Workplace) -> Sequence[Found]:
        found = await find_dates(message, at)
        if not _MONTH.search(message):
            return found
        names = [name for name in await find(message, at) if not name.guess]
        return [dates for dates in found if not any(_overlap(dates, name) for name in names)]

    return find_dates_without_names


async def find_name(message: str, at: Workplace) -> Sequence[Found]:
    """The name in "who is Ines", as text."""
    if not message.lower().startswith("who"):
        return []
    return [name for name in await find(message, at) if _is_single_name(name)]


async def find_one(message: str, at: Workplace) -> Sequence[Found]:
    """One person, by name or by role."""
    return [found for found in await find(message, at) if not _is_group(found)]


def group_finder(everyone: str) -> Find:
    """Finds a team or a list of names. Failing those, "everyone" stands for this plan text."""

    async def find_several(message: str, at: Workplace) -> Sequence[Found]:
        groups = [found for found in await find(message, at) if _is_group(found)]
        return groups or [Found(*match.span(), everyone) for match in _EVERYONE.finditer(message)]

    return find_several


def _is_group(found: Found) -> bool:
    return found.source.startswith(("people.team(", "["))


async def find_team(message: str, at: Workplace) -> Sequence[Found]:
    """A team that the roster has, as text."""
    found = []
    lowered = message.lower()
    for team in [team for team in await at.roster.teams() if team.lower() in lowered]:
        matches = re.finditer(rf"(?<!\w){re.escape(team)}(?: team)?(?!\w)", message, re.IGNORECASE)
        found += [Found(*match.span(), literal(team)) for match in matches]
    return found


def _is_single_name(found: Found) -> bool:
    """Whether its plan text is a string, and not a list or a look-up."""
    return text_of(found.source) is not None


def _is_inside(offset: int, found: Sequence[Found]) -> bool:
    return any(stretch.start <= offset < stretch.end for stretch in found)


def _overlap(first: Found, second: Found) -> bool:
    return first.start < second.end and second.start < first.end


def _find_roles(message: str) -> list[Found]:
    sources = list(_ROLES.values())
    return [Found(*match.span(), sources[(match.lastindex or 1) - 1]) for match in _ROLE.finditer(message)]


def _extended_by_hr(message: str, found: Sequence[Found]) -> list[Found]:
    """Longer stretches such as "Helen in HR"."""
    extended = []
    for person in found:
        match = _OF_HR.match(message, person.end)
        if match:
            extended.append(replace(person, end=match.end()))
    return extended


def _extended_to_teams(message: str, found: Sequence[Found]) -> list[Found]:
    """Longer stretches such as "Priya's team"."""
    teams = []
    for person in filter(_is_single_name, found):
        match = _THEIR_TEAM.match(message, person.end)
        if match:
            teams.append(Found(person.start, match.end(), f"people.team({person.source})"))
    return teams


def _longest(found: Sequence[Found]) -> list[Found]:
    """Of stretches that overlap, the one that starts first and then runs longest."""
    kept: list[Found] = []
    for stretch in sorted(found, key=lambda stretch: (stretch.start, -stretch.end)):
        if not kept or stretch.start >= kept[-1].end:
            kept.append(stretch)
    return kept


async def _find_on_roster(message: str, at: Workplace, taken: Sequence[Found]) -> list[Found]:
    """Departments and names, outside the stretches that are taken."""
    words = [word for word in _WORD.finditer(message) if _may_be_name(message, word, taken)][:_MOST_WORDS]
    if not words:
        return []
    names, teams = await at.roster.names_with(frozenset(part for word in words for part in fold(word[0])))
    return _find_departments(message, teams) + _find_names(message, words, names)


def _find_names(message: str, words: Sequence[re.Match[str]], names: Sequence[set[str]]) -> list[Found]:
    """Runs of words from the names, and as guesses, other words with a capital. Each name is its folded words."""
    known = {part for name in names for part in name}
    found: list[Found] = []
    for word in words:
        start = word.start()
        guess = not known.issuperset(fold(word[0]))
        if guess and not _is_written_as_name(message, word):
            continue
        if found and _continues_name(message, found[-1], word, names):
            opening = found.pop()
            start = opening.start
            guess = guess and opening.guess
        found.append(Found(start, word.end(), literal(message[start : word.end()].lstrip("@")), guess=guess))
    return found


def _continues_name(message: str, opening: Found, word: re.Match[str], names: Sequence[set[str]]) -> bool:
    """Whether the word belongs with the one before. It does not in "mark Liam off" and "will Liam be in"."""
    if message[opening.end : word.start()] != " ":
        return False
    if " ".join(fold(message[opening.start : opening.end])) not in _NAMES_THAT_ARE_VERBS:
        return True
    together = set(fold(message[opening.start : word.end()]))
    return any(together <= name for name in names)


def _find_departments(message: str, teams: Sequence[str]) -> list[Found]:
    """Each team's name, with the words around it in "the whole sales team"."""
    found = []
    lowered = message.lower()
    for team in [team for team in teams if team.lower() in lowered]:
        for match in re.finditer(rf"(?<!\w){re.escape(team)}(?!\w)", message, re.IGNORECASE):
            before = _TEAM_BEFORE.search(message, max(0, match.start() - 40), match.start())
            after = _TEAM_AFTER.match(message, match.end())
            found.append(Found((before or match).start(), (after or match).end(), f"people.team({literal(team)})"))
    return found


def _is_written_as_name(message: str, word: re.Match[str]) -> bool:
    """Whether the word has an @ or a capital, and not just because it opens a sentence."""
    text = word[0]
    if text.startswith("@"):
        return True
    capitalised = text[0].isupper() and not text.isupper()
    opens_sentence = message[: word.start()].rstrip(" ")[-1:] in ("", ".", "!", "?", "\n")
    is_subject = message.startswith((" is ", "'s ", "’s ", " was ", " off "), word.end())
    return capitalised and (is_subject or not opens_sentence)


def _may_be_name(message: str, word: re.Match[str], taken: Sequence[Found]) -> bool:
    text = word[0].lower()
    if len(text) < 2 or _is_inside(word.start(), taken):
        return False
    if any(start <= word.start() < end for start, end in date_stretches(message)):
        return bool(_MONTH.fullmatch(text)) and not _is_surely_month(message, word)
    if text in ("will", "may") and _is_modal_verb(message, word):
        return False
    return text not in _ORDINARY


def _is_surely_month(message: str, word: re.Match[str]) -> bool:
    just_before = message[max(0, word.start() - 5) : word.start()]
    has_day = re.search(r"\d", just_before) or _DAY.match(message, word.end())
    return bool(has_day) or _word_before(message, word) in ("in", "of", "my", "next", "this")


def _is_modal_verb(message: str, word: re.Match[str]) -> bool:
    return _word_before(message, word) in ("i", "who", "when") or bool(_AFTER_MODAL.match(message, word.end()))


def _word_before(message: str, word: re.Match[str]) -> str:
    earlier = message[: word.start()].lower().split()
    return earlier[-1] if earlier else ""


def _join_lists(message: str, found: Sequence[Found]) -> list[Found]:
    """One value for "Liam, Zoë and Sam"."""
    groups: list[list[Found]] = []
    for person in found:
        if groups and _AND.fullmatch(message, groups[-1][-1].end, person.start):
            groups[-1].append(person)
        else:
            groups.append([person])
    return [_as_one_value(group) for group in groups]


def _as_one_value(group: list[Found]) -> Found:
    if len(group) == 1:
        return group[0]
    sources = ", ".join(person.source for person in group)
    return Found(group[0].start, group[-1].end, f"[{sources}]")


def _join_exceptions(message: str, found: Sequence[Found]) -> list[Found]:
    """One value for "my team except Liam"."""
    joined: list[Found] = []
    for group in found:
        if joined and _is_whole_team(joined[-1]) and _EXCEPT.fullmatch(message, joined[-1].end, group.start):
            joined[-1] = _team_without(joined[-1], group)
        else:
            joined.append(group)
    return joined


def _is_whole_team(found: Found) -> bool:
    return found.source.startswith("people.team(") and "without=" not in found.source


def _team_without(team: Found, left_out: Found) -> Found:
    separator = "" if team.source.endswith("()") else ", "
    source = f"{team.source.removesuffix(')')}{separator}without={left_out.source})"
    return replace(team, end=left_out.end, source=source)
