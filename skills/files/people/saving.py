"""Handing the merged roster to the roster service, and putting what came of it into the preview."""

from collections.abc import Mapping, Sequence
from datetime import date

from planner import Refuse
from planner.text import Text, tr
from skills.core.workplace import Workplace
from skills.files.changes import Changes, about_person
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.problems import BadFile
from skills.roster import service
from skills.roster.checks import NobodyInHr
from skills.roster.edits import DETAILS, Edit, Source
from skills.roster.events import ChangeHeldBack, PersonAdded, PersonChanged, PersonLeft


def edits_for(
    stored: Mapping[str, PersonRecord],
    merged: Mapping[str, PersonRecord],
    persons: Sequence[StatedPerson],
    since: date | None,
) -> list[Edit]:
    """Each has what the file states, and what has been worked out from that, such as a time zone."""
    before = {record["id"]: record for record in stored.values()}
    addresses = {record["id"]: email for email, record in merged.items()}
    stated = {person.email: person.values for person in persons}
    edits = []
    for email, record in merged.items():
        if not record["id"]:
            edits.append(Edit(0, {name: record[name] for name in DETAILS}))
            continue
        old = before[record["id"]]
        old = old | {"manager": addresses.get(old["manager_id"])}
        given = stated.get(email, {})
        details = {name: record[name] for name in DETAILS if name in given or record[name] != old[name]}
        if details or email in stated:
            edits.append(Edit(record["id"], details, since))
    return edits


async def save_roster(at: Workplace, changes: Changes, edits: Sequence[Edit], overwrite: bool) -> None:
    try:
        applied = await service.apply(at, Source.FILE, edits, overwrite)
    except NobodyInHr:
        raise BadFile(
            tr("This would leave nobody in HR. Name who takes over, with --hr EMAIL or a role column.")
        ) from None
    except Refuse as refusal:
        raise BadFile(refusal.args[0]) from None
    for added in applied.added:
        changes.added.add_later(_added_line, added)
    for changed in applied.changed:
        lines = changes.leavers if isinstance(changed, PersonLeft) else changes.changed
        lines.add_later(_changed_line, changed)
    for held_back in applied.held_back:
        changes.conflicts.add_later(_changed_line, held_back)
    changes.unchanged += applied.unchanged
    changes.effects += [effect.opened for effect in applied.effects]


def _added_line(event: PersonAdded) -> Text:
    return tr("{person} <{email}>: {details}", person=event.person, email=event.person.email, details=event.describe())


def _changed_line(event: PersonChanged | ChangeHeldBack) -> Text:
    return about_person(event.person.name, event.describe())
