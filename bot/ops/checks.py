"""The doctor's checks. None prints a setting's value, sends a message, or contacts a service that is not set up."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import aiohttp
import sqlalchemy as sa

from bot import migrations, server
from bot.app import App
from bot.ledger.meter import LedgerMeter
from bot.runs.tables import outbox
from bot.settings import Settings
from bot.slack.client import Api, Declined, Json, web_client
from bot.slack.directory import address, is_colleague
from planner import Ask, Failure, OpenAIModel, Refuse
from planner.search import LocalEmbedder, OpenAIEmbedder
from planner.text import count, listing
from planner.usage import Meter, Tokens
from skills.database import Session
from skills.mcp import Servers
from skills.people import lookup
from skills.people.roster import Roster
from skills.people.tables import people
from skills.workplace import OPERATOR

SCOPES = ("app_mentions:read", "chat:write", "commands", "im:history", "im:write", "users:read", "users:read.email")
_STUCK_SECONDS = 300
_SLACK = ("slack_bot_token", "slack_api_url")
_OPENAI = ("openai_api_key", "openai_base_url")
_REINSTALL = "under OAuth & Permissions in the Slack app's settings, and reinstall the app."
_REACH_SLACK = "Check the network, any proxy, and DESKHAND_SLACK_API_URL."
_REACH_DATABASE = (
    "Check DESKHAND_DATABASE_URL (or DESKHAND_DATA_DIR for SQLite): that the database exists and is running, "
    "and that this user may log in and write to it."
)


class Finding(NamedTuple):
    level: Literal["ok", "note", "skip", "fail"]
    text: str


Findings = AsyncIterator[Finding]


class Unchecked(Exception):
    """A check needs this, which another check has found wanting."""


@dataclass
class Patient:
    app: App
    settings: Settings
    http: aiohttp.ClientSession
    timeout: float
    results: dict[str, asyncio.Task[list[Finding]]] = field(default_factory=dict)
    migrated: bool = False
    signed_in: tuple[Api, Json] | None = None

    @property
    def db(self) -> Session:
        if not self.migrated:
            raise Unchecked("the database")
        return self.app.database.session()

    @property
    def slack(self) -> tuple[Api, Json]:
        if not self.signed_in:
            raise Unchecked("Slack")
        return self.signed_in

    @property
    def meter(self) -> Meter:
        """The ledger's, if there is a database to keep it in."""
        app = self.app
        return (
            LedgerMeter(app.ledger, f"doctor:{time.time()}", OPERATOR, app.now())
            if self.migrated
            else Meter(app.ledger.prices)
        )

    async def close(self) -> None:
        if isinstance(self.app.model, OpenAIModel):
            await self.app.model.close()
        await self.app.conversations.close()
        await self.app.database.close()
        self.app.telemetry.close()


class Check(NamedTuple):
    name: str
    run: Callable[[Patient], Findings]
    remedy: str
    """For a timeout or an error that the check does not explain."""
    settings: tuple[str, ...] = ()
    """It is skipped if one of these is wrong, as the default would lead somewhere else."""
    after: tuple[str, ...] = ()


async def _database(patient: Patient) -> Findings:
    database, latest = patient.app.database, migrations.REVISIONS[-1]
    kind = f"SQLite at {database.engine.url.database}" if database.is_sqlite else "PostgreSQL"
    async with database.connect() as connection:
        revision = await connection.run_sync(migrations.revision)
    if revision not in (None, latest):
        yield Finding("note", f"{kind} has schema {revision}. Back it up; `deskhand serve` takes it to {latest}.")
        return
    await migrations.migrate(database)
    await database.session().run(outbox.delete().where(sa.false()))
    patient.migrated = True
    yield Finding("ok", f"{kind}, schema {latest}.")


async def _redis(patient: Patient) -> Findings:
    if not patient.settings.redis_url:
        yield Finding("note", "Embedded, which suits one server. Several replicas need DESKHAND_REDIS_URL.")
        return
    await patient.app.conversations.redis.set("deskhand:doctor", 1, ex=1)
    yield Finding("ok", "It answers, and can be written to.")


async def _bot_token(patient: Patient) -> Findings:
    api = Api(web_client(patient.settings, patient.http))
    try:
        me = await api.call("auth.test")
    except Declined as declined:
        yield Finding("fail", f"SLACK_BOT_TOKEN: Slack answered {declined}. Copy it again from OAuth & Permissions.")
        return
    patient.signed_in = api, me
    yield Finding("ok", f"Signed in to {me.get('team') or me['team_id']}.")
    headers = {name.lower(): value for name, value in (await api.client.auth_test()).headers.items()}
    if "x-oauth-scopes" not in headers:
        yield Finding("note", "Slack did not list the token's scopes, so they are not checked.")
        return
    granted = set(headers["x-oauth-scopes"].replace(",", " ").split())
    if missing := [scope for scope in SCOPES if scope not in granted]:
        yield Finding("fail", f"Scopes are missing. Add {listing(missing)} {_REINSTALL}")
    else:
        yield Finding("ok", "It has every scope that it needs.")
    if "channels:history" not in granted:
        yield Finding("note", "Without channels:history, each reply in a channel's thread has to mention the bot.")


async def _transport(patient: Patient) -> Findings:
    settings = patient.settings
    if not settings.slack_bot_token:
        raise Unchecked("SLACK_BOT_TOKEN")
    server.check(settings)
    if not (token := settings.slack_app_token):
        yield Finding("ok", "HTTP on /slack/events. Only a request from Slack can prove the signing secret.")
        return
    try:
        await Api(web_client(settings, patient.http)).call("apps.connections.open", app_token=token.get_secret_value())
    except Declined as declined:
        yield Finding(
            "fail",
            f"SLACK_APP_TOKEN: Slack answered {declined}. Switch Socket Mode on, and make an app-level token "
            "with connections:write under Basic Information.",
        )
    else:
        yield Finding("ok", "Socket Mode.")


async def _morning_posts(patient: Patient) -> Findings:
    if not patient.settings.morning_posts:
        yield Finding("note", "None. DESKHAND_MORNING_POSTS names the channels.")
    for post in patient.settings.morning_posts:
        problem = None
        try:
            channel = (await patient.slack[0].call("conversations.info", channel=post.channel))["channel"]
            if channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"):
                problem = "It is shared with another company. Name another in DESKHAND_MORNING_POSTS."
            elif channel.get("is_archived"):
                problem = "It is archived. Name another in DESKHAND_MORNING_POSTS."
            elif channel.get("is_member") is False:
                problem = "The bot is not in it. Type /invite @Deskhand there."
            elif post.team and patient.migrated:
                await lookup.team(post.team, patient.app.workplace())
        except Declined as declined:
            problem = f"Slack answered {declined}. Check the channel's id, and invite the bot to it."
            if str(declined) == "missing_scope":
                problem = f"Add channels:read, or groups:read for a private channel, {_REINSTALL}"
        except (Ask, Refuse):
            problem = f"The roster has no one team called {post.team}. Mend it in DESKHAND_MORNING_POSTS."
        ready = f"at {post.at:%H:%M}, {post.timezone}."
        yield Finding("fail" if problem else "ok", f"{post.channel}: {problem or ready}")


async def _model(patient: Patient) -> Findings:
    if not (model := patient.app.model):
        yield Finding("note", "None, so only everyday requests are understood. Set DESKHAND_MODEL and OPENAI_API_KEY.")
        return
    meter = patient.meter
    meter.model = model
    try:
        await meter.complete("doctor", [{"role": "user", "content": "Say OK."}], 16)
    except Failure as failure:
        status = getattr(failure.__cause__, "status_code", None)
        remedy = {
            400: "Check DESKHAND_MODEL and DESKHAND_MODEL_OPTIONS.",
            401: "Check OPENAI_API_KEY.",
            403: "Check that OPENAI_API_KEY may use this model.",
            404: "Check DESKHAND_MODEL, and that OPENAI_BASE_URL ends in /v1.",
            429: "The account is out of quota, or busy. Check its billing.",
        }.get(status or 0, "Check OPENAI_BASE_URL, and that the provider is up.")
        yield Finding("fail", f"{model.name} did not answer ({status or type(failure.__cause__).__name__}). {remedy}")
    except Refuse as refusal:
        yield Finding("fail", f"{refusal} The limits are the DESKHAND_BUDGET__ settings.")
    else:
        yield Finding("ok", f"{model.name} answered: {meter.usage}.")
    if meter.prices.of(model.name, Tokens()) is None:
        yield Finding("note", "Its price is unknown, so budgets count tokens. Give it in DESKHAND_PRICES.")


async def _embeddings(patient: Patient) -> Findings:
    embedder = patient.app.memory.embedder
    if not embedder:
        yield Finding("note", "Off, so functions are found by keyword.")
        return
    if isinstance(embedder, OpenAIEmbedder) and not patient.migrated:
        raise Unchecked("the database")
    if isinstance(embedder, LocalEmbedder):
        await embedder.load()
    vectors = await embedder.embed(["a day off"])
    yield Finding("ok", f"{embedder.name}, {vectors.shape[1]} dimensions.")


async def _mail(patient: Patient) -> Findings:
    from aiosmtplib import SMTPAuthenticationError

    if not patient.settings.smtp_url:
        yield Finding("note", "Not set up, so it sends no email. Set DESKHAND_SMTP_URL and DESKHAND_MAIL_FROM.")
        return
    try:
        smtp = await patient.app.mail.connect()
    except SMTPAuthenticationError:
        yield Finding("fail", "The login was refused. Check DESKHAND_SMTP_URL, and percent-encode its password.")
        return
    try:
        await smtp.noop()
        await smtp.quit()
    finally:
        smtp.close()
    yield Finding("ok", "The mail server let the bot in. Nothing was sent.")


async def _mcp(patient: Patient) -> Findings:
    if not (config := patient.settings.servers()):
        yield Finding("note", "None. DESKHAND_MCP_FILE lists them.")
        return
    async with Servers(config) as servers:
        await servers.ready(0.75 * patient.timeout)
        status = servers.status
    for (name, problem), skill in zip(status.items(), servers.skills, strict=True):
        yield Finding("fail" if problem else "ok", f"{name}: {problem or count(len(skill.functions), 'tool') + '.'}")


async def _skills(patient: Patient) -> Findings:
    await asyncio.to_thread(lambda: patient.app.planner)
    yield Finding("ok", "Skills, hooks and the planner's options load.")


async def _policy(patient: Patient) -> Findings:
    allowance = f"{count(patient.settings.policy().allowance, 'day')} a year"
    if patient.settings.policy_file:
        yield Finding("ok", f"{allowance}.")
    else:
        yield Finding("note", f"The default, {allowance}. DESKHAND_POLICY_FILE names your own.")


async def _roster(patient: Patient) -> Findings:
    if not (everyone := await Roster(patient.db, patient.app.now()).where()):
        yield Finding("fail", "It is empty, so nobody can use the bot. Run `deskhand import people --help`.")
        return
    yield Finding("ok", f"Active people: {len(everyone):,}.")
    if not any(person.is_hr for person in everyone):
        yield Finding("fail", "Nobody is in HR. Run `deskhand import people` again with --hr EMAIL.")
    api, me = patient.slack
    try:
        members = [user async for user in api.pages("users.list", "members") if is_colleague(user, me)]
    except Declined:
        raise Unchecked("the scope users:read") from None
    if not any(map(address, members)):
        raise Unchecked("the scope users:read.email")
    known = {*map(address, members), *(user["id"] for user in members)}
    if absent := [person.email for person in everyone if known.isdisjoint((person.email, person.chat_id))]:
        yield Finding(
            "note",
            f"No full Slack account, so no messages, for {listing(absent, most=20)}. "
            "Invite them, or give the roster the address that their Slack profile has.",
        )


async def _outbox(patient: Patient) -> Findings:
    old = sa.select(sa.func.count()).where(outbox.c.due.is_not(None), outbox.c.created < time.time() - _STUCK_SECONDS)
    late = sa.or_(outbox.c.attempts > 1, outbox.c.due < time.time() - _STUCK_SECONDS)
    unlinked = sa.exists().where(people.c.id == outbox.c.person_id, people.c.chat_id.is_(None))
    if stuck := await patient.db.scalar(old.where(late, ~unlinked)):
        yield Finding(
            "fail",
            f"{count(stuck, 'message')} stuck for over {_STUCK_SECONDS // 60} minutes. "
            "Check that `deskhand serve` is running, and search its log for the word Slack.",
        )
    else:
        yield Finding("ok", "Nothing is stuck.")
    if waiting := await patient.db.scalar(old.where(unlinked)):
        yield Finding("note", f"{count(waiting, 'message')} waiting for people who have no Slack account yet.")


CHECKS = (
    Check("Database", _database, _REACH_DATABASE, ("database_url",)),
    Check("Redis", _redis, "Check DESKHAND_REDIS_URL and its password, and that Redis is running.", ("redis_url",)),
    Check("Slack", _bot_token, _REACH_SLACK, _SLACK),
    Check("Transport", _transport, _REACH_SLACK, (*_SLACK, "slack_app_token", "slack_signing_secret")),
    Check("Morning posts", _morning_posts, _REACH_SLACK, ("morning_posts",), ("Slack", "Database")),
    Check(
        "Model",
        _model,
        "Check OPENAI_BASE_URL and OPENAI_API_KEY, and that the provider is up.",
        (*_OPENAI, "model", "model_options", "prices"),
        ("Database",),
    ),
    Check(
        "Embeddings",
        _embeddings,
        "Check DESKHAND_EMBEDDING_MODEL, and that its provider can be reached: a local model is downloaded once. "
        "DESKHAND_EMBEDDINGS=none does without.",
        ("embeddings", "embedding_model", "openai_base_url"),
        ("Database",),
    ),
    Check(
        "Email",
        _mail,
        "Check the host and port in DESKHAND_SMTP_URL. A login needs STARTTLS (smtp://) or TLS (smtps://), "
        "with a certificate that this machine trusts.",
        ("smtp_url",),
    ),
    Check("MCP servers", _mcp, "Check each server's command or url.", ("mcp_file", "mcp_servers")),
    Check("Extensions", _skills, "Check DESKHAND_MODULES and DESKHAND_PROMPT_SKILLS.", ("modules", "prompt_skills")),
    Check("Policy", _policy, "Check DESKHAND_POLICY_FILE.", ("policy_file",)),
    Check("Roster", _roster, _REACH_SLACK, after=("Slack", "Database")),
    Check("Outbox", _outbox, _REACH_DATABASE, after=("Database",)),
)
