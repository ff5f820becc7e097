"""A plan that has passed the checker."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from planner.functions.definition import Function
from planner.language.blocks import Block


@dataclass(frozen=True)
class CallSite:
    """A place where the plan calls a function, with every argument named."""

    function: Function
    arguments: Mapping[str, ast.expr]
    number: int
    line: int


@dataclass(frozen=True)
class CheckedBlock:
    plan: "Plan"
    """Its `source` is the whole plan's, in which its nodes have their places."""
    stored: Block


@dataclass(frozen=True)
class Plan:
    source: str
    tree: ast.Module
    sites: Mapping[ast.Call, CallSite]
    loops: Collection[ast.AST]
    """The `for` statements, and the comprehensions that call a function for each item."""
    failed: Collection[int]
    """The numbers of the actions whose results the model has just read, and says did not work."""
    blocks: Mapping[int, CheckedBlock]
    """By the number of the site that opens each."""

    @property
    def all_sites(self) -> list[tuple[ast.Call, CallSite]]:
        """With those inside its blocks."""
        plans = [self, *(block.plan for block in self.blocks.values())]
        return [pair for plan in plans for pair in plan.sites.items()]


def call_source(name: str, arguments: Mapping[str, Any]) -> str:
    """The plan that makes one call with JSON arguments."""
    given = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    return f"{name}({given})"
