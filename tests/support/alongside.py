"""Work that goes on beside `Crashes`, for other people: requests from Teams, and automations that fall due."""

import asyncio
import itertools
from collections import Counter
from contextlib import suppress

import aiohttp

from bot.automations import store
from tests.support.automations import daily, ids_by_address
from tests.support.company import NOW
from tests.support.site import HR, PATIENCE, until
from tests.support.teams.people import NotAnswered


class Alongside:
    """Each request is made and confirmed in Teams, and approved in Slack."""

    def __init__(self, site, teams):
        self.site = site
        self.teams = teams
        self.jobs = []
        self.marks = []
        self.faults = []
        self.is_over = False

    async def run(self):
        await asyncio.gather(self._add_automations(), *map(self._live, range(len(self.site.pairs))))

    async def stop(self, running):
        self.is_over = True
        await running

    async def _add_automations(self):
        ids = await ids_by_address(self.site)
        for pair in itertools.cycle(self.site.pairs):
            if self.is_over:
                return
            mark = f"auto-{len(self.marks):06}"
            plan = f'chat.send(to="HR", text="{mark}")'
            await store.add(self.site.db, [daily(ids[pair.manager.email], mark, plan, NOW)])
            self.marks.append(mark)
            await asyncio.sleep(1.5)

    async def _live(self, first):
        for number in range(first, 150 * len(self.site.pairs), len(self.site.pairs)):
            if self.is_over:
                return
            self.jobs.append(self.site.job(number))
            try:
                await self._book(self.jobs[-1])
            except (TimeoutError, AssertionError) as error:
                self.faults.append(f"Teams request {number} never ended: {error!r:.300}")
                return

    async def _book(self, job):
        teams = self.teams
        employee, manager = job.pair
        day = f"{job.day:%a} {job.day.day} {job.day:%b} "
        notices_before = len(self._notices(manager))
        said = teams.add(teams.place(employee.id), None, employee.id)
        teams.installed.add(employee.id)
        text = f'plan: leave.request(["me"], "{job.day}")'
        message = teams.activity(employee.id, teams.place(employee.id), type="message", id=said.ts, text=text)
        await self._until_taken(lambda: teams._send_in(message))
        card = await teams.seen(employee.id, "Here is what I'll do", said, PATIENCE)
        await self._until_taken(lambda: teams.click(employee.id, card, "Confirm"))
        notices = await until(lambda: self._notices(manager)[notices_before:])
        await self.site.press(manager, notices[0], "Approve")
        await until(
            lambda: any("approved your" in one.plain and day in one.plain for one in teams.messages(employee.id))
        )

    def _notices(self, manager):
        return [message for message in self.site.told(manager) if "asks for" in message.plain]

    async def _until_taken(self, send):
        async with asyncio.timeout(PATIENCE):
            while True:
                self.teams.endpoints = [f"http://127.0.0.1:{one.port}/teams/messages" for one in self.site.replicas]
                with suppress(NotAnswered, aiohttp.ClientError):
                    return await send()
                await asyncio.sleep(0.5)

    async def audit(self):
        """The faults, and how many approvals Teams showed twice, which it cannot be kept from."""
        await until(lambda: any(self.marks[-1] in message.plain for message in self.site.told(HR)))
        await self.site.settled()
        addresses = {pair.employee.email for pair in self.site.pairs}
        booked = Counter(one for one in await self.site.leave() if one[0] in addresses)
        wanted = Counter((job.pair.employee.email, job.day, "approved") for job in self.jobs)
        faults = [
            *self.faults,
            *(f"booking missing or too many: {one}" for one in (wanted - booked) + (booked - wanted)),
        ]
        sent = [message.plain for message in self.site.told(HR)]
        for mark in self.marks:
            times = sum(mark in message for message in sent)
            if times != 1:
                faults.append(f"{mark} was sent {times} times")
        shown = [one.plain for pair in self.site.pairs for one in self.teams.messages(pair.employee.id)]
        return faults, sum("approved your" in text for text in shown) - len(self.jobs)
