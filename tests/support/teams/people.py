"""What people do in the stand-in Teams, as the signed activities that Teams sends a bot."""

import asyncio
import html
import random
import re
import time
from datetime import UTC, datetime
from uuid import uuid4

import aiohttp
import jwt

from tests.support.teams.connector import APP_ID, BOT, CARD, TENANT, Connector, signing_key, walk


class NotAnswered(Exception):
    """Teams would show the person an error."""


class Teams(Connector):
    """Users go by the same ids as in the stand-in Slack, and a mention is written as there."""

    bot_user_id = BOT

    async def __aenter__(self):
        await super().__aenter__()
        self.endpoints = []
        self._session = await self._stack.enter_async_context(aiohttp.ClientSession())
        self._token = self.sign()
        return self

    def sign(self, key="stand-in", **changes):
        claims = {"iss": "https://api.botframework.com", "aud": APP_ID, "serviceurl": self.url}
        claims["exp"] = int(time.time()) + 3600
        return jwt.encode(claims | changes, signing_key(key), "RS256", {"kid": "stand-in"})

    def activity(self, user, conversation, thread=None, **fields):
        is_channel = conversation in self.channels
        where = {
            "id": f"{conversation};messageid={thread}" if thread and is_channel else conversation,
            "conversationType": "channel" if is_channel else "personal",
            "tenantId": TENANT,
        }
        data = {"tenant": {"id": TENANT}}
        if is_channel:
            data["team"] = {"id": next(iter(self.channels)), "name": "Company"}
            data["channel"] = {"id": conversation, "type": self.channels[conversation].type}
        return {
            "id": f"f:{uuid4()}",
            "channelId": "msteams",
            "serviceUrl": self.url,
            "timestamp": datetime.now(UTC).isoformat(),
            "from": {"id": f"29:{user}", "name": self.users[user].name},
            "recipient": {"id": BOT, "name": "Deskhand"},
            "conversation": where,
            "locale": self.users[user].locale,
            **fields,
            "channelData": data | fields.get("channelData", {}),
        }

    async def deliver(self, activity, token=None):
        """The status and the answer."""
        headers = {"Authorization": f"Bearer {self._token if token is None else token}"}
        async with self._session.post(random.choice(self.endpoints), json=activity, headers=headers) as response:
            return response.status, await response.json() if response.content_type == "application/json" else None

    async def _send_in(self, activity):
        try:
            status, answer = await self.deliver(activity)
        except aiohttp.ClientError as error:
            raise NotAnswered from error
        if status != 200:
            raise NotAnswered(status)
        return answer

    async def install(self, user, where=None, action="add"):
        if not where:
            (self.installed.add if action == "add" else self.installed.discard)(user)
        await self._send_in(self.activity(user, self.place(where or user), type="installationUpdate", action=action))

    def _words(self, text):
        entities = []

        def as_mention(found):
            name = "Deskhand" if found[1] == BOT else self.users[found[1]].name
            tag = f"<at>{html.escape(name)}</at>"
            mentioned = {"id": BOT if found[1] == BOT else f"29:{found[1]}", "name": name}
            entities.append({"type": "mention", "text": tag, "mentioned": mentioned})
            return tag

        return {"text": re.sub(r"<@([^>]+)>", as_mention, text), "entities": entities}

    async def say(self, user, text, channel=None, thread_ts=None, **fields):
        """In their own chat, a `thread_ts` is the message that they quote. Writing there installs the app."""
        conversation = self.place(channel or user)
        if not channel:
            self.installed.add(user)
        message = self.add(conversation, thread_ts, user)
        words = self._words(text)
        if thread_ts and not channel:
            words["text"] = f'<quoted messageId="{thread_ts}"/>{words["text"]}'
            words["entities"].append({"type": "quotedReply", "quotedReply": {"messageId": thread_ts}})
        message.activity = self.activity(user, conversation, thread_ts or message.ts, type="message", id=message.ts)
        message.activity |= words | fields
        await self._send_in(message.activity)
        return message

    async def share(self, user, files, text=""):
        self.files |= files
        kind = "application/vnd.microsoft.teams.file.download.info"
        attached = [
            {"contentType": kind, "name": name, "content": {"downloadUrl": f"{self.url}/drive/{name}"}}
            for name in files
        ]
        return await self.say(user, text, attachments=attached)

    async def rewrite(self, message, text):
        await self._change(message, "messageUpdate", "editMessage", self._words(text))

    async def take_back(self, message):
        await self._change(message, "messageDelete", "softDeleteMessage", {})

    async def _change(self, message, kind, event, words):
        fields = {"type": kind, "id": message.ts, "channelData": {"eventType": event}} | words
        await self._send_in(self.activity(message.user, message.channel, message.thread_ts or message.ts, **fields))

    async def command(self, user, text):
        await self.say(user, text)

    async def open_home(self, user):
        await self.say(user, "home")

    def home(self, user):
        homes = [message for message in self.messages(user) if "deskhand_home" in str(message.attachment)]
        return homes[-1] if homes else None

    def modal(self, user):
        forms = [message for message in self.messages(user) if "'verb': 'submit'" in str(message.attachment)]
        return forms[-1] if forms else None

    async def click(self, user, message, label, nth=0, values=None):
        """A button that an update has removed still works, as on a stale screen."""
        for attachment in [message.attachment, *reversed(message.earlier)]:
            nodes = list(walk(attachment))
            buttons = [node for node in nodes if node.get("type") == "Action.Execute" and node["title"] == label]
            if len(buttons) > nth:
                return await self._execute(user, message, buttons[nth], nodes, values or {})
        raise LookupError(f"There is no button {label!r} among {message.buttons} under {message.plain!r}")

    async def submit(self, user, values=None):
        form = self.modal(user)
        await self.click(user, form, form.buttons[0], values=values)

    async def _execute(self, user, message, button, nodes, values):
        entries = {}
        for node in nodes:
            if str(node.get("type")).startswith("Input.") and button.get("associatedInputs") != "none":
                entry = values.get(node["id"], node.get("value", ""))
                by_title = {choice["title"]: choice["value"] for choice in node.get("choices", ())}
                entries[node["id"]] = by_title.get(entry, entry)
                assert entry or not node.get("isRequired"), f"Teams would ask for {node['id']}"
        action = {"type": "Action.Execute", "verb": button["verb"], "data": button["data"] | entries}
        fields = {"type": "invoke", "name": "adaptiveCard/action", "replyToId": message.ts, "value": {"action": action}}
        answer = await self._send_in(self.activity(user, message.channel, message.thread_ts, **fields))
        if answer["type"] == CARD:
            self.check_card(answer["value"])
            message.replace({"contentType": CARD, "content": answer["value"]})

    async def allow_file(self, user):
        """Waits for a consent card, accepts it, and gives the file's name and content."""

        def consents():
            return [one for one in self.messages(user) if one.attachment.get("contentType", "").endswith("consent")]

        asking = (await self.until(consents))[-1].attachment
        name = asking["name"]
        where = {"name": name, "uploadUrl": f"{self.url}/drive/sent", "contentUrl": f"{self.url}/drive/sent"}
        value = {"action": "accept", "context": asking["content"]["acceptContext"], "uploadInfo": where}
        await self._send_in(
            self.activity(user, self.place(user), type="invoke", name="fileConsent/invoke", value=value)
        )
        assert self.messages(user)[-1].attachment["contentType"].endswith("file.info")
        return name, self.files["sent"]

    async def until(self, check, timeout=10):
        async with asyncio.timeout(timeout):
            while not check():  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        return check()

    async def seen(self, where, text, after=None, timeout=10):
        def newest():
            later = [one for one in self.messages(where) if one.user == BOT and one.ts > (after.ts if after else "")]
            return next((message for message in reversed(later) if text in message.plain), None)

        try:
            return await self.until(newest, timeout)
        except TimeoutError:
            there = [message.plain for message in self.messages(where)[-8:]]
            raise TimeoutError(f"The bot did not say {text!r}. There: {there}. Violations: {self.violations}") from None
