"""The plan language: a few lines of a Python subset, parsed with `ast` and never given to `exec` or `eval`."""

from planner.language.checker import Plan, call_source, check
from planner.language.evaluator import Evaluator, Replan, Undecided

__all__ = ["Evaluator", "Plan", "Replan", "Undecided", "call_source", "check"]
