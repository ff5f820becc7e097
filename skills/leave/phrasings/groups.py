"""How managers and HR ask about groups, and how anyone asks about the rules."""

from planner import Idiom
from skills.core.arguments import finding_people as names
from skills.phrasings import LEAVE, Phrased, phrasings

_SEVERAL = {"people": names.find_several}
_ALL_DECIDED = """VERB all; VERB everything; VERB them all; VERB all pending requests; VERB all pending leave requests;
    VERB all requests; VERB everything that is waiting; VERB all requests from {people}; VERB all requests for {when}"""

DECIDE_ALL = Phrased(
    examples=[
        *phrasings(_ALL_DECIDED.replace("VERB", "approve"), {"approve": True}),
        *phrasings(_ALL_DECIDED.replace("VERB", "reject"), {"approve": False}),
    ],
    idiom=Idiom({"pending": "waiting open outstanding", "reject": "decline deny"}, result="decided"),
)

BALANCES = Phrased(
    examples=phrasings(
        """{people}'s balances; {people} balances; leave balances for {people}; balances of {people};
        how many days does {people} have left; how much leave does {people} have left; untaken leave for {people}""",
        finders=_SEVERAL,
    ),
    idiom=Idiom({"leave": LEAVE, "balances": "balance", "left": "remaining", "untaken": "unused"}, result="balances"),
)

WAITING = Phrased(
    examples=phrasings(
        """all waiting requests; all pending requests in the company; how long have requests been waiting;
        the oldest pending requests; which managers are sitting on requests; overdue approvals"""
    ),
    idiom=Idiom({"pending": "outstanding open unapproved undecided"}, result="waiting"),
)

CALENDAR = Phrased(
    examples=phrasings(
        """team calendar; team calendar {when}; what does the team calendar look like {when}; leave calendar {when};
        calendar for {people} {when}; {people}'s calendar {when}; {people} calendar {when}; team coverage {when}"""
    ),
    idiom=Idiom({"leave": f"{LEAVE} absence", "coverage": "cover staffing"}, never=["link", "feed"], result="calendar"),
)

COMMON_DAYS = Phrased(
    examples=phrasings(
        """find a day {when} when {people} is in; find a day {when} when {people} is in, for an offsite;
        which days {when} is {people} all in; common working days for {people} {when};
        when is {people} all at work {when}; a date {when} that works for {people}""",
        finders=_SEVERAL,
    ),
    idiom=Idiom({"day": "date days", "offsite": "meeting workshop lunch"}, result="days"),
)

REPORT = Phrased(
    examples=[
        *phrasings("leave report {when}; leave taken by person {when}; who has taken the most leave {when}"),
        *phrasings("days taken by team {when}; leave by team {when}", {"by": ["team"]}),
        *phrasings("days taken by type {when}; leave by type {when}", {"by": ["type"]}),
        *phrasings("days taken by month {when}; leave by month {when}", {"by": ["month"]}),
        *phrasings("leave by team and type {when}", {"by": ["team", "type"]}),
        *phrasings("leave by team and month {when}", {"by": ["team", "month"]}),
        *phrasings(
            "sickness totals {when}; sickness report {when}; who has had the most sick days {when}", {"type": "sick"}
        ),
        *phrasings("sickness by team {when}; sick days by team {when}", {"by": ["team"], "type": "sick"}),
    ],
    idiom=Idiom({"by": "per", "team": "department", "leave": "absence absences"}, result="totals"),
)

EXPIRING = Phrased(
    examples=phrasings(
        """who will lose days at year end; who is going to lose leave; whose leave will expire;
        who will lose days at the end of the year; who is at risk of losing leave; use it or lose it"""
    ),
    idiom=Idiom({"leave": f"{LEAVE} days", "lose": "forfeit"}, result="expiring"),
)

POLICY = Phrased(
    examples=phrasings(
        """what is the leave policy; my leave policy; what are my leave rules; how many days can I carry over;
        how many days can I carry over to next year; can I carry over unused leave; does my leave roll over;
        when do carried days expire; how much notice do I need to give for leave; when does the leave year start;
        what types of leave are there; what is the carry over policy; what is {person}'s leave policy"""
    ),
    idiom=Idiom({"leave": LEAVE, "over": "forward", "types": "kinds"}, result="rules"),
)
