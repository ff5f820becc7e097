"""Which of a stored plan's actions may take place when nobody is watching."""

import ast
from collections.abc import Iterable

from planner.language.blocks import assigned
from planner.language.plan import CallSite, Plan

_CONTENT = frozenset(["about", "body", "comment", "content", "description", "message", "subject", "summary", "text"])
"""Parameters that hold what is said. Any other may choose whom or what an action affects."""


def needing_card(plan: Plan) -> list[CallSite]:
    """The actions that always ask, and those whose recipients or target an outside result may choose."""
    outside = _OutsideValues(plan)
    actions = [site for site in plan.sites.values() if site.function.kind == "action"]
    return [site for site in actions if site.function.unattended != "runs" or outside.may_aim(site)]


class _OutsideValues:
    """Finds the variables that may hold, or be chosen by, what another system or a model has written."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._variables: set[str] = set()
        before = None
        while before != self._variables:  # A loop carries a value back to the lines above it.
            before = set(self._variables)
            for statement in ast.walk(plan.tree):
                self._follow(statement)

    def may_aim(self, site: CallSite) -> bool:
        parameters = site.function.arguments.parameters
        aiming = [value for name, value in site.arguments.items() if parameters[name].type or name not in _CONTENT]
        return self._reach(aiming)

    def _follow(self, statement: ast.AST) -> None:
        match statement:
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.If(test=value) if self._reach([value]):
                self._variables |= assigned(statement)
            case ast.For(iter=items):
                conditions = [node.test for node in ast.walk(statement) if isinstance(node, ast.If)]
                if self._reach([items, *conditions]):
                    self._variables |= assigned(statement)
            case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
                if self._reach([part for loop in loops for part in (loop.iter, *loop.ifs)]):
                    self._variables |= {ast.unparse(loop.target) for loop in loops}

    def _reach(self, expressions: Iterable[ast.expr]) -> bool:
        return any(self._is_outside(node) for expression in expressions for node in ast.walk(expression))

    def _is_outside(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self._variables
        site = self._plan.sites.get(node) if isinstance(node, ast.Call) else None
        return bool(site and (site.function.source or site.function.remote))
