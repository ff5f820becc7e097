"""Where each of some people is on each day, as far as colleagues may know it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum

from skills.core.people.calendar import Calendar
from skills.core.people.day_off import OnPublicHoliday
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.booking import Leave, parts_by_day, with_status, working_halves


class Mark(Enum):
    """Each value is how a calendar draws it. They differ in shape, so none needs a colour."""

    AT_WORK = "··"
    AWAY = "██"
    MORNING = "█·"
    AFTERNOON = "·█"
    HOURS = "▄▄"
    ASKED = "??"
    AT_HOME = "~~"
    HOLIDAY = "**"
    OFF = "--"


_BY_PART = {"full": Mark.AWAY, "am": Mark.MORNING, "pm": Mark.AFTERNOON}
ON_LEAVE = (*_BY_PART.values(), Mark.HOURS)


@dataclass(frozen=True)
class Attendance:
    calendar: Calendar
    booked: Mapping[int, Mapping[date, Mark]]
    """Approved leave, by person's id."""
    pending: Mapping[int, Sequence[Leave]]
    """Requests to be away. They are not marked until `with_requests` is given those that the reader may see."""
    asked: Collection[tuple[int, date]] = ()

    @classmethod
    async def load(cls, at: Workplace, persons: Collection[Person], first: date, last: date) -> "Attendance":
        leaves = await store.leaves_of(at, persons, first, last)
        booked = {}
        pending = defaultdict(list)
        for person_id, theirs in leaves.items():
            booked[person_id] = _marks(at, with_status(theirs, "approved"))
            absences = [leave for leave in theirs if not at.policies.is_working(leave.type)]
            pending[person_id] = with_status(absences, "pending")
        return cls(await Calendar.load(at.db, persons), booked, pending)

    def with_requests(self, leaves: Iterable[Leave]) -> "Attendance":
        return replace(self, asked={(leave.person_id, day) for leave in leaves for day, _ in leave.working_halves})

    def mark(self, person: Person, day: date) -> Mark:
        if not self.calendar.works(person, day):
            return Mark.HOLIDAY if isinstance(self.calendar.day_off(person, day), OnPublicHoliday) else Mark.OFF
        if (person.id, day) in self.asked:
            return Mark.ASKED
        return self.booked.get(person.id, {}).get(day, Mark.AT_WORK)


def _marks(at: Workplace, approved: Sequence[Leave]) -> dict[date, Mark]:
    at_home = [leave for leave in approved if at.policies.is_working(leave.type)]
    away = [leave for leave in approved if leave not in at_home]
    marks = {day: Mark.AT_HOME for day, _ in working_halves(at_home)}
    marks |= {leave.start: Mark.HOURS for leave in away if leave.hours}
    halves_away = working_halves(leave for leave in away if not leave.hours)
    return marks | {day: _BY_PART[part] for day, part in parts_by_day(halves_away).items()}
