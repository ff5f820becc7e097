"""The `hr` skill: its functions, with their phrasings and a worked example."""

from planner import Skill
from skills.core.people.person import HR
from skills.hr import corrections, files, holidays, people, phrasings, shutdown, starters, trail

_IMPORT_SECONDS = 300


def hr_skill() -> Skill:
    skill = Skill("hr")
    skill.action(corrections.adjust, transactional=True, roles=[HR], **phrasings.ADJUST)
    skill.action(corrections.deduct, transactional=True, roles=[HR], **phrasings.DEDUCT)
    skill.action(people.set_allowance, transactional=True, roles=[HR], **phrasings.SET_ALLOWANCE)
    skill.action(people.set_manager, transactional=True, roles=[HR], **phrasings.SET_MANAGER)
    skill.action(people.set_work_days, transactional=True, roles=[HR], **phrasings.SET_WORK_DAYS)
    skill.action(people.mark_leaver, transactional=True, roles=[HR], **phrasings.MARK_LEAVER)
    skill.action(people.reinstate, transactional=True, roles=[HR], **phrasings.REINSTATE)
    skill.action(people.set_start_date, transactional=True, roles=[HR], **phrasings.SET_START_DATE)
    skill.action(people.transfer, transactional=True, roles=[HR], **phrasings.TRANSFER)
    skill.action(shutdown.shutdown, transactional=True, roles=[HR], **phrasings.SHUTDOWN)
    skill.action(corrections.correct, transactional=True, roles=[HR], **phrasings.CORRECT)
    skill.action(holidays.add_holiday, transactional=True, roles=[HR], **phrasings.ADD_HOLIDAY)
    skill.action(holidays.remove_holiday, transactional=True, roles=[HR], **phrasings.REMOVE_HOLIDAY)
    skill.action(starters.add_person, transactional=True, roles=[HR], **phrasings.ADD_PERSON)
    skill.action(starters.set_details, transactional=True, roles=[HR, "admin"], **phrasings.SET_DETAILS)
    skill.action(files.import_file, transactional=True, roles=[HR], timeout=_IMPORT_SECONDS, **phrasings.IMPORT_FILE)
    for function in skill.functions:
        function.unattended = "asks"
    skill.query(files.export, roles=[HR], **phrasings.EXPORT)
    skill.query(trail.audit, roles=[HR], **phrasings.AUDIT)
    skill.example(
        "give Omar 2 extra days for the weekend release", 'hr.adjust(person="Omar", days=2, reason="weekend release")'
    )
    return skill
