"""Makes the `Question` for what a function asks, or for an argument that is missing."""

import ast
import textwrap
from collections.abc import Iterator, Mapping
from uuid import uuid4

from planner.functions.arguments import Parameter
from planner.functions.definition import Function
from planner.language.syntax import dotted
from planner.question import Offered, Question
from planner.signals import Ask, Option
from planner.text import tr

MOST_OPTIONS = 12


def question_at(plan: str, call: ast.Call, function: Function, ask: Ask) -> Question | None:
    """For what one of the plan's calls has asked. None if it is not known which argument that is about."""
    tree = ast.parse(textwrap.dedent(plan))
    place = (call.lineno, call.col_offset, call.end_col_offset)
    node = next(node for node in _calls_in(tree) if (node.lineno, node.col_offset, node.end_col_offset) == place)
    _name_arguments(node, function)
    holders = [keyword for keyword in node.keywords if _text_about(keyword.value, ask.about, exactly=True)]
    name = ask.parameter or next((str(keyword.arg) for keyword in holders), "")
    if name not in function.arguments.visible:
        return None
    return _with_gap(tree, node, function, name, ask)


def first_missing(plan: str, functions: Mapping[str, Function]) -> tuple[Ask, Question] | None:
    """The question for the first required argument that the plan leaves out."""
    tree = ast.parse(plan)
    for node, function, name in _missing(tree, functions):
        ask = Ask(_question_for(name, function.arguments.visible[name]), parameter=name)
        return ask, _with_gap(tree, node, function, name, ask)
    return None


def missing_in(plan: str, functions: Mapping[str, Function]) -> list[str]:
    """The names of the required arguments that the plan leaves out."""
    return [name for _, _, name in _missing(ast.parse(plan), functions)]


def _missing(tree: ast.Module, functions: Mapping[str, Function]) -> Iterator[tuple[ast.Call, Function, str]]:
    for node in _calls_in(tree):
        function = functions.get(dotted(node.func) or "")
        if function is None:
            continue
        _name_arguments(node, function)
        given = {keyword.arg for keyword in node.keywords}
        for name, parameter in function.arguments.visible.items():
            if parameter.required and name not in given:
                yield node, function, name


def options_of(parameter: Parameter) -> list[Option]:
    """Those that its type allows, if they are few."""
    if parameter.schema.get("type") == "boolean":
        return [Option(tr("Yes"), True), Option(tr("No"), False)]
    return [Option(str(value), value) for value in parameter.schema.get("enum") or ()]


def _question_for(name: str, parameter: Parameter) -> str:
    what = parameter.schema.get("description") or name.replace("_", " ")
    if parameter.type and parameter.type.question and name in parameter.type.usual_names:
        return parameter.type.question
    if parameter.schema.get("type") == "boolean":
        return tr("Yes or no: {what}?", what=what)
    if name == "reason":
        return tr("What is the reason?")
    return tr("What should I put for “{what}”?", what=what)


def _calls_in(tree: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call)]


def _name_arguments(node: ast.Call, function: Function) -> None:
    by_place = [ast.keyword(name, value) for name, value in zip(function.arguments.visible, node.args, strict=False)]
    node.keywords = [*by_place, *node.keywords]
    node.args = []


def _text_about(argument: ast.expr, about: str, exactly: bool = False) -> ast.Constant | None:
    """The argument's text that is, or else holds, the unclear words."""
    items = argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]
    texts = [item for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    equal = [text for text in texts if str(text.value).strip() == about.strip()]
    holding = [] if exactly or not about else [text for text in texts if about in str(text.value)]
    return next(iter(equal or holding), None)


def _with_gap(tree: ast.Module, node: ast.Call, function: Function, name: str, ask: Ask) -> Question:
    gap = uuid4().hex
    keyword = next((keyword for keyword in node.keywords if keyword.arg == name), None)
    if keyword is None:
        keyword = ast.keyword(name, ast.Constant(None))
        node.keywords.append(keyword)
    text = _text_about(keyword.value, ask.about)
    if text is None:
        was = keyword.value
        text = keyword.value = ast.Constant(was.value if isinstance(was, ast.Constant) else None)
    given = text.value if isinstance(text.value, str) else ""
    text.value = gap
    before, _, after = ast.unparse(tree).partition(gap)
    parameter = function.arguments.parameters[name]
    options = ask.options or options_of(parameter)
    return Question(
        function=function.name,
        parameter=name,
        before=before[:-1],  # without the quotation marks around the gap
        after=after[1:],
        given=given,
        about=ask.about if ask.about in given else "",
        options=[Offered(label=label, value=value) for label, value in options[:MOST_OPTIONS]],
        takes_dates=parameter.takes_dates,
        takes_all=ask.takes_all and len(options) <= MOST_OPTIONS,
    )
