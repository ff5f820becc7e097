"""A function's parameters as its Python signature and type hints give them."""

import asyncio
import inspect
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from planner.context import Context
from planner.functions.arguments import (
    ARGUMENT_TYPES,
    AS_TABLE,
    HIDDEN,
    PRIVATE,
    Arguments,
    ArgumentType,
    Parameter,
    check_names,
)
from planner.functions.docstrings import parameter_notes
from planner.functions.schemas import ANYTHING, Schema, simplify
from planner.signals import Mistake, asking_about
from planner.text import Text, tr
from planner.values import reading_as_english


class TypedArguments(Arguments):
    """Read from a function's signature, on first use, so that a large catalog starts quickly."""

    def __init__(self, body: Callable[..., Any]) -> None:
        if inspect.isgeneratorfunction(body) or inspect.isasyncgenfunction(body):
            raise TypeError(f"{body.__name__} must return its result, and not yield it.")
        self._body = body

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self._body, include_extras=True)

    @cached_property
    def _context_names(self) -> list[str]:
        return [name for name, hint in self._hints.items() if inspect.isclass(hint) and issubclass(hint, Context)]

    @cached_property
    def parameters(self) -> Mapping[str, Parameter]:
        notes = parameter_notes(self._body.__doc__ or "")
        return {
            name: _parameter(self._hints.get(name, Any), declared.default, notes.get(name, ""))
            for name, declared in inspect.signature(self._body).parameters.items()
            if name not in self._context_names
        }

    def returns(self) -> Schema:
        hint = self._hints.get("return", Any)
        try:
            schema = TypeAdapter(str if hint is Text else hint).json_schema(mode="serialization")
        except PydanticUserError:
            return {"title": "Declared, in a type that has no schema"}
        for model in (schema, *schema.get("$defs", {}).values()):
            if "properties" in model:
                model.setdefault("additionalProperties", False)
        return schema

    async def resolve(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        check_names(self.parameters, given)
        return {name: await self._argument(name, given.get(name), context) for name in self.parameters}

    async def _argument(self, name: str, value: Any, context: Context) -> Any:
        parameter = self.parameters[name]
        if value is None and not parameter.required:
            value = parameter.default
            if value is None or not parameter.type:
                return value
        # Only a `Text` parameter gets the spoken language, so that what a function does never depends on it.
        if parameter.type:
            with asking_about(name):
                return await parameter.type.resolve(reading_as_english(value), context)
        hint = self._hints.get(name, Any)
        bare, _ = _unwrapped(hint)
        if bare is Text:
            return Text(value or "")
        try:
            return _adapter(hint).validate_python(reading_as_english(value))
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            reason = tr("The value for {name} does not fit. {problem}.", name=repr(name), problem=problem)
            raise Mistake(reason) from None

    async def call(self, body: Callable[..., Any], resolved: Mapping[str, Any], context: Context) -> Any:
        """A plain `def` runs in a thread, so that it holds up no other request."""
        arguments = {**resolved, **dict.fromkeys(self._context_names, context)}
        if inspect.iscoroutinefunction(body):
            return await body(**arguments)
        result = await asyncio.to_thread(body, **arguments)
        return await result if inspect.isawaitable(result) else result


def _parameter(hint: Any, default: Any, from_docstring: str) -> Parameter:
    bare, notes = _unwrapped(hint)
    annotated = [note for note in notes if isinstance(note, ArgumentType)]
    argument_type = annotated[-1] if annotated else ARGUMENT_TYPES.get(bare)
    if argument_type:
        schema = ANYTHING
    elif bare is Text:
        schema = {"type": "string", "format": "table"} if AS_TABLE in notes else {"type": "string"}
    else:
        schema = _schema(hint)
    description = " ".join(note for note in notes if isinstance(note, str))
    description = description or schema.get("description") or from_docstring
    if description:
        schema = {**schema, "description": description}
    return Parameter(schema, default, argument_type, hidden=HIDDEN in notes, private=PRIVATE in notes)


def _unwrapped(hint: Any) -> tuple[Any, list[Any]]:
    """The hint without `Annotated` and `| None`, and the notes that `Annotated` held, the outermost last."""
    origin = get_origin(hint)
    if origin is Annotated:
        inner, *notes = get_args(hint)
        bare, inner_notes = _unwrapped(inner)
        return bare, [*inner_notes, *notes]
    if origin in (Union, UnionType):
        choices = [choice for choice in get_args(hint) if choice is not NoneType]
        if len(choices) == 1:
            return _unwrapped(choices[0])
    return hint, []


@cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(hint)


@cache
def _schema(hint: Any) -> Schema:
    return simplify(_adapter(hint).json_schema())
