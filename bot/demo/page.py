"""The demo's browser page: a small chat in front of the stand-in Slack, with the mailbox and an inspector."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, ValidationError

from bot.demo.mailbox import Mail, Mailbox
from bot.demo.standin import Message, Slack, SlackError, View
from bot.demo.standin.blocks import Json, escape

_STATIC = Path(__file__).with_name("static")
_SHOWN = 200  # the newest messages of each conversation, and the newest mails
_REFRESH_SECONDS = 0.5  # runs and mails do not announce their changes
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_URL = r"\bhttps?://[^\s<>|]*[^\s<>|.,;:!?)'\"]"
_ADDRESS = r"(?<![\w.+-])\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+"


@dataclass(frozen=True)
class Persona:
    """Somebody whom a visitor can be."""

    user_id: str
    title: str
    suggestions: list[str] = field(default_factory=list)


class _Act(BaseModel):
    kind: Literal["say", "click", "submit", "close", "home"]
    user: str
    text: str = Field("", max_length=40_000)
    channel: str | None = None
    ts: str | None = None  # the thread to answer in, or the message whose button was pressed
    view: str = ""  # the hash of the view whose button was pressed
    label: str = ""
    nth: int = Field(0, ge=0)
    values: dict[str, str | None] = {}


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
        return f"<mailto:{text}|{text}>" if match["address"] else tokens.get(match[0].lower(), text)

    pattern = rf"(?P<url>{_URL})|(?P<address>{_ADDRESS})|(?<!\w)(?:{known})(?![\w-])|[&<>]"
    return re.sub(pattern, wrap, typed, flags=re.IGNORECASE)


def page(
    slack: Slack,
    mailbox: Mailbox,
    *,
    people: Sequence[Persona],
    runs: Callable[[], Awaitable[list[dict[str, Any]]]],
    today: str,
    model: str | None,
) -> web.Application:
    """The page's application. Anyone who reaches it can be anyone in the workspace, so serve it on loopback."""
    sockets: set[web.WebSocketResponse] = set()
    ids = [person.user_id for person in people]

    async def state() -> Json:
        return {
            "runs": await runs(),
            "today": today,
            "model": model,
            "bot": slack.bot_user_id,
            "names": {user.id: user.name for user in slack.users.values()},
            "people": [vars(person) | {"dm": slack.dm(person.user_id)} for person in people],
            "channels": {channel.id: channel.name for channel in slack.channels.values()},
            "messages": {
                channel: [_message(message) for message in slack.messages(channel)[-_SHOWN:]]
                for channel in [*slack.channels, *map(slack.dm, ids)]
            },
            "working": [channel for (channel, _), status in slack.statuses.items() if status == "processing"],
            "homes": {user_id: _view(view) for user_id, view in slack.homes.items()},
            "modals": {user_id: _view(view) for user_id, view in slack.modals.items()},
        }

    async def push(socket: web.WebSocketResponse) -> None:
        """Send each part of the state whenever it differs from what this browser has."""
        sent: dict[str, str] = {}
        delivered = None
        while not socket.closed:
            version = slack.version
            parts = await state()
            if delivered != len(mailbox.mails):
                delivered = len(mailbox.mails)
                parts["mails"] = [_mail(mail) for mail in reversed(mailbox.mails[-_SHOWN:])]
            texts = {name: json.dumps(part) for name, part in parts.items()}
            if news := {name: parts[name] for name in parts if texts[name] != sent.get(name)}:
                await socket.send_json(news)
            sent = texts
            await slack.next_change(version, _REFRESH_SECONDS)

    async def live(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        sockets.add(socket)
        leaving = asyncio.create_task(socket.receive())  # the browser says nothing until it leaves
        try:
            with suppress(ConnectionError):
                await push(socket)
        finally:
            sockets.discard(socket)
            leaving.cancel()
            await socket.close()
        return socket

    async def act(request: web.Request) -> web.Response:
        try:
            wanted = _Act.model_validate_json(await request.read())
            if wanted.user not in ids:
                raise LookupError("There is no such person in the demo.")
            await _perform(wanted, slack)
        except ValidationError as error:
            fault = error.errors()[0]
            raise web.HTTPBadRequest(text=": ".join([*map(str, fault["loc"]), fault["msg"]])) from None
        except (LookupError, ValueError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        except SlackError as error:
            raise web.HTTPBadGateway(text=f"That did not get through to Deskhand ({error.code}).") from None
        return web.Response(status=204)

    async def index(request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def secure(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if request.path.endswith(".js") and response.status == 200:
            response.content_type = "text/javascript"  # modules need it, and some systems' type tables are wrong

    async def hang_up(app: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in list(sockets)))

    app = web.Application(middlewares=[_own_page_only])
    app.add_routes([web.get("/", index), web.get("/live", live), web.post("/act", act), web.static("/static", _STATIC)])
    app.on_response_prepare.append(secure)
    app.on_shutdown.append(hang_up)
    return app


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Keep other sites out, whether they call across origins or point their own name at loopback."""
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host) or request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="The demo answers only its own page, at 127.0.0.1 or localhost.")
    return await handler(request)


async def _perform(act: _Act, slack: Slack) -> None:
    match act.kind:
        case "say":
            await _say(act, slack)
        case "click":
            views = [view for view in (slack.modal(act.user), slack.home(act.user)) if view and view.hash == act.view]
            target = slack.message(act.channel or act.user, act.ts) if act.ts else next(iter(views), None)
            if target is None:
                raise LookupError("That has changed since it was drawn. Please try again.")
            await slack.click(act.user, target, act.label, act.nth, act.values)
        case "submit":
            await slack.submit(act.user, act.values)
        case "close":
            slack.close_modal(act.user)
        case "home":
            await slack.open_home(act.user)


async def _say(act: _Act, slack: Slack) -> None:
    typed = act.text.strip()
    if not typed:
        raise ValueError("Type a message first.")
    if not (command := re.fullmatch(r"(/\w+)(?:\s+(.*))?", typed, re.DOTALL)):
        await slack.say(act.user, to_wire(typed, slack), act.channel, act.ts)
    elif command[1].lower() != "/deskhand":
        raise ValueError(f"{command[1]} is not a command here. Try /deskhand help.")
    elif act.ts:
        raise ValueError("Slash commands do not work in threads.")
    else:
        await slack.command(act.user, to_wire(command[2] or "", slack), act.channel)


def _message(message: Message) -> Json:
    return {name: getattr(message, name) for name in ("ts", "thread_ts", "user", "text", "blocks", "ephemeral_to")}


def _view(view: View) -> Json:
    return view.wire() | {"errors": view.errors}


def _mail(mail: Mail) -> Json:
    message = mail.message
    body = message.get_body(("plain", "html"))
    headers = {name: str(message[name]) for name in ("From", "To", "Cc", "Reply-To") if message[name]}
    if attached := ", ".join(part.get_filename("unnamed") for part in message.iter_attachments()):
        headers["Attached"] = attached
    return {"subject": str(message["Subject"] or ""), "headers": headers, "body": body.get_content() if body else ""}
