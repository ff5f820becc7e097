"""From codes and the names of places to regions."""

from zoneinfo import available_timezones

import pytest

from skills.core.people.person import Person
from skills.core.people.regions import gazetteer
from skills.core.people.regions.codes import canonical
from skills.core.policy.file import CompanySettings
from skills.roster.places import read_precise_region
from skills.roster.vague import vague_region_warnings
from tests.skills.files.support import locate

PLACES = {
    "CH-GE": ["Geneva, Switzerland", "Genève", "GENF"],
    "DE-BY": ["München", "muenchen", "Munich, Germany", "80331 München", "Bavaria", "Würzburg"],
    "DE-Augsburg": ["Augsburg", "DE-Augsburg", "de-augsburg", "Augsburg, Bayern"],
    "DE-Nuremberg": ["Nürnberg", "Erlangen"],
    "DE-BE": ["Berlin HQ", "Germany - Berlin", "Berlin, DE"],
    "DE-BB": ["Frankfurt (Oder)"],
    "DE-HE": ["Frankfurt"],
    "US-TX": ["Austin, TX", "Austin TX", "Paris, Texas", "Smallville, TX"],
    "US-MA": ["Cambridge, MA", "123 Main St, Boston, MA 02110"],
    "US-CO": ["Florence, CO", "Florence CO"],
    "US-CA": ["San Francisco, CA", "Dublin, CA"],
    "US": ["Remote - US", "Portland"],
    "CA-ON": ["London, Ontario", "London, Ont.", "Toronto, CA"],
    "GB-ENG": ["London", "Cambridge, UK", "Reading, Berkshire, UK", "Bristol", "Manchester"],
    "GB-SCT": ["Perth, Scotland", "Perth, UK"],
    "AU-WA": ["Perth, WA", "Perth, Australia"],
    "AU-Brisbane": ["Brisbane"],
    "FR": ["Paris", "Nancy"],
    "FR-6AE": ["Strasbourg", "Colmar, France"],
    "FR-57": ["Metz"],
    "IT-MI": ["Milano, MI", "Milan", "Mailand"],
    "ES-Barcelona": ["Barcelona"],
    "ES-VC": ["Valencia, Spain"],
    "NL": ["Den Haag", "Amsterdam, NH, Netherlands"],
    "NZ-WKO": ["Hamilton, New Zealand"],
    "IN-HR": ["Gurgaon", "Gurugram"],
    "SE": ["Göteborg", "Gothenburg", "Sverige"],
}


@pytest.mark.parametrize(("text", "region"), [(text, region) for region in PLACES for text in PLACES[region]])
def test_a_place_gives_its_region(text, region):
    assert locate(text) == region
    assert read_precise_region(text) == region


@pytest.mark.parametrize(
    "text",
    [
        *("Cambridge", "Perth", "Birmingham", "Newcastle", "Georgia", "Washington", "Ontario, CA", "East London"),
        *("Paris, Txeas", "London & Paris", "Berlin, France", "Germany", "Grand Est", "Sesto San Giovanni"),
        *("Remote", "Head Office", "North", "EMEA", "Sales", "", "Paris " * 80),
    ],
)
def test_what_is_not_one_certain_region(text):
    assert locate(text) is None


@pytest.mark.parametrize(
    ("text", "region"),
    [("gb_eng", "GB-ENG"), ("UK-sct", "GB-SCT"), ("de-bayern", "DE-BY"), ("CH-STADT ZÜRICH", "CH-Stadt Zurich")],
)
def test_spellings_of_a_code(text, region):
    assert read_precise_region(text) == region


@pytest.mark.parametrize(
    ("text", "choice"),
    [("GB", "GB-SCT"), ("de", "DE-BY (Bayern)"), ("Canada", "CA-QC"), ("AU-TAS", "AU-Hobart"), ("GB-XYZ", "GB-WLS")],
)
def test_a_vague_region_is_refused_with_the_choices(text, choice):
    with pytest.raises(ValueError) as error:
        read_precise_region(text)
    assert choice in str(error.value)


def test_the_gazetteer_has_only_real_regions_and_zones():
    listed = [place for namesakes in gazetteer._places().values() for place in namesakes]
    assert [region for region in {place.region for place in listed} if canonical(region) != region] == []
    assert {place.timezone for place in listed} - available_timezones() == {""}


def test_a_policy_takes_a_place_and_still_loads_with_a_bare_country():
    assert [CompanySettings(region=text).region for text in ("", "GB", "de-augsburg", "Bavaria")] == [
        "",
        "GB",
        "DE-Augsburg",
        "DE-BY",
    ]
    with pytest.raises(ValueError, match="such as GB-ENG"):
        CompanySettings(region="Narnia")


def test_people_whose_region_is_too_vague_are_named():
    regions = {"Ana": "GB", "Bo": "UK", "Cy": "GB-ENG", "Di": "US", "Ed": ""}
    (warning,) = vague_region_warnings(Person(name=name, email="", region=code) for name, code in regions.items())
    assert "too vague for Ana and Bo:" in warning
    assert "GB-SCT (Scotland)" in warning
