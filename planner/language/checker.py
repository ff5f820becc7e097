"""Checks a plan against the functions that it may call, before anything runs. Pure."""

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from planner.functions.arguments import Parameter
from planner.functions.definition import Function
from planner.functions.schemas import ANYTHING, Schema
from planner.language.blocks import Block, standalone
from planner.language.grants import needing_card
from planner.language.helpers import HELPERS, METHODS, Helper
from planner.language.plan import CallSite, CheckedBlock, Plan
from planner.language.syntax import STATEMENTS, dotted, parse
from planner.options import Options
from planner.signals import Rejected, TooComplex
from planner.text import tr

_MOST_PROBLEMS = 4
_NO_METHODS = f"only the listed functions can be called, not methods other than {', '.join(METHODS)}"
_SCALARS = ("string", "integer", "number", "boolean")


def check(
    source: str,
    functions: Mapping[str, Function],
    options: Options | None = None,
    *,
    barred: Collection[str] = (),
    variables: Iterable[str] = (),
    calls: int = 0,
    hidden: bool = False,
) -> Plan:
    """The checked plan, or `Rejected`. `variables` and `calls` are what earlier rounds left.

    With `hidden`, the plan may set hidden parameters, as a button's or a form's does.
    """
    options = options or Options()
    tree = parse(source, print_is_say="print" not in functions)
    checker = _Checker(source, functions, options, barred, hidden, dict.fromkeys(variables, ANYTHING))
    return _checked(checker, tree, calls)


def _checked(checker: "_Checker", tree: ast.Module, calls: int = 0) -> Plan:
    options = checker.options
    for place, statement in enumerate(tree.body):
        if isinstance(statement, ast.With):
            checker.check_block(statement, tree.body[:place])
        else:
            checker.visit(statement)
    if checker.loops and not options.allow_loops:
        raise Rejected(
            f"Line {checker.loops[0].lineno}: loops are switched off, but for comprehensions that call no function. "
            "Pass a whole list to one call, or write each call out, after replan(items) if you need to see them.",
            limit=tr("That needs a loop, and loops are switched off here. Please ask for each item in turn."),
        )
    if checker.problems:
        problems = list(dict.fromkeys(checker.problems))[:_MOST_PROBLEMS]
        raise Rejected(" ".join(problems), tuple(checker.wanted), checker.limit)
    if len(checker.sites) > options.steps_in_plan:
        raise TooComplex(options.steps_in_plan)
    if calls + len(checker.sites) > options.steps_in_run:
        raise TooComplex(options.steps_in_run)
    return Plan(checker.source, tree, checker.sites, checker.loops, checker.failed, checker.blocks)


@dataclass
class _Checker:
    source: str
    functions: Mapping[str, Function]
    options: Options
    barred: Collection[str]
    hidden: bool
    scope: dict[str, Schema]
    in_block: bool = False
    blocks: dict[int, CheckedBlock] = field(default_factory=dict)
    sites: dict[ast.Call, CallSite] = field(default_factory=dict)
    loops: list[ast.stmt | ast.expr] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)
    limit: str = ""

    def reject(self, node: ast.expr | ast.stmt, problem: str) -> Schema:
        self.problems.append(f"Line {node.lineno}: {problem}.")
        return ANYTHING

    def visit(self, node: ast.AST) -> Schema:
        """Check a node, and give what is known of its value."""
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                schema = self.visit(value)
                self.scope[name] = schema if self.scope.get(name, schema) == schema else ANYTHING
            case ast.AugAssign(target=ast.Name(id=name) as target, value=value):
                self.visit(target)
                self.visit(value)
                self.scope[name] = ANYTHING
            case ast.For(target=target, iter=items, body=body):
                self.loops.append(node)
                self.bind_item(target, self.visit(items))
                for statement in body:
                    self.visit(statement)
            case ast.ListComp() | ast.GeneratorExp():
                return self.check_comprehension(node)
            case ast.With():
                self.reject(node, "a with block cannot stand inside anything else")
            case ast.Lambda():
                self.reject(node, "a lambda is allowed only as the key of sorted, min or max")
            case ast.Name(id=name):
                if name in self.scope:
                    return self.scope[name]
                self.reject(node, f"{name} is not defined. Put text in quotes")
            case ast.Attribute() if self.names_function(node):
                path = dotted(node)
                self.reject(node, f"{path} is a function, so call it: {path}(...)")
            case ast.Attribute(value, name) | ast.Subscript(value, ast.Constant(value=str(name))):
                return self.check_field(node, self.visit(value), name)
            case ast.Subscript(value=value, slice=index):
                self.visit(index)
                owner = self.visit(value)
                if isinstance(index, ast.Slice):
                    return owner
                if owner.get("type") in _SCALARS:
                    return self.reject(node, f"this {owner['type']} has no items")
                return dict(owner.get("items", ANYTHING))
            case ast.Constant(value=str()):
                return {"type": "string"}
            case ast.Call():
                return self.check_call(node)
            case _:
                for inner in ast.iter_child_nodes(node):
                    self.visit(inner)
        return ANYTHING

    def check_block(self, node: ast.With, earlier: Sequence[ast.stmt]) -> None:
        """The block is a plan of its own, which has only the variable that its opener gives it."""
        call = node.items[0].context_expr
        assert isinstance(call, ast.Call)
        function = self.opener_named(dotted(call.func))
        if not function or not function.opens:
            self.reject(node, "With is not allowed in a plan, but for a block that is listed among the functions")
            return
        for value in [*call.args, *(keyword.value for keyword in call.keywords)]:
            self.visit(value)
        site = self.add_site(call, function)
        target = node.items[0].optional_vars
        variable = dotted(target) if target else None
        if variable and not function.opens.variable:
            self.reject(node, f"{function.own_name} gives no value, so leave out `as`")
        if not site or self.problems:
            return
        plan = self.stored_plan(node.body, earlier, {variable: function.opens.variable} if variable else {}, node)
        afresh = {}
        for name, value in site.arguments.items():
            line = ast.copy_location(ast.Expr(value), value)
            afresh[name] = ast.unparse(self.stored_plan([line], earlier, {}).tree)
        called = [inner.function for inner in plan.sites.values()]
        stored = Block(
            source=ast.unparse(plan.tree),
            variable=variable,
            arguments=afresh,
            functions=[function.name for function in called],
            using_model=[function.name for function in called if function.uses_model],
            needing_card=[inner.function.name for inner in needing_card(plan)],
        )
        self.blocks[site.number] = CheckedBlock(plan, stored)

    def stored_plan(
        self,
        statements: Sequence[ast.stmt],
        earlier: Sequence[ast.stmt],
        scope: dict[str, Schema],
        block: ast.With | None = None,
    ) -> Plan:
        """Any action has to stand inside the `block`, since one from above it would be done again on every run."""
        tree = standalone(statements, earlier, self.functions)
        plan = _checked(_Checker(self.source, self.functions, self.options, self.barred, False, scope, True), tree)
        for site in plan.sites.values():
            if site.function.kind == "action" and (block is None or site.line < block.lineno):
                raise Rejected(f"Line {site.line}: a with block runs later, so it cannot use this action's result.")
        return plan

    def opener_named(self, name: str | None) -> Function | None:
        openers = (function for function in self.functions.values() if function.opens)
        return next((function for function in openers if name in (function.name, function.own_name)), None)

    def bind_item(self, target: ast.expr, items: Schema) -> None:
        self.scope[str(dotted(target))] = items.get("items", ANYTHING)

    def check_comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Schema:
        outer = dict(self.scope)
        first = node.generators[0]
        first_items = self.visit(first.iter)
        calls_before = len(self.sites)
        for loop in node.generators:
            self.bind_item(loop.target, first_items if loop is first else self.visit(loop.iter))
            for condition in loop.ifs:
                self.visit(condition)
        schema = self.visit(node.elt)
        if len(self.sites) > calls_before:
            self.loops.append(node)
        self.scope = outer
        return {"type": "array", "items": schema}

    def names_function(self, node: ast.Attribute) -> bool:
        """Whether this is a function's name, and not a field of a variable that is named like its skill."""
        path = dotted(node) or ""
        return path in self.functions and path.partition(".")[0] not in self.scope

    def check_field(self, node: ast.expr, owner: Schema, name: str) -> Schema:
        if owner.get("type") == "array":
            return {"type": "array", "items": self.check_field(node, owner.get("items", ANYTHING), name)}
        if owner.get("type") in _SCALARS:
            return self.reject(node, f"this {owner['type']} has no field {name!r}")
        fields: Mapping[str, Schema] = owner.get("properties") or {}
        # As in JSON Schema, a tool's result may hold more than it declares. Only `result["key"]` reaches that.
        if fields and name not in fields and not owner.get("additionalProperties", isinstance(node, ast.Subscript)):
            return self.reject(node, f"there is no field {name!r}. The fields are: {', '.join(fields)}")
        return fields.get(name, ANYTHING)

    def check_call(self, node: ast.Call) -> Schema:
        name = dotted(node.func)
        if name in HELPERS and name not in self.functions:
            return self.check_helper(node, HELPERS[name])
        if isinstance(node.func, ast.Attribute) and self.is_method(node.func):
            self.visit(node.func.value)
            return self.check_helper(node, METHODS[node.func.attr])
        for value in [*node.args, *(keyword.value for keyword in node.keywords)]:
            self.visit(value)
        if name in STATEMENTS:
            return self.check_statement(node, name)
        if name is None:
            return self.reject(node, _NO_METHODS)
        function = self.functions.get(name) or self.opener_named(name)
        if function is None:
            self.wanted.append(name)
            on_variable = name.partition(".")[0] in self.scope
            return self.reject(node, f"there is no function {name}" + (f", and {_NO_METHODS}" if on_variable else ""))
        if function.opens:
            return self.reject(node, f"write `with {function.own_name}(...):`, and below it what is to run")
        return function.returns if self.add_site(node, function) else ANYTHING

    def add_site(self, node: ast.Call, function: Function) -> CallSite | None:
        name = function.name
        if name in self.barred:
            self.limit = tr("That needs {function}, which is not available to you here.", function=name)
            self.reject(node, f"{name} is not available")
            return None
        if self.in_block and function.unattended == "never":
            self.limit = tr("{function} cannot be part of an automation.", function=name)
            self.reject(node, f"{name} cannot be in a with block")
        self.sites[node] = CallSite(function, self.bind(node, function), len(self.sites) + 1, node.lineno)
        return self.sites[node]

    def is_method(self, node: ast.Attribute) -> bool:
        """Whether this is a method of a value, and not a function such as `web.get`."""
        path = dotted(node)
        on_value = path is None or (path not in self.functions and path.partition(".")[0] in self.scope)
        return on_value and node.attr in METHODS

    def check_statement(self, node: ast.Call, name: str) -> Schema:
        if self.in_block and name in ("ask", "replan", "failed"):
            self.reject(node, f"a with block runs later, with no planner, so it cannot use {name}")
        elif name == "failed":
            match node.args:
                case [ast.Constant(value=int(number))]:
                    self.failed.append(number)
                case _:
                    self.reject(node, "failed takes the number of one action")
        elif name != "replan" and len(node.args) + len(node.keywords) != 1:
            self.reject(node, f"{name} takes one argument")
        return ANYTHING

    def check_helper(self, node: ast.Call, helper: Helper) -> Schema:
        given = [self.visit(argument) for argument in node.args]
        if len(given) not in helper.arguments or any(keyword.arg not in helper.keywords for keyword in node.keywords):
            return self.reject(node, f"write it as {helper.usage}")
        items = given[0] if len(given) == 1 else ANYTHING
        for keyword in node.keywords:
            if keyword.arg == "key":
                self.check_key(keyword.value, items)
            else:
                self.visit(keyword.value)
        return items if helper is HELPERS["sorted"] else ANYTHING

    def check_key(self, key: ast.expr, items: Schema) -> None:
        if not isinstance(key, ast.Lambda) or len(key.args.args) != 1 or ast.unparse(key.args) != key.args.args[0].arg:
            self.reject(key, "write the key as lambda item: ...")
            return
        outer = dict(self.scope)
        calls_before = len(self.sites)
        self.scope[key.args.args[0].arg] = items.get("items", ANYTHING)
        self.visit(key.body)
        self.scope = outer
        if len(self.sites) > calls_before:
            self.reject(key, "a key cannot call a function")

    def bind(self, node: ast.Call, function: Function) -> dict[str, ast.expr]:
        """The call's arguments by parameter."""
        parameters = function.arguments.parameters if self.hidden else function.arguments.visible
        takes = f"It takes: {', '.join(parameters) or 'nothing'}"
        if len(node.args) > len(parameters):
            self.reject(node, f"{function.name} has too many arguments. {takes}")
        given = dict(zip(parameters, node.args, strict=False))
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg not in parameters:
                self.reject(node, f"{function.name} has no argument {keyword.arg!r}. {takes}")
            elif given.setdefault(keyword.arg, keyword.value) is not keyword.value:
                self.reject(node, f"{function.name} is given {keyword.arg!r} twice")
        for name, parameter in parameters.items():
            argument = given.get(name)
            if argument is None and parameter.required:
                self.reject(node, f"{function.name} needs the argument {name!r}")
            elif isinstance(argument, ast.Constant):
                expected = _expected_instead(argument.value, parameter)
                if expected:
                    self.reject(node, f"{name!r} of {function.name} must be {expected}")
        return given


def _expected_instead(value: object, parameter: Parameter) -> str | None:
    """What a literal should have been, if it does not fit. Text takes any value, as its wording."""
    kind = parameter.schema.get("type")
    choices = parameter.schema.get("enum")
    if value is None:
        return "given a value" if parameter.required and kind else None
    if choices and value not in choices:
        return f"one of {', '.join(map(repr, choices))}"
    if kind in ("integer", "number") and isinstance(value, str | bool):
        return "a number"
    if kind == "boolean" and not isinstance(value, bool):
        return "True or False"
    return {"array": "a list", "object": "a dict"}.get(kind or "")
