"""A schedule: the days and times of day on which something is due. Pure."""

import calendar
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Literal

from pydantic import BaseModel, ConfigDict

from planner.text import Text, listing, tr, tr_plural

Works = Callable[[date], bool]
LAST = -1
WEEKDAYS = (0, 1, 2, 3, 4)
_A_MONDAY = date(2024, 1, 1)
_DAYS_SEARCHED = 4 * 366


class Schedule(BaseModel):
    """Each field narrows the days. With none but `times`, it is daily."""

    model_config = ConfigDict(frozen=True)

    times: tuple[time, ...]
    weekdays: tuple[int, ...] = ()
    working: bool = False
    """Only on days that its owner works, by their pattern and public holidays."""
    places: tuple[int, ...] = ()
    """Among the days of each `period` that are left: 1 for the first, and `LAST`."""
    period: Literal["week", "month"] = "month"
    months: tuple[int, ...] = ()
    weeks_apart: int = 1
    """Counted from the week of `first`."""
    first: date | None = None
    last: date | None = None

    @property
    def is_once(self) -> bool:
        return self.first is not None and self.first == self.last

    def after(self, moment: datetime, zone: tzinfo, works: Works, most: int = 1) -> list[datetime]:
        """The next times. One that a clock change skips comes an hour later, and one that it repeats comes once."""
        start = max(moment.astimezone(zone).date(), self.first or date.min)
        later = (due for due in self._times_from(start, zone, works) if due.timestamp() > moment.timestamp())
        return list(islice(later, most))

    def _times_from(self, start: date, zone: tzinfo, works: Works) -> Iterator[datetime]:
        for offset in range(_DAYS_SEARCHED):
            day = start + timedelta(offset)
            if self.last and day > self.last:
                return
            if self._includes(day, works):
                stamps = {datetime.combine(day, at, zone).timestamp() for at in self.times}
                yield from (datetime.fromtimestamp(stamp, zone) for stamp in sorted(stamps))

    def _includes(self, day: date, works: Works) -> bool:
        if (self.months and day.month not in self.months) or not self._suits(day, works):
            return False
        if (_monday_of(day) - _monday_of(self.first or day)).days // 7 % self.weeks_apart:
            return False
        if not self.places:
            return True
        suitable = [other for other in self._period_around(day) if self._suits(other, works)]
        # A month with no 31st has its last day in that place.
        return any(day == suitable[place if place == LAST else min(place, len(suitable)) - 1] for place in self.places)

    def _suits(self, day: date, works: Works) -> bool:
        return (not self.weekdays or day.weekday() in self.weekdays) and (not self.working or works(day))

    def _period_around(self, day: date) -> list[date]:
        if self.period == "week":
            return [_monday_of(day) + timedelta(offset) for offset in range(7)]
        _, length = calendar.monthrange(day.year, day.month)
        return [day.replace(day=number) for number in range(1, length + 1)]

    def wording(self) -> Text:
        times = listing(f"{at:%H:%M}" for at in self.times)
        if self.is_once:
            return tr("once, on {day:EEE d MMM y} at {times}", day=self.first, times=times)
        text = tr("{days} at {times}", days=self._days_in_words(), times=times)
        if self.first:
            text = tr("{schedule}, from {day:d MMM y}", schedule=text, day=self.first)
        if self.last:
            return tr("{schedule}, until {day:d MMM y}", schedule=text, day=self.last)
        return text

    def _days_in_words(self) -> Text:
        names = listing(tr("{day:EEEE}", day=_A_MONDAY + timedelta(weekday)) for weekday in self.weekdays)
        if self.places:
            kind = names
            if self.weekdays in ((), WEEKDAYS):
                kind = tr("weekday") if self.weekdays else tr("working day") if self.working else tr("day")
            places = listing(map(_place_in_words, self.places))
            return tr("on the {places} {kind} of {period}", places=places, kind=kind, period=self._period_in_words())
        if self.weeks_apart > 1:
            return tr_plural("every {n} week on {days}", "every {n} weeks on {days}", self.weeks_apart, days=names)
        if self.weekdays == WEEKDAYS:
            return tr("every weekday")
        if self.weekdays and self.working:
            return tr("every {weekdays} that is a working day", weekdays=names)
        if self.weekdays:
            return tr("every {weekdays}", weekdays=names)
        return tr("every working day") if self.working else tr("every day")

    def _period_in_words(self) -> Text:
        if self.months:
            names = listing(tr("{month:LLLL}", month=_A_MONDAY.replace(month=month)) for month in self.months)
            return tr("each {months}", months=names)
        return tr("each week") if self.period == "week" else tr("each month")


def _monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def _place_in_words(place: int) -> Text:
    if place == LAST:
        return tr("last")
    if place in (1, 21, 31):
        return tr("{number}st", number=place)
    if place in (2, 22):
        return tr("{number}nd", number=place)
    return tr("{number}rd", number=place) if place in (3, 23) else tr("{number}th", number=place)


def moment_in_words(moment: datetime) -> Text:
    return tr("{day:EEE d MMM} {time}", day=moment.date(), time=moment.strftime("%H:%M"))
