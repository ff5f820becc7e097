"""Runs from message to receipt while servers get `kill -9`: on SQLite, or with `--postgres` on two replicas.

python -m benchmarks.crashes [--postgres postgresql://user@127.0.0.1/postgres]
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections import Counter
from copy import copy

from benchmarks.sites import temporary_site
from tests.support.alongside import Alongside
from tests.support.crashes import WATCHED, Crashes
from tests.support.teams import Teams

IN_TEAMS = 3


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL", help="a server on which a database may be made and dropped")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--at-once", type=int, default=10, help="runs under way at any moment")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


async def main():
    options = parse_options()

    def stays_dead(kill_number):
        """With two replicas, every tenth kill leaves the other one to finish the work."""
        return bool(options.postgres) and kill_number % 10 == 2

    async with temporary_site(options.at_once + IN_TEAMS, options.postgres) as site:
        in_slack = copy(site)
        in_slack.pairs = site.pairs[IN_TEAMS:]
        in_teams = copy(site)
        in_teams.pairs = site.pairs[:IN_TEAMS]
        teams = await site.stack.enter_async_context(Teams([pair.employee for pair in in_teams.pairs]))
        site.model.delay = 0.3
        site.variables |= teams.variables
        await site.start(2 if options.postgres else 1, WATCHED)
        started = time.monotonic()
        crashes = Crashes(in_slack, 0, options.seed, kills=options.kills, deaths=stays_dead)
        alongside = Alongside(in_teams, teams)
        going_on = asyncio.create_task(alongside.run())
        await crashes.run(before_settling=lambda: alongside.stop(going_on))
        faults, emails = await crashes.audit()
        other_faults, shown_twice = await alongside.audit()
        faults += other_faults
    kills = crashes.kills
    restarts = [kill for kill in kills if not kill.stays_dead]
    deaths = [kill for kill in kills if kill.stays_dead]
    aims = Counter(kill.aim for kill in kills)
    under_way = sum((kill.caught for kill in kills), Counter())
    rows = {
        "Set-up": "two replicas, PostgreSQL and Redis" if options.postgres else "SQLite",
        "Runs ended in Slack": f"{crashes.ended} of {len(crashes.jobs)}, in {time.monotonic() - started:.0f} s",
        "Requests from Teams, approved in Slack": f"{len(alongside.jobs)}, with {shown_twice} approvals shown twice",
        "Automations that fell due": len(alongside.marks),
        "Kills": f"{len(kills)}: {describe_counts(aims)}",
        "Under way at a kill, over all kills": describe_counts(under_way),
        "From a restart until the work in hand is finished": describe_recovery(restarts),
        "From a death until another replica has finished it": describe_recovery(deaths),
        "Emails, by what the receipt says": describe_counts(emails),
        "Faults": len(faults),
    }
    print("| | |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")
    for fault in faults:
        print(fault)
    return 1 if faults else 0


def describe_counts(counts):
    return "; ".join(f"{name} {count}" for name, count in counts.items())


def describe_recovery(kills):
    seconds = [kill.seconds for kill in kills if kill.seconds is not None]
    if not seconds:
        return "-"
    return f"median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s ({len(seconds)} times)"


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
