"""From what a person wrote to a holiday region. What is unclear is a question."""

from planner import Ask
from planner.text import tr
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.reading import read_region, why_vague

_LONGEST_NAME = 100


def region_named(text: str) -> str:
    try:
        code = read_region(text[:_LONGEST_NAME])
    except ValueError as error:
        raise Ask(tr("I can't place that: {why}.", why=error.args[0]), about=text) from None
    if is_vague(code):
        raise Ask(tr("I can't place that: {why}.", why=why_vague(code)), about=text)
    return code
