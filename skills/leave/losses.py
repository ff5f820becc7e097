"""Who will lose annual leave unless they take it."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal

from pydantic import Field

from planner import Result, Results, Text, as_table
from planner.pacing import aside
from planner.text import MODEL, Cell, lines, tr
from skills.core.arguments.types import Who
from skills.core.days import describe_days
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.domain.account import Account
from skills.leave.sight import Sight


class Loss(Result):
    person: Person
    days: Decimal
    take_by: date
    text: Text = Field(exclude=True)

    def wording(self) -> Text:
        return self.text

    def cells(self) -> Mapping[str, Cell]:
        person = self.person
        return {tr("Person"): person.name, tr("Team"): person.team, tr("Days"): self.days, tr("Take by"): self.take_by}


async def expiring(at: Workplace, people: Who | None = None) -> list[Loss]:
    """Who will lose unused days: those over the carry-over cap at year end, and carried days that expire."""
    sight = await Sight.load(at, people, only_annual=True)
    staying = [person for person in sight.people if not person.has_left(at.now)]
    losses = []
    async for account in store.each_account(at, staying, at.today):
        person = account.person
        for days, last_day in _at_risk(account, at.today):
            amount = account.years.policy_on(last_day).measure.describe(days)
            day = describe_days(at, last_day)
            text = tr("{person} will lose {days} unless they are taken by {day}.", person=person, days=amount, day=day)
            private = Text.private(text, {*sight.readers(person), MODEL}, tr("(private)"))
            losses.append(Loss(person=person, days=IN_DAYS.amount(days), take_by=last_day, text=private))
    losses.sort(key=lambda loss: (loss.take_by, -loss.days))
    if losses:
        text = lines(
            [
                tr("Days of annual leave that will be lost if no more is booked:"),
                await aside(len(losses), as_table, losses),
            ]
        )
    else:
        text = tr("Nobody is set to lose annual leave.")
    return Results(losses, text, {*await aside(len(sight.people), sight.readers), MODEL}, sight.caveat)


def _at_risk(account: Account, today: date) -> Iterator[tuple[Decimal, date]]:
    """Days, with the last day on which they can be taken. What a leaver has left is for their final pay."""
    years = account.years
    year = years.year_of(today)
    expiry = years.expiry(year, ANNUAL)
    carried = account.statement(year, today).expiring
    if expiry and carried:
        yield carried, expiry
    last_day = years.last_day(year)
    over_the_cap = account.ledger(year).left_on(last_day + timedelta(1)) - account.ledger(year + 1).carried
    if round(over_the_cap, 2) > 0 and account.person.is_employed_on(last_day + timedelta(1)):
        yield over_the_cap, last_day
