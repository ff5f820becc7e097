"""How people ask about leave."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from planner import Found, Idiom
from skills.core.arguments import finding_people as names
from skills.core.arguments.finding_dates import find_year
from skills.core.people.regions.reading import read_region
from skills.core.workplace import Workplace
from skills.dates.grammar import is_phrase
from skills.phrasings import LEAVE, Phrased, phrases, phrasings

_LEAVE = f"{LEAVE} off"
_RULES = phrases(
    """carry; carried; roll over; rollover; policy; notice; expire; how do i; how can i; how to; how does one; process;
    help me"""
)


async def _find_colleague(message: str, at: Workplace) -> Sequence[Found]:
    """Not one whose name is also a month's, as in "the May holidays"."""
    named = await names.find_one(message, at)
    return [found for found in named if not found.guess and not is_phrase(message[found.start : found.end])]


async def _find_place(message: str, at: Workplace) -> Sequence[Found]:
    """A name that is nobody's, and is a region's."""
    places = []
    for found in await names.find(message, at):
        with suppress(ValueError):
            if found.guess and read_region(message[found.start : found.end]):
                places.append(replace(found, guess=False))
    return places


BALANCE = Phrased(
    examples=phrasings(
        """how many days do I have left; how much leave do I have; how many vacation days do I have; leave balance;
        balance; my remaining leave; days left; how many days have I used; how much time off have I taken so far;
        what is the number of leave days I have; do I have any leave left this year; do I have any leave days;
        how much annual leave can I still book; how many more paid days off can I take; how many sick days have I had;
        what is my allowance; my leave allowance; how much leave; how many leave days; leave days remaining;
        my leave count; what do I have left; where am I with my leave; how much time off do I get this year;
        how many days are on my leave account; how many days does {person} have left; {person}'s balance;
        my balance for {year}; the total leave I have used until now; how many hours of leave have I earned to date;
        leave days used; how many personal days have I taken off work; how many days did I miss;
        how many weeks of leave do I have; what does that leave me with; how much do I have left;
        my current leave total; how many days do I have; how many times did I take a day off;
        count the days I have taken off at this point; which days did I take off; leave left;
        add up how much leave I have taken; how many sick and vacation days have I used; leave used;
        leave days available; how many days off do I get; how many leaves do I have in my account;
        how much time off have I built up; how many days was I off; how many days have I been on leave;
        have I used all of my leave; have I taken any days off; am I out of leave days;
        what is the amount of time off I have; the days off that I have used in the past;
        how many days off am I allowed to take; how much leave have I gone through; how many days have I requested off;
        how much leave is left for the rest of the year; calculate
        how many days have I been off work; the number of days I have been absent; how long have I been off this year;
        how many days off do I have coming; what leave have I used; have I used any leave; how much sick time is left;
        do I have leave time to use; is there any leave left; do I have enough leave; how many days off;
        the number of days off; how many days off am I owed; a tally of my days off; a summary of my leave days used""",
        finders={"person": names.find_one, "year": find_year},
    ),
    idiom=Idiom(
        {
            "leave": _LEAVE,
            "vacation": f"leave {_LEAVE}",
            "left": "remaining remain available spare unused saved accrued accumulated earned banked",
            "remaining": "left available unused",
            "used": "taken took take spent spend utilized consumed burned claimed exhausted",
            "taken": "used took take spent",
            "many": "much",
            "much": "many",
            "number": "amount count total",
            "total": "amount count number calculate add",
            "allowance": "entitlement entitled quota",
            "balance": "bal",
            "far": "thus",
            "miss": "skip",
        },
        never=[*_RULES, "until my", "until the", "until our", "sick days can", "sick days do i get"],
        result="balance",
    ),
)

STATEMENT = Phrased(
    examples=phrasings(
        """explain my balance; explain {person}'s leave balance; my leave statement; how is my balance calculated;
        breakdown of my leave days; why is my balance so low; explain my balance for {year}; break down my balance""",
        finders={"person": names.find_one, "year": find_year},
    ),
    idiom=Idiom({"leave": LEAVE, "balance": "allowance"}, result="statement"),
)

BOOKINGS = Phrased(
    cues="upcoming records",
    examples=phrasings(
        """my leave; my bookings; my requests; what leave do I have booked; what do I have booked {when};
        what have I got booked;
        my upcoming time off; my leave schedule; which days off have I booked; status of my request;
        what is the status of my leave; has my leave request been approved yet; was my day off approved;
        is my request still pending; any update on my vacation request; has anyone looked over my request;
        did my manager approve my leave; how is my leave request going; when will I hear back about my days off;
        am I approved for {when}; am I approved for leave; leave status; request status; leave request update;
        did my request go through; what happened to the leave request I submitted;
        the most recent news on the leave I asked for; am I off {when}; do I have {when} off; did I book {when} off;
        {people}'s leave; {people}'s bookings; when is {people} on leave; what leave does {people} have booked;
        my annual leave coming up; have they approved my time off; did I get approval to take {when} off;
        is there good news regarding my leave; where does my request stand; leave request approved; my leave request;
        any update on my leave; update on my leave; has my manager responded to my leave request;
        is my leave good to go; has a decision been made on the leave I put in for; am I cleared to take my leave;
        has my leave come through; did they say yes to my leave; what is going on with my leave request;
        am I still waiting on my leave request; has my request been approved or not;
        has my leave been approved or rejected; did I get the leave I asked for; did I get my days off;
        is my leave a go; has my boss signed off on my leave; when will my leave be approved; is my leave under review;
        what is happening with my leave request; has my request been looked at; have you heard about my leave;
        was I given the time off I requested; is my leave ok; did my leave request get processed; track my request"""
    ),
    idiom=Idiom(
        {
            "leave": _LEAVE,
            "vacation": f"leave {_LEAVE}",
            "off": f"leave away {LEAVE}",
            "approved": """approval accepted granted confirmed okayed signed denied rejected declined reviewed
            processed authorized authorised cleared okd finalized""",
            "status": "progress state",
            "update": "news word latest info information decision answer response",
            "news": "update word latest info",
            "manager": "boss supervisor hr",
            "anyone": "someone anybody",
            "booked": "scheduled planned",
            "request": "application",
        },
        asides=["or not"],
        never=[*_RULES, "my approval", "to approve", "to sign", "me to", "leaves", "get back", "come back", "be back"],
        result="bookings",
    ),
)

PENDING = Phrased(
    examples=phrasings(
        """what is waiting for my approval; pending requests; pending; pending leave approvals; my approvals;
        anything to approve; what do I need to approve; which leave requests are waiting for me; requests to review;
        who is waiting for my approval; do I have any leave requests to approve;
        anything waiting on me; what is in my queue;
        what do I need to sign off on; is anyone waiting on a decision from me; which requests need my approval"""
    ),
    idiom=Idiom(
        {"leave": _LEAVE, "pending": "outstanding", "waiting": "awaiting pending"},
        never=["who signs"],
        result="waiting",
    ),
)

WHO_IS_OUT = Phrased(
    cues="away absent",
    examples=phrasings(
        """who is out; who is out {when}; who in {people} is out {when}; who else is out of the office; is anyone out;
        anyone out {when}; any one out {when}; is everyone in {when}; who has time off {when};
        who has booked annual leave; who will be taking {when} off; is {people} out {when}; is {people} out;
        is {people} in {when}; is {people} in; is {people} working {when}; when is {people} back;
        when does {people} come back to work; when does {people} get back from leave;
        who is not in {when}; who is not working; which people are out;
        which of {people} are out {when}; are any of {people} out; who will not be in {when};
        who is not here {when}; team absences;
        is {people} out all day; is {people} in the office {when}; who in the company is out;
        when is {people} out until; who has {when} off; who is currently on annual leave; list everyone out {when};
        who is missing {when}; everyone who is out; how many people are out; absences {when};
        who is out at the moment; how long is {people} out; when is {people} next out;
        who all are going to be out; does {people} have the day off"""
    ),
    idiom=Idiom(
        {
            "out": f"away absent leave {_LEAVE}",
            "leave": LEAVE,
            "anyone": "anybody someone somebody",
            "people": "colleagues employees staff folks teammates coworkers",
            "back": "return",
            "working": "around available here",
        },
        never=["sick", "ill", "day off for"],
        result="away",
    ),
)

COST = Phrased(
    examples=phrasings(
        """how many days would {when} cost; how many working days is {when}; how much leave would {when} use;
        how many days of leave do I need for {when} off; how many days would it take to book {when};
        what would {when} cost {person}"""
    ),
    idiom=Idiom(
        {"leave": LEAVE, "cost": "use take"},
        never=["can i take", "do i get", "have i", "did i", "i have"],
        result="cost",
    ),
)

HOLIDAYS = Phrased(
    examples=phrasings(
        """when is the next holiday; next holiday; next day off; next free day; what is the next day that I am off;
        next public holiday; public holidays; public holidays {when}; when is my next day off;
        what holiday is coming up; is {when} a holiday; how long until the next holiday;
        how many more days until our next day off; when is the next free day; upcoming company holidays;
        what is the date of the next official paid holiday; when is the next long weekend;
        when do I next have time off; which holiday do we celebrate next; when will we get another day off;
        is our next day off soon; what is the next scheduled holiday on the calendar at work;
        how many weeks do I wait until my next vacation day; when can I expect the next three day weekend;
        next public holiday in this country; the holiday calendar; any holidays soon; what holidays are coming;
        name the next holiday; how far away is the next holiday; how much longer until a holiday;
        what day does the next holiday fall on; when is the next work break; which holiday is approaching;
        when is the next observed holiday; how much time is left before the next holiday; when do we get a day off;
        is there a day off coming up; what public holidays does {person} have;
        when is the office closed;
        how many public holidays are left; are any holidays coming; how many days until a holiday;
        when is the next time I get off work; when is the next day we do not work; what is the next vacation day;
        how soon is the next holiday; when is the next day the office is closed; when is our next break;
        when do I get my next day off; what is the first holiday from today; is a holiday near;
        holiday list for {place}; public holidays in {place}""",
        finders={"person": _find_colleague, "place": _find_place},
    ),
    idiom=Idiom(
        {
            "public": "bank national federal company",
            "next": "following upcoming nearest closest another",
            "until": "till til before",
            "work": "job",
            "off": "away",
        },
        never=_RULES,
        result="holidays",
    ),
)

CALENDAR_LINK = Phrased(
    examples=phrasings(
        "my calendar link; calendar feed; subscribe to the leave calendar; link to my leave calendar;"
        "send me a calendar link; a calendar link for {team}",
        finders={"team": names.find_team},
    ),
    idiom=Idiom({"link": "url", "calendar": "ical ics", "leave": LEAVE}),
)

DELEGATES = Phrased(examples=phrasings("who is my delegate; my delegates; who are my delegates; list my delegations"))
