"""The dates that a look-up is about."""

from datetime import timedelta

from planner import Refuse
from planner.text import tr
from skills.core.days import read_period
from skills.core.workplace import Workplace
from skills.dates import Period

LONGEST = timedelta(800)


def read_lookup_period(at: Workplace, when: str) -> Period:
    """Whoever asks about one day or another wants to know about both."""
    period = read_period(at, when.replace(" or ", " and "), "nearest")
    if period.end - period.start > LONGEST or not 1970 < period.start.year < 2200:
        raise Refuse(tr("Please ask about two years or less at a time."))
    return period
