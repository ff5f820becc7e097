"""SCIM over HTTP, as the standard's own tester, Entra and Okta speak it."""

import asyncio

import aiohttp
import httpx2
import pytest
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import Status, check_server

from bot.scim.tables import scim_users
from skills.core.people.tables import people
from tests.support.company import Office, email, user

TOKEN = "a-long-token-for-the-identity-provider"
CORE = "urn:ietf:params:scim:schemas:core:2.0:User"
ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"


class Provider:
    def __init__(self, live, http):
        self.live = live
        self.office = Office(live.app)
        self._http = http

    async def send(self, method, path, body=None, status=200, token=TOKEN):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/scim+json"}
        async with self._http.request(method, f"{self.live.url}/scim/v2{path}", json=body, headers=headers) as answer:
            assert answer.status == status, await answer.text()
            return await answer.json(content_type=None)

    async def create(self, address, given, family, status=201, enterprise=None, **more):
        body = as_okta_writes(address, given, family, enterprise, **more)
        return (await self.send("POST", "/Users", body, status)).get("id")

    async def find(self, address):
        found = await self.send("GET", f'/Users?filter=userName eq "{address}"')
        return [resource["id"] for resource in found.get("Resources", [])]

    async def patch(self, id, *operations, status=200):
        body = {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": operations}
        return await self.send("PATCH", f"/Users/{id}?aadOptscim062020", body, status)

    async def person(self, address):
        (found,) = await self.live.app.workplace().roster.where(people.c.email == address, leavers=True)
        return found

    async def told_hr(self):
        return [notice.plain for notice in await self.office.notices("Helen")]


def as_okta_writes(address, given, family, enterprise=None, **more):
    return {
        "schemas": [CORE, *([ENTERPRISE] if enterprise else [])],
        "userName": address,
        "name": {"givenName": given, "familyName": family},
        "emails": [{"primary": True, "type": "work", "value": address}],
        "active": True,
        "groups": [],
        "password": "hunter2hunter2",
        **({ENTERPRISE: enterprise} if enterprise else {}),
        **more,
    }


@pytest.fixture
async def provider(open_live, stack, database_url):
    live = await open_live(scim_token=TOKEN, database_url=database_url)
    return Provider(live, await stack.enter_async_context(aiohttp.ClientSession()))


async def test_it_is_off_without_a_token(live):
    async with aiohttp.ClientSession() as http, http.get(f"{live.url}/scim/v2/Users") as answer:
        assert answer.status == 404


async def test_it_passes_the_standards_tester(provider):
    def check():
        with httpx2.Client(
            base_url=f"{provider.live.url}/scim/v2", headers={"Authorization": f"Bearer {TOKEN}"}
        ) as http:
            return check_server(SyncSCIMClient(http))

    results = await asyncio.to_thread(check)
    failed = [(result.title, result.reason) for result in results if result.status in (Status.ERROR, Status.CRITICAL)]
    assert failed == []
    assert sum(result.status is Status.SUCCESS for result in results) > 100


async def test_a_wrong_token_reads_and_changes_nothing(provider):
    for path in ("/Users", "/Schemas", "/ServiceProviderConfig"):
        await provider.send("GET", path, status=401, token="wrong")
    await provider.send("POST", "/Users", as_okta_writes("eve@example.com", "Eve", "Null"), 401, "é")
    assert await provider.find("eve@example.com") == []


async def test_okta_lists_looks_up_creates_and_replaces(provider):
    page = await provider.send("GET", "/Users?startIndex=1&count=2")
    assert (page["totalResults"], len(page["Resources"])) == (25, 2)
    (katrin,) = await provider.find(email("Katrin").upper())
    place = [{"type": "work", "locality": "München", "country": "DE"}]
    work = {"employeeNumber": "77", "department": "Design", "manager": {"value": katrin}}
    id = await provider.create("nina@example.com", "Nina", "Berg", 201, work, addresses=place, roles=[{"value": "hr"}])
    nina = await provider.person("nina@example.com")
    assert (nina.team, nina.region, nina.timezone, nina.role) == ("Design", "DE-BY", "Europe/Berlin", "employee")
    assert nina.manager_id == (await provider.person(email("Katrin"))).id
    assert "has added Nina Berg" in (await provider.told_hr())[-1]
    await provider.create("nina@example.com", "Nina", "Berg", 409)

    await provider.send("PUT", f"/Users/{id}", as_okta_writes("nina.holm@example.com", "Nina", "Holm", work))
    renamed = await provider.person("nina.holm@example.com")
    assert (renamed.id, renamed.name, renamed.region) == (nina.id, "Nina Holm", "DE-BY")
    assert "hunter2" not in str(await provider.live.app.database.session().all(scim_users.select()))


async def test_entras_quirks(provider):
    (id,) = await provider.find(email("Liam"))
    (marcus,) = await provider.find(email("Marcus"))
    await provider.patch(
        id,
        {"op": "Add", "path": f"{ENTERPRISE}:manager", "value": marcus},
        {"op": "Replace", "path": 'emails[type eq "work"].value', "value": "Liam.Kelly@example.com"},
        {"op": "Add", "path": 'phoneNumbers[type eq "mobile"].value', "value": "555"},
        {"op": "Add", "path": "urn:ietf:params:scim:schemas:extension:Custom:2.0:User:tag", "value": "x"},
        {"op": "replace", "value": {"name.familyName": "Kelly", f"{ENTERPRISE}:department": "Sales"}},
    )
    liam = await provider.person("liam.kelly@example.com")
    assert (liam.name, liam.team) == ("Liam Kelly", "Sales")
    assert liam.manager_id == (await provider.person(email("Marcus"))).id
    await provider.patch(id, {"op": "Remove", "path": f"{ENTERPRISE}:manager"})
    await provider.patch(id, {"op": "Replace", "path": "active", "value": "False"})
    liam = await provider.person("liam.kelly@example.com")
    assert (liam.manager_id, liam.suspended) == (None, True)


async def test_a_manager_may_come_after_their_report(provider):
    await provider.create("kid@example.com", "Kim", "Kid", enterprise={"manager": "OKTA-00u1"})
    await provider.create("big@example.com", "Bo", "Big", externalId="okta-00u1")
    assert (await provider.person("kid@example.com")).manager_id == (await provider.person("big@example.com")).id


async def test_inactive_blocks_access_at_once_cancels_nothing_and_tells_hr(provider):
    live = provider.live
    card = await live.ask("Priya", "off in june", 'leave.request(people="me", when="2027-06-01")')
    before = await live.leave()
    (id,) = await provider.find(email("Priya"))
    await provider.patch(id, {"op": "replace", "value": {"active": False}})
    await live.slack.click(user("Priya"), card, "Confirm")
    await live.slack.seen(user("Priya"), "I can only help people")
    assert await live.leave() == before
    assert "has deactivated Priya Raman" in (await provider.told_hr())[-1]
    await live.slack.seen(user("Margaret"), "Arjun Hegde asks")
    await provider.patch(id, {"op": "replace", "value": {"active": True}})
    await live.press("Priya", await live.ask("Priya", "again", 'leave.request("me", "2027-06-01")'), "Confirm", "✓")


async def test_deleting_blocks_access_and_a_new_account_is_the_same_person(provider):
    (id,) = await provider.find(email("Liam"))
    await provider.patch(id, {"op": "add", "path": f"{ENTERPRISE}:employeeNumber", "value": "0042"})
    await provider.send("DELETE", f"/Users/{id}", status=204)
    await provider.send("GET", f"/Users/{id}", status=404)
    liam = await provider.person(email("Liam"))
    assert liam.suspended and await provider.find(email("Liam")) == []
    await provider.create("liam2@example.com", "Liam", "Kelly", enterprise={"employeeNumber": "42"})
    again = await provider.person("liam2@example.com")
    assert (again.id, again.suspended) == (liam.id, False)


async def test_it_keeps_what_hr_changed_in_chat_and_says_so_once(provider):
    (priya,) = await provider.find(email("Priya"))
    await provider.office.run("Helen", "hr.set_manager('Liam', 'Marcus')")
    body = as_okta_writes(email("Liam"), "Liam", "O'Connor", {"manager": {"value": priya}, "department": "Platform"})
    id = (await provider.send("POST", "/Users", body, 201))["id"]
    await provider.send("PUT", f"/Users/{id}", body | {"title": "Engineer"})
    liam = await provider.person(email("Liam"))
    assert (liam.manager_id, liam.team) == ((await provider.person(email("Marcus"))).id, "Platform")
    assert sum("HR set that in chat, so I have kept it" in notice for notice in await provider.told_hr()) == 1


async def test_what_the_roster_cannot_take_is_refused_whole(provider):
    (priya,) = await provider.find(email("Priya"))
    (liam,) = await provider.find(email("Liam"))
    rename = {"op": "replace", "path": "name.familyName", "value": "Other"}
    cycle = await provider.patch(
        priya, rename, {"op": "add", "path": f"{ENTERPRISE}:manager", "value": liam}, status=400
    )
    assert "report to themselves" in cycle["detail"]
    await provider.patch(
        priya, {"op": "replace", "path": 'emails[type eq "work"].value', "value": email("Liam")}, status=409
    )
    assert (await provider.person(email("Priya"))).name == "Priya Raman"
    await provider.send("GET", "/Users/99999999999999999999", status=404)
