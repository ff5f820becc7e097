"""From a person's location, state and country to a holiday region, only where that is certain."""

from typing import NamedTuple

from planner.text import tr
from skills.core.people.regions.codes import lies_within
from skills.core.people.regions.days import have_same_days, is_vague
from skills.core.people.regions.gazetteer import Place, PlaceMeaning
from skills.core.people.regions.reading import choices, common_region, read_region, why_vague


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
