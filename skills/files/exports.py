"""An export's rows, and their CSV."""

import csv
import io
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from contextlib import aclosing
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from planner.text import Cell
from skills.files.sheets.grid import FORMULA, clean


class Export(NamedTuple):
    """It can be read once."""

    header: list[str]
    batches: AsyncGenerator[list[list[Cell]], None]

    async def as_csv(self) -> AsyncIterator[str]:
        """Some lines at a time."""
        yield csv_of([self.header])
        async for rows in self.batches:
            yield csv_of(rows)

    async def as_text(self) -> str:
        return "".join([piece async for piece in self.as_csv()])

    async def rows(self, most: int) -> list[list[Cell]] | None:
        """None if there are more than that."""
        found: list[list[Cell]] = []
        async with aclosing(self.batches):
            async for rows in self.batches:
                found += rows
                if len(found) > most:
                    return None
        return found


def csv_of(rows: Iterable[Sequence[Cell]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_as_cell, row) for row in rows)
    return output.getvalue()


@lru_cache(maxsize=100_000, typed=True)
def _as_cell(value: Cell) -> str:
    if isinstance(value, str):
        text = clean(value)
        return f"'{text}" if FORMULA.match(text) else text
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
