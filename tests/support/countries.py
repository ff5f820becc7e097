"""A small company in four countries, in which nobody has an allowance of their own."""

import csv
import io

from bot.app import App
from skills.core.people.tables import people
from skills.core.policy.reading import read_policy
from skills.files import Sheet, import_people, import_policy
from tests.support import DATA
from tests.support.company import Office, settings_for
from tests.support.databases import skip_migrations

POLICY = (DATA / "countries.toml").read_text()
ROSTER = """name,email,slack_id,manager,team,region,start_date,work_days,role,employee number
Vera Boss,vera@x.io,U01,,Board,GB-ENG,2024-01-01,Mon-Fri,employee,1
Hana Staff,hana@x.io,U02,vera@x.io,People,GB-ENG,2024-01-01,Mon-Fri,hr,2
Max Lead,max@x.io,U03,vera@x.io,Sales,GB-ENG,2024-01-01,Mon-Fri,employee,3
Ann Smith,ann@x.io,U04,max@x.io,Sales,GB-ENG,2024-01-01,Mon-Fri,employee,4
Ben Jones,ben@x.io,U05,max@x.io,Sales,GB-ENG,2024-01-01,Mon-Fri,employee,5
Cy Old,cy@x.io,U06,max@x.io,Sales,GB-ENG,2022-01-01,Mon-Fri,employee,6
Gerd Klein,gerd@x.io,U07,max@x.io,Works,DE-BY,2024-01-01,Mon-Fri,employee,7
Indu Rao,indu@x.io,U08,max@x.io,Works,IN-KA,2024-01-01,Mon-Fri,employee,8
Cal West,cal@x.io,U09,max@x.io,Works,US-CA,2024-01-01,Mon-Fri,employee,9
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


class Countries(Office):
    @classmethod
    async def open(cls, stack, folder, policy=POLICY, roster=ROSTER, **settings):
        chosen = settings_for(None, data_dir=folder, **settings)
        await skip_migrations(chosen)
        app = await stack.enter_async_context(App(chosen).opened())
        await stack.enter_async_context(app.planning())
        company = cls(app)
        await company.set_policy(policy)
        await company.load(import_people, roster)
        return company

    async def person(self, name):
        address = f"{name.lower()}@x.io"
        return (await self.app.workplace().roster.where(people.c.email == address, leavers=True))[0]

    async def load(self, importer, text, **options):
        return await self._import(importer, Sheet.of(rows(text)), **options)

    async def set_policy(self, text, commit=True):
        return await self._import(import_policy, read_policy(text, "policy.toml"), commit)

    async def _import(self, importer, source, commit=True, **options):
        at = self.app.workplace()
        async with at.transaction(commit):
            changes = await importer(at, source, **options)
        await self.app.workplaces.refresh()
        return changes

    async def left(self, name, year=None, type="annual"):
        at = self.app.workplace(await self.person("Hana"))
        arguments = {"person": f"{name.lower()}@x.io", "year": year, "type": type}
        return (await self.app.planner.call("leave.balance", arguments, at)).left

    async def booked(self, name):
        """(type, start, end, status) of their pending and approved bookings."""
        theirs = [row for row in await self.leave() if row[0] == f"{name.lower()}@x.io"]
        return sorted(((type, start, end, status) for _, type, start, end, _, status in theirs), key=lambda row: row[1])

    async def says(self, name, plan, outcome="done"):
        record = await self.run(name, plan)
        assert record.outcome == outcome, record.reply
        return record.reply

    async def answer(self, name, plan):
        return await self.says(name, plan, "answered")

    async def refusal(self, name, plan):
        return await self.says(name, plan, "refused")

    async def told(self, name):
        return [notice.plain for notice in await self.notices(name)]
