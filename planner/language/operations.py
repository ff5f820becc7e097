"""The plan language's operators, on values that are known. Each raises `TypeError` for a wrong one."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from planner.language.coercions import as_list, as_number, comparable, is_true
from planner.language.syntax import ARITHMETIC, COMPARISONS, number_format
from planner.signals import Mistake, Refuse
from planner.text import ENGLISH, Text, tr, worded
from planner.values import Worded, data, restricted, restrictions_on, restrictions_within, word

_LONGEST_KEY_SHOWN = 50


def combine(node: ast.expr, values: list[Any]) -> Any:
    """The value of a node, given those of its operands."""
    match node:
        case ast.List() | ast.Tuple():
            return values
        case ast.Dict(keys=keys):
            names = [worded(word(key), ENGLISH) for key in values[: len(keys)]]
            return dict(zip(names, values[len(keys) :], strict=True))
        case ast.JoinedStr():
            return Text(*values)
        case ast.FormattedValue(format_spec=ast.expr() as spec):
            digits = format(as_number(values[0]), number_format(spec) or "")
            return word(restricted(digits, restrictions_on(values)))
        case ast.FormattedValue():
            return word(values[0])
        case ast.Attribute(attr=name):
            return _item(values[0], name)
        case ast.Subscript(slice=ast.Slice()):
            return _slice(*values)
        case ast.Subscript():
            return _item(*values)
        case ast.UnaryOp(op=ast.Not()):
            return restricted(not is_true(values[0]), restrictions_on(values))
        case ast.UnaryOp():
            return _arithmetic(ast.Sub, 0, values[0])
        case ast.BinOp(op=operator):
            return _arithmetic(type(operator), *values)
    assert isinstance(node, ast.Compare)
    return restricted(_compare(node.ops, values), restrictions_within(values))


def operands(node: ast.expr) -> list[ast.expr]:
    """The parts whose values `combine` takes, in its order."""
    match node:
        case ast.FormattedValue(value=value):
            return [value]
        case ast.Subscript(value=owner, slice=ast.Slice(lower=lower, upper=upper)):
            return [owner, lower or ast.Constant(None), upper or ast.Constant(None)]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def only_places(node: ast.expr) -> bool:
    """Whether the node puts its operands whole into a text, a list or a dict, and never looks into them."""
    if isinstance(node, ast.FormattedValue):
        return node.format_spec is None
    return isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.JoinedStr)


def _compare(operators: Sequence[ast.cmpop], values: Sequence[Any]) -> bool:
    sides = [comparable(value) for value in values]
    has_number = any(type(side) in (int, float) for side in sides)
    by_value = not any(isinstance(operator, ast.In | ast.NotIn | ast.Is | ast.IsNot) for operator in operators)
    if has_number and by_value:
        with suppress(TypeError):  # A tool may give an amount as text.
            sides = [as_number(side) for side in sides]
    comparisons = [COMPARISONS[type(operator)] for operator in operators]
    return all(holds(*pair) for holds, pair in zip(comparisons, pairwise(sides), strict=True))


def _arithmetic(operator: type[ast.AST], left: Any, right: Any) -> Any:
    if operator is ast.Add and (isinstance(data(left), str) or isinstance(data(right), str)):
        return word(left) + word(right)
    if operator is ast.Add and (isinstance(data(left), list) or isinstance(data(right), list)):
        result: Any = [*_items_or_itself(left), *_items_or_itself(right)]
    else:
        result = as_number(ARITHMETIC[operator](as_number(left), as_number(right)))
    return restricted(result, restrictions_on([left, right]))


def _items_or_itself(value: Any) -> list[Any]:
    inner = data(value)
    return inner if isinstance(inner, list) else [value]


def _slice(owner: Any, lower: Any, upper: Any) -> Any:
    inner = data(owner)
    whole = comparable(inner) if isinstance(inner, str) else as_list(inner)
    return restricted(whole[data(lower) : data(upper)], restrictions_on([owner, lower, upper]))


def _item(owner: Any, key: Any) -> Any:
    """A field or an index. A field of a list is that field of each item."""
    inner = data(owner)
    wanted = comparable(key)
    if isinstance(inner, dict) and isinstance(wanted, str | int) and str(wanted) in inner:
        found = inner[str(wanted)]
    elif isinstance(inner, list) and isinstance(wanted, str):
        found = [_item(item, key) for item in inner]
    elif isinstance(inner, list) and isinstance(wanted, int) and -len(inner) <= wanted < len(inner):
        found = inner[wanted]
    else:
        shown = word(restricted(repr(str(wanted)[:_LONGEST_KEY_SHOWN]), restrictions_within([key])))
        raise Mistake(tr("The plan looks for {key} in a result that does not have it.", key=shown))
    if isinstance(found, Worded) and found.concealed and found.data is None:
        raise Refuse(found.text)
    return restricted(found, restrictions_on([owner, key]))
