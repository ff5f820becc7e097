"""The region of each row of a file of holidays."""

from collections.abc import Mapping
from functools import lru_cache

from planner.text import tr
from skills.core.people.regions.codes import country_of
from skills.core.people.regions.gazetteer import look_up
from skills.files.problems import fix_in
from skills.files.tables.table import ImportTable
from skills.roster import places


def read_regions(table: ImportTable, default: str) -> dict[int, str]:
    """By row number."""
    regions = {}
    columns = [column for column in ("state", "region", "country") if column in table.headers]
    for row in table.rows:
        try:
            regions[row.number] = _agreed_region(row.text("region"), row.text("state"), row.text("country"), default)
        except ValueError as error:
            column = next((column for column in columns if row.text(column)), columns[0])
            table.fail_cell(row, column, fix_in(error))
    if "state" in columns or len(columns) > 1:
        _refuse_nationwide_rows(table, regions)
    return regions


def _refuse_nationwide_rows(table: ImportTable, regions: Mapping[int, str]) -> None:
    """Where other rows name a state, its list would lose the days that are given for the whole country."""
    divided = {country_of(region) for region in regions.values() if region != country_of(region)}
    for number, region in regions.items():
        if region in divided:
            fix = tr(
                "other rows of {country} name a state. Each state has its own list, so repeat the day for each",
                country=region,
            )
            table.fail_row(number, fix)


@lru_cache(maxsize=4096)
def _agreed_region(region: str, state: str, country: str, default: str) -> str:
    """The one region on which a row's cells agree."""
    if state or country:
        return _region_of_place(region, state, country, default)
    if region:
        return places.read_precise_region(region)
    if not default:
        raise ValueError(tr("write a region such as GB-ENG, US-NY or FR, or add --region"))
    return default


def _region_of_place(region: str, state: str, country: str, default: str) -> str:
    meaning = look_up(region, state, country)
    fix = tr("Write a code such as DE-BY in a region column alone")
    if not meaning.likely and not meaning.conflicting:
        raise ValueError(tr("it is not a place that Deskhand knows. {fix}", fix=fix))
    code = places.settle_region(meaning, "", "" if region or state else default).region
    if code == country_of(code) and (state or (region and places.read_precise_region(region) != code)):
        raise ValueError(tr("it is not a part of {country} that Deskhand knows. {fix}", country=code, fix=fix))
    return code
