"""What every change by HR has in common: a reason, someone who is told, and a private effect."""

from collections.abc import Sequence

from planner import Ask, Refuse, Text
from planner.text import lines, listing, tr
from skills.core.people.person import HR, Person
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers
from skills.leave.domain.rules import MAX_YEARS_AWAY
from skills.leave.refusals import checked_reason
from skills.roster import service
from skills.roster.edits import Edit, Source

_MOST_LINES = 60


def required_reason(at: Workplace, reason: str | None) -> str:
    checked = checked_reason(at, reason)
    if not checked:
        raise Ask(tr("What is the reason for the change?"), parameter="reason")
    return checked


async def whom_to_tell(at: Workplace, person: Person) -> Person | None:
    """The person whose record changes or, if they change it themselves, their approver."""
    if person.id == at.caller.id:
        approvers = await Approvers.load(at, [at.caller])
        return approvers.usual(at.caller)
    return person if person.has_access(at.now) else None


def checked_year(at: Workplace, person: Person, year: int | None) -> int:
    """The leave year that was given, or else the person's current one."""
    if not year:
        return at.years(person).year_of(at.today)
    if abs(year - at.today.year) > MAX_YEARS_AWAY:
        raise Refuse(tr("{when} is more than {most} years away.", when=str(year), most=MAX_YEARS_AWAY))
    return year


def for_hr(said: Sequence[str], person: Person | None = None) -> Text:
    """A change and its notes as an effect, which is for HR and the person."""
    shown = list(said[:_MOST_LINES])
    if len(said) > _MOST_LINES:
        shown.append(tr("And {number} more.", number=len(said) - _MOST_LINES))
    readers = [HR, person.key] if person else [HR]
    return Text.private(lines(shown).opened, readers, tr("A change made by HR."))


def about_each(said: Sequence[str], persons: Sequence[Person]) -> Text:
    """The same for a change to one person, or to several, whom it counts."""
    if len(persons) == 1:
        return for_hr(said, persons[0])
    return for_hr([tr("For {n} people:", n=len(persons)), *said])


def require_someone(persons: Sequence[Person]) -> None:
    if not persons:
        raise Refuse(tr("That leaves nobody."))


async def apply_edits(at: Workplace, persons: Sequence[Person], edits: Sequence[Edit]) -> Text:
    """An edit for each person. Where they have no wording, the card lists what changes."""
    require_someone(persons)
    applied = await service.apply(at, Source.CHAT, edits)
    said = [edit.wording for edit in edits if edit.wording]
    said = said or [Text(changed.person.name, ": ", changed.describe()) for changed in applied.changed]
    if not said:
        raise Refuse(tr("That is what {person}'s record says already.", person=listing(map(str, persons), most=5)))
    return about_each([*said, *applied.effects], persons)
