"""Calendar feeds. The secret in a feed's address says whose it is."""

from dataclasses import dataclass

from aiohttp import web

from bot.locales import Languages
from bot.runs.workplaces import Workplaces
from planner.text import speaking
from skills.leave.calendars import feed


@dataclass(frozen=True)
class CalendarFeeds:
    workplaces: Workplaces
    languages: Languages

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/calendar/{token}.ics", self._calendar)]

    async def _calendar(self, request: web.Request) -> web.Response:
        await self.workplaces.refresh()
        found = await feed.subscription(self.workplaces.of_operator(), request.match_info["token"])
        if not found:
            raise web.HTTPNotFound
        with speaking(self.languages.of(found.owner)):
            body = await feed.calendar(self.workplaces.of(found.owner), found.team)
        headers = {"Cache-Control": "private"}
        return web.Response(body=body, content_type="text/calendar", charset="utf-8", headers=headers)
