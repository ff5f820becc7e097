"""What the phrasebook knows of English, whatever the skill."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from planner.search.text import terms


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FILLER = word_set(
    """a an the please thanks just hi hello hey sorry so also too btw mate guys folks sir madam dear quickly , . ! ? -
    : ; ( )"""
)
"""Harmless anywhere."""
LINKS = word_set("for on as of")
"""Harmless, except that they tie a slot to its place."""
SELF = word_set("i me my myself")
LOOSE = LINKS | SELF | {"'s"}
"""A phrasing's words that a clause may leave out."""
BREAKS = word_set(", . ! ? ; - and then plus")
"""A clause can end at one of these."""
CONTINUING = word_set("and also then plus sorry too")
"""At either end of a message, they tie it to the last one."""
AUXILIARIES = word_set("am is are was were be been do does did have has had will can")
GRAMMAR = word_set(
    "am is are was were been do does did has had will can who when how why where what which it that this"
)
"""They set tense, mood or reference, so an action accepts one only from the very phrasing that matched."""
HEDGES = word_set("""not no never nor if unless or but except without instead rather only otherwise else should might
    maybe perhaps suppose cannot he she him her his them their""")
"""They negate, restrict or point elsewhere. No clause is matched over one, unless its phrasing has it."""
ASKING = (
    AUXILIARIES
    | LINKS
    | SELF
    | word_set("""what which that this there here it 's to in at with about by from up any some
    all we our us you your tell show share give list see check know find look get got let want need like would could
    currently right now still yet already exactly again whether looking ok okay quick question wondering remind""")
)
"""Harmless in a question."""
CORRECTING = word_set("meant mean actually instead make change correction oops argh no wait rather * only")
FOLLOWING = FILLER | LINKS | word_set("i it that is and what how about ok okay oh ah um then one yes")
"""What a follow-up may hold besides its value."""

_REQUESTS = """
please, can you, could you, would you, will you, can i, could i, may i, can i have, could i have, may i have, can i
please have, could i please have, can we, could we, is it ok if i, is it ok to, is it ok for me to, ok if i, ok to,
would it be ok if i, would it be ok to, is it possible to, would it be possible to, any chance i can, any chance i
could, any chance of, any chance i can have, any chance i could have, i was wondering if i could, was wondering if i
could, i was wondering if i could have, would i be able to, am i able to, am i ok to, mind if i, would you mind if i, do
you think i could, ok for me to, can i just, could i possibly, is it possible for me to, do you mind if i
"""
_COURTESIES = """
i would like, i would like to, i would like you to, would like, would like to, i would love, i want, i want to, i want
you to, i need, i need to, i need you to, i will need, i will need to, need to, want to, i wish to, i am going to, going
to, i am planning to, i plan to, planning to, i am hoping to, hoping to, i was hoping to, i am looking to, looking to,
regards, best regards, kind regards, i would like to have, i want to have, i need to have, let us, go ahead and, help
me, thank you, many thanks, thanks a lot, thanks in advance, as well, good morning, morning !, morning all, good
afternoon, hi there, hey there, heads up, fyi, let me, would love, would love to, i would love to, i am planning on,
planning on, just so you know, just to let you know, just letting you know, letting you know, hi team, hi all, bot, oh,
for the record, apologies, if possible, if that is ok, if you can, after that, afterwards, followed by, once done, when
done, once that is done, when that is done, when you are done, once you are done, once it is done, when it is done,
after that is done, following that, after which, and finally, be sure to, make sure to, make sure you, deskhand, i would
like you, if i may ask, sorry for the short notice, sorry for the late notice, apologies for the short notice, sorry to
bother you, sorry to ask, i am afraid, thanks so much, thank you so much, thank you very much, please do the needful, do
the needful, i request you to, request you to, i have to, hi sir, sorry but, sorry for the short notice but, sorry for
the late notice but, sorry to bother you but, sorry to ask but, i know it is short notice but, apologies but
"""
_ENQUIRIES = """tell me if, know if, see if, check if, thanks for, thank you for, many thanks for, sorry for"""
_SPELLINGS = {
    "please": "pls plz plse kindly",
    "thanks": "thx ty cheers ta tia",
    "hi": "hiya yo heya",
    "ok": "okay alright",
    "you": "u",
    "with": "w/",
    "and": "n & +",
    "-": "– — • ◦",
    "then": "-> →",
    ".": "… \n",
    "how": "hw",
    "year": "yr",
    "email": "e-mail",
    "time off": "time-off timeoff",
    "day off": "day-off dayoff",
    "heads up": "heads-up",
    "i am": "i'm im",
    "i have": "i've ive",
    "i would": "i'd id",
    "i will": "i'll",
    "will": "shall",
    "we are": "we're",
    "you are": "you're",
    "let us": "let's lets",
    "want to": "wanna",
    "going to": "gonna",
    "let me": "lemme",
    "now": "rn",
    "can not": "can't cant",
    "will not": "won't wont",
    **{f"{verb} not": f"{verb}n't {verb}nt" for verb in ("do", "does", "did", "is", "are", "was", "have", "has")},
    **{f"{word} is": f"{word}'s {word}s" for word in ("who", "what", "when", "where", "how", "that", "there", "it")},
}
_SPELLED = {spelling: words.split() for words, spellings in _SPELLINGS.items() for spelling in spellings.split(" ")}
_TOKEN = re.compile(
    r"\{\w+\}|<[^<>\s]+>|->|\b(?:e-mail|\w+-(?:off|up))\b|"
    r"\bw/(?=\s)|\b[a-z]/[a-z]\b|\w+(?:'\w+)?|'s\b|\S|\n",
    re.IGNORECASE,
)


Courtesy = Literal["plain", "request", "enquiry"]


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    courtesy: Courtesy | None = None
    """The kind of set phrase that it is part of. A request turns a question into an order; an enquiry is never one."""

    @property
    def is_courtesy(self) -> bool:
        return self.courtesy is not None


def _phrases(text: str, kind: Courtesy) -> dict[tuple[str, ...], Courtesy]:
    return {tuple(phrase.split()): kind for phrase in text.split(",")}


_COURTESY_KINDS = _phrases(_COURTESIES, "plain") | _phrases(_REQUESTS, "request") | _phrases(_ENQUIRIES, "enquiry")


def _courtesies_by_first_word() -> dict[str, list[tuple[str, ...]]]:
    """Each word's phrases, the longest first."""
    phrases: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted(_COURTESY_KINDS, key=len, reverse=True):
        phrases.setdefault(phrase[0], []).append(phrase)
    return phrases


_COURTESIES_BY_FIRST_WORD = _courtesies_by_first_word()


def split(text: str) -> list[Word]:
    """The words and marks of a text, spelled out, with the courtesies marked."""
    words: list[Word] = []
    for match in _TOKEN.finditer(text.replace("’", "'")):
        words += _spelled_out(match[0].lower(), *match.span())
    _mark_courtesies(words)
    return words


def _spelled_out(token: str, start: int, end: int) -> list[Word]:
    if token in _SPELLED:
        return [Word(word, start, end) for word in _SPELLED[token]]
    if token.endswith("'s") and token != "'s":
        return [Word(token.removesuffix("'s"), start, end - 2), Word("'s", end - 2, end)]
    return [Word(token, start, end)]


def _mark_courtesies(words: list[Word]) -> None:
    texts = tuple(word.text for word in words)
    start = 0
    while start < len(words):
        phrase = _courtesy_at(texts, start)
        for position in range(start, start + len(phrase)):
            words[position] = replace(words[position], courtesy=_COURTESY_KINDS[phrase])
        start += len(phrase) or 1


def _courtesy_at(texts: tuple[str, ...], start: int) -> tuple[str, ...]:
    for phrase in _COURTESIES_BY_FIRST_WORD.get(texts[start], ()):
        if texts[start : start + len(phrase)] == phrase:
            return phrase
    return ()


def changes_meaning(word: str) -> bool:
    """Whether a word sets tense, mood or reference, or hedges. An action takes one only from its own phrasing."""
    is_past_tense = word.endswith("ed") and not word.endswith("eed")
    return word in GRAMMAR or word in HEDGES or is_past_tense


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    stems = terms(word) if word.isalpha() else []
    return stems[0] if stems else word


def slips(word: str) -> set[str]:
    """How a word gets mistyped: a letter dropped or doubled, or two swapped. A wrong letter is often another word."""
    if len(word) < 4:
        return set()
    found = set()
    for position in range(1, len(word)):
        head = word[:position]
        letter = word[position]
        tail = word[position + 1 :]
        found.add(head + letter + letter + tail)
        found.add(head + tail[:1] + letter + tail[1:])
        if len(word) > 4 or letter == head[-1]:
            found.add(head + tail)
    return found - {word}
