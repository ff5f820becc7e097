"""What each built-in function is offered as, on a button. One that is not listed is never suggested."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from planner import Intent, Skill
from planner.text import tr

INTENTS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "book": ("leave.request", tr("Book leave"), {}),
    "sick": ("leave.request", tr("Record sickness"), {"type": "sick"}),
    "wfh": ("leave.request", tr("Record working from home"), {"type": "wfh"}),
    "cancel": ("leave.cancel", tr("Cancel leave"), {}),
    "move": ("leave.move", tr("Move leave"), {}),
    "claim": ("leave.claim", tr("Claim time off in lieu"), {}),
    "balance": ("leave.balance", tr("See a balance"), {}),
    "statement": ("leave.statement", tr("Explain a balance"), {}),
    "bookings": ("leave.bookings", tr("See bookings and their status"), {}),
    "who_is_out": ("leave.who_is_out", tr("See who is out"), {}),
    "calendar": ("leave.calendar", tr("See the team calendar"), {}),
    "cost": ("leave.cost", tr("Count the days that it would use"), {}),
    "holidays": ("leave.holidays", tr("See public holidays"), {}),
    "policy": ("leave.policy", tr("See the leave rules"), {}),
    "calendar_link": ("leave.calendar_link", tr("Get a calendar link"), {}),
    "invitations": ("leave.invitations", tr("Switch calendar invitations on or off"), {}),
    "pending": ("leave.pending", tr("See what waits for my approval"), {}),
    "approve": ("leave.decide", tr("Approve a request"), {"approve": True}),
    "reject": ("leave.decide", tr("Reject a request"), {"approve": False}),
    "approve_all": ("leave.decide_all", tr("Approve all that waits"), {"approve": True}),
    "delegate": ("leave.delegate", tr("Name a delegate"), {}),
    "delegates": ("leave.delegates", tr("See my delegates"), {}),
    "balances": ("leave.balances", tr("See a group's balances"), {}),
    "common_days": ("leave.common_days", tr("Find days when all are in"), {}),
    "report": ("leave.report", tr("Add up the leave taken"), {}),
    "sickness_report": ("leave.report", tr("Add up sickness"), {"type": "sick"}),
    "expiring": ("leave.expiring", tr("See who will lose days"), {}),
    "waiting": ("leave.waiting", tr("See all waiting requests"), {}),
    "manager": ("people.manager", tr("See someone's manager"), {}),
    "team": ("people.team", tr("See who is in a team"), {}),
    "hr_manager": ("people.hr_manager", tr("See who to ask in HR"), {}),
    "details": ("people.details", tr("See someone's details"), {}),
    "email": ("email.send", tr("Send an email"), {}),
    "message": ("chat.send", tr("Send a message"), {}),
    "post": ("chat.post", tr("Post in a channel"), {}),
    "automations": ("automations.list", tr("See automations"), {}),
    "stop_automation": ("automations.stop", tr("Stop an automation"), {}),
    "pause_automation": ("automations.pause", tr("Pause an automation"), {}),
    "add_days": ("hr.adjust", tr("Add days to a balance"), {}),
    "deduct_days": ("hr.deduct", tr("Deduct days from a balance"), {}),
    "set_allowance": ("hr.set_allowance", tr("Change an allowance"), {}),
    "set_manager": ("hr.set_manager", tr("Change a manager"), {}),
    "set_work_days": ("hr.set_work_days", tr("Change working days"), {}),
    "transfer": ("hr.transfer", tr("Change a team, region or policy"), {}),
    "mark_leaver": ("hr.mark_leaver", tr("Mark a leaver"), {}),
    "reinstate": ("hr.reinstate", tr("Reinstate a leaver"), {}),
    "set_start_date": ("hr.set_start_date", tr("Set a start date"), {}),
    "add_person": ("hr.add_person", tr("Add a starter"), {}),
    "set_details": ("hr.set_details", tr("Change someone's details"), {}),
    "correct": ("hr.correct", tr("Correct past leave"), {}),
    "shutdown": ("hr.shutdown", tr("Book a shutdown"), {}),
    "add_holiday": ("hr.add_holiday", tr("Add a holiday"), {}),
    "remove_holiday": ("hr.remove_holiday", tr("Remove a holiday"), {}),
    "export": ("hr.export", tr("Export for payroll"), {}),
    "audit": ("hr.audit", tr("See the audit trail"), {}),
    "spend": ("deskhand.spend", tr("See the model's cost"), {}),
}
"""The function, the title and the implied arguments, by the key of the examples in `wordings.toml`."""


def give_intents(skills: Iterable[Skill]) -> None:
    wordings = tomllib.loads(files(__name__).joinpath("wordings.toml").read_text("utf-8"))
    by_function = defaultdict(list)
    for key, (name, title, arguments) in INTENTS.items():
        by_function[name].append(Intent(title, arguments, wordings[key]))
    for skill in skills:
        for function in skill.functions:
            function.intents = by_function[function.name]
