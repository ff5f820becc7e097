"""A SCIM user as the details of a person, and a person as a SCIM user."""

from contextlib import suppress
from datetime import datetime

from scim2_models import Email, EnterpriseUser, Name, User

from skills.core.people.names import search_words
from skills.core.people.person import Person
from skills.core.people.regions.codes import canonical
from skills.core.people.regions.gazetteer import look_up
from skills.core.people.regions.zones import zone_of
from skills.files.sheets.grid import clean
from skills.files.tables.cells import read_address, read_timezone
from skills.roster import places
from skills.roster.edits import Detail

ScimUser = User[EnterpriseUser]
_LONGEST = 200


def as_user(person: Person, now: datetime) -> ScimUser:
    """Someone whom the provider has yet to write about. It has only what identifies them."""
    first, _, last = person.name.partition(" ")
    user = ScimUser(
        user_name=person.email,
        display_name=person.name,
        name=Name(given_name=first, family_name=last or None),
        emails=[Email.model_construct(value=person.email, type=Email.Type.work, primary=True)],
        active=person.has_access(now),
    )
    if person.employee_number:
        user[EnterpriseUser] = EnterpriseUser(employee_number=person.employee_number)
    return user


def address_of(user: ScimUser) -> str | None:
    """The primary work address if there is one. Entra's user name is often the only one."""
    emails = [email for email in user.emails or () if email.type != Email.Type.home]
    emails.sort(key=lambda email: (email.type != Email.Type.work, not email.primary))
    for text in (*(email.value for email in emails), user.user_name):
        with suppress(ValueError):
            return read_address(str(text).strip())
    return None


def employee_number_of(user: ScimUser) -> str | None:
    enterprise = user[EnterpriseUser]
    return _tidy(enterprise.employee_number) if enterprise else None


def manager_of(user: ScimUser) -> str | None:
    """An id of ours, or of the provider's, or a user name."""
    enterprise = user[EnterpriseUser]
    named = _tidy(enterprise.manager.value) if enterprise and enterprise.manager else None
    return named.lower() if named else None


def details_of(user: ScimUser, person: Person | None, default_region: str) -> dict[str, Detail]:
    """All that the user states, but for their manager. Roles are never read."""
    enterprise = user[EnterpriseUser] or EnterpriseUser()
    details: dict[str, Detail] = {
        "email": address_of(user),
        "employee_number": employee_number_of(user),
        "team": _tidy(enterprise.department),
        "suspended": None if user.active is None else not user.active,
    }
    name = _name_of(user)
    if name:
        details |= {"name": name, "words": search_words(name, _tidy(user.nick_name) or "")}
    with suppress(ValueError):
        details["timezone"] = read_timezone(user.timezone or "")
    placement = _placement(user, person, default_region)
    if placement:
        details["region"] = placement.region
        if not person or person.region != placement.region:
            details.setdefault("timezone", placement.timezone or zone_of(placement.region))
    return {name: value for name, value in details.items() if value is not None}


def _name_of(user: ScimUser) -> str | None:
    name = user.name or Name()
    if name.given_name and name.family_name:
        return _tidy(f"{name.given_name} {name.family_name}")
    return _tidy(name.formatted) or _tidy(user.display_name)


def _placement(user: ScimUser, person: Person | None, default: str) -> places.Placement | None:
    """By their work address, where that is certain."""
    addresses = [address for address in user.addresses or () if address.type in (None, "work")]
    if not addresses:
        return None
    address = max(addresses, key=lambda address: bool(address.primary))
    parts = [_tidy(part) or "" for part in (address.locality, address.region, address.country)]
    meaning = look_up(*parts)
    stored = (canonical(person.region) or "") if person else ""
    try:
        return places.settle_region(meaning, stored, "" if person else default) if meaning.likely else None
    except ValueError:
        return None


def _tidy(text: object) -> str | None:
    return " ".join(clean(str(text or "")).split())[:_LONGEST] or None
