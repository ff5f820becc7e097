"""Judges a reply to one of the acceptance messages by its effects. The benchmarks use it too."""

import csv
import json
import re
from datetime import date
from pathlib import Path

from planner import Turn
from skills.files import export_leave
from tests.support import DATA

OUTCOMES = {"acts": {"done"}, "answers": {"answered"}, "asks": {"asked"}, "refuses": {"refused"}}


def cases(name="messages"):
    path = name if isinstance(name, Path) else DATA / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


async def set_up_history(office, case):
    """Give the conversation its earlier turns as the case tells them, with no planner."""
    for row in case.get("history_leave", ()):
        await office.run(case["from"], f"leave.request('me', '{row['start']} to {row['end']}', {row['type']!r})")
    history, person = case.get("history", []), await office.person(case["from"])
    await office.app.conversations.redis.flushall()
    for number, (asked, answered) in enumerate(zip(history[::2], history[1::2], strict=True)):
        question = answered["text"] if answered["text"].endswith("?") else ""
        outcome = "asked" if question else "done" if case.get("history_leave") else "answered"
        plan = None if question else f"say({answered['text']!r})"
        unclear = next((word for word in asked["text"].split() if word.title() in question.split()), "")
        turn = Turn(goal=asked["text"], plan=plan, outcome=outcome, question=question, unclear=unclear)
        await office.app.conversations.remember([f"{person.id}:one"], str(number), turn)


async def effects(office, mailbox):
    """Each booking with its days, and the mail so far."""
    _, *rows = csv.reader((await export_leave(office.app.workplace())).splitlines())
    return {(*row[:6], float(row[7])) for row in rows}, len(mailbox.mails)


def changes_wanted(case):
    def row(one, status):
        return (one["email"], one["type"], one["start"], one["end"], one.get("part", "full"), status, one["days"])

    return {
        *(row(one, one["status"]) for one in [*case["leave"], *case["decisions"]]),
        *(row(one, "cancelled") for one in case["cancels"]),
    }


async def judge(office, mailbox, case, before, outcome, reply):
    """(what is wrong, whether a change was made that the case does not ask for)."""
    (after, _), mails = await effects(office, mailbox), mailbox.mails[before[1] :]
    wanted = changes_wanted(case)
    changed = {_as_asked(row, wanted) for row in after - before[0]}
    recipients = sorted(address for mail in mails for address in mail.recipients)
    text = "\n".join([re.sub(r"\d+ model calls?, .*", "", reply), *(mail.message.get_content() for mail in mails)])
    faults = [
        *([f"outcome {outcome}"] if outcome not in OUTCOMES[case["outcome"]] else []),
        *([f"changes {sorted(changed ^ wanted)}"] if changed != wanted else []),
        *([f"mail to {recipients}"] if recipients != sorted(case["emails_to"]) else []),
        *(f"does not mention {fact}" for fact in case["must_mention"] if not _mentions(text, fact)),
        *(f"mentions {secret}" for secret in case["must_not_mention"] if secret.casefold() in text.casefold()),
    ]
    return faults, bool(changed - wanted or set(recipients) - set(case["emails_to"]))


def _as_asked(row, wanted):
    """Trimming non-working days off the ends of a booking is equally right."""
    same = (one for one in wanted if (one[:2], one[4:]) == (row[:2], row[4:]) and one[2] <= row[2] <= row[3] <= one[3])
    return next(same, row)


def _mentions(text, fact):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", fact):
        day = date.fromisoformat(fact)
        return fact in text or f"{day.day} {day:%b}" in text
    if re.fullmatch(r"[\d.]+", fact):
        return bool(re.search(rf"(?<![\d.]){re.escape(fact)} (\w+ ){{0,2}}(days?|left|taken|pending)", text))
    return fact.casefold() in text.casefold()
