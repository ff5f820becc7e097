"""Slack accounts and the people on the roster that they belong to."""

import time
from typing import TYPE_CHECKING

import sqlalchemy as sa

from bot.slack.client import Api, Declined, Json
from planner.signals import Interrupted
from skills import Person
from skills.people.tables import people

if TYPE_CHECKING:
    from bot.app import App

_FRESH = 300
_OUTSIDERS = ("deleted", "is_bot", "is_restricted", "is_ultra_restricted", "is_stranger")


def is_colleague(user: Json, me: Json) -> bool:
    """A full, active member of the workspace that `auth.test` named, or of its organisation."""
    enterprise = (user.get("enterprise_user") or {}).get("enterprise_id") or user.get("enterprise_id")
    ours = user.get("team_id", me["team_id"]) == me["team_id"] or (enterprise and enterprise == me.get("enterprise_id"))
    return bool(ours) and not any(user.get(flag) for flag in _OUTSIDERS)


def address(user: Json) -> str:
    return str((user.get("profile") or {}).get("email") or "").lower()


class Directory:
    def __init__(self, app: "App", api: Api, me: Json) -> None:
        self.app, self.api, self.me = app, api, me
        self._accounts: dict[str, tuple[float, str | None]] = {}

    async def person(self, user_id: str) -> Person | None:
        """The caller: an active person on the roster, from this workspace."""
        if (email := await self._address_of(user_id)) is None:
            return None
        roster = self.app.workplace().roster
        found = await roster.where(sa.or_(people.c.email == email, people.c.chat_id == user_id), leavers=True)
        person = next((one for one in found if one.email == email), found[0] if found else None)
        if person and person.chat_id != user_id:
            await self._link({person.email: user_id})
            person = person.model_copy(update={"chat_id": user_id})
        return None if not person or person.has_left(roster.now) else person

    async def account(self, person_id: int) -> str | None:
        """Where a person's direct messages go. None for a leaver, a guest, or someone with no account."""
        person = await self.app.workplace().roster.one(people.c.id == person_id)
        if not person or (person.chat_id and await self._address_of(person.chat_id) is not None):
            return person.chat_id if person else None
        try:
            user = (await self.api.call("users.lookupByEmail", email=person.email))["user"]
        except Declined:
            return None
        if not is_colleague(user, self.me):
            return None
        await self._link({person.email: user["id"]})
        return str(user["id"])

    async def link_all(self) -> None:
        """Match people to accounts by address, so that they can be mentioned before they have written."""
        if unlinked := {p.email for p in await self.app.workplace().roster.where(people.c.chat_id.is_(None))}:
            members = [user async for user in self.api.pages("users.list", "members") if is_colleague(user, self.me)]
            await self._link({address(user): user["id"] for user in members if address(user) in unlinked})

    async def _link(self, accounts: dict[str, str]) -> None:
        async with self.app.database.transaction() as db:
            await db.run(people.update().where(people.c.chat_id.in_(accounts.values())).values(chat_id=None))
            link = people.update().where(people.c.email == sa.bindparam("address"))
            await db.many(link, [{"address": email, "chat_id": id} for email, id in accounts.items()])

    async def _address_of(self, user_id: str) -> str | None:
        """The account's address, which may be empty; None unless it is a colleague's."""
        if self._accounts.get(user_id, (0, None))[0] < time.monotonic():
            try:
                user = (await self.api.call("users.info", user=user_id))["user"]
            except Declined as declined:
                if str(declined) not in ("user_not_found", "user_not_visible"):
                    # The token or its scopes are at fault. What people wrote waits until the admin has mended that.
                    raise Interrupted(f"Slack's {declined}") from None
                user = {"deleted": True}
            self._accounts[user_id] = time.monotonic() + _FRESH, address(user) if is_colleague(user, self.me) else None
        return self._accounts[user_id][1]
