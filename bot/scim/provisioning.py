"""Carrying what the provider says of a user to the roster."""

from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa
from scim2_models import InvalidValueException, UniquenessException

from bot.scim import users
from bot.scim.tables import scim_users
from bot.scim.users import ScimUser
from planner import Refuse, Text
from planner.text import listing, tr
from skills import Person
from skills.core.events import events
from skills.core.people.names import search_words
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.zones import zone_of
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.roster import service
from skills.roster.edits import Detail, Edit, Source, number_key
from skills.roster.events import PersonAdded

_MOST_ANNOUNCED = 10
"""HR hears of so many new people a day, since a first sync brings the whole company."""


@dataclass(frozen=True)
class Provisioner:
    at: Workplace

    async def person_for(self, user: ScimUser) -> Person | None:
        """Whoever on the roster has their address, or else their employee number."""
        matches = [await self._with_address(user), await self._with_number(user)]
        return next(filter(None, matches), None)

    async def carry_over(self, user: ScimUser, before: ScimUser | None, person: Person | None) -> int | None:
        """Gives the person's id, unless the user is new and has no address. `before` is what was last said."""
        at = self.at
        for holder in (await self._with_address(user), await self._with_number(user)):
            if holder and (not person or holder.id != person.id):
                raise UniquenessException(detail="Someone else on the roster has that address or employee number.")
        details = await self._details(user, person)
        if not person:
            return await self._add(details) if "email" in details else None
        stated_before = await self._details(before, person) if before else {}
        if before and users.manager_of(before) and not users.manager_of(user):
            details["manager"] = None
        if "team" in stated_before:
            details.setdefault("team", "")
        if details.get("name") == person.name and not user.nick_name:
            del details["words"]  # They may have a preferred name from a file.
        await self._apply([Edit(person.id, details, stated_before=stated_before)])
        if before and before.active is False and user.active and person.has_left(at.now) and not person.suspended:
            await self._tell_hr(
                tr(
                    "The identity provider has made {person} active. If they are back, tell me from when.",
                    person=person,
                )
            )
        return person.id

    async def deactivate(self, person: Person) -> None:
        await self._apply([Edit(person.id, {"suspended": True})])

    async def link_reports(self, names: list[str], manager_id: int) -> None:
        """Give their manager to those who named them before they came."""
        waiting = sa.select(scim_users.c.person_id).where(scim_users.c.manager.in_(names))
        reports = await self.at.roster.where(people.c.id.in_(waiting), people.c.id != manager_id, leavers=True)
        manager = (await self.at.roster.by_id([manager_id]))[manager_id]
        if reports:
            await self._apply([Edit(report.id, {"manager": manager.email}) for report in reports])

    async def _details(self, user: ScimUser, person: Person | None) -> dict[str, Detail]:
        details = users.details_of(user, person, self.at.policies.file.region)
        manager = await self._manager_named(users.manager_of(user))
        if manager and manager.email != details.get("email"):  # Some directories make the CEO their own manager.
            details["manager"] = manager.email
        return details

    async def _manager_named(self, name: str | None) -> Person | None:
        if not name:
            return None
        ways = [scim_users.c.user_name == name, scim_users.c.external_id == name]
        if name.isascii() and name.isdecimal() and len(name) < 10:
            ways.insert(0, scim_users.c.id == int(name))
        conditions = [people.c.id.in_(sa.select(scim_users.c.person_id).where(way)) for way in ways]
        for condition in (*conditions, people.c.email == name):
            found = await self.at.roster.where(condition, leavers=True)
            if found:
                return found[0]
        return None

    async def _with_address(self, user: ScimUser) -> Person | None:
        found = await self.at.roster.where(people.c.email == users.address_of(user), leavers=True)
        return found[0] if found else None

    async def _with_number(self, user: ScimUser) -> Person | None:
        number = users.employee_number_of(user)
        if not number:
            return None
        stored_key = sa.func.ltrim(sa.func.lower(people.c.employee_number), "0")
        found = await self.at.roster.where(stored_key == number_key(number), leavers=True)
        return found[0] if found else None

    async def _add(self, stated: dict[str, Detail]) -> int:
        file = self.at.policies.file
        region = str(stated.get("region") or ("" if is_vague(file.region) else file.region))
        name = str(stated["email"]).partition("@")[0]
        usual = {"name": name, "words": search_words(name), "timezone": zone_of(region) or file.timezone}
        applied = await self._apply([Edit(0, usual | stated | {"region": region})])
        person = applied.added[0].person
        await self._announce(person)
        return person.id

    async def _announce(self, person: Person) -> None:
        """SCIM has no start date or working days, so HR has to know whom to complete."""
        at = self.at
        by_provider = sa.select(events.c.person_id).where(
            events.c.kind == PersonAdded.kind,
            events.c.at > (at.now - timedelta(1)).timestamp(),
            events.c.facts["source"].as_string() == Source.SCIM.value,
        )
        added_before = len(await at.db.all(by_provider.limit(_MOST_ANNOUNCED + 1)))
        if added_before > _MOST_ANNOUNCED or person.suspended:
            return
        if added_before == _MOST_ANNOUNCED:
            await self._tell_hr(tr("The identity provider is adding more people today. The audit trail lists them."))
            return
        missing = [tr("start date"), tr("working days"), *([] if person.region else [tr("region")])]
        news = tr(
            "The identity provider has added {person} ({email}). It gives no {missing}, so until you do, "
            "they have a full year's allowance and work Monday to Friday.",
            person=person,
            email=person.email,
            missing=listing(missing, "or"),
        )
        await self._tell_hr(news)

    async def _tell_hr(self, news: Text) -> None:
        for colleague in await self.at.roster.hr():
            self.at.notify(colleague, news)

    async def _apply(self, edits: list[Edit]) -> service.Applied:
        try:
            return await service.apply(self.at, Source.SCIM, edits)
        except Refuse as refusal:
            raise InvalidValueException(detail=str(refusal.args[0])) from None
