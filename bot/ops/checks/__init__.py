"""The doctor's checks. None prints a secret, sends a message, or contacts a service that is not set up."""

from bot.ops.checks import company, extensions, mail, models, openapi, serving, slack, storage, teams
from bot.ops.checks.context import Check
from bot.settings import Settings

_SLACK = ("slack_bot_token", "slack_api_url")
_OPENAI = ("openai_api_key", "openai_base_url")
_SMTP = tuple(name for name in Settings.model_fields if name.startswith("smtp_"))
_REACH_SLACK = "Check the network, any proxy, and DESKHAND_SLACK_API_URL."
_REACH_DATABASE = (
    "Check DESKHAND_DATABASE_URL (or DESKHAND_DATA_DIR for SQLite): that the database exists and is running, "
    "and that this user may log in and write to it."
)


CHECKS = (
    Check("Database", storage.check_database, _REACH_DATABASE, ("database_url",)),
    Check(
        "Redis",
        storage.check_redis,
        "Check DESKHAND_REDIS_URL and its password, and that Redis is running.",
        ("redis_url",),
    ),
    Check("Ports", serving.check_ports, "Check DESKHAND_HOST.", ("host", "port", "metrics_port", "data_dir")),
    Check("Servers", serving.check_other_servers, _REACH_DATABASE, ("redis_url", "data_dir"), ("Database",)),
    Check("Slack", slack.check_bot_token, _REACH_SLACK, _SLACK),
    Check("Transport", slack.check_transport, _REACH_SLACK, (*_SLACK, "slack_app_token", "slack_signing_secret")),
    Check(
        "Teams",
        teams.check_teams,
        "Check that login.microsoftonline.com and login.botframework.com can be reached.",
        ("teams_app_id", "teams_app_secret", "teams_tenant_id", "teams_standin_url"),
        ("Database",),
    ),
    Check("Morning posts", slack.check_morning_posts, _REACH_SLACK, ("morning_posts",), ("Slack", "Database")),
    Check(
        "Model",
        models.check_model,
        "Check OPENAI_BASE_URL and OPENAI_API_KEY, and that the provider is up.",
        (*_OPENAI, "model", "model_options", "prices"),
        ("Database",),
    ),
    Check(
        "Embeddings",
        models.check_embeddings,
        "Check DESKHAND_EMBEDDING_MODEL, and that its provider can be reached: a local model is downloaded once. "
        "DESKHAND_EMBEDDINGS=none does without.",
        ("embeddings", "embedding_model", "openai_base_url"),
        ("Database",),
    ),
    Check("Email", mail.check_mail, mail.REACH_SERVER, _SMTP),
    Check("MCP servers", extensions.check_mcp, "Check each server's command or url.", ("mcp_file", "mcp_servers")),
    Check("OpenAPI", openapi.check_openapi, "Check each service's spec and url.", ("openapi",)),
    Check(
        "Extensions",
        extensions.check_skills,
        "Check DESKHAND_MODULES and DESKHAND_PROMPT_SKILLS.",
        ("modules", "prompt_skills"),
    ),
    Check("Policy", company.check_policy, "Check DESKHAND_POLICY_FILE.", ("policy_file",)),
    Check("Roster", company.check_roster, _REACH_SLACK, after=("Slack", "Database")),
    Check("Outbox", company.check_outbox, _REACH_DATABASE, after=("Database",)),
)
