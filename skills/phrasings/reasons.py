"""Leave types and reasons in a message."""

import re
from collections.abc import Sequence
from itertools import pairwise

from planner import Found
from planner.arguments import Find
from planner.phrasebook import english
from planner.phrasebook.slots import literal
from skills.leave.policy import Policy
from skills.phrasings.dates import stretches
from skills.workplace import Workplace

_OPENER = re.compile(r"(?:[,.;:(]|\s[-–—])\s*|\s(?=(?:for|to)\s)|\s(?:because(?: of)?|as|since|due to|cos)\s", re.I)
_CLOSER = re.compile(r"[,.;!)]|\s(?:and|then|n|thanks|please|pls)\b|$", re.IGNORECASE)
_SMALL = "a an the my our i we am are is it have has got going go to for of in with at on some 's be will need"
_KIN = """sister brother cousin friend friends mum mom mother dad father parents son daughter kid kids wife husband
    partner best grandparents grandma niece nephew"""


async def find_type(message: str, at: Workplace) -> Sequence[Found]:
    """The company's types other than annual leave and sickness, which have phrasings of their own."""
    return [
        Found(*match.span(), literal(name))
        for name, kind in at.config(Policy).types.items()
        if name != "annual" and not kind.sickness
        for word in (name, *kind.aliases)
        for match in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", message, re.IGNORECASE)
    ]


def _reasons(cues: str, others: str) -> Find:
    """Finds a remark made of these words and place names. Any other could change the request."""
    telling, allowed = set(cues.split()), set(f"{cues} {others} {_SMALL}".split())

    async def find(message: str, at: Workplace) -> Sequence[Found]:
        found: list[Found] = []
        for opener in _OPENER.finditer(message):
            start = opener.end()
            text = message[start : (_CLOSER.search(message, start) or opener).start()]
            words = english.split(text)
            places = {
                word.text
                for before, word in pairwise(words)
                if before.text in ("to", "in") and text[word.start].isupper()
            }
            texts = {word.text for word in words}
            dated = any(low < start + len(text) and high > start for low, high in stretches(message))
            nested = found and opener.start() < found[-1].end
            if not nested and texts & telling and texts - places <= allowed and not (places and dated):
                found.append(Found(opener.start(), start + len(text), literal(text.strip())))
        return found

    return find


find_occasion = _reasons(
    """wedding marriage birthday anniversary graduation honeymoon trip travelling traveling flying visiting family
    personal dentist moving native hometown festival concert errands party ceremony function skiing
    camping exam beach relatives pooja temple christening""",
    f"""{_KIN} school play place house flat event reasons reason stuff thing matter matters appointment appt visit
    attend attending""",
)
find_objection = _reasons(
    "short busy understaffed deadline release launch cover coverage",
    "too staffed that week day then many people out big no not enough",
)
