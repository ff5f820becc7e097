"""Reading a region that someone wrote, and asking when it is not certain."""

from collections.abc import Sequence
from functools import cache

from planner.text import Text, listing, tr
from skills.core.people.regions.codes import canonical, country_of, name_of, parts_of
from skills.core.people.regions.days import have_same_days, is_vague
from skills.core.people.regions.gazetteer import look_up

_MOST_NAMED = 22
_MOST_LISTED = 40


def read_region(text: str) -> str:
    """A region's code, from any spelling of it or from the name of a place. It may be too vague."""
    code = canonical(text)
    if code:
        return code
    regions = look_up(text).regions
    code = common_region(regions)
    if code:
        return code
    if regions:
        raise ValueError(tr("it could be in {regions}. Write the code", regions=choices(regions)))
    country = canonical(country_of(text))
    if country and parts_of(country):
        raise ValueError(tr("write a region such as {regions}", regions=choices(precise_parts(country))))
    raise ValueError(tr("write a region such as GB-ENG, US-NY or FR"))


def common_region(regions: Sequence[str]) -> str | None:
    """The region that is right whichever of these was meant. Both Portlands have the days of US."""
    if len(regions) == 1:
        return regions[0]
    if not regions:
        return None
    country = country_of(regions[0])
    return country if all(have_same_days(region, country) for region in regions) else None


@cache
def precise_parts(region: str) -> Sequence[str]:
    """The regions within it that a person can be given."""
    return [part for part in parts_of(region) if not is_vague(part)]


def choices(regions: Sequence[str]) -> Text:
    """The codes for a question, with their names unless there are too many."""
    if len(regions) > _MOST_NAMED:
        return listing(regions, "or", most=_MOST_LISTED)
    return listing(map(_code_with_name, regions), "or")


@cache
def _code_with_name(code: str) -> str:
    name = name_of(code)
    return f"{code} ({name})" if name else code


def why_vague(region: str) -> Text:
    parts = choices(precise_parts(region))
    return tr("public holidays differ within {region}, so choose from {parts}", region=region, parts=parts)
