"""Who works on which day: working patterns and public holidays."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache

import sqlalchemy as sa

from skills.database import Row, Session
from skills.people.person import WEEKDAYS, Person
from skills.people.tables import holidays


@cache
def published(region: str, year: int) -> Mapping[date, str]:
    """The `holidays` package's days for a region such as GB-ENG. Raises `NotImplementedError` for an unknown one."""
    if not region:
        return {}
    import holidays as package

    country, _, subdivision = region.partition("-")
    return dict(package.country_holidays(country, subdiv=subdivision or None, years=year, language="en_US"))


class Calendar:
    def __init__(self, changes: Sequence[Row] = ()) -> None:
        self._changes = changes
        self._years: dict[tuple[str, int], dict[date, str]] = {}

    @classmethod
    async def load(cls, db: Session, persons: Iterable[Person]) -> "Calendar":
        return cls(await db.all(sa.select(holidays).where(holidays.c.region.in_({p.region for p in persons}))))

    def holidays(self, region: str, year: int) -> Mapping[date, str]:
        if (region, year) not in self._years:
            listed, added, removed = (
                {r.day: r.name for r in self._changes if (r.region, r.day.year, r.kind) == (region, year, kind)}
                for kind in ("listed", "added", "removed")
            )
            days = {**(listed or published(region, year)), **added}
            self._years[region, year] = {day: days[day] for day in sorted(days) if day not in removed}
        return self._years[region, year]

    def why_off(self, person: Person, day: date) -> str | None:
        """Why the day is not a working day, as words that can follow the person's name."""
        if person.start_date and day < person.start_date:
            return f"starts on {person.start_date.day} {person.start_date:%B %Y}"
        if person.end_date and day > person.end_date:
            return "is not with the company then"
        return self.why_free(person, day)

    def why_free(self, person: Person, day: date) -> str | None:
        """The same by their pattern and holidays alone, whenever they start or leave."""
        if WEEKDAYS[day.weekday()] not in person.work_days:
            return f"doesn't work {day:%A}s"
        holiday = self.holidays(person.region, day.year).get(day)
        return holiday and f"has a public holiday ({holiday})"

    def works(self, person: Person, day: date) -> bool:
        return self.why_off(person, day) is None
