"""From a person's location, state and country to a holiday region and a time zone, only where that is certain."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from planner.text import tr
from skills.core.people.regions.codes import lies_within, lineage
from skills.core.people.regions.days import have_same_days, is_vague
from skills.core.people.regions.gazetteer import Place, PlaceMeaning
from skills.core.people.regions.reading import choices, common_region, read_region, why_vague

# The tz database settles the countries that have one zone.
_ZONES = {
    "Europe/Berlin": "DE",
    "Europe/Madrid": "ES",
    "Atlantic/Canary": "ES-CN",
    "Europe/Lisbon": "PT",
    "Atlantic/Azores": "PT-20",
    "Atlantic/Madeira": "PT-30",
    "America/New_York": "US-NY US-MA US-NJ US-PA US-CT US-DC US-GA US-MD US-NC US-OH US-SC US-VA",
    "America/Chicago": "US-IL US-MN US-WI US-MO US-LA",
    "America/Denver": "US-CO US-UT",
    "America/Los_Angeles": "US-CA US-WA",
    "America/Toronto": "CA-ON CA-QC",
    "Australia/Sydney": "AU-NSW AU-ACT",
    "Australia/Melbourne": "AU-VIC",
    "Australia/Brisbane": "AU-QLD",
    "Australia/Adelaide": "AU-SA",
    "Australia/Darwin": "AU-NT",
    "Australia/Hobart": "AU-TAS",
    "Australia/Perth": "AU-WA",
    "Pacific/Auckland": "NZ",
    "Pacific/Chatham": "NZ-CIT",
}


class Placement(NamedTuple):
    region: str
    timezone: str | None = None
    """The town's, if the place is a town."""
    by_place: bool = True
    """The place alone settled it, and not the person's stored region or a default."""


def read_precise_region(text: str) -> str:
    """The region that a cell or --region gives, by its code or by the name of a place."""
    try:
        code = read_region(text)
    except ValueError as error:
        fix = tr("{fix}. If the column does not hold regions, leave it out with --ignore", fix=error.args[0])
        raise ValueError(fix) from None
    if is_vague(code):
        raise ValueError(why_vague(code))
    return code


def settle_region(meaning: PlaceMeaning, stored: str, default: str) -> Placement:
    """The region of someone who works at a place. Raises `ValueError` with the question to ask.

    Their stored region, or else the default, decides what the place leaves open. Neither overrides it.
    """
    if meaning.conflicting:
        raise ValueError(tr("these are not one place"))
    found = common_region(meaning.regions)
    if is_vague(stored) and not lies_within(default, stored):
        default = ""  # It must not move someone in Germany to England.
    known = [code for code in (stored, default) if code and not is_vague(code)]
    for code in known:
        if _leaves_room_for(meaning, code):
            return Placement(code, _zone_of_towns(meaning), by_place=code == found)
        if any(town.region == code for town in meaning.namesakes):
            raise ValueError(tr("it could be in {regions}", regions=choices([*meaning.regions, code])))
    if found and not is_vague(found):
        return Placement(found, _zone_of_towns(meaning))
    if found:
        raise ValueError(why_vague(found))
    if meaning.likely:
        raise ValueError(tr("it could be in {regions}", regions=choices(meaning.regions)))
    raise ValueError(tr("it is not a place whose public holidays I know"))


def _leaves_room_for(meaning: PlaceMeaning, code: str) -> bool:
    """Whether someone at the place can have that region."""
    if not meaning.likely:
        return True
    if len(meaning.regions) > 1 and all(have_same_days(code, other) for other in meaning.regions):
        return True
    return any(_can_be_in(place, code) for place in meaning.likely)


def _can_be_in(place: Place, code: str) -> bool:
    if place.kind == "town" and not is_vague(place.region):
        return code == place.region
    return lies_within(code, place.region)


def _zone_of_towns(meaning: PlaceMeaning) -> str | None:
    zones = {place.timezone for place in meaning.likely}
    return zones.pop() if len(zones) == 1 and "" not in zones else None


def zone_of(code: str) -> str | None:
    """The time zone of a region, if it has only one."""
    zones = _zones_by_region()
    return next((zones[wider] for wider in reversed(lineage(code)) if wider in zones), None)


@cache
def _zones_by_region() -> Mapping[str, str]:
    zones = defaultdict(list)
    for line in files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            country, _, zone, *_ = line.split("\t")
            zones[country].append(zone)
    listed = {code: zone for zone, codes in _ZONES.items() for code in codes.split()}
    return {country: names[0] for country, names in zones.items() if len(names) == 1} | listed
