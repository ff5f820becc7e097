"""Scores first messages with no model: planned at once, one button away, or read as something else.

    python -m benchmarks.conversation MESSAGES.tsv [--embeddings none] [--verbose]

A line has the sender's name, the key of an intent in `skills/intents` or "none", and the message. A plan is judged by
its function and by the arguments that its intent implies. `--verbose` prints each plan, so that its dates and names
can be read too.
"""

import argparse
import asyncio
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.demo import example
from bot.demo.mailbox import Mailbox
from skills.intents import INTENTS
from tests.support.company import Office

LOOK_UPS = {"people.team", "people.me", "people.everyone", "people.manager", "people.hr_manager", "people.reports"}
AS_GOOD = {"team": {"people.reports"}, "calendar": {"leave.who_is_out"}, "who_is_out": {"leave.calendar"}}
"""Other functions that answer the same question."""


def is_right(key, plan):
    if key == "none":
        return False
    function, _, arguments = INTENTS[key]
    called = re.findall(r"\b([a-z]+\.[a-z_]+)\(", plan)
    main = {called[0], *(name for name in called if name not in LOOK_UPS)}
    implied = all(re.search(rf"{name}=['\"]?{value}", plan) for name, value in arguments.items())
    is_other_type = key == "book" and re.search(r"type=['\"](sick|wfh)", plan)
    return main <= {function, *AS_GOOD.get(key, ())} and implied and not is_other_type


def verdict(key, run):
    plan = run.plan or (run.asking and run.asking.filled("?"))
    if plan:
        return "planned" if is_right(key, plan) else "misread"
    if key == "none":
        return "left alone"
    return "a button away" if any(is_right(key, one.plan) for one in run.suggestions) else "missed"


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("messages", type=Path)
    parser.add_argument("--embeddings", default="local")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    counts = Counter()
    settings = {"embeddings": options.embeddings, "policy_file": example.POLICY}
    with TemporaryDirectory() as folder:
        async with Mailbox() as mailbox, Office.opened(Path(folder), mailbox, **settings) as office:
            for line in options.messages.read_text(encoding="utf-8").splitlines():
                name, key, text = line.split("\t")
                await office.app.conversations.redis.flushall()
                run = (await office.ask(name, text, yes=False)).run
                result = verdict(key, run)
                counts[result] += 1
                if options.verbose or result in ("misread", "missed"):
                    offered = [one.function for one in run.suggestions]
                    print(f"{result} | {key} | {text} | {run.plan or ''} {offered or ''}")
    print(dict(counts))


if __name__ == "__main__":
    asyncio.run(main())
