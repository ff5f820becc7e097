"""Walks a checked plan. It makes no call itself, and does a bounded amount of work."""

import ast
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from planner.language.blocks import BLOCK
from planner.language.coercions import as_list, is_true
from planner.language.endings import CutShort, Ending, Finished, Halt, MustRead, Replan, Undecided
from planner.language.helpers import HELPERS, METHODS, items_among
from planner.language.operations import combine, only_places, operands
from planner.language.plan import CallSite, Plan
from planner.language.syntax import STATEMENTS, dotted
from planner.language.unread import Unread, bare, holding, origins_of
from planner.options import Options
from planner.signals import Ask, Mistake, Refuse, Stop
from planner.text import MODEL, tr
from planner.values import (
    MAX_SIZE,
    PUBLIC,
    UNKNOWN,
    Restrictions,
    measure,
    restricted,
    restrictions_on,
    restrictions_within,
    selection,
    word,
)

_FUEL = 5 * MAX_SIZE
"""The work that one walk may do. Each value costs its size and `_NODE_COST`."""
_NODE_COST = 100

TakeStep = Callable[[CallSite, Sequence[int], dict[str, Any]], Awaitable[Any]]
"""(the site, the iteration of each loop around it, the arguments) -> the call's value."""


@dataclass
class Progress:
    """Where a walk has got to."""

    variables: dict[str, Any]
    shown: list[Any] = field(default_factory=list)
    line: int = 1
    branched: bool = False
    """It has come to an `if` statement."""

    def copy(self) -> "Progress":
        return Progress(dict(self.variables), list(self.shown), self.line, self.branched)


class Evaluator:
    def __init__(self, plan: Plan, options: Options, progress: Progress, take_step: TakeStep) -> None:
        self._plan = plan
        self._options = options
        self._progress = progress
        self._take_step = take_step
        self._iterations: list[int] = []
        self._fuel = _FUEL
        self._secrets = PUBLIC
        """The restrictions on the values that chose the way to here."""
        self._picks = PUBLIC
        """Those of them that are on the conditions which picked a loop's present item."""

    async def run(self) -> Ending:
        try:
            await self._execute_all(self._plan.tree.body)
        except Halt as halt:
            return halt.ending
        except Stop as stop:
            return CutShort(stop)
        return Finished()

    async def _execute_all(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._progress.line = statement.lineno
            secrets = self._secrets
            picks = self._picks
            try:
                await self._execute(statement)
            except (TypeError, ArithmeticError) as error:
                problem = error.args[0] if len(error.args) == 1 else str(error)
                line = str(statement.lineno)
                reason = tr("Line {line} of the plan cannot be worked out: {problem}.", line=line, problem=problem)
                raise Mistake(reason) from None
            self._secrets = secrets
            self._picks = picks

    async def _execute(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                await self._assign(name, value)
            case ast.AugAssign(target=ast.Name(id=name) as target, op=operator, value=value):
                await self._assign(name, ast.BinOp(target, operator, value))
            case ast.If(test=test, body=body, orelse=orelse):
                self._progress.branched = True
                await self._execute_all(body if await self._holds(test) else orelse)
            case ast.For(target=target, iter=items, body=body):
                async for _ in self._iterate([ast.comprehension(target, items, [], 0)], limited=True):
                    await self._execute_all(body)
            case ast.With(items=[ast.withitem(context_expr=opener)]):
                await self._value(opener)
            case ast.Expr(value=expression):
                result = bare(await self._value(expression))
                if result is not None and not self._is_action(expression):
                    self._progress.shown.append(result)

    async def _assign(self, name: str, node: ast.expr) -> None:
        """A function's result says for itself who may read it. Anything else is as private as the way to it."""
        value = await self._value(node)
        self._progress.variables[name] = value if node in self._plan.sites else _restricted(value, self._secrets)

    def _is_action(self, node: ast.expr) -> bool:
        site = self._plan.sites.get(node) if isinstance(node, ast.Call) else None
        return site is not None and site.function.kind == "action"

    def _spend(self, amount: int) -> None:
        self._fuel -= amount
        if self._fuel < 0:
            raise Refuse(tr("The plan does too much work. Ask for less at once."))

    def _choose_by(self, value: Any) -> Any:
        """The way on depends on this value, so it has to be there, and read."""
        if value is UNKNOWN:
            raise Halt(Undecided())
        require_read([value])
        self._secrets |= restrictions_on([value])
        return value

    async def _holds(self, node: ast.expr) -> bool:
        value = self._choose_by(await self._value(node))
        if self._iterations:
            self._picks |= restrictions_on([value])
        return is_true(value)

    async def _iterate(self, loops: Sequence[ast.comprehension], limited: bool) -> AsyncIterator[None]:
        """Yields once for each turn of the nested loops, with their variables set."""
        if not loops:
            yield
            return
        loop, *inner_loops = loops
        items = as_list(self._choose_by(await self._value(loop.iter)))
        most = self._options.max_loop_items
        if limited and len(items) > most:
            raise Refuse(
                tr(
                    "The plan loops over {count} items, and the limit is {most}. Ask for fewer at once.",
                    count=len(items),
                    most=most,
                )
            )
        outer_picks = self._picks
        for number, item in enumerate(items):
            self._spend(_NODE_COST)
            self._progress.variables[str(dotted(loop.target))] = item
            self._iterations.append(number)
            if await self._all_hold(loop.ifs):
                async for _ in self._iterate(inner_loops, limited):
                    yield
            self._iterations.pop()
            self._picks = outer_picks

    async def _all_hold(self, conditions: Sequence[ast.expr]) -> bool:
        for condition in conditions:
            if not await self._holds(condition):
                return False
        return True

    async def _value(self, node: ast.expr) -> Any:
        value = node.value if isinstance(node, ast.Constant) else await self._compute(node)
        self._spend(_NODE_COST + measure(value))
        return value

    async def _compute(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(id=name):
                if name not in self._progress.variables:
                    raise Mistake(tr("The plan uses {name} before it has a value.", name=name))
                return self._progress.variables[name]
            case ast.IfExp() | ast.BoolOp() | ast.ListComp() | ast.GeneratorExp():
                return await self._chosen_value(node)
            case ast.Call():
                return await self._call(node)
        values = [await self._value(operand) for operand in operands(node)]
        if UNKNOWN in values:
            return UNKNOWN
        if not only_places(node):
            require_read(values)
        return holding(combine(node, [bare(value) for value in values]), values)

    async def _chosen_value(self, node: ast.IfExp | ast.BoolOp | ast.ListComp | ast.GeneratorExp) -> Any:
        """The value of an expression that chooses, which is as private as what it chose by."""
        outer_secrets = self._secrets
        outer_picks = self._picks
        self._secrets = PUBLIC
        if isinstance(node, ast.IfExp):
            chosen = await self._value(node.body if await self._holds(node.test) else node.orelse)
            value = _restricted(chosen, self._secrets)
        elif isinstance(node, ast.BoolOp):
            chosen = await self._short_circuit(node)
            value = _restricted(chosen, self._secrets)
        else:
            items = await self._comprehension(node)
            value = holding(selection(bare(items), self._secrets), [items])
        self._secrets = outer_secrets
        self._picks = outer_picks
        return value

    async def _short_circuit(self, node: ast.BoolOp) -> Any:
        decisive = isinstance(node.op, ast.Or)
        *earlier, last = node.values
        for operand in earlier:
            value = self._choose_by(await self._value(operand))
            if is_true(value) == decisive:
                return value
        return await self._value(last)

    async def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        turns = self._iterate(node.generators, limited=node in self._plan.loops)
        with self._inner_scope():
            items = [_restricted(await self._value(node.elt), self._picks) async for _ in turns]
        return UNKNOWN if UNKNOWN in items else holding([bare(item) for item in items], items)

    @contextmanager
    def _inner_scope(self) -> Iterator[None]:
        """A comprehension's or a lambda's variable does not outlive it."""
        outer_variables = dict(self._progress.variables)
        try:
            yield
        finally:
            self._progress.variables = outer_variables

    async def _call(self, node: ast.Call) -> Any:
        site = self._plan.sites.get(node)
        if site:
            return await self._call_function(site)
        name = dotted(node.func)
        if name in STATEMENTS:
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            values = [await self._value(argument) for argument in given]
            return _statement(name, values, self._secrets)
        return await self._call_helper(node)

    async def _call_function(self, site: CallSite) -> Any:
        """An `ArgumentType` reads a private value whole, so the result is as private as that value."""
        arguments = {name: await self._argument(given) for name, given in site.arguments.items()}
        if site.function.opens:
            arguments[BLOCK] = self._plan.blocks[site.number].stored.model_dump()
        result = await self._take_step(site, self._iterations, arguments)
        parameters = site.function.arguments.parameters
        read_whole = [bare(value) for name, value in arguments.items() if parameters[name].type]
        return _restricted(result, restrictions_within(read_whole))

    async def _argument(self, node: ast.expr) -> Any:
        """Words about an item that a private condition has picked would give that condition away."""
        value = await self._value(node)
        if isinstance(node, ast.Constant) or isinstance(bare(value), int | float):
            return value
        return _restricted(value, self._picks)

    async def _call_helper(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Attribute):
            helper = METHODS[node.func.attr]
            given = [node.func.value, *node.args]
        else:
            helper = HELPERS[str(dotted(node.func))]
            given = node.args
        values = [await self._value(argument) for argument in given]
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        key = keywords.pop("key", None)
        named = {name: await self._value(value) for name, value in keywords.items()}
        if UNKNOWN in [*values, *named.values()]:
            return UNKNOWN
        if helper is HELPERS["str"]:
            return holding(word(bare(values[0])), values)
        require_read([*values, *named.values()])
        if isinstance(key, ast.Lambda):
            named["key"] = await self._keys(key, items_among(values))
        return helper.apply(*values, **named)

    async def _keys(self, key: ast.Lambda, items: Sequence[Any]) -> list[Any]:
        keys = []
        with self._inner_scope():
            for item in items:
                self._progress.variables[key.args.args[0].arg] = item
                keys.append(await self._value(key.body))
        if UNKNOWN in keys:
            raise Halt(Undecided())
        require_read(keys)
        return keys


def require_read(values: Sequence[Any]) -> None:
    """Stop the plan if the model has yet to read any of these."""
    origins = origins_of(values)
    if origins:
        raise Halt(MustRead(origins))


def _restricted(value: Any, restrictions: Restrictions) -> Any:
    if isinstance(value, Unread):
        return Unread(restricted(value.value, restrictions), value.origins)
    return restricted(value, restrictions)


def _statement(name: str, values: Sequence[Any], secrets: Restrictions) -> Any:
    """`say` gives its argument, which is then shown. `ask`, `refuse` and `replan` end the walk."""
    if name == "say":
        return values[0]
    if name == "failed":
        return None
    if UNKNOWN in values:
        raise Halt(Undecided())
    if name == "replan":
        from_the_model = frozenset(readers for readers in secrets if MODEL not in readers)
        raise Halt(Replan([restricted(bare(value), from_the_model) for value in values], origins_of(values)))
    words = word(bare(values[0]))
    raise Halt(CutShort(Ask(words) if name == "ask" else Refuse(words)))
