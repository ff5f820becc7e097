"""A message that only makes sense after the last one: an answer, a correction, or the same question again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from planner.functions.definition import Function
from planner.functions.phrasings import Previous
from planner.phrasebook.calls import ClauseCall
from planner.phrasebook.english import CONTINUING, CORRECTING, FOLLOWING, Word
from planner.phrasebook.message import FoundValue, ScannedMessage
from planner.phrasebook.slots import text_of
from planner.run import Turn

_APOLOGY = "sorry"
_IN_A_CORRECTION = {"to", "be", "should", _APOLOGY}
_ADDING = {"and", "also", "too"}
_OUTCOMES_WITH_NO_CHANGE = ("asked", "awaiting_confirmation", "cancelled", "refused")


def may_repeat_question(words: Sequence[Word], call: ClauseCall) -> bool:
    """Whether an action is put as a bare question, which in a conversation may ask the last one again."""
    is_request = any(word.courtesy == "request" for word in words)
    has_question_mark = any(word.text == "?" for word in words)
    return call.is_action and call.fragment and has_question_mark and not is_request


def may_continue(words: Sequence[Word], call: ClauseCall, last: Turn) -> bool:
    """Whether an action that reads well alone could also be an answer, an addition or a correction."""
    is_linked = words[0].text in CONTINUING or words[-1].text in CONTINUING
    return call.is_action and not call.names_someone and (bool(last.question) or is_linked)


def means_the_same_alone(call: ClauseCall, before: Sequence[ClauseCall] | None, last: Turn) -> bool:
    """Whether the action means the same, whether or not it continues the last turn's calls."""
    if not before:
        asks_of_another = last.asking is not None and last.asking.function != call.function.name
        return not call.fragment and (not last.question or asks_of_another)
    same_function = [earlier for earlier in before if earlier.function is call.function]
    if any(_drops_an_argument(call, earlier) for earlier in same_function):
        return False
    if not call.fragment:
        return True
    if last.question:
        return bool(same_function)
    return not any(earlier.is_action for earlier in before)


def _drops_an_argument(call: ClauseCall, earlier: ClauseCall) -> bool:
    unsaid = earlier.arguments.keys() - call.said
    return any(earlier.arguments[name] != call.arguments.get(name) for name in unsaid)


def follow_up(
    message: ScannedMessage, calls: Sequence[ClauseCall], last: Turn, functions: Mapping[str, Function]
) -> list[ClauseCall] | None:
    """The last turn's calls with the one value that the message gives, if it is clear whose place that takes."""
    has_action = any(call.is_action for call in calls)
    replacements = []
    for value, other_words in _lone_values(message):
        if not has_action or _answers_or_corrects(other_words, last):
            replacements += [(value, number, name) for number, name in _places_for(value, calls, last)]
    if len(replacements) != 1:
        return None
    value, number, name = replacements[0]
    source = _revised_source(message, calls[number], name, value)
    if not source and has_action:
        return None
    # A query can take the value as it stands, since its answer shows how that was read.
    revised = list(calls)
    revised[number] = _with_argument(calls[number], name, source or value.found.source)
    if not has_action or last.outcome in _OUTCOMES_WITH_NO_CHANGE:
        return revised
    if last.outcome == "done" and len(calls) == 1:
        return _amendment(calls[0], revised[0], functions)
    return None


def _lone_values(message: ScannedMessage) -> Iterator[tuple[FoundValue, set[str]]]:
    """Each value beside which the message says nothing of substance, with the words that it does say."""
    words = message.words
    for start, value in message.all_values():
        around = (*words[:start], *words[value.end :])
        others = {word.text for word in around if not word.is_courtesy or word.text == _APOLOGY}
        if others <= FOLLOWING | CORRECTING | _IN_A_CORRECTION and not value.found.guess:
            yield value, others


def _answers_or_corrects(words: set[str], last: Turn) -> bool:
    adds = not words.isdisjoint(_ADDING)
    asks = "is" in words and "?" in words
    if adds or asks:
        return False
    amends = not words.isdisjoint({"just", _APOLOGY}) and last.outcome == "awaiting_confirmation"
    return last.outcome == "asked" or amends or not words.isdisjoint(CORRECTING)


def _places_for(value: FoundValue, calls: Sequence[ClauseCall], last: Turn) -> Iterator[tuple[int, str]]:
    """The arguments that the value could replace, each as its call's number and its name."""
    for number, call in enumerate(calls):
        for name, argument_type in call.types.items():
            needs_question = call.is_action and argument_type.placed
            if argument_type.find is value.find and (not needs_question or _was_asked_about(call, name, last)):
                yield number, name


def _was_asked_about(call: ClauseCall, name: str, last: Turn) -> bool:
    """Whether the argument is the very value that the last turn found unclear."""
    source = call.arguments.get(name)
    if name not in call.said or not isinstance(source, str):
        return False
    text = text_of(source)
    return text is not None and text.casefold() == last.unclear.casefold()


def _revised_source(message: ScannedMessage, call: ClauseCall, name: str, value: FoundValue) -> str | None:
    revise = call.types[name].revise
    if revise is None:
        return value.found.source
    return revise(str(call.arguments.get(name, '""')), value.found.source, message.context)


def _with_argument(call: ClauseCall, name: str, source: str) -> ClauseCall:
    return replace(call, arguments={**call.arguments, name: source}, said=call.said | {name})


def _amendment(old: ClauseCall, new: ClauseCall, functions: Mapping[str, Function]) -> list[ClauseCall] | None:
    """The call that turns what `old` did into `new`, if the function's idiom names one that carries every change."""
    name, recipe = old.function.idiom.amend or ("", {})
    available: dict[str, str | Previous] = {f"old.{key}": source for key, source in old.arguments.items()}
    available |= {f"new.{key}": source for key, source in new.arguments.items()}
    changed = {f"new.{key}" for key, source in new.arguments.items() if old.arguments.get(key) != source}
    needed = set(recipe.values())
    if name not in functions or not changed or not changed <= needed <= available.keys():
        return None
    arguments = {parameter: available[key] for parameter, key in recipe.items()}
    return [ClauseCall(functions[name], arguments, types={})]
