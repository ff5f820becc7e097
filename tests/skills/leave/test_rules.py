"""The rules for booking leave, with no database and no words."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from skills.core.people.day_off import FreeWeekday
from skills.core.people.person import Person
from skills.core.policy.measure import IN_DAYS
from skills.core.policy.policies import Policies
from skills.core.policy.years import LeaveYears
from skills.dates import Span
from skills.leave.domain import violations
from skills.leave.domain.account import Account
from skills.leave.domain.booking import Leave
from skills.leave.domain.rules import Proposal, first_violation

WEEK = Span(date(2027, 6, 7), date(2027, 6, 11))
LEAVE = Leave("new", 1, "annual", WEEK.start, WEEK.end, "full", "pending", "11111", charged=True)
ANN = Person(name="Ann", email="ann@example.com")
ACCOUNT = Account(LeaveYears(Policies(), ANN))
BOOKED = ACCOUNT.with_leaves([replace(LEAVE, request="old", status="approved")])
NEARLY_SPENT = Account(LeaveYears(Policies(), ANN.model_copy(update={"allowance": Decimal(3)})))
SOUND = Proposal(
    leaves=[LEAVE],
    days_off=(),
    account=ACCOUNT,
    cover={},
    today=date(2027, 3, 10),
    filed_by_hr=False,
    may_overdraw=False,
    may_break_rules=False,
    has_approver=True,
)


@pytest.mark.parametrize(
    ("changes", "violation"),
    [
        ({}, None),
        ({"leaves": [], "days_off": (FreeWeekday(5),)}, violations.NoWorkingDay((FreeWeekday(5),))),
        ({"today": date(2027, 6, 8)}, violations.BeginsInThePast((WEEK,))),
        ({"today": date(2027, 6, 12)}, violations.AlreadyPassed((WEEK,))),
        ({"today": date(2027, 6, 12), "filed_by_hr": True}, None),
        ({"account": BOOKED}, violations.AlreadyBooked((("approved", (WEEK,)),), extends_sickness=False)),
        ({"account": BOOKED, "leaves": [replace(LEAVE, type="sick", charged=False)]}, None),
        ({"account": NEARLY_SPENT}, violations.NotEnoughLeft("annual", "2027", Decimal(3), Decimal(5), IN_DAYS)),
        ({"account": NEARLY_SPENT, "may_overdraw": True}, None),
        ({"has_approver": False}, violations.NoApprover()),
    ],
)
def test_a_proposal(changes, violation):
    assert first_violation(replace(SOUND, **changes)) == violation
