"""Plans that no model writes: an answer to a question, an undo, a second try, the phrasebook's, and a sure guess."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from planner.context import Context
from planner.functions.definition import Function
from planner.phrasebook import Phrasebook, answers, backtracking
from planner.phrasebook.decoration import undecorated
from planner.planning.asking import missing_in
from planner.run import LAST_RESULT, Run, Suggestion, Turn
from planner.signals import NotUnderstood, Refuse
from planner.suggestions import Suggester
from planner.text import listing, tr

_ROLES = {"hr": tr("HR"), "admin": tr("an admin"), "manager": tr("a manager")}


@dataclass(frozen=True)
class DirectPlanning:
    phrasebook: Phrasebook
    suggester: Suggester
    run: Run
    context: Context
    barred: Collection[str]

    @property
    def _functions(self) -> Mapping[str, Function]:
        return self.phrasebook.catalog.functions

    async def exact(self, history: Sequence[Turn]) -> str:
        """Plan text that accounts for every word, or `NotUnderstood`."""
        text = undecorated(self.run.goal)
        last = history[-1] if history else None
        plan = last and (await self._answer(text, last) or self._backtrack(text, last))
        plan = plan or await self.phrasebook.plan(self.run.goal, history, self.context, self.barred)
        if len(missing_in(plan, self._functions)) > 1 and not (last and last.asking):
            raise NotUnderstood(tr("I need a few details for that."))  # One form is quicker than several questions.
        if last and last.result is not None and LAST_RESULT in plan:
            self.run.variables[LAST_RESULT] = last.result
        return plan

    async def guess(self, unread: NotUnderstood, history: Sequence[Turn], may_answer: bool) -> str:
        """The plan of a query that the ranking is sure of. Otherwise it raises, and the run has suggestions."""
        suggestions = await self.suggester.suggest(self.run.goal, self.context, self.barred)
        self.run.suggestions = [_undated_after_a_card(one, history, self._functions) for one in suggestions.offered]
        self.run.is_unrelated = suggestions.is_unrelated
        if suggestions.barred:
            roles = listing((_ROLES.get(role, role) for role in suggestions.barred.roles or ()), "or")
            raise Refuse(tr("That sounds like something that only {roles} can do.", roles=roles))
        if not suggestions.is_sure or not may_answer:
            raise unread
        best, *self.run.suggestions = suggestions.offered
        self.run.caveats.append(tr("I took that to mean “{title}”.", title=best.title))
        return best.plan

    async def _answer(self, text: str, last: Turn) -> str | None:
        question = last.asking
        function = self._functions.get(question.function) if question else None
        parameter = function.arguments.visible.get(question.parameter) if function and question else None
        if not question or not parameter:
            return None
        plan = await answers.plan_with_answer(text, question, parameter, self.context)
        takes_any_text = answers.takes_any_text(parameter) and not question.options
        if not plan and takes_any_text and not await self.phrasebook.is_request(text, self.context):
            plan = await answers.plan_with_text(self.run.goal, question)
        return plan

    def _backtrack(self, text: str, last: Turn) -> str | None:
        if backtracking.asks_to_undo(text) and last.outcome in ("done", "failed"):
            if not last.undo:
                raise Refuse(tr("I can't undo that by myself. Tell me what to change, and I will show you a card."))
            return last.undo
        if backtracking.asks_to_undo(text) and last.outcome in ("cancelled", "refused"):
            raise Refuse(tr("There is nothing to undo, as that was not done."))
        if backtracking.asks_to_retry(text) and last.retry:
            self.run.variables |= last.retry.variables
            return last.retry.plan
        return None


def _undated_after_a_card(
    suggestion: Suggestion, history: Sequence[Turn], functions: Mapping[str, Function]
) -> Suggestion:
    """After a card for the same function, "the 9th" may be in that card's month, so the form has to ask."""
    last = history[-1] if history else None
    if not last or last.outcome != "awaiting_confirmation" or f"{suggestion.function}(" not in (last.plan or ""):
        return suggestion
    parameters = functions[suggestion.function].arguments.visible
    dates = {name for name, parameter in parameters.items() if parameter.takes_dates}
    kept = {name: value for name, value in suggestion.values.items() if name not in dates}
    return suggestion.model_copy(update={"values": kept, "needs_form": True})
