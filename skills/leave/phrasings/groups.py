"""How managers and HR ask about groups, and how anyone asks about the rules."""

import re
from collections.abc import Sequence
from typing import Any

from planner import Found, Idiom, Phrasing
from skills.core.arguments import finding_dates
from skills.core.arguments import finding_people as names
from skills.core.workplace import Workplace
from skills.phrasings import LEAVE, Phrased, phrases, phrasings

_IN_THE_HANDBOOK = (
    "parental",
    "maternity",
    "paternity",
    "bereavement",
    "compassionate",
    "sabbatical",
    "sick leave policy",
)
_ALL_DECIDED = """VERB; VERB all; VERB everything; VERB them all; VERB all pending requests; VERB all pending leave requests;
    VERB all requests; VERB everything that is waiting; VERB all requests from {people}; VERB all requests for {when}"""

_A_DAY = re.compile(r"(?:a|one) (?:day|date) ", re.IGNORECASE)


async def _find_dates_to_search(message: str, at: Workplace) -> Sequence[Found]:
    """In "a day next month", the dates are "next month"."""
    return await finding_dates.find(_A_DAY.sub(lambda found: " " * len(found[0]), message), at)


def _reports(text: str, **arguments: Any) -> list[Phrasing]:
    """With dates or without."""
    return phrasings(f"{text}; {phrases(text)[0]} {{when}}", arguments)


DECIDE_ALL = Phrased(
    examples=[
        *phrasings(_ALL_DECIDED.replace("VERB", "approve"), {"approve": True}),
        *phrasings(_ALL_DECIDED.replace("VERB", "reject"), {"approve": False}),
    ],
    idiom=Idiom({"pending": "waiting open outstanding", "reject": "decline deny"}, result="decided"),
)

BALANCES = Phrased(
    cues="balances remaining left untaken unused",
    examples=phrasings(
        """{people}'s balances; {people} balances; leave balances for {people}; balances of {people};
        how many days does {people} have left; how much leave does {people} have left; untaken leave for {people};
        everyone's balance in {people}; how much leave has everyone in {people} got left""",
        finders={"people": names.group_finder("people.everyone()")},
    ),
    idiom=Idiom({"leave": LEAVE, "balances": "balance", "left": "remaining", "untaken": "unused"}, result="balances"),
)

WAITING = Phrased(
    cues="waiting outstanding unapproved",
    examples=phrasings(
        """all waiting requests; all pending requests in the company; how long have requests been waiting;
        the oldest pending requests; which managers are sitting on requests; overdue approvals"""
    ),
    idiom=Idiom({"pending": "outstanding open unapproved undecided"}, result="waiting"),
)

CALENDAR = Phrased(
    cues="calendar coverage",
    examples=phrasings(
        """team calendar; what does the team calendar look like {when}; leave calendar; calendar for {people};
        {people}'s calendar; team coverage; how many of {people} are at work each day {when}"""
    ),
    idiom=Idiom({"leave": f"{LEAVE} absence", "coverage": "cover staffing"}, never=["link", "feed"], result="calendar"),
)

COMMON_DAYS = Phrased(
    examples=phrasings(
        """find a day {when} when {people} is in; find a day {when} when {people} is in, for an offsite;
        which days {when} is {people} all in; common working days for {people} {when};
        when is {people} all at work {when}; a date {when} that works for {people}""",
        finders={"people": names.group_finder("people.team()"), "when": _find_dates_to_search},
    ),
    idiom=Idiom({"day": "date days", "offsite": "meeting workshop lunch"}, result="days"),
)

REPORT = Phrased(
    cues="total sickness breakdown ytd average",
    examples=[
        *_reports("leave report; leave taken by person; who has taken the most leave"),
        *_reports("days taken by team; leave by team", by=["team"]),
        *_reports("days taken by type; leave by type", by=["type"]),
        *_reports("days taken by month; leave by month", by=["month"]),
        *_reports("leave by team and type", by=["team", "type"]),
        *_reports("leave by team and month", by=["team", "month"]),
        *_reports("sickness totals; sickness report; who has had the most sick days", type="sick"),
        *_reports("sickness by team; sick days by team", by=["team"], type="sick"),
    ],
    idiom=Idiom({"by": "per", "team": "department", "leave": "absence absences"}, result="totals"),
)

EXPIRING = Phrased(
    cues="lose expire forfeit",
    examples=phrasings(
        """who will lose days at year end; who is going to lose leave; whose leave will expire;
        who will lose days at the end of the year; who is at risk of losing leave; use it or lose it"""
    ),
    idiom=Idiom({"leave": f"{LEAVE} days", "lose": "forfeit"}, result="expiring"),
)

POLICY = Phrased(
    cues="policy carry carryover roll rollover notice expire",
    examples=phrasings(
        """what is the leave policy; my leave policy; what are my leave rules; how many days can I carry over;
        how many days can I carry over to next year; can I carry over unused leave; does my leave roll over;
        when do carried days expire; how much notice do I need to give for leave; when does the leave year start;
        what types of leave are there; what is the carry over policy; what is {person}'s leave policy;
        how many sick days can I take; how many sick days do I get"""
    ),
    idiom=Idiom({"leave": LEAVE, "over": "forward", "types": "kinds"}, never=_IN_THE_HANDBOOK, result="rules"),
)
