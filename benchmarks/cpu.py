"""The server's CPU time for a message, with one person writing after another. For Linux.

python -m benchmarks.cpu [--messages 150]

A third ask for a balance, a third who is out, and a third for leave. The model takes 0.4 s, so a status is shown.
"""

import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.site import Site

AT_ONCE = 4


def message(job, by_model):
    phrased, planned = [
        ("how many days do I have left?", "Unless it is secret, say where I stand. plan: leave.balance()"),
        ("who's out next week?", 'Unless it is secret, name the absent. plan: leave.who_is_out(when="next week")'),
        (f"book {job.day} off", f'Unless it is a problem, I stay away. plan: leave.request(["me"], "{job.day}")'),
    ][job.number % 3]
    return planned if by_model else phrased


async def write(site, numbers, by_model):
    for number in numbers:
        job = site.job(number)
        reply = await site.ask(job.asker, message(job, by_model))
        assert ("1 model call" if by_model else "0 model calls") in reply.plain, reply.plain


async def milliseconds_each(site, server, numbers, by_model):
    before = server.cpu()
    remaining = iter(numbers)
    await asyncio.gather(*(write(site, remaining, by_model) for _ in range(AT_ONCE if by_model else 1)))
    await site.settled()
    return 1000 * (server.cpu() - before) / len(numbers)


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=150)
    count = parser.parse_args().messages
    with TemporaryDirectory() as folder:
        async with Site(Path(folder), 60) as site:
            site.model.delay = 0.4
            (server,) = await site.start(planner__phrasebook=True, embeddings="local", budget__messages_per_minute=99)
            await milliseconds_each(site, server, range(12), by_model=True)
            await milliseconds_each(site, server, range(60), by_model=False)
            for name, by_model in (("By phrasebook", False), ("By model", True)):
                each = await milliseconds_each(site, server, range(60, 60 + count), by_model)
                print(f"{name}: {each:.1f} ms")


if __name__ == "__main__":
    asyncio.run(main())
