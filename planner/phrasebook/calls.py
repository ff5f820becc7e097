"""The calls that a message asks for, and their plan text."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from planner.functions.arguments import ArgumentType
from planner.functions.definition import Function
from planner.functions.phrasings import Previous
from planner.phrasebook.slots import literal
from planner.run import LAST_RESULT


@dataclass(frozen=True)
class ClauseCall:
    """A clause as understood. Each argument is plan text, or a `Previous`."""

    function: Function
    arguments: Mapping[str, str | Previous]
    types: Mapping[str, ArgumentType] = field(compare=False)
    said: frozenset[str] = field(default=frozenset(), compare=False)
    """The arguments that the message itself gave."""
    fragment: bool = field(default=False, compare=False)
    """An action with no verb, or a query that was matched on few words."""

    @property
    def is_action(self) -> bool:
        return self.function.kind == "action"

    @property
    def chained(self) -> bool:
        """Whether it takes the result of the clause before."""
        return Previous.RESULT in self.arguments.values()

    @property
    def names_someone(self) -> bool:
        return any(self.types[name].placed for name in self.said)


def write_plan(calls: Sequence[ClauseCall]) -> str:
    """A chained call gets the results of all the calls since the last chained one."""
    lines: list[str] = []
    variables: list[str] = []
    results = [LAST_RESULT] if calls[0].chained else []
    for number, call in enumerate(calls):
        line = _write_call(call, results)
        result_is_needed = not call.chained and any(later.chained for later in calls[number + 1 :])
        if result_is_needed:
            variable = call.function.idiom.result
            if variable in variables:
                variable += str(number + 1)
            variables.append(variable)
            if number > 0 and calls[number - 1].chained:
                results = []
            results.append(variable)
            line = f"{variable} = {line}"
        lines.append(line)
    return "\n".join(lines)


def _write_call(call: ClauseCall, results: Sequence[str]) -> str:
    """`results` are the variables that `Previous.RESULT` stands for."""
    arguments = []
    for name in call.function.arguments.parameters:
        match call.arguments.get(name):
            case Previous.RESULT:
                fields = "\\n".join("{" + variable + "}" for variable in results)
                arguments.append(f'{name}=f"{fields}"')
            case str(source):
                arguments.append(f"{name}={source}")
    return f"{call.function.name}({', '.join(arguments)})"


def call_in(plan: str, functions: Mapping[str, Function]) -> list[ClauseCall] | None:
    """The one call of a plan that came from an answer, a button or a form."""
    match ast.parse(plan).body:
        case [ast.Expr(value=ast.Call(func=name, args=[], keywords=keywords))] if ast.unparse(name) in functions:
            function = functions[ast.unparse(name)]
            arguments = {str(keyword.arg): _source_of(keyword.value) for keyword in keywords}
            parameters = function.arguments.visible
            types = {name: parameter.type for name, parameter in parameters.items() if parameter.type}
            return [ClauseCall(function, arguments, types, frozenset(arguments) & frozenset(types))]
    return None


def _source_of(node: ast.expr) -> str:
    return literal(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
