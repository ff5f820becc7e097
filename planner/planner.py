"""The library's front door."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext
from typing import Any

from planner.context import Context
from planner.driver import Driver
from planner.execution.calls import Invoker
from planner.execution.copies import RecentJournals
from planner.execution.hooks import Call, Hooks
from planner.execution.outcomes import end_early
from planner.execution.queries import NestedQueries
from planner.functions.catalog import Catalog, did_you_mean
from planner.functions.skill import Skill
from planner.language import call_source
from planner.models.completion import Model
from planner.options import Options
from planner.phrasebook import Phrasebook
from planner.planning.relevance import Offer, Relevance
from planner.planning.rounds import Planning
from planner.run import Exposure, Run, Turn
from planner.search import LocalEmbedder, Memory
from planner.shapes import ShapeMemory, ShapesInMemory, ShapeStore
from planner.signals import Refuse, Stop
from planner.suggestions import Suggester
from planner.text import tr
from planner.values import pack, to_value


class Planner:
    """Methods that take `**options` accept any field of `Options`, for that run alone.

    `memory` holds the embeddings: by default a local model's, kept in memory. Where they come from a provider,
    `local_memory` lets a message be ranked for suggestions without sending it there. `shapes` keeps the shapes of
    untyped results, by default in memory.
    """

    def __init__(
        self,
        skills: Iterable[Skill],
        model: Model | None = None,
        options: Options | None = None,
        hooks: Hooks | None = None,
        memory: Memory | None = None,
        local_memory: Memory | None = None,
        *,
        instructions: str = "",
        shapes: ShapeStore | None = None,
    ) -> None:
        if model is not None and not hasattr(model, "complete"):
            raise TypeError(
                "A model needs a `name` and an async `complete`. For a model's name, use OpenAIModel(name)."
            )
        self.catalog = Catalog(skills)
        self.model = model
        self.options = options or Options()
        if instructions:
            self.options = self.options.but(instructions=instructions)
        self.shapes = shapes or ShapesInMemory()
        self.hooks = hooks or Hooks()
        self.catalog.validate(self.options)
        memory = memory or Memory(LocalEmbedder())
        self.relevance = Relevance(self.catalog, memory)
        self.phrasebook = Phrasebook(self.catalog)
        self.suggester = Suggester(self.catalog, local_memory or memory)
        self._journals = RecentJournals()

    async def offer(self, goal: str, context: Context | None = None, **options: Any) -> list[Offer]:
        """The functions that the model would be shown. With no context, roles bar none."""
        chosen = self._options(options)
        barred = self.catalog.barred(chosen, context) if context else self.catalog.excluded(chosen)
        return await self.relevance.offer(goal, chosen, barred)

    async def plan(
        self, goal: str, context: Context | None = None, history: Sequence[Turn] = (), **options: Any
    ) -> Run:
        """Write and check a plan, and run none of it."""
        run = _new_run(goal, history, options)
        async with self._driving(run, context) as driver:
            await driver.planning.first_round(history)
            run.outcome = "answered"
        return run

    async def start(
        self, goal: str, context: Context | None = None, history: Sequence[Turn] = (), **options: Any
    ) -> Run:
        """Plan and rehearse. Nothing changes: a plan with an action comes back awaiting confirmation."""
        run = _new_run(goal, history, options)
        async with self._driving(run, context) as driver:
            await driver.rehearse(await driver.planning.first_round(history))
        return run

    async def rehearse(self, plan: str, context: Context | None = None, **options: Any) -> Run:
        """Like `start`, for a plan that the person wrote."""
        run = Run(goal=plan, options=options, typed=[plan], rounds=[plan])
        async with self._driving(run, context) as driver:
            await driver.rehearse(await driver.planning.check(plan))
        return run

    async def pick(self, plan: str, earlier: Run | None = None, context: Context | None = None) -> Run:
        """Like `start`, for a suggestion, an answer or a form. `earlier` is the run that offered it."""
        run = Run(goal=earlier.goal if earlier else plan, typed=[plan], planned_by="phrasebook")
        if earlier:
            run.options = earlier.options
            run.variables = earlier.variables
        async with self._driving(run, context) as driver:
            await driver.rehearse(await driver.planning.completed(plan))
        return run

    async def confirm(self, run: Run, context: Context | None = None) -> Run:
        """Apply what the run's card shows. If the effects are now different, the result awaits a new confirmation."""
        if run.outcome != "awaiting_confirmation":
            raise ValueError(f"Only a run that awaits confirmation can be confirmed; this one is {run.outcome}.")
        keeps_journal = context is not None and type(context).record is not Context.record
        once = nullcontext() if keeps_journal else self._journals.shared_by_copies(run)
        async with once, self._driving(run, context) as driver:
            await driver.confirm(await driver.planning.check_again())
        return run

    @staticmethod
    def press(name: str, arguments: Mapping[str, Any]) -> Run:
        """The run of a button or a form: one call, ready for `confirm`, since the press is its confirmation."""
        source = call_source(name, arguments)
        return Run(goal=name, rounds=[source], pressed=True, outcome="awaiting_confirmation")

    @staticmethod
    def granted(name: str, source: str, variables: Mapping[str, Any] | None = None) -> Run:
        """The run of a stored `Block`, ready for `confirm`. That gives a card only for what the grant leaves out."""
        packed = {variable: pack(to_value(value)) for variable, value in (variables or {}).items()}
        return Run(
            goal=name, rounds=[source], typed=[source], variables=packed, granted=True, outcome="awaiting_confirmation"
        )

    async def value_of(self, source: str, context: Context | None = None) -> Any:
        """The value of the last line of a stored plan that has no action, as a plan holds it. Raises any `Stop`."""
        driver = self._driver(self.granted("", source), context)
        return await driver.value_of(await driver.planning.check_again())

    async def call(self, name: str, arguments: Mapping[str, Any] | None = None, context: Context | None = None) -> Any:
        """Call one function now, with its hooks and no card, and give its result. Raises any `Stop`."""
        invoker = Invoker(self.hooks, self.options.function_timeout_seconds, Exposure())
        context = self._prepare(context, self.options, invoker)
        function = self.catalog.functions.get(name)
        if function is None:
            raise ValueError(f"There is no function {name!r}.{did_you_mean(name, self.catalog.functions)}")
        if name in self.catalog.barred(self.options, context):
            raise Refuse(tr("{function} is not available.", function=name))
        call = Call(function, dict(arguments or {}), context, rehearsal=False, direct=True)
        await invoker.announce(call)
        async with context.transaction() if function.transactional else nullcontext():
            await invoker.complete(call)
        return call.result

    def _options(self, changes: Mapping[str, Any]) -> Options:
        options = self.options.but(**changes)
        if changes:
            self.catalog.validate(options)
        return options

    def _prepare(self, context: Context | None, options: Options, invoker: Invoker) -> Context:
        context = context or Context()
        context.meter.model = self.model
        context.queries = NestedQueries(self.catalog, invoker, options, context)
        return context

    def _driver(self, run: Run, context: Context | None) -> Driver:
        options = self._options(run.options)
        invoker = Invoker(self.hooks, options.function_timeout_seconds, run.exposure)
        context = self._prepare(context, options, invoker)
        context.typed = run.typed
        context.meter.usage = run.usage
        shapes = ShapeMemory(self.shapes, context.caller_id)
        planning = Planning(self.relevance, self.phrasebook, self.suggester, shapes, run, context, options)
        return Driver(planning, invoker)

    @asynccontextmanager
    async def _driving(self, run: Run, context: Context | None) -> AsyncIterator[Driver]:
        """A driver for the run. A `Stop` in the block becomes the run's outcome."""
        driver = self._driver(run, context)
        try:
            yield driver
        except Stop as stop:
            end_early(run, stop)
        run.usage = driver.planning.context.meter.usage


def _new_run(goal: str, history: Sequence[Turn], options: dict[str, Any]) -> Run:
    return Run(goal=goal, options=options, typed=[*(turn.goal for turn in history), goal])
