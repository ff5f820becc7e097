"""Teams's users and channels: who they are, and where to write to them."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa
from microsoft_teams.api import TeamsChannelAccount

from bot.runs.workplaces import Workplaces
from bot.surfaces.accounts import Accounts
from bot.surfaces.surface import ChatChannel, Undeliverable, Unreachable
from bot.surfaces.teams.activities import Activity, channel_name
from bot.surfaces.teams.client import Connector, Declined, Place
from bot.surfaces.teams.settings import PREFIX, TEAMS
from bot.surfaces.teams.tables import teams_channels, teams_users
from planner.text import tr
from skills import Person
from skills.core.people.tables import people
from skills.core.storage.database import Row, Session

_FRESH = 300
_GENERAL = "general"


class _KnownMember(NamedTuple):
    fresh_until: float
    addresses: list[str] | None


class TeamsDirectory:
    """Its ids have no prefix."""

    def __init__(self, connector: Connector, workplaces: Workplaces, tenant_id: str) -> None:
        self._connector = connector
        self._workplaces = workplaces
        self._tenant_id = tenant_id.casefold()
        self._accounts = Accounts(workplaces, TEAMS)
        self._members: dict[str, _KnownMember] = {}

    @property
    def _db(self) -> Session:
        return self._workplaces.database.session()

    async def note(self, activity: Activity) -> None:
        """Keep where its sender and its channel can be reached."""
        known = await self.user(activity.user)
        seen: dict[str, Any] = {"id": activity.user, "service_url": activity.place.service_url}
        seen["locale"] = activity.body.get("locale") or (known.locale if known else None)
        if activity.is_direct:
            seen["conversation"] = activity.conversation
        else:
            await self._note_channel(activity)
        seen["seen_in"] = seen.get("conversation") or (known and known.conversation) or activity.conversation
        await self._keep(teams_users, known, seen)

    async def _note_channel(self, activity: Activity) -> None:
        id = activity.conversation
        known = await self._db.first(sa.select(teams_channels).where(teams_channels.c.id == id))
        team = activity.channel_data.get("team") or {}
        name = (activity.channel_data.get("channel") or {}).get("name") or (_GENERAL if id == team.get("id") else "")
        seen = {
            "id": id,
            "service_url": activity.place.service_url,
            "team_id": team.get("id"),
            "team_name": channel_name(team.get("name") or "") or (known.team_name if known else ""),
            "name": channel_name(name) or (known.name if known else ""),
            "is_shared": activity.is_shared or bool(known and known.is_shared),
        }
        await self._keep(teams_channels, known, seen)

    async def _keep(self, table: sa.Table, known: Row | None, seen: dict[str, Any]) -> None:
        if not known or any(getattr(known, name) != value for name, value in seen.items()):
            await self._db.upsert(table, [seen])

    async def user(self, id: str) -> Row | None:
        return await self._db.first(sa.select(teams_users).where(teams_users.c.id == id))

    async def person(self, user: str) -> Person | None:
        row = await self.user(user)
        addresses = await self._addresses_of(user, Place(row.service_url, row.seen_in)) if row else None
        return await self._accounts.caller(user, addresses, row.locale) if row and addresses is not None else None

    async def _addresses_of(self, user: str, place: Place) -> list[str] | None:
        """None unless they are a full member of the tenant."""
        known = self._members.get(user)
        if known is None or known.fresh_until < time.monotonic():
            member = await self._connector.member(place, user)
            if not member:
                return None
            addresses = [address.lower() for address in (member.email, member.user_principal_name) if address]
            known = _KnownMember(time.monotonic() + _FRESH, addresses if self._is_colleague(member) else None)
            self._members[user] = known
        return known.addresses

    def _is_colleague(self, member: TeamsChannelAccount) -> bool:
        is_guest = (member.user_role or "user").casefold() != "user" or "#EXT#" in (
            member.user_principal_name or ""
        ).upper()
        return not is_guest and (member.tenant_id or self._tenant_id).casefold() == self._tenant_id

    async def words_for_mentions(self, activity: Activity) -> dict[str, str]:
        """By id: a colleague's address, a channel's name, or else the name that Teams shows."""
        words = {}
        for mention in activity.mentions:
            id = mention["mentioned"]["id"]
            name = mention["mentioned"].get("name") or ""
            if id.startswith("19:"):
                words[id] = f"#{channel_name(name)}"
            elif id != activity.bot:
                words[id] = await self._address_on_roster(id, activity.place) or name
        return words

    async def _address_on_roster(self, user: str, place: Place) -> str | None:
        linked = await self._db.scalar(sa.select(people.c.email).where(people.c.teams_id == user))
        if linked:
            return str(linked)
        addresses = await self._addresses_of(user, place) or []
        found = await self._workplaces.roster().one(people.c.email.in_(addresses))
        return found.email if found else None

    async def place_of(self, target: str, thread: str | None) -> Place:
        """Of a user, their chat with the bot, or a channel. Only a team's channel has threads."""
        is_theirs = sa.or_(teams_users.c.id == target, teams_users.c.conversation == target)
        user = await self._db.first(sa.select(teams_users).where(is_theirs))
        if user:
            return Place(user.service_url, user.conversation or await self._open_chat(user))
        channel = await self._db.first(sa.select(teams_channels).where(teams_channels.c.id == target))
        if not channel:
            raise Undeliverable("Teams has no such conversation") if target.startswith("19:") else Unreachable
        return Place(channel.service_url, f"{target};messageid={thread}" if thread and channel.team_id else target)

    async def _open_chat(self, user: Row) -> str:
        try:
            conversation = await self._connector.open_chat(user.service_url, user.id)
        except Declined:
            await self.forget_user(user.id)
            raise Unreachable from None
        await self._db.run(teams_users.update().where(teams_users.c.id == user.id).values(conversation=conversation))
        return conversation

    async def forget_chat(self, conversation: str) -> None:
        """The app has been removed from it, or blocked."""
        for row in await self._db.all(sa.select(teams_users).where(teams_users.c.conversation == conversation)):
            await self.forget_user(row.id)
        is_gone = sa.or_(teams_channels.c.id == conversation, teams_channels.c.team_id == conversation)
        await self._db.run(teams_channels.delete().where(is_gone))

    async def forget_user(self, id: str) -> None:
        await self._accounts.unlink(id, tr("The Teams app is not installed for them, or is blocked"))
        await self._db.run(teams_users.delete().where(teams_users.c.id == id))

    async def note_home(self, user: str, message: str) -> None:
        await self._db.run(teams_users.update().where(teams_users.c.id == user).values(home=message))

    async def channels_named(self, name: str, poster: Person | None) -> list[ChatChannel]:
        """By id, by name, or by the names of its team and itself, as "sales-general". The poster must be a member."""
        await self._list_channels()
        wanted = channel_name(name)
        found = []
        for row in await self._db.all(sa.select(teams_channels)):
            if name.removeprefix(PREFIX) != row.id and not (row.name and wanted in (row.name, _full_name(row))):
                continue
            place = Place(row.service_url, row.id)
            if not poster or (poster.teams_id and await self._connector.member(place, poster.teams_id)):
                shown = _full_name(row) if row.name == _GENERAL and row.team_name else row.name
                found.append(ChatChannel(PREFIX + row.id, shown or "chat", row.is_shared))
        return found

    async def _list_channels(self) -> None:
        """Those of each team that has the app, as they are now."""
        known = {row.id: row for row in await self._db.all(sa.select(teams_channels))}
        teams = {row.team_id: row for row in sorted(known.values(), key=lambda row: row.team_name) if row.team_id}
        for team in teams.values():
            with suppress(Declined):
                for channel in await self._connector.channels(team.service_url, team.team_id):
                    before = known.get(channel.id)
                    is_shared = channel.type == "shared" or bool(before and before.is_shared)
                    seen = {"id": channel.id, "name": channel_name(channel.name or _GENERAL), "is_shared": is_shared}
                    await self._keep(teams_channels, before, team._asdict() | seen)


def _full_name(channel: Row) -> str:
    return f"{channel.team_name}-{channel.name}"
