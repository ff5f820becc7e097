"""Plan text to a tree of the allowed syntax, within limits on size and depth."""

import ast
import operator
import re
import textwrap
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from planner.language.coercions import MAX_NUMBER
from planner.signals import Rejected

MAX_SOURCE = 16_000
MAX_DEPTH = 40

STATEMENTS = ("say", "ask", "refuse", "replan", "failed")
ARITHMETIC: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
COMPARISONS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, group: item in group,
    ast.NotIn: lambda item, group: item not in group,
}
_ALLOWED = {
    *(ast.Module, ast.Expr, ast.Assign, ast.AugAssign, ast.If, ast.Pass, ast.Load, ast.Store),
    *(ast.Call, ast.keyword, ast.Name, ast.Attribute, ast.Subscript, ast.IfExp, ast.Compare),
    *(ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.JoinedStr, ast.FormattedValue),
    *(ast.BinOp, ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub),
    *(ast.For, ast.ListComp, ast.GeneratorExp, ast.comprehension, ast.Slice, ast.Lambda, ast.arguments, ast.arg),
    *(ast.DictComp, ast.SetComp, ast.Set, ast.With, ast.withitem),
    *ARITHMETIC,
    *COMPARISONS,
}


@lru_cache(maxsize=32)  # Confirm checks a plan again
def parse(source: str, print_is_say: bool = True) -> ast.Module:
    """The plan's tree, or `Rejected`. Some models write `print(x)` out of habit where they mean `say(x)`."""
    tree = _parse_python(source)
    stack: list[tuple[ast.AST, int, int]] = [(tree, 0, 1)]
    while stack:
        node, depth, line = stack.pop()
        line = getattr(node, "lineno", line)
        if print_is_say:
            _read_print_as_say(node)
        problem = "it is nested too deeply" if depth > MAX_DEPTH else _problem(node)
        if problem:
            raise Rejected(f"Line {line}: {problem}.")
        children = list(ast.iter_child_nodes(node))
        stack += [(child, depth + 1, line) for child in reversed(children)]
    _AsHelperCalls().visit(tree)
    return ast.fix_missing_locations(tree)


class _AsHelperCalls(ast.NodeTransformer):
    """Sets and dict comprehensions become `set` and `dict` of a list, so that nothing else has to know them."""

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        pair = ast.List([node.key, node.value], ast.Load())
        return self._call("dict", ast.ListComp(pair, node.generators), node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self._call("set", ast.ListComp(node.elt, node.generators), node)

    def visit_Set(self, node: ast.Set) -> ast.AST:
        return self._call("set", ast.List(node.elts, ast.Load()), node)

    def _call(self, helper: str, items: ast.expr, written: ast.expr) -> ast.AST:
        self.generic_visit(items)
        return ast.copy_location(ast.Call(ast.Name(helper, ast.Load()), [items], []), written)


def _read_print_as_say(node: ast.AST) -> None:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print") as name)):
            name.id = "say"


def _parse_python(source: str) -> ast.Module:
    if len(source) > MAX_SOURCE:
        raise Rejected(f"The plan is longer than {MAX_SOURCE:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent(source))
    except SyntaxError as error:
        raise Rejected(f"Line {error.lineno or 1} is not Python ({error.msg}). Write only the plan's code.") from None
    except (ValueError, RecursionError, MemoryError):
        raise Rejected("The plan cannot be read as Python.") from None
    if not tree.body:
        raise Rejected("The plan is empty.")
    return tree


def _problem(node: ast.AST) -> str | None:
    if type(node) not in _ALLOWED:
        return f"{type(node).__name__} is not allowed in a plan"
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)) if name.startswith("_"):
            return f"the name {name} starts with an underscore"
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()) | ast.Assign(targets=[_, _, *_]):
            return "assign to one plain name"
        case ast.Tuple(ctx=ast.Store()) | ast.List(ctx=ast.Store()):
            return "assign to one plain name"
        case ast.keyword(arg=None):
            return "** is not allowed in a plan"
        case ast.Dict(keys=keys) if None in keys:
            return "** is not allowed in a plan"
        case ast.For(orelse=[_, *_]) | ast.comprehension(is_async=1):
            return "this form of loop is not allowed"
        case ast.With(items=items) if len(items) > 1 or not isinstance(items[0].context_expr, ast.Call):
            return "With is not allowed in a plan, but for one call that opens a block"
        case ast.Slice(step=ast.AST()):
            return "a slice cannot have a step"
        case ast.Tuple(elts=parts) if any(isinstance(part, ast.Slice) for part in parts):
            return "a slice must stand alone in its brackets"
        case ast.Constant(value=int(number) | float(number)) if not abs(number) < MAX_NUMBER:
            return "a number is too large"
        case ast.Constant(value=str(text)) if re.search(r"[\x00\ud800-\udfff]", text):
            return "a string holds a character that is not text"
        case ast.Constant(value=value) if not isinstance(value, str | int | float | None):
            return f"{value!r} is not a value that a plan can use"
        case ast.FormattedValue(format_spec=ast.AST() as spec) if not number_format(spec):
            return "only number formats such as :.2f are allowed in an f-string"
    return _difference_from_python(node)


def _difference_from_python(node: ast.AST) -> str | None:
    """The problem with valid Python that the evaluator would not work out as Python does."""
    match node:
        case ast.FormattedValue(conversion=conversion) if conversion in (ord("r"), ord("a")):
            return "!r, !a and = are not allowed in an f-string. Write the plain {value}"
        case ast.FormattedValue(conversion=conversion, format_spec=ast.AST()) if conversion == ord("s"):
            return "a number format cannot follow !s"
        case ast.Compare(ops=operators, comparators=[_, *later] as operands):
            for comparison, operand in zip(operators, operands, strict=True):
                if isinstance(comparison, ast.Is | ast.IsNot) and not _is_singleton(operand):
                    return "`is` compares only with None, True or False. Use =="
            if any(isinstance(part, ast.Call) for operand in later for part in ast.walk(operand)):
                return "a chained comparison cannot end in a call. Join two comparisons with `and`"
        case ast.BinOp(op=operation, left=left, right=right) if not isinstance(operation, ast.Add):
            if _is_text_or_list(left) or _is_text_or_list(right):
                return "only + works on text and lists. Use an f-string to build text"
        case ast.AugAssign(op=operation, value=value) if not isinstance(operation, ast.Add):
            if _is_text_or_list(value):
                return "only += works on text and lists"
        case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.If(test=value) if _says(value):
            return "say(...) must be a statement of its own"
        case ast.Call(args=arguments, keywords=keywords) if any(map(_says, [*arguments, *keywords])):
            return "say(...) must be a statement of its own"
    return None


def _is_singleton(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and (node.value is None or isinstance(node.value, bool))


def _is_text_or_list(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str)
    return isinstance(node, ast.JoinedStr | ast.List | ast.Tuple | ast.ListComp)


def _says(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) and dotted(part.func) == "say" for part in ast.walk(node))


def number_format(spec: ast.AST) -> str | None:
    match spec:
        case ast.JoinedStr(values=[ast.Constant(value=str(text))]) if re.fullmatch(r",?(\.[0-9][f%])?", text):
            return text
    return None


def dotted(node: ast.AST) -> str | None:
    """'leave.request' for the tree of that name."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return f"{owner}.{node.attr}" if owner else None
    return node.id if isinstance(node, ast.Name) else None
