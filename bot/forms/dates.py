"""The fields for a parameter that takes dates."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.runs.replies import AnyBlock, DateField, SelectField, TextField
from planner import Ask
from planner.text import tr
from skills.core.days import read_period
from skills.core.workplace import Workplace
from skills.dates import Span

Entered = Mapping[str, str | None]
_RANGES = ("when", "to")
"""The names of parameters that take more than one day."""
_HALF_DAYS = ("am", "pm")
_LONGEST = 200


class BadEntry(Exception):
    """The name of a field, and what is wrong with it."""


@dataclass(frozen=True)
class DateFields:
    parameter: str
    label: str
    optional: bool
    books: bool
    """It is the dates of a request, which can be a part of a day."""

    def name(self, field: str) -> str:
        return field if self.parameter == "when" else f"{self.parameter}_{field}"

    def blocks(self, at: Workplace, words: str | None) -> list[AnyBlock]:
        """Words that pickers cannot hold, such as "Monday and Friday", stay words."""
        span = None
        try:
            period = read_period(at, words or "", "future" if self.books else "nearest")
            if len(period.spans) > 1 or period.loose:
                return [TextField(name=self.parameter, label=self.label, initial=words, most_characters=_LONGEST)]
            (span,) = period.spans
        except Ask:
            pass
        return self._pickers(at, span)

    def _pickers(self, at: Workplace, span: Span | None) -> list[AnyBlock]:
        first = span.start if span else None
        if self.parameter not in _RANGES:
            return [DateField(name=self.name("start"), label=self.label, optional=self.optional, initial=first)]
        last = span.end if span and span.end != first else None
        labels = (
            (tr("First day"), tr("Last day")) if self.parameter == "when" else (tr("New first day"), tr("New last day"))
        )
        blocks: list[AnyBlock] = [
            DateField(name=self.name("start"), label=labels[0], optional=self.optional, initial=first),
            DateField(name=self.name("end"), label=labels[1], optional=True, initial=last),
        ]
        if self.books:
            lengths: dict[str, str] = {"full": tr("Whole days"), "am": tr("Morning only"), "pm": tr("Afternoon only")}
            blocks.append(
                SelectField(name="part", label=tr("Length"), options=lengths, initial=span.part if span else "full")
            )
        if self.books and at.policies.counts_hours:
            blocks.append(
                TextField(name="hours", label=tr("Hours, if it is less than a day"), optional=True, most_characters=5)
            )
        return blocks

    def value(self, entered: Entered) -> str | None:
        """Raises `BadEntry`."""
        if self.parameter in entered:
            return entered[self.parameter]
        start = entered.get(self.name("start"))
        end = entered.get(self.name("end")) or start
        if not start and self.optional and not end:
            return None
        if not start or not end:
            raise BadEntry(self.name("start"), tr("Pick the first day."))
        if end < start:
            raise BadEntry(self.name("end"), tr("The last day is before the first."))
        dates = start if end == start else f"{start} to {end}"
        return _with_length(dates, entered, is_one_day=end == start) if self.books else dates


def _with_length(dates: str, entered: Entered, is_one_day: bool) -> str:
    part = entered.get("part")
    if part in _HALF_DAYS and not is_one_day:
        raise BadEntry("part", tr("A half day is one day. Clear the last day, or pick whole days."))
    when = f"{dates} {part}" if part in _HALF_DAYS else dates
    hours = (entered.get("hours") or "").strip().replace(",", ".")
    if hours and not re.fullmatch(r"\d\d?(\.\d\d?)?", hours):
        raise BadEntry("hours", tr("Write a number, such as 2 or 1.5."))
    return f"{hours} hours a day {when}" if hours else when
