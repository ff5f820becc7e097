"""An office whose automations a test starts by hand, with the server's own ticker."""

import pytest

from bot.automations import store
from bot.automations.ticker import Ticker
from bot.automations.watching import Watchers


class Clockwork:
    def __init__(self, office):
        self.office = office
        self.jobs = {}
        app = office.app
        self.ticker = Ticker(app.workplaces, Watchers(app.planner, app.workplaces), self._enqueue)

    async def _enqueue(self, db, id, due):
        assert self.jobs.setdefault(id, due) is due, "it was started twice"

    async def tick(self, moment=None):
        """Gives the runs that this starts."""
        if moment:
            self.office.travel(moment)
        before = set(self.jobs)
        while await self.ticker.start_due() | await self.ticker.start_triggered():
            pass
        records = [await self.office.app.automations.run(id, due) for id, due in self.jobs.items() if id not in before]
        return [record for record in records if record]

    async def make(self, name, plan):
        made = await self.office.run(name, plan)
        assert made.outcome == "done", made.reply
        return made

    async def stored(self):
        return await store.where(self.office.app.database.session())

    async def told(self, name):
        return [reply.plain for reply in await self.office.notices(name)]


@pytest.fixture
def clock(office):
    return Clockwork(office)
