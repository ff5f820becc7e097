"""The region that an import gives each person, on a real database."""

from datetime import UTC, date, datetime

import pytest

from skills.core.people.calendar import Calendar
from skills.core.people.tables import holidays, people
from skills.core.storage.database import Database, metadata
from skills.core.workplace import OPERATOR, Workplace
from skills.files import BadFile, Sheet, import_holidays, import_leave, import_people
from skills.leave.tables import bookings
from tests.skills.files.support import locate
from tests.support.policies import policies_of

ANA = {"name": "Ana Ruiz", "email": "ana@example.com"}


class Office(Workplace):
    async def load(self, importer, *rows, **options):
        async with self.transaction():
            return await importer(self, Sheet.of(list(rows)), **options)

    async def ana(self):
        (person,) = await self.roster.where(leavers=True)
        return person

    async def write(self, statement):
        async with self.transaction():
            await self.db.run(statement)

    async def store_ana_in(self, region):
        await self.load(import_people, ANA)
        await self.write(people.update().values(region=region))


@pytest.fixture
async def open_empty(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/deskhand.db")
    async with database.connect() as connection:
        await connection.run_sync(metadata.create_all)
    yield lambda policy="": Office(
        database.session(), OPERATOR, datetime(2027, 3, 10, tzinfo=UTC), policies=policies_of(policy)
    )
    await database.close()


@pytest.fixture
def at(open_empty):
    return open_empty()


@pytest.mark.parametrize(
    ("cells", "default", "region"),
    [
        ({"location": "Cambridge", "country": "GB"}, None, "GB-ENG"),
        ({"location": "London", "country": "Canada"}, None, "CA-ON"),
        ({"location": "Remote", "state": "CA", "country": "United States"}, None, "US-CA"),
        ({"location": "Augsburg", "state": "Bayern", "country": "Deutschland"}, None, "DE-Augsburg"),
        ({"state": "GE", "country": "CH"}, None, "CH-GE"),
        ({"country": "NL"}, "GB-ENG", "NL"),
        ({"country": "Germany"}, "DE-HH", "DE-HH"),
        ({"location": "Remote"}, "GB-SCT", "GB-SCT"),
        ({"location": "Perth"}, "GB-SCT", "GB-SCT"),
        ({"location": "München"}, "DE-Augsburg", "DE-BY"),
        ({"location": "Cambridge", "region": "us-ma"}, None, "US-MA"),
    ],
)
async def test_a_row_gets_its_region(at, cells, default, region):
    await at.load(import_people, ANA | cells, region=default)
    assert (await at.ana()).region == region


@pytest.mark.parametrize(
    ("cells", "default", "said"),
    [
        ({"region": "GB"}, None, ["Row 2", "GB-ENG (England)", "GB-SCT"]),
        ({}, "AU", ["--region", "AU-VIC"]),
        ({"country": "CA"}, None, ["Row 2", "CA-ON", "region column"]),
        ({"country": "Germany"}, "GB-ENG", ["DE-BY"]),
        ({"location": "Cambridge"}, None, ["GB-ENG", "US-MA"]),
        ({"location": "Cambridge"}, "US-TX", ["GB-ENG", "US-MA"]),
        ({"location": "London"}, "CA-ON", ["GB-ENG", "CA-ON"]),
        ({"location": "Berlin", "country": "France"}, "FR", ['"Berlin, France"', "not one place"]),
        ({"location": "Remote"}, None, ["--region", '--ignore "location"']),
    ],
)
async def test_the_import_asks(at, cells, default, said):
    with pytest.raises(BadFile) as error:
        await at.load(import_people, ANA | cells, region=default)
    assert [part for part in said if part not in str(error.value)] == []
    assert not await at.roster.where()


@pytest.mark.parametrize(("location", "default"), [("Dublin", "US-OH"), ("Germany", "GB-ENG")])
async def test_a_region_that_was_given_is_not_asked_for(at, location, default):
    with pytest.raises(BadFile, match=f"--region {default} does not settle it") as error:
        await at.load(import_people, ANA | {"location": location}, region=default)
    assert "add --region" not in str(error.value)


async def test_the_policys_region_serves_unless_it_is_vague(open_empty):
    with pytest.raises(BadFile, match=r"policy's region is too vague.*GB-WLS"):
        await open_empty('region = "GB"').load(import_people, ANA)
    at = open_empty('region = "GB-WLS"')
    await at.load(import_people, ANA | {"location": "Remote"})
    assert (await at.ana()).region == "GB-WLS"


async def test_a_location_can_be_ignored(at):
    changes = await at.load(import_people, ANA | {"location": "Remote"}, ignore=["location"])
    assert "No region, so no public holidays: Ana Ruiz" in str(changes)


async def test_a_town_gives_its_time_zone(at):
    await at.load(import_people, ANA | {"location": "El Paso, TX"})
    assert (await at.ana()).timezone == "America/Denver"


async def test_the_preview_lists_a_new_regions_days_once(at):
    preview = str(await at.load(import_people, ANA | {"location": "Austin, TX"}))
    assert "Holidays in US-TX in the next twelve months: Mon 31 May 2027 Memorial Day, " in preview
    assert "Mon 21 Feb 2028 Washington's Birthday. These are the federal days" in preview
    assert "Holidays in" not in str(await at.load(import_people, ANA | {"location": "Austin, TX"}))


@pytest.mark.parametrize(
    ("stored", "cells", "default", "region"),
    [
        ("DE-Augsburg", {"country": "Germany"}, None, "DE-Augsburg"),
        ("US-NY", {"country": "USA"}, None, "US-NY"),
        ("US-MA", {"location": "Cambridge"}, "GB-ENG", "US-MA"),
        ("GB-SCT", {"location": "Remote"}, "GB-ENG", "GB-SCT"),
        ("UK-ENG", {"region": "UK-ENG"}, None, "UK-ENG"),
        ("FR-6AE", {"location": "Paris"}, None, "FR"),
        ("CH", {"location": "Geneva, Switzerland"}, None, "CH-GE"),
        ("GB", {}, "GB-SCT", "GB-SCT"),
        ("DE", {}, "GB-SCT", "DE"),
        ("DE", {"location": "Germany", "status": "inactive"}, None, "DE"),
    ],
)
async def test_importing_someone_again(at, stored, cells, default, region):
    await at.store_ana_in(stored)
    await at.load(import_people, ANA | cells, region=default)
    assert (await at.ana()).region == region


async def test_a_default_does_not_move_someone_out_of_their_country(at):
    await at.store_ana_in("DE")
    with pytest.raises(BadFile, match="region column"):
        await at.load(import_people, ANA | {"location": "Remote"}, region="GB-ENG")


async def test_stored_leave_is_recounted_only_when_the_region_changes(at):
    await at.store_ana_in("GB")
    await at.load(import_leave, {"email": ANA["email"], "type": "annual", "start": "2027-08-27", "end": "2027-08-31"})
    await at.write(bookings.update().values(worked="10011"))  # charged for the August bank holiday
    unrelated = {"team": "Sales", "start_date": "2020-01-15", "end_date": "2028-06-30"}
    changes = await at.load(import_people, ANA | unrelated)
    assert changes.effects == []
    assert "too vague for Ana Ruiz" in str(changes)
    changes = await at.load(import_people, ANA, region="GB-ENG")
    assert "2 days in place of 3 days" in changes.effects[0]


async def test_a_holiday_list_for_a_vague_region_is_refused(at):
    with pytest.raises(BadFile, match="DE-BY"):
        await at.load(import_holidays, {"region": "DE", "date": "2028-12-27", "name": "Closed"})


async def test_a_wider_regions_list_keeps_the_local_differences(at):
    rows = [{"region": "Bavaria", "date": day, "name": "Closed"} for day in ("2028-08-15", "2028-12-27")]
    await at.load(import_holidays, *rows)
    calendar = await Calendar.for_regions(at.db, ["DE-Augsburg", "DE-Nuremberg"])
    assert list(calendar.holidays("DE-Augsburg", 2028)) == [date(2028, 8, 8), date(2028, 8, 15), date(2028, 12, 27)]
    assert list(calendar.holidays("DE-Nuremberg", 2028)) == [date(2028, 12, 27)]


async def test_days_added_to_a_bare_country_stay_with_its_people(at):
    await at.store_ana_in("GB")
    await at.write(holidays.insert().values(region="GB", day=date(2027, 12, 29), kind="added", name="Closed"))
    await at.load(import_people, ANA | {"location": "Glasgow"})
    ana = await at.ana()
    assert not (await Calendar.load(at.db, [ana])).works(ana, date(2027, 12, 29))


@pytest.mark.parametrize(
    ("location", "region"),
    [
        ("New York, NY", "US-NY"),
        ("MUENCHEN", "DE-BY"),
        ("London, UK", "GB-ENG"),
        ("London, ON", "CA-ON"),
        ("Paris, Texas", "US-TX"),
        ("Toronto, CA", "CA-ON"),
        ("Remote - Portugal", "PT"),
        ("Austin, TX, USA", "US-TX"),
        *((place, None) for place in ("Remote", "Georgia", "Washington", "Perth", "Cambridge", "London / Berlin")),
        *((place, None) for place in ("London, Berlin", "France, Spain", "United Kingdom")),
        ("Austin, TX", "US-TX"),
    ],
)
def test_locations(location, region):
    assert locate(location) == region
