"""The skills that every installation has."""

from collections.abc import Collection

from planner import Skill
from skills.hr.skill import hr_skill
from skills.intents import give_intents
from skills.leave.skill import leave_skill
from skills.messaging.audience import RecipientLimit
from skills.messaging.channels import Channels
from skills.messaging.chat import chat_skill
from skills.messaging.email import email_skill
from skills.messaging.smtp import Mail
from skills.people.skill import people_skill
from skills.web import web_skill
from skills.writer import writer_skill


def built_in(
    mail: Mail, public_url: str | None = None, web_allowed_hosts: Collection[str] = (), channels: Channels | None = None
) -> list[Skill]:
    limit = RecipientLimit()
    skills = [
        people_skill(),
        leave_skill(public_url, can_email=bool(mail.url)),
        hr_skill(),
        email_skill(mail, limit),
        chat_skill(limit, channels),
        writer_skill(),
        web_skill(web_allowed_hosts),
    ]
    give_intents(skills)
    return skills
