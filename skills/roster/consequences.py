"""What follows for leave from changes to people."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from planner.text import Text, tr
from skills.core.people.pattern import days_a_week
from skills.core.people.person import Person
from skills.core.policy.years import LeaveYears
from skills.core.workplace import Workplace
from skills.leave import leaving, notices, store
from skills.leave.domain.account import Account
from skills.leave.domain.booking import ZERO
from skills.leave.domain.earning import instalments
from skills.leave.recount import recount
from skills.leave.wording import day_count
from skills.roster.revising import Revision

_DAY = timedelta(1)
_A_YEAR = timedelta(366)
_MOVE_REQUESTS = {"manager_id", "end_date", "start_date", "role", "suspended", "email"}
_MAY_CHANGE_ALLOWANCE = {"region", "team", "work_days", "policy", "allowance", "start_date"}


async def follow(at: Workplace, revisions: Sequence[Revision]) -> dict[int, list[Text]]:
    """The changes have been stored. Gives notes of what followed, by person's id."""
    notes: dict[int, list[Text]] = {revision.after.id: [] for revision in revisions}
    last_days = [revision.after for revision in revisions if "end_date" in revision.changes]
    for person_id, theirs in (await leaving.apply_last_days(at, last_days)).items():
        notes[person_id] += theirs
    to_recount = defaultdict(list)
    for revision in revisions:
        notes[revision.after.id] += _allowance_notes(at, revision)
        if _changes_working_days(revision, at.today):
            to_recount[_backdated_to(revision, at.today)].append(revision.after)
    for since, persons in to_recount.items():
        for person, note in await recount(at, persons, since=since):
            notes[person.id].append(note)
    repriced = [revision for revision in revisions if revision.changes.keys() & _MAY_CHANGE_ALLOWANCE]
    accounts = await store.accounts(at, [revision.after for revision in repriced], at.today - _A_YEAR)
    for revision in repriced:
        notes[revision.after.id] += _balance_warnings(accounts[revision.after.id], revision, at.today)
    if any(revision.changes.keys() & _MOVE_REQUESTS for revision in revisions):
        await notices.follow_up(at)
    return notes


def _changes_working_days(revision: Revision, today: date) -> bool:
    """Everyone else's leave stays as it was charged."""
    changes = revision.changes
    if "work_days" in changes or "region" in changes:
        return True
    if "start_date" in changes and max(revision.before.start_date or today, revision.after.start_date or today) > today:
        return True
    return "end_date" in changes and changes["end_date"].old is not None


def _backdated_to(revision: Revision, today: date) -> date | None:
    dates = [change.since for name, change in revision.changes.items() if name in ("work_days", "region")]
    return min((since for since in dates if since and since <= today), default=None)


def _in_force_from(revision: Revision, today: date) -> date:
    return max([today, *(change.since for change in revision.changes.values() if change.since)])


def _balance_warnings(account: Account, revision: Revision, today: date) -> list[Text]:
    """Whether the change overdraws them, or ends a leave year early with days that do not carry over."""
    years = account.years
    year = years.year_of(_in_force_from(revision, today))
    first = years.first_day(year)
    values = {"person": account.person, "year": years.name(year)}
    describe = years.policy_on(years.last_day(year)).measure.describe
    warnings = []
    left = round(account.ledger(year).left_on(years.last_day(year) + _DAY), 4)
    if left < 0:
        warnings.append(tr("Warning: {person} is overdrawn by {days} in {year}.", days=describe(-left), **values))
    if first != LeaveYears(years.policies, revision.before).first_day(year):
        lost = account.ledger(year - 1).left_on(first) - account.ledger(year).carried
        if lost > 0:
            warning = tr(
                "Warning: {person}'s year {year} now starts on {day:d MMM y}, and {days} will not carry into it.",
                day=first,
                days=describe(lost),
                **values,
            )
            warnings.append(warning)
    return warnings


def _allowance_notes(at: Workplace, revision: Revision) -> list[Text]:
    if not revision.changes.keys() & _MAY_CHANGE_ALLOWANCE:
        return []
    person = revision.after
    notes = []
    day = _in_force_from(revision, at.today)
    policy = at.policies.of(person, day)
    if policy.name != at.policies.of(revision.before, day).name:
        notes.append(tr("{person}: moves to the {policy} policy.", person=person, policy=policy.name))
    old = _allowance(at, revision.before, day)
    new = _allowance(at, person, day)
    if old != new:
        years = at.years(person)
        year = years.name(years.year_of(day))
        note = tr(
            "{person}: the allowance for {year} goes from {old} to {new}.", person=person, year=year, old=old, new=new
        )
        notes.append(note)
    return [*notes, *_own_allowance_notes(revision, day)]


def _allowance(at: Workplace, person: Person, day: date) -> Text:
    """For the whole leave year of that day."""
    years = at.years(person)
    days = sum((instalment.days for instalment in instalments(years, years.year_of(day))), ZERO)
    return years.policy_on(day).measure.describe(days)


def _own_allowance_notes(revision: Revision, day: date) -> list[Text]:
    person = revision.after
    own = person.terms_on(day).allowance
    pattern = revision.changes.get("work_days")
    notes = []
    if pattern and own is not None and "allowance" not in revision.changes:
        before = days_a_week(str(pattern.old))
        after = days_a_week(str(pattern.new))
        if before != after:
            note = tr(
                "{person}: their own allowance stays {days} a year. In step with the new days it would be {share}.",
                person=person,
                days=day_count(own),
                share=day_count(own * after / before),
            )
            notes.append(note)
    later = [entry.before for entry in person.earlier if entry.term == "allowance" and entry.before > day]
    following = person.terms_on(later[0]).allowance if later else None
    if "allowance" in revision.changes and following is not None:
        note = tr(
            "{person}: from {day:d MMM y} it is still {days} a year.",
            person=person,
            day=later[0],
            days=day_count(following),
        )
        notes.append(note)
    return notes
