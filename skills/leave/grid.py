"""A team calendar: people by days, narrow enough for a phone, with a key and the same in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby

from planner import Table, Text
from planner.text import lines, listing, tr, tr_plural
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.leave.attendance import Attendance, Mark

_DAYS_ACROSS = 10
_NAME_WIDTH = 8
_USUAL = (Mark.AT_WORK, Mark.OFF)

Marks = Mapping[date, Mark]


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def draw(at: Workplace, attendance: Attendance, persons: Sequence[Person], days: Sequence[date], most: int) -> Text:
    """Of more than `most` people, the first is drawn and then those who have something to show."""
    marks = {person: {day: attendance.mark(person, day) for day in days} for person in persons}
    worked = [day for day in days if any(theirs[day] is not Mark.OFF for theirs in marks.values())]
    if not worked:
        return tr("None of those days is a working day for any of them.")
    shown = list(persons)
    if len(shown) > most:
        first, *others = shown
        shown = [first, *sorted(others, key=lambda person: set(marks[person].values()) <= {*_USUAL})][:most]
    rows = {person: {day: marks[person][day] for day in worked} for person in shown}
    said = [*(_band(rows, band) for band in _bands(worked)), _key(rows), *_in_words(at, rows)]
    left_out = len(persons) - len(shown)
    if left_out:
        said.append(tr_plural("{n} more person is not drawn.", "{n} more people are not drawn.", left_out))
    return lines(said)


def _bands(days: Sequence[date]) -> list[list[list[date]]]:
    """Whole weeks, as many side by side as fit."""
    bands: list[list[list[date]]] = []
    for _, of_the_week in groupby(days, monday_of):
        week = list(of_the_week)
        if bands and sum(map(len, bands[-1])) + len(week) <= _DAYS_ACROSS:
            bands[-1].append(week)
        else:
            bands.append([week])
    return bands


def _band(rows: Mapping[Person, Marks], weeks: Sequence[Sequence[date]]) -> Table:
    """An empty column parts the weeks."""
    columns = [day for week in weeks for day in (None, *week)][1:]
    weekdays = [tr("{day:EEEEEE}", day=day) if day else "" for day in columns]
    numbers = [f"{day.day:2}" if day else "" for day in columns]
    names = _short_names(list(rows))
    drawn = [[names[person], *(marks[day].value if day else "" for day in columns)] for person, marks in rows.items()]
    return Table(["", *weekdays], [[tr("{day:MMM}", day=weeks[0][0]), *numbers], *drawn], "grid")


def _short_names(persons: Sequence[Person]) -> dict[Person, str]:
    """First names, with an initial where two are the same."""
    firsts = {person: person.name.partition(" ")[0][:_NAME_WIDTH] for person in persons}
    uses = Counter(firsts.values())
    return {
        person: first if uses[first] == 1 else f"{first[: _NAME_WIDTH - 2]} {person.name.rpartition(' ')[2][:1]}"
        for person, first in firsts.items()
    }


def _key(rows: Mapping[Person, Marks]) -> Text:
    used = {mark for marks in rows.values() for mark in marks.values()}
    return Text("   ").join(
        Text("\N{WORD JOINER}".join(mark.value), "\N{NO-BREAK SPACE}", _meaning(mark)) for mark in Mark if mark in used
    )


def _in_words(at: Workplace, rows: Mapping[Person, Marks]) -> list[Text]:
    said = []
    for person, marks in rows.items():
        stretches: dict[Mark, list[Text]] = {}
        working_days = (day for day, mark in marks.items() if mark is not Mark.OFF)
        for mark, run in groupby(working_days, marks.__getitem__):
            days = list(run)
            if mark not in (*_USUAL, Mark.HOLIDAY):
                stretches.setdefault(mark, []).append(describe_days(at, days[0], days[-1]))
        if stretches:
            phrases = (Text(_meaning(mark), " ", listing(dates)) for mark, dates in stretches.items())
            said.append(Text(person.name, ": ", Text("; ").join(phrases)))
    return [*(said or [tr("Nobody is away.")]), *_holidays(at, rows)]


def _holidays(at: Workplace, rows: Mapping[Person, Marks]) -> Iterator[Text]:
    names = _short_names(list(rows))
    for day in next(iter(rows.values())):
        free = [names[person] for person, marks in rows.items() if marks[day] is Mark.HOLIDAY]
        if free:
            whom = tr("all") if len(free) == len(rows) else listing(free)
            yield tr("{day} is a public holiday for {names}.", day=describe_days(at, day), names=whom)


def _meaning(mark: Mark) -> Text:
    meanings = {
        Mark.AT_WORK: tr("at work"),
        Mark.AWAY: tr("away"),
        Mark.MORNING: tr("away in the morning"),
        Mark.AFTERNOON: tr("away in the afternoon"),
        Mark.HOURS: tr("away for some hours"),
        Mark.ASKED: tr("asked to be away"),
        Mark.AT_HOME: tr("working from home"),
        Mark.HOLIDAY: tr("public holiday"),
        Mark.OFF: tr("not a working day"),
    }
    return meanings[mark]
