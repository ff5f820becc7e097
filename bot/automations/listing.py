"""Automations as their owners and admins see them, and finding one by its name."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import Field

from bot.automations import store
from bot.automations.schedule import moment_in_words
from bot.automations.store import MOST_FAILURES, Automation
from bot.automations.tables import automations
from planner import Ask, Option, Refuse, Result, Results, Text, as_table
from planner.language.syntax import dotted
from planner.text import ENGLISH, Cell, lines, listing, tr, worded
from skills import Person
from skills.core.people.names import fold
from skills.core.workplace import Workplace

_MOST_LISTED = 500
_MOST_IN_LINES = 8
_MOST_OFFERED = 12
_LONGEST_OUTLINE = 150
_THE_LATEST = ("it", "that", "this")
_NO_PART_OF_A_NAME = frozenset(["the", "my", "automation", "one", "every", "on", "digest", "summary"])


class Listed(Result):
    """Only its owner is shown its plan, and why it failed."""

    name: str
    owner: str
    when: Text
    paused: bool
    plan: str
    standing: Text = Field(exclude=True)
    last: Text = Field(exclude=True)
    is_own: bool = Field(exclude=True)

    def wording(self) -> Text:
        heading = Text("“", self.name, "”", "" if self.is_own else Text(" (", self.owner, ")"), ": ", self.when, ".")
        return lines(filter(None, [heading, _outline(self.plan), Text(self.standing, " ", self.last)]))

    def cells(self) -> Mapping[str, Cell]:
        return {
            tr("Name"): self.name,
            tr("Owner"): self.owner,
            tr("When"): self.when,
            tr("Status"): self.standing,
            tr("Last run"): self.last,
        }


def _outline(plan: str) -> str:
    """Its calls with their plain words, such as "who is out: next week → post: #general"."""
    steps = []
    for statement in ast.parse(plan).body:
        for call in reversed([node for node in ast.walk(statement) if isinstance(node, ast.Call)]):
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            words = [node.value for node in given if isinstance(node, ast.Constant) and isinstance(node.value, str)]
            skill, _, name = (dotted(call.func) or "").rpartition(".")
            title = skill if name == "send" else name.replace("_", " ") if skill not in ("", "people") else ""
            steps.append(": ".join(filter(None, [title, ", ".join(words)])))
    return textwrap.shorten(" → ".join(filter(None, steps)), _LONGEST_OUTLINE, placeholder="…")


async def list_automations(at: Workplace, owner: Person | None = None) -> list[Listed]:
    """The user's automations, with each one's last result. An admin gets everyone's, unless `owner` is given."""
    whose = _whose(at, owner)
    found = await store.where(at.db, whose, most=_MOST_LISTED + 1)
    owners = await at.roster.by_id(automation.person_id for automation in found)
    items = [listed(automation, owners.get(automation.person_id or 0), at) for automation in found[:_MOST_LISTED]]
    items.sort(key=lambda item: not item.is_own)
    text = as_table(items) if len(items) > _MOST_IN_LINES else lines(item.wording() for item in items)
    if "admin" not in at.roles:
        text = lines([tr("Your automations:"), text])
    caveat = None
    if len(found) > _MOST_LISTED:
        caveat = tr("Those are the first {most}. Ask for one person's to see the rest.", most=_MOST_LISTED)
    return Results(items, text if items else none_yet(), readers=[at.caller.key], caveat=caveat)


def none_yet() -> Text:
    return tr("There are no automations yet. To make one, write “every Friday at 4pm send me who's out next week”.")


def listed(automation: Automation, owner: Person | None, at: Workplace) -> Listed:
    is_own = automation.person_id == at.caller.id
    return Listed(
        name=automation.name,
        owner=owner.name if owner else tr("the settings"),
        when=automation.when(),
        paused=bool(automation.paused),
        plan=automation.plan if is_own else "",
        standing=_standing(automation, at),
        last=_last_run(automation, at, is_own),
        is_own=is_own,
    )


def _local(stamp: float, at: Workplace) -> Text:
    return moment_in_words(at.caller.local(datetime.fromtimestamp(stamp, UTC)))


def _standing(automation: Automation, at: Workplace) -> Text:
    match automation.paused:
        case "asked":
            return tr("Paused.")
        case "failures":
            return tr("Paused, as it failed {number} times in a row.", number=MOST_FAILURES)
        case "restored":
            return tr("Paused since a backup was restored.")
        case "left":
            return tr("Stopped, as its owner lost access.")
    if automation.due is not None:
        return tr("Next: {time}.", time=_local(automation.due, at))
    return tr("Finished.") if automation.is_over else tr("Active.")


def _last_run(automation: Automation, at: Workplace, is_own: bool) -> Text:
    if automation.last_at is None:
        return tr("It has not run yet.")
    time = _local(automation.last_at, at)
    match automation.last_outcome:
        case "done":
            return tr("Last run {time}: done.", time=time)
        case "answered":
            return tr("Last run {time}: result sent.", time=time)
        case "nothing":
            return tr("Last run {time}: nothing to do.", time=time)
        case "card":
            return tr("Last run {time}: sent a card to confirm.", time=time)
    failed = tr("Last run {time}: failed.", time=time)
    return Text(failed, " ", automation.last_problem) if is_own and automation.last_problem else failed


def _whose(at: Workplace, owner: Person | None) -> sa.ColumnElement[bool]:
    if "admin" not in at.roles and owner and owner.id != at.caller.id:
        raise Refuse(tr("Only an admin can see or stop someone else's automations."))
    if "admin" in at.roles and not owner:
        return sa.true()
    return automations.c.person_id == (owner or at.caller).id


async def find(name: str, at: Workplace, owner: Person | None) -> Automation:
    """By its name, or by words of its name or schedule. With no `owner`, an admin's own come before everyone's."""
    theirs = await store.where(at.db, _whose(at, owner or at.caller))
    found = matching(name, theirs, exactly=True)
    if not found and not owner and "admin" in at.roles:
        found = await store.where(at.db, automations.c.name == name, most=_MOST_OFFERED)
    found = found or matching(name, theirs)
    if len(found) == 1:
        return found[0]
    if len({automation.person_id for automation in found}) > 1:
        owners = await at.roster.by_id(automation.person_id for automation in found)
        options = [Option(person.name, person.email) for person in owners.values()]
        raise Ask(tr("Several people have one of that name. Whose?"), parameter="owner", options=options)
    if not theirs:
        raise Refuse(tr("There is no automation called “{name}”.", name=name[:100]))
    names = [automation.name for automation in found or theirs]
    question = tr("Which automation do you mean: {names}?", names=listing((f"“{name}”" for name in names), "or"))
    raise Ask(question, about=name, parameter="name", options=[Option(name, name) for name in names])


def matching(name: str, candidates: Sequence[Automation], exactly: bool = False) -> list[Automation]:
    wanted = " ".join(name.casefold().split())
    if exactly:
        return [automation for automation in candidates if automation.name.casefold() == wanted]
    words = set(fold(name)) - _NO_PART_OF_A_NAME
    if wanted in _THE_LATEST:
        return sorted(candidates, key=lambda automation: automation.since)[-1:]
    return [automation for automation in candidates if words <= _words_of(automation)]


def _words_of(automation: Automation) -> set[str]:
    when = worded(automation.when(), ENGLISH)
    how_often = ["daily"] if re.match(r"every (?:week|working )?day", when) else ["weekly"] if "every" in when else []
    return {*fold(f"{automation.name} {when} {_outline(automation.plan)}"), *how_often}
