"""Whether an activity comes from Teams, for this bot, and from the company's own tenant."""

import asyncio
import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from unittest.mock import patch

import jwt
from aiohttp import web

from bot.surfaces.teams.settings import TeamsSettings

# Importing the SDK loads any .env in the folders above this one, and warns of its own previews.
with patch.dict(os.environ), warnings.catch_warnings(action="ignore", category=FutureWarning):
    from microsoft_teams.apps.auth.token_validator import JwtValidationOptions, TokenValidator

_ISSUER = "https://api.botframework.com"


class Gate:
    """It takes only the Bot Framework's tokens. The SDK would also take Entra's, which name no service URL."""

    def __init__(self, settings: TeamsSettings) -> None:
        self._tenant_id = settings.tenant_id.casefold()
        self._validator = TokenValidator(JwtValidationOptions([_ISSUER], [settings.app_id], settings.keys_url))
        # The SDK fetches keys with a blocking call, which must hold up neither the loop nor its other threads.
        self._thread = ThreadPoolExecutor(1, "teams-tokens")

    async def check(self, authorization: str, activity: dict[str, Any]) -> None:
        """Raises the HTTP error to answer with."""
        scheme, _, token = authorization.partition(" ")
        service_url = activity.get("serviceUrl")
        if scheme.casefold() != "bearer" or not service_url or not isinstance(service_url, str):
            raise web.HTTPUnauthorized
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._validate, token, service_url)
        except jwt.PyJWKClientConnectionError:
            raise web.HTTPServiceUnavailable from None
        except jwt.PyJWTError:
            raise web.HTTPUnauthorized from None
        if _tenants_of(activity) != {self._tenant_id}:
            raise web.HTTPForbidden

    def _validate(self, token: str, service_url: str) -> None:
        asyncio.run(self._validator.validate_token(token, service_url))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def _tenants_of(activity: dict[str, Any]) -> set[str]:
    of_conversation = (activity.get("conversation") or {}).get("tenantId")
    of_channel = ((activity.get("channelData") or {}).get("tenant") or {}).get("id")
    return {str(tenant).casefold() for tenant in (of_conversation, of_channel) if tenant}
