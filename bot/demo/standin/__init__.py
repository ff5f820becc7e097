"""A strict stand-in for Slack on loopback, for tests, load runs and the demo."""

from bot.demo.standin.model import Call, Channel, Message, SlackError, User, View
from bot.demo.standin.slack import Slack

__all__ = ["Call", "Channel", "Message", "Slack", "SlackError", "User", "View"]
