"""Days of approved leave, added up by person, team, type or month."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from planner import PRIVATE, Result, Results, Text, as_table
from planner.pacing import aside, in_lists, paced
from planner.text import MODEL, Cell, lines, tr, tr_plural
from skills.core.arguments.types import When, Who
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.dates import Span
from skills.leave import store
from skills.leave.domain.booking import ZERO, Leave
from skills.leave.drafting import type_named
from skills.leave.periods import read_lookup_period
from skills.leave.sight import Sight
from skills.leave.wording import day_count

Grouping = Literal["person", "team", "type", "month"]


class _Group(NamedTuple):
    """None stands for what the report is not grouped by."""

    month: date | None
    team: str | None
    person: Person | None
    type: str | None


class Total(Result):
    person: Person | None
    team: str | None
    type: str | None
    month: str | None
    days: Decimal
    spells: int
    """Requests, or times off sick."""
    headcount: int
    row: Mapping[str, Cell] = Field(exclude=True)
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def cells(self) -> Mapping[str, Cell]:
        return self.row


async def report(
    at: Workplace,
    by: list[Grouping] | None = None,
    when: When | None = None,
    type: Annotated[str | None, PRIVATE] = None,
    people: Who | None = None,
) -> list[Total]:
    """Days of leave or sickness taken, added up. By default per person, this year, for all whom the user may see."""
    by = by or ["person"]
    type = type_named(at, type) if type else None
    sight = await Sight.load(at, people, only_annual=type == ANNUAL)
    periods = await aside(len(sight.people), _periods, at, sight.people, when)
    first = min((period.start for period in periods.values()), default=at.today)
    last = max((period.end for period in periods.values()), default=at.today)

    tally = await aside(len(periods), _Tally, at, sight, by, list(periods))
    for persons in in_lists(periods, store.ACCOUNTS_AT_A_TIME):
        booked = await store.leaves_of(at, persons, first, last, ["approved"])
        async for person in paced(persons):
            for leave in booked[person.id]:
                if leave.type == type or (not type and not at.policies.is_working(leave.type)):
                    tally.add(person, leave, periods[person])
    totals = await aside(len(periods), tally.totals)
    dates = describe_days(at, first, last) if when else tr("this leave year")
    return Results(totals, await aside(len(totals), _describe, totals, type, dates), tally.readers(), sight.caveat)


def _periods(at: Workplace, persons: Sequence[Person], when: str | None) -> dict[Person, Span]:
    """Of those who were employed in theirs."""
    asked = read_lookup_period(at, when) if when else None
    periods = {}
    for person in persons:
        years = at.years(person)
        year = years.year_of(at.today)
        period = Span(asked.start, asked.end) if asked else Span(years.first_day(year), years.last_day(year))
        if person.is_employed_between(period.start, period.end):
            periods[person] = period
    return periods


class _Tally:
    def __init__(self, at: Workplace, sight: Sight, by: Collection[Grouping], persons: Sequence[Person]) -> None:
        self._at = at
        self._sight = sight
        self._by = by
        self._headcounts = Counter(person.team for person in persons)
        self._days: defaultdict[_Group, Decimal] = defaultdict(Decimal)
        self._requests: defaultdict[_Group, set[str]] = defaultdict(set)
        self._readers_of_all = sight.readers()
        if "type" not in by and "month" not in by:  # Someone who took nothing has a row too.
            self._days.update({self._group(person, "", at.today): ZERO for person in persons})

    def add(self, person: Person, leave: Leave, period: Span) -> None:
        for month in _months(max(leave.start, period.start), min(leave.end, period.end)):
            days = leave.days(month.start, month.end)
            if days:
                group = self._group(person, leave.type, month.start)
                self._days[group] += days
                self._requests[group].add(leave.request)

    def totals(self) -> list[Total]:
        """By month, and then the most days first."""
        groups = sorted(self._days, key=lambda group: (group.month or date.min, -self._days[group]))
        return [self._total(group) for group in groups]

    def readers(self, person: Person | None = None) -> set[str]:
        readers = self._sight.readers(person) if person else self._readers_of_all
        return {*readers, MODEL} if self._sight.only_annual else readers

    def _group(self, person: Person, type: str, day: date) -> _Group:
        by = self._by
        team = person.team if "person" in by else person.terms_on(day).team
        return _Group(
            month=day.replace(day=1) if "month" in by else None,
            team=team if "team" in by or "person" in by else None,
            person=person if "person" in by else None,
            type=type if "type" in by else None,
        )

    def _total(self, group: _Group) -> Total:
        named = {
            tr("Month"): tr("{month:MMM y}", month=group.month) if group.month else None,
            tr("Person"): group.person.name if group.person else None,
            tr("Team"): group.team,
            tr("Type"): group.type and type_name(group.type),
        }
        labels = {heading: label for heading, label in named.items() if label is not None}
        days = IN_DAYS.amount(self._days[group])
        spells = len(self._requests[group])
        headcount = self._headcounts.total() if group.team is None else self._headcounts[group.team]
        text = Text(Text(", ").join(filter(None, labels.values())), ": ", day_count(days))
        return Total(
            person=group.person,
            team=group.team,
            type=group.type,
            month=f"{group.month:%Y-%m}" if group.month else None,
            days=days,
            spells=spells,
            headcount=1 if group.person else headcount,
            row={**labels, tr("Days"): days, tr("Spells"): spells},
            text=Text.private(text, self.readers(group.person), tr("(private)")),
        )


def _months(first: date, last: date) -> Iterator[Span]:
    """The days of each month that lie between the two."""
    while first <= last:
        following = (first.replace(day=28) + timedelta(4)).replace(day=1)
        yield Span(first, min(following - timedelta(1), last))
        first = following


def _describe(totals: Sequence[Total], type: str | None, dates: Text) -> Text:
    days = day_count(sum((total.days for total in totals), ZERO))
    if type:
        heading = tr("{days} of {type} leave taken or approved, {dates}.", days=days, type=type_name(type), dates=dates)
    else:
        heading = tr("{days} of leave and sickness taken or approved, {dates}.", days=days, dates=dates)
    shown = [total for total in totals if total.days or not total.person]
    said = [heading, as_table(shown)] if shown else [heading]
    if shown and len(shown) < len(totals):
        said.append(tr_plural("{n} other person has none.", "{n} other people have none.", len(totals) - len(shown)))
    return lines(said)
