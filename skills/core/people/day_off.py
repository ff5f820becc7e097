"""Why a day is not a working day for someone."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import date

from planner.text import Text, tr
from skills.dates import DayPart


class DayOff(ABC):
    """A reason. Days that are off for the same reason, such as two Saturdays, give equal values."""

    @abstractmethod
    def wording(self) -> Text:
        """A phrase that can follow the person's name."""


@dataclass(frozen=True)
class BeforeJoining(DayOff):
    start_date: date

    def wording(self) -> Text:
        return tr("starts on {day}", day=self.start_date)


@dataclass(frozen=True)
class AfterLeaving(DayOff):
    def wording(self) -> Text:
        return tr("is not with the company then")


@dataclass(frozen=True)
class FreeWeekday(DayOff):
    weekday: int
    """Monday is 0."""

    def wording(self) -> Text:
        phrases = (
            tr("doesn't work Mondays"),
            tr("doesn't work Tuesdays"),
            tr("doesn't work Wednesdays"),
            tr("doesn't work Thursdays"),
            tr("doesn't work Fridays"),
            tr("doesn't work Saturdays"),
            tr("doesn't work Sundays"),
        )
        return phrases[self.weekday]


@dataclass(frozen=True)
class FreeHalf(DayOff):
    part: DayPart

    def wording(self) -> Text:
        return tr("doesn't work that morning") if self.part == "am" else tr("doesn't work that afternoon")


@dataclass(frozen=True)
class OnPublicHoliday(DayOff):
    name: str

    def wording(self) -> Text:
        return tr("has a public holiday ({holiday})", holiday=self.name)
