"""The demo's browser page: a small chat in front of the stand-in Slack, with the mailbox and an inspector."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bot.demo.acts import VisitorAct, perform
from bot.demo.mailbox import Mailbox, ReceivedMail
from bot.demo.standin import Message, Slack, SlackError, View
from bot.demo.standin.blocks import Json

_STATIC = Path(__file__).with_name("static")
_SHOWN = 200  # the newest messages of each conversation, and the newest mails
_REFRESH_SECONDS = 0.5  # runs and mails do not announce their changes
_LARGEST_ACT = 10_000_000
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Persona:
    """Somebody whom a visitor can be."""

    user_id: str
    title: str
    suggestions: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    """Files among the page's own that they can send."""


@dataclass
class DemoPage:
    """Anyone who reaches the page can be anyone in the workspace, so serve it on loopback."""

    slack: Slack
    mailbox: Mailbox
    people: Sequence[Persona]
    runs: Callable[[], Awaitable[list[dict[str, Any]]]]
    today: str
    model: str | None
    _sockets: set[web.WebSocketResponse] = field(default_factory=set, init=False)

    def site(self) -> web.Application:
        site = web.Application(middlewares=[_own_page_only], client_max_size=_LARGEST_ACT)
        site.router.add_get("/", _serve_index)
        site.router.add_get("/live", self._serve_live)
        site.router.add_post("/act", self._serve_act)
        site.router.add_get("/files/{id}", self._serve_file)
        site.router.add_static("/static", _STATIC)
        site.on_response_prepare.append(_add_headers)
        site.on_shutdown.append(self._close_sockets)
        return site

    async def _state(self) -> Json:
        slack = self.slack
        channels = [*slack.channels, *(slack.dm(person.user_id) for person in self.people)]
        return {
            "runs": await self.runs(),
            "today": self.today,
            "model": self.model,
            "bot": slack.bot_user_id,
            "names": {user.id: user.name for user in slack.users.values()},
            "people": [vars(person) | {"dm": slack.dm(person.user_id)} for person in self.people],
            "channels": {channel.id: channel.name for channel in slack.channels.values()},
            "messages": {
                channel: [_message_json(message) for message in slack.messages(channel)[-_SHOWN:]]
                for channel in channels
            },
            "working": [channel for (channel, _), status in slack.statuses.items() if status == "processing"],
            "homes": {user_id: _view_json(view) for user_id, view in slack.homes.items()},
            "modals": {user_id: _view_json(view) for user_id, view in slack.modals.items()},
        }

    async def _push_changes(self, socket: web.WebSocketResponse) -> None:
        """Send each part of the state whenever it differs from what this browser has."""
        sent: dict[str, str] = {}
        mails_sent = None
        while not socket.closed:
            version = self.slack.version
            parts = await self._state()
            mails = self.mailbox.mails
            if mails_sent != len(mails):
                mails_sent = len(mails)
                parts["mails"] = [_mail_json(mail) for mail in reversed(mails[-_SHOWN:])]
            texts = {name: json.dumps(part) for name, part in parts.items()}
            changed = {name: parts[name] for name in parts if texts[name] != sent.get(name)}
            if changed:
                await socket.send_json(changed)
            sent = texts
            await self.slack.next_change(version, _REFRESH_SECONDS)

    async def _serve_live(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        self._sockets.add(socket)
        leaving = asyncio.create_task(socket.receive())  # the browser says nothing until it leaves
        try:
            with suppress(ConnectionError):
                await self._push_changes(socket)
        finally:
            self._sockets.discard(socket)
            leaving.cancel()
            await socket.close()
        return socket

    async def _serve_act(self, request: web.Request) -> web.Response:
        try:
            act = VisitorAct.model_validate_json(await request.read())
            if all(person.user_id != act.user for person in self.people):
                raise LookupError("There is no such person in the demo.")
            await perform(act, self.slack)
        except ValidationError as error:
            fault = error.errors()[0]
            raise web.HTTPBadRequest(text=": ".join([*map(str, fault["loc"]), fault["msg"]])) from None
        except (LookupError, ValueError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        except SlackError as error:
            raise web.HTTPBadGateway(text=f"That did not get through to Deskhand ({error.code}).") from None
        return web.Response(status=204)

    async def _serve_file(self, request: web.Request) -> web.Response:
        file = self.slack.files.get(request.match_info["id"])
        if not file:
            raise web.HTTPNotFound
        return web.Response(body=file.content, headers={"Content-Disposition": "attachment"})

    async def _close_sockets(self, site: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in list(self._sockets)))


async def _serve_index(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "index.html")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if request.path.endswith(".js") and response.status == 200:
        response.content_type = "text/javascript"  # modules need it, and some systems' type tables are wrong


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Keep other sites out, whether they call across origins or point their own name at loopback."""
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host) or request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="The demo answers only its own page, at 127.0.0.1 or localhost.")
    return await handler(request)


def _message_json(message: Message) -> Json:
    fields = {name: getattr(message, name) for name in ("ts", "thread_ts", "user", "text", "blocks", "ephemeral_to")}
    return fields | {"files": [{"id": file.id, "name": file.name} for file in message.files]}


def _view_json(view: View) -> Json:
    return view.wire() | {"errors": view.errors}


def _mail_json(mail: ReceivedMail) -> Json:
    message = mail.message
    body = message.get_body(("plain", "html"))
    headers = {name: str(message[name]) for name in ("From", "To", "Cc", "Reply-To") if message[name]}
    attached = ", ".join(part.get_filename("unnamed") for part in message.iter_attachments())
    if attached:
        headers["Attached"] = attached
    return {"subject": str(message["Subject"] or ""), "headers": headers, "body": body.get_content() if body else ""}
