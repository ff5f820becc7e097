"""The `with` block, which a plan stores to run later. It takes along the lines that make its variables."""

import ast
from collections.abc import Collection, Iterable, Sequence

from pydantic import BaseModel

from planner.language.syntax import dotted

BLOCK = "block"
"""The hidden parameter in which an opener is given its block."""


class Block(BaseModel):
    """What an opener has to store. `Planner.granted` makes a run of it."""

    source: str
    variable: str | None
    """The name after `as`."""
    arguments: dict[str, str]
    """For each of the opener's arguments, a plan that works it out afresh. `Planner.value_of` runs one."""
    functions: list[str]
    using_model: list[str]
    needing_card: list[str]
    """The actions that confirming the block does not grant."""


def standalone(statements: Sequence[ast.stmt], earlier: Sequence[ast.stmt], functions: Collection[str]) -> ast.Module:
    """The statements, after those of the earlier ones that they rely on."""
    needed = _inputs(statements, functions)
    kept: list[ast.stmt] = []
    for statement in reversed(earlier):
        if not isinstance(statement, ast.With) and not needed.isdisjoint(assigned(statement)):
            kept.insert(0, statement)
            needed = _inputs([*kept, *statements], functions)
    return ast.Module([*kept, *statements], [])


def assigned(node: ast.AST) -> set[str]:
    """The variables that it may set for the lines after it."""
    own = _names(_comprehension_targets(node), ast.Store)
    return _names([node], ast.Store) - own


def _inputs(statements: Iterable[ast.stmt], functions: Collection[str]) -> set[str]:
    """The variables that are read before they have surely been set."""
    needed: set[str] = set()
    surely_set: set[str] = set()
    for statement in statements:
        needed |= _read_by(statement, functions) - surely_set
        if isinstance(statement, ast.Assign):
            surely_set |= assigned(statement)
    return needed


def _read_by(statement: ast.stmt, functions: Collection[str]) -> set[str]:
    """A skill's name is no variable, though one may share it."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call) and dotted(node.func) in functions]
    skills = {node for call in calls for node in ast.walk(call.func)}
    added_to = {node.target for node in ast.walk(statement) if isinstance(node, ast.AugAssign)}
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name) and node not in skills]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load) or name in added_to}
    return read - _names(_comprehension_targets(statement), ast.Store)


def _comprehension_targets(node: ast.AST) -> list[ast.expr]:
    return [loop.target for loop in ast.walk(node) if isinstance(loop, ast.comprehension)]


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> set[str]:
    inner = [part for node in nodes for part in ast.walk(node)]
    return {part.id for part in inner if isinstance(part, ast.Name) and isinstance(part.ctx, use)}
