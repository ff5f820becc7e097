"""A due run happens once, across kill -9 and two replicas."""

import asyncio

import pytest

from tests.support.automations import add_senders, audit
from tests.support.company import NOW
from tests.support.site import HR, Site, until


@pytest.mark.parametrize("replicas", [1, 2])
async def test_due_runs_happen_once_while_servers_are_killed(request, tmp_path, replicas):
    shared = [request.getfixturevalue(name) for name in ("postgres", "redis_url")] if replicas > 1 else []
    async with Site(tmp_path, 10, *shared) as site:
        marks = await add_senders(site, 6, NOW)
        starting = asyncio.create_task(site.start(replicas))
        for sent in (5, 30):
            await until(lambda sent=sent: len(site.mailbox.mails) >= sent)
            await starting
            await site.replicas[0].stop(kill=True)
            await site.replicas[0].start()
        await until(lambda: len(site.told(HR)) >= len(marks))
        await site.settled()
        assert audit(site, marks, HR) == []
