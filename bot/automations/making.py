"""The two blocks that make an automation: `with schedule(...)` and `with on(...)`."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from bot.automations import store
from bot.automations.schedule import moment_in_words
from bot.automations.schedule_words import ScheduleWords, read_schedule
from bot.automations.store import MOST_FOR_A_PERSON, Automation
from bot.automations.tables import automations
from bot.automations.triggers import Occurrence, Trigger, example_facts
from planner import HIDDEN, PRIVATE, Ask, Mistake, Refuse, Result, Text
from planner.language import Block
from planner.signals import asking_about
from planner.text import lines, listing, tr
from skills import Person
from skills.core.arguments.types import Who
from skills.core.events import TriggerKind
from skills.core.people.calendar import Calendar
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.leave.approvers import Approvers
from skills.leave.drafting import type_named

LONGEST_NAME = 60
_TIMES_SHOWN = 3
_MOST_NAMED = 8
_USUAL_NAMES = {
    "chat.send": "message",
    "chat.spreadsheet": "spreadsheet",
    "email.send": "email",
    "leave.request": "booking",
    "leave.decide": "decision",
    "leave.decide_all": "decisions",
}


class Made(Result):
    name: str
    text: Text = Field(exclude=True)
    example: Any = Field(None, exclude=True)

    def wording(self) -> Text:
        return self.text


async def schedule(
    when: ScheduleWords, at: Workplace, name: str | None = None, *, block: Annotated[Block, HIDDEN]
) -> Made:
    """Run the block later or repeatedly. What it shows goes to the user."""
    with asking_about("when"):
        read = read_schedule(when, at)
    automation = Automation(person_id=at.caller.id, name=name or "", plan=block.source, schedule=read)
    times = await plan_times(automation, at.caller, at, when)
    return Made(name=automation.name, text=await _save(automation, _name_by_function(block), [times], block, at))


async def on(
    event: TriggerKind,
    at: Workplace,
    people: Who | None = None,
    type: Annotated[str | None, PRIVATE] = None,
    name: str | None = None,
    *,
    block: Annotated[Block, HIDDEN],
) -> Made:
    """Run the block whenever this happens. Sickness is "leave.approved" with type="sick". It can say(event)."""
    if type and not event.startswith("leave."):
        raise Mistake(tr("Only leave has a type."))
    with asking_about("type"):
        type = type_named(at, type) if type else None
    if event == "leave.requested" and type and not any(kind.approval for kind in at.policies.file.kinds[type]):
        event = "leave.approved"  # Such leave is never a request.
    watching = block.arguments["people"] if people is not None else None
    trigger = Trigger(kind=event, people=watching, type=type, variable=block.variable)
    seen = await _within_sight(trigger, people, at)
    if trigger.is_private(at) and "chat.post" in block.functions:
        raise Refuse(tr("That is private, so I never post it in a channel. I can message you about it."))
    automation = Automation(person_id=at.caller.id, name=name or "", plan=block.source, trigger=trigger)
    notes = [] if seen is None else [tr("Today that covers {names}.", names=listing(map(str, seen), most=_MOST_NAMED))]
    text = await _save(automation, f"{type} leave" if type else event.replace(".", " "), notes, block, at)
    return Made(name=automation.name, text=text, example=await _example(trigger, seen or [], at))


async def plan_times(automation: Automation, owner: Person, at: Workplace, words: str) -> Text:
    """Sets when it is next due, and gives its next times in words."""
    calendar = await Calendar.load(at.db, [owner])
    times = automation.times_after(at.now, owner, calendar, _TIMES_SHOWN)
    if not times:
        question = tr("That time has passed: {schedule}. When should it run?", schedule=automation.when())
        raise Ask(question, about=words, parameter="when")
    automation.plan_next(at.now, owner, calendar)
    zone = str(automation.zone(owner, at.now))
    return tr("Next: {times} ({zone}).", times=listing(map(moment_in_words, times)), zone=zone)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        question = tr("Please give it a name of under {most} characters.", most=LONGEST_NAME)
        raise Ask(question, about=name, hint=f"the name has to be under {LONGEST_NAME} characters.")
    return name


async def _save(automation: Automation, usual_name: str, notes: Sequence[str], block: Block, at: Workplace) -> Text:
    """One of the caller's that has the name that they gave is replaced. Gives the effect."""
    if not at.caller.id:
        raise Refuse(tr("An automation needs an owner who is on the roster."))
    await at.roster.lock([at.caller])
    theirs = await store.where(at.db, automations.c.person_id == at.caller.id)
    current = {other.name.casefold(): other for other in theirs if not other.is_over}
    automation.name = checked_name(automation.name) or _unused(usual_name[: LONGEST_NAME - 3], current)
    replaced = current.pop(automation.name.casefold(), None)
    if len(current) >= MOST_FOR_A_PERSON:
        raise Refuse(tr("You have {most} automations, which is the limit. Stop one first.", most=MOST_FOR_A_PERSON))
    for other in theirs:
        if other.name.casefold() == automation.name.casefold():
            await store.delete(at.db, other.id)
    await store.add(at.db, [automation])
    at.audit(at.caller, tr("Set up an automation that uses {functions}", functions=listing(block.functions or ["say"])))
    at.undo = "" if replaced else f"automations.stop(name={automation.name!r})"
    said = [tr("Automation “{name}”: {when}.", name=automation.name, when=automation.when()), *notes]
    if replaced:
        said.append(tr("It replaces your automation of that name, which runs {when}.", when=replaced.when()))
    return Text.private(lines([*said, _terms(block)]), (), tr("(private)"))


def _terms(block: Block) -> Text:
    if block.needing_card:
        functions = listing(dict.fromkeys(block.needing_card))
        asks = tr("It will send you a card to confirm each time that it comes to {functions}.", functions=functions)
    else:
        asks = tr("It will run as you, without asking again.")
    if block.using_model:
        functions = listing(dict.fromkeys(block.using_model))
        return Text(asks, " ", tr("Each run calls the model for {functions}, charged to you.", functions=functions))
    return Text(asks, " ", tr("Its runs use no tokens."))


def _name_by_function(block: Block) -> str:
    telling = [name for name in block.functions if not name.startswith("people.")]
    name = next((name for name in telling if name not in _USUAL_NAMES), next(iter(telling), "reminder"))
    return _USUAL_NAMES.get(name) or name.rpartition(".")[2].replace("_", " ")


def _unused(name: str, taken: dict[str, Automation]) -> str:
    candidates = [name, *(f"{name} {number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


async def _within_sight(trigger: Trigger, people: Who | None, at: Workplace) -> list[Person] | None:
    """Those of whom the caller would hear today, or None for everyone."""
    if at.caller.is_hr or not trigger.is_private(at):
        return people
    asked = people if people is not None else [at.caller, *await at.roster.line(at.caller)]
    approvers = await Approvers.load(at, asked)
    seen = [person for person in asked if approvers.sees(person)]
    if not seen or (seen == [at.caller] and people != seen):
        raise Refuse(tr("That is only for the person, their approver and HR to know, so I can't tell you of it."))
    return seen


async def _example(trigger: Trigger, watched: Sequence[Person], at: Workplace) -> Any:
    person = next((other for other in watched if other.id != at.caller.id), at.caller)
    approvers = await Approvers.load(at, [person])
    next_monday = at.today + timedelta(7 - at.today.weekday())
    facts = example_facts(trigger, next_monday, ANNUAL)
    return Occurrence(trigger.kind, person, facts, approvers.readers(person)).value_for(trigger, at)
