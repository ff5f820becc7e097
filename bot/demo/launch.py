"""The demo: the real server against the stand-in Slack and a loopback mail server, on throwaway data."""

import re
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from bot import logs, settings
from bot.app import App
from bot.demo import example
from bot.demo.mailbox import Mailbox
from bot.demo.page import DemoPage, Persona
from bot.demo.standin import Message, Slack
from bot.runs.records import Record
from bot.runs.tables import runs
from bot.runs.workplaces import Workplaces
from bot.server import serving
from bot.web.listening import listen
from planner import Planner
from skills.core.people.tables import people

_FROM_THE_USER = {"openai_api_key", "openai_base_url", "model", "model_options", "prices", "planner", "budget", "now"}
_EVERYDAY = ["friday off pls", "who's out today?", "how many days do I have left?", "sick today"]
_FEATURED = {
    "Priya Raman": (
        "Manager",
        [
            example.MAIN_JOB,
            "team calendar",
            "my team's balances",
            "what is waiting for my approval?",
            "find a day next month when my whole team is in",
            "Every Friday at 4pm send me who's out next week",
            "run it now",
            "When someone in my team is sick, message me",
        ],
    ),
    "Liam O'Connor": (
        "In Priya's team",
        [
            "next friday off pls",
            *_EVERYDAY[1:],
            "how many days can I carry over?",
            "how long is parental leave?",
            "/deskhand book",
        ],
    ),
    "Helen Okafor": (
        "HR manager",
        [
            "everyone's balances",
            "who will lose days at year end?",
            "leave by team and type",
            "all waiting requests",
            "send me a spreadsheet of all leave taken this year",
            "book sam off next thursday",
            "show the audit trail",
            "explain Dana's balance",
        ],
    ),
    "Tom Whitlock": ("Admin", ["model spend this month", "when is the next public holiday?", *_EVERYDAY[:2]]),
}
_SAMPLES = {"Helen Okafor": ["new-starters.csv"]}
_OPTIONAL_SCOPES = {"channels:history", "channels:read", "files:read", "files:write"}


@dataclass(frozen=True)
class Demonstration:
    url: str
    slack: Slack
    mailbox: Mailbox


def standin_settings(slack: Slack, mailbox: Mailbox, data_dir: Path) -> dict[str, Any]:
    return {
        "slack_bot_token": slack.bot_token,
        "slack_app_token": slack.app_token,
        "slack_api_url": slack.api_url,
        "smtp_url": mailbox.url,
        "mail_from": "deskhand@example.com",
        "data_dir": data_dir,
        "port": 0,
    }


@asynccontextmanager
async def demonstration(port: int) -> AsyncIterator[Demonstration]:
    logs.configure("WARNING")
    async with AsyncExitStack() as stack:
        slack = await stack.enter_async_context(example.workspace())
        mailbox = await stack.enter_async_context(Mailbox())
        slack.scopes |= _OPTIONAL_SCOPES
        data_dir = Path(stack.enter_context(TemporaryDirectory(prefix="deskhand-demo-")))
        app = await stack.enter_async_context(App(_demo_settings(slack, mailbox, data_dir)).opened())
        await example.install(app.workplace())
        server = await stack.enter_async_context(serving(app))
        await server.jobs.upkeep.run()
        today = app.now()
        page = DemoPage(
            slack,
            mailbox,
            people=_personas(),
            runs=Inspector(app.planner, app.workplaces).latest_runs,
            today=f"{today:%A} {today.day} {today:%B %Y}",
            model=app.settings.model,
        )
        try:
            port = await listen(stack, page.site(), "127.0.0.1", port, "--port")
        except settings.BadSetting:
            port = await listen(stack, page.site(), "127.0.0.1", 0, "--port")
        yield Demonstration(f"http://127.0.0.1:{port}", slack, mailbox)


def _demo_settings(slack: Slack, mailbox: Mailbox, data_dir: Path) -> settings.Settings:
    # Calendar links name the server's port, so it is chosen before the skills are built.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    own = standin_settings(slack, mailbox, data_dir) | {"port": port, "public_url": f"http://127.0.0.1:{port}"}
    own |= {"policy_file": example.POLICY, "handbook": example.HANDBOOK}
    chosen = settings.load(only=_FROM_THE_USER, **own)
    # Options that name the user's own skills would be errors here, where those are not loaded.
    options = chosen.planner.but(included_functions=(), excluded_functions=(), excluded_skills=())
    return chosen.model_copy(update={"planner": options})


async def walk_through(demo: Demonstration) -> AsyncIterator[str]:
    """Has Priya do the main job, and gives each thing that happens as a paragraph."""
    slack = demo.slack
    priya = _personas()[0].user_id
    yield f"Priya: {example.MAIN_JOB}"
    asked = await slack.say(priya, example.MAIN_JOB)
    card = await slack.seen(priya, "model call", after=asked, timeout=120)
    yield _quote_bot(card)
    if "Confirm" in card.buttons:
        yield "Priya presses Confirm."
        await slack.click(priya, card, "Confirm")
        await slack.until(lambda: not card.buttons and "Working on it" not in card.plain, timeout=60)
        yield _quote_bot(card)
    for mail in demo.mailbox.mails:
        headers = [f"{name}: {mail.message[name]}" for name in ("From", "To", "Reply-To", "Subject")]
        yield "\n".join(["In the mailbox:", *headers, "", *mail.message.get_content().splitlines()])


def _quote_bot(message: Message) -> str:
    without_bold = re.sub(r"^[*](.*)[*]", r"\1", message.plain)
    return f"Deskhand: {without_bold}"


def _personas() -> list[Persona]:
    """Everyone on the example roster, with the featured people first."""
    roster = {row["name"]: row for row in example.rows("roster")}
    featured = [
        Persona(roster[name]["slack_id"], title, goals, _SAMPLES.get(name, []))
        for name, (title, goals) in _FEATURED.items()
    ]
    others = [Persona(row["slack_id"], row["team"], _EVERYDAY) for name, row in roster.items() if name not in _FEATURED]
    return featured + others


@dataclass(frozen=True)
class Inspector:
    """What the demo's page shows of each run."""

    planner: Planner
    workplaces: Workplaces
    _offers: dict[str, list[str]] = field(default_factory=dict)

    async def latest_runs(self) -> list[dict[str, Any]]:
        query = sa.select(runs, people.c.chat_id).join(people).order_by(runs.c.asked.desc()).limit(30)
        shown = []
        for row in await self.workplaces.database.session().all(query):
            record = Record.read(row)
            if record:
                run = record.run
                about = {"id": row.id, "user": row.chat_id, "plan": run.plan, "cost": str(run.usage)}
                about["offered"] = await self._offered(record)
                shown.append(about | run.model_dump(include={"goal", "planned_by", "outcome"}))
        return shown

    async def _offered(self, record: Record) -> list[str]:
        """The functions offered to the model. If the phrasebook planned, those that would have been."""
        if record.run.planned_by != "phrasebook":
            return record.run.offered
        if record.id not in self._offers:
            found = await self.workplaces.roster().by_id([record.person_id])
            at = await self.workplaces.for_run(found[record.person_id], None)
            self._offers[record.id] = [offer.function.name for offer in await self.planner.offer(record.run.goal, at)]
        return self._offers[record.id]
