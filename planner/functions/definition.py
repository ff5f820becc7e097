"""A function that a plan can call."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypedDict, Unpack

from planner.context import Context
from planner.functions.arguments import Arguments, SchemaArguments
from planner.functions.openers import Opener
from planner.functions.phrasings import Idiom, Intent, Phrasing
from planner.functions.schemas import Schema, dotted_identifier, is_specific, simplify

Kind = Literal["query", "action"]
Unattended = Literal["runs", "asks", "never"]


class Traits(TypedDict, total=False):
    """What a decorator or `Function` takes by keyword. See the fields of `Function`."""

    examples: Sequence[str | Phrasing]
    idiom: Idiom
    transactional: bool
    preview: Callable[..., Any] | None
    remote: bool
    source: str | None
    trusted: bool
    needs_card: Callable[[Mapping[str, Any], Context], bool] | None
    public: bool
    roles: Collection[str] | None
    timeout: float | None
    cues: str
    intents: Sequence[Intent]
    unattended: Unattended
    uses_model: bool
    opens: Opener | None


@dataclass(eq=False)
class Function:
    """Native Python, a prompt or an MCP tool: the planner cannot tell them apart."""

    name: str
    description: str
    kind: Kind
    arguments: Arguments
    body: Callable[..., Any]
    examples: Sequence[str | Phrasing] = ()
    idiom: Idiom = field(default_factory=Idiom)
    transactional: bool = False
    """An action that only writes through the context's transaction, so it is rehearsed by running and undoing it."""
    preview: Callable[..., Any] | None = None
    """For any other action: takes the same arguments and returns the result that it would have, with no effect."""
    remote: bool = False
    """A slow query. It runs beside others, outside any transaction, and Confirm reuses its result."""
    source: str | None = None
    """The outside system that answers it, whose text others wrote. A remote or schema-described function's is its
    skill's name unless it says otherwise, and an empty one stands for none."""
    trusted: bool = False
    """The operator lets a model send that system any arguments, with no card, whatever the model has read."""
    needs_card: Callable[[Mapping[str, Any], Context], bool] | None = None
    """Whether this call of a query sends out data that the person has to see first."""
    public: bool = False
    """Every colleague may see this query's answer."""
    roles: Collection[str] | None = None
    """The caller needs one of these."""
    timeout: float | None = None
    cues: str = ""
    """Words, between spaces. A goal that has one is offered the function, whatever the search finds."""
    intents: Sequence[Intent] | None = None
    """By default it has one, made from its description and phrasings. With none, it is never suggested."""
    unattended: Unattended = "runs"
    """In an automation, an action `runs` with no further card, `asks` its owner each time, or is `never` allowed."""
    uses_model: bool = False
    """Calling it costs tokens, which an automation's card has to say."""
    opens: Opener | None = None
    """It is written as `with name(...):`, and stores the block below it."""

    def __post_init__(self) -> None:
        if self.transactional and not inspect.iscoroutinefunction(self.body):
            # In a thread it could write after a timeout had ended its transaction.
            raise TypeError(f"{self.name} is transactional, so it must be an `async def`.")
        if self.source is None and (self.remote or isinstance(self.arguments, SchemaArguments)):
            self.source = self.skill_name or self.name

    @classmethod
    def from_schema(
        cls,
        name: str,
        description: str,
        kind: Kind,
        call: Callable[[dict[str, Any], Context], Awaitable[Any]],
        parameters: Schema | None = None,
        returns: Schema | None = None,
        **traits: Unpack[Traits],
    ) -> "Function":
        """A function described by JSON Schema. `call` gets the arguments under their original names."""
        arguments = SchemaArguments(parameters or {}, returns or {})
        return cls(dotted_identifier(name), description, kind, arguments, call, **traits)

    @property
    def skill_name(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @cached_property
    def _returns_as_declared(self) -> Schema:
        return self.arguments.returns()

    @cached_property
    def returns(self) -> Schema:
        return simplify(self._returns_as_declared)

    @cached_property
    def declares_result(self) -> bool:
        """Whether it says what it returns. Of an outside system's result, that has to include the fields."""
        return is_specific(self.returns) if self.source else bool(self._returns_as_declared)

    @property
    def phrasings(self) -> list[Phrasing]:
        return [Phrasing(example) if isinstance(example, str) else example for example in self.examples]

    def allows(self, context: Context) -> bool:
        return self.roles is None or any(role in context.roles for role in self.roles)
