"""With no model: reads what an automation is to do, such as "send me who's out", as the lines of its block."""

import re
import textwrap

from planner import Stop
from planner.functions.openers import ReadGoal
from planner.phrasebook.slots import literal
from skills.core.arguments import lookup
from skills.core.workplace import Workplace

_FLAGS = re.IGNORECASE | re.DOTALL
_CHANNEL = r"(?:in|to|on|into) (?:the )?(?P<channel>#\S+)(?: channel)?"
_TO_ME = re.compile(
    r"(?:(?:send|tell|show|give|message|dm|ping) me(?: with| about)?|let me know):? (?P<what>.+)", _FLAGS
)
_BY_EMAIL = re.compile(r"e?-?mail me:? (?P<what>.+)|send me (?P<what2>.+) by e-?mail", _FLAGS)
_POST = (
    re.compile(rf"(?:post|share|send|announce) (?P<what>.+) {_CHANNEL}", _FLAGS),
    re.compile(rf"post {_CHANNEL}(?<!:):? (?P<what>.+)", _FLAGS),
    re.compile(r"tell (?P<channel>#[\w-]+):? (?P<what>.+)", _FLAGS),
)
_REMINDER = re.compile(r"remind (?P<who>.+?)(?::| (?P<link>to|that|about|of)) (?P<what>.+)", _FLAGS)
_FURTHER_ORDER = re.compile(r"\b(?:then|and also|if|unless|and (?:e-?mail|send|post|book|tell|message))\b", _FLAGS)
_SPREADSHEET = re.compile(
    r"(?:an? |the )?(?:spreadsheet|excel file|csv) (?:of|with) (?P<what>.+)|(?P<what2>.+) (?:as|in) an? spreadsheet",
    _FLAGS,
)
_LEAVE_IN_A_PERIOD = re.compile(r"(?:the|(?P<which>this|last|next)) (?P<period>week|month|year)['’]s leave", _FLAGS)
_LIST_OF = re.compile(r"(?:a|the) (?:list|summary|report) of ", _FLAGS)
_QUOTED = re.compile(r"[\"“](?P<words>[^\"”]+)[\"”]")
_NEWS_TO_ME = re.compile(
    r"(?:(?:message|tell|ping|dm|notify|alert|warn|inform) me|let me know|send me an? (?:message|dm|note|alert))",
    _FLAGS,
)
_NEWS_BY_EMAIL = re.compile(r"e-?mail (?P<who>.+)|send (?P<who2>.+) an e-?mail|notify (?P<who3>.+) by e-?mail", _FLAGS)
_NEWS_IN_CHAT = re.compile(r"(?:message|tell|ping|dm|notify) (?P<who>.+)|let (?P<who2>.+) know", _FLAGS)
_NEWS_IN_CHANNEL = re.compile(rf"(?:post|announce|share)(?: it| that)? {_CHANNEL}|tell (?P<channel2>#[\w-]+)", _FLAGS)


def with_block(opening: str, body: str) -> str:
    return f"with {opening}:\n{textwrap.indent(body, '    ')}"


async def delivery(words: str, at: Workplace, read_goal: ReadGoal) -> str | None:
    """A reminder, or a look-up that goes to the caller or to a channel."""
    words = _with_channel_named(words, at)
    reminder = _REMINDER.fullmatch(words)
    if reminder:
        return await _reminder(reminder, at, read_goal)
    post = next(filter(None, (pattern.fullmatch(words) for pattern in _POST)), None)
    if post:
        return await _post(post, at, read_goal)
    by_email = _BY_EMAIL.fullmatch(words)
    if by_email:
        query = await _look_up(_given(by_email), at, read_goal)
        if not query or "spreadsheet" in words.casefold():  # An email takes no files.
            return None
        return f'result = {query}\nemail.send(to="me", about=result)'
    to_me = _TO_ME.fullmatch(words)
    return await _look_up(to_me["what"], at, read_goal) if to_me else None


async def news_of_event(words: str, at: Workplace) -> str | None:
    """Passing the event on."""
    words = re.sub(r" (?:about it|straight away|right away|immediately)$", "", words, flags=_FLAGS)
    words = _with_channel_named(words, at)
    if _NEWS_TO_ME.fullmatch(words):
        return "say(event)"
    in_channel = _NEWS_IN_CHANNEL.fullmatch(words)
    if in_channel:
        return f'chat.post(channel={literal(_given(in_channel))}, text=f"{{event}}")'
    by_email = _NEWS_BY_EMAIL.fullmatch(words)
    if by_email and await names_people(_given(by_email), at):
        return f"email.send(to={literal(_given(by_email))}, about=event)"
    in_chat = _NEWS_IN_CHAT.fullmatch(words)
    if in_chat and await names_people(_given(in_chat), at):
        return f'chat.send(to={literal(_given(in_chat))}, text=f"{{event}}")'
    return None


async def names_people(words: str, at: Workplace) -> bool:
    """A name that several have counts, as the card will ask which."""
    try:
        return bool(await lookup.find_all(words, at))
    except Stop as stop:
        return len(getattr(stop, "options", ())) > 1 and len(words.split()) == 1


def _with_channel_named(words: str, at: Workplace) -> str:
    here = re.search(r" (?:(?:in )?here|(?:in|to) this channel)$", words, _FLAGS)
    return f"{words[: here.start()]} in #{at.channel}" if here and at.channel else words


def _given(found: re.Match[str]) -> str:
    """The one group of a pattern's alternatives that has matched."""
    return next(filter(None, found.groupdict().values()))


async def _reminder(found: re.Match[str], at: Workplace, read_goal: ReadGoal) -> str | None:
    is_for_me = found["who"].casefold() == "me"
    if is_for_me and found["link"] in ("about", "of"):
        query = await _look_up(found["what"], at, read_goal)
        if query:
            return query
    if _FURTHER_ORDER.search(found["what"]):
        return None
    quoted = _QUOTED.fullmatch(found["what"])
    text = literal(f"Reminder: {quoted['words'] if quoted else found['what']}")
    if is_for_me:
        return f"say({text})"
    who = "all staff" if found["who"].casefold() in ("everyone", "everybody") else found["who"]
    return f"chat.send(to={literal(who)}, text={text})" if await names_people(who, at) else None


async def _post(found: re.Match[str], at: Workplace, read_goal: ReadGoal) -> str | None:
    channel = literal(found["channel"])
    quoted = _QUOTED.fullmatch(found["what"])
    if quoted:
        return f"chat.post(channel={channel}, text={literal(quoted['words'])})"
    query = await _look_up(found["what"], at, read_goal)
    return f'result = {query}\nchat.post(channel={channel}, text=f"{{result}}")' if query else None


async def _look_up(words: str, at: Workplace, read_goal: ReadGoal) -> str | None:
    """One call of a query."""
    spreadsheet = _SPREADSHEET.fullmatch(words)
    words = _LIST_OF.sub("", _given(spreadsheet) if spreadsheet else words)
    in_period = _LEAVE_IN_A_PERIOD.fullmatch(words)
    if in_period:
        when = f"{in_period['which'] or 'this'} {in_period['period']}"
        words = f"export leave {when}" if spreadsheet and at.caller.is_hr else f"leave report {when}"
    query = await read_goal(words, only_queries=True)
    if not query or "\n" in query:
        return None
    return f"chat.spreadsheet({query})" if spreadsheet and not query.startswith("hr.export") else query
