"""Takes a run as far as it can go, between planning and execution: to an answer, a question, a card or a receipt."""

import ast
from dataclasses import replace
from typing import Any

from planner.execution import outcomes
from planner.execution.applying import Applying
from planner.execution.approval import Approval, CardApproval, GrantApproval, PressApproval, Unapproved
from planner.execution.calls import Invoker
from planner.execution.interpreter import Execution, Interpreter
from planner.execution.journal import JournalWriter
from planner.execution.lookout import Answer
from planner.execution.mode import Mode
from planner.execution.pauses import Paused, Pauses, is_pause
from planner.execution.previews import preview
from planner.execution.rehearsing import Rehearsing
from planner.execution.stopping import StoppedAt
from planner.handover import Handover, setback_in
from planner.language import CheckedBlock, CutShort, MustRead, Plan, Replan, bare
from planner.planning.asking import question_at
from planner.planning.rounds import Planning
from planner.run import Run
from planner.signals import Ask, Mistake
from planner.text import tr
from planner.values import has_wording, pack, to_value, unpack


class Driver:
    """`rehearse` and `confirm` raise the `Stop` that ends the run, if one does."""

    def __init__(self, planning: Planning, invoker: Invoker) -> None:
        self.planning = planning
        self._invoker = invoker
        self._run = planning.run
        self._context = planning.context
        self._options = planning.options
        self._pauses = Pauses(planning.run)

    async def rehearse(self, plan: Plan) -> None:
        await self._go_on(await self._try_out(plan))

    async def confirm(self, plan: Plan) -> None:
        """Rehearse again, and apply the plan if its effects are still those on the card."""
        if self._run.pressed and not self._run.steps:
            await self._go_on(await self._apply(plan, PressApproval()))
            return
        if self._run.granted and not self._run.steps:
            await self._go_on(await self._use_grant(plan))
            return
        card = CardApproval(self._run.steps)
        execution = await self._try_out(plan)
        if not self._needs_confirming(execution):
            await self._go_on(execution)
        elif card.still_holds(execution.steps):
            await self._go_on(await self._apply(plan, card))
        else:
            await self._go_on(await self._offer_card(execution, changed=True))

    async def _use_grant(self, plan: Plan) -> Execution:
        """Apply a stored plan if its rehearsal comes to nothing that needs a card."""
        grant = GrantApproval(plan)
        execution = await self._try_out(plan)
        effects = [step for step in self._run.steps if step.effect and step.status == "planned"]
        if self._needs_confirming(execution) and all(map(grant.includes, effects)):
            return await self._apply(plan, grant)
        return execution

    async def _go_on(self, execution: Execution | None) -> None:
        """Act on how a plan ended, and rehearse whatever follows from it."""
        while execution:
            plan = await self._what_follows(execution)
            if plan is None:
                return
            execution = await self._try_out(plan)

    async def _what_follows(self, execution: Execution) -> Plan | None:
        """The plan to rehearse next, or None once the run has its outcome."""
        if isinstance(execution.ending, Unapproved | Paused):
            return execution.plan
        await self._learn_shapes(execution)
        setback = setback_in(execution) if self._run.looks else None
        if setback:
            return await Handover(self.planning, execution).mend(setback)
        if isinstance(execution.ending, CutShort):
            self._note_question(execution)
            raise execution.ending.stop
        if self._needs_confirming(execution):
            stopped = await self._offer_card(execution)
            return await self._what_follows(stopped) if stopped else None
        if isinstance(execution.ending, Replan | MustRead):
            return await Handover(self.planning, execution).go_on()
        values = self._stepwise_results(execution)
        if values:
            return await Handover(self.planning, execution, values).go_on()
        if execution.lookout.pressing:
            return await self._review(Handover(self.planning, execution))
        await self._finish(execution)
        return None

    async def _offer_card(self, execution: Execution, changed: bool = False) -> Execution | None:
        """If one of the plan's blocks has a question or a mistake in it, this gives the execution as ending there."""
        previews = []
        for answer in execution.answers:
            if answer.site.function.opens and answer.step.status == "planned":
                block = execution.plan.blocks[answer.site.number]
                trial = self._trial_of(block, answer)
                tried = await self._try_block(block, trial)
                if isinstance(tried.ending, CutShort) and isinstance(tried.ending.stop, Ask | Mistake):
                    return replace(execution, ending=tried.ending)
                previews.append(preview(block, trial, tried))
        outcomes.offer_card(self._run, execution, previews, changed)
        return None

    def _trial_of(self, block: CheckedBlock, opened: Answer) -> Run:
        trial = Run(goal="", rounds=[block.stored.source], granted=True)
        opener = opened.site.function.opens
        if block.stored.variable and opener and opener.example:
            example = opener.example(self._run.returned_by(opened.step))
            trial.variables[block.stored.variable] = pack(to_value(example))
        return trial

    async def _try_block(self, block: CheckedBlock, trial: Run) -> Execution:
        mode = Rehearsing(self._invoker, self._context)
        interpreter = Interpreter(
            block.plan, trial, self._context, self._options, self._invoker, mode, Pauses(trial), spares_model=True
        )
        return await interpreter.execute()

    async def value_of(self, plan: Plan) -> Any:
        """That of the last line of a plan that has no action."""
        execution = await self._try_out(plan)
        if isinstance(execution.ending, CutShort):
            raise execution.ending.stop
        return next(reversed(execution.progress.shown), None)

    def _note_question(self, execution: Execution) -> None:
        """An answer runs the whole plan again, so it has to be one that has done nothing and relies on no other."""
        run = self._run
        ending = execution.ending
        if not isinstance(ending, StoppedAt) or not isinstance(ending.stop, Ask):
            return
        if len(run.rounds) == 1 and not run.acted and not run.pressed and not run.granted and not run.exposure.read:
            call = next(node for node, site in execution.plan.all_sites if site is ending.site)
            run.asking = question_at(execution.plan.source, call, ending.site.function, ending.stop)

    async def _learn_shapes(self, execution: Execution) -> None:
        for answer in execution.lookout.unread.values():
            await self.planning.shapes.learn(answer.site.function, answer.value)

    async def _review(self, handover: Handover) -> Plan | None:
        """With no verdict, the person gets the results as they came, and none of the plan's own words about them."""
        plan = await handover.review()
        if plan is None:
            note = tr("I couldn't have the model check that result, so please read it yourself.")
            shown = [*map(unpack, self._run.shown), *handover.reading.query_results, note]
            outcomes.finish(self._run, "", shown, self.planning.catalog)
        return plan

    async def _try_out(self, plan: Plan) -> Execution:
        return await self._execute(plan, Rehearsing(self._invoker, self._context))

    async def _apply(self, plan: Plan, approval: Approval) -> Execution:
        journal = JournalWriter(self._run, self._context)
        return await self._execute(plan, Applying(self._invoker, journal, approval))

    async def _execute(self, plan: Plan, mode: Mode) -> Execution:
        interpreter = Interpreter(plan, self._run, self._context, self._options, self._invoker, mode, self._pauses)
        execution = await interpreter.execute()
        if isinstance(execution.ending, Paused):
            self._pauses.add(execution.ending)
        self._update_steps(execution)
        return execution

    def _update_steps(self, execution: Execution) -> None:
        """Replace this round's steps in the run with those of the execution."""
        earlier = []
        unreached = []
        for step in self._run.steps:
            if step.round < len(self._run.rounds):
                earlier.append(step)
            elif step.effect and step.key not in execution.steps and not is_pause(step):
                unreached.append(step)
        self._run.steps = [*earlier, *self._pauses.placed_among(execution.steps.values())]
        if isinstance(execution.ending, CutShort) or execution.lookout.failures:
            # A receipt also names the confirmed steps that were never reached.
            self._run.steps += unreached
        elif isinstance(execution.ending, MustRead):
            self._run.steps += [step.model_copy(update={"status": "skipped"}) for step in unreached]

    def _needs_confirming(self, execution: Execution) -> bool:
        if isinstance(execution.ending, CutShort) or execution.lookout.failures:
            return False
        return any(step.status == "planned" for step in self._run.steps)

    def _stepwise_results(self, execution: Execution) -> list[Any]:
        """What a model that plans one statement at a time is shown, unless it has given its answer."""
        if not self._options.stepwise or self._run.planned_by != "model":
            return []
        match execution.plan.tree.body[-1]:
            case ast.Expr(value=ast.Call(func=ast.Name(id="say"))):
                return []
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                if not execution.steps:
                    return [bare(execution.progress.variables[name])]
        return execution.results

    async def _finish(self, execution: Execution) -> None:
        shown = outcomes.values_to_show(self._run, execution)
        summary = ""
        if execution.results and self._wants_summary(shown):
            summary = await self.planning.summary(execution.results)
        outcomes.finish(self._run, summary, shown, self.planning.catalog)

    def _wants_summary(self, shown: list[Any]) -> bool:
        if self._context.meter.model is None or self._run.pressed or self._run.granted:
            return False
        if self._options.summary == "auto":
            return not has_wording(shown)
        return self._options.summary == "always"
