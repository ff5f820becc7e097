"""The bot's own stock answers."""

import re

from planner.phrasebook.decoration import undecorated
from planner.text import Text, lines, tr

EXAMPLES = (
    "friday off please",
    "sick today",
    "who's out next week?",
    "how many days do I have left?",
    "cancel my April leave",
    "book my team off next Monday, then email HR",
)
"""People type these, so they are not translated."""
_GREETINGS = ("", "help", "hi", "hello", "hey", "what can you do")
_ABOUT_POLICY = re.compile(
    r"\?|^(?:wh\w+|how|can|may|must|should|do|does|is|are|am)\b|\b(?:policy|rules|handbook)\b", re.IGNORECASE
)
_THANKS = ("thanks", "thank you", "ok thanks", "thx", "cheers")


def help_text() -> Text:
    return lines(
        [
            tr("Tell me what you need. I show exactly what I will do, and nothing changes until you confirm it."),
            *(f"• {example}" for example in EXAMPLES),
            tr("Commands: /deskhand book (a form), balance, bookings, out, calendar, pending, usage and help."),
        ]
    )


def courtesy(message: str) -> Text | None:
    """The answer to a greeting or to thanks."""
    words = undecorated(message[:100]).casefold().strip("?!. ")
    if words in _GREETINGS:
        return help_text()
    if words in _THANKS:
        return tr("You're welcome.")
    return None


def may_ask_the_handbook(message: str) -> bool:
    return bool(_ABOUT_POLICY.search(undecorated(message)))


def stranger() -> Text:
    return tr("Sorry, I can only help people who are on this company's roster. If that should include you, ask HR.")


def press_confirm() -> Text:
    return tr("I haven't taken that as a yes to your card. To go ahead with it, press its Confirm button or ask again.")


def pointer() -> Text:
    return tr("I've replied in your direct messages.")


def working() -> Text:
    return tr("Working on it…")


def not_stored() -> Text:
    return tr("I can't reach my database just now. If I haven't answered this in ten minutes, please send it again.")
