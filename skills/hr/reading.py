"""HR's words for a day, a team, a region, a policy or a working week. What is unclear is a question."""

from datetime import date

from planner import Ask, Option
from planner.text import listing, tr
from skills.core.days import read_period
from skills.core.people.names import fold
from skills.core.people.pattern import read_pattern
from skills.core.workplace import Workplace
from skills.dates import Period
from skills.leave.refusals import check_period

LONGEST_NAME = 100
_BY_POLICY = ("", "none", "auto", "automatic")


def one_day(at: Workplace, when: str) -> date:
    period = read_period(at, when, "nearest")
    if period.start != period.end:
        raise Ask(tr("On which one day do they start?"), about=when)
    return period.start


def pattern_in(text: str) -> str:
    try:
        return read_pattern(text)
    except ValueError:
        raise Ask(tr("Which weekdays do they work? For example Mon-Wed, or Tue, Thu and Fri."), about=text) from None


def first_day(at: Workplace, when: str) -> date:
    """A month stands for its first day."""
    period = read_period(at, when.strip().removeprefix("from "), "nearest")
    check_period(at, Period(period.spans))
    return period.start


async def team_named(at: Workplace, text: str) -> str:
    """As the roster spells it, if it has that team."""
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME or not fold(name):
        raise Ask(tr("What is the team called?"), about=text)
    return next((team for team in await at.roster.teams() if fold(team) == fold(name)), name)


def policy_named(at: Workplace, text: str) -> str:
    name = text.strip().lower().removesuffix(" policy")
    if name in at.policies.file.policies:
        return name
    if name in _BY_POLICY:
        return ""
    names = at.policies.file.policies
    question = tr("Which policy: {names}?", names=listing(names, "or"))
    raise Ask(question, about=text, options=[Option(name, name) for name in names])
