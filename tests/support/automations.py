"""Many automations for a `Site`, stored as their cards would store them."""

from datetime import time

from bot.automations import store
from bot.automations.schedule import Schedule
from bot.automations.store import Automation
from bot.automations.triggers import Trigger
from skills.core.people.tables import people


async def ids_by_address(site):
    return {row.email: row.id for row in await site.db.all(people.select())}


def daily(person_id, name, plan, due):
    """Next due at that moment, and then at that time each day."""
    schedule = Schedule(times=(time(due.hour, due.minute, due.second),))
    return Automation(person_id=person_id, name=name, plan=plan, schedule=schedule, due=due.timestamp())


def watching_the_team(person_id, name, kind):
    trigger = Trigger(kind=kind, people="people.reports()", variable="event")
    return Automation(person_id=person_id, name=name, plan="say(event)", trigger=trigger)


async def add_senders(site, each, due):
    """Each employee gets automations that message HR and email their mark. Gives the marks."""
    ids = await ids_by_address(site)
    added = []
    for pair in site.pairs:
        for _ in range(each):
            mark = f"auto-{len(added):06}"
            plan = f'chat.send(to="HR", text="{mark}")\nemail.send(to="HR", subject="{mark}", body="Hello")'
            added.append(daily(ids[pair.employee.email], mark, plan, due))
    await store.add(site.db, added)
    return [automation.name for automation in added]


def audit(site, marks, hr):
    """The faults: each message is there once, and each email once unless its receipt says that this is unknown."""
    messages = [message.plain for message in site.told(hr)]
    receipts = [message.plain for pair in site.pairs for message in site.told(pair.employee)]
    mails = site.mails()
    faults = []
    for mark in marks:
        own = [receipt for receipt in receipts if f"“{mark}”" in receipt]
        allowed = (0, 1) if own and "Outcome unknown" in own[0] else (1,)
        if len(own) != 1 or sum(mark in message for message in messages) != 1 or mails.count(mark) not in allowed:
            faults.append(f"{mark}: {mails.count(mark)} emails, and the receipts {own}")
    return faults
