"""Adding and removing holidays."""

from planner import Ask, Refuse, Text
from planner.text import listing
from skills.arguments import When
from skills.leave import filing
from skills.leave.booking import each_day
from skills.leave.hr.effects import action, done, required
from skills.leave.recount import recount
from skills.people.calendar import Calendar
from skills.people.tables import holidays
from skills.workplace import Workplace


@action
async def add_holiday(when: When, name: str, at: Workplace, region: str | None = None) -> Text:
    """Add a company or public holiday, in one region or in all."""
    return await _holiday(at, when, region, required(name))


@action
async def remove_holiday(when: When, at: Workplace, region: str | None = None) -> Text:
    """Make a public holiday a working day, in one region or in all."""
    return await _holiday(at, when, region, None)


async def _holiday(at: Workplace, when: str, region: str | None, name: str | None) -> Text:
    filing.check_period(at, period := at.period(when))
    if any(span.part != "full" for span in period.spans):
        raise Ask("A holiday is a whole day. Which day should it be?")
    everyone = await at.roster.where()
    regions = sorted({person.region for person in everyone})
    # A country comes first: DE is Germany before it is Delaware.
    code = (region or "").upper()
    chosen = [one for one in regions if not code or f"{one}-".startswith(f"{code}-")]
    chosen = chosen or [one for one in regions if one.endswith(f"-{code}")]
    if not chosen:
        raise Ask(f"Which region do you mean: {listing(filter(None, regions), 'or')}?")
    persons = [person for person in everyone if person.region in chosen]
    days, calendar = (
        [day for span in period.spans for day in each_day(span.start, span.end)],
        await Calendar.load(at.db, persons),
    )
    rows = [
        {"region": one, "day": day, "kind": "added" if name else "removed", "name": name or ""}
        for one in chosen
        for day in days
        if name or day in calendar.holidays(one, day.year)
    ]
    dates = listing(at.dates(span.start, span.end) for span in period.spans)
    if not rows:
        raise Refuse(f"{dates} is not a holiday there.")
    undone = (holidays.c.region.in_(chosen), holidays.c.day.in_(days), holidays.c.kind != "listed")
    await at.db.run(holidays.delete().where(*undone))
    await at.db.many(holidays.insert(), rows)
    where = listing(dict.fromkeys(str(row["region"]) or "no region" for row in rows))
    effect = f"{dates} as {f'a holiday ({name})' if name else 'a working day'} in {where}"
    past = ["Leave up to today stays as it was charged, unless you correct it."] if period.start <= at.today else []
    return await done(at, None, effect, [*past, *await recount(at, persons)])
