"""Who works on which day: working patterns and public holidays, as they were on that day."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from skills.core.people.day_off import AfterLeaving, BeforeJoining, DayOff, FreeHalf, FreeWeekday, OnPublicHoliday
from skills.core.people.pattern import parts_worked
from skills.core.people.person import Person
from skills.core.people.regions.codes import lineage
from skills.core.people.regions.days import published
from skills.core.people.tables import holidays
from skills.core.storage.database import Row, Session
from skills.dates import DayPart

__all__ = ["EVERYWHERE", "Calendar", "DayOff", "PublicHoliday", "published"]

EVERYWHERE = "*"
"""The region of a change that holds for all regions, those with nobody in them yet too."""
_OF_REGIONS = sa.select(holidays).where(holidays.c.region.in_(sa.bindparam("regions", expanding=True)))
_FREE_WEEKDAYS = [FreeWeekday(weekday) for weekday in range(7)]
_OTHER_HALF: dict[DayPart, DayPart] = {"am": "pm", "pm": "am"}


class PublicHoliday(NamedTuple):
    name: str
    part: DayPart = "full"
    """The part of the day that is off."""


class Calendar:
    def __init__(self, changes: Sequence[Row] = ()) -> None:
        self._changes = changes
        self._years: dict[tuple[str, int], dict[date, PublicHoliday]] = {}

    @classmethod
    async def load(cls, db: Session, persons: Iterable[Person]) -> "Calendar":
        return await cls.for_regions(db, {region for person in persons for region in person.regions})

    @classmethod
    async def for_regions(cls, db: Session, regions: Iterable[str]) -> "Calendar":
        with_wider = {wider for region in regions for wider in lineage(region)}
        return cls(await db.all(_OF_REGIONS, {"regions": [EVERYWHERE, *with_wider]}))

    def holidays(self, region: str, year: int) -> Mapping[date, PublicHoliday]:
        """The region's list, with what HR added or removed there or in a wider region. The narrowest change wins."""
        if (region, year) not in self._years:
            days = self._base_list(region, year)
            for wider in (EVERYWHERE, *lineage(region)):
                for day, added in self._stored_days(wider, year, "added").items():
                    # Half a day for everyone takes nothing from a region that has the whole day.
                    if added.part == "full" or wider != EVERYWHERE or day not in days:
                        days[day] = added
                for day in self._stored_days(wider, year, "removed"):
                    days.pop(day, None)
            self._years[region, year] = dict(sorted(days.items()))
        return self._years[region, year]

    def holidays_of(self, person: Person, start: date, end: date) -> dict[date, PublicHoliday]:
        """Those of the region that they have on each day."""
        found = {}
        for region in person.regions:
            for year in range(start.year, end.year + 1):
                for day, holiday in self.holidays(region, year).items():
                    if start <= day <= end and person.terms_on(day).region == region:
                        found[day] = holiday
        return dict(sorted(found.items()))

    def _base_list(self, region: str, year: int) -> dict[date, PublicHoliday]:
        """The nearest imported list, or else the built-in one.

        A wider region's list keeps the local differences: Augsburg has Bavaria's list and its own Peace Festival.
        """
        own = {day: PublicHoliday(name) for day, name in published(region, year).items()}
        for wider in reversed(lineage(region)):
            listed = self._stored_days(wider, year, "listed")
            if listed:
                usual = published(wider, year)
                local = {day: holiday for day, holiday in own.items() if day not in usual}
                return local | {day: holiday for day, holiday in listed.items() if day in own or day not in usual}
        return own

    def _stored_days(self, region: str, year: int, kind: str) -> dict[date, PublicHoliday]:
        rows = [row for row in self._changes if (row.region, row.day.year, row.kind) == (region, year, kind)]
        return {row.day: PublicHoliday(row.name, row.part) for row in rows}

    def worked(self, person: Person, day: date) -> DayPart | None:
        """The part of the day that the person works, if any."""
        return self.regularly_worked(person, day) if person.is_employed_on(day) else None

    def regularly_worked(self, person: Person, day: date) -> DayPart | None:
        """The same by their working pattern and public holidays alone, whenever they start or leave."""
        terms = person.terms_on(day)
        part = parts_worked(terms.work_days)[day.weekday()]
        holiday = self.holidays(terms.region, day.year).get(day) if part else None
        if holiday is None:
            return part
        return None if holiday.part in ("full", part) else _OTHER_HALF[holiday.part]

    def works(self, person: Person, day: date) -> bool:
        return self.worked(person, day) is not None

    def day_off(self, person: Person, day: date, part: DayPart = "full") -> DayOff | None:
        """Why the person does no work in this part of the day, or None if they do some."""
        worked = self.worked(person, day)
        if worked and (part == "full" or worked in ("full", part)):
            return None
        if not person.is_employed_on(day):
            if person.start_date and day < person.start_date:
                return BeforeJoining(person.start_date)
            return AfterLeaving()
        terms = person.terms_on(day)
        usual = parts_worked(terms.work_days)[day.weekday()]
        if not usual:
            return _FREE_WEEKDAYS[day.weekday()]
        if usual == _OTHER_HALF.get(part):
            return FreeHalf(part)
        return OnPublicHoliday(self.holidays(terms.region, day.year)[day].name)
