"""A skill: a named group of functions, and the way to declare them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, Unpack, overload

from planner.functions.definition import Function, Kind, Traits
from planner.functions.docstrings import summary_of
from planner.functions.phrasings import Idiom, Phrasing
from planner.functions.schemas import identifier
from planner.functions.signatures import TypedArguments

Body = TypeVar("Body", bound=Callable[..., Any])


class Skill:
    """A named group of functions. With an empty name, its functions go by their own names alone."""

    def __init__(self, name: str, functions: Iterable[Function] = (), changing: bool = False) -> None:
        if name and identifier(name) != name:
            raise ValueError(f"A skill's name must be a Python identifier, such as {identifier(name)!r}, not {name!r}.")
        self.name = name
        self.changing = changing
        """Its functions come and go, so an option may name one that is not there now."""
        self.worked: list[tuple[str, str]] = []
        """The goal and the plan of each worked example."""
        self.version = 0
        self.replace(functions)

    def replace(self, functions: Iterable[Function]) -> None:
        """Swap all of the skill's functions. Each is named `skill.function`."""
        self.functions = list(functions)
        self.version += 1

    def add(self, function: Function) -> None:
        self.functions.append(function)
        self.version += 1

    def phrase(self, name: str, examples: Iterable[str | Phrasing], idiom: Idiom | None = None) -> None:
        """Add phrasings to one of the skill's functions, away from where it is declared."""
        by_own_name = {function.own_name: function for function in self.functions}
        function = by_own_name[name]
        function.examples = [*function.examples, *examples]
        function.idiom = idiom or function.idiom
        self.version += 1

    def example(self, goal: str, plan: str) -> None:
        """A worked example for the model. It is shown only while every function in it is on offer."""
        self.worked.append((goal, plan))

    @overload
    def query(self, body: Body, /, **traits: Unpack[Traits]) -> Body: ...
    @overload
    def query(self, /, **traits: Unpack[Traits]) -> Callable[[Body], Body]: ...
    def query(self, body: Any = None, /, **traits: Unpack[Traits]) -> Any:
        """Declare a function that only reads."""
        return self._declare("query", body, traits)

    @overload
    def action(self, body: Body, /, **traits: Unpack[Traits]) -> Body: ...
    @overload
    def action(self, /, **traits: Unpack[Traits]) -> Callable[[Body], Body]: ...
    def action(self, body: Any = None, /, **traits: Unpack[Traits]) -> Any:
        """Declare a function that changes or sends something. It waits for a confirmed card."""
        return self._declare("action", body, traits)

    def _declare(self, kind: Kind, body: Any, traits: Traits) -> Any:
        if body is None:
            return lambda body: self._declare(kind, body, traits)
        name = f"{self.name}.{body.__name__}".lstrip(".")
        description = summary_of(body.__doc__ or "")
        self.add(Function(name, description, kind, TypedArguments(body), body, **traits))
        return body
