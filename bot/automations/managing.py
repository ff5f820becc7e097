"""The functions that run, pause, resume, change and stop an automation."""

import time
from uuid import uuid4

from bot.automations import store
from bot.automations.listing import find
from bot.automations.making import checked_name, plan_times
from bot.automations.schedule_words import ScheduleWords, read_schedule
from bot.automations.store import MOST_RUNS_IN_AN_HOUR, Automation
from bot.automations.tables import automations
from planner import Ask, Refuse, Text
from planner.signals import asking_about
from planner.text import lines, tr
from skills import Person
from skills.core.notices import Choice
from skills.core.people.calendar import Calendar
from skills.core.workplace import Workplace


async def run(name: str, at: Workplace) -> Text:
    """Run one of the user's automations now."""
    automation = await find(name, at, at.caller)
    if automation.trigger and automation.trigger.variable:
        refusal = tr("“{name}” needs its event, so it runs only {when}.", name=automation.name, when=automation.when())
        raise Refuse(refusal)
    if automation.hour == hour_of(at) and automation.runs_in_hour >= MOST_RUNS_IN_AN_HOUR:
        raise Refuse(tr("An automation can run at most {most} times an hour.", most=MOST_RUNS_IN_AN_HOUR))
    await store.change(at.db, automation.id, wanted=uuid4().hex)
    return tr("Run “{name}” now. Its result comes as a message of its own.", name=automation.name)


def hour_of(at: Workplace) -> int:
    return int(at.now.timestamp()) // 3600


async def pause(name: str, at: Workplace, owner: Person | None = None) -> Text:
    """Pause an automation until it is resumed."""
    automation = await find(name, at, owner)
    if automation.paused or automation.is_over:
        raise Refuse(tr("“{name}” is not running.", name=automation.name))
    await store.pause(at.db, automation.id, "asked")
    if automation.person_id == at.caller.id:
        at.undo = f"automations.resume(name={automation.name!r})"
        return tr("Pause “{name}”, which runs {when}.", name=automation.name, when=automation.when())
    whose = await _owner_of(automation, at)
    at.audit(whose, tr("Paused one of their automations"))
    at.notify(whose, tr("{admin} has paused your automation “{name}”.", admin=at.caller, name=automation.name))
    return tr("Pause {owner}'s “{name}”. They will be told.", owner=whose, name=automation.name)


async def resume(name: str, at: Workplace) -> Text:
    """Resume one of the user's paused automations. What it missed meanwhile is not made up."""
    automation = await find(name, at, at.caller)
    if not automation.paused:
        raise Refuse(tr("“{name}” is not paused.", name=automation.name))
    automation.plan_next(at.now, at.caller, await Calendar.load(at.db, [at.caller]))
    if automation.schedule and automation.due is None:
        raise Refuse(tr("The time of “{name}” has passed. Run it now, or change its time.", name=automation.name))
    await _restart(automation, at)
    at.undo = f"automations.pause(name={automation.name!r})"
    return tr("Resume “{name}”, which runs {when}.", name=automation.name, when=automation.when())


def resume_choice(automation: Automation) -> Choice:
    return Choice(tr("Resume"), "automations.resume", {"name": automation.name})


async def change(name: str, at: Workplace, when: ScheduleWords | None = None, new_name: str | None = None) -> Text:
    """Give an automation a new schedule or name. To change what it does, write its block again with its name."""
    automation = await find(name, at, at.caller)
    said = []
    if when:
        said += await _reschedule(automation, when, at)
    if new_name and new_name != automation.name:
        said.append(await _rename(automation, new_name, at))
    if not said:
        raise Ask(tr("When should “{name}” run?", name=automation.name), parameter="when")
    return lines(said)


async def _reschedule(automation: Automation, when: str, at: Workplace) -> list[Text]:
    before = automation.schedule
    if not before:
        raise Refuse(tr("“{name}” runs {when}, so it has no schedule.", name=automation.name, when=automation.when()))
    with asking_about("when"):
        automation.schedule = read_schedule(when, at, in_place_of=before)
    times = await plan_times(automation, at.caller, at, when)
    await _restart(automation, at)
    await store.change(at.db, automation.id, schedule=automation.schedule.model_dump(mode="json"))
    values = {"name": automation.name, "when": automation.when(), "before": before.wording()}
    return [tr("Run “{name}” {when}, in place of {before}.", **values), times]


async def _rename(automation: Automation, new_name: str, at: Workplace) -> Text:
    with asking_about("new_name"):
        name = checked_name(new_name)
    await at.roster.lock([at.caller])
    others = await store.where(at.db, automations.c.person_id == at.caller.id, automations.c.id != automation.id)
    if not name or any(other.name.casefold() == name.casefold() for other in others):
        raise Ask(tr("You have an automation called “{name}”. What other name?", name=name), parameter="new_name")
    await store.change(at.db, automation.id, name=name)
    return tr("Rename “{name}” to “{new_name}”.", name=automation.name, new_name=name)


async def stop(name: str, at: Workplace, owner: Person | None = None) -> Text:
    """Stop an automation or reminder for good, and delete it."""
    automation = await find(name, at, owner)
    await store.delete(at.db, automation.id)
    whose = await _owner_of(automation, at)
    at.audit(whose, tr("Stopped one of their automations"))
    if whose.id == at.caller.id:
        return tr("Stop and delete “{name}”, which runs {when}.", name=automation.name, when=automation.when())
    if whose.has_access(at.now):
        at.notify(whose, tr("{admin} has stopped your automation “{name}”.", admin=at.caller, name=automation.name))
    return tr("Stop and delete {owner}'s “{name}”. They will be told.", owner=whose, name=automation.name)


async def _restart(automation: Automation, at: Workplace) -> None:
    await store.change(at.db, automation.id, paused=None, failures=0, due=automation.due, since=time.time())


async def _owner_of(automation: Automation, at: Workplace) -> Person:
    if automation.person_id is None:
        raise Refuse(tr("That is a morning post. To stop it, take it out of DESKHAND_MORNING_POSTS."))
    return (await at.roster.by_id([automation.person_id]))[automation.person_id]
