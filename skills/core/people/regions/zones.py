"""The time zone of a region."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from skills.core.people.regions.codes import lineage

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
