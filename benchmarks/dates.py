"""Score the date grammar on JSON Lines with text, reference, start and end: python benchmarks/dates.py FILE"""

import argparse
import json
from collections import Counter
from datetime import date
from pathlib import Path
from statistics import median
from time import perf_counter

from skills.dates import Reference, Span, Unclear, find, read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    cases = [json.loads(line) for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines()]
    counts: Counter[str] = Counter()
    reads, finds = [], []
    for case in cases:
        reference = Reference(date.fromisoformat(case["reference"]), month_first=True)
        expected = Span(date.fromisoformat(case["start"]), date.fromisoformat(case["end"]))
        started = perf_counter()
        try:
            period = read(case["text"], reference)
            outcome, answer = "right" if period.spans == (expected,) else "wrong", str(period)
        except Unclear as question:
            outcome, answer = "asked", str(question)
        reads.append(perf_counter() - started)
        started = perf_counter()
        find(case.get("sentence", case["text"]))
        finds.append(perf_counter() - started)
        counts[outcome] += 1
        if outcome != "right":
            print(f"{outcome}: {case['text']!r} on {reference.today} is {expected.start} to {expected.end}: {answer}")
    print(
        " / ".join(f"{name} {counts[name]} ({counts[name] / len(cases):.0%})" for name in ("right", "asked", "wrong"))
    )
    print(f"median read {median(reads) * 1000:.2f} ms, median find {median(finds) * 1000:.2f} ms")


if __name__ == "__main__":
    main()
