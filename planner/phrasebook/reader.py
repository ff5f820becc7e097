"""Reads one message as a chain of calls."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from planner.functions.phrasings import Previous
from planner.phrasebook import actions, queries
from planner.phrasebook.calls import ClauseCall
from planner.phrasebook.english import FILLER
from planner.phrasebook.message import ScannedMessage
from planner.phrasebook.senses import Sense
from planner.phrasebook.slots import REMARK, literal

_NO_OBJECT = ("when", "that", "to", "for", "about")
"""After these comes when to send, or what to write, and not a result to send."""


class ClauseReader:
    """A clause runs from the position `start` to before `end`. It `follows` if a result can come before it."""

    def __init__(self, message: ScannedMessage, senses: Sequence[Sense], verbs: Collection[str]) -> None:
        self._message = message
        self._words = message.words
        self._senses = senses
        self._verbs = verbs
        self._ends = message.clause_ends()
        self._clause = cache(self._read_clause)
        self._chain = cache(self._read_chain)

    def calls(self, follows: bool = False) -> list[ClauseCall] | None:
        calls = self._chain(0, follows)
        return calls if calls and _is_sound_chain(calls) else None

    def _read_chain(self, start: int, follows: bool) -> list[ClauseCall] | None:
        """The calls of the rest of the message, taking each time the longest clause that leaves a readable rest."""
        if all(word.is_courtesy or word.text in FILLER for word in self._words[start:]):
            return []
        for end in reversed(self._ends):
            calls = self._clause(start, end, follows) if end > start else None
            if not calls:
                continue
            rest = self._chain(end, True)
            if rest is not None:
                return calls + rest
        return None

    def _read_clause(self, start: int, end: int, follows: bool) -> list[ClauseCall] | None:
        found = self._read_actions(start, end, follows)
        if found:
            return found if len(found) == 1 else None
        query = self._read_query(start, end)
        if query:
            return [query]
        return self._read_action_on_query(start, end)

    def _read_action_on_query(self, start: int, end: int) -> list[ClauseCall] | None:
        """Read "email Helen who is out": an action on the result of the query inside it."""
        if self._words[end - 1].text == "?":
            return None
        for middle in sorted({value.end for _, value in self._message.all_values()}):
            if not start < middle < end or middle + 1 in self._ends or self._words[middle].text in _NO_OBJECT:
                continue
            found = self._read_actions(start, middle, follows=True)
            if len(found) != 1 or not found[0].chained:
                continue
            query = self._read_query(middle, end)
            if query:
                return [replace(query, fragment=False), found[0]]
        return None

    def _read_actions(self, start: int, end: int, follows: bool) -> list[ClauseCall]:
        """The different actions that the clause could ask for."""
        found: list[ClauseCall] = []
        for sense in self._senses:
            if sense.is_action and (follows or Previous.RESULT not in sense.arguments.values()):
                for pattern, filled in actions.matches(self._message, sense, start, end):
                    found.append(_call_of(sense, filled, pattern.phrasing.fragment))
        found = [call for call in found if call.chained] or found
        found = [call for call in found if not any(_takes_more(other, call) for other in found)]
        # Of two equal calls, the one that was read with a verb is kept.
        found.sort(key=lambda call: call.fragment)
        return [call for number, call in enumerate(found) if call not in found[:number]]

    def _read_query(self, start: int, end: int) -> ClauseCall | None:
        candidates: list[queries.QueryCandidate] = []
        for sense in self._senses:
            if not sense.is_action:
                candidates += queries.candidates(self._message, sense, start, end, self._verbs)
        best = queries.best_by_keywords(candidates)
        return _call_of(best.sense, best.filled, fragment=not best.certain) if best else None


def _call_of(sense: Sense, filled: dict[str, str], fragment: bool = False) -> ClauseCall:
    implied = {**sense.function.idiom.defaults, **sense.arguments}
    sources = {name: value if isinstance(value, Previous) else literal(value) for name, value in implied.items()}
    said = {name: source for name, source in filled.items() if name != REMARK}
    types = {name: argument_type for name, argument_type in sense.types.items() if name != REMARK}
    return ClauseCall(sense.function, {**sources, **said}, types, frozenset(said), fragment)


def _takes_more(call: ClauseCall, other: ClauseCall) -> bool:
    """Whether `call` is the same as `other`, but passes on words such as "some days" that `other` takes as wording."""
    extra = call.said - other.said
    if call.function is not other.function or not extra or any(call.types[name].placed for name in extra):
        return False
    shared = (call.arguments.keys() | other.arguments.keys()) - extra
    return all(call.arguments.get(name) == other.arguments.get(name) for name in shared)


def _is_sound_chain(calls: Sequence[ClauseCall]) -> bool:
    return all(_may_follow(calls[:number], calls[number]) for number in range(1, len(calls)))


def _may_follow(earlier: Sequence[ClauseCall], call: ClauseCall) -> bool:
    """Whether a later call stands on its own, and does not borrow its verb, person or dates from before."""
    if call.chained and any(other.fragment and not other.is_action for other in earlier):
        return False
    if not call.is_action:
        return not (earlier[0].is_action and earlier[0].fragment)  # "leave on Friday, has it gone through?"
    if call.fragment or not call.said or call in earlier:
        return False
    borrows_person = not call.names_someone and any(other.names_someone for other in earlier)
    repeats_function = any(other.function is call.function and not other.names_someone for other in earlier)
    return not borrows_person and not repeats_function
