"""Answers from the company's own documents, each with the passage that it rests on."""

from skills.handbook.passages import BadHandbook
from skills.handbook.search import Handbook
from skills.handbook.skill import ANSWER, handbook_skill

__all__ = ["ANSWER", "BadHandbook", "Handbook", "handbook_skill"]
