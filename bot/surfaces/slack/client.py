"""Slack's Web API, with `Retry-After` honoured."""

import asyncio
import sys
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from bot.settings import BadSetting, Settings
from planner.signals import Interrupted

Json = dict[str, Any]
SLACK = "slack"
"""The name of this surface."""
TIMEOUT = 10
_SLACK_DOMAINS = (".slack.com", ".slack-gov.com")
_COUNTED = ("chat.update", "users.info")
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")


def http_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT))


def web_client(settings: Settings, session: aiohttp.ClientSession | None = None) -> AsyncWebClient:
    """It never resends by itself, as a post that timed out may have arrived."""
    if not settings.slack_bot_token:
        raise BadSetting(
            "SLACK_BOT_TOKEN: set it to the bot token from OAuth & Permissions in the Slack app's settings. "
            "For Teams alone, set TEAMS_APP_ID instead."
        )
    token = settings.slack_bot_token.get_secret_value()
    return AsyncWebClient(token, base_url=settings.slack_api_url, timeout=TIMEOUT, session=session, retry_handlers=[])


class Declined(Exception):
    """Slack answered with this error code."""


class Unavailable(Interrupted):
    """Slack is away, and certainly did not take the call."""


class RateLimited(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Api:
    def __init__(self, client: AsyncWebClient) -> None:
        self.client = client
        self._not_before: dict[str, float] = {}
        self._recent: defaultdict[str, deque[float]] = defaultdict(deque)

    def is_slacks(self, address: str) -> bool:
        url = URL(address)
        if url.scheme == "https" and (url.host or "").endswith(_SLACK_DOMAINS):
            return True
        return url.absolute and url.origin() == URL(self.client.base_url).origin()

    def calls_in_last_minute(self, method: str) -> int:
        """By this replica. While Slack has asked for a wait, there are too many to count."""
        now = time.monotonic()
        recent = self._recent[method]
        while recent and recent[0] < now - 60:
            recent.popleft()
        return sys.maxsize if self._not_before.get(method, 0) > now else len(recent)

    async def call(self, method: str, wait: bool = True, **arguments: Any) -> Json:
        """Raises `Declined`, or `Interrupted` if Slack is away. Unless `wait`, a rate limit raises `RateLimited`."""
        # Posts are limited for each channel, so one busy approver must not hold up everyone's replies.
        limited = f"{method} {arguments.get('channel')}" if method == "chat.postMessage" else method
        while True:
            await self._wait_for_turn(limited, wait)
            if method in _COUNTED:
                self._recent[method].append(time.monotonic())
            try:
                response = await getattr(self.client, method.replace(".", "_"))(**arguments)
                return dict(response.data)
            except SlackApiError as error:
                if getattr(error.response, "status_code", None) != 429:
                    raise _failure(error.response) from None
                self._not_before[limited] = time.monotonic() + _retry_after(error.response)
            except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
                raise Unavailable(f"Slack's {type(error).__name__}") from None
            except (aiohttp.ClientError, TimeoutError) as error:
                raise Interrupted(f"Slack's {type(error).__name__}") from None

    async def pages(self, method: str, key: str, limit: int = 200, **arguments: Any) -> AsyncIterator[Json]:
        cursor = None
        while cursor != "":
            page = await self.call(method, cursor=cursor, limit=limit, **arguments)
            for item in page.get(key, ()):
                yield item
            cursor = page.get("response_metadata", {}).get("next_cursor") or ""

    async def _wait_for_turn(self, method: str, wait: bool) -> None:
        while True:
            seconds = self._not_before.get(method, 0) - time.monotonic()
            if seconds <= 0:
                return
            if not wait:
                raise RateLimited(seconds)
            await asyncio.sleep(seconds)


def _retry_after(response: Any) -> int:
    headers = {name.lower(): value for name, value in response.headers.items()}
    seconds = headers.get("retry-after", "")
    return int(seconds) if seconds.isdigit() else 1


def _failure(response: Any) -> Exception:
    """An answer that is not JSON comes as the HTTP library's own response, which has no status code or data."""
    status = getattr(response, "status_code", 500)
    data = getattr(response, "data", None)
    code = data.get("error") if isinstance(data, dict) else None
    if status == 503:
        return Unavailable("Slack's status 503")
    if status >= 500 or not code or code in _PASSING:
        return Interrupted(f"Slack's status {status}")
    return Declined(code)
