"""Tokens and money. Every call to a provider goes through a `Meter`."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from planner import tokens
from planner.signals import Failure, Refuse
from planner.text import count


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Tokens:
    """`cached` is part of `prompt`, and `reasoning` of `output`."""

    prompt: int = 0
    output: int = 0
    cached: int = 0
    reasoning: int = 0
    estimated: bool = False


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: Tokens | None = None
    ending: Literal["stop", "length", "refusal"] = "stop"


class Model(Protocol):
    name: str

    async def complete(
        self, messages: Sequence[Message], max_tokens: int, temperature: float | None = None
    ) -> Completion:
        """Raises `Failure`, in words for the person, if the provider gives no answer."""


@dataclass(frozen=True)
class Charge:
    """One call to a provider. `cost` is in US dollars, and None where the price is unknown."""

    purpose: str
    model: str
    tokens: Tokens
    cost: Decimal | None
    seconds: float = 0
    ok: bool = False


class Usage(BaseModel):
    model_config = ConfigDict(frozen=True)

    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: Decimal | None = Decimal(0)
    estimated: bool = False

    def plus(self, charge: Charge) -> "Usage":
        return Usage(
            model_calls=self.model_calls + (charge.purpose != "embedding"),
            prompt_tokens=self.prompt_tokens + charge.tokens.prompt,
            completion_tokens=self.completion_tokens + charge.tokens.output,
            cost_usd=None if self.cost_usd is None or charge.cost is None else self.cost_usd + charge.cost,
            estimated=self.estimated or charge.tokens.estimated,
        )

    def __str__(self) -> str:
        total = count(self.prompt_tokens + self.completion_tokens, "token")
        about = "about " if self.estimated else ""
        return f"{count(self.model_calls, 'model call')}, {about}{total}, {money(self.cost_usd)}"


def money(cost: Decimal | None) -> str:
    if cost is None:
        return "cost unknown"
    if not cost:
        return "$0"
    return "under $0.0001" if cost < Decimal("0.00005") else f"${cost:,.{2 if cost >= 1 else 4}f}"


class Price(BaseModel):
    """US dollars per million tokens."""

    model_config = ConfigDict(extra="forbid")

    input: Decimal = Field(ge=0)
    output: Decimal = Field(Decimal(0), ge=0)
    cached: Decimal | None = Field(None, ge=0)


@dataclass(frozen=True)
class Prices:
    """Published prices, with overrides: a `Price`, or the name of the public model behind a deployment."""

    overrides: Mapping[str, Price | str]

    def of(self, model: str, used: Tokens) -> Decimal | None:
        price = self.overrides.get(model, model)
        if isinstance(price, Price):
            cached = price.input if price.cached is None else price.cached
            total = (used.prompt - used.cached) * price.input + used.cached * cached + used.output * price.output
            return total / 1_000_000
        import genai_prices

        usage = genai_prices.Usage(input_tokens=used.prompt, cache_read_tokens=used.cached, output_tokens=used.output)
        for provider in ("openai", None):  # by its name alone, an embedding model has no provider
            with suppress(LookupError):
                return genai_prices.calc_price(usage, price, provider_id=provider).total_price
        return None


class Meter:
    """Adds up one run's usage. A host subclasses it to keep a ledger and hold budgets."""

    def __init__(self, prices: Prices | None = None) -> None:
        self.prices = prices or Prices({})
        self.usage = Usage()
        self.model: Model | None = None
        """The planner's model, which prompt functions use too."""

    async def reserve(self, most: Charge) -> object:
        """Called before a model call with the most that it can cost. May raise `Refuse`."""
        return None

    async def settle(self, charge: Charge, reservation: object = None) -> None:
        """Called after every call, also one that failed."""
        self.usage = self.usage.plus(charge)

    def charge(self, purpose: str, model: str, used: Tokens) -> Charge:
        return Charge(purpose, model, used, self.prices.of(model, used))

    async def complete(
        self,
        purpose: str,
        messages: Sequence[Message],
        max_tokens: int,
        timeout: float | None = None,
        temperature: float | None = None,
    ) -> Completion:
        if (model := self.model) is None:
            raise Refuse("That needs a language model, and none is set up.")
        prompt = "\n".join(message["content"] for message in messages)
        ceiling = Tokens(tokens.at_most(prompt) + 8 * len(messages), max_tokens, estimated=True)
        reservation = await self.reserve(self.charge(purpose, model.name, ceiling))
        started, used, ok = time.perf_counter(), None, False
        try:
            async with asyncio.timeout(timeout):
                completion = await model.complete(messages, max_tokens, temperature)
            used = completion.tokens or Tokens(tokens.count(prompt), tokens.count(completion.text), estimated=True)
            ok = True
        except TimeoutError:
            raise Failure("The model took too long to answer. Please try again.") from None
        except Failure:
            used = Tokens()
            raise
        finally:
            # A provider may still bill the prompt of a call that was abandoned.
            charge = self.charge(purpose, model.name, used or Tokens(tokens.count(prompt), estimated=True))
            await self.settle(replace(charge, seconds=time.perf_counter() - started, ok=ok), reservation)
        if completion.ending == "refusal":
            raise Refuse("The model declined to help with that.")
        return completion
