"""One entry of `mcpServers`."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, model_validator


class Server(BaseModel):
    """Arguments and URLs often hold tokens too, so they are left out of its repr."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)

    type: str | None = None
    command: str | None = None
    args: list[str] = Field([], repr=False)
    env: dict[str, SecretStr] = {}
    cwd: Path | None = None
    url: SecretStr | None = None
    headers: dict[str, SecretStr] = {}

    read_only: list[str] = []
    """The tools that need no card, by the server's names for them."""
    roles: list[Literal["employee", "manager", "hr", "admin"]] = ["admin"]
    timeout: float = Field(30, gt=0)
    """Seconds for one call."""

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        if self.url and not self.url.get_secret_value().startswith(("http://", "https://")):
            raise ValueError("the url must start with http:// or https://")
        if self.type == "sse":
            raise ValueError("the old SSE transport is not supported; give the server's Streamable HTTP url")
        return self
