"""The skills that every installation has."""

from planner import Skill
from skills.chat import chat
from skills.email import email
from skills.leave import actions, examples, feed, hr, queries, skill  # noqa: F401 (importing them adds their functions)
from skills.people.functions import people
from skills.phrasings import changes, others, questions  # noqa: F401 (importing them adds their phrasings)

BUILT_IN: list[Skill] = [people, skill.leave, skill.hr, email, chat]
