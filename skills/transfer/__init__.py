"""Imports and exports. An import runs inside the caller's transaction, so a preview is the same code rolled back."""

from skills.transfer.balances import import_balances
from skills.transfer.exports import export_balances, export_leave
from skills.transfer.holidays import import_holidays
from skills.transfer.leave import import_leave
from skills.transfer.people import import_people
from skills.transfer.report import BadFile, Changes
from skills.transfer.sheet import Sheet, read_sheet

__all__ = [
    "BadFile",
    "Changes",
    "Sheet",
    "export_balances",
    "export_leave",
    "import_balances",
    "import_holidays",
    "import_leave",
    "import_people",
    "read_sheet",
]
