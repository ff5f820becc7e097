"""Slack accounts and the people on the roster that they belong to."""

import time
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa

from bot.runs.workplaces import Workplaces
from bot.surfaces.slack.client import Api, Declined, Json, RateLimited
from planner.signals import Interrupted
from planner.text import tr
from skills import Person
from skills.core.people.tables import people
from skills.leave import notices

_FRESH = 300
_NEWEST = sa.select(sa.func.max(people.c.id))
_UNLINKED_MANAGERS = (
    sa.select(people.c.email)
    .where(people.c.chat_id.is_(None), people.c.id.in_(sa.select(people.alias().c.manager_id)))
    .limit(10)
)
_OUTSIDERS = ("deleted", "is_bot", "is_restricted", "is_ultra_restricted", "is_stranger")


def is_colleague(user: Json, me: Json) -> bool:
    """A full, active member of the workspace that `auth.test` named, or of its organisation."""
    enterprise = (user.get("enterprise_user") or {}).get("enterprise_id") or user.get("enterprise_id")
    same_workspace = user.get("team_id", me["team_id"]) == me["team_id"]
    same_organisation = bool(enterprise) and enterprise == me.get("enterprise_id")
    return (same_workspace or same_organisation) and not any(user.get(flag) for flag in _OUTSIDERS)


def address(user: Json) -> str:
    return str((user.get("profile") or {}).get("email") or "").lower()


class _KnownAccount(NamedTuple):
    fresh_until: float
    address: str | None


class SlackDirectory:
    def __init__(self, api: Api, workplaces: Workplaces) -> None:
        self.me: Json = {}
        """Slack's answer to `auth.test`, once the bot has signed in."""
        self._api = api
        self._workplaces = workplaces
        self._accounts: dict[str, _KnownAccount] = {}
        self._newest_seen = 0

    async def person(self, user_id: str) -> Person | None:
        """The caller: an active person on the roster, from this workspace."""
        email = await self._address_of(user_id)
        if email is None:
            return None
        roster = self._workplaces.roster()
        found = await roster.where(sa.or_(people.c.email == email, people.c.chat_id == user_id), leavers=True)
        if not found:
            return None
        person = next((match for match in found if match.email == email), found[0])
        if person.chat_id != user_id:
            await self._link({person.email: user_id})
            person = person.model_copy(update={"chat_id": user_id})
        return person if person.has_access(roster.now) else None

    async def account(self, person: Person) -> str | None:
        """Where a person's direct messages go. None for a guest, or someone with no account."""
        if person.chat_id and await self._address_of(person.chat_id) is not None:
            return person.chat_id
        user = await self._by_address(person.email)
        if user:
            await self._link({person.email: user["id"]})
            return str(user["id"])
        if person.chat_id:
            await self._unlink(person)
        return None

    async def link_everyone(self) -> None:
        unlinked = {person.email for person in await self._workplaces.roster().where(people.c.chat_id.is_(None))}
        if not unlinked:
            return
        accounts = {}
        async for user in self._api.pages("users.list", "members"):
            if is_colleague(user, self.me) and address(user) in unlinked:
                accounts[address(user)] = user["id"]
        await self._link(accounts)

    async def link_new_approvers(self) -> None:
        """Link a few managers who were imported since the last look, or their reports' requests would pass them by."""
        db = self._workplaces.database.session()
        seen = self._newest_seen
        self._newest_seen = await db.scalar(_NEWEST) or 0
        if self._newest_seen <= seen:
            return
        for row in await db.all(_UNLINKED_MANAGERS.where(people.c.id > seen)):
            with suppress(Interrupted, RateLimited):  # upkeep links the rest
                user = await self._by_address(row.email, wait=False)
                if user:
                    await self._link({row.email: user["id"]})

    async def _by_address(self, email: str, wait: bool = True) -> Json | None:
        try:
            user: Json = (await self._api.call("users.lookupByEmail", wait, email=email))["user"]
        except Declined as declined:
            if str(declined) != "users_not_found":
                raise Interrupted(f"Slack's {declined}") from None
            return None
        return user if is_colleague(user, self.me) else None

    async def _unlink(self, person: Person) -> None:
        """Their account has gone, so the requests that wait for them move on."""
        at = self._workplaces.of_operator()
        async with at.transaction():
            await at.db.run(people.update().where(people.c.id == person.id).values(chat_id=None))
            at.audit(person, tr("Slack account {id} is deactivated, a guest's or unknown", id=person.chat_id))
            await notices.follow_up(at)

    async def _link(self, accounts: dict[str, str]) -> None:
        async with self._workplaces.database.transaction() as db:
            await db.run(people.update().where(people.c.chat_id.in_(accounts.values())).values(chat_id=None))
            link = people.update().where(people.c.email == sa.bindparam("address"))
            await db.many(link, [{"address": email, "chat_id": id} for email, id in accounts.items()])

    async def _address_of(self, user_id: str) -> str | None:
        """The account's address, which may be empty; None unless it is a colleague's."""
        known = self._accounts.get(user_id)
        if known is None or known.fresh_until < time.monotonic():
            known = _KnownAccount(time.monotonic() + _FRESH, await self._look_up_address(user_id))
            self._accounts[user_id] = known
        return known.address

    async def _look_up_address(self, user_id: str) -> str | None:
        try:
            user = (await self._api.call("users.info", user=user_id))["user"]
        except Declined as declined:
            if str(declined) in ("user_not_found", "user_not_visible"):
                return None
            # The token or its scopes are at fault. What people wrote waits until the admin has mended that.
            raise Interrupted(f"Slack's {declined}") from None
        return address(user) if is_colleague(user, self.me) else None
