"""Why a day is not a working day."""

from datetime import date

import pytest

from skills.core.people.calendar import Calendar
from skills.core.people.person import Person

ANA = Person(
    name="Ana", email="ana@example.com", region="GB-ENG", start_date=date(2027, 3, 1), end_date=date(2027, 9, 30)
)


@pytest.mark.parametrize(
    ("day", "words"),
    [
        (date(2027, 2, 26), "starts on 1 March 2027"),
        (date(2027, 10, 1), "is not with the company then"),
        (date(2027, 3, 6), "doesn't work Saturdays"),
        (date(2027, 3, 26), "has a public holiday (Good Friday)"),
    ],
)
def test_a_day_off_has_a_reason_that_can_follow_a_name(day, words):
    assert Calendar().day_off(ANA, day).wording() == words
    assert not Calendar().works(ANA, day)


def test_days_off_for_one_reason_are_equal_and_a_working_day_has_none():
    calendar = Calendar()
    assert len({calendar.day_off(ANA, date(2027, 3, day)) for day in (6, 7, 13, 14)}) == 2
    assert calendar.day_off(ANA, date(2027, 3, 8)) is None
    assert calendar.regularly_worked(ANA, date(2027, 2, 26)) == "full"
