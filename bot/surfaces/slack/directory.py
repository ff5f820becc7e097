"""Slack accounts and the people on the roster that they belong to."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa

from bot.runs.workplaces import Workplaces
from bot.surfaces.accounts import Accounts
from bot.surfaces.slack.client import SLACK, Api, Declined, Json, RateLimited
from bot.surfaces.surface import Account
from planner.signals import Interrupted
from planner.text import tr
from skills import Person
from skills.core.people.roster import STILL_HERE
from skills.core.people.tables import people

_FRESH = 300
_BETWEEN_LISTS = 200
_PAGE = 1000
_MOST_LOOK_UPS = 30
"""In a minute. Slack allows 100, which replicas share."""
_NEWEST = sa.select(sa.func.max(people.c.id))
_UNLINKED = sa.select(people.c.email).where(people.c.chat_id.is_(None), STILL_HERE)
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


class _Member(NamedTuple):
    """A colleague's account. Its address may be empty."""

    address: str
    locale: str | None


class _KnownAccount(NamedTuple):
    fresh_until: float
    member: _Member | None

    @property
    def is_fresh(self) -> bool:
        return self.fresh_until >= time.monotonic()


class SlackDirectory:
    def __init__(self, api: Api, workplaces: Workplaces) -> None:
        self.me: Json = {}
        """Slack's answer to `auth.test`, once the bot has signed in."""
        self._api = api
        self._workplaces = workplaces
        self._accounts = Accounts(workplaces, SLACK)
        self._known: dict[str, _KnownAccount] = {}
        self._listed: dict[str, _KnownAccount] = {}
        self._newest_seen = 0

    async def person(self, user_id: str) -> Person | None:
        """The caller: an active person on the roster, from this workspace."""
        member = await self._member(user_id)
        return await self._accounts.caller(user_id, [member.address], member.locale) if member else None

    async def account(self, person: Person) -> Account | None:
        """None for a guest, or someone with no account."""
        member = await self._member(person.chat_id) if person.chat_id else None
        if person.chat_id and member:
            return Account(person.chat_id, member.locale)
        user = await self._by_address(person.email)
        if user:
            await self._accounts.link({person.email: user["id"]})
            return Account(user["id"])
        if person.chat_id:
            why = tr("Slack account {id} is deactivated, a guest's or unknown", id=person.chat_id)
            await self._accounts.unlink(person.chat_id, why)
        return None

    async def link_everyone(self) -> None:
        today = self._workplaces.clock.today_in_utc()
        unlinked = {row.email for row in await self._workplaces.database.session().all(_UNLINKED, {"today": today})}
        if not unlinked:
            return
        accounts = {}
        async for user in self._api.pages("users.list", "members", _PAGE):
            if is_colleague(user, self.me) and address(user) in unlinked:
                accounts[address(user)] = user["id"]
        await self._accounts.link(accounts)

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
                    await self._accounts.link({row.email: user["id"]})

    async def _by_address(self, email: str, wait: bool = True) -> Json | None:
        try:
            user: Json = (await self._api.call("users.lookupByEmail", wait, email=email))["user"]
        except Declined as declined:
            if str(declined) != "users_not_found":
                raise Interrupted(f"Slack's {declined}") from None
            return None
        return user if is_colleague(user, self.me) else None

    async def keep_listed(self) -> None:
        """Lists everyone again and again, so that a rush needs no call for each person."""
        while True:
            with suppress(Declined, Interrupted):
                async for user in self._api.pages("users.list", "members", _PAGE, include_locale=True):
                    self._listed[user["id"]] = self._as_known(user)
            await asyncio.sleep(_BETWEEN_LISTS)

    async def _member(self, user_id: str) -> _Member | None:
        """Slack is asked about each person, which is the fresher answer, while its rate limit leaves room."""
        known = self._known.get(user_id)
        if known and known.is_fresh:
            return known.member
        known = self._listed.get(user_id)
        if not known or not known.is_fresh or self._api.calls_in_last_minute("users.info") < _MOST_LOOK_UPS:
            known = await self._look_up(user_id)
        self._known[user_id] = known
        return known.member

    def _as_known(self, user: Json | None) -> _KnownAccount:
        member = _Member(address(user), user.get("locale")) if user and is_colleague(user, self.me) else None
        return _KnownAccount(time.monotonic() + _FRESH, member)

    async def _look_up(self, user_id: str) -> _KnownAccount:
        try:
            user = (await self._api.call("users.info", user=user_id, include_locale=True))["user"]
        except Declined as declined:
            if str(declined) in ("user_not_found", "user_not_visible"):
                return self._as_known(None)
            # The token or its scopes are at fault. What people wrote waits until the admin has mended that.
            raise Interrupted(f"Slack's {declined}") from None
        return self._as_known(user)
