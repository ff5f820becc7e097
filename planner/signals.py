"""How a function, a hook or the checker ends a run early. Each carries words for the person."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from planner.text import tr


class Stop(Exception):
    """Ends the run. The planner turns it into the run's outcome."""


class Option(NamedTuple):
    """One possible answer to a question: what its button says, and the argument that it gives."""

    label: str
    value: Any


class Ask(Stop):
    """A detail is missing or unclear. The answer goes to `parameter`, or else to the argument that it is `about`."""

    def __init__(
        self,
        question: str = "",
        about: str = "",
        hint: str = "",
        *,
        parameter: str = "",
        options: Iterable[Option] = (),
        takes_all: bool = False,
    ) -> None:
        super().__init__(question)
        self.about = about
        """The plan's value that was unclear, such as "Sam"."""
        self.hint = hint
        """Where a better plan could do without the question: what the model that wrote this one is told first."""
        self.parameter = parameter
        self.options = list(options)
        self.takes_all = takes_all
        """The last option stands for all the others, so "both" picks it."""


@contextmanager
def asking_about(parameter: str) -> Iterator[None]:
    """The answer to a question from this block goes to that parameter."""
    try:
        yield
    except Ask as ask:
        ask.parameter = parameter
        raise


class Refuse(Stop):
    """It may not or cannot be done."""


class Failure(Stop):
    """It was tried, and did not work (`failed`), worked in part (`partial`) or may have worked (`unknown`)."""

    def __init__(self, reason: str, status: Literal["failed", "partial", "unknown"] = "failed") -> None:
        super().__init__(reason)
        self.status = status


class Mistake(Failure):
    """The plan is at fault, as with a missing field or a wrong type. A model that wrote it gets to mend it."""


class Breakdown(Failure):
    """A function crashed or took too long, which no other plan would mend."""


class NotUnderstood(Stop):
    """No plan could be written for the goal."""


class PartlyUnderstood(NotUnderstood):
    """The goal is of a kind that no single function would serve, so none is suggested."""


class Rejected(Refuse):
    """The checker's verdict on a plan, worded so that a model can repair it."""

    def __init__(self, reason: str, wanted: tuple[str, ...] = (), limit: str = "") -> None:
        super().__init__(reason)
        self.wanted = wanted
        """Names that the plan called and that do not exist."""
        self.limit = limit
        """For the person, if it is one of the operator's limits that the plan broke."""


class TooComplex(Rejected):
    def __init__(self, max_steps: int) -> None:
        reason = tr(
            "Sorry, plan too complex: it needs more than {most} steps. Split the request into smaller ones.",
            most=max_steps,
        )
        super().__init__(reason, limit=reason)


class Interrupted(Exception):
    """Storage went away. It passes through the planner, so that the host can resume the run from its journal."""
