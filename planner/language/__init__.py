"""The plan language: a few lines of a Python subset, parsed with `ast` and never given to `exec` or `eval`."""

from planner.language.blocks import Block
from planner.language.checker import check
from planner.language.endings import CutShort, Ending, Finished, Halt, MustRead, Replan, Undecided
from planner.language.evaluator import Evaluator, Progress, require_read
from planner.language.plan import CallSite, CheckedBlock, Plan, call_source
from planner.language.unread import Unread, bare, origins_of

__all__ = [
    "Block",
    "CallSite",
    "CheckedBlock",
    "CutShort",
    "Ending",
    "Evaluator",
    "Finished",
    "Halt",
    "MustRead",
    "Plan",
    "Progress",
    "Replan",
    "Undecided",
    "Unread",
    "bare",
    "call_source",
    "check",
    "origins_of",
    "require_read",
]
