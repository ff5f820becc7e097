"""Finds the look-ups that supply a function's arguments, such as ids and addresses, which no goal mentions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from planner.functions.arguments import Parameter
from planner.functions.definition import Function
from planner.search.text import terms, words

_MOST_FOR_A_PARAMETER = 2
_LISTING = frozenset(terms("list search find lookup query directory"))
_READING = _LISTING | frozenset(terms("get fetch"))
_HANDLE = frozenset(terms("id ids uuid key slug ref code number name"))
_ADDRESS = frozenset(terms("email mail address recipient participant attendee assignee owner invitee"))
_PEOPLE = frozenset(terms("contact user people person employee member colleague staff directory"))
_MENTION = re.compile(r"\b[A-Za-z]+(?:[_-][A-Za-z]+|[A-Z][a-z]+)+\b")


class Lookups:
    """For one version of the catalog. A tool need not be marked as a query to be one, so its name counts too."""

    def __init__(self, functions: Mapping[str, Function]) -> None:
        self._functions = functions
        self._by_subject: dict[tuple[str, str], list[Function]] = defaultdict(list)
        """By skill, and by each term of their names."""
        self._found: dict[str, list[str]] = {}
        for function in functions.values():
            own_terms = name_terms(function)
            if own_terms & _READING or (function.kind == "query" and function.source):
                for term in own_terms - _READING:
                    self._by_subject[function.skill_name, term].append(function)

    def of(self, function: Function) -> list[str]:
        """Their names, the likeliest first."""
        if function.name not in self._found:
            names = dict.fromkeys(self._search(function))
            self._found[function.name] = [name for name in names if name != function.name]
        return self._found[function.name]

    def _search(self, function: Function) -> Iterator[str]:
        yield from self._mentioned(function, function.description)
        for name, parameter in function.arguments.visible.items():
            if parameter.type:
                continue
            yield from self._mentioned(function, str(parameter.schema.get("description") or ""))
            yield from self._suppliers(function, name, _subjects(function, name, parameter))

    def _mentioned(self, function: Function, text: str) -> Iterator[str]:
        """The skill's functions that a description names, as in "use list_boards to find it"."""
        for mention in _MENTION.findall(text):
            name = f"{function.skill_name}.{mention.replace('-', '_')}".lstrip(".")
            if name in self._functions:
                yield name

    def _suppliers(self, function: Function, parameter: str, subjects: Iterable[str]) -> list[str]:
        """Look-ups named after the subject that do not need the same argument. The plainest come first."""
        matches = Counter(found for term in subjects for found in self._by_subject.get((function.skill_name, term), ()))
        candidates = [found for found in matches if parameter not in _required(found) and not _needs_id(found)]

        def rank(found: Function) -> tuple[int, bool, int, str]:
            own_terms = name_terms(found)
            return -matches[found], not own_terms & _LISTING, len(own_terms - _READING), found.name

        return [found.name for found in sorted(candidates, key=rank)[:_MOST_FOR_A_PARAMETER]]


def declared_lookups(function: Function) -> list[str]:
    """Those that its argument types name."""
    types = [parameter.type for parameter in function.arguments.parameters.values() if parameter.type]
    return [name for argument_type in types for name in argument_type.lookups]


def _subjects(function: Function, name: str, parameter: Parameter) -> frozenset[str]:
    """What a parameter names one of: `board_id` a board, a bare `id` what the function is about, `to` a person."""
    if parameter.schema.get("enum") or parameter.schema.get("type") == "boolean":
        return frozenset()
    own = frozenset(terms(words(name)))
    note = set(terms(str(parameter.schema.get("description") or "")))
    is_handle = bool(own & _HANDLE)
    if not is_handle and (own & _ADDRESS or {"email", "address"} <= note or name == "to"):
        return _PEOPLE
    if not (parameter.required or is_handle):
        return frozenset()
    subjects = own - _HANDLE or name_terms(function) - _READING
    return subjects | _PEOPLE if own & (_PEOPLE | _ADDRESS - {"email", "mail"}) else subjects


def name_terms(function: Function) -> frozenset[str]:
    """Those of its own name, without its skill's."""
    return frozenset(terms(words(function.own_name)))


def _required(function: Function) -> list[str]:
    return [name for name, parameter in function.arguments.visible.items() if parameter.required]


def _needs_id(function: Function) -> bool:
    """Whether it fetches one thing by its id, and so finds none."""
    return not name_terms(function) & _LISTING and any("id" in terms(words(name)) for name in _required(function))
