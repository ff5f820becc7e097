"""Calendar invitations by email for a person's own approved leave, kept in step with it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar, Literal, NamedTuple
from uuid import uuid4

import sqlalchemy as sa

from planner import Refuse, Text
from planner.text import speaking, tr
from skills.core.days import describe_days
from skills.core.events import Event
from skills.core.notices import Invitation
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.dates import Period, Span
from skills.leave.absence import absences
from skills.leave.calendars.entries import Entry, entries_of, new_event, written
from skills.leave.tables import invitations, invitees

_KEPT_IN_STEP = timedelta(92)
"""How long after its last day an invitation still follows a correction."""
_LOOKS_AHEAD = timedelta(1800)
Method = Literal["REQUEST", "CANCEL"]


class _Sent(NamedTuple):
    uid: str
    sequence: int
    entry: Entry


@dataclass(frozen=True)
class InvitationsSwitched(Event):
    kind: ClassVar[str] = "invitations.switched"
    person: Person
    on: bool

    def facts(self) -> dict[str, bool]:
        return {"on": self.on}

    def audit_entry(self) -> Text:
        return tr("Switched calendar invitations on") if self.on else tr("Switched calendar invitations off")


@dataclass(frozen=True)
class InvitationSent(Event):
    kind: ClassVar[str] = "invitation.sent"
    invitation: Invitation

    def facts(self) -> dict[str, str]:
        return {"method": self.invitation.method}

    def notices(self) -> list[Invitation]:
        return [self.invitation]


def invitations_function(can_email: bool) -> Callable[..., Awaitable[str]]:
    async def invitations(at: Workplace, on: bool = True) -> str:
        """Switch on or off the emailed invitations that put the user's approved leave in their own calendar."""
        await at.roster.lock([at.caller])
        await at.db.run(invitees.delete().where(invitees.c.person_id == at.caller.id))
        at.emit(InvitationsSwitched(at.caller, on))
        if not on:
            return tr("No calendar invitations. Those for leave still to come are withdrawn")
        if not can_email:
            raise Refuse(tr("Email is not set up here, so I can't send invitations. Ask your admin."))
        await at.db.run(invitees.insert().values(person_id=at.caller.id))
        return tr("Calendar invitations to {email} for your approved leave, booked and to come", email=at.caller.email)

    return invitations


@dataclass(frozen=True)
class Inviter:
    """A follower of events. `organiser` is the address that email comes from."""

    organiser: str

    async def __call__(self, at: Workplace, events: Sequence[Event]) -> None:
        switched_off = [event.person for event in events if isinstance(event, InvitationsSwitched) and not event.on]
        ids = {event.person.id for event in events if event.person and _may_change_absences(event)}
        if not ids:
            return
        wanted = sa.select(invitees.c.person_id).where(invitees.c.person_id.in_(ids))
        inviting = await at.roster.where(people.c.id.in_(wanted))
        for person in inviting:
            await self._keep_in_step(at, person, await _entries_of(at, person))
        for person in switched_off:
            if person not in inviting:
                sent = await _sent_to(at, person)
                await self._keep_in_step(at, person, [old.entry for old in sent if old.entry.end < at.today])

    async def _keep_in_step(self, at: Workplace, person: Person, entries: Sequence[Entry]) -> None:
        """An invitation whose dates are gone is moved to new ones if there are any, and else withdrawn."""
        sent = await _sent_to(at, person)
        stale = [old for old in sent if old.entry not in entries]
        known = {old.entry for old in sent}
        standing = [old for old in sent if old.entry in entries]
        for entry in entries:
            if entry in known or (entry.end < at.today and not any(_overlap(old.entry, entry) for old in stale)):
                continue
            old = _to_be_moved(stale, entry, entries)
            if old:
                stale.remove(old)
            new = _Sent(old.uid, old.sequence + 1, entry) if old else _Sent(f"{uuid4().hex}@deskhand", 0, entry)
            standing.append(new)
            self._send(at, person, new, "REQUEST")
        for old in stale:
            self._send(at, person, old._replace(sequence=old.sequence + 1), "CANCEL")
        if standing != sent:
            await at.db.run(invitations.delete().where(invitations.c.person_id == person.id))
            rows = [{"uid": uid, "sequence": number} | entry._asdict() for uid, number, entry in standing]
            await at.db.many(invitations.insert(), [row | {"person_id": person.id} for row in rows])

    def _send(self, at: Workplace, person: Person, sent: _Sent, method: Method) -> None:
        entry = sent.entry
        takes_whole_days = entry.part == "full" and not entry.hours
        with speaking(at.language_of(person)):
            event = new_event(sent.uid, tr("Away"), entry, at.now)
        event.add("sequence", sent.sequence)
        event.add("organizer", f"mailto:{self.organiser}", {"CN": "Deskhand"})
        event.add("attendee", f"mailto:{person.email}", {"RSVP": "FALSE", "PARTSTAT": "ACCEPTED"})
        event.add("status", "CONFIRMED" if method == "REQUEST" else "CANCELLED")
        event.add("transp", "OPAQUE" if takes_whole_days else "TRANSPARENT")
        event.add("x-microsoft-cdo-intendedstatus", "OOF" if takes_whole_days else "FREE")
        dates = entry.titled(describe_days(at, entry.start, entry.end))
        if method == "REQUEST":
            subject = tr("Away: {dates}", dates=dates)
            text = tr("You are away {dates}. To change that, ask Deskhand.", dates=dates)
        else:
            subject = tr("Withdrawn: away {dates}", dates=dates)
            text = tr("The invitation for {dates} is withdrawn.", dates=dates)
        calendar = written([event], {"METHOD": method}).decode()
        at.emit(InvitationSent(person, Invitation(person, text, subject=subject, method=method, calendar=calendar)))


def _may_change_absences(event: Event) -> bool:
    return event.kind.startswith(("leave.", "person.", "invitations.")) and event.kind != "person.added"


async def _entries_of(at: Workplace, person: Person) -> list[Entry]:
    period = Period((Span(at.today - _KEPT_IN_STEP, at.today + _LOOKS_AHEAD),))
    return list(dict.fromkeys(entry for away in await absences(at, period, [person]) for entry in entries_of(away)))


async def _sent_to(at: Workplace, person: Person) -> list[_Sent]:
    recent = invitations.c.end >= at.today - _KEPT_IN_STEP
    query = sa.select(invitations).where(invitations.c.person_id == person.id, recent).order_by(invitations.c.start)
    return [
        _Sent(row.uid, row.sequence, Entry(row.start, row.end, row.part, row.hours)) for row in await at.db.all(query)
    ]


def _to_be_moved(stale: Sequence[_Sent], entry: Entry, entries: Sequence[Entry]) -> _Sent | None:
    """One that shares days with the entry, or else one that shares days with no other."""
    overlapping = [old for old in stale if _overlap(old.entry, entry)]
    unclaimed = [old for old in stale if not any(_overlap(old.entry, other) for other in entries)]
    return next(iter([*overlapping, *unclaimed]), None)


def _overlap(entry: Entry, other: Entry) -> bool:
    return entry.start <= other.end and other.start <= entry.end
