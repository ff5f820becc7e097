"""A run: everything about one goal that has to survive until its card is confirmed. All of it is JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from planner.models.completion import PromptMessage
from planner.models.usage import Usage
from planner.question import Question
from planner.text import Wording, lines
from planner.values import Results, pack, plain, unpack, word
from planner.values.packing import without_data

Outcome = Literal["done", "answered", "awaiting_confirmation", "asked", "refused", "not_understood", "failed"]
Status = Literal["planned", "sending", "done", "failed", "partial", "unknown", "asked", "refused", "skipped"]
LAST_RESULT = "last_result"
"""The variable in which a plan finds what the turn before it did."""
_LARGEST_KEPT = 20_000


class Step(BaseModel):
    key: str
    """Round, call site and iteration."""
    function: str
    status: Status
    effect: Wording | None = None
    """What the step changes or sends, as the card shows it. None for a query."""
    digest: str | None = None
    """What Confirm agrees to: the function, the effect and the arguments. None where the effect cannot be known yet."""
    note: Wording = ""
    """Why it did not work, or what came back."""
    undo: str = ""
    """The plan that takes it back, once it is done."""

    @property
    def round(self) -> int:
        """Counted from 1."""
        return int(self.key.partition(".")[0])

    @property
    def site(self) -> int:
        """The number of its call in the plan."""
        return int(self.key.split(".")[1])


class JournalEntry(Step):
    """A step in the journal."""

    value: Any = None
    reuse: str | None = None
    """For a remote query: the entry holds only while the call's arguments still give this digest."""


class Exposure(BaseModel):
    """The outside systems whose text may have reached the model that plans, by name."""

    called: list[str] = []
    read: list[str] = []
    """Those that had been called when it was last shown results."""
    earlier: list[str] = []
    """Those that it had read when it wrote the conversation's earlier plans, which it is shown again."""

    def note_call(self, source: str | None) -> None:
        if source and source not in self.called:
            self.called.append(source)

    def note_reading(self) -> None:
        self.read = list(self.called)


@dataclass
class _ReturnedObjects:
    """What functions returned in this process, by step. It is not stored, and makes no two runs differ."""

    by_step: dict[str, Any] = field(default_factory=dict, compare=False)

    def __deepcopy__(self, memo: object) -> "_ReturnedObjects":
        return _ReturnedObjects(dict(self.by_step))


class Suggestion(BaseModel):
    """A function that a message may have meant, with what the message gives for it."""

    function: str
    title: Wording
    plan: str
    values: dict[str, Any]
    """For its form, by parameter."""
    needs_form: bool


class Retry(BaseModel):
    """What "try again" does."""

    plan: str
    variables: dict[str, Any] = {}


class Turn(BaseModel):
    """An earlier exchange in the conversation."""

    goal: str
    plan: str | None = None
    outcome: Outcome | Literal["cancelled"]
    question: Wording = ""
    unclear: str = ""
    """The plan's value that the question is about, if the function that asked gave it."""
    planned_by: Literal["model", "phrasebook"] | None = None
    withheld: list[str] = []
    """Private values that its plan may hold, and that no model has seen."""
    exposed_to: list[str] = []
    """The outside systems whose text may have shaped its plan."""
    asking: Question | None = None
    undo: str = ""
    retry: Retry | None = None
    result: Any = None
    """The wording of what it did, packed, for "email HR about it"."""


class Run(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str = Field(default_factory=lambda: uuid4().hex)
    """The same in every copy of the run."""
    goal: str
    outcome: Outcome = "failed"
    answer: Wording = ""
    """For the caller: what the plan showed, or the question, the refusal or the failure."""
    question: Wording = ""
    """The question as a model may read it."""
    unclear: str = ""
    """The plan's value that the question is about, if the function that asked gave it."""
    asking: Question | None = None
    """The same question as a value, if an answer can complete the plan with no planner."""
    suggestions: list[Suggestion] = []
    is_unrelated: bool = False
    """The message seems to ask for nothing that any function does."""
    retry: Retry | None = None
    """For an action that failed, and is known not to have taken place."""
    public_answer: Wording | None = None
    """The answer for any colleague, if the plan used public queries alone."""
    caveats: list[Wording] = []
    """What its results said of their own limits. They end the answer, or the card."""
    steps: list[Step] = []
    rounds: list[str] = []
    """The plan of each round."""
    planned_by: Literal["model", "phrasebook"] | None = None
    offered: list[str] = []
    brief: list[str] = []
    """The offered functions whose descriptions the model has not been shown."""
    history: list[PromptMessage] = []
    """The exchange with the model that plans."""
    usage: Usage = Usage()

    options: dict[str, Any] = {}
    typed: list[str] = []
    withheld: list[str] = []
    """Private values that the phrasebook read, in this turn or an earlier one. A model sees placeholders."""
    journal: dict[str, JournalEntry] = {}
    variables: dict[str, Any] = {}
    shown: list[Any] = []
    unread: list[str] = []
    calls: int = 0
    """`variables`, `shown`, `calls` and the names of the `unread` variables are what earlier rounds left."""
    looks: bool = False
    """A model wrote the plan, and reads each result that it could not foresee before the plan relies on it."""
    shapes: dict[str, Any] = {}
    """The remembered shapes of results that the prompt showed, by function."""
    already_read: list[str] = []
    """A digest of each query's result that the model has read, so that a plan that fetches it again may use it."""
    exposure: Exposure = Field(default_factory=Exposure)
    setbacks: list[str] = []
    """Each error that has been put to the model, with the plan that met it."""
    paused: list[str] = []
    """The steps at which a hook's pause has been put to the person."""
    pressed: bool = False
    """The plan is a button's or a form's, not a planner's."""
    granted: bool = False
    """The plan is a stored block, which was confirmed when it was stored. The goal is its name."""
    _returned: _ReturnedObjects = PrivateAttr(default_factory=_ReturnedObjects)

    def keep_result(self, step: Step, result: Any) -> None:
        self._returned.by_step[step.key] = result
        if isinstance(result, Results) and result.caveat and result.caveat not in self.caveats:
            self.caveats.append(result.caveat)

    @property
    def values(self) -> list[Any]:
        """What each step that is done returned, in order, as its function's own object.

        Those objects are not stored. Once a run has been read back from JSON, a step that is not run again gives plain
        data if it is in the journal, and otherwise None.
        """
        return [self.returned_by(step) for step in self.steps if step.status == "done"]

    def returned_by(self, step: Step) -> Any:
        if step.key in self._returned.by_step:
            return self._returned.by_step[step.key]
        entry = self.journal.get(step.key)
        return plain(unpack(entry.value)) if entry else None

    @property
    def plan(self) -> str | None:
        return "\n".join(self.rounds) or None

    @property
    def step_count(self) -> int:
        return len(self.steps)

    @property
    def acted(self) -> bool:
        """Whether any action has been done."""
        return any(step.effect and step.status == "done" for step in self.steps)

    @property
    def card(self) -> list[str]:
        """The effects that wait for confirmation."""
        return [step.effect for step in self.steps if step.effect and step.status == "planned"]

    @property
    def turn(self) -> Turn:
        return Turn(
            goal=self.goal,
            plan=self.plan,
            outcome=self.outcome,
            question=self.question,
            unclear=self.unclear,
            planned_by=self.planned_by,
            withheld=self.withheld,
            exposed_to=sorted({*self.exposure.read, *self.exposure.earlier}),
            asking=self.asking,
            undo="\n".join(step.undo for step in reversed(self.steps) if step.undo and step.status == "done"),
            retry=self.retry,
            result=self._last_result(),
        )

    def _last_result(self) -> Any:
        done = [self.journal.get(step.key) for step in self.steps if step.undo and step.status == "done"]
        wordings = [word(unpack(without_data(entry.value))) for entry in done if entry]
        if not wordings:
            return self.variables.get(LAST_RESULT)
        result = lines(wordings)
        return pack(result) if result.size <= _LARGEST_KEPT else None
