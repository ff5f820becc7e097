"""The bot's own stock answers."""

import re
from collections.abc import Collection

from bot.runs.help import help_text
from planner.phrasebook.decoration import undecorated
from planner.text import Text, tr

_GREETINGS = (
    *("", "help", "hi", "hello", "hey", "what can you do", "what can i ask", "how does this work", "help me"),
    *("hilfe", "hallo", "ayuda", "hola"),
)
_ABOUT_POLICY = re.compile(
    r"\?|^(?:wh\w+|how|can|may|must|should|do|does|is|are|am)\b|\b(?:policy|rules|handbook)\b", re.IGNORECASE
)
_THANKS = ("thanks", "thank you", "ok thanks", "ok cheers", "thx", "cheers", "danke", "gracias")


def courtesy(message: str, roles: Collection[str]) -> Text | None:
    """The answer to a greeting or to thanks."""
    words = undecorated(message[:100]).casefold().strip("?!. ")
    if words in _GREETINGS:
        return help_text(roles)
    if words in _THANKS:
        return tr("You're welcome.")
    return None


def may_ask_the_handbook(message: str) -> bool:
    return bool(_ABOUT_POLICY.search(undecorated(message)))


def usual_wishes() -> dict[str, Text]:
    """The titles of the functions that most messages are about."""
    return {
        "leave.request": tr("Request leave"),
        "leave.balance": tr("My leave"),
        "leave.who_is_out": tr("Who is out"),
    }


def stranger() -> Text:
    return tr("Sorry, I can only help people who are on this company's roster. If that should include you, ask HR.")


def press_confirm() -> Text:
    return tr("I haven't taken that as a yes to your card. To go ahead with it, press its Confirm button or ask again.")


def out_of_use() -> Text:
    return tr("That button is no longer in use.")


def pointer() -> Text:
    return tr("I've replied in your direct messages.")


def working() -> Text:
    return tr("Working on it…")


def not_stored() -> Text:
    return tr("I can't reach my database just now. If I haven't answered this in ten minutes, please send it again.")
