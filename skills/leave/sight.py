"""Of a group of people, those whose leave the caller may see. Every result with a row for each goes through this."""

from dataclasses import dataclass

from planner import Refuse, Text
from planner.pacing import paced
from planner.text import listing, tr
from skills.core.people.person import HR, Person
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers

_MOST_NAMED = 5


@dataclass(frozen=True)
class Sight:
    approvers: Approvers
    only_annual: bool
    """Annual leave alone is asked about, which every manager above a person may see."""
    people: list[Person]
    caveat: Text | None
    """Who has been left out."""

    @classmethod
    async def load(cls, at: Workplace, people: list[Person] | None, only_annual: bool = False) -> "Sight":
        """With no `people`, it is all whom the caller may see, and for HR that includes leavers."""
        asked = await _within_reach(at) if people is None else people
        approvers = await Approvers.load(at, asked)
        seen: list[Person] = []
        unseen: list[Person] = []
        async for person in paced(asked):
            (seen if approvers.sees(person, only_annual) else unseen).append(person)
        if unseen and not seen:
            raise Refuse(_only_for_others(unseen))
        if people is not None:
            caveat = tr("{only_for_others} So I left them out.", only_for_others=_only_for_others(unseen))
            return cls(approvers, only_annual, seen, caveat if unseen else None)
        names = listing((person.name for person in seen), most=_MOST_NAMED)
        caveat = tr("This covers only those whose leave you may see: {names}.", names=names)
        return cls(approvers, only_annual, seen, None if at.caller.is_hr else caveat)

    def readers(self, *persons: Person) -> set[str]:
        """Of what is said about all these people together. By default about everyone in sight."""
        about = persons or self.people
        return self.approvers.readers(*about, only_annual=self.only_annual) if about else {HR}


async def _within_reach(at: Workplace) -> list[Person]:
    if at.caller.is_hr:
        return await at.roster.where(leavers=True)
    return [at.caller, *await at.roster.line(at.caller)]


def _only_for_others(unseen: list[Person]) -> Text:
    if len(unseen) == 1:
        return tr("That part of {person}'s leave is only for them, their approver and HR.", person=unseen[0])
    names = listing((person.name for person in unseen), most=_MOST_NAMED)
    return tr("The balances and leave details of {names} are only for them, their approvers and HR.", names=names)
