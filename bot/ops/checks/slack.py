"""Checks of the Slack app, its transport and its channels."""

from bot.ops.checks.context import CheckContext, SlackSignIn
from bot.ops.checks.findings import Finding, Findings, Unchecked
from bot.settings import MorningPost
from bot.surfaces.slack.client import Api, Declined, web_client
from bot.surfaces.slack.manifest import SCOPES
from bot.surfaces.slack.surface import check_settings
from bot.surfaces.teams.settings import TEAMS
from bot.surfaces.teams.tables import teams_channels
from planner import Ask, Refuse
from planner.text import listing
from skills.core.arguments import lookup

_REINSTALL = "under OAuth & Permissions in the Slack app's settings, and reinstall the app."


async def check_bot_token(context: CheckContext) -> Findings:
    if context.settings.chats == [TEAMS]:
        yield Finding("note", "Not set up. SLACK_BOT_TOKEN adds it.")
        return
    api = Api(web_client(context.settings, context.http))
    try:
        identity = await api.call("auth.test")
    except Declined as declined:
        yield Finding("fail", f"SLACK_BOT_TOKEN: Slack answered {declined}. Copy it again from OAuth & Permissions.")
        return
    context.sign_in = SlackSignIn(api, identity)
    yield Finding("ok", f"Signed in to {identity.get('team') or identity['team_id']}.")
    response = await api.client.auth_test()
    headers = {name.lower(): value for name, value in response.headers.items()}
    if "x-oauth-scopes" not in headers:
        yield Finding("note", "Slack did not list the token's scopes, so they are not checked.")
        return
    granted = set(headers["x-oauth-scopes"].replace(",", " ").split())
    missing = [scope for scope in SCOPES if scope not in granted]
    if missing:
        yield Finding("fail", f"Scopes are missing. Add {listing(missing)} {_REINSTALL}")
    else:
        yield Finding("ok", "It has every scope that it needs.")
    if not granted >= {"files:read", "files:write"}:
        yield Finding(
            "note",
            "Without the optional scopes files:read and files:write, HR cannot import a file in chat, "
            "and spreadsheets come as rows in a message.",
        )
    if "channels:history" not in granted:
        yield Finding(
            "note",
            "Without the optional scope channels:history, each reply in a channel's thread has to mention the bot, "
            "and deleting a message in a channel does not withdraw its card.",
        )


async def check_transport(context: CheckContext) -> Findings:
    settings = context.settings
    if settings.chats == [TEAMS]:
        yield Finding("ok", "HTTP on /teams/messages.")
        return
    if not settings.slack_bot_token:
        raise Unchecked("SLACK_BOT_TOKEN")
    check_settings(settings)
    token = settings.slack_app_token
    if not token:
        yield Finding("ok", "HTTP on /slack/events. Only a request from Slack can prove the signing secret.")
        return
    api = Api(web_client(settings, context.http))
    try:
        await api.call("apps.connections.open", app_token=token.get_secret_value())
    except Declined as declined:
        yield Finding(
            "fail",
            f"SLACK_APP_TOKEN: Slack answered {declined}. Switch Socket Mode on, and make an app-level token "
            "with connections:write under Basic Information.",
        )
    else:
        yield Finding("ok", "Socket Mode.")


async def check_morning_posts(context: CheckContext) -> Findings:
    if not context.settings.morning_posts:
        yield Finding("note", "None. DESKHAND_MORNING_POSTS names the channels.")
    for post in context.settings.morning_posts:
        if post.channel.startswith("19:"):
            problem = await _teams_channel_problem(context, post.channel)
        else:
            problem = await _channel_problem(context.slack.api, post.channel)
        problem = problem or await _team_problem(context, post)
        if problem:
            yield Finding("fail", f"{post.channel}: {problem}")
        else:
            yield Finding("ok", f"{post.channel}: at {post.at:%H:%M}, {post.timezone}.")


async def _channel_problem(api: Api, channel_id: str) -> str | None:
    try:
        answer = await api.call("conversations.info", channel=channel_id)
    except Declined as declined:
        if str(declined) == "missing_scope":
            return f"Add channels:read, or groups:read for a private channel, {_REINSTALL}"
        return f"Slack answered {declined}. Check the channel's id, and invite the bot to it."
    channel = answer["channel"]
    if channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"):
        return "It is shared with another company. Name another in DESKHAND_MORNING_POSTS."
    if channel.get("is_archived"):
        return "It is archived. Name another in DESKHAND_MORNING_POSTS."
    if channel.get("is_member") is False:
        return "The bot is not in it. Type /invite @Deskhand there."
    return None


async def _teams_channel_problem(context: CheckContext, channel_id: str) -> str | None:
    channel = await context.db.first(teams_channels.select().where(teams_channels.c.id == channel_id))
    if not channel:
        return "The bot has not heard of it. Add the app to its team, and mention the bot there once."
    return "It is a shared channel. Name another in DESKHAND_MORNING_POSTS." if channel.is_shared else None


async def _team_problem(context: CheckContext, post: MorningPost) -> str | None:
    if not post.team or not context.has_tables:
        return None
    try:
        await lookup.team(post.team, context.parts.workplaces.of_operator())
    except (Ask, Refuse):
        return f"The roster has no one team called {post.team}. Mend it in DESKHAND_MORNING_POSTS."
    return None
