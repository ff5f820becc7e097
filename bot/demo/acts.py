"""What a visitor does on the demo's page, carried out in the stand-in Slack."""

import re
from collections import Counter
from typing import Literal

from pydantic import Base64Bytes, BaseModel, Field

from bot.demo.standin import Message, Slack, View
from bot.demo.standin.blocks import escape

_URL = r"\bhttps?://[^\s<>|]*[^\s<>|.,;:!?)'\"]"
_ADDRESS = r"(?<![\w.+-])\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+"


class VisitorAct(BaseModel):
    kind: Literal["say", "share", "click", "submit", "close", "home"]
    user: str
    text: str = Field("", max_length=40_000)
    channel: str | None = None
    ts: str | None = None  # the thread to answer in, or the message whose button was pressed
    view: str = ""  # the hash of the view whose button was pressed
    label: str = ""
    nth: int = Field(0, ge=0)
    values: dict[str, str | None] = {}
    files: dict[str, Base64Bytes] = {}  # by name


def to_wire(typed: str, slack: Slack) -> str:
    """What Slack's client makes of typed text: mentions and addresses become tokens, and the rest is escaped."""
    names = [(name, user.id) for user in slack.users.values() for name in {user.name, user.name.partition(" ")[0]}]
    uses = Counter(name.lower() for name, _ in names)
    tokens = {f"@{name.lower()}": f"<@{user_id}>" for name, user_id in names if uses[name.lower()] == 1}
    tokens |= {f"@{name}": f"<!{name}>" for name in ("here", "channel", "everyone")}
    tokens |= {f"#{channel.name}": f"<#{channel.id}|{channel.name}>" for channel in slack.channels.values()}
    known = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))

    def wrap(match: re.Match[str]) -> str:
        text = escape(match[0])
        if match["url"]:
            return f"<{text}>"
        if match["address"]:
            return f"<mailto:{text}|{text}>"
        return tokens.get(match[0].lower(), text)

    pattern = rf"(?P<url>{_URL})|(?P<address>{_ADDRESS})|(?<!\w)(?:{known})(?![\w-])|[&<>]"
    return re.sub(pattern, wrap, typed, flags=re.IGNORECASE)


async def perform(act: VisitorAct, slack: Slack) -> None:
    match act.kind:
        case "say":
            await _say(act, slack)
        case "share":
            await slack.share(act.user, act.files, to_wire(act.text.strip(), slack), act.channel)
        case "click":
            target = _find_target(act, slack)
            if target is None:
                raise LookupError("That has changed since it was drawn. Please try again.")
            await slack.click(act.user, target, act.label, act.nth, act.values)
        case "submit":
            await slack.submit(act.user, act.values)
        case "close":
            slack.close_modal(act.user)
        case "home":
            await slack.open_home(act.user)


def _find_target(act: VisitorAct, slack: Slack) -> Message | View | None:
    """The message or the view whose button was pressed, unless it has changed since it was drawn."""
    if act.ts:
        return slack.message(act.channel or act.user, act.ts)
    for view in (slack.modal(act.user), slack.home(act.user)):
        if view and view.hash == act.view:
            return view
    return None


async def _say(act: VisitorAct, slack: Slack) -> None:
    typed = act.text.strip()
    if not typed:
        raise ValueError("Type a message first.")
    command = re.fullmatch(r"(/\w+)(?:\s+(.*))?", typed, re.DOTALL)
    if not command:
        await slack.say(act.user, to_wire(typed, slack), act.channel, act.ts)
    elif command[1].lower() != "/deskhand":
        raise ValueError(f"{command[1]} is not a command here. Try /deskhand help.")
    elif act.ts:
        raise ValueError("Slash commands do not work in threads.")
    else:
        await slack.command(act.user, to_wire(command[2] or "", slack), act.channel)
