"""The import of people, from the file to the database."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Unpack

from planner.text import tr
from skills.core.workplace import Workplace
from skills.files.changes import Changes
from skills.files.people.columns import LAYOUT
from skills.files.people.merging import MergedRoster
from skills.files.people.records import PersonRecord, load_records
from skills.files.people.reporting_lines import link_managers
from skills.files.people.review import describe_holidays, review_roster
from skills.files.people.rows import read_people, read_role
from skills.files.people.saving import edits_for, save_roster
from skills.files.problems import BadFile
from skills.files.sheets.sheet import Sheet
from skills.files.tables.cells import read_address, read_option, read_timezone
from skills.files.tables.layout import ReadingOptions
from skills.files.tables.reading import read_table
from skills.roster.places import read_precise_region

MAX_PEOPLE = 20_000


async def import_people(
    at: Workplace,
    sheet: Sheet,
    *,
    hr: Collection[str] = (),
    admin: Collection[str] = (),
    region: str | None = None,
    timezone: str | None = None,
    since: date | None = None,
    overwrite: bool = False,
    **options: Unpack[ReadingOptions],
) -> Changes:
    """`hr` and `admin` give those roles to these addresses. `region` and `timezone` are for rows that give none.

    Changed terms hold `since` a day. With `overwrite`, the file wins over what HR changed in chat.
    """
    changes = Changes(tr("People"))
    table = read_table(sheet, LAYOUT, ["email"], changes, options, MAX_PEOPLE)
    default_region = read_option("region", region, read_precise_region) if region else None
    default_zone = read_option("timezone", timezone, read_timezone) if timezone else None
    stored = await load_records(at)
    persons, skipped = read_people(table, stored, at.policies)
    roster = MergedRoster(at, table, stored, default_region, default_zone)
    roster.add_all(persons)
    link_managers(table, roster, persons, skipped)
    _give_role(roster.records, "hr", hr)
    _give_role(roster.records, "admin", admin)
    table.raise_problems()
    if len(roster.records) > MAX_PEOPLE:
        raise BadFile(tr("The roster would be over the limit of {n} people.", n=MAX_PEOPLE))
    listed = {stated.email for stated in persons}
    await save_roster(at, changes, edits_for(stored, roster.records, persons, since), overwrite)
    changes.notes += await describe_holidays(at, _regions_in(roster.records) - _regions_in(stored))
    changes.notes += roster.notes.lines()
    changes.warnings.add(*roster.warnings.lines())
    await review_roster(at, changes, listed)
    return changes


def _give_role(records: Mapping[str, PersonRecord], role: str, addresses: Collection[str]) -> None:
    for text in addresses:
        record = records.get(read_option(role, text, read_address))
        if not record:
            raise BadFile(
                tr('--{role} "{email}": nobody in the file or on the roster has that address.', role=role, email=text)
            )
        record["role"] = read_role(f"{record['role']} {role}")


def _regions_in(records: Mapping[str, PersonRecord]) -> set[str]:
    return {record["region"] for record in records.values() if record["region"]}
