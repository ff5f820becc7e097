"""What the bot calls: the token endpoint, the signing keys, the Bot Connector and OneDrive."""

import itertools
import json
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cache

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.web.listening import listen

APP_ID = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
TENANT = "3fa85f64-5717-4562-b3fc-2c963f66afa6"
SECRET = "stand-in-secret"
BOT = f"28:{APP_ID}"
CARD = "application/vnd.microsoft.card.adaptive"
GENERAL = "19:general@thread.tacv2"
_LIMITS = ((7, 1), (8, 2), (60, 30))


@cache
def signing_key(name):
    return rsa.generate_private_key(65537, 2048)


def walk(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    for inner in node if isinstance(node, list) else ():
        yield from walk(inner)


@dataclass(eq=False)
class Message:
    """An update changes it in place."""

    channel: str
    ts: str
    thread_ts: str | None
    user: str
    attachment: dict = field(default_factory=dict)
    earlier: list = field(default_factory=list)

    @property
    def plain(self):
        runs = [node["text"] for node in walk(self.attachment) if node.get("type") == "TextRun"]
        return "\n".join(runs).replace("\u00a0", " ").replace("\u200b", "")

    @property
    def buttons(self):
        return [node["title"] for node in walk(self.attachment) if node.get("type") == "Action.Execute"]

    def replace(self, attachment):
        self.earlier.append(self.attachment)
        self.attachment = attachment


@dataclass
class Channel:
    name: str | None
    type: str = "standard"
    members: list | None = None


class Connector:
    """It refuses what Teams would, and notes in `violations` what no bot should have sent."""

    def __init__(self, users):
        self.users = {user.id: user for user in users}
        self.channels = {GENERAL: Channel(None)}
        self.installed = set()
        self.violations = []
        self.cards = []
        self.files = {}
        self.failures = []
        """(status, headers) for the next sends."""
        self.key_fetches = 0
        self.token = "bot-token"
        self._messages = defaultdict(list)
        self._sends = defaultdict(list)
        self._ids = itertools.count(1_800_000_000_000)

    async def __aenter__(self):
        site = web.Application(middlewares=[self._with_the_bots_token], client_max_size=10**8)
        activity = "/v3/conversations/{conversation}/activities"
        site.add_routes(
            [
                web.get("/keys", self._keys),
                web.post("/token", self._grant),
                web.post("/v3/conversations", self._create),
                web.post(activity, self._send),
                web.put(activity + "/{id}", self._send),
                web.delete(activity + "/{id}", self._delete),
                web.get("/v3/conversations/{conversation}/members/{id}", self._member),
                web.get("/v3/teams/{id}/conversations", self._list_channels),
                web.route("*", "/drive/{name}", self._file),
            ]
        )
        self._stack = AsyncExitStack()
        self.url = f"http://127.0.0.1:{await listen(self._stack, site, '127.0.0.1', 0, '')}"
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    @property
    def settings(self):
        names = {"teams_app_id": APP_ID, "teams_app_secret": SECRET, "teams_tenant_id": TENANT}
        return names | {"teams_standin_url": self.url}

    @property
    def variables(self):
        own = {"TEAMS_APP_ID": APP_ID, "TEAMS_APP_SECRET": SECRET, "TEAMS_TENANT_ID": TENANT}
        return own | {"DESKHAND_TEAMS_STANDIN_URL": self.url}

    def place(self, where):
        return f"a:{where}" if where in self.users else where

    def messages(self, where):
        return self._messages[self.place(where)]

    def add(self, conversation, thread, user, attachment=None):
        message = Message(conversation, str(next(self._ids)), thread, user, attachment or {})
        self._messages[conversation].append(message)
        return message

    def check_card(self, card):
        self.cards.append(card)
        if card.get("version") != "1.5":
            self.violations.append("a card is not version 1.5")
        for node in walk(card):
            if node.get("type") in ("TextBlock", "FactSet", "Action.OpenUrl") or "entities" in node:
                self.violations.append(f"Teams would read this as Markdown, a link or a mention: {node}")
            if node.get("type") == "TextRun" and ("\n" in node["text"] or "{{" in node["text"]):
                self.violations.append(f"a text run would not show as written: {node}")

    @web.middleware
    async def _with_the_bots_token(self, request, handler):
        has_token = request.headers.get("Authorization") == f"Bearer {self.token}"
        if request.path.startswith("/v3/") and not has_token:
            return _error(401, "Unauthorized")
        if not request.path.startswith("/v3/") and has_token:
            self.violations.append(f"the bot's token went to {request.path}")
        return await handler(request)

    async def _keys(self, request):
        self.key_fetches += 1
        key = jwt.algorithms.RSAAlgorithm.to_jwk(signing_key("stand-in").public_key(), as_dict=True)
        return web.json_response({"keys": [key | {"kid": "stand-in", "use": "sig"}]})

    async def _grant(self, request):
        form = await request.post()
        if (form["client_id"], form["client_secret"]) != (APP_ID, SECRET):
            return web.json_response({"error": "invalid_client"}, status=401)
        return web.json_response({"access_token": self.token, "expires_in": 3600})

    async def _create(self, request):
        wanted = await request.json()
        user = wanted["members"][0]["id"].removeprefix("29:")
        if user not in self.installed or wanted["tenantId"] != TENANT:
            return _error(403, "ForbiddenOperationException")
        return web.json_response({"id": self.place(user)})

    async def _send(self, request):
        conversation, _, thread = request.match_info["conversation"].partition(";messageid=")
        text = await request.text()
        refusal = self._refusal(conversation, thread, text)
        if refusal is not None:
            return refusal
        activity = json.loads(text)
        (attachment,) = activity["attachments"]
        if activity.get("text") or activity.get("entities"):
            self.violations.append(f"a message has Markdown text or entities: {activity}")
        if attachment["contentType"] == CARD:
            self.check_card(attachment["content"])
        if request.method == "POST":
            return web.json_response({"id": self.add(conversation, thread or None, BOT, attachment).ts})
        for message in self._messages[conversation]:
            if message.ts == request.match_info["id"]:
                message.replace(attachment)
                return web.json_response({"id": message.ts})
        return _error(404, "ActivityNotFoundInConversation")

    def _refusal(self, conversation, thread, text):
        if self.failures:
            status, headers = self.failures.pop(0)
            return _error(status, "Throttled", headers)
        if conversation not in self.channels and (thread or conversation.removeprefix("a:") not in self.installed):
            return _error(403, "ForbiddenOperationException")
        if len(text.encode("utf-16-le")) > 100_000:
            self.violations.append("a message is over 100 KB")
            return _error(413, "MessageSizeTooBig")
        sends = self._sends[conversation]
        if any(len(sends) >= most and time.monotonic() - sends[-most] < seconds for most, seconds in _LIMITS):
            self.violations.append(f"too many sends to {conversation}")
            return _error(429, "Throttled", {"Retry-After": "1"})
        sends.append(time.monotonic())
        return None

    async def _delete(self, request):
        messages = self._messages[request.match_info["conversation"].partition(";")[0]]
        messages[:] = [message for message in messages if message.ts != request.match_info["id"]]
        return web.Response()

    async def _member(self, request):
        user = self.users.get(request.match_info["id"].removeprefix("29:"))
        channel = self.channels.get(request.match_info["conversation"].partition(";")[0])
        if not user or user.deleted or (channel and channel.members and user.id not in channel.members):
            return _error(404, "MemberNotFoundInConversation")
        about = {"id": f"29:{user.id}", "name": user.name, "email": user.email, "userPrincipalName": user.email}
        return web.json_response(about | {"tenantId": TENANT, "userRole": "guest" if user.is_restricted else "user"})

    async def _list_channels(self, request):
        listed = [{"id": id, "name": channel.name, "type": channel.type} for id, channel in self.channels.items()]
        return web.json_response({"conversations": listed})

    async def _file(self, request):
        name = request.match_info["name"]
        if request.method == "GET":
            return web.Response(body=self.files[name])
        self.files[name] = content = await request.read()
        is_whole = request.headers["Content-Range"] == f"bytes 0-{len(content) - 1}/{len(content)}"
        return web.Response(status=201 if is_whole else 416)


def _error(status, code, headers=None):
    return web.json_response({"error": {"code": code}}, status=status, headers=headers)
