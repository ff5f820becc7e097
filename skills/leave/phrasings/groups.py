"""How managers and HR ask about groups, and how anyone asks about the rules."""

import re
from collections.abc import Sequence

from planner import Found, Idiom
from planner.functions.arguments import Find
from planner.phrasebook.slots import literal
from skills.core.arguments import finding_dates
from skills.core.arguments import finding_people as names
from skills.core.workplace import Workplace
from skills.phrasings import LEAVE, Phrased, phrasings

_IN_THE_HANDBOOK = (
    "parental",
    "maternity",
    "paternity",
    "bereavement",
    "compassionate",
    "sabbatical",
    "sick leave policy",
)
_ALL_DECIDED = """VERB; VERB all; VERB everything; VERB them all; VERB all pending leave requests;
    VERB all pending requests;
    VERB all requests; VERB everything that is waiting;
    VERB all requests from {people}; VERB all requests for {when}"""

_GROUPING = "person|team|department|type|month"
_GROUPED = re.compile(rf"\b(?:by|per) (?:{_GROUPING})(?:(?:,| and| by)+ (?:{_GROUPING}))*\b", re.IGNORECASE)
_A_DAY = re.compile(r"(?:a|one) (?:day|date) ", re.IGNORECASE)


async def _find_dates_to_search(message: str, at: Workplace) -> Sequence[Found]:
    """In "a day next month", the dates are "next month"."""
    return await finding_dates.find(_A_DAY.sub(lambda found: " " * len(found[0]), message), at)


async def _find_groupings(message: str, at: Workplace) -> Sequence[Found]:
    found = []
    for match in _GROUPED.finditer(message):
        words = re.findall(_GROUPING, match[0].lower().replace("department", "team"))
        found.append(Found(*match.span(), literal(words)))
    return found


_REPORT_FINDERS: dict[str, Find] = {"by": _find_groupings, "people": names.group_finder("people.everyone()")}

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
        {people}'s calendar; team coverage; how many of {people} are at work each day {when}""",
        finders={"when": _find_dates_to_search},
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
        *phrasings(
            """leave report; leave {by}; days taken {by}; leave totals {by} {when}; total leave taken {by};
            who has taken the most leave; leave taken in {people} {by}""",
            finders=_REPORT_FINDERS,
        ),
        *phrasings(
            """sickness totals; sickness report {when}; sickness {by}; sick days {by}; sick day totals for {people};
            who has had the most sick days""",
            {"type": "sick"},
            _REPORT_FINDERS,
        ),
    ],
    idiom=Idiom({"leave": "absence absences"}, result="totals"),
)

EXPIRING = Phrased(
    cues="lose expire forfeit",
    examples=phrasings(
        """who will lose days at year end; who is going to lose leave; whose leave will expire;
        who will lose days at the end of the year; who is at risk of losing leave"""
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
        how many sick days can I take; how many sick days do I get; is my leave use it or lose it;
        when does the leave year end"""
    ),
    idiom=Idiom({"leave": LEAVE, "over": "forward", "types": "kinds"}, never=_IN_THE_HANDBOOK, result="rules"),
)
