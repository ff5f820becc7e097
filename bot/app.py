"""The one place where the parts are wired together. Each is built when it is first needed."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from functools import cached_property, partial

from bot import extensions, models, tracebacks
from bot.automations.morning import MorningPosts
from bot.automations.outcomes import note_outcome
from bot.automations.running import AutomationRuns
from bot.automations.skill import automations_skill
from bot.ledger.meter import Ledger, LedgerMeter
from bot.ledger.skill import ledger_skill
from bot.locales import Languages
from bot.migrations import migrate
from bot.runs.claims import Claims
from bot.runs.clock import Clock
from bot.runs.context import RunContext
from bot.runs.conversation import Conversations
from bot.runs.desk import Desk
from bot.runs.outbox import Outbox
from bot.runs.policies import CurrentPolicies
from bot.runs.runner import Runner
from bot.runs.shapes import StoredShapes
from bot.runs.workplaces import Workplaces
from bot.settings import BadSetting, Settings
from bot.startup import folder
from bot.startup.database import explained
from bot.surfaces.channels import ChatChannels
from bot.surfaces.surface import Chat
from bot.surfaces.teams.settings import TEAMS, teams_settings
from bot.telemetry import Telemetry
from planner import Hooks, OpenAIModel, Planner, Skill
from planner.models.completion import Model
from planner.search import DEFAULT_MODEL, Embedder, LocalEmbedder, Memory, OpenAIEmbedder
from skills import Person
from skills.builtin import built_in
from skills.core.storage.database import Database
from skills.handbook import ANSWER, Handbook, handbook_skill
from skills.leave.calendars.invitations import Inviter
from skills.mcp import Servers


class App:
    def __init__(self, settings: Settings, languages: Languages | None = None) -> None:
        self.settings = settings
        self.languages = languages or Languages.for_company(settings.language)
        self.clock = Clock(settings)
        self.database = Database(settings.database)
        self.outbox = Outbox(self.database)
        self.telemetry = Telemetry(settings)
        self.ledger = Ledger(self.database, self.clock, models.prices(settings), settings.budget, self.telemetry)
        redis = settings.redis_url.get_secret_value() if settings.redis_url else None
        self.conversations = Conversations(redis, settings.history_minutes)
        self.mail = settings.mail()
        self.channels = ChatChannels(lambda: self.chats)
        self.workplaces = Workplaces(
            self.database,
            self.outbox,
            self.clock,
            CurrentPolicies(settings.policy()),
            followers=[Inviter(self.mail.address)] if self.mail.url else [],
            make_meter=partial(LedgerMeter, self.ledger),
            get_servers=lambda: self.servers,
            get_skill_tables=lambda: self._extensions.tables,
            chats=settings.chats,
            language_of=self.languages.of,
        )

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["App"]:
        """Sets the database up if there is none, and loads the policies."""
        try:
            if not self.settings.database_url:
                self.make_data_dir()
            with explained(self.database):
                await migrate(self.database)
                await self.workplaces.current.load(self.database.session(), self.now())
            yield self
        finally:
            await self.close()

    async def close(self) -> None:
        if isinstance(self.model, OpenAIModel):
            await self.model.close()
        await self.conversations.close()
        await self.database.close()
        self.telemetry.close()

    def make_data_dir(self) -> None:
        with folder.explained(self.settings.data_dir):
            self.settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)

    @asynccontextmanager
    async def planning(self, only_reading: bool = False) -> AsyncIterator[Planner]:
        """The planner. MCP servers join it as they connect, and a request waits only for those that it may need."""
        planner = self.planner
        if not only_reading:
            await self.workplaces.current.save(self.workplace())
        async with self.servers:
            yield planner

    def now(self) -> datetime:
        return self.clock.now()

    def workplace(self, caller: Person | None = None) -> RunContext:
        """With no caller, the operator's."""
        return self.workplaces.of(caller) if caller else self.workplaces.of_operator()

    @cached_property
    def desk(self) -> Desk:
        claims = Claims(self.outbox, self.clock)
        runner = Runner(
            self.planner,
            self.workplaces,
            self.outbox,
            claims,
            self.conversations,
            self.languages,
            self.telemetry,
            note_outcome,
        )
        most_messages = self.settings.budget.messages_per_minute
        return Desk(self.database, self.outbox, self.planner, runner, claims, self.conversations, most_messages)

    @cached_property
    def chats(self) -> Sequence[Chat]:
        """Raises `BadSetting` unless one is set up. Their libraries are slow to load, so a terminal does without."""
        chats: list[Chat] = []
        if self.settings.chats != [TEAMS]:
            from bot.surfaces.slack.surface import SlackChat

            chats.append(SlackChat(self.settings, self.workplaces))
        if TEAMS in self.settings.chats:
            teams = teams_settings(self.settings)
            from bot.surfaces.teams.surface import TeamsChat

            chats.append(TeamsChat(teams, self.workplaces))
        return chats

    @cached_property
    def automations(self) -> AutomationRuns:
        morning_posts = MorningPosts(self.planner, self.workplaces, self.outbox, self.channels)
        return AutomationRuns(self.desk.runner, self.workplaces, morning_posts)

    @cached_property
    def _extensions(self) -> extensions.Extensions:
        return extensions.load(self.settings)

    @cached_property
    def _skills(self) -> list[Skill]:
        """All but those of MCP servers."""
        own = built_in(self.mail, self.settings.public_url, self.settings.web_allowed_hosts, self.channels)
        own += [ledger_skill(), automations_skill()]
        if self.settings.handbook:
            own.append(handbook_skill(Handbook(self.settings.handbook, self.memory)))
        skills = list(dict.fromkeys([*own, *self._extensions.skills]))
        return [*skills, *extensions.load_services(self.settings, {skill.name for skill in skills})]

    @cached_property
    def servers(self) -> Servers:
        config = self.settings.servers()
        tracebacks.hide(secret for server in config.values() for secret in server.secrets)
        return Servers(config, {skill.name for skill in self._skills})

    @cached_property
    def planner(self) -> Planner:
        skills = self._skills
        hooks = Hooks([self.telemetry.hooks, *self._extensions.hooks])
        # The phrasebook reads every message, so it never uses a provider's embeddings.
        local = self._memory(LocalEmbedder()) if self.settings.embeddings == "openai" else None
        options = self.settings.planner
        if self.settings.handbook:  # Search cannot know what the handbook covers.
            options = options.but(included_functions=(*options.included_functions, ANSWER))
        try:
            return Planner(
                [*skills, *self.servers.skills],
                self.model,
                options,
                hooks,
                self.memory,
                local,
                shapes=StoredShapes(self.database),
            )
        except ValueError as error:
            option, found, problem = str(error).partition(": ")
            raise BadSetting(f"DESKHAND_PLANNER__{option.upper()}: {problem}" if found else str(error)) from None

    @cached_property
    def model(self) -> Model | None:
        return models.chat_model(self.settings)

    @cached_property
    def memory(self) -> Memory:
        kind = self.settings.embeddings
        name = self.settings.embedding_model
        if kind == "openai":
            client = models.client(self.settings)
            return self._memory(OpenAIEmbedder(client, name or "text-embedding-3-small", self.ledger.charge_embedding))
        return self._memory(LocalEmbedder(name or DEFAULT_MODEL) if kind == "local" else None)

    def _memory(self, embedder: Embedder | None) -> Memory:
        if not embedder or self.settings.embedding_store != "disk":
            return Memory(embedder)
        self.make_data_dir()
        return Memory(embedder, self.settings.data_dir / "embeddings.db")
