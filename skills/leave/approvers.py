"""Who approves a person's leave, and who may see its type, its reason and their balance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from planner import Refuse
from planner.text import listing, tr
from skills.core.people.person import HR, Person
from skills.core.people.tables import people
from skills.core.policy.rule import MANAGER, MANAGERS_MANAGER
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.booking import Leave, halves
from skills.leave.tables import delegations

_ANY_TIME_ZONE = timedelta(2)
"""An approver's today is never further than this from the caller's."""
_DELEGATIONS = sa.select(delegations).where(delegations.c.person_id.in_(sa.bindparam("ids", expanding=True)))


@dataclass(frozen=True)
class Approvers:
    at: Workplace
    known: Mapping[int, Person]
    """HR, those whom a rule names, and everyone above HR or above the people concerned, by id."""
    hr: Collection[Person]
    named: Mapping[str, Person]
    """Those whom a rule names, by address."""
    delegates: Mapping[int, Person]
    """Today's delegate, by the id of the approver who named them."""
    away: Collection[int]

    @classmethod
    async def load(cls, at: Workplace, persons: Collection[Person]) -> "Approvers":
        hr = await at.roster.hr()
        named = await _named_by_rules(at)
        known = await _with_managers(at, [*hr, *named.values()], persons)
        delegates = await _current_delegates(at, known)
        candidates = [*known.values(), *delegates.values()]
        leaves = await store.leaves_of(
            at, candidates, at.today - _ANY_TIME_ZONE, at.today + _ANY_TIME_ZONE, ["approved"]
        )
        away = {person.id for person in candidates if _is_away(at, person, leaves[person.id])}
        return cls(at, known, hr, named, delegates, away)

    def _chain(self, person: Person, step: str) -> list[Person]:
        """Those who can take a step, best first. Never the person, and nobody who has lost access."""
        managers = self._available(person, self._managers_of(person))
        if step == MANAGER:
            chain = [*managers, *self.hr]
        elif step == MANAGERS_MANAGER:
            chain = [*managers[1:], *self.hr, *managers[:1]]
        elif step in self.named:
            chain = [self.named[step], *self.hr, *managers]
        else:  # HR, who also stand for an address that nobody has.
            chain = self._available(person, self.hr) or managers
        return self._available(person, chain)

    def _available(self, person: Person, approvers: Collection[Person]) -> list[Person]:
        return [approver for approver in approvers if approver.id != person.id and approver.has_access(self.at.now)]

    def _managers_of(self, person: Person) -> list[Person]:
        """Upwards."""
        managers: dict[int, Person] = {}
        while person.manager_id and person.manager_id in self.known and person.manager_id not in managers:
            person = self.known[person.manager_id]
            managers[person.id] = person
        return list(managers.values())

    def usual(self, person: Person, step: str = MANAGER) -> Person | None:
        """Their own approver, whether or not that one is there today."""
        return next(iter(self._chain(person, step)), None)

    def _in_line(self, person: Person, step: str) -> list[Person]:
        """Who could be asked, in order. An approver's delegate comes before them."""
        in_line = []
        for approver in self._chain(person, step):
            delegate = self.delegates.get(approver.id)
            if delegate and delegate.id != person.id:
                in_line.append(delegate)
            in_line.append(approver)
        return in_line

    def acting(self, person: Person, step: str = MANAGER) -> Person | None:
        """Who is asked today: the first in line who is not away and can be reached in chat."""
        present = [candidate for candidate in self._in_line(person, step) if candidate.id not in self.away]
        candidates = [*present, *self._chain(person, step)]
        reachable = [candidate for candidate in candidates if self.at.is_in_chat(candidate)]
        return next(iter(reachable or candidates), None)

    def out_of_reach(self, person: Person, step: str) -> Person | None:
        """Their own approver, if the request goes to someone else because that one has no chat account."""
        usual = self.usual(person, step)
        acting = self.acting(person, step)
        if usual and not self.at.is_in_chat(usual) and acting and self.at.is_in_chat(acting):
            return usual
        return None

    def is_asked(self, approver: Person, person: Person, step: str = MANAGER) -> bool:
        """Whether the person's requests wait for this approver at that step. Anyone in HR can take HR's."""
        if step == HR and approver.is_hr and approver.id != person.id:
            return True
        return any(asked and asked.id == approver.id for asked in (self.usual(person, step), self.acting(person, step)))

    def may_decide(self, approver: Person, person: Person, leave: Leave, approve: bool = True) -> bool:
        """HR may decide anyone's request but their own, though not approve out of turn where a rule sets the steps."""
        if self.is_asked(approver, person, leave.step):
            return True
        return approver.is_hr and approver.id != person.id and not (approve and leave.steps)

    def readers(self, *persons: Person, only_annual: bool = False) -> set[str]:
        """Those who may see the details of all these people's leave, or only their annual leave's figures."""
        return set.intersection(*(self._readers_of(person, only_annual) for person in persons))

    def _readers_of(self, person: Person, only_annual: bool) -> set[str]:
        """A stand-in is not among them: they see a request while it waits for them, and nothing else."""
        approver = self.usual(person)
        readers = {person.key, HR, approver.key} if approver else {person.key, HR}
        if only_annual:
            readers.update(manager.key for manager in self._managers_of(person))
        return readers

    def sees(self, person: Person, only_annual: bool = False) -> bool:
        """Whether the caller may see this person's types, reasons and balances, or only those figures."""
        return self.at.caller.is_hr or self.at.caller.key in self._readers_of(person, only_annual)


async def _named_by_rules(at: Workplace) -> dict[str, Person]:
    addresses = {step for rule in at.policies.file.rules for step in rule.approvers if "@" in step}
    found = await at.roster.where(people.c.email.in_(addresses)) if addresses else []
    return {person.email: person for person in found}


async def _with_managers(at: Workplace, others: Collection[Person], persons: Collection[Person]) -> dict[int, Person]:
    """The other approvers, and their managers and those of these people, at any height."""
    known = {person.id: person for person in others}
    level = [*persons, *others]
    while level:
        managers = await at.roster.by_id({person.manager_id for person in level} - known.keys())
        known |= managers
        level = list(managers.values())
    return known


async def _current_delegates(at: Workplace, approvers: Mapping[int, Person]) -> dict[int, Person]:
    rows = await at.db.all(_DELEGATIONS, {"ids": list(approvers)})
    current = [row for row in rows if row.start <= approvers[row.person_id].day_at(at.now) <= row.end]
    stand_ins = await at.roster.by_id(row.delegate_id for row in current)
    return {row.person_id: stand_ins[row.delegate_id] for row in current}


def _is_away(at: Workplace, person: Person, leaves: Sequence[Leave]) -> bool:
    """Whether they are not with the company, are suspended, or are on leave for the whole of their today."""
    today = person.day_at(at.now)
    if person.suspended or not person.is_employed_on(today):
        return True
    absences = [leave for leave in leaves if not leave.hours and not at.policies.is_working(leave.type)]
    return {(today, "am"), (today, "pm")} <= halves(absences)


async def lock_with_approvers(at: Workplace, persons: Sequence[Person]) -> tuple[Approvers, dict[int, Person]]:
    """Lock the people whose leave is about to change. Gives their approvers, and the people by id."""
    if not persons:
        raise Refuse(tr("That leaves nobody."))
    # Two of a team must not each take its last free place.
    needs_cover = any(rule.most_away for rule in at.policies.file.rules)
    await at.roster.lock(persons, with_teams=needs_cover)
    return await Approvers.load(at, persons), {person.id: person for person in persons}


def check_files_for(at: Workplace, persons: Collection[Person]) -> None:
    """People file and cancel for themselves, managers for their direct reports, and HR for anyone."""
    if at.caller.is_hr:
        return
    others = [person.name for person in persons if at.caller.id not in (person.id, person.manager_id)]
    if others:
        names = listing(others, most=5)
        raise Refuse(tr("You can't change leave for {names}. Only they, their manager or HR can.", names=names))
