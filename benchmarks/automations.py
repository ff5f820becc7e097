"""Many automations, of which a tenth fall due in the same minute, while people go on writing. For Linux.

python -m benchmarks.automations [--postgres URL [--replicas 2]]

Three in ten wait for an event, and some of the messages are requests for leave, which those have to be matched with.
"""

import argparse
import asyncio
import itertools
import sys
import time
from datetime import timedelta

from benchmarks.load import describe_times, percentile
from benchmarks.sites import temporary_site
from bot.automations import store
from tests.support.automations import daily, ids_by_address, watching_the_team
from tests.support.company import NOW
from tests.support.site import PATIENCE, until

PLANS = ('leave.who_is_out(when="next week")', "leave.balance()", 'leave.bookings(when="this month")')
KINDS = ("leave.requested", "leave.approved", "leave.cancelled")
WARM_UP = timedelta(seconds=15)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", metavar="URL", help="a server on which a database may be made and dropped")
    parser.add_argument("--replicas", type=int, default=1)
    parser.add_argument("--due", type=int, default=1000, help="there are ten times as many in all")
    parser.add_argument("--rate", type=float, default=5, help="messages a second")
    return parser.parse_args()


async def add_automations(site):
    ids = await ids_by_address(site)
    added = []
    for number, pair in enumerate(site.pairs):
        manager = ids[pair.manager.email]
        added.append(daily(manager, "due now", PLANS[number % len(PLANS)], NOW + WARM_UP))
        added += [daily(manager, f"later {hour}", PLANS[0], NOW + timedelta(hours=hour)) for hour in range(1, 7)]
        added += [watching_the_team(manager, kind, kind) for kind in KINDS]
    await store.add(site.db, added)
    return len(added)


async def converse(site, number, seconds):
    job = site.job(number)
    is_booking = number % 5 == 0
    started = time.monotonic()
    said = await site.slack.say(job.asker.id, f"book {job.day} off" if is_booking else "my balance")
    reply = await site.slack.seen(job.asker.id, "model call", said, PATIENCE)
    seconds.append(time.monotonic() - started)
    if is_booking:
        await site.confirm(job, reply)


def results(site):
    return [sum("“due now”" in message.plain for message in site.told(pair.manager)) for pair in site.pairs]


async def main():
    options = parse_options()
    seconds = []
    async with temporary_site(options.due, options.postgres) as site:
        count = await add_automations(site)
        await site.start(options.replicas, planner__phrasebook="true")
        await converse(site, 0, [])
        await until(lambda: any(results(site)))
        started = time.monotonic()
        cpu_before = sum(replica.cpu() for replica in site.replicas)
        async with asyncio.TaskGroup() as group:
            for number in itertools.count(1):
                group.create_task(converse(site, number, seconds))
                await asyncio.sleep(1 / options.rate)
                if (number % 5 == 0 and all(results(site))) or time.monotonic() - started > 5 * PATIENCE:
                    break
            took = time.monotonic() - started
        await site.settled()
        cpu = sum(replica.cpu() for replica in site.replicas) - cpu_before
        once = results(site).count(1)
    print("| Automations | Due | Ran once | All done in | Server CPU | Messages | Reply, ms: median / p99 / longest |")
    print("|---" * 7 + "|")
    cells = [count, options.due, once, f"{took:.0f} s", f"{cpu:.0f} s", len(seconds), describe_times(seconds)]
    print(f"| {' | '.join(map(str, cells))} |")
    return int(once != options.due or percentile(seconds, 100) > 1)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
