"""Leave types and reasons in a message."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from planner import Found
from planner.functions.arguments import Find
from planner.phrasebook import english
from planner.phrasebook.english import word_set
from planner.phrasebook.slots import literal, quoted
from skills.core.arguments import finding_people as names
from skills.core.arguments.finding_dates import date_stretches
from skills.core.workplace import Workplace

_OPENER = re.compile(
    r"^|(?:(?:[,.;:(?!]|\s[-–—])\s*|\s(?=\S))(?:(?P<cause>(?:because(?: of)?|due to|owing to|cos|coz|bc)\s|"
    r"(?:as|since)\s(?=(?:i|we|my|our|the|there)\b)|reason:\s*)|(?=(?P<aim>for|to|with)\s)|(?<![\w'’]\s))",
    re.IGNORECASE,
)
_CLOSER = re.compile(r"[,.;:!?)\n]|\s(?:[-–—]\s|(?:and|then|n|so|thanks|please|pls)\b)|$", re.IGNORECASE)
_JOURNEY = re.compile(r"(?i:(?:i\S*m |we\S*re )?(?:off to \w|heading to \w|going to (?-i:[A-Z])))")
_TELLING = (english.HEDGES - word_set("he she him her his")) | word_set(
    """book cancel approve reject decline move change make take taking need want give put keep email mail send tell ask
    notify inform let remind check show add set leave pto me you your us too also same both all everyone half
    part partial hour hours early late morning afternoon until till after before once when provided providing assuming
    depending depends pending subject long case possibly probably tentative tentatively provisional provisionally may
    could would think thinking guess wish kidding joking joke jk ignore disregard forget scratch nevermind nvm hold wait
    later yet already actually meant mistake wrong test testing example hypothetically last ago every each weekly
    work working wfh remote remotely business client customer conference training office offsite
    parental maternity paternity adoption bereavement compassionate funeral died passed death jury lieu toil comp study
    sabbatical unpaid casual carer carers and then plus so days week weeks following another extra"""
)
"""Each could change who, when, which type or whether, so no remark holds one."""
_ILLS = """sick ill unwell poorly cold fever flu covid migraine headache cough bug throat poisoning temperature virus
    infection nausea vomiting throwing pain ache injured injury bed rough awful terrible dizzy stomach surgery"""
_OCCASIONS = """wedding marriage married engagement birthday anniversary graduation honeymoon trip travel travelling
    traveling flying flight visiting visit family personal dentist dental doctor doctors hospital appointment appt vet
    moving native hometown town village festival concert gig match game errands party ceremony function skiing camping
    hiking exam beach relatives pooja puja temple christening school childcare kids plumber builders delivery garage
    bank passport visa driving abroad getaway break recharge play"""
_NO_ORDER = ("ing", "got", "have", "at")
"""A first word with one of these endings is not an order, as in "visiting my aunt"."""
_DETERMINERS = word_set("a an the my some")
_AFTER_HEAD = word_set("in at to with of my the a our some reason reasons matter matters event stuff thing place")
_ERRAND = re.compile(r"\b(personal|bank|some) work\b", re.IGNORECASE)
_OBJECTION = re.compile(r"(?:\b(?:because|since|as)\b|\s[-–—]|[:,])\s+(?:reason:? )?(?P<why>\S.*\s.*)", re.I | re.S)
_FURTHER_ORDERS = word_set(
    """approve reject decline book cancel move email mail tell notify message send show then if unless only except
    just but instead who what ?"""
)
_PURPOSE = re.compile(r"\bfor ([a-z' -]+)\.?$", re.IGNORECASE)
_WEEKEND_WORK = re.compile(r"\bweekend(?= \w)", re.IGNORECASE)
"""As in "the weekend release", where it is no date."""
_NOT_IN_PURPOSE = (_TELLING | {"year"}) - word_set("work working hours late client customer conference long")


async def find_type(message: str, at: Workplace) -> Sequence[Found]:
    """The company's types other than annual leave and sickness, which have phrasings of their own."""
    found = []
    for name in at.policies.types:
        if name == "annual" or at.policies.is_sickness(name):
            continue
        for word in at.policies.words_for(name):
            matches = re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", message, re.IGNORECASE)
            found += [Found(match.start(), match.end(), literal(name)) for match in matches]
    return found


@dataclass(frozen=True)
class _RemarkFinder:
    """Finds a remark in any words, if it has a cue or a "because", and names no date, person, type or order."""

    cues: Set[str]
    telling: Set[str]
    takes_any_cause: bool

    async def find(self, message: str, at: Workplace) -> Sequence[Found]:
        found: list[Found] = []
        for opener in _OPENER.finditer(message):
            start = opener.end()
            if found and start < found[-1].end:
                continue
            closer = _CLOSER.search(message, start)
            end = closer.start() if closer else len(message)
            text = message[start:end].strip()
            if self._is_remark(text, opener) and not await _holds_an_argument(message, start, end, at):
                found.append(Found(opener.start(), end, literal(text)))
        return found

    def _is_remark(self, text: str, opener: re.Match[str]) -> bool:
        words = [word.text for word in english.split(_ERRAND.sub(r"\1", text))]
        if not words or not self.telling.isdisjoint(words):
            return False
        if not all(word.isalpha() or word == "'s" for word in words):
            return False
        if opener["aim"]:  # "for my wedding planner" is a person.
            return not self.cues.isdisjoint(_head_words(words))
        if _is_order_or_question(words):
            return False
        if (opener["cause"] and self.takes_any_cause) or _JOURNEY.match(text):
            return True
        tells_of_someone = words[0] == "my" and "is" in words[2:4]
        return tells_of_someone or not self.cues.isdisjoint(words)


def _remark_finder(cues: str, barred: str = "", harmless: str = "", takes_any_cause: bool = True) -> Find:
    """`barred` and `harmless` add to, and take from, the words that no remark holds."""
    telling = (_TELLING | word_set(barred)) - word_set(harmless)
    return _RemarkFinder(word_set(cues), telling, takes_any_cause).find


def _head_words(words: Sequence[str]) -> list[str]:
    """The words that end a noun phrase."""
    return [*(word for word, following in pairwise(words) if following in _AFTER_HEAD), words[-1]]


def _is_order_or_question(words: Sequence[str]) -> bool:
    takes_an_object = len(words) > 1 and words[1] in _DETERMINERS
    if takes_an_object and not words[0].endswith(_NO_ORDER):
        return True
    return words[0] in english.AUXILIARIES - {"have", "am"}


async def _holds_an_argument(message: str, start: int, end: int, at: Workplace) -> bool:
    """Whether this stretch of the message has a date, a person or a type of leave in it."""
    persons = [name for name in await names.find(message, at) if not _is_place(message, name)]
    types = await find_type(message, at)
    taken = [*date_stretches(message), *((found.start, found.end) for found in [*persons, *types])]
    return any(low < end and high > start for low, high in taken)


def _is_place(message: str, name: Found) -> bool:
    return name.guess and message[: name.start].endswith((" to ", " in ", " at "))


find_occasion = _remark_finder(_OCCASIONS, f"{_ILLS} feeling", takes_any_cause=False)
"""A cause in unknown words may be an illness."""
find_symptom = _remark_finder(_ILLS, "better fine recovered back was", "all need last")
find_change_of_plan = _remark_finder(
    f"{_OCCASIONS} plan plans postponed rescheduled cancelled canceled fell deadline release launch",
    "still just",
    "work working office change business client customer",
)


async def find_objection(message: str, at: Workplace) -> Sequence[Found]:
    """All that follows "because", a dash or a colon, in any words, unless it asks for something more."""
    match = _OBJECTION.search(message)
    if not match or not _FURTHER_ORDERS.isdisjoint(word.text for word in english.split(match["why"])):
        return []
    return [Found(match.start(), match.end(), literal(match["why"].strip(" .")))]


async def find_purpose(message: str, at: Workplace) -> Sequence[Found]:
    """Quoted text, or the words after a closing "for", if they hold no figure, date or condition."""
    match = _PURPOSE.search(message)
    dates = date_stretches(_WEEKEND_WORK.sub(lambda found: " " * len(found[0]), message))
    if not match or any(end > match.start() for _, end in dates) or await names.find(match[1], at):
        return await quoted(message)
    if _NOT_IN_PURPOSE.isdisjoint(match[1].lower().split()):
        return [Found(match.start(), match.end(), literal(match[1]))]
    return []
