"""The `leave` skill: its functions, with their phrasings and worked examples."""

from planner import Skill
from skills.leave import (
    actions,
    balances,
    claims,
    delegation,
    losses,
    policy_words,
    queries,
    team_days,
    totals,
    waiting,
)
from skills.leave.calendars.feed import calendar_link_function
from skills.leave.calendars.invitations import invitations_function
from skills.leave.examples import EXAMPLES
from skills.leave.phrasings import changes, groups, questions, requests


def leave_skill(public_url: str | None = None, can_email: bool = False) -> Skill:
    """`public_url` is where calendar services can reach the server, if they can."""
    skill = Skill("leave")
    skill.action(actions.request, transactional=True, **requests.REQUEST)
    skill.action(actions.cancel, transactional=True, **changes.CANCEL)
    skill.action(actions.move, transactional=True, **changes.MOVE)
    skill.action(actions.decide, transactional=True, unattended="asks", **changes.DECIDE)
    skill.action(actions.decide_all, transactional=True, unattended="asks", **groups.DECIDE_ALL)
    skill.action(delegation.delegate, transactional=True, **changes.DELEGATE)
    skill.action(claims.claim, transactional=True, **changes.CLAIM)
    skill.action(calendar_link_function(public_url), transactional=True, **questions.CALENDAR_LINK)
    skill.action(invitations_function(can_email), transactional=True, **changes.INVITATIONS)
    skill.query(delegation.delegates, **questions.DELEGATES)
    skill.query(balances.balance, **questions.BALANCE)
    skill.query(balances.statement, **questions.STATEMENT)
    skill.query(queries.bookings, **questions.BOOKINGS)
    skill.query(waiting.pending, **questions.PENDING)
    skill.query(queries.who_is_out, public=True, **questions.WHO_IS_OUT)
    skill.query(queries.cost, **questions.COST)
    skill.query(queries.holidays, public=True, **questions.HOLIDAYS)
    skill.query(policy_words.policy, **groups.POLICY)
    skill.query(balances.balances, **groups.BALANCES)
    skill.query(waiting.waiting, **groups.WAITING)
    skill.query(team_days.calendar, public=True, **groups.CALENDAR)
    skill.query(team_days.common_days, **groups.COMMON_DAYS)
    skill.query(totals.report, **groups.REPORT)
    skill.query(losses.expiring, **groups.EXPIRING)
    for goal, plan in EXAMPLES.items():
        skill.example(goal, plan)
    return skill
