"""Every setting, with its default."""

from datetime import time
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot import locales
from bot.settings.errors import BadSetting, reading_file
from bot.settings.kinds import (
    AppToken,
    BaseUrl,
    BotToken,
    ChannelId,
    DatabaseUrl,
    Decoded,
    Domain,
    Folder,
    LogLevel,
    LoopbackUrl,
    Moment,
    Port,
    RedisUrl,
    SmtpUrl,
    TenantId,
    TokenUrl,
    WebUrl,
)
from bot.settings.variables import all_variables, secret_variables
from planner import Options
from planner.models.prices import Price
from skills.core.policy.file import PolicyFile
from skills.core.policy.reading import BadPolicyFile, read_policy_file
from skills.core.policy.values import Timezone
from skills.handbook.passages import files_in
from skills.mcp import McpServer
from skills.mcp.file import read_servers, with_variables
from skills.messaging.oauth import ClientCredentials
from skills.messaging.smtp import Mail
from skills.openapi import OpenApiService
from skills.outside.placeholders import Placeholders
from skills.outside.secrets import secrets_in

SLACK_API = "https://slack.com/api/"


def with_our_names(given: dict[str, Any]) -> dict[str, Any]:
    """Other programs call the table of MCP servers `mcpServers`."""
    return {"mcp_servers" if name == "mcpServers" else name: value for name, value in given.items()}


def _readable_handbook(folder: Path) -> Path:
    files_in(folder.expanduser())
    return folder.expanduser()


def _mcp_entry(written: Any) -> Any:
    return with_variables(written, all_variables()) if isinstance(written, dict) else written


def _openapi_entry(written: Any) -> Any:
    if not isinstance(written, dict):
        return written
    placeholders = Placeholders(all_variables())
    return placeholders.fill(written) | {"hidden_values": placeholders.used}


def _unprefixed(name: str) -> Any:
    """A setting that goes by its usual name, with no prefix."""
    return Field(None, validation_alias=AliasChoices(name.lower()))


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PlannerSettings(Options):
    included_functions: Decoded[tuple[str, ...]] = ()
    excluded_functions: Decoded[tuple[str, ...]] = ()
    excluded_skills: Decoded[tuple[str, ...]] = ()


class Budgets(_Strict):
    """In US dollars, and in tokens for a model whose price is unknown."""

    request_usd: Decimal = Field(Decimal(1), ge=0)
    request_tokens: int = Field(150_000, ge=0)
    person_day_usd: Decimal = Field(Decimal(5), ge=0)
    person_day_tokens: int = Field(1_000_000, ge=0)
    workspace_month_usd: Decimal = Field(Decimal(200), ge=0)
    workspace_month_tokens: int = Field(50_000_000, ge=0)
    messages_per_minute: int = Field(60, ge=1)


def _shipped_language(code: str) -> str:
    if code not in locales.codes():
        raise ValueError(f"write one of {', '.join(locales.codes())}")
    return code


class MorningPost(_Strict):
    channel: ChannelId
    at: time = time(8, 30)
    timezone: Timezone
    team: str | None = None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DESKHAND_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        enable_decoding=False,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        extra="ignore",
        protected_namespaces=(),
    )

    openai_api_key: SecretStr | None = _unprefixed("OPENAI_API_KEY")
    openai_base_url: WebUrl | None = _unprefixed("OPENAI_BASE_URL")
    model: str | None = None
    model_options: Decoded[dict[str, Any]] = {}
    prices: Decoded[dict[str, Price | str]] = {}
    embeddings: Literal["local", "openai", "none"] = "local"
    embedding_model: str | None = None
    embedding_store: Literal["disk", "volatile"] = "disk"
    planner: PlannerSettings = PlannerSettings()
    budget: Budgets = Budgets()

    slack_bot_token: BotToken | None = _unprefixed("SLACK_BOT_TOKEN")
    slack_app_token: AppToken | None = _unprefixed("SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = _unprefixed("SLACK_SIGNING_SECRET")
    slack_api_url: BaseUrl = SLACK_API
    teams_app_id: str | None = _unprefixed("TEAMS_APP_ID")
    teams_app_secret: SecretStr | None = _unprefixed("TEAMS_APP_SECRET")
    teams_tenant_id: TenantId | None = _unprefixed("TEAMS_TENANT_ID")
    teams_standin_url: LoopbackUrl | None = None
    language: Annotated[str, AfterValidator(_shipped_language)] = "en"
    morning_posts: Decoded[list[MorningPost]] = []

    data_dir: Folder = Path("~/.local/share/deskhand")
    database_url: DatabaseUrl | None = None
    redis_url: RedisUrl | None = None
    host: str = "127.0.0.1"
    port: Port = 3000
    public_url: WebUrl | None = None
    keep_text_days: int = Field(30, ge=2)
    history_minutes: int = Field(120, ge=1)
    now: Moment | None = None

    smtp_url: SmtpUrl | None = None
    smtp_starttls: bool | None = None
    smtp_oauth_tenant_id: TenantId | None = None
    smtp_oauth_client_id: str | None = None
    smtp_oauth_client_secret: SecretStr | None = None
    smtp_oauth_token_url: TokenUrl | None = None
    smtp_oauth_scope: str = "https://outlook.office365.com/.default"
    mail_from: str = ""
    mail_outside_domains: Decoded[list[Domain]] = []

    policy_file: Path | None = None
    handbook: Annotated[Path, AfterValidator(_readable_handbook)] | None = None
    scim_token: SecretStr | None = None
    modules: Decoded[list[str]] = []
    prompt_skills: Decoded[list[Path]] = []
    mcp_file: Path | None = None
    mcp_servers: Decoded[dict[str, Annotated[McpServer, BeforeValidator(_mcp_entry)]]] = {}
    openapi: Decoded[dict[str, Annotated[OpenApiService, BeforeValidator(_openapi_entry)]]] = {}
    skill_settings: Decoded[dict[str, dict[str, Any]]] = Field({}, repr=False)
    web_allowed_hosts: Decoded[list[str]] = []

    log_level: LogLevel = "INFO"
    metrics_port: Port | None = None
    otel_exporter_otlp_endpoint: WebUrl | None = _unprefixed("OTEL_EXPORTER_OTLP_ENDPOINT")

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], *_: Any, **sources: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """`Settings(...)` takes only what it is given. `load` reads the environment and the files."""
        return (sources["init_settings"],)

    @model_validator(mode="before")
    @classmethod
    def _as_other_programs_name_it(cls, given: dict[str, Any]) -> dict[str, Any]:
        return with_our_names(given)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.model or self.embeddings == "openai") and not (self.openai_api_key or self.openai_base_url):
            raise BadSetting("OPENAI_API_KEY: a model is named, so set its key, or OPENAI_BASE_URL for a local server.")
        if self.metrics_port and self.metrics_port == self.port:
            raise BadSetting("DESKHAND_METRICS_PORT: it is the same as DESKHAND_PORT. Choose another.")
        if self.smtp_url:
            self._check_mail(self.smtp_url.get_secret_value())
        return self

    def _check_mail(self, url: str) -> None:
        mail = self.mail()
        if "@" not in mail.address:
            raise BadSetting("DESKHAND_MAIL_FROM: email needs an address to come from, such as deskhand@example.com.")
        if mail.oauth and urlsplit(url).password:
            raise BadSetting("DESKHAND_SMTP_URL: OAuth is set up, so take the password out of it.")
        if mail.username and self.smtp_starttls is False and not url.startswith("smtps"):
            raise BadSetting(
                "DESKHAND_SMTP_STARTTLS: a login never goes without TLS. Unset it, or use a relay that needs no login."
            )

    @property
    def chats(self) -> list[str]:
        """Those for which anything is set, rightly or not."""
        given = {
            "slack": self.slack_bot_token or self.slack_app_token or self.slack_signing_secret,
            "teams": self.teams_app_id or self.teams_app_secret or self.teams_tenant_id,
        }
        return [name for name, is_set in given.items() if is_set]

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.data_dir.resolve() / 'deskhand.db'}"

    def mail(self) -> Mail:
        if not self.smtp_url:
            return Mail(None, self.mail_from, self.mail_outside_domains)
        url = self.smtp_url.get_secret_value()
        return Mail(
            url, self.mail_from, self.mail_outside_domains, oauth=self._smtp_oauth(), starttls=self.smtp_starttls
        )

    def _smtp_oauth(self) -> ClientCredentials | None:
        token_url = self.smtp_oauth_token_url
        if self.smtp_oauth_tenant_id and not token_url:
            token_url = f"https://login.microsoftonline.com/{self.smtp_oauth_tenant_id}/oauth2/v2.0/token"
        client_id = self.smtp_oauth_client_id
        secret = self.smtp_oauth_client_secret
        if token_url and client_id and secret:
            return ClientCredentials(token_url, client_id, secret.get_secret_value(), self.smtp_oauth_scope)
        if token_url or client_id or secret:
            parts = {"TENANT_ID": token_url, "CLIENT_ID": client_id, "CLIENT_SECRET": secret}
            missing = next(name for name, value in parts.items() if not value)
            raise BadSetting(
                f"DESKHAND_SMTP_OAUTH_{missing}: set it too. "
                "OAuth needs the tenant's id (or a token URL), the client's id and its secret."
            )
        return None

    def policy(self) -> PolicyFile | None:
        try:
            return read_policy_file(self.policy_file.expanduser()) if self.policy_file else None
        except BadPolicyFile as error:
            raise BadSetting(f"DESKHAND_POLICY_FILE: {error}") from None

    def servers(self) -> dict[str, McpServer]:
        if not self.mcp_file:
            return self.mcp_servers
        with reading_file("DESKHAND_MCP_FILE", self.mcp_file):
            return read_servers(self.mcp_file.expanduser(), all_variables()) | self.mcp_servers

    def secrets(self) -> list[str]:
        """All that is to be kept out of an error which is shown in full."""
        return [*secrets_in(self), *secret_variables()]


TOML_KEYS = frozenset({*Settings.model_fields, "mcpServers"})
