"""Messages that are about the last turn as a whole: "undo" and "try again"."""

import re

from planner.phrasebook import english

_UNDO = re.compile(
    r"(?:undo|revert|reverse|(?:cancel|scrap|take back|delete|remove) (?=that|it))\s*(?:that|it|this|last)?"
)
_AGAIN = re.compile(r"(?:try|send|do|run) (?:it |that )?again|retry|resend(?: it)?|again|one more time")
_ASIDES = english.FILLER | english.word_set("oops actually no wait ok")


def asks_to_undo(text: str) -> bool:
    return bool(_UNDO.fullmatch(_bare(text)))


def asks_to_retry(text: str) -> bool:
    return bool(_AGAIN.fullmatch(_bare(text)))


def _bare(text: str) -> str:
    return " ".join(word.text for word in english.split(text) if not word.is_courtesy and word.text not in _ASIDES)
