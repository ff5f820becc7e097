"""The routes under /scim/v2: the token, and what Entra and Okta send that the standard does not allow."""

import json
import logging
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from aiohttp import web
from scim2_models import (
    AuthenticationScheme,
    Bulk,
    ChangePassword,
    EnterpriseUser,
    ETag,
    Filter,
    Patch,
    Resource,
    ResourceType,
    ResponseParameters,
    SCIMException,
    ScimPolicy,
    ScimProvider,
    ServiceProviderConfig,
    Sort,
    UnauthorizedException,
    User,
)
from scim2_server.handler import AsyncScimHandler
from scim2_server.requests import ScimRequest
from scim2_server.responses import ScimResponse
from scim2_server.service import ScimService

from bot.runs.workplaces import Workplaces
from bot.scim.storage import RosterStorage
from bot.scim.users import ScimUser
from planner.signals import Interrupted

log = logging.getLogger(__name__)

ROOT = "/scim/v2"
_MOST_RESULTS = 200
_RETRY_SECONDS = 10


class _Service(ScimService):
    def patch_response(
        self, base_url: str, resource: Resource[Any], response_parameters: ResponseParameters[Any]
    ) -> ScimResponse:
        """With the user, as after a PUT. The standard also allows an empty answer, which fewer clients read."""
        return self.replacement_response(base_url, resource, response_parameters)


class Scim:
    def __init__(self, token: str, workplaces: Workplaces, public_url: str | None) -> None:
        self._token = token
        self._workplaces = workplaces
        self._public_url = public_url
        self._service = _Service(_provider())

    def routes(self) -> list[web.RouteDef]:
        return [web.route("*", ROOT + "{path:(/.*)?}", self._serve)]

    async def _serve(self, request: web.Request) -> web.Response:
        try:
            self._check_token(request)
            answer = await self._handle(request)
        except SCIMException as error:
            log.info("SCIM refused a request with status %s", error.status)
            answer = self._service.error_response(error)
        except Interrupted:
            raise web.HTTPServiceUnavailable(headers={"Retry-After": str(_RETRY_SECONDS)}) from None
        body = None if answer.body is None else json.dumps(answer.body).encode()
        return web.Response(status=answer.status, body=body, headers=answer.headers | {"Cache-Control": "no-store"})

    def _check_token(self, request: web.Request) -> None:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        is_right = secrets.compare_digest(given.strip().encode(errors="replace"), self._token.encode())
        if scheme.lower() != "bearer" or not is_right:
            raise UnauthorizedException(detail="Send the value of DESKHAND_SCIM_TOKEN as a bearer token.")

    async def _handle(self, request: web.Request) -> ScimResponse:
        origin = (self._public_url or f"{request.scheme}://{request.host}").rstrip("/")
        scim_request = ScimRequest(
            method=request.method,
            base_url=origin + ROOT,
            path=request.match_info["path"],
            query=dict(request.query),
            headers=list(request.headers.items()),
            body=_standardised(await request.read()),
        )
        await self._workplaces.refresh()
        storage = RosterStorage(self._workplaces.of_operator())
        return await AsyncScimHandler(self._service, storage).handle(scim_request)


def _provider() -> ScimProvider:
    config = ServiceProviderConfig(
        patch=Patch(supported=True),
        filter=Filter(supported=True, max_results=_MOST_RESULTS),
        bulk=Bulk(supported=False, max_operations=0, max_payload_size=0),
        change_password=ChangePassword(supported=False),
        sort=Sort(supported=False),
        etag=ETag(supported=False),
        authentication_schemes=[
            AuthenticationScheme(type="oauthbearertoken", name="Bearer token", description="DESKHAND_SCIM_TOKEN")
        ],
    )
    # Entra patches paths whose filter matches nothing yet, and both providers send attributes of their own.
    policy = ScimPolicy(unknown="ignore", unmatched_path_filter="create", remove_value_as_filter="apply")
    return ScimProvider(
        models=[User, EnterpriseUser],
        resource_types=[ResourceType.from_resource(ScimUser)],
        config=config,
        policy=policy,
    )


def _standardised(body: bytes) -> bytes:
    """What cannot be read is left for the library to refuse."""
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(body, object_hook=_with_whole_manager)).encode()
    return body


def _with_whole_manager(fields: dict[str, Any]) -> dict[str, Any]:
    """A manager stands as an attribute, or as the value of an operation on it."""
    by_lower_case = {key.lower(): key for key in fields}
    keys = [key for key in fields if _is_manager(key)]
    if _is_manager(fields.get(by_lower_case.get("path", ""))) and "value" in by_lower_case:
        keys.append(by_lower_case["value"])
    return fields | {key: _whole_manager(fields[key]) for key in keys}


def _whole_manager(given: Any) -> Any:
    """Entra gives a bare id, or a list of one. Neither it nor Okta gives the `$ref` that the library requires."""
    if isinstance(given, list) and len(given) == 1:
        given = given[0]
    if isinstance(given, str):
        given = {"value": given}
    if not isinstance(given, dict) or given.get("$ref"):
        return given
    return given | {"$ref": f"Users/{quote(str(given['value']), safe='')}"} if given.get("value") else None


def _is_manager(path: object) -> bool:
    return isinstance(path, str) and path.lower().rpartition(":")[2] == "manager"
