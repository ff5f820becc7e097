"""The app's package, which an admin uploads to Teams."""

import json
import zipfile
from importlib.resources import files
from pathlib import Path
from typing import Any

_VERSION = "1.30"
_COMMANDS = {
    "home": "Your balance, bookings, approvals and automations",
    "book": "Request leave with a form",
    "balance": "How many days you have left",
    "bookings": "Your leave and its status",
    "out": "Who is out today",
    "calendar": "Your team's calendar",
    "pending": "Requests that wait for your approval",
    "automations": "What runs for you on a schedule or an event",
    "usage": "Your use of the model",
    "help": "Examples of what to write",
}


def manifest(app_id: str, url: str) -> dict[str, Any]:
    """`url` stands for the company's own site, privacy notice and terms, which Teams requires."""
    commands = [{"title": title, "description": description} for title, description in _COMMANDS.items()]
    bot = {
        "botId": app_id,
        "scopes": ["personal", "team", "groupChat"],
        "supportsFiles": True,
        "isNotificationOnly": False,
        "commandLists": [{"scopes": ["personal"], "commands": commands}],
    }
    return {
        "$schema": f"https://developer.microsoft.com/json-schemas/teams/v{_VERSION}/MicrosoftTeams.schema.json",
        "manifestVersion": _VERSION,
        "version": "1.0.0",
        "id": app_id,
        "developer": {"name": "Deskhand", "websiteUrl": url, "privacyUrl": url, "termsOfUseUrl": url},
        "name": {"short": "Deskhand"},
        "description": {
            "short": "Leave, email and more: one message, one checked plan, one Confirm.",
            "full": "Book and approve leave, see who is out, and send email. Nothing changes until you confirm it.",
        },
        "icons": {"color": "color.png", "outline": "outline.png"},
        "accentColor": "#FFFFFF",
        "bots": [bot],
        "supportsChannelFeatures": "tier1",
    }


def write_package(path: Path, app_id: str, url: str) -> None:
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("manifest.json", json.dumps(manifest(app_id, url), indent=2))
        for icon in ("color.png", "outline.png"):
            package.writestr(icon, files("bot.surfaces.teams").joinpath(icon).read_bytes())
