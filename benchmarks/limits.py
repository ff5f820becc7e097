"""Files just over each of the imports' limits, through the real command, in an address space of 500 MB.

python -m benchmarks.limits              each must be refused by name within 5 seconds
python -m benchmarks.limits --at-limits  files at the row limits must import; these run without the cap
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.skills.files.workbooks import raw_book, text_row

CAP = 500_000_000
SECONDS = 5
HEADER = text_row("name", "email")
PEOPLE = 20_000
BOOKINGS = 500_000
MEASURED = """
import atexit, os, re, runpy

def note_peak():
    with open("/proc/self/status") as status, open("peak", "w") as peak:
        peak.write(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1])

atexit.register(note_peak)
runpy.run_module("bot", run_name="__main__")
"""
"""`python -m bot`, leaving its peak memory in a file. What wait4 reports would include this process's own."""


def people(rows):
    yield "name", "email", "region"
    for number in range(rows):
        yield f"Person {number}", f"p{number}@example.com", "GB-ENG"


def bookings(rows):
    yield "email", "type", "start", "end", "status"
    for number in range(rows):
        day = date(2027, 1, 5) + timedelta(weeks=number // PEOPLE)
        yield f"p{number % PEOPLE}@example.com", "annual", day, day, "approved"


def balances(rows):
    yield "email", "balance"
    for number in range(rows):
        yield f"p{number % PEOPLE}@example.com", 10


def holidays(rows):
    yield "region", "date"
    for number in range(rows):
        yield "FR", date(2027, 1, 1) + timedelta(number)


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def as_xlsx(rows):
    return raw_book("".join(text_row(*row) for row in rows))


def oversized_files():
    """Yields what each file is, its import, its bytes, and the limit that the refusal must name."""
    yield from oversized_csv_files()
    yield from files_with_too_many_rows()
    yield from oversized_workbooks()


def oversized_csv_files():
    top = b"name,email\n"
    yield "CSV of 101 MB", "people", top + b"x" * 101_000_000, "100 MB"
    yield "CSV, one row of 90 MB", "people", top + b"a," * 45_000_000, "1,000,000 characters"
    yield "CSV, 90 MB with no line end", "people", "😀".encode() + b"a" * 90_000_000, "characters"
    yield "CSV, one row of quoted lines", "people", top + b'"a\n",' * 18_000_000, "1,000,000 characters"
    yield "CSV, 20,000 columns", "people", top + b"," * 20_000, "16,384 columns"
    yield "CSV, 90 million empty rows", "people", top + b"\n" * 90_000_000, "1,048,576 rows"
    yield "CSV, a cell of 200,000 characters", "people", top + b"a" * 200_000, "131,072 characters"
    yield "CSV, 90 MB of long names", "people", top + (b"a" * 9000 + b",a@x.io\n") * 10_000, "500 characters"
    yield (
        "CSV, a long cell in row 500,000",
        "leave",
        as_csv(bookings(BOOKINGS - 1)) + b"a@x.io," + b"a" * 501,
        "500 characters",
    )
    yield "CSV, 14 million people", "people", top + b"a,a@b\n" * 14_000_000, "20,000 rows"


def files_with_too_many_rows():
    for kind, rows, limit in (
        ("people", people, PEOPLE),
        ("holidays", holidays, 20_000),
        ("leave", bookings, BOOKINGS),
        ("balances", balances, BOOKINGS),
    ):
        yield f"CSV, {limit + 1:,} rows of {kind}", kind, as_csv(rows(limit + 1)), f"{limit:,} rows"
        yield f"xlsx, {limit + 1:,} rows of {kind}", kind, as_xlsx(rows(limit + 1)), f"{limit:,} rows"


def oversized_workbooks():
    long_text = f"<si><t>{'a' * 30_000}</t></si>"
    for what, contents, limit in (
        ("201 MB unpacked", lambda: raw_book(" " * 201_000_000), "200 MB"),
        (
            "a row of 12 million empty cells",
            lambda: raw_book(f"{HEADER}<row>{'<c/>' * 12_000_000}</row>"),
            "10,000,000 cells",
        ),
        (
            "a row of 9 million empty cells",
            lambda: raw_book(f"{HEADER}<row>{'<c/>' * 9_000_000}</row>"),
            "16,384 columns",
        ),
        ("11 million numbers", lambda: raw_book(f"<row>{'<c><v>1</v></c>' * 25}</row>" * 440_000), "10,000,000 cells"),
        ("30 million empty rows", lambda: raw_book(HEADER + "<row/>" * 30_000_000), "1,048,576 rows"),
        ("a cell of 190 MB", lambda: raw_book(HEADER + text_row("a" * 190_000_000)), "131,072 characters"),
        ("a name of 501 characters", lambda: raw_book(HEADER + text_row("a" * 501, "a@x.io")), "500 characters"),
        (
            "5 million shared strings",
            lambda: raw_book(HEADER, strings="<si><t>a</t></si>" * 5_000_000),
            "2,000,000 shared",
        ),
        ("150 MB of shared strings", lambda: raw_book(HEADER, strings=long_text * 5000), "100 MB"),
        ("251 worksheets", lambda: raw_book(HEADER, sheets=251), "250 worksheets"),
        ("200,000 parts", lambda: raw_book(HEADER, parts={str(n): "" for n in range(200_000)}), "10,000 parts"),
        (
            "5 million merged ranges",
            lambda: raw_book(HEADER, after='<mergeCell ref="C1:D1"/>' * 5_000_000),
            "500,000 merged",
        ),
        ("20 million styles", lambda: raw_book(HEADER, styles="<xf/>" * 20_000_000), "100,000 cell styles"),
    ):
        yield f"xlsx, {what}", "people", contents(), limit


def run_import(folder, kind, contents, *options, capped):
    (folder / "file").write_bytes(contents)
    return run_command(folder, "import", kind, "file", *options, capped=capped)


def run_command(folder, *arguments, capped):
    """Gives the finished process, its seconds, and its figures as table cells."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DESKHAND")}
    environment |= {"DESKHAND_DATA_DIR": str(folder / "data"), "PYTHONPATH": str(Path(__file__).parents[1])}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.monotonic()
    process = subprocess.run(
        [sys.executable, "-c", MEASURED, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        preexec_fn=(lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))) if capped else None,
    )
    seconds = time.monotonic() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    peak = int((folder / "peak").read_text()) * 1024 / 10**6
    return process, seconds, f"{seconds:.1f} | {cpu:.1f} | {peak:.0f}"


def over_limits(folder):
    for what, kind, contents, limit in oversized_files():
        process, seconds, figures = run_import(folder, kind, contents, capped=True)
        named = process.returncode == 1 and "over the limit of" in process.stderr and limit in process.stderr
        yield what, figures, named and seconds < SECONDS, process.stderr


def at_limits(folder):
    for form, write in (("CSV", as_csv), ("xlsx", as_xlsx)):
        (folder / form).mkdir()
        for kind, rows, size in (
            ("people", people, PEOPLE),
            ("holidays", holidays, 20_000),
            ("leave", bookings, BOOKINGS),
        ):
            process, _, figures = run_import(folder / form, kind, write(rows(size)), "--yes", capped=False)
            yield f"{form}, {size:,} rows of {kind}", figures, f"{size:,} added" in process.stdout, process.stderr
    process, _, figures = run_command(folder / "CSV", "export", "leave", capped=False)
    yield f"Exporting {BOOKINGS:,} bookings", figures, process.stdout.count("\n") == BOOKINGS + 1, process.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--at-limits", action="store_true")
    measure = at_limits if parser.parse_args().at_limits else over_limits
    print("| File | Seconds | CPU seconds | Peak MB | As promised |\n|---|---|---|---|---|")
    failed = False
    with TemporaryDirectory() as folder:
        for what, figures, held, errors in measure(Path(folder)):
            verdict = "yes" if held else f"no: {errors[-200:]!r}"
            print(f"| {what} | {figures} | {verdict} |", flush=True)
            failed |= not held
    sys.exit(failed)


if __name__ == "__main__":
    main()
