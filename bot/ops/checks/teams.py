"""Checks of the Teams bot. Only a message from Teams can prove its endpoint."""

import re

import sqlalchemy as sa

from bot.ops.checks.context import CheckContext
from bot.ops.checks.findings import Finding, Findings
from bot.surfaces.teams.settings import TEAMS, teams_settings
from skills.core.people.tables import people
from skills.messaging.oauth import NoToken

_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


async def check_teams(context: CheckContext) -> Findings:
    if TEAMS not in context.settings.chats:
        yield Finding("note", "Not set up. TEAMS_APP_ID, TEAMS_APP_SECRET and TEAMS_TENANT_ID add it.")
        return
    teams = teams_settings(context.settings)
    if not teams.standin_url and not _GUID.fullmatch(teams.tenant_id):
        yield Finding("fail", "TEAMS_TENANT_ID: give the Directory (tenant) ID, which is a GUID, and not a domain.")
    try:
        await teams.credentials.token()
    except NoToken as error:
        yield Finding(
            "fail", f"TEAMS_APP_SECRET: {error} Check the three settings, and that the secret has not expired."
        )
    else:
        yield Finding("ok", "Signed in as the bot.")
    async with context.http.get(teams.keys_url, raise_for_status=True) as response:
        keys = (await response.json())["keys"]
    yield Finding("ok" if keys else "fail", f"Signing keys fetched: {len(keys)}.")
    address = (context.settings.public_url or "https://YOUR-HOST").rstrip("/")
    yield Finding("note", f"The bot's endpoint address has to be {address}/teams/messages, over HTTPS.")
    if context.has_tables:
        linked = await context.db.scalar(sa.select(sa.func.count(people.c.teams_id)))
        yield Finding("ok" if linked else "note", f"People who have installed the app or written to it: {linked:,}.")
