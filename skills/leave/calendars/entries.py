"""Absences as the all-day entries of a calendar."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from planner import Text
from planner.text import tr, tr_plural
from skills.dates import DayPart, Span
from skills.leave.domain.booking import halves, spans
from skills.leave.results import Away

if TYPE_CHECKING:
    import icalendar


class Entry(NamedTuple):
    start: date
    end: date
    part: DayPart = "full"
    hours: Decimal | None = None

    def titled(self, title: str) -> Text:
        if self.hours:
            return tr_plural("{title} ({n} hour)", "{title} ({n} hours)", self.hours.normalize() + 0, title=title)
        if self.part == "am":
            return tr("{day} (morning)", day=title)
        return tr("{day} (afternoon)", day=title) if self.part == "pm" else Text(title)


def entries_of(away: Away) -> list[Entry]:
    """An absence's whole days as one entry, across its weekends, and then its half days."""
    pieces = spans(halves(away.leaves))
    whole_days = [span for span in pieces if span.part == "full"]
    half_days = [span for span in pieces if span.part != "full"]
    joined = [Span(whole_days[0].start, whole_days[-1].end)] if whole_days else []
    return [Entry(span.start, span.end, span.part, away.leaves[0].hours) for span in (*joined, *half_days)]


def new_event(uid: str, title: str, entry: Entry, now: datetime) -> "icalendar.Event":
    import icalendar

    event = icalendar.Event()
    event.add("uid", uid)
    event.add("dtstamp", now)
    event.add("summary", str(entry.titled(title)))
    event.add("dtstart", entry.start)
    event.add("dtend", entry.end + timedelta(1))
    return event


def written(events: Iterable["icalendar.Event"], properties: dict[str, str]) -> bytes:
    import icalendar

    calendar = icalendar.Calendar({"PRODID": "-//Deskhand//Leave//EN", "VERSION": "2.0"} | properties)
    # RFC 5545 wants one component at least, even if nobody is away.
    calendar.add_component(icalendar.Timezone.from_tzid("UTC"))
    for event in events:
        calendar.add_component(event)
    return bytes(calendar.to_ical())
