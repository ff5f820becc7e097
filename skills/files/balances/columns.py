"""The columns of a file of balances."""

from skills.files.tables import identity, leave_kinds
from skills.files.tables.layout import ColumnLayout

EXPORTED = [
    "email",
    "name",
    "team",
    "date",
    "allowance",
    "carried",
    "taken",
    "pending",
    "sick",
    "left",
    "balance",
    "unit",
]
"""The header of our own export."""

LAYOUT = ColumnLayout(
    {
        **identity.COLUMNS,
        **leave_kinds.COLUMNS,
        "date": "as of, as of date, as at, balance date, effective date, holiday balance effective date, stichtag; "
        "*, on, datum",
        "year": "*, leave year, holiday year, jahr, urlaubsjahr",
        # An export has both "balance" and "left".
        "balance": "*, opening balance, current balance, leave balance, annual leave balance, holiday balance, "
        "vacation balance, pto balance (days), days left, remaining, days remaining, remaining balance, resturlaub, "
        "saldo; left, available, days available, available balance, balance available, verfügbar",
        "carried": "*, carried over, carried in, carry over, carried forward, carry forward, brought forward, übertrag",
        "taken": "",
    },
    stand_ins=identity.STAND_INS,
    harmless="allowance, annual allowance, entitlement, accrued, used, days used, days taken, pending, sick, "
    "urlaubsanspruch, genommen, hire date, start date, status, employee status, employment status, employment type",
    telling_words=rf"{leave_kinds.TELLING_WORDS}|days?|tage|balance|remaining|year|period|expir\w+|adjust\w+",
    telling_values=leave_kinds.TELLING_VALUES,
)
