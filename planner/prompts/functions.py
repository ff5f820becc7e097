"""Prompt functions: queries that a model answers, from a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from planner.context import Context
from planner.functions.arguments import REQUIRED, Arguments, Parameter, check_names
from planner.functions.definition import Function, Traits
from planner.functions.schemas import Schema, dotted_identifier, identifier
from planner.models.completion import Completion, PromptMessage
from planner.prompts import templates
from planner.prompts.templates import TemplateMessage, TemplatePiece, TemplateQuery, Variable
from planner.signals import Failure, Refuse
from planner.text import ENGLISH, MODEL, Text, tr, worded
from planner.values import to_value, word

MAX_PROMPT = 400_000
"""Characters in a filled template."""
MAX_TOKENS = 2048
ROOM_TO_THINK = 4096
"""Tokens added to a function's limit, for a second call, when a reasoning model spends the limit on thinking."""


def prompt_function(
    name: str,
    template: str,
    description: str,
    *,
    parameters: Mapping[str, str] | None = None,
    defaults: Mapping[str, Any] | None = None,
    max_tokens: int = MAX_TOKENS,
    temperature: float | None = None,
    **traits: Unpack[Traits],
) -> Function:
    """A query named `skill.function`, with an argument for each variable. `parameters` describes them."""
    name = dotted_identifier(name)
    messages = templates.parse(template)
    declared = _declare(templates.variables(messages), parameters or {}, defaults or {})
    prompt = _Prompt(name, messages, max_tokens, temperature)
    own_traits: Traits = {"remote": True, "source": "", "uses_model": True}
    return Function(name, description, "query", _Variables(declared), prompt.answer, **(traits | own_traits))


def variable_key(variable: str) -> str:
    """`$INPUT` and `$input` are one variable."""
    return identifier(variable.lower())


def _declare(used: Sequence[str], descriptions: Mapping[str, str], defaults: Mapping[str, Any]) -> dict[str, Parameter]:
    """A parameter for each variable, named as it is first spelled."""
    description_of = {variable_key(name): description for name, description in descriptions.items()}
    default_of = {variable_key(name): default for name, default in defaults.items()}
    spellings: dict[str, str] = {}
    for variable in [*descriptions, *used, *defaults]:
        spellings.setdefault(variable_key(variable), variable)
    declared = {}
    for key, variable in spellings.items():
        name = key if variable.isupper() else identifier(variable)
        schema = {"type": "string", "description": description_of.get(key, "")}
        declared[name] = Parameter(schema, default_of.get(key, REQUIRED))
    return declared


@dataclass
class _Variables(Arguments):
    """Arguments that keep their private parts until the prompt is filled."""

    declared: Mapping[str, Parameter]

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self.declared

    def returns(self) -> Schema:
        return {"type": "string"}

    async def resolve(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        check_names(self.parameters, given)
        resolved = {}
        for name, parameter in self.parameters.items():
            value = given.get(name)
            if value is None and not parameter.required:
                value = parameter.default
            resolved[variable_key(name)] = word(to_value(value))
        return resolved

    async def call(self, body: Any, resolved: Mapping[str, Any], context: Context) -> Any:
        return await body(resolved, context)


@dataclass
class _Prompt:
    name: str
    template: Sequence[TemplateMessage]
    max_tokens: int
    temperature: float | None

    async def answer(self, values: Mapping[str, Text], context: Context) -> str:
        messages = []
        audiences = []
        for message in self.template:
            text = Text(*[await self._fill(piece, values, context) for piece in message.pieces])
            audiences += [set(readers) for readers in text.restrictions if MODEL in readers]
            content = worded(text.read_by([MODEL]), ENGLISH).strip()
            if content:
                messages.append(PromptMessage(role=message.role, content=content))
        if sum(len(message["content"]) for message in messages) > MAX_PROMPT:
            raise Refuse(
                tr(
                    "That is too much text for {function}. The limit is {most} characters.",
                    function=self.name,
                    most=MAX_PROMPT,
                )
            )
        answer = await self._complete(messages, context)
        if not audiences:
            return answer
        # What the model wrote from private text is as private as that text.
        return Text.private(answer, set.intersection(*audiences), tr("(private)"))

    async def _complete(self, messages: Sequence[PromptMessage], context: Context) -> str:
        limit = self.max_tokens
        reply = await context.meter.complete("prompt", messages, limit, temperature=self.temperature)
        if reply.spent_on_thinking:
            limit += ROOM_TO_THINK
            reply = await context.meter.complete("prompt", messages, limit, temperature=self.temperature)
        answer = reply.text.strip()
        if not answer:
            raise Failure(self._why_no_text(reply, limit))
        if reply.ending == "length":
            return Text(answer, "\n\n", tr("[Cut off at the limit of {most} tokens.]", most=limit))
        return answer

    def _why_no_text(self, reply: Completion, limit: int) -> Text:
        reason = tr("The model gave {function} no text.", function=self.name)
        if reply.spent_on_thinking:
            return Text(reason, " ", tr("It spent all {most} tokens on thinking.", most=limit))
        return reason

    async def _fill(self, piece: TemplatePiece, values: Mapping[str, Text], context: Context) -> str:
        if isinstance(piece, TemplateQuery):
            return await self._run_query(piece, values, context)
        return _text_of(piece, values)

    async def _run_query(self, query: TemplateQuery, values: Mapping[str, Text], context: Context) -> Text:
        skill = self.name.rpartition(".")[0]
        name = f"{skill}.{query.name}" if skill and "." not in query.name else query.name
        arguments = {key: _text_of(value, values) for key, value in query.named.items()}
        is_required = context.queries.parameters(name)
        first = next(iter(is_required), None)
        if query.first is not None:
            if first is None or first in arguments:
                raise Failure(
                    tr("The template of {function} gives {query} an argument too many.", function=self.name, query=name)
                )
            arguments[first] = _text_of(query.first, values)
        elif first and is_required[first] and "input" in values:
            arguments.setdefault(first, values["input"])
        return word(await context.queries.call(name, arguments))


def _text_of(piece: str | Variable, values: Mapping[str, Text]) -> str:
    return values[variable_key(piece.name)] if isinstance(piece, Variable) else piece
