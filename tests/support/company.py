"""Real parts on loopback for tests and benchmarks to drive."""

import asyncio
import inspect
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from uuid import uuid4

import sqlalchemy as sa
from aiohttp import web

from bot.app import App
from bot.demo import example
from bot.demo.launch import standin_settings
from bot.jobs import queues
from bot.runs import cards
from bot.runs.records import Origin, Request
from bot.runs.replies import Reply
from bot.runs.tables import outbox
from bot.server import serving
from bot.settings import Settings
from bot.web.listening import listen
from skills.core.people.names import fold
from skills.core.people.tables import people
from skills.leave.tables import bookings
from tests.support.databases import skip_migrations

NOW = datetime(2027, 3, 10, 13, tzinfo=UTC)
ROSTER = example.rows("roster")
MAIN_PLAN = """booked = leave.request(people=people.team(), when="next Monday")
email.send(to=[people.hr_manager()], subject="Team leave", body=f"Booked:\\n{booked}")"""


def row_of(name):
    """A roster row, by address or by words of the name."""
    (row,) = [r for r in ROSTER if name == r["email"] or set(fold(name)) <= set(fold(r["name"]))]
    return row


def email(name):
    return row_of(name)["email"]


def user(name):
    return row_of(name)["slack_id"]


class ModelServer:
    """A scripted Chat Completions server. A reply is text, a status, a JSON body, or a function of the request."""

    def __init__(self, *replies):
        self.replies, self.requests, self.default, self.delay = list(replies), [], 500, 0

    async def __aenter__(self):
        self._stack, routes = AsyncExitStack(), web.Application()
        routes.router.add_post("/v1/{path:.*}", self._answer)
        self.url = f"http://127.0.0.1:{await listen(self._stack, routes, '127.0.0.1', 0, '')}/v1"
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def _answer(self, request):
        self.requests.append(body := await request.json())
        reply = self.replies.pop(0) if self.replies else self.default
        reply = reply(body) if callable(reply) else reply
        reply = await reply if inspect.isawaitable(reply) else reply
        await asyncio.sleep(self.delay)
        if isinstance(reply, int):
            return web.json_response({"error": {"message": "no"}}, status=reply, headers={"x-should-retry": "false"})
        if isinstance(reply, str):
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
            reply = {"choices": [choice], "usage": {"prompt_tokens": 800, "completion_tokens": 50}}
        return web.json_response(reply)


def settings_for(model, model_name="gpt-4.1-mini", **settings):
    """Unless a test says otherwise, the scripted model plans, and search is by keyword."""
    usual = {"now": NOW, "embeddings": "none", "mail_from": "deskhand@example.com"}
    usual |= {"model": model_name, "openai_base_url": model.url} if model else {}
    return Settings(**usual | settings | {"planner": {"phrasebook": not model, **settings.get("planner", {})}})


class Company:
    app: App

    async def person(self, name):
        return (await self.app.workplace().roster.where(people.c.email == email(name), leavers=True))[0]

    async def leave(self, name=None, statuses=("pending", "approved")):
        """(address, type, start, end, part, status) of bookings; without the address for one person's."""
        columns = [people.c.email, *(bookings.c[c] for c in ("type", "start", "end", "part", "status"))]
        query = sa.select(*columns).select_from(bookings.join(people)).where(bookings.c.status.in_(statuses))
        rows = sorted(tuple(map(str, row)) for row in await self.app.database.session().all(query))
        return sorted((row[1:] for row in rows if row[0] == email(name)), key=lambda row: row[1:]) if name else rows

    async def balance(self, name, year=None):
        at = self.app.workplace(await self.person(name))
        return await self.app.planner.call("leave.balance", {"year": year}, at)

    def travel(self, moment):
        self.app.settings.now = datetime.fromisoformat(moment).replace(tzinfo=UTC)


class Office(Company):
    """The desk with no chat in front of it."""

    def __init__(self, app):
        self.app = app

    @classmethod
    @asynccontextmanager
    async def opened(cls, folder, mailbox=None, model=None, languages=None, **settings):
        chosen = settings_for(model, **{"data_dir": folder, "smtp_url": mailbox and mailbox.url} | settings)
        await skip_migrations(chosen)
        async with App(chosen, languages).opened() as app, app.planning():
            await example.install(app.workplace())
            yield cls(app)

    async def request(self, name):
        return Request(uuid4().hex, await self.person(name), Origin("terminal", "one"), self.app.now())

    async def run(self, name, plan, yes=True):
        return await self._through(name, self.app.desk.plan, plan, yes)

    async def ask(self, name, text, yes=True):
        return await self._through(name, self.app.desk.message, text, yes)

    async def confirm(self, name, record):
        return await self.app.desk.confirm(await self.request(name), record.id, record.card)

    async def _through(self, name, entry, text, yes):
        """The record, with the run's `outcome` and the `reply` on it."""
        record = await entry(await self.request(name), text)
        while yes and record.run.outcome == "awaiting_confirmation":
            record = await self.confirm(name, record)
        record.outcome, record.reply = record.run.outcome, cards.reply_to(record.run).plain
        return record

    async def notices(self, name):
        query = sa.select(outbox.c.reply).where(outbox.c.person_id == (await self.person(name)).id)
        return [Reply(**row.reply) for row in await self.app.database.session().all(query.order_by(outbox.c.number))]


class Live(Company):
    """The whole server in this process, behind the stand-in Slack, or with no `transport` behind Teams alone."""

    def __init__(self, slack, transport, folder, mailbox, model, settings, languages=None, teams=None):
        self.slack = slack
        self.transport = transport
        self.mailbox = mailbox
        self.model = model
        self.languages = languages
        http = {"slack_app_token": None, "slack_signing_secret": slack.signing_secret} if transport == "http" else {}
        self.settings = standin_settings(slack, mailbox, folder) | http | settings
        self.teams = teams
        if teams:
            self.settings |= teams.settings
        if transport is None:
            self.settings |= {"slack_bot_token": None, "slack_app_token": None}

    async def __aenter__(self):
        await self.start(install=True)
        return self

    async def __aexit__(self, kind, *_):
        await self._stack.aclose()
        assert kind or not self.teams or self.teams.violations == []
        assert kind or not (self.slack.violations or self.slack.pings or self.slack.unfurls), vars(self.slack)[
            "violations"
        ]

    async def start(self, install=False):
        self._stack = AsyncExitStack()
        try:
            app = App(settings_for(self.model, **self.settings), self.languages)
            await skip_migrations(app.settings)
            self.app = await self._stack.enter_async_context(app.opened())
            if install:
                await example.install(self.app.workplace())
            self.server = await self._stack.enter_async_context(serving(self.app))
        except BaseException:
            await self._stack.aclose()
            raise
        self.url = f"http://127.0.0.1:{self.server.port}"
        if self.teams:
            self.teams.endpoints = [f"{self.url}/teams/messages"]
        if self.transport == "http":
            self.slack.request_urls = [f"{self.url}/slack/events"]
        elif self.transport:
            await self.slack.connected()

    @property
    def api(self):
        """The server's own client of Slack."""
        return self.server.chats[0].api

    async def restart(self):
        await self._stack.aclose()
        await self.start()

    async def ask(self, name, text, plan=None, expect="model call", **where):
        """Write to the bot, and give its reply in the person's direct messages."""
        if plan:
            self.model.replies.append(plan)
        said = await self.slack.say(user(name), text, **where)
        return await self.slack.seen(user(name), expect, after=said)

    async def press(self, name, message, label, expect, **values):
        """Press a button, and wait until that message says this."""
        await self.slack.click(user(name), message, label, values=values)
        await self.slack.until(lambda: expect in message.plain)

    def told(self, name):
        """What the bot has said in the person's direct messages."""
        messages = self.slack.messages(self.slack.dm(user(name)))
        return [message.plain for message in messages if message.user == self.slack.bot_user_id]

    async def settled(self):
        """Wait until every stored job is done and every message is out."""
        unsent = sa.select(outbox.c.id).where(outbox.c.due.is_not(None))
        async with asyncio.timeout(20):
            while await queues.DBOS.list_workflows_async(status=["ENQUEUED", "PENDING"]) or (  # noqa: ASYNC110
                await self.app.database.session().first(unsent)
            ):
                await asyncio.sleep(0.02)
