"""From an office's location to a holiday region and a time zone, only where that is certain."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from skills.leave.policy import check_region
from skills.transfer.cells import key

_CITIES = {
    "GB-ENG": "London, Manchester, Leeds, Bristol, Liverpool, Sheffield, Nottingham",
    "GB-SCT": "Edinburgh, Glasgow",
    "GB-WLS": "Cardiff",
    "GB-NIR": "Belfast",
    "DE-BY": "München, Muenchen, Munich, Nürnberg, Nuernberg, Nuremberg, Augsburg",
    "DE-BE": "Berlin",
    "DE-HH": "Hamburg",
    "DE-HE": "Frankfurt am Main",
    "DE-NW": "Köln, Koeln, Cologne, Düsseldorf, Duesseldorf, Dortmund, Bonn",
    "DE-BW": "Stuttgart, Karlsruhe",
    "DE-SN": "Leipzig, Dresden",
    "IN-KA": "Bengaluru, Bangalore",
    "IN-MH": "Mumbai, Pune",
    "IN-TN": "Chennai",
    "IN-DL": "New Delhi, Delhi",
    "US-NY": "New York, New York City, NYC",
    "US-CA": "San Francisco, Los Angeles, San Diego",
    "US-IL": "Chicago",
    "US-MA": "Boston",
    "US-WA": "Seattle",
    "US-CO": "Denver",
    "US-GA": "Atlanta",
    "CA-ON": "Toronto, Ottawa",
    "CA-QC": "Montréal",
    "AU-NSW": "Sydney",
    "AU-VIC": "Melbourne",
    "CH-ZH": "Zürich, Zuerich",
    "ES-MD": "Madrid",
    "AT-9": "Wien, Vienna",
    "FR": "Paris, Lyon",
    "IE": "Dublin",
    "NL": "Amsterdam, Rotterdam",
    "PL": "Warszawa, Warsaw, Kraków",
    "SE": "Stockholm",
    "DK": "København, Copenhagen",
    "JP": "Tokyo",
}
# The tz database settles the countries that have one zone.
_ZONES = {
    "Europe/Berlin": "DE",
    "Europe/Madrid": "ES-MD",
    "America/New_York": "US-NY US-MA US-NJ US-PA US-CT US-DC US-GA US-MD US-NC US-OH US-SC US-VA",
    "America/Chicago": "US-IL US-MN US-WI US-MO US-LA",
    "America/Denver": "US-CO US-UT",
    "America/Los_Angeles": "US-CA US-WA",
    "America/Toronto": "CA-ON CA-QC",
    "Australia/Sydney": "AU-NSW",
    "Australia/Melbourne": "AU-VIC",
}
_NEED_STATE = ("CA", "AU", "GB", "DE", "IN")
"""Countries where the national holidays are only part of anyone's."""
_ALSO_CITIES = {"washington", "victoria", "ontario"}


def region(text: str) -> str:
    """A region's code, from that or from the name of a place."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about years that the package does not cover
            return check_region(text.replace("_", "-").replace(" ", ""))
    except (ValueError, TypeError, AttributeError):
        if found := locate(text):
            return found
        raise ValueError("write a region such as GB-ENG, US-NY or FR, or leave the column out with --ignore") from None


@cache
def locate(location: str) -> str | None:
    """The one region that "New York, NY", "Bavaria" or "Paris, Texas" can mean."""
    parts = [key(part) for part in re.split(r"[,()]| [-–] ", location) if key(part) not in ("", "remote", "office")]
    if not parts:
        return None
    first, *rest = parts
    cities = {key(city): code for code, names in _CITIES.items() for city in names.split(",")}
    named = set() if first in _ALSO_CITIES else _areas().get(first, set())

    def within(codes: Iterable[str]) -> list[str]:
        return [code for code in codes if all(_areas().get(part, set()) & {code, code[:2]} for part in rest)]

    fits = within([cities[first]] if first in cities else named)
    # The town is unknown, or a namesake, so what follows it decides. That must not be a second office.
    if not fits and rest and not named and not (first in cities and rest[0] in cities):
        fits = within(_areas().get(rest[0], ())) if len(rest) > 1 or not _is_shared(rest[0]) else []
    return fits[0] if len(fits) == 1 and fits[0] not in _NEED_STATE else None


def _is_shared(code: str) -> bool:
    """Whether an abbreviation has a meaning in several countries, as MI is Michigan and Milan."""
    import holidays

    countries = holidays.list_supported_countries(include_aliases=False) if len(code) <= 3 else {}
    return sum(code.upper() in (country, *states) for country, states in countries.items()) > 1


def zone_of(code: str) -> str | None:
    return _zones().get(code) or _zones().get(code.partition("-")[0])


@cache
def _areas() -> dict[str, set[str]]:
    import holidays
    from holidays.registry import COUNTRIES

    areas: defaultdict[str, set[str]] = defaultdict(set, {"deutschland": {"DE"}, "bavaria": {"DE-BY"}})
    for names in COUNTRIES.values():
        for name in names:
            areas[key(name)].add(names[1])
    for country in ("US", *_NEED_STATE):
        entity = holidays.country_holidays(country)
        for name, code in {**{code: code for code in entity.subdivisions}, **entity.subdivisions_aliases}.items():
            if code.isupper():
                areas[key(name)].add(f"{country}-{code}")
    return dict(areas)


@cache
def _zones() -> dict[str, str]:
    zones = defaultdict(list)
    for line in files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            country, _, zone, *_ = line.split("\t")
            zones[country].append(zone)
    listed = {code: zone for zone, codes in _ZONES.items() for code in codes.split()}
    return {country: names[0] for country, names in zones.items() if len(names) == 1} | listed
