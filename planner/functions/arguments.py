"""A function's parameters and their types, and how a plan's values become its arguments."""

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from planner.context import Context
from planner.functions.schemas import ANYTHING, Schema, identifier, simplify
from planner.signals import Mistake
from planner.text import tr
from planner.values import reading_as_english

if TYPE_CHECKING:
    from jsonschema import FormatChecker

_LONGEST_PROBLEM = 200

HIDDEN = object()
"""In `Annotated`: a parameter for buttons and forms, which the model is not shown and cannot set."""
PRIVATE = object()
"""In `Annotated`: what the phrasebook reads for this parameter is not shown to a model later in the conversation."""
AS_TABLE = object()
"""In `Annotated`, on a `Text`: a list or a record arrives as a `Table`."""
REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True)
class Found:
    """A stretch of a message that gives an argument's value, and that value as plan text."""

    start: int
    end: int
    source: str
    guess: bool = False
    """It counts only where a phrasing has its slot, like a name that nobody is known by."""


Find = Callable[[str, Any], Awaitable[Sequence[Found]]]


@dataclass(frozen=True)
class ArgumentType:
    """A type whose values stay as the person wrote them until code resolves them.

    A parameter gets one from its hint: `Annotated[Room, ArgumentType(...)]`, or a hint in `ARGUMENT_TYPES`.
    """

    label: str
    note: str
    """What the model is told to write for it."""
    resolve: Callable[[Any, Any], Awaitable[Any]]
    """(the plan's value, the context) -> the argument. It may raise `Ask` or `Refuse`."""
    find: Find | None = None
    """(a message, the context) -> the values in it, for the phrasebook. Rival readings may overlap."""
    lookups: tuple[str, ...] = ()
    """The functions that make such values, which are offered along with any function that takes one."""
    placed: bool = False
    """A value's role depends on where it stands, as a person's does, so an action takes it only from its slot."""
    join: Callable[[str, Sequence[Found], Any], str | None] | None = None
    """(a message, several values in one clause, the context) -> the one value that they make, if they do."""
    revise: Callable[[str, str, Any], str | None] | None = None
    """(a value, what a follow-up says in its place, the context) -> the value meant, if that is clear."""
    complete: Callable[[str, str, Any], str | None] | None = None
    """(the unclear text, the answer to a question about it, the context) -> the text meant, if it is an answer."""
    question: str = ""
    """What is asked when a parameter with one of the `usual_names` is missing."""
    usual_names: tuple[str, ...] = ()


ARGUMENT_TYPES: dict[Any, ArgumentType] = {}
"""By type hint. Add to it before a function that uses the type is first offered."""


@dataclass(frozen=True)
class Parameter:
    schema: Schema
    default: Any = REQUIRED
    type: ArgumentType | None = None
    hidden: bool = False
    private: bool = False

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def takes_dates(self) -> bool:
        return bool(self.type and self.type.complete)


class Arguments(Protocol):
    @property
    def parameters(self) -> Mapping[str, Parameter]: ...

    @property
    def visible(self) -> dict[str, Parameter]:
        """The parameters that a plan can set."""
        return {name: parameter for name, parameter in self.parameters.items() if not parameter.hidden}

    @property
    def caveat(self) -> str:
        """What a model has to be told that the visible parameters do not show."""
        return ""

    def returns(self) -> Schema: ...

    def schema(self) -> Schema:
        """The visible parameters as JSON Schema."""
        return {"properties": {name: parameter.schema for name, parameter in self.visible.items()}}

    async def resolve(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        """Check and convert the arguments."""

    async def call(self, body: Callable[..., Awaitable[Any]], resolved: Mapping[str, Any], context: Context) -> Any: ...


def check_names(parameters: Mapping[str, Parameter], given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in parameters:
            known = ", ".join(parameters)
            raise Mistake(tr("There is no argument {name}. The arguments are: {known}.", name=repr(name), known=known))
    for name, parameter in parameters.items():
        if parameter.required and name not in given:
            raise Mistake(tr("The argument {name} is missing.", name=repr(name)))


def check_fit(arguments: dict[str, Any], schema: Schema, formats: "FormatChecker | None" = None) -> None:
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for
    from referencing import Registry

    # An empty registry, so that a reference in someone else's schema is never fetched.
    validator = validator_for(schema)(schema, registry=Registry(), format_checker=formats)
    error = best_match(validator.iter_errors(arguments))
    if error:
        name = repr(error.json_path.removeprefix("$."))
        problem = error.message[:_LONGEST_PROBLEM]
        raise Mistake(tr("The value for {name} does not fit: {problem}.", name=name, problem=problem))


class SchemaArguments(Arguments):
    """Described by JSON Schema, as a remote tool's are."""

    def __init__(self, schema: Schema, returns: Schema) -> None:
        self._schema = schema
        self._returns = returns

    @cached_property
    def _originals(self) -> dict[str, str]:
        """Each parameter's name in the schema, by its name in a plan."""
        names: dict[str, str] = {}
        for original in [*(self._schema.get("properties") or {}), *(self._schema.get("required") or ())]:
            name = identifier(original)
            while names.setdefault(name, original) != original:
                name += "_"
        return names

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        fields = simplify(self._schema).get("properties", {})
        required = self._schema.get("required") or ()
        parameters = {}
        for name, original in self._originals.items():
            schema = fields.get(original, ANYTHING)
            parameters[name] = Parameter(schema, REQUIRED if original in required else schema.get("default"))
        return parameters

    def returns(self) -> Schema:
        return self._returns

    def schema(self) -> Schema:
        return self._schema

    async def resolve(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        check_names(self.parameters, given)
        resolved = {}
        for name, value in given.items():
            if value is not None or self.parameters[name].required:
                # The trip through JSON leaves only the public wording of a `Text`.
                resolved[self._originals[name]] = json.loads(json.dumps(reading_as_english(value)))
        check_fit(resolved, self._schema)
        return resolved

    async def call(self, body: Callable[..., Awaitable[Any]], resolved: Mapping[str, Any], context: Context) -> Any:
        return await body(dict(resolved), context)
