"""Times each feature through Slack, Teams, the command line and the library, on a small and a large company.

    python -m benchmarks.latency [--large] [--catalog FUNCTIONS.jsonl] [--database URL]

Slack is the stand-in, over Socket Mode, in front of a real `deskhand serve`. The scripted model answers at once, so
the times are Deskhand's own. `--large` adds people up to 5,000 and 200,000 bookings; `--catalog` adds functions.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.demo import example
from bot.demo.mailbox import Mailbox
from skills.files import Sheet, import_leave, import_people
from tests.support.company import MAIN_PLAN, ModelServer, Office, email, user
from tests.support.processes import Process, environment
from tests.support.teams import Teams

REPEATS = 40
CATALOG = """
import json
from planner import Function, Skill

async def call(arguments, context):
    return "ok"

rows = map(json.loads, open({path!r}, encoding="utf-8"))
extra = Skill("extra")
for row in rows:
    extra.add(Function.from_schema("extra." + row["name"], row["description"], "query", call, row["parameters"]))
"""


def report(name, seconds):
    ms = sorted(1000 * sample for sample in seconds)
    print(f"| {name} | {statistics.median(ms):,.0f} | {ms[round(0.95 * (len(ms) - 1))]:,.0f} |", flush=True)


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def weekday(number):
    return date(2027, 9, 6) + timedelta(weeks=number // 5, days=number % 5)


def address_of(number):
    return f"p{number}@example.com"


def made_up_names(chance, count):
    return ["".join(chance.choices("bdfgklmnprstvaeiou", k=7)).title() for _ in range(count)]


def manager_of(number):
    """Person 0 leads the next 500. The rest are in teams of ten, each led by its first. Leaders report to Margaret."""
    if number == 0:
        return email("Margaret")
    if number <= 500:
        return address_of(0)
    leader = number - (number - 1) % 10
    return email("Margaret") if number == leader else address_of(leader)


def made_up_people(chance):
    first_names = made_up_names(chance, 600)
    last_names = made_up_names(chance, 2500)
    return [
        {
            "name": f"{chance.choice(first_names)} {chance.choice(last_names)}",
            "email": address_of(number),
            "manager_email": manager_of(number),
            "team": "Operations" if number <= 500 else f"Team {(number - 1) // 10}",
            "region": chance.choice(["GB-ENG", "US-NY", "DE-BY"]),
            "annual_allowance": "35",
        }
        for number in range(4975)
    ]


def made_up_leave(chance, people):
    """About forty bookings each, over four years."""
    mondays = [date(2024, 1, 8) + timedelta(weeks=week) for week in range(186)]
    return [
        {
            "email": person["email"],
            "type": "annual",
            "start": str(monday + timedelta(1)),
            "end": str(monday + timedelta(2)),
            "status": "approved",
        }
        for number, person in enumerate(people)
        for monday in chance.sample(mondays, 41 if number < 1000 else 40)
    ]


async def enlarge_company(office):
    async def import_rows(importer, rows):
        at = office.app.workplace()
        async with at.transaction():
            await importer(at, Sheet.of(rows))

    chance = random.Random(1)
    people = made_up_people(chance)
    leave = made_up_leave(chance, people)
    report(f"Library: import {len(people):,} people", [await timed(import_rows(import_people, people))])
    report(f"Library: import {len(leave):,} bookings", [await timed(import_rows(import_leave, leave))])


async def time_library(office):
    priya = await office.person("Priya")
    calls = {
        "balance": ("leave.balance", {}),
        "a team's who's-out": ("leave.who_is_out", {"when": "next week", "people": "my team"}),
        "the company's who's-out": ("leave.who_is_out", {}),
        "pending": ("leave.pending", {}),
    }
    for name, (function, arguments) in calls.items():
        seconds = []
        for _ in range(REPEATS):
            at = office.app.workplace(priya)
            seconds.append(await timed(office.app.planner.call(function, arguments, at)))
        report(f"Library: {name}", seconds)


async def time_large_team(office):
    card_seconds = []
    confirm_seconds = []
    for number in range(3):
        plan = f"leave.request(people.team('{address_of(0)}'), '{weekday(number + 1)}')"
        started = time.perf_counter()
        card = await office.run("Helen", plan, yes=False)
        card_seconds.append(time.perf_counter() - started)
        confirm_seconds.append(await timed(office.confirm("Helen", card)))
    report(f"Library: card for a team of 500 ({len(card.reply):,} characters)", card_seconds)
    report("Library: confirm it", confirm_seconds)


class ChatTimer:
    """Acts in a chat as the example company's people, and keeps the seconds of each step by its name."""

    def __init__(self, chat, model, pause):
        self.chat = chat
        self.pause = pause
        self.model = model
        self.seconds = defaultdict(list)

    async def time_own_leave(self, day, decision):
        await self._say("balance", "Liam", "how many days do I have left?", "days left")
        await self._say("who's out", "Liam", f"who on my team is out on {day}?", "0 model calls")
        card = await self._say("request to card", "Tom", f"{day} off please", "Here is what")
        await self._confirm("Confirm to receipt", "Tom", card)
        notices = await self.chat.until(
            lambda: [last for last in self._latest("Helen", 1) if "Approve" in last.buttons]
        )
        deciding = self.chat.click(user("Helen"), notices[0], decision)
        await self._time("Approve to notice", deciding, "Tom", "Helen Okafor ")

    async def time_team_leave(self, day):
        self.model.replies = [MAIN_PLAN.replace("next Monday", day) + "\nleave.balance()"]
        goal = f"Unless you see a problem, give my people {day} off and brief HR by mail"
        card = await self._say("team leave and email to card, by model", "Priya", goal, "1 model call")
        await self._confirm("its Confirm to receipt, with the email", "Priya", card)
        self.model.replies = [f"leave.cancel({day!r}, people.team())"]
        card = await self._say("team cancellation to card, by model", "Priya", "actually, I regret that", "cancelled")
        await self._confirm("its Confirm to receipt", "Priya", card)

    async def time_automation(self):
        card = await self._say("automation to card", "Liam", "every Friday at 4pm send me my balance", "Here is what")
        await self.chat.click(user("Liam"), card, "Cancel")

    async def time_home(self):
        def drawn():
            view = self.chat.home(user("Tom"))
            return view and getattr(view, "hash", view)

        before = drawn()
        await asyncio.sleep(self.pause)
        started = time.perf_counter()
        await self.chat.open_home(user("Tom"))
        await self.chat.until(lambda: drawn() != before)
        self.seconds["an admin's Home"].append(time.perf_counter() - started)

    async def _say(self, step, who, text, expected):
        return await self._time(step, self.chat.say(user(who), text), who, expected)

    async def _confirm(self, step, who, card):
        await self._time(step, self.chat.click(user(who), card, "Confirm"), who, "Done.")

    async def _time(self, step, act, reader, expected):
        """Times from the act until the reader has a new message with the expected text, and gives that message."""

        def matching():
            from_bot = [message for message in self._latest(reader, 3) if message.user != user(reader)]
            return [message for message in from_bot if expected in message.plain]

        earlier = matching()
        await asyncio.sleep(self.pause)
        started = time.perf_counter()
        await act
        new = await self.chat.until(lambda: [message for message in matching() if message not in earlier], timeout=60)
        self.seconds[step].append(time.perf_counter() - started)
        return new[0]

    def _latest(self, who, count):
        return self.chat.messages(user(who))[-count:]


async def time_chat(name, timer, days):
    for number in days:
        day = f"{weekday(number):%d %B}"
        await timer.time_own_leave(day, "Reject" if number % 2 else "Approve")
        await timer.time_team_leave(day)
        await timer.time_automation()
        await timer.time_home()
    for step, seconds in timer.seconds.items():
        report(f"{name}: {step}", seconds[1:])  # the first round warms the server up


async def time_teams(variables, folder, users, model):
    """With longer pauses, to keep inside Teams's limit for one conversation."""
    async with Teams(users) as teams, Process(variables | teams.variables, folder) as server:
        teams.endpoints = [f"http://127.0.0.1:{server.port}/teams/messages"]
        for name in ("Helen", "Priya", "Tom", "Liam"):
            await teams.say(user(name), "hello")
        await time_chat("Teams", ChatTimer(teams, model, pause=0.35), range(11, 17))


async def time_commands(variables, folder, model):
    async def run(*arguments):
        command = [Path(sys.executable).with_name("deskhand"), *arguments]
        process = await asyncio.create_subprocess_exec(
            *command, env=variables, cwd=folder, stdout=asyncio.subprocess.DEVNULL
        )
        assert await process.wait() == 0

    model.default = "leave.who_is_out()"
    commands = {
        "--help": ["--help"],
        "ask, by phrasebook": ["ask", "--as", email("Liam"), "who's out?"],
        "ask, by model": ["ask", "--as", email("Liam"), "unless it is secret, name today's absentees"],
        "usage": ["usage"],
        "export leave": ["export", "leave"],
    }
    for name, arguments in commands.items():
        await run(*arguments)
        report(f"Command line: {name}", [await timed(run(*arguments)) for _ in range(5)])


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--catalog", type=Path)
    parser.add_argument("--database", help="an empty PostgreSQL database")
    parser.add_argument("--only", nargs="*", default=["library", "slack", "teams", "commands"])
    return parser.parse_args()


async def main():
    options = parse_options()
    print("| What | Median, ms | p95, ms |\n|---|---|---|")
    with TemporaryDirectory() as name:
        async with Mailbox() as mailbox, ModelServer() as model, example.workspace() as slack:
            folder = Path(name)
            async with Office.opened(folder, mailbox, database_url=options.database) as office:
                if options.large:
                    await enlarge_company(office)
                if "library" in options.only:
                    await time_library(office)
                    if options.large:
                        await time_large_team(office)
            settings = {"database_url": options.database, "embeddings": "local", "planner__phrasebook": "true"}
            if options.catalog:
                (folder / "catalog.py").write_text(CATALOG.format(path=os.fspath(options.catalog.resolve())))
                settings["modules"] = "catalog"
            variables = environment(folder, slack, mailbox, model, budget__messages_per_minute=1000, **settings)
            if "slack" in options.only:
                async with Process(variables, folder) as server:
                    await slack.connected()
                    await time_chat("Slack", ChatTimer(slack, model, pause=0.1), range(11))
                    print(f"| Server: memory now and at its peak, MB | {server.memory()} | {server.memory('VmHWM')} |")
            if "teams" in options.only:
                await time_teams(variables, folder, slack.users.values(), model)
            if "commands" in options.only:
                await time_commands(variables, folder, model)


if __name__ == "__main__":
    asyncio.run(main())
