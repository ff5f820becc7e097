"""A small memoising parser. Matching needs only the words; a match gets its meaning later, from a reference.

A pattern is a row of items. An item is a choice such as `of|in`, optional with `?` or repeated with `*`.
Upper-case symbols pass their value to the rule's action; plain words and `_rules` pass nothing.
Of two readings of the same words, the earlier rule wins.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from skills.dates.period import Reference
from skills.dates.words import Token

Action = Callable[..., Any]
Rules = dict[str, dict[str, Action]]
MAX_REPEATS = 100
MAX_DEPTH = 40


class Item(NamedTuple):
    choices: tuple[str, ...]
    optional: bool
    repeated: bool
    passed: bool


class Node(NamedTuple):
    action: Action
    children: tuple[Any, ...]


def meaning(tree: Any, reference: Reference) -> Any:
    if isinstance(tree, Node):
        return tree.action(reference, *(meaning(child, reference) for child in tree.children))
    return tree


def _item(text: str) -> Item:
    choices = tuple(text.rstrip("?*").split("|"))
    return Item(choices, text[-1] in "?*", text[-1] == "*", choices[0].isupper())


class Grammar:
    def __init__(self, rules: Rules) -> None:
        self._patterns = {
            name: [(tuple(map(_item, pattern.split())), action) for pattern, action in patterns.items()]
            for name, patterns in rules.items()
        }
        self.openers: dict[str, frozenset[str]] = {}
        self.rules = {
            name: [(self._opening(items), items, action) for items, action in patterns]
            for name, patterns in self._patterns.items()
        }
        for name in rules:
            self._openers(name)

    def _openers(self, name: str) -> frozenset[str]:
        """The token kinds that a symbol can start with, which let the parser skip most rules untried."""
        if name not in self._patterns:
            return frozenset([name])
        if name not in self.openers:
            self.openers[name] = frozenset().union(*(self._opening(items) for items, _ in self._patterns[name]))
        return self.openers[name]

    def _opening(self, items: tuple[Item, ...]) -> frozenset[str]:
        first = frozenset().union(*map(self._openers, items[0].choices))
        return first | self._opening(items[1:]) if items[0].optional else first


class Parser:
    def __init__(self, grammar: Grammar, tokens: list[Token]) -> None:
        self._grammar = grammar
        self._depth = 0
        self._kinds = [token.kinds for token in tokens] + [{}]
        self._memo: dict[tuple[str, int], dict[int, Any]] = {}

    def match(self, name: str, at: int) -> dict[int, Any]:
        """Each position where a symbol that starts at `at` can end, with its tree."""
        kinds = self._kinds[at]
        rules = self._grammar.rules.get(name)
        if rules is None:
            return {at + 1: kinds[name]} if name in kinds else {}
        found = self._memo.get((name, at))
        if found is None:
            if self._depth == MAX_DEPTH:
                return {}
            found = self._memo[name, at] = {}
            self._depth += 1
            for openers, items, action in rules:
                if not openers.isdisjoint(kinds):
                    for end, children in self._row(items, at).items():
                        found.setdefault(end, Node(action, children))
            self._depth -= 1
        return found

    def _row(self, items: tuple[Item, ...], at: int) -> dict[int, tuple[Any, ...]]:
        states: dict[int, tuple[Any, ...]] = {at: ()}
        for item in items:
            reached = self._step(item, states)
            if item.repeated:
                for _ in range(MAX_REPEATS):
                    fresh = {end: children for end, children in reached.items() if end not in states}
                    if not fresh:
                        break
                    states |= fresh
                    reached = self._step(item, fresh)
                continue
            if item.optional:
                for end, children in states.items():
                    reached.setdefault(end, (*children, None) if item.passed else children)
            if not reached:
                return reached
            states = reached
        return states

    def _step(self, item: Item, states: dict[int, tuple[Any, ...]]) -> dict[int, tuple[Any, ...]]:
        reached: dict[int, tuple[Any, ...]] = {}
        openers = self._grammar.openers
        for at in sorted(states, reverse=True):
            kinds = self._kinds[at]
            for name in item.choices:
                if name in kinds or (name in openers and not openers[name].isdisjoint(kinds)):
                    for end, tree in self.match(name, at).items():
                        reached.setdefault(end, (*states[at], tree) if item.passed else states[at])
        return reached
