"""Many people take jobs from message to receipt while servers are killed, and then everything is accounted for."""

import asyncio
import random
import re
import signal
import time
from collections import Counter
from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.runs.tables import journal, outbox, runs
from tests.support.site import PATIENCE, until

WATCHED = ("slack", "smtp", "model")
# A pattern in the traffic to or from the server that sets a kill off, and the longest that it may then wait.
AIMS = {
    "mail sent": (rb"\r\n\.\r\n", 0),
    "posted": (rb'"ok": true, "channel": "\w+", "ts"', 0),  # Slack's answer to a post or an edit
    "applying": (b'"block_actions"', 0.5),
    "planning": (b"/chat/completions", 0.1),
    "mail begun": (b"RCPT TO", 0),
    "about to post": (b"/chat.postMessage", 0.005),
    "any moment": (b"", 2),
}
_NOT_STORED = "I can't reach my database"
_EMAIL = {"✓": "done", "?": "unknown", "✗": "failed"}


@dataclass
class Kill:
    aim: str
    stays_dead: bool
    caught: Counter = field(default_factory=Counter)
    """What was under way."""
    seconds: float | None = None
    """Until the last of the work in hand was finished: from the restart, or from the kill if it stays dead."""


class Crashes:
    """`count` jobs, with kills for as long as they last; or that many `kills`, with more jobs if those need them.

    `deaths` says which kills, counted from 0, are not followed by a restart until the work has been adopted.
    """

    def __init__(self, site, count, seed, aims=tuple(AIMS), kills=None, deaths=lambda kill: False):
        self.site, self.count, self.seed, self.random = site, count, seed, random.Random(seed)
        self.aims, self.wanted, self.deaths = aims, kills, deaths
        self.kills, self.jobs, self.ended, self.presses, self.stuck = [], [], 0, Counter(), []

    async def run(self, before_settling=None):
        async with asyncio.TaskGroup() as group:
            people = [group.create_task(self._live(first)) for first in range(len(self.site.pairs))]
            await self._kill_all(asyncio.gather(*people))
        if before_settling:
            await before_settling()
        await self.site.settled()
        return self

    async def _live(self, first):
        site, pair = self.site, self.site.pairs[first]
        for number in range(first, 150 * len(site.pairs), len(site.pairs)):
            if number >= self.count and len(self.kills) >= (self.wanted or 0):
                return
            self.jobs.append(job := site.job(number, random.Random(f"{self.seed}:{number}").random() < 0.5))
            try:
                card = await site.card(job)
                await site.confirm(job, card)
                if not job.by_manager:
                    notice = await site.slack.seen(pair.manager.id, "asks for", card, PATIENCE)
                    presses = await site.press(pair.manager, notice, "Approve")
                    self.presses[pair.manager.id] += presses - 1
                    await site.slack.seen(pair.employee.id, "approved your", notice, PATIENCE)
            except TimeoutError as error:
                self.stuck.append(f"{job.mark} never ended: {error}")
                return
            self.ended += 1

    async def _kill_all(self, people):
        for number in range(self.wanted or 1000):
            victim, aim = self.random.choice(self.site.replicas), self.aims[number % len(self.aims)]
            sign, wait = AIMS[aim]
            fired = _aim(victim, sign, self.random.uniform(0, wait))
            await asyncio.wait([fired, people], return_when=asyncio.FIRST_COMPLETED)
            if fired.cancel():
                return
            killed = time.monotonic()
            await victim.stop(kill=True)
            self.kills.append(kill := Kill(aim, self.deaths(number)))
            held = await self._under_way(victim, kill)
            if not kill.stays_dead:
                killed = time.monotonic()
                await victim.start()
            await until(lambda held=held: self._finished(held))
            kill.seconds = time.monotonic() - killed if held else None
            if kill.stays_dead:
                await victim.start()

    async def _under_way(self, victim, kill):
        """Count what the database shows the dead server to have had in hand, and give its jobs' ids."""
        site, table, id = self.site, self.site.workflows.c, (victim.data / "replica-0.id").read_text()
        held = await site.unfinished(table.status == "PENDING", table.executor_id == id)
        applying = sa.select(runs.c.id).where(runs.c.state == "applying", runs.c.claimed_by.in_(held))
        found = {
            "planning": sa.select(table.name).where(table.workflow_uuid.in_(held), table.queue_name == "messages"),
            "applying": applying,
            "sending mail": sa.select(journal).where(journal.c.status == "sending", journal.c.run_id.in_(applying)),
            "posting": sa.select(outbox.c.id).where(outbox.c.claimed_by == id),
        }
        kill.caught["runs begun and not ended"] = len(self.jobs) - self.ended
        kill.caught.update({name: len(await site.db.all(query)) for name, query in found.items()})
        return held

    async def _finished(self, held):
        return not await self.site.unfinished(self.site.workflows.c.workflow_uuid.in_(held))

    async def audit(self):
        """Every fault in what people saw and got, and how the emails went."""
        site, faults, emails = self.site, [*self.stuck, *self.site.slack.pings], Counter()
        faults += [violation for violation in site.slack.violations if not violation.startswith("late ack")]
        addresses = {pair.employee.email for pair in site.pairs}
        booked = Counter(one for one in await site.leave() if one[0] in addresses)
        mails = Counter(site.mails())
        wanted = Counter((job.pair.employee.email, job.day, "approved") for job in self.jobs)
        faults += [f"booking missing: {one}" for one in wanted - booked]
        faults += [f"booking too many: {one}" for one in booked - wanted]
        said = {user.id: [message.plain for message in site.told(user)] for pair in site.pairs for user in pair}
        for job in self.jobs:
            receipts = [text for text in said[job.asker.id] if job.mark in text]
            marks = [line[0] for text in receipts for line in text.splitlines() if "Email to" in line]
            outcome, sent = _EMAIL.get("".join(marks)), mails[job.mark]
            emails[f"{outcome}, {'arrived' if sent else 'did not arrive'}"] += 1
            if len(receipts) != 1 or f"✓ {job.pair.employee.name}: annual leave" not in receipts[0]:
                faults.append(f"{job.mark} was answered with {receipts}")
            elif sent not in {"done": (1,), "unknown": (0, 1), "failed": (0,)}.get(outcome, ()):
                faults.append(f"{job.mark} was emailed {sent} times, and its receipt is {receipts[0]!r}")
            elif receipts[0].startswith("*Done.*") != (outcome == "done"):
                faults.append(f"{job.mark} has an untrue heading: {receipts[0]!r}")
        for pair in site.pairs:
            faults += self._notices(pair, said)
        unknown = await site.db.all(sa.select(journal).where(journal.c.status.in_(["sending", "unknown"])))
        if len(unknown) != (told := sum(n for outcome, n in emails.items() if outcome.startswith("unknown"))):
            faults.append(f"{len(unknown)} outcomes are unknown, and people were told of {told}")
        return faults, emails

    def _notices(self, pair, said):
        """Besides receipts, each person has one message for each thing that happened, and no other."""
        jobs = [job for job in self.jobs if job.pair == pair]
        asked = sum(not job.by_manager for job in jobs)
        expected = {
            pair.employee.id: {"job-": asked, "approved your": asked, "booked you": len(jobs) - asked},
            pair.manager.id: {"job-": len(jobs) - asked, "Approved by": asked, "*Done.*": asked},
        }
        for user, wanted in expected.items():
            kinds = Counter(
                next((kind for kind in wanted if kind in text), text) for text in said[user] if _NOT_STORED not in text
            )
            # A press that Slack showed as failed may have been stored, and then the next one is answered too.
            repeats = [kind for kind in kinds.elements() if "is already approved" in kind]
            if kinds - Counter(repeats) != +Counter(wanted) or len(repeats) > self.presses[user]:
                yield f"{user} got {dict(kinds)}, not {wanted}"


def _aim(victim, sign, wait):
    """A future that is set once the victim has been killed. Cancelling it calls the kill off."""
    loop = asyncio.get_running_loop()
    fired = loop.create_future()

    def kill():
        if not fired.done():
            victim.signal(signal.SIGKILL)
            fired.set_result(None)

    def watch(data):
        if re.search(sign, data) and not fired.done():
            for proxy in victim.proxies.values():
                proxy.watch = lambda data: None
            loop.call_later(wait, kill) if wait else kill()

    for proxy in victim.proxies.values():
        proxy.watch = watch
    return fired
