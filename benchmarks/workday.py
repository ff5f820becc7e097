"""Puts managers' and HR's requests to the demo's company, and writes down what came of each for a reader to judge.

    python -m benchmarks.workday MESSAGES.jsonl --answers FOLDER > outcomes.jsonl
    python -m benchmarks.workday MESSAGES.jsonl > outcomes.jsonl

A message has `id`, `from`, `text` and `wanted`. Each gets a fresh company on 10 March 2027, with the demo's policies
and handbook, and every card is confirmed. The phrasebook goes first, as in use. `--answers` records the prompts and
replays answers, as `benchmarks.office` does. Without it there is no model.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.recording import RecordedModel, forget_prompts
from bot.demo import example
from bot.demo.mailbox import Mailbox
from planner.models import tokens
from tests.support.company import Office

SETTINGS = {"embeddings": "local", "policy_file": example.POLICY, "handbook": example.HANDBOOK}


async def outcome_of(message, answers):
    """None if the message waits for an answer."""
    with TemporaryDirectory() as folder:
        async with Mailbox() as mailbox, Office.opened(Path(folder), mailbox, **SETTINGS) as office:
            model = RecordedModel(answers, "deskhand", tokens.count) if answers else None
            office.app.planner.model = model
            record = await office.ask(message["from"], message["text"])
    if model and model.waiting:
        return None
    run = record.run
    return message | {
        "outcome": record.outcome,
        "reply": record.reply,
        "spreadsheet": '"style":"file"' in run.model_dump_json(include={"answer"}),
        "plan": run.plan,
        "calls": run.usage.model_calls,
        "tokens": run.usage.prompt_tokens + run.usage.completion_tokens,
    }


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("messages", type=Path)
    parser.add_argument("--answers", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.answers:
        forget_prompts(options.answers, "deskhand")
    waiting = 0
    for line in options.messages.read_text(encoding="utf-8").splitlines():
        outcome = await outcome_of(json.loads(line), options.answers)
        if outcome:
            print(json.dumps(outcome, ensure_ascii=False), flush=True)
        else:
            waiting += 1
    print(f"{waiting} prompts wait for an answer.", file=sys.stderr)


if __name__ == "__main__":
    asyncio.run(main())
