"""The kinds of value that settings hold, each with its check."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, SecretStr

T = TypeVar("T")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SCHEMES_WITH_NO_HOST = ("sqlite", "unix", "postgresql")


def _decode(value: Any) -> Any:
    """In the environment, a list is JSON or separated by commas, and a table is JSON."""
    if not isinstance(value, str):
        return value
    if not value.lstrip().startswith(("[", "{")):
        return [part.strip() for part in value.split(",") if part.strip()]
    try:
        return json.loads(value)
    except ValueError as error:
        raise ValueError(f"write it as JSON, in single quotes in a shell or .env ({error})") from None


def _url_check(*schemes: str, example: str) -> AfterValidator:
    def check(value: T) -> T:
        text = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        if not _is_url(text, schemes):
            raise ValueError(f"write it like {example}, with any special character in a password percent-encoded")
        return value

    return AfterValidator(check)


def _is_url(text: str, schemes: tuple[str, ...]) -> bool:
    try:
        url = urlsplit(text)
        port = url.port
    except ValueError:
        return False
    scheme = url.scheme.partition("+")[0]
    if scheme not in schemes or not text.startswith(f"{url.scheme}://") or port == 0:
        return False
    is_local = scheme in _SCHEMES_WITH_NO_HOST and url.path.strip("/") not in ("", ":memory:")
    return bool(url.hostname) or is_local


def _token_check(prefix: str, where: str) -> AfterValidator:
    def check(token: SecretStr) -> SecretStr:
        text = token.get_secret_value().strip()
        if not re.fullmatch(rf"{prefix}[!-~]+", text):
            raise ValueError(f"it starts with {prefix}; copy it from {where} in the Slack app's settings")
        return SecretStr(text)

    return AfterValidator(check)


def _check_channel(id: str) -> str:
    if not re.fullmatch(r"[CG][A-Z0-9]+|19:\S+", id):
        raise ValueError("give the channel's id, such as C0123456789 in Slack, or 19:...@thread.tacv2 in Teams")
    return id


def _check_private_in_transit(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and parts.hostname not in _LOOPBACK:
        raise ValueError("the client secret is sent there, so it must start with https://")
    return url


def _check_loopback(url: str) -> str:
    if urlsplit(url).hostname not in _LOOPBACK:
        raise ValueError("whoever answers there can sign in as anyone, so it must be on 127.0.0.1")
    return url


def _check_tenant(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", name):
        raise ValueError("give the Directory (tenant) ID from the app's overview in Microsoft Entra")
    return name


def _in_utc_unless_said(value: Any) -> Any:
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value)
        except ValueError:
            raise ValueError("write it like 2027-03-10T13:00Z") from None
    if isinstance(value, datetime) and not value.tzinfo:
        return value.replace(tzinfo=UTC)
    return value


Decoded = Annotated[T, BeforeValidator(_decode)]
Port = Annotated[int, Field(ge=0, le=65535)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Moment = Annotated[AwareDatetime, BeforeValidator(_in_utc_unless_said)]
Domain = Annotated[str, AfterValidator(str.lower)]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(lambda level: str(level).upper())]

WebUrl = Annotated[str, _url_check("http", "https", example="https://host/path")]
BaseUrl = Annotated[WebUrl, AfterValidator(lambda url: f"{url.rstrip('/')}/")]
LoopbackUrl = Annotated[BaseUrl, AfterValidator(_check_loopback)]
TokenUrl = Annotated[WebUrl, AfterValidator(_check_private_in_transit)]
DatabaseUrl = Annotated[
    SecretStr, _url_check("postgresql", "postgres", "sqlite", example="postgresql://user:password@host/name")
]
RedisUrl = Annotated[SecretStr, _url_check("redis", "rediss", "unix", example="redis://host:6379/0")]
SmtpUrl = Annotated[SecretStr, _url_check("smtp", "smtps", example="smtp://user:password@host:587")]

BotToken = Annotated[SecretStr, _token_check("xoxb-", "OAuth & Permissions")]
AppToken = Annotated[SecretStr, _token_check("xapp-", "Basic Information")]
ChannelId = Annotated[str, AfterValidator(_check_channel)]
TenantId = Annotated[str, AfterValidator(_check_tenant)]
