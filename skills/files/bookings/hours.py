"""Rows that give their length in hours, which only someone whose policy counts hours can have."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from planner.text import tr
from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.files.problems import fix_in
from skills.files.tables.cells import read_hours, read_unit
from skills.files.tables.table import ImportTable

_LENGTHS = ("days", "amount", "deducted")


def take_hours(
    table: ImportTable, policies: Policies, owners: Mapping[int, Person], starts: Mapping[int, date]
) -> dict[int, Decimal]:
    """The hours of each such row. Its cells of unit and length are emptied, so that what is left is in days."""
    if not policies.counts_hours:
        return {}
    found: dict[int, Decimal] = {}
    units = table.read("unit", read_unit)
    for row in table.rows:
        number = row.number
        if number not in owners or number not in starts or policies.of(owners[number], starts[number]).unit != "hours":
            continue
        columns = ("hours", *_LENGTHS) if units.get(number) == "hours" else ("hours",)
        for column in filter(row.text, columns):
            try:
                hours = read_hours(row.text(column))
                if column != "deducted" and found.setdefault(number, abs(hours)) != abs(hours):
                    raise ValueError(tr("another column gives other hours. Mend one"))
            except ValueError as error:
                table.fail_cell(row, column, fix_in(error))
            row.cells[column] = ""
        if "unit" in row.cells and number in units:
            row.cells["unit"] = ""
    return found
