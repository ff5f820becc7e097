"""Real servers side by side, and stopping them."""

import asyncio
import re
import signal
from collections import Counter

import pytest
import sqlalchemy as sa

from bot.runs.tables import outbox, replicas
from tests.support.site import HURRIED, PATIENCE, Site, plan_for, until

EVERY_SECOND = """
import logging
from bot import server
from bot.jobs.dispatch import Dispatcher
from bot.jobs.queues import Schedule
from planner import Hooks

hooks, usual = Hooks(), Dispatcher.handle
server.SCHEDULES = {"tick": Schedule("* * * * * *", "UTC", {"kind": "tick"})}

async def handle(self, id, job):
    return logging.warning("tick") if job["kind"] == "tick" else await usual(self, id, job)

Dispatcher.handle = handle
"""


def hold(site):
    """Make the model sit on its next request. Gives two events: that it has been asked, and that it may answer."""
    asked, release = asyncio.Event(), asyncio.Event()

    async def reply(request):
        asked.set()
        await asyncio.wait_for(release.wait(), PATIENCE)
        return plan_for(request)

    site.model.replies.append(reply)
    return asked, release


async def holder(site):
    """The replica that has a message in hand, and the other."""
    table = site.workflows.c
    id = await site.db.scalar(sa.select(table.executor_id).where(table.status == "PENDING", table.name == "work"))
    return sorted(site.replicas, key=lambda replica: (replica.data / "replica-0.id").read_text() != id)


async def test_schedules_fire_once_and_a_stopping_replica_hands_over(tmp_path, postgres, redis_url):
    (tmp_path / "ticks.py").write_text(EVERY_SECOND)
    async with Site(tmp_path, 6, postgres, redis_url) as site:
        await site.start(2, modules="ticks")

        def ticks():
            log = "".join(line for replica in site.replicas for line in replica.log)
            return Counter(re.findall(r'"event": "tick", "run": "([^"]+)"', log))

        await until(lambda: len(ticks()) >= 5)
        assert set(ticks().values()) == {1}

        job, others, (asked, release) = site.job(0), [site.job(number) for number in range(1, 6)], hold(site)
        card = asyncio.create_task(site.card(job))
        await until(asked.is_set)
        leaving, staying = await holder(site)
        leaving.signal(signal.SIGTERM)
        await until(lambda: any('"stopping"' in line for line in leaving.log))
        await asyncio.gather(*map(site.card, others))
        release.set()
        assert await leaving.stop(signalled=True) == 0
        assert "Done." in await site.confirm(job, await card)
        await site.settled()
        outcomes = [re.findall(r'"outcome": "(\w+)"', "".join(replica.log)) for replica in (leaving, staying)]
        assert "done" in outcomes[1]
        assert sum(one.count("awaiting_confirmation") for one in outcomes) == len(site.model.requests) == 6
        assert site.mails() == [job.mark]


async def test_a_frozen_replica_is_taken_for_dead_and_undoes_nothing_when_it_wakes(tmp_path, postgres, redis_url):
    async with Site(tmp_path, 1, postgres, redis_url) as site:
        await site.start(2, planner__command_timeout_seconds=PATIENCE, modules=HURRIED)
        job, (asked, release) = site.job(0), hold(site)
        card = asyncio.create_task(site.card(job))
        await until(asked.is_set)
        await until(lambda: site.db.first(sa.select(outbox).where(outbox.c.due.is_(None))))  # its status is posted
        frozen, _ = await holder(site)
        frozen.signal(signal.SIGSTOP)
        # Even with no trace of it in the list of replicas, as after a restore.
        await site.db.run(replicas.delete())
        assert "Done." in await site.confirm(job, await card)
        frozen.signal(signal.SIGCONT)
        release.set()
        assert await frozen.stop() == 0
        await site.settled()
        assert [message.plain[:7] for message in site.told(job.asker)] == ["*Done.*"]
        assert site.mails() == [job.mark]


async def test_a_second_server_with_embedded_redis_is_refused_and_sigterm_finishes_the_work_in_hand(tmp_path):
    async with Site(tmp_path) as site:
        (server,) = await site.start()
        with pytest.raises(RuntimeError, match="DESKHAND_REDIS_URL: another Deskhand server"):
            await (await site.replica()).start()
        job, (asked, release) = site.job(0), hold(site)
        card = asyncio.create_task(site.card(job))
        await until(asked.is_set)
        server.signal(signal.SIGTERM)
        await until(lambda: any('"stopping"' in line for line in server.log))
        release.set()
        assert await server.stop(signalled=True) == 0
        assert (await card).buttons == ["Confirm", "Cancel"]
        assert not await site.unfinished(site.workflows.c.name == "work")


async def test_work_that_outlasts_the_grace_is_resumed(open_live, model, monkeypatch):
    monkeypatch.setattr("bot.server.GRACE", 1)
    live, never = await open_live(), asyncio.Event()
    model.replies += [lambda request: never.wait(), "leave.balance()"]
    asking = asyncio.create_task(live.slack.seen("U0EXAMPLE01", "model call", timeout=PATIENCE))
    await live.slack.say("U0EXAMPLE01", "my leave balance")
    await until(lambda: model.requests)
    await live.restart()
    assert "Nothing was changed" not in (await asking).plain
    assert len(model.requests) == 2
    never.set()
