"""Monday morning: many people ask for leave in one minute, and the stand-in holds the bot to Slack's rate limits.

python -m benchmarks.rush [--people 600] [--model-seconds 0]

Each confirms their card, a quarter of them by typing "yes". With --model-seconds, a model plans every message.
"""

import argparse
import asyncio
import sys
import time

from benchmarks.load import describe_times
from benchmarks.sites import temporary_site
from bot.demo.standin.tiers import Tiers
from tests.support.site import PATIENCE

WITHIN = 5


async def book(site, number, by_model, replies, receipts):
    job = site.job(number)
    slack = site.slack
    started = time.monotonic()
    said = await slack.say(job.asker.id, job.goal if by_model else f"book {job.day} off")
    card = await slack.seen(job.asker.id, "Here is what I'll do", said, PATIENCE)
    replies.append(time.monotonic() - started)
    await asyncio.sleep(2)
    started = time.monotonic()
    await (slack.say(job.asker.id, "yes") if number % 4 == 0 else site.press(job.asker, card, "Confirm"))
    await slack.seen(job.asker.id, "✓", said, PATIENCE)
    receipts.append(time.monotonic() - started)


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=600)
    parser.add_argument("--model-seconds", type=float, default=0)
    options = parser.parse_args()
    by_model = bool(options.model_seconds)
    replies = []
    receipts = []
    async with temporary_site(options.people, None) as site:
        site.model.delay = options.model_seconds
        site.slack.tiers = Tiers()
        await site.start(planner__phrasebook=not by_model)
        started = time.monotonic()
        async with asyncio.TaskGroup() as group:
            for number in range(options.people):
                await asyncio.sleep(started + 60 * number / options.people - time.monotonic())
                group.create_task(book(site, number, by_model, replies, receipts))
        booked = len(await site.leave())
        refusals = dict(site.slack.tiers.refusals)
    print("| Booked | Reply, ms: median / p99 / longest | Receipt | Calls that Slack refused |\n|---|---|---|---|")
    print(f"| {booked} | {describe_times(replies)} | {describe_times(receipts)} | {refusals} |")
    return int(booked != options.people or max(replies + receipts) > WITHIN)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
