"""A typed yes or no. Anything more than that is a request, not an answer to the card."""

import re
import unicodedata
from typing import Literal

from planner.phrasebook.decoration import ILL, undecorated, with_emoji
from planner.phrasebook.english import CORRECTING, split
from planner.planning.rounds import MAX_GOAL

Assent = Literal["yes", "ok", "no"]
"""People also say "ok" only to show that they have read something."""

_LONGEST = 100
_OK = {"ok", "okay", "vale", "sure", "fine", "perfect", "great", "alright", "good"}
_YES = {
    *("yes", "y", "yep", "yeah", "yup", "confirm", "confirmed", "correct", "that's right", "that's correct", "lgtm"),
    *("go ahead", "go for it", "do it", "please do", "book it", "send it", "submit it", "proceed", "all good"),
    *("looks good", "looks good to me", "looks right", "looks fine", "sounds good", "that's fine", "that works"),
    *("ja", "bestätigen", "sí", "si", "confirmar"),
    *_OK,
}
_NO = {
    *("no", "n", "nope", "nah", "cancel", "stop", "never mind", "nevermind", "nvm", "forget it", "forget that"),
    *("cancel that", "cancel it", "scrap that", "scratch that", "leave it", "don't", "abort", "undo", "undo that"),
    *("nein", "abbrechen", "cancelar"),
}
_POLITE = {"please", "pls", "thanks", "thank you", "actually", "bitte", "danke", "por favor", "gracias"}
_APPROVING_EMOJI = {"👍", "✅", "👌", "✔"}
_DECISION = re.compile(
    r"(?:(?:yes|ok|please),? )?(?:(?P<approve>approved?|accept(?:ed)?|genehmig(?:en|t)|aprob(?:ar|ad[oa]))"
    r"|reject(?:ed)?|declined?|den(?:y|ied)|ablehnen|abgelehnt|rechaz(?:ar|ad[oa]))"
    r"(?: (?:it|this|that))?(?:,? (?:please|pls|thanks))?[.!]*(?:(?: because| ?[-–—:,]) (?P<reason>.+))?",
    re.IGNORECASE | re.DOTALL,
)
_WORDS = re.compile("|".join(sorted(_YES | _NO | _POLITE, key=len, reverse=True)))


def assent(text: str) -> Assent | None:
    if with_emoji(text[:_LONGEST]).strip()[:1] in _APPROVING_EMOJI and not undecorated(text):
        return "ok"
    unpunctuated = re.sub(r"[.,!]", " ", undecorated(text[:_LONGEST]).casefold().replace("’", "'"))
    words = " ".join(unpunctuated.split())
    found = _WORDS.findall(words)
    said = set(found) - _POLITE
    if " ".join(found) != words or not said:
        return None
    # "ok thanks" is how people end a conversation, not how they agree.
    if said <= _OK - {"sure"} and "thank" in words:
        return None
    if said <= _OK:
        return "ok"
    if said <= _YES:
        return "yes"
    if said <= _NO:
        return "no"
    return None


def is_only_emoji(text: str) -> bool:
    """An emoji that says that someone is ill does not count, as it is a request."""
    if not text.strip() or len(text) > _LONGEST:
        return False
    rest = "".join(undecorated(text).split())
    return all(unicodedata.category(character) == "So" and character != ILL for character in rest)


def decision(text: str) -> tuple[bool, str | None] | None:
    """Whether a reply in a request's thread approves it, and the reason that it gives."""
    found = _DECISION.fullmatch(undecorated(text))
    if not found or (found["approve"] and found["reason"]):  # Words after "approve" may be a condition.
        return None
    return bool(found["approve"]), found["reason"]


def may_correct(text: str) -> bool:
    return not CORRECTING.isdisjoint(word.text for word in split(text[:MAX_GOAL]))
