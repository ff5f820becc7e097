"""A model behind the Chat Completions API: OpenAI, Azure OpenAI or any compatible server."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from planner.signals import Failure
from planner.usage import Completion, Message, Tokens

if TYPE_CHECKING:
    from openai import AsyncOpenAI

log = logging.getLogger(__name__)

_TROUBLE = {
    401: "The model's provider did not accept the key. Ask your admin to check it.",
    403: "The model's provider did not accept the key. Ask your admin to check it.",
    404: "The model's provider does not know this model. Ask your admin to check its name.",
    429: "The model's provider is busy or out of quota. Please try again in a minute.",
}


class OpenAIModel:
    """`client` makes the SDK's client on first use. `options`, such as `reasoning_effort`, go with each request."""

    def __init__(
        self, name: str, client: "Callable[[], AsyncOpenAI] | None" = None, options: Mapping[str, Any] | None = None
    ) -> None:
        self.name = name
        self._client = client
        self._options = dict(options or {})

    @cached_property
    def client(self) -> "AsyncOpenAI":
        from openai import AsyncOpenAI

        return (self._client or AsyncOpenAI)()

    async def close(self) -> None:
        if "client" in vars(self):
            await self.client.close()

    async def complete(
        self, messages: Sequence[Message], max_tokens: int, temperature: float | None = None
    ) -> Completion:
        import openai
        from openai.types.chat import ChatCompletion

        body = {"model": self.name, "messages": list(messages), "max_completion_tokens": max_tokens, "store": False}
        if temperature is not None:
            body["temperature"] = temperature
        body = {key: value for key, value in (body | self._options).items() if value is not None}
        try:
            response = await self.client.post("/chat/completions", body=body, cast_to=ChatCompletion)
            return _read(response)
        except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError) as error:
            status = getattr(error, "status_code", 0)
            log.warning("model call failed: %s %s", type(error).__name__, status or "")
            reason = _TROUBLE.get(status, "The model did not answer properly. Please try again in a moment.")
            raise Failure(reason) from error


def _read(response: Any) -> Completion:
    choice, usage, used = response.choices[0], response.usage, None
    if usage and usage.prompt_tokens:
        used = Tokens(
            prompt=int(usage.prompt_tokens),
            output=int(usage.completion_tokens or 0),
            cached=min(getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0, usage.prompt_tokens),
            reasoning=getattr(usage.completion_tokens_details, "reasoning_tokens", 0) or 0,
        )
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Completion("", used, "refusal")
    return Completion(str(choice.message.content or ""), used, "length" if choice.finish_reason == "length" else "stop")
