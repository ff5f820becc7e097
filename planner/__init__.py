"""Turns a goal into one checked plan, shows what it will do, and runs it once confirmed."""

from planner.context import Context
from planner.execution.hooks import Call, Hooks
from planner.functions.arguments import ARGUMENT_TYPES, AS_TABLE, HIDDEN, PRIVATE, ArgumentType, Found
from planner.functions.definition import Function
from planner.functions.phrasings import Idiom, Intent, Phrasing, Previous
from planner.functions.skill import Skill
from planner.models.chat import OpenAIModel
from planner.models.completion import Completion, Model, PromptMessage, Tokens
from planner.options import Options
from planner.planner import Planner
from planner.run import Run, Turn
from planner.signals import Ask, Failure, Mistake, Option, Refuse, Stop
from planner.text import Table, Text
from planner.values import Page, Result, Results, as_table

__all__ = [
    "ARGUMENT_TYPES",
    "AS_TABLE",
    "HIDDEN",
    "PRIVATE",
    "ArgumentType",
    "Ask",
    "Call",
    "Completion",
    "Context",
    "Failure",
    "Found",
    "Function",
    "Hooks",
    "Idiom",
    "Intent",
    "Mistake",
    "Model",
    "OpenAIModel",
    "Option",
    "Options",
    "Page",
    "Phrasing",
    "Planner",
    "Previous",
    "PromptMessage",
    "Refuse",
    "Result",
    "Results",
    "Run",
    "Skill",
    "Stop",
    "Table",
    "Text",
    "Tokens",
    "Turn",
    "as_table",
]
