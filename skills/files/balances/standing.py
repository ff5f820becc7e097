"""An account's figures on one day, as a file of balances gives them."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from skills.core.policy.measure import Measure
from skills.leave.domain.account import Account


class Standing(NamedTuple):
    """One balance at the end of a day, in its own unit. Leave booked for later has not been deducted from `balance`."""

    balance: Decimal
    carried: Decimal
    taken: Decimal
    left: Decimal
    measure: Measure


def standing_on(account: Account, day: date, balance: str) -> Standing:
    ledger = account.ledger(account.years.year_of(day), balance)
    statement = ledger.statement(day)
    amount = statement.measure.amount
    return Standing(
        balance=amount(ledger.left_on(day)),
        carried=amount(statement.carried),
        taken=amount(statement.taken),
        left=amount(statement.left),
        measure=statement.measure,
    )
