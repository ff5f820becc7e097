"""Company-wide work on a real server, while `/healthz` is asked every 10 ms. Its longest answer is the stall.

python -m benchmarks.growth [--people 20000] [--only upkeep book ...]

People are in teams of ten. Each has 24 bookings, and every fifth has a request that waits.
"""

import argparse
import asyncio
import time
from contextlib import AsyncExitStack
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import sqlalchemy as sa

from benchmarks.limits import as_csv
from bot.app import App
from bot.demo.standin import Slack, User
from bot.jobs.engine import create_client, create_engine
from bot.runs.tables import outbox
from skills.files import import_leave, import_people
from skills.files.sheets.sheet import sheet_in
from skills.leave.tables import bookings
from tests.support import ROOT
from tests.support.company import NOW, ModelServer, settings_for
from tests.support.processes import Process, environment
from tests.support.site import HR, until

PATIENCE = 600
EVERYONE = '"the whole company"'
QUESTIONS = {
    "today": 'leave.who_is_out(when="next Tuesday")',
    "year": 'leave.who_is_out(when="this year")',
    "balances": f"leave.balances(people={EVERYONE})",
    "waiting": "leave.waiting()",
    "report": "leave.report()",
    "expiring": "leave.expiring()",
}
STEPS = ["upkeep", "home", *QUESTIONS, "book", "import"]


def employees(count):
    return [User(f"U{number:06}", f"Worker No{number}", f"p{number}@example.com") for number in range(count)]


def roster(users):
    yield "name", "email", "slack_id", "role", "manager_email", "team", "region", "annual_allowance", "start_date"
    yield HR.name, HR.email, HR.id, "hr", "", "", "GB-ENG", 60, "2020-01-01"
    for number, user in enumerate(users):
        manager = users[number - number % 10 if number % 10 else number - number % 100]
        reports_to = HR if manager is user else manager
        team = f"Team {number // 10}"
        yield user.name, user.email, user.id, "employee", reports_to.email, team, "GB-ENG", 60, "2020-01-01"


def leave(users, weeks, status="approved"):
    yield "email", "start", "end", "status"
    for number, user in enumerate(users):
        for week in weeks:
            day = date(2027, 1, 5) + timedelta(weeks=week + number % 2, days=number % 3)
            yield user.email, day, day, status


class Company:
    def __init__(self, users, app, slack, server):
        self.users = users
        self.app = app
        self.db = app.database.session()
        self.slack = slack
        self.server = server

    async def measure(self, name, work):
        """Prints a row. The work gives what came of it."""
        waits = []
        async with aiohttp.ClientSession() as session:
            probing = asyncio.create_task(self._probe(session, waits))
            started = time.monotonic()
            outcome = await work
            seconds = time.monotonic() - started
            probing.cancel()
        memory = self.server.memory("VmHWM")
        print(f"| {name} | {seconds:.1f} | {1000 * max(waits):.0f} | {memory} | {outcome!r:.110} |", flush=True)
        # Telling everyone would take hours at Slack's pace, and would blur the next row.
        await self.db.run(outbox.update().where(outbox.c.due.is_not(None)).values(due=None))

    async def _probe(self, session, waits):
        while True:
            started = time.monotonic()
            async with session.get(f"http://127.0.0.1:{self.server.port}/healthz") as response:
                await response.read()
            waits.append(time.monotonic() - started)
            await asyncio.sleep(0.01)

    async def step(self, name):
        if name in QUESTIONS:
            await self.measure(QUESTIONS[name], self.plan(QUESTIONS[name]))
        elif name == "upkeep":
            await self.measure("Upkeep, with every reminder due", self.upkeep())
        elif name == "home":
            await self.measure("A manager's Home", self.home())
        elif name == "book":
            await self.measure("Book everyone: the card", self.plan(f'leave.request({EVERYONE}, "2027-12-20")'))
            await self.measure("Confirm it", self.confirm())
        else:
            await self.measure("Import 24 more bookings each: the card", self.send_file())
            await self.measure("Confirm it", self.confirm())

    async def plan(self, source):
        return await self._answer_to(await self.slack.say(HR.id, f"plan: {source}"))

    async def send_file(self):
        content = await asyncio.to_thread(as_csv, leave(self.users, range(-48, 0, 2)))
        return await self._answer_to(await self.slack.share(HR.id, {"leave.csv": content}))

    async def _answer_to(self, said):
        def answers():
            later = [message for message in self.slack.messages(HR.id) if float(message.ts) > float(said.ts)]
            return [message for message in later if "model call" in message.plain]

        self._last = (await until(answers, PATIENCE))[0]
        return self._last.plain

    async def confirm(self):
        card = self._last
        await self.slack.click(HR.id, card, "Confirm")
        await until(lambda: not card.buttons and "Working on it" not in card.plain, PATIENCE)
        return card.plain

    async def home(self):
        manager = self.users[0]
        await self.slack.open_home(manager.id)
        await until(lambda: self.slack.home(manager.id), PATIENCE)
        return "drawn"

    async def upkeep(self):
        client = create_client(create_engine(self.app.database))
        options = {"workflow_name": "work", "queue_name": "presses", "app_version": "1"}
        job = await client.enqueue_async(options, {"kind": "upkeep"})
        await job.get_result(polling_interval_sec=0.1)
        asked = sa.select(sa.func.count()).where(bookings.c.status == "pending", bookings.c.asked_on == NOW.date())
        return f"{await self.db.scalar(asked):,} put to approvers"


async def open_company(stack, count):
    enter = stack.enter_async_context
    folder = Path(stack.enter_context(TemporaryDirectory()))
    users = employees(count)
    app = await enter(App(settings_for(None, data_dir=folder)).opened())
    for importer, rows in (
        (import_people, roster(users)),
        (import_leave, leave(users, range(0, 48, 2))),
        (import_leave, leave(users[::5], [48], "pending")),
    ):
        at = app.workplace()
        async with at.transaction():
            await importer(at, sheet_in("rows.csv", as_csv(rows)))
    slack = await enter(Slack([HR, *users]))
    slack.scopes.add("files:read")
    model = await enter(ModelServer())
    model.default = lambda request: request["messages"][-1]["content"].rpartition("plan: ")[2]
    server = Process(environment(folder, slack, None, model) | {"PYTHONPATH": str(ROOT)}, folder)
    await server.start()
    stack.push_async_callback(server.stop, kill=True)
    await slack.connected()
    return Company(users, app, slack, server)


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=20_000)
    parser.add_argument("--only", nargs="*", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    async with AsyncExitStack() as stack:
        company = await open_company(stack, options.people - 1)
        await company.plan("leave.balance()")
        print("| What | Seconds | Longest stall, ms | Peak MB so far | Outcome |\n|---|--:|--:|--:|---|")
        for name in options.only:
            await company.step(name)


if __name__ == "__main__":
    asyncio.run(main())
