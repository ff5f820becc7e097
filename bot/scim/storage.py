"""SCIM's users, as the protocol library reads and writes them. Everyone on the roster is one."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, cast

import sqlalchemy as sa
from scim2_models import (
    Context,
    InvalidFilterException,
    Meta,
    NotFoundException,
    Resource,
    ResourceType,
    ResponseParameters,
    SearchRequest,
    UniquenessException,
)
from scim2_models.path import Comparison
from scim2_server.storage import AsyncScimStorage, SearchPage

from bot.scim import users
from bot.scim.provisioning import Provisioner
from bot.scim.tables import scim_users
from bot.scim.users import ScimUser
from skills import Person
from skills.core.people.tables import people
from skills.core.storage.database import Row
from skills.core.workplace import Workplace

_MOST_SCANNED = 2000
"""Users that a filter with no index may have to read."""
_WITH_PERSON = scim_users.outerjoin(people)
_USER_NAME = sa.func.coalesce(scim_users.c.user_name, people.c.email)
_LISTED = sa.select(scim_users).select_from(_WITH_PERSON).where(~scim_users.c.deleted)


class RosterStorage(AsyncScimStorage):
    """One is made for each request."""

    def __init__(self, at: Workplace) -> None:
        self._at = at
        self._provisioner = Provisioner(at)

    @asynccontextmanager
    async def operation(self) -> AsyncIterator[None]:
        """Providers send several requests at once, often about the same user, so they take turns."""
        async with self._at.transaction():
            await self._at.roster.lock_additions()
            yield

    async def get(
        self,
        resource_type: ResourceType,
        resource_id: str,
        *,
        response_parameters: ResponseParameters[Any] | None = None,
    ) -> Resource[Any]:
        (user,) = await self._as_users([await self._row(resource_id)])
        return user

    async def search(
        self, resource_types: list[ResourceType], search_request: SearchRequest[Any], *, position: Any = None
    ) -> SearchPage:
        await self._list_new_people()
        db = self._at.db
        wanted = search_request.filter
        query = _LISTED.where(_narrowed_by(wanted)).order_by(scim_users.c.id)
        total = await db.scalar(sa.select(sa.func.count()).select_from(query.subquery()))
        start = search_request.start_index_0 or 0
        if wanted is None:
            rows = await db.all(query.offset(min(start, total)).limit(search_request.count))
            return SearchPage(total, await self._as_users(rows))
        if total > _MOST_SCANNED:
            raise InvalidFilterException(detail="With so many users, filter by userName or externalId, with eq.")
        found = [user for user in await self._as_users(await db.all(query)) if wanted.match(user)]
        return SearchPage(len(found), found[start:][: search_request.count])

    async def create(self, resource_type: ResourceType, resource: Resource[Any]) -> Resource[Any]:
        """Someone who is on the roster already is taken over, unless another active user is that person."""
        user = cast(ScimUser, resource)
        db = self._at.db
        person = await self._provisioner.person_for(user)
        row = await db.first(sa.select(scim_users).where(scim_users.c.person_id == person.id)) if person else None
        if row and person and row.resource and not row.deleted and not person.suspended:
            raise UniquenessException(detail="A user has that address or employee number already.")
        await self._check_user_name(user, row.id if row and not row.resource else None)
        if row and row.resource:  # A new account has a new id.
            await db.run(scim_users.delete().where(scim_users.c.id == row.id))
        if row and not row.resource:
            return await self._save(row, user, None, person)
        inserted = await db.first(scim_users.insert().values(deleted=False, version=0).returning(scim_users))
        assert inserted
        if user.active is None and person and person.suspended:
            user.active = True
        return await self._save(inserted, user, None, person)

    async def update(
        self, resource_type: ResourceType, resource: Resource[Any], *, expected_version: str | None = None
    ) -> Resource[Any]:
        user = cast(ScimUser, resource)
        row = await self._row(str(user.id))
        await self._check_user_name(user, row.id)
        person = await self._person(row)
        if not person:
            person = await self._provisioner.person_for(user)
            await self._release(person)
        (before,) = await self._as_users([row])
        return await self._save(row, user, cast(ScimUser, before) if row.person_id else None, person)

    async def delete(
        self, resource_type: ResourceType, resource_id: str, *, expected_version: str | None = None
    ) -> None:
        """The person loses access, as when they are made inactive. Their leave and its history stay."""
        row = await self._row(resource_id)
        person = await self._person(row)
        theirs = scim_users.c.id == row.id
        if not person:
            await self._at.db.run(scim_users.delete().where(theirs))
            return
        await self._provisioner.deactivate(person)
        forgotten = dict.fromkeys(("user_name", "external_id", "manager"))
        await self._at.db.run(
            scim_users.update().where(theirs).values(deleted=True, resource={"gone": True}, **forgotten)
        )

    async def _save(self, row: Row, user: ScimUser, before: ScimUser | None, person: Person | None) -> Resource[Any]:
        person_id = await self._provisioner.carry_over(user, before, person)
        created = row.resource.get("meta", {}).get("created") if row.resource else None
        user = user.model_copy(update={"password": None, "id": None})
        user.meta = Meta(created=created or self._at.now, last_modified=self._at.now)
        names = {"user_name": str(user.user_name).lower(), "external_id": (user.external_id or "").lower() or None}
        stored = {"resource": user.model_dump(scim_ctx=Context.DEFAULT), "manager": users.manager_of(user)}
        values = {**names, **stored, "person_id": person_id, "deleted": False, "version": row.version + 1}
        await self._at.db.run(scim_users.update().where(scim_users.c.id == row.id).values(values))
        if person_id and (not row.resource or not row.person_id):
            known_as = [str(row.id), *names.values(), users.address_of(user)]
            await self._provisioner.link_reports([name for name in known_as if name], person_id)
        (saved,) = await self._as_users([await self._row(str(row.id))])
        return saved

    async def _row(self, resource_id: str) -> Row:
        is_id = resource_id.isascii() and resource_id.isdecimal() and len(resource_id) < 10
        row = await self._at.db.first(_LISTED.where(scim_users.c.id == int(resource_id))) if is_id else None
        if not row:
            raise NotFoundException(detail="There is no such user.")
        return row

    async def _person(self, row: Row) -> Person | None:
        return (await self._at.roster.by_id([row.person_id])).get(row.person_id)

    async def _release(self, person: Person | None) -> None:
        """Take the person from the entry that only lists them, as a user who had no address turns out to be them."""
        if not person:
            return
        theirs = scim_users.c.person_id == person.id
        if await self._at.db.first(_LISTED.where(theirs, scim_users.c.resource.is_not(None))):
            raise UniquenessException(detail="A user has that address or employee number already.")
        await self._at.db.run(scim_users.delete().where(theirs))

    async def _check_user_name(self, user: ScimUser, own_id: int | None) -> None:
        same = scim_users.c.user_name == str(user.user_name).lower()
        if await self._at.db.first(sa.select(scim_users.c.id).where(same, scim_users.c.id != (own_id or 0))):
            raise UniquenessException(detail="A user has that userName already.")

    async def _list_new_people(self) -> None:
        """A provider looks someone up before it creates them, so those who were imported need an id too."""
        is_listed = sa.exists().where(scim_users.c.person_id == people.c.id)
        new = sa.select(people.c.id, sa.false(), sa.literal(0)).where(~is_listed).order_by(people.c.id)
        await self._at.db.run(scim_users.insert().from_select(["person_id", "deleted", "version"], new))

    async def _as_users(self, rows: Sequence[Row]) -> list[Resource[Any]]:
        persons = await self._at.roster.by_id(row.person_id for row in rows)
        found: list[Resource[Any]] = []
        for row in rows:
            person = persons.get(row.person_id)
            user = (
                ScimUser.model_validate(row.resource)
                if row.resource
                else users.as_user(persons[row.person_id], self._at.now)
            )
            if user.active is False and person and person.has_access(self._at.now):  # HR has reinstated them.
                user.active = True
            user.id = str(row.id)
            user.meta = (user.meta or Meta()).model_copy(
                update={"resource_type": "User", "version": f'W/"{row.version}"'}
            )
            found.append(user)
        return found


def _narrowed_by(wanted: Any) -> sa.ColumnElement[bool]:
    """A condition that all who match the filter meet. Providers look users up by one attribute, with eq."""
    comparison = getattr(wanted, "ast", None)
    if not isinstance(comparison, Comparison) or comparison.op != "eq" or not isinstance(comparison.value, str):
        return sa.true()
    value = comparison.value.lower()
    attribute = str(comparison.attr_path).lower()
    if attribute == "username":
        return _USER_NAME.in_([value])
    if attribute == "externalid":
        return scim_users.c.external_id == value
    return sa.true()
