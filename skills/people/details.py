"""What the roster says of people."""

from collections.abc import Collection, Mapping
from datetime import date

from pydantic import Field

from planner import Result, Results, Text, as_table
from planner.text import Cell, lines, tr, tr_plural
from skills.core.arguments.types import ME, Who
from skills.core.people.pattern import describe_pattern
from skills.core.people.person import HR, Person
from skills.core.workplace import Workplace

_FOR_HR = ("last_day", "employee_number", "role")


class Details(Result):
    """The last three fields are None unless the caller is in HR or the person. An admin also sees roles."""

    person: Person
    manager: Person | None
    region: str
    work_days: str
    start_date: date | None
    last_day: date | None
    employee_number: str | None
    role: str | None
    team: str = Field(exclude=True)
    """Today's, where the person's is the latest."""
    with_private_columns: bool = Field(exclude=True)

    def wording(self) -> Text:
        cells = list(self.cells().items())
        facts = [tr("{heading}: {fact}", heading=heading, fact=fact) for heading, fact in cells if fact]
        return Text.private(lines(facts), [HR, self.person.key], self.person.name) if self.role else lines(facts)

    def cells(self) -> Mapping[str, Cell]:
        cells: dict[str, Cell] = {
            tr("Person"): self.person.name,
            tr("Email"): self.person.email,
            tr("Team"): self.team,
            tr("Manager"): self.manager.name if self.manager else None,
            tr("Region"): self.region,
            tr("Works"): self.work_days,
            tr("Started"): self.start_date,
        }
        if self.with_private_columns:
            cells |= {tr("Last day"): self.last_day, tr("Number"): self.employee_number, tr("Role"): self.role}
        return cells

    def readers(self, field: str) -> Collection[str] | None:
        return [HR, self.person.key] if field in _FOR_HR else None


async def details(at: Workplace, people: Who = ME) -> list[Details]:
    """People's manager, region (a code such as DE-BY), working days, start date and role: for starters, part-timers."""
    managers = await at.roster.by_id(person.manager_id for person in people)
    is_admin = "admin" in at.roles
    with_private_columns = at.caller.is_hr or is_admin or all(person.id == at.caller.id for person in people)
    found = []
    for person in people:
        terms = person.terms_on(at.today)
        sees_all = with_private_columns and (at.caller.is_hr or person.id == at.caller.id)
        found.append(
            Details(
                person=person,
                manager=managers.get(person.manager_id or 0),
                team=terms.team,
                region=terms.region,
                work_days=describe_pattern(terms.work_days),
                start_date=person.start_date,
                last_day=person.end_date if sees_all else None,
                employee_number=person.employee_number if sees_all else None,
                role=person.role if sees_all or is_admin else None,
                with_private_columns=with_private_columns,
            )
        )
    if len(found) < 2:
        return found
    return Results(found, lines([tr_plural("{n} person:", "{n} people:", len(found)), as_table(found)]))
