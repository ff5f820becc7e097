"""Warning of people whose region does not settle their public holidays."""

from collections.abc import Iterable

from planner.text import Text, listing, tr
from skills.core.people.person import Person
from skills.core.people.regions.codes import canonical
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.reading import why_vague


def vague_region_warnings(persons: Iterable[Person]) -> list[Text]:
    """For each region that is too vague, a sentence that names its people and the fix."""
    names: dict[str, list[str]] = {}
    for person in persons:
        if is_vague(person.region):
            names.setdefault(canonical(person.region) or person.region, []).append(person.name)
    return [
        tr(
            "The region is too vague for {names}: {why}. Import them again with a region column or --region.",
            names=listing(names[region], most=20),
            why=why_vague(region),
        )
        for region in sorted(names)
    ]
