"""A typed answer, read by the type of the parameter that was asked about and against the question's options."""

import re
from collections.abc import Sequence
from contextlib import suppress

from planner.context import Context
from planner.functions.arguments import Parameter
from planner.phrasebook import english
from planner.phrasebook.english import CORRECTING, FOLLOWING, Word, word_set
from planner.phrasebook.slots import quoted, text_of
from planner.question import Offered, Question
from planner.text import ENGLISH, worded

_PLACES = {
    **dict.fromkeys(("first", "1st", "former", "earlier"), 0),
    **dict.fromkeys(("second", "2nd"), 1),
    **dict.fromkeys(("third", "3rd"), 2),
    **dict.fromkeys(("fourth", "4th"), 3),
    **dict.fromkeys(("last", "latter", "later"), -1),
}
_ALL = word_set("both all")
_AROUND_A_VALUE = (FOLLOWING | CORRECTING | word_set("to in from option them mean say said , .")) - {"the", "a", "no"}
_AROUND_AN_OPTION = _AROUND_A_VALUE | word_set("the a no")
_SHORT_FOR = {"am": "morning", "pm": "afternoon", "y": "yes", "yep": "yes", "yeah": "yes", "nope": "no"}
_NUMBER = re.compile(r"([-+−]?\d{1,9}(?:[.,]\d{1,2})?)(?: (?:days?|hours?))?")
_NUMBER_WORDS = {
    word: number
    for number, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1)
}
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_SHORTEST_PREFIX = 3


def takes_any_text(parameter: Parameter) -> bool:
    return not parameter.type and parameter.schema.get("type") == "string" and not parameter.schema.get("enum")


async def plan_with_answer(text: str, question: Question, parameter: Parameter, context: Context) -> str | None:
    """The waiting plan, completed. None unless the whole message is one value of the parameter's type."""
    words = english.split(text)
    option = _option_meant(words, question) if question.options else None
    if option:
        return question.answered(option.value)
    core = _without(_AROUND_A_VALUE, words) or words
    if not core:
        return None
    value = text[core[0].start : core[-1].end]
    argument_type = parameter.type
    if argument_type and argument_type.complete:
        completed = argument_type.complete(question.given, value, context)
        return question.filled(repr(completed)) if completed else None
    if argument_type and argument_type.find:
        for found in await argument_type.find(text, context):
            if found.start <= _without({"the"}, core, or_all=True)[0].start and found.end >= core[-1].end:
                name = text_of(found.source)
                return question.filled(found.source) if name is None else question.answered(name)
    elif parameter.schema.get("type") in ("integer", "number", None) and not argument_type:
        with suppress(ValueError):
            return question.answered(_number(value))
    return None


async def plan_with_text(text: str, question: Question) -> str:
    """For a parameter that takes any text. Quotation marks around all of it are left out."""
    quotations = [found for found in await quoted(text) if (found.start, found.end) == (0, len(text))]
    return question.answered(text_of(quotations[0].source) if quotations else text)


def _without(harmless: frozenset[str] | set[str], words: Sequence[Word], or_all: bool = False) -> Sequence[Word]:
    """From the first word that matters to the last."""
    telling = [place for place, word in enumerate(words) if word.text not in harmless and not word.is_courtesy]
    return words[telling[0] : telling[-1] + 1] if telling else words if or_all else []


def _number(text: str) -> float:
    first_word = text.lower().partition(" ")[0]
    found = _NUMBER.fullmatch(text.lower().replace(first_word, str(_NUMBER_WORDS.get(first_word, first_word)), 1))
    if not found:
        raise ValueError(text)
    number = float(found[1].replace(",", ".").replace("−", "-"))
    return int(number) if number.is_integer() else number


def _option_meant(words: Sequence[Word], question: Question) -> Offered | None:
    """By its words, as "friday" or "patel" pick one, or else by its place."""
    options = question.options
    said = [word.text for word in words if word.text not in _AROUND_AN_OPTION and not word.is_courtesy]
    said = [_SHORT_FOR.get(word, word) for word in said or [word.text for word in words if word.text.isalpha()]]
    if not said:
        return None
    if question.takes_all and _ALL.issuperset(said):
        return options[-1]
    single = options[:-1] if question.takes_all else options
    if said == ["yes"] and len(single) == 1:
        return single[0]
    named = [option for option in single if all(_is_in_label(word, option.label) for word in said)]
    if len(named) == 1:
        return named[0]
    place = _PLACES.get(said[0], int(said[0]) - 1 if said[0] in tuple("123456789") else None)
    return single[place] if len(said) == 1 and place is not None and place < len(single) else None


def _is_in_label(word: str, label: str) -> bool:
    """A label may have "Fri 19 Mar" for "friday", "19th" and "march"."""
    ordinal = _ORDINAL.fullmatch(word)
    word = ordinal[1] if ordinal else word
    for part in english.split(worded(label, ENGLISH)):
        if word == part.text or (
            len(part.text) == _SHORTEST_PREFIX and part.text.isalpha() and word.startswith(part.text)
        ):
            return True
    return False
