"""A strict stand-in for Microsoft Teams on loopback. People act in it as they do in the stand-in Slack."""

from tests.support.teams.people import Teams

__all__ = ["Teams"]
