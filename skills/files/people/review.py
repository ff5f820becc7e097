"""What a preview says of the roster as a whole, once the file has been applied."""

from collections.abc import Collection
from datetime import timedelta

from planner.text import Text, tr
from skills.core.people.calendar import Calendar
from skills.core.people.regions.codes import lineage
from skills.core.people.regions.customs import advice_for
from skills.core.workplace import Workplace
from skills.files.changes import Changes
from skills.files.people.notes import some_names
from skills.roster.vague import vague_region_warnings


async def describe_holidays(at: Workplace, regions: Collection[str]) -> list[Text]:
    """A line for each region, with its days in the coming twelve months."""
    calendar = await Calendar.for_regions(at.db, regions)
    first = at.today
    last = first + timedelta(365)
    described = []
    for region in sorted(regions):
        days = {**calendar.holidays(region, first.year), **calendar.holidays(region, last.year)}
        coming = [
            tr("{day:EEE d MMM y} {name}", day=day, name=off.name) for day, off in days.items() if first <= day <= last
        ]
        listed = tr(
            "Holidays in {region} in the next twelve months: {holidays}.",
            region=region,
            holidays=Text(", ").join(coming) if coming else tr("none"),
        )
        described.append(Text(" ").join([listed, *filter(None, map(advice_for, lineage(region)))]))
    return described


async def review_roster(at: Workplace, changes: Changes, listed: Collection[str]) -> None:
    """Name whom the file leaves out, and who lacks a region or a manager. `listed` has the file's addresses."""
    present = await at.roster.where()
    unlisted = [person.name for person in present if person.email not in listed]
    if unlisted:
        note = tr(
            "On the roster but not in the file, so left alone ({n}): {names}.",
            n=len(unlisted),
            names=some_names(unlisted),
        )
        changes.notes.append(note)
    if not any(person.is_hr for person in present):
        changes.warnings.add(tr("Nobody has the HR role. Add --hr EMAIL, or a role column."))
    without_region = [person.name for person in present if not person.region]
    if without_region:
        names = some_names(without_region)
        changes.warnings.add(tr("No region, so no public holidays: {names}. Add --region, or a column.", names=names))
    changes.warnings.add(*vague_region_warnings(present))
    without_manager = [person.name for person in present if not person.manager_id]
    if len(without_manager) > 1:
        names = some_names(without_manager)
        changes.warnings.add(tr("No manager, so their requests go to HR: {names}.", names=names))
