"""A company of any size, the stand-ins that it depends on, and `deskhand serve` processes to run it."""

import asyncio
import re
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date, timedelta
from shutil import which
from typing import NamedTuple
from uuid import uuid4

import aiohttp
import sqlalchemy as sa

from bot.app import App
from bot.demo.mailbox import Mailbox
from bot.demo.standin import Slack, SlackError, User
from bot.runs.tables import outbox
from skills.core.people.tables import people
from skills.files import Sheet, import_people
from skills.leave.tables import bookings
from tests.conftest import free_port
from tests.support import ROOT
from tests.support.company import ModelServer, settings_for
from tests.support.processes import Process, environment
from tests.support.proxy import Proxy

PATIENCE = 120
HURRIED = "tests.support.hurried"
HR = User("UHR", "Helen Okafor", "hr@example.com")
_DAYS = [day for n in range(270) if (day := date(2027, 4, 5) + timedelta(n)).weekday() < 5]


class Pair(NamedTuple):
    employee: User
    manager: User


class Job(NamedTuple):
    """One day's leave for an employee, and an email about it. Its number is in everything that it leads to."""

    number: int
    pair: Pair
    day: date
    by_manager: bool = False

    @property
    def asker(self):
        return self.pair.manager if self.by_manager else self.pair.employee

    @property
    def mark(self):
        return f"job-{self.number:06}"

    @property
    def goal(self):
        return f"{self.mark}: request leave for {self.pair.employee.email} on {self.day} and email HR"


def plan_for(request):
    """The scripted model: a job's goal gets its plan, and any other message is taken for a plan."""
    goal = request["messages"][-1]["content"]
    if found := re.findall(r"(job-\d+): request leave for (\S+) on (\S+)", goal):
        mark, who, day = found[-1]
        booking = f'leave.request(people=["{who}"], when="{day}")'
        return f'booked = {booking}\nemail.send(to=[people.hr_manager()], subject="{mark}", body=f"{{booked}}")'
    return goal.rpartition("plan: ")[2]


class Site:
    """`pairs` of an employee and their manager. With no `database` and `redis` URLs, the embedded ones are used."""

    def __init__(self, folder, pairs=1, database=None, redis=None):
        self.folder, self.database, self.redis, self.replicas = folder, database, redis, []
        self.variables = {}
        """More for each server's environment."""
        self.pairs = [
            Pair(*(User(f"U{r[0]}{n:05}", f"{r} No{n}", f"{r.lower()}{n}@example.com") for r in ("Worker", "Boss")))
            for n in range(pairs)
        ]

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            enter = stack.enter_async_context
            self.slack = await enter(Slack([HR, *(user for pair in self.pairs for user in pair)]))
            self.slack.retry_delays = (0, *[1] * PATIENCE)
            self.mailbox, self.model = await enter(Mailbox()), await enter(ModelServer())
            self.model.default = plan_for
            settings = settings_for(None, data_dir=self.folder / "data", database_url=self.database)
            app = await enter(App(settings).opened())
            await import_people(app.workplace(), Sheet.of(self._roster()))
            self.db = app.database.session()
            columns = map(sa.column, ("workflow_uuid", "name", "status", "executor_id", "queue_name"))
            self.workflows = sa.table("workflow_status", *columns, schema="dbos" if self.database else None)
            self.stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(replica.stop(kill=True) for replica in self.replicas))
        await self.stack.aclose()

    def _roster(self):
        def row(user, manager=None, role="employee"):
            about = {"name": user.name, "email": user.email, "slack_id": user.id, "role": role}
            usual = {"timezone": "UTC", "start_date": "2020-01-01", "annual_allowance": "200"}
            return about | usual | {"manager_email": manager.email if manager else ""}

        return [row(HR, role="hr"), *(one for pair in self.pairs for one in (row(*pair), row(pair.manager, HR)))]

    def job(self, number, by_manager=False):
        turn, pair = divmod(number, len(self.pairs))
        return Job(number, self.pairs[pair], _DAYS[turn], by_manager)

    async def replica(self, through=(), **settings):
        """A server that is not started yet. It reaches what is named in `through` by its own `proxies`."""
        urls = {"slack": self.slack.api_url, "smtp": self.mailbox.url, "model": self.model.url}
        urls |= {"database": self.database, "redis": self.redis}
        proxies = {name: await self.stack.enter_async_context(Proxy(urls[name])) for name in through}
        urls |= {name: proxy.url for name, proxy in proxies.items()}
        chosen = {f"{name}_url": urls[name] for name in ("smtp", "database", "redis")}
        chosen |= {"slack_api_url": urls["slack"], "budget__workspace_month_usd": 10_000} | settings
        data = self.folder / (f"data{len(self.replicas)}" if self.database else "data")
        variables = environment(data, self.slack, self.mailbox, self.model, **chosen)
        variables |= {"OPENAI_BASE_URL": urls["model"], "PYTHONPATH": str(ROOT)} | self.variables
        self.replicas.append(replica := Process(variables, self.folder))
        replica.proxies, replica.data = proxies, data
        return replica

    async def start(self, count=1, through=(), **settings):
        """Start that many servers together."""
        replicas = [await self.replica(through, **settings) for _ in range(count)]
        await asyncio.gather(*(replica.start() for replica in replicas))
        await self.slack.connected(count, PATIENCE)
        return replicas

    def told(self, user):
        return [message for message in self.slack.messages(user.id) if message.user == self.slack.bot_user_id]

    async def ask(self, user, text, expect="model call"):
        return await self.slack.seen(user.id, expect, await self.slack.say(user.id, text), PATIENCE)

    async def card(self, job):
        return await self.ask(job.asker, job.goal, "Here is what I'll do")

    async def press(self, user, message, label):
        return await insist(lambda: self.slack.click(user.id, message, label))

    async def closed(self, message):
        """Its words, once it has lost its buttons for good."""
        await until(lambda: not message.buttons and "Working on it" not in message.plain)
        return message.plain

    async def confirm(self, job, card):
        await self.press(job.asker, card, "Confirm")
        return await self.closed(card)

    async def leave(self):
        query = sa.select(people.c.email, bookings.c.start, bookings.c.status).select_from(bookings.join(people))
        return sorted(map(tuple, await self.db.all(query)))

    def mails(self):
        return sorted(str(mail.message["Subject"]) for mail in self.mailbox.mails)

    async def unfinished(self, *conditions):
        """The ids of stored jobs that are not over."""
        table = self.workflows.c
        query = sa.select(table.workflow_uuid).where(table.status.in_(["ENQUEUED", "PENDING"]), *conditions)
        return [row[0] for row in await self.db.all(query)]

    async def settled(self):
        """Wait until every stored job is done and every message is out."""

        async def idle():
            unsent = sa.select(outbox.c.id).where(outbox.c.due.is_not(None))
            return not (await self.unfinished() or await self.db.first(unsent))

        await until(idle)


async def until(check, seconds=PATIENCE):
    """The first true value of a function, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            value = check()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            await asyncio.sleep(0.05)


async def insist(act):
    """Press or command as a person does: again, if Slack shows an error. Gives the number of tries."""
    for tries in range(1, 2 * PATIENCE):
        try:
            await act()
        except SlackError:
            await asyncio.sleep(0.5)
        else:
            return tries
    raise TimeoutError("It was never acknowledged.")


async def health(replica, path="readyz"):
    """The status and the text. Like a real probe, it does not wait long."""
    url = f"http://127.0.0.1:{replica.port}/{path}"
    async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(10)) as response:
        return response.status, await response.text()


@asynccontextmanager
async def shared_servers(postgres):
    """For a benchmark: a new database on the server at that URL, and a Redis server."""
    if not which("redis-server"):
        sys.exit("Two replicas need redis-server to be installed.")
    server, name, port = sa.make_url(postgres), f"test_{uuid4().hex}", free_port()
    engine = sa.create_engine(
        server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
    )
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        options = ["--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        redis = await asyncio.create_subprocess_exec("redis-server", *options, stdout=asyncio.subprocess.DEVNULL)
        try:
            yield {"database": server.set(database=name).render_as_string(False), "redis": f"redis://127.0.0.1:{port}"}
        finally:
            redis.terminate()
            await redis.wait()
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
