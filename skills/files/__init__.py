"""Imports and exports. An import runs inside the caller's transaction, so a preview is the same code rolled back."""

from skills.files.balances.exporting import export_balances
from skills.files.balances.importing import import_balances
from skills.files.bookings.exporting import export_leave
from skills.files.bookings.importing import import_leave
from skills.files.changes import Changes
from skills.files.holidays.importing import import_holidays
from skills.files.people.importing import import_people
from skills.files.policy import import_policy
from skills.files.problems import BadFile
from skills.files.sheets.sheet import Sheet, read_sheet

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
    "import_policy",
    "read_sheet",
]
