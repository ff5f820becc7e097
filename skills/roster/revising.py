"""What an edit makes of one person. Nothing here reads or writes."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from skills.core.people.pattern import FULL_WEEK
from skills.core.people.person import Person
from skills.core.people.regions.codes import lies_within
from skills.core.people.regions.days import is_vague
from skills.core.people.terms import Spell, Terms, with_change
from skills.core.policy.policies import Policies
from skills.core.policy.years import LeaveYears
from skills.roster.edits import DetailChange, Source

Fields = dict[str, Any]
"""Values by the name of a `Person`'s field."""
_DAY = timedelta(1)
_DEFAULTS = {"work_days": FULL_WEEK, "policy": ""}
_AFTER_THE_OTHERS = ("allowance", "timezone")
"""What becomes of these goes by the other changes."""


@dataclass
class Revision:
    before: Person
    after: Person
    changes: dict[str, DetailChange] = field(default_factory=dict)
    conflicts: dict[str, DetailChange] = field(default_factory=dict)
    """What the source would have undone of HR's changes. These stay as they were."""
    is_rehire: bool = False

    def put(self, **fields: Any) -> None:
        self.after = self.after.model_copy(update=fields)


@dataclass(frozen=True)
class Reviser:
    source: Source
    policies: Policies
    today: date
    overwrite: bool = False
    """The source wins over what HR changed in chat."""

    def revise(self, person: Person, stated: Fields, stated_before: Fields, since: date | None) -> Revision:
        revision = Revision(person, person)
        if self.source is not Source.CHAT:
            agreed = {(name, _as_text(value)) for name, value in (*stated.items(), *stated_before.items())}
            if agreed.intersection(person.held):
                revision.put(held=tuple(pair for pair in person.held if pair not in agreed))
        fields = {name: value for name, value in stated.items() if (name, value) not in stated_before.items()}
        self._revise_employment(revision, fields)
        if revision.is_rehire:
            since = since or fields["start_date"]
        for name in sorted(fields, key=_AFTER_THE_OTHERS.__contains__):
            if name == "timezone" and fields.get("region", revision.after.region) != revision.after.region:
                continue  # It belongs with a region that has not been taken.
            if name in Terms._fields:
                self._revise_term(revision, name, fields[name], since)
            elif fields[name] != getattr(revision.after, name):
                change = DetailChange(getattr(revision.after, name), fields[name])
                if self._admit(revision, name, change):
                    revision.put(**{name: change.new})
        return revision

    def _revise_employment(self, revision: Revision, fields: Fields) -> None:
        """A start after the last day is a rehire, which keeps the earlier employment. One before that would undo it."""
        person = revision.after
        start = fields.get("start_date")
        if not start or start == person.start_date:
            return
        if person.end_date and start > person.end_date:
            ended = [spell for spell in person.spells if spell.first <= spell.last]
            revision.put(former_spells=tuple(ended), held=())
            revision.is_rehire = True
            fields.setdefault("end_date", None)
        elif person.former_spells and start <= person.former_spells[-1].last:
            if self.overwrite or self.source is Source.CHAT:
                revision.put(former_spells=tuple(spell for spell in person.former_spells if spell.last < start))
                return
            revision.conflicts["start_date"] = DetailChange(person.start_date, fields.pop("start_date"))
            if Spell(start, fields.get("end_date") or date.min) in person.former_spells:
                del fields["end_date"]

    def _revise_term(self, revision: Revision, name: str, value: Any, since: date | None) -> None:
        person = revision.after
        start = since or self._usual_start(revision, name, value)
        old = getattr(person.terms_on(max(start, person.start_date or start)), name)
        # A source that states what holds now, or what HR has set for a later day, has nothing new to say.
        known = (getattr(person.terms_on(self.today + _DAY), name), getattr(person, name))
        if value == old or (self.source is not Source.CHAT and not revision.is_rehire and value in known):
            return
        if not person.former_spells and person.start_date and start <= person.start_date:
            start = date.min
        if self._admit(revision, name, DetailChange(old, value, None if start == date.min else start)):
            latest, earlier = with_change(person.terms, person.earlier, name, value, start)
            revision.put(**{name: latest}, earlier=earlier)

    def _usual_start(self, revision: Revision, name: str, value: Any) -> date:
        person = revision.after
        tomorrow = self.today + _DAY
        if self._fills_a_gap(person, name, value):
            return date.min
        if name != "allowance":
            return tomorrow
        with_it = [change.since for term, change in revision.changes.items() if term != "team" and change.since]
        if with_it:
            return with_it[0]
        years = LeaveYears(self.policies, person)
        year = years.year_of(self.today)
        last_step = min(tomorrow, years.last_day(year))
        steps = [entry.before for entry in person.earlier if entry.term == name and entry.before <= last_step]
        is_first_year = year <= years.year_of(person.added_on) and person.allowance is None and not steps
        return date.min if is_first_year else max([years.first_day(year), *steps])

    def _fills_a_gap(self, person: Person, name: str, value: Any) -> bool:
        """Whether it says what was not known, and so is no change from one day on."""
        if any(entry.term == name for entry in person.earlier):
            return False
        old = getattr(person, name)
        if name == "region":
            return not old or (is_vague(old) and lies_within(value, old))
        if name == "team":
            return not old
        is_first_load = person.added_on == self.today and self.source is not Source.CHAT
        return is_first_load and name in _DEFAULTS and old == _DEFAULTS[name]

    def _admit(self, revision: Revision, name: str, change: DetailChange) -> bool:
        """Note the change, or else the conflict."""
        held = revision.after.held
        undone = (name, _as_text(change.old))
        if undone in held and self.source is not Source.CHAT and not self.overwrite:
            revision.conflicts[name] = change
            return False
        if not change.since or self.source is not Source.CHAT:
            held = tuple(pair for pair in held if pair != undone)
        if self.source is Source.CHAT and name != "suspended":
            held = tuple(dict.fromkeys([*held, (name, _as_text(change.new))]))
        revision.put(held=held)
        revision.changes[name] = change
        return True


def _as_text(value: Any) -> str:
    """The same for 25 and 25.00."""
    if isinstance(value, Decimal):
        return f"{value:.2f}"
    return "" if value is None else str(value)
