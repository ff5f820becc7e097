"""What Teams needs of the settings. This does not load its SDK."""

from dataclasses import dataclass
from importlib.util import find_spec

from bot.settings import BadSetting, Settings
from skills.messaging.oauth import ClientCredentials

TEAMS = "teams"
"""The name of this surface."""
PREFIX = "teams:"
"""Outside this package, it begins the id of each user and conversation."""
_KEYS = "https://login.botframework.com/v1/.well-known/keys"
_SCOPE = "https://api.botframework.com/.default"


@dataclass(frozen=True)
class TeamsSettings:
    app_id: str
    tenant_id: str
    credentials: ClientCredentials
    keys_url: str
    standin_url: str | None


def teams_settings(settings: Settings) -> TeamsSettings:
    """Raises `BadSetting`. With no secret, the SDK would ask the cloud's metadata service for a token."""
    secret = settings.teams_app_secret.get_secret_value().strip() if settings.teams_app_secret else ""
    if not settings.teams_app_id:
        raise BadSetting("TEAMS_APP_ID: set it to the bot's id, from Bot management in the Teams Developer Portal.")
    if not secret:
        raise BadSetting("TEAMS_APP_SECRET: set it to one of the bot's client secrets. Teams needs one.")
    if not settings.teams_tenant_id:
        raise BadSetting("TEAMS_TENANT_ID: set it to the Directory (tenant) ID. Only that tenant's people are served.")
    standin = settings.teams_standin_url
    if settings.now and not standin:
        raise BadSetting("DESKHAND_NOW: a pretend clock would book real leave on the wrong days. Unset it.")
    if not find_spec("microsoft_teams"):
        raise BadSetting("TEAMS_APP_ID: Teams needs an extra. Install it with: pip install 'deskhand[teams]'")
    microsofts = f"https://login.microsoftonline.com/{settings.teams_tenant_id}/oauth2/v2.0/token"
    credentials = ClientCredentials(f"{standin}token" if standin else microsofts, settings.teams_app_id, secret, _SCOPE)
    keys_url = f"{standin}keys" if standin else _KEYS
    return TeamsSettings(settings.teams_app_id, settings.teams_tenant_id, credentials, keys_url, standin)
