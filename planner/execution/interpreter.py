"""The one interpreter. It makes a plan's steps against the run's journal, in the mode that rehearses or applies them.

A remote query does not hold the plan up. Its value is `UNKNOWN` for the rest of that pass, all that were met run
together, and a new pass starts from the top with the steps so far remembered.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from planner.context import Context
from planner.execution.calls import Invoker, fit
from planner.execution.effects import describe
from planner.execution.hooks import Call, Pause
from planner.execution.journal import entry_for, replay
from planner.execution.lookout import Answer, Lookout, model_can_mend
from planner.execution.mode import Mode
from planner.execution.pauses import Paused, Pauses
from planner.execution.remote import RemoteBatch, can_reuse
from planner.execution.stopping import StoppedAt, mark_stopped, reason_for
from planner.language import CallSite, CutShort, Ending, Evaluator, Halt, Plan, Progress, Undecided, Unread
from planner.options import Options
from planner.run import Retry, Run, Step
from planner.signals import Failure, Refuse, Stop
from planner.text import tr
from planner.values import UNKNOWN, pack, restrictions_within, unpack


@dataclass(frozen=True)
class Execution:
    """How far a plan got."""

    plan: Plan
    ending: Ending
    steps: dict[str, Step]
    answers: list[Answer]
    """One for each step that was made, in order."""
    progress: Progress
    settled: Progress
    """The progress before the first step that has yet to take place."""
    lookout: Lookout

    @property
    def results(self) -> list[Any]:
        return [answer.value for answer in self.answers]


@dataclass
class _Pass:
    """One walk through the plan."""

    remote: RemoteBatch
    progress: Progress
    lookout: Lookout
    steps: dict[str, Step] = field(default_factory=dict)
    settled: Progress | None = None
    unsettled_skills: set[str] = field(default_factory=set)
    """Those with an action whose effect has not taken place, even on trial. Their queries cannot see it yet."""


@dataclass
class Interpreter:
    plan: Plan
    run: Run
    context: Context
    options: Options
    invoker: Invoker
    mode: Mode
    pauses: Pauses
    spares_model: bool = False
    """A function that would cost tokens is not called, and its result stays unknown."""
    _made: dict[str, Answer] = field(default_factory=dict, init=False)

    async def execute(self) -> Execution:
        variables = {name: unpack(value) for name, value in self.run.variables.items()}
        for name in self.run.unread:
            variables[name] = Unread(variables[name], frozenset([name]))
        while True:
            progress = Progress(dict(variables))
            this_pass = _Pass(RemoteBatch(self.invoker), progress, Lookout(self.run, progress))
            evaluator = Evaluator(self.plan, self.options, progress, partial(self._take_step, this_pass))
            try:
                ending = await evaluator.run()
            finally:
                await self.mode.end_pass()
            if isinstance(ending, CutShort) or not this_pass.remote.queries:
                return self._execution(this_pass, ending)
            cut_short = await self._fetch(this_pass.remote)
            if cut_short:
                return self._execution(this_pass, cut_short)

    def _execution(self, last_pass: _Pass, ending: Ending) -> Execution:
        steps = last_pass.steps
        answers = [self._made[key] for key in steps if key in self._made]
        settled = last_pass.settled or last_pass.progress
        return Execution(self.plan, ending, steps, answers, last_pass.progress, settled, last_pass.lookout)

    async def _take_step(
        self, this_pass: _Pass, site: CallSite, iterations: Sequence[int], arguments: dict[str, Any]
    ) -> Any:
        """The value of one of the plan's calls."""
        function = site.function
        if function.kind == "action" and this_pass.remote.queries:
            raise Halt(Undecided())
        if len(this_pass.steps) >= self.options.steps_in_plan * self.options.max_loop_items:
            raise Refuse(tr("The plan makes too many calls. Ask for less at once."))
        arguments = this_pass.lookout.arguments_for(function, arguments)
        self.run.exposure.note_call(function.source)

        key = ".".join(map(str, (len(self.run.rounds), site.number, *iterations)))
        made = self._made.get(key)
        step = made.step if made else Step(key=key, function=function.name, status="planned")
        this_pass.steps[key] = step
        if made:
            self.mode.revisit(step)
        else:
            try:
                made = await self._make(this_pass, step, site, arguments)
            except Stop as stop:
                made = self._after_stop(step, site, stop)

        if step.status == "planned" and this_pass.settled is None:
            this_pass.settled = this_pass.progress.copy()
        if function.kind == "action" and not _has_taken_place(made):
            this_pass.unsettled_skills.add(function.skill_name)
        if made is None:
            return UNKNOWN
        self._made[key] = made
        return this_pass.lookout.value_for_plan(made)

    async def _make(self, this_pass: _Pass, step: Step, site: CallSite, arguments: dict[str, Any]) -> Answer | None:
        """The step's answer, from the journal or from a call. None while it has to wait."""
        function = site.function
        entry = self.run.journal.get(step.key)
        if entry and entry.reuse is None:
            return Answer(step, site, replay(step, entry))
        if UNKNOWN in arguments.values() or (self.spares_model and function.uses_model):
            if function.kind == "action":
                step.effect = describe(function, arguments)
            return None
        if function.kind == "query" and (self.pauses.holds(step) or function.skill_name in this_pass.unsettled_skills):
            return None
        if entry and function.remote and can_reuse(entry, function.name, arguments):
            return Answer(step, site, replay(step, entry))
        return await self._call(this_pass, step, site, arguments)

    async def _call(self, this_pass: _Pass, step: Step, site: CallSite, arguments: dict[str, Any]) -> Answer | None:
        function = site.function
        if function.kind == "action":
            self.mode.admit(step)
        resumed = step.key in self.run.paused
        private = frozenset(name for name, value in arguments.items() if restrictions_within([value]))
        fitted = fit(function, arguments)
        call = Call(function, fitted, self.context, self.mode.rehearsal, resumed=resumed, private=private)
        await self.invoker.announce(call)
        if function.transactional:
            value = await self.mode.transact(step, call)
        elif function.kind == "action" or await self.invoker.needs_card(call):
            value = await self._send(step, call)
        elif not function.remote:
            value = await self.mode.query(step, call)
        else:
            this_pass.remote.add(step, site, call, arguments)
            return None
        self.run.keep_result(step, call.result)
        return Answer(step, site, value)

    async def _send(self, step: Step, call: Call) -> Any:
        """A second try would not know which recipients a private fact had chosen, so such a call gets none."""
        try:
            return await self.mode.send(step, call)
        except Failure:
            parameters = call.function.arguments.parameters
            if step.status == "failed" and not any(parameters[name].type for name in call.private):
                variables = {f"earlier_{name}": pack(value) for name, value in call.arguments.items()}
                given = ", ".join(f"{name}=earlier_{name}" for name in call.arguments)
                self.run.retry = Retry(plan=f"{call.function.name}({given})", variables=variables)
            raise

    async def _fetch(self, batch: RemoteBatch) -> Ending | None:
        """Run the remote queries and keep their results. If any stopped, the first of them ends the plan."""
        await batch.run()
        endings = []
        for query in batch.queries:
            step = query.step
            if query.stop:
                try:
                    self._made[step.key] = self._after_stop(step, query.site, query.stop)
                except Halt as halt:
                    endings.append(halt.ending)
                continue
            self._made[step.key] = Answer(step, query.site, query.value)
            self.run.keep_result(step, query.call.result)
            entry = entry_for(step, query.value, query.reuse)
            self.run.journal[entry.key] = entry
            self.mode.fetched(entry)
        return endings[0] if endings else None

    def _after_stop(self, step: Step, site: CallSite, stop: Stop) -> Answer:
        """A query's error is an answer for the model to read, so the queries beside it go on. Other stops halt."""
        mark_stopped(step, stop)
        function = site.function
        is_query_error = function.kind == "query" and not step.effect and isinstance(stop, Failure)
        if self.run.looks and is_query_error and model_can_mend(stop, function):
            return Answer(step, site, {"error": reason_for(stop)}, stop)
        ending = Paused if isinstance(stop, Pause) else StoppedAt
        raise Halt(ending(stop, step, site)) from None


def _has_taken_place(made: Answer | None) -> bool:
    """Whether later steps can see an action's effect, if only in a rehearsal's trial."""
    return made is not None and (made.site.function.transactional or made.step.status == "done")
