"""What the person has agreed to."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from planner.execution import first_release
from planner.language import Ending, Plan
from planner.language.grants import needing_card
from planner.run import Step


class Unapproved(Ending):
    """The next effect is not one that was confirmed."""


class Approval(Protocol):
    def includes(self, step: Step) -> bool:
        """Whether the step may be begun. Its effect is not known yet."""

    def allows(self, step: Step) -> bool:
        """Whether the step may have the effect that it now states."""


class CardApproval(Approval):
    """A confirmed card allows the effects that it showed, and no others."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self._shown = {step.key: step for step in steps if step.status == "planned" and step.digest}

    def includes(self, step: Step) -> bool:
        return step.key in self._shown

    def allows(self, step: Step) -> bool:
        shown = self._shown.get(step.key)
        if shown is None:
            return False
        return shown.digest == step.digest or first_release.showed_same_effect(shown, step)

    def still_holds(self, rehearsed: Mapping[str, Step]) -> bool:
        """Whether a new rehearsal has every effect that the card showed."""
        return all(key in rehearsed and self.allows(rehearsed[key]) for key in self._shown)


class PressApproval(Approval):
    """Pressing a button or sending a form confirms its one call, whatever the effect."""

    def includes(self, step: Step) -> bool:
        return True

    def allows(self, step: Step) -> bool:
        return True


class GrantApproval(Approval):
    """Confirming a block allows its actions on every later run, whatever their effects, but for those that ask."""

    def __init__(self, plan: Plan) -> None:
        actions = {site.number for site in plan.sites.values() if site.function.kind == "action"}
        self._granted = actions - {site.number for site in needing_card(plan)}

    def includes(self, step: Step) -> bool:
        return step.site in self._granted

    def allows(self, step: Step) -> bool:
        return self.includes(step)
