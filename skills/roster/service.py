"""Applying edits: check them, store them, record their events, and carry them through to leave."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_jsonable_python

from planner.text import Text
from skills.core.people.person import Person
from skills.core.people.roster import IN_HR
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers
from skills.roster import consequences
from skills.roster.checks import ReportingCycle, check_hr_remains, cycles, refuse_without_admin
from skills.roster.edits import DETAILS, DetailChange, Details, Edit, Source
from skills.roster.events import ChangeHeldBack, PersonAdded, PersonChanged, PersonLeft, PersonSuspended
from skills.roster.revising import Fields, Reviser, Revision

_LISTS = ("earlier", "former_spells", "held")
_FOR_ADMINS = {"role", "email", "chat_id"}
_WRITTEN = [column.name for column in people.c if column.name != "id"]


@dataclass
class Applied:
    added: list[PersonAdded] = field(default_factory=list)
    changed: list[PersonChanged] = field(default_factory=list)
    held_back: list[ChangeHeldBack] = field(default_factory=list)
    unchanged: int = 0
    effects: list[Text] = field(default_factory=list)
    """What followed for leave and allowances."""


async def apply(at: Workplace, source: Source, edits: Sequence[Edit], overwrite: bool = False) -> Applied:
    """Raises `Refuse`, and the caller's transaction then has to be rolled back.

    Unless told to `overwrite`, a file or SCIM does not undo what HR changed in chat.
    """
    of_known = [edit for edit in edits if edit.person_id]
    stored = await _lock(at, [edit.person_id for edit in of_known])
    hr_before = await _hr_staff(at)
    addresses = await _Addresses.load(at, edits, stored.values())
    applied = Applied(added=await _add(at, source, [edit for edit in edits if not edit.person_id], addresses))

    reviser = Reviser(source, at.policies, at.today, overwrite)
    revisions = []
    for edit in of_known:
        stated = addresses.as_fields(edit.details)
        revisions.append(
            reviser.revise(stored[edit.person_id], stated, addresses.as_fields(edit.stated_before), edit.since)
        )
    changed = [revision for revision in revisions if revision.changes]
    if "admin" not in at.roles:
        with_a_role = [event.person for event in applied.added if event.person.role != "employee"]
        refuse_without_admin([*with_a_role, *(one.before for one in changed if one.changes.keys() & _FOR_ADMINS)])
    await _store(at, [revision.after for revision in revisions if revision.after != revision.before])
    await _check(at, changed, hr_before)

    effects = await consequences.follow(at, changed)
    told_of = [revision for revision in changed if _is_told(source, revision)]
    approvers = await Approvers.load(at, [person for told in told_of for person in (told.before, told.after)])
    for edit, revision in zip(of_known, revisions, strict=True):
        if revision.changes:
            theirs = effects[revision.after.id]
            applied.changed.append(_changed(approvers, source, edit, revision, addresses, theirs))
            applied.effects += theirs
        if revision.conflicts:
            told = approvers.hr if source is Source.SCIM else []
            applied.held_back.append(ChangeHeldBack(revision.after, source, addresses.shown(revision.conflicts), told))
        applied.unchanged += not revision.changes and not revision.conflicts
    for event in (*applied.added, *applied.changed, *applied.held_back):
        at.emit(event)
    return applied


async def _lock(at: Workplace, ids: Collection[int]) -> dict[int, Person]:
    """With HR, so that the last two there cannot each leave on the strength of the other."""
    await at.roster.lock_where(people.c.id.in_(ids) | IN_HR)
    return await at.roster.by_id(ids)


async def _hr_staff(at: Workplace) -> list[Person]:
    return await at.roster.where(IN_HR, leavers=True)


@dataclass(frozen=True)
class _Addresses:
    """Edits name managers by address, and people are stored with their manager's id."""

    ids: dict[str, int]
    by_id: dict[int, str]

    @classmethod
    async def load(cls, at: Workplace, edits: Sequence[Edit], stored: Collection[Person]) -> "_Addresses":
        named = {details.get("manager") for edit in edits for details in (edit.details, edit.stated_before)} - {None}
        current = {person.manager_id for person in stored} - {None}
        query = sa.select(people.c.id, people.c.email).where(people.c.email.in_(named) | people.c.id.in_(current))
        rows = await at.db.all(query) if named or current else []
        addresses = cls({row.email: row.id for row in rows}, {row.id: row.email for row in rows})
        for edit in edits:
            if edit.person_id and edit.details.get("email"):
                addresses.add(str(edit.details["email"]), edit.person_id)
        return addresses

    def add(self, email: str, person_id: int) -> None:
        self.ids[email] = person_id
        self.by_id[person_id] = email

    def as_fields(self, details: Details) -> Fields:
        fields: Fields = dict(details)
        if "manager" in fields:
            fields["manager_id"] = self.ids.get(fields.pop("manager"))
        return fields

    def shown(self, changes: Mapping[str, DetailChange]) -> dict[str, DetailChange]:
        """By the name of each detail, in their order."""
        named: dict[str, Any] = dict(changes)
        if "manager_id" in named:
            old, new, _ = named["manager_id"]
            named["manager"] = DetailChange(self.by_id.get(old), self.by_id.get(new))
        return {name: named[name] for name in DETAILS if name in named}


async def _add(at: Workplace, source: Source, edits: Sequence[Edit], addresses: _Addresses) -> list[PersonAdded]:
    """They are inserted without their managers, who may be new too."""
    if not edits:
        return []
    persons = [Person.model_validate({**edit.details, "added_on": at.today}) for edit in edits]
    await at.db.many(people.insert(), [_row(person) for person in persons])
    inserted = sa.select(people.c.email, people.c.id).where(people.c.email.in_([person.email for person in persons]))
    for email, person_id in await at.db.all(inserted):
        addresses.add(email, person_id)
    added = []
    for edit, person in zip(edits, persons, strict=True):
        manager_id = addresses.as_fields(edit.details).get("manager_id")
        linked = person.model_copy(update={"id": addresses.ids[person.email], "manager_id": manager_id})
        added.append(PersonAdded(linked, source, edit.details))
    links = [{"who": event.person.id, "manager_id": event.person.manager_id} for event in added]
    await at.db.many(people.update().where(people.c.id == sa.bindparam("who")), links)
    return added


async def _store(at: Workplace, persons: Sequence[Person]) -> None:
    rows = [_row(person) | {"who": person.id} for person in persons]
    await at.db.many(people.update().where(people.c.id == sa.bindparam("who")), rows)


def _row(person: Person) -> dict[str, Any]:
    row = {column: getattr(person, column) for column in _WRITTEN}
    return row | {column: to_jsonable_python(row[column]) for column in _LISTS}


async def _check(at: Workplace, changed: Sequence[Revision], hr_before: Sequence[Person]) -> None:
    moved = {revision.after.id: revision.after for revision in changed if "manager_id" in revision.changes}
    if moved:
        managers = {row.id: row.manager_id for row in await at.db.all(sa.select(people.c.id, people.c.manager_id))}
        for person_id, _ in cycles(managers, moved):
            raise ReportingCycle(moved[person_id])
    if any(
        revision.before.is_hr and revision.changes.keys() & {"role", "start_date", "end_date"} for revision in changed
    ):
        check_hr_remains(hr_before, await _hr_staff(at), at.now)


def _is_told(source: Source, revision: Revision) -> bool:
    """Whether the person's approver may have to hear of it."""
    return source is Source.CHAT or bool(revision.changes.keys() & {"end_date", "suspended"})


def _changed(
    approvers: Approvers, source: Source, edit: Edit, revision: Revision, addresses: _Addresses, effects: list[Text]
) -> PersonChanged:
    """A change in chat is told to the person, or if they made it, to whoever was their approver.

    Their approver also hears of a last day that is still to come, or of one that is taken back.
    """
    at = approvers.at
    person = revision.after
    changes = revision.changes
    told = []
    if source is Source.CHAT and person.id != at.caller.id and person.has_access(at.now):
        told.append(person)
    is_own = source is Source.CHAT and person.id == at.caller.id
    last_day_matters = "end_date" in changes and (source is Source.CHAT or not person.has_left(at.now))
    approver = approvers.usual(revision.before if is_own else person) if is_own or last_day_matters else None
    if approver and approver.id != at.caller.id:
        told.append(approver)
    kind = PersonChanged
    if "suspended" in changes and source is Source.SCIM:
        kind = PersonSuspended
        told = list(approvers.hr)
    elif "end_date" in changes and person.end_date:
        kind = PersonLeft
    return kind(person, source, addresses.shown(changes), at.caller, edit.wording, told, effects, revision.is_rehire)
