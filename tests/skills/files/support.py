"""A workplace that imports from text, and the example company's files."""

import csv
import io
from datetime import UTC, datetime
from pathlib import Path

import pytest

from skills.core.people.regions.days import is_vague
from skills.core.people.regions.gazetteer import look_up
from skills.core.people.regions.reading import common_region
from skills.core.workplace import OPERATOR, Workplace
from skills.files import BadFile, export_balances, export_leave, read_sheet
from tests.support import DATA, ROOT
from tests.support.policies import policies_of

ROSTERS = DATA / "rosters"
COMPANY = ROOT / "bot" / "demo" / "company"
LIAM, ZOE, DANA = (f"{name}@example.com" for name in ("liam.oconnor", "zoe.mueller", "dana.kowalski"))
HELEN = "helen.okafor@example.com"
LEAVE = "email,type,start,end,part,status,reason\n"


class Office(Workplace):
    """Keeps its notices, and imports from text."""

    def __init__(self, database, folder, policy):
        super().__init__(
            database.session(),
            OPERATOR,
            datetime(2027, 3, 10, 9, tzinfo=UTC),
            policies=policy and policies_of(policy),
            postbox=self,
        )
        self.folder = folder
        self.posted = []

    async def post(self, db, notices, closings):
        self.posted += notices

    async def load(self, importer, source, commit=True, **options):
        if not isinstance(source, Path):
            path = self.folder / "file.csv"
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        async with self.transaction(commit):
            return await importer(self, read_sheet(source), **options)

    async def refused(self, importer, source, **options):
        with pytest.raises(BadFile) as error:
            await self.load(importer, source, **options)
        return str(error.value)

    async def people(self):
        return {person.email: person for person in await self.roster.where(leavers=True)}

    async def bookings(self, email):
        return [row for row in rows(await export_leave(self)) if row["email"] == email]

    async def left(self, email):
        return next(row["left"] for row in rows(await export_balances(self)) if row["email"] == email)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def locate(location):
    """The one region that a place can mean, with nothing else to go by."""
    code = common_region(look_up(location).regions)
    return code if code and not is_vague(code) else None
