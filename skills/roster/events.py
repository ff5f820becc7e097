"""What can happen to someone on the roster, with the audit entry and the notices that follow from each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from planner.text import Text, lines, tr
from skills.core.events import Event
from skills.core.notices import Notice
from skills.core.people.person import Person
from skills.roster.edits import DETAILS, Detail, DetailChange, Details, Source

_NOT_LISTED = ("name", "email", "words", "suspended")


@dataclass(frozen=True)
class PersonAdded(Event):
    kind: ClassVar[str] = "person.added"
    person: Person
    source: Source
    details: Details

    def describe(self) -> Text:
        given = [name for name in DETAILS if name not in _NOT_LISTED and self.details.get(name) not in (None, "")]
        return Text(", ").join(_labelled(name, _shown(self.details[name])) for name in given)

    def facts(self) -> Mapping[str, Any]:
        start = self.person.start_date
        start_date = start.isoformat() if start else None
        return {"manager_id": self.person.manager_id, "start_date": start_date, "source": self.source.value}

    def audit_entry(self) -> Text:
        return tr("Added by {source}: {details}", source=_source_name(self.source), details=self.describe())


@dataclass(frozen=True)
class PersonChanged(Event):
    kind: ClassVar[str] = "person.changed"
    person: Person
    source: Source
    changes: Mapping[str, DetailChange]
    actor: Person
    wording: Text | None
    told: Collection[Person]
    effects: Sequence[Text]
    is_rehire: bool

    def describe(self) -> Text:
        changes = _describe_changes(self.changes)
        return tr("rehired; {changes}", changes=changes) if self.is_rehire else changes

    def facts(self) -> Mapping[str, Any]:
        return {"changed": list(self.changes), "source": self.source.value}

    def audit_entry(self) -> Text:
        if self.wording:
            return self.wording
        return tr("Changed by {source}: {changes}", source=_source_name(self.source), changes=self.describe())

    def notices(self) -> Iterator[Notice]:
        change = self.wording or Text(self.person.name, ": ", self.describe())
        by = self.actor.name if self.source is Source.CHAT else _source_name(self.source)
        for reader in self.told:
            yield Notice(reader, lines([tr("A change by {actor}. {change}", actor=by, change=change), *self.effects]))


@dataclass(frozen=True)
class PersonLeft(PersonChanged):
    """They have a new last day, which may be still to come. Other details may have changed with it."""

    kind: ClassVar[str] = "person.left"

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "last_day": str(self.person.end_date)}


@dataclass(frozen=True)
class PersonSuspended(PersonChanged):
    """The identity provider has switched their access off, or on again. Other details may have changed with it."""

    kind: ClassVar[str] = "person.access_changed"

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "suspended": self.person.suspended}

    def notices(self) -> Iterator[Notice]:
        for reader in self.told:
            yield Notice(reader, self._news())

    def _news(self) -> Text:
        person = self.person
        if not person.suspended:
            active = tr("The identity provider has made {person} active again.", person=person)
            if not person.end_date:
                return active
            stays = tr("Their last day is still {day:d MMM y}, and they have no access after it.", day=person.end_date)
            return Text(active, " ", stays)
        blocked = tr(
            "The identity provider has deactivated {person} ({email}), so they can no longer use Deskhand. "
            "No leave has been cancelled.",
            person=person,
            email=person.email,
        )
        return blocked if person.end_date else Text(blocked, " ", tr("If they have left, tell me their last day."))


@dataclass(frozen=True)
class ChangeHeldBack(Event):
    """A file or the identity provider would have undone what HR changed in chat."""

    kind: ClassVar[str] = "person.conflict"
    person: Person
    source: Source
    changes: Mapping[str, DetailChange]
    told: Collection[Person]

    def describe(self) -> Text:
        return _describe_changes({name: change._replace(since=None) for name, change in self.changes.items()})

    def facts(self) -> Mapping[str, Any]:
        return {"details": list(self.changes), "source": self.source.value}

    def audit_entry(self) -> Text:
        source = _source_name(self.source)
        return tr("Not changed by {source}, as HR set it: {changes}", source=source, changes=self.describe())

    def notices(self) -> Iterator[Notice]:
        news = tr(
            "The identity provider would change {person}'s {changes}. HR set that in chat, so I have kept it. "
            "Mend it there, or if it is right there, tell me to change it.",
            person=self.person,
            changes=self.describe(),
        )
        for reader in self.told:
            yield Notice(reader, news)


def _source_name(source: Source) -> Text:
    match source:
        case Source.CHAT:
            return tr("HR")
        case Source.FILE:
            return tr("import")
        case Source.SCIM:
            return tr("the identity provider")


def _describe_changes(changes: Mapping[str, DetailChange]) -> Text:
    return Text("; ").join(_describe_change(name, change) for name, change in changes.items())


def _describe_change(name: str, change: DetailChange) -> Text:
    if name == "words":
        return tr("found by the words {words}", words=str(change.new).strip())
    if name == "suspended":
        return tr("access switched off") if change.new else tr("access switched on")
    changed = _labelled(name, tr("from {old} to {new}", old=_shown(change.old), new=_shown(change.new)))
    return tr("{change}, as of {day:y-MM-dd}", change=changed, day=change.since) if change.since else changed


def _shown(value: Detail) -> str | Decimal:
    if value is None or value == "":
        return tr("none")
    if isinstance(value, date):
        return tr("{day:y-MM-dd}", day=value)
    return value if isinstance(value, Decimal) else str(value)


def _labelled(name: str, value: str | Decimal) -> Text:
    match name:
        case "name":
            return tr("name {value}", value=value)
        case "email":
            return tr("address {value}", value=value)
        case "employee_number":
            return tr("employee number {value}", value=value)
        case "policy":
            return tr("policy {value}", value=value)
        case "chat_id":
            return tr("Slack id {value}", value=value)
        case "team":
            return tr("team {value}", value=value)
        case "manager":
            return tr("manager {value}", value=value)
        case "region":
            return tr("region {value}", value=value)
        case "timezone":
            return tr("time zone {value}", value=value)
        case "language":
            return tr("language {value}", value=value)
        case "work_days":
            return tr("working days {value}", value=value)
        case "allowance":
            return tr("allowance {value}", value=value)
        case "role":
            return tr("role {value}", value=value)
        case "start_date":
            return tr("start date {value}", value=value)
        case "end_date":
            return tr("last day {value}", value=value)
    raise KeyError(name)
