"""Checks of the policy, the roster and the messages that wait for its people."""

import time

import sqlalchemy as sa

from bot.ops.checks.context import CheckContext, SlackSignIn
from bot.ops.checks.findings import Finding, Findings, Unchecked
from bot.runs.tables import outbox
from bot.surfaces.slack.client import Declined
from bot.surfaces.slack.directory import address, is_colleague
from bot.surfaces.teams.settings import TEAMS
from planner.text import count, listing
from skills.core.people.roster import Roster
from skills.core.people.tables import people
from skills.core.policy.policies import Policies
from skills.core.policy.store import StoredPolicies, load_policies
from skills.roster.vague import vague_region_warnings

_STUCK_SECONDS = 300


async def check_policy(context: CheckContext) -> Findings:
    setting = context.settings.policy()
    stored = await load_policies(context.db) if context.has_tables else StoredPolicies(Policies(), 0, None)
    is_new = setting is not None and setting != stored.from_setting
    file = setting if setting and is_new else stored.policies.file
    others = len(file.policies) - 1
    described = f"{count(file.default.allowance.normalize() + 0, file.default.unit[:-1])} a year"
    if others:
        described += f", and {others} more by region or team"
    if file == setting:
        yield Finding("ok", f"{described}.")
    elif setting:
        yield Finding("note", f"The one last imported, {described}. DESKHAND_POLICY_FILE holds again once it changes.")
    elif file != Policies().file:
        yield Finding("ok", f"The stored one, {described}.")
    else:
        yield Finding("note", f"The default, {described}. `deskhand import policy FILE` gives your own.")


async def check_roster(context: CheckContext) -> Findings:
    roster = Roster(context.db, context.parts.workplaces.clock.now())
    everyone = await roster.where()
    if not everyone:
        yield Finding("fail", "It is empty, so nobody can use the bot. Run `deskhand import people --help`.")
        return
    yield Finding("ok", f"Active people: {len(everyone):,}.")
    if not any(person.is_hr for person in everyone):
        yield Finding("fail", "Nobody is in HR. Run `deskhand import people` again with --hr EMAIL.")
    for warning in vague_region_warnings(everyone):
        yield Finding("note", warning)
    has_teams = TEAMS in context.settings.chats
    in_slack = set() if context.settings.chats == [TEAMS] else await _slack_addresses_and_ids(context.slack)
    not_in_teams = [person for person in everyone if not (has_teams and person.teams_id)]
    absent = [person.email for person in not_in_teams if in_slack.isdisjoint((person.email, person.chat_id))]
    if absent and has_teams:
        yield Finding(
            "note",
            f"Not reachable in chat: {listing(absent, most=20)}. "
            "Their messages go by email, and others approve in their place. Install the Teams app for them.",
        )
    elif absent:
        yield Finding(
            "note",
            f"No full Slack account, so nothing in chat, for {listing(absent, most=20)}. "
            "Their messages go by email, and others approve in their place. "
            "Invite them, or give the roster the address that their Slack profile has.",
        )


async def _slack_addresses_and_ids(slack: SlackSignIn) -> set[str | None]:
    """The address and the id of everyone who has a full account."""
    try:
        users = [user async for user in slack.api.pages("users.list", "members")]
    except Declined:
        raise Unchecked("the scope users:read") from None
    members = [user for user in users if is_colleague(user, slack.identity)]
    addresses = {address(user) for user in members}
    if not any(addresses):
        raise Unchecked("the scope users:read.email")
    return addresses | {user["id"] for user in members}


async def check_outbox(context: CheckContext) -> Findings:
    cutoff = time.time() - _STUCK_SECONDS
    count_unsent = sa.select(sa.func.count()).where(outbox.c.due.is_not(None), outbox.c.created < cutoff)
    is_late = sa.or_(outbox.c.attempts > 1, outbox.c.due < cutoff)
    has_no_account = sa.exists().where(
        people.c.id == outbox.c.person_id, people.c.chat_id.is_(None), people.c.teams_id.is_(None)
    )
    stuck = await context.db.scalar(count_unsent.where(is_late, ~has_no_account))
    if stuck:
        yield Finding(
            "fail",
            f"{count(stuck, 'message')} stuck for over {_STUCK_SECONDS // 60} minutes. "
            "Check that `deskhand serve` is running, and search its log for the word Slack or Teams.",
        )
    else:
        yield Finding("ok", "Nothing is stuck.")
    waiting = await context.db.scalar(count_unsent.where(has_no_account))
    if waiting:
        yield Finding("note", f"{count(waiting, 'message')} waiting for people who have no chat account yet.")
