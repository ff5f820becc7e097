"""The `people` skill: its functions, with their phrasings."""

from planner import Skill
from skills.people import details, functions, phrasings


def people_skill() -> Skill:
    skill = Skill("people")
    skill.query(functions.me, public=True, **phrasings.ME)
    skill.query(functions.find, public=True, **phrasings.FIND)
    skill.query(functions.manager, public=True, **phrasings.MANAGER)
    skill.query(functions.hr_manager, public=True, **phrasings.HR_MANAGER)
    skill.query(functions.team, public=True, **phrasings.TEAM)
    skill.query(functions.reports, public=True, **phrasings.REPORTS)
    skill.query(functions.everyone, public=True, **phrasings.EVERYONE)
    skill.query(functions.teams, public=True, **phrasings.TEAMS)
    skill.query(details.details, **phrasings.DETAILS)
    return skill
