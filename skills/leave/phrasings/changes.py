"""How people ask to cancel, move and decide leave, and to name a delegate."""

from planner import Idiom
from skills.core.arguments import finding_dates as dates
from skills.leave.phrasings import reasons
from skills.phrasings import LEAVE, Phrased, phrases, phrasings

_BOOKING = f"{LEAVE} holidays request booking application"
_CHANGE_OF_PLAN = {"_": reasons.find_change_of_plan}

CANCEL = Phrased(
    cues="cancel",
    examples=phrasings(
        """cancel my leave; unbook {when}; cancel {when} off; cancel my days off;
        cancel my annual leave request in {when}; cancel my day off; cancel my time off {when};
        cancel my upcoming leave; cancel my booked leave; cancel the leave I have booked;
        cancel the leave I requested; cancel the leave I have {when}; cancel the leave I applied for;
        cancel the leave request I made; … I no longer need my leave; cancel the leave I put in for;
        cancel my planned leave; cancel my time off request;
        cancel my day off request; cancel the day off I booked; cancel the time off I booked; cancel my leave day;
        cancelling my leave; I am cancelling my leave; cancel the leave I booked; call off my leave;
        take back my leave request; get rid of my leave; … I no longer need {when} off;
        … not taking {when} off anymore; … I am not taking {when} off anymore; … I do not need {when} off;
        … I do not need {when} off anymore; … I do not need my leave anymore; cancel {person}'s leave;
        cancel {person}'s annual leave request {when}; cancel {person}'s day off; cancel {person}'s time off;
        cancel leave for {person}; cancel {when} off for {person}; cancel my upcoming time off;
        cancel my next leave; cancel my upcoming day off; cancel my next day off;
        cancel my booked time off; call off my annual leave in {when}; take back my leave; cancel my leave request;
        cancel my upcoming annual leave; … I do not need my leave;
        … I will not be taking {when} off anymore""",
        finders=_CHANGE_OF_PLAN,
    )
    + phrasings(
        "cancel my pending leave; cancel my pending leave request {when}", {"status": "pending"}, _CHANGE_OF_PLAN
    )
    + phrasings("cancel my approved leave; cancel my approved leave {when}", {"status": "approved"}, _CHANGE_OF_PLAN)
    + phrasings("cancel my sick leave; cancel my sick day {when}; cancel my sickness", {"type": "sick"}),
    idiom=Idiom(
        synonyms={
            "leave": _BOOKING,
            "cancel": "withdraw delete remove scrap unbook scratch nix undo retract drop revoke",
            "unbook": "cancel withdraw",
            "cancelling": "canceling withdrawing",
            "booked": "scheduled planned",
            "day": "days",
        },
        asides=phrases(
            """changed my mind; i changed my mind; so i get the days back; don't need it anymore;
            i don't need it anymore; no longer needed; after all; cancel it; i'll be working; i'm working after all"""
        ),
        never=["drop off", "from my", "scratch off", "take off", "remove holiday", "the holiday on"],
        result="cancelled",
    ),
)

MOVE = Phrased(
    examples=phrasings(
        """move {when} to {to}; move my annual leave {when} to {to}; move my day off {when} to {to};
        move my {when} leave to {to}; move {when} off to {to}; move my time off {when} to {to};
        move {person}'s leave {when} to {to}; move {person}'s day off {when} to {to};
        move {person}'s {when} leave to {to}; swap {when} for {to}; swap my day off {when} for {to}""",
        finders=dict.fromkeys(("when", "to"), dates.find_ends),
    ),
    idiom=Idiom({"leave": _BOOKING, "move": "shift reschedule change switch push", "day": "days"}, result="moved"),
)

_DECISIONS = """VERB {person}; VERB {person}'s pending leave request {when}; VERB {person}'s time off;
    VERB {person}'s leave; VERB {person}'s day off; VERB the request from {person};
    VERB the leave request for {person}; VERB {person}'s request;
     VERB leave for {person}"""
_OBJECTION = {"reason": reasons.find_objection}

DECIDE = Phrased(
    cues="approve reject decline",
    examples=[
        *phrasings(_DECISIONS.replace("VERB", "approve"), {"approve": True}, _OBJECTION),
        *phrasings(_DECISIONS.replace("VERB", "reject"), {"approve": False}, _OBJECTION),
        *phrasings("reject {person} {reason}", {"approve": False}, _OBJECTION),
    ],
    idiom=Idiom(
        {"leave": f"{LEAVE} holidays", "approve": "accept ok okay", "reject": "decline deny refuse"},
        never=["only", "just", "i approve", "i accept", "i reject", "i decline", "i deny", "i refuse"],
        result="decided",
    ),
)

DELEGATE = Phrased(
    examples=phrasings(
        """delegate my approvals to {to}; delegate to {to}; delegate approvals to {to} {when};
        delegate my leave approvals to {to}; make {to} my delegate {when}; set {to} as my delegate;
        make {to} my backup approver; let {to} handle my approvals {when};
        remove my delegate"""
    ),
    idiom=Idiom(asides=["while i am away"]),
)

CLAIM = Phrased(
    examples=[
        *phrasings(
            """claim {days} days of toil for {when}; claim {days} days toil for {when};
            claim {days} days in lieu for {when}; claim {days} days of toil for working {when};
            claim {days} days in lieu for working {when}"""
        ),
        *phrasings("claim a day in lieu for {when}; claim a day of toil for {when}", {"days": 1}),
        *phrasings(
            "claim {days} hours of toil for {when}; claim {days} hours in lieu for {when}; "
            "claim {days} hours toil for {when}",
            {"unit": "hours"},
        ),
    ],
    idiom=Idiom({"days": "day", "hours": "hour", "toil": "lieu"}, result="claimed"),
)

INVITATIONS = Phrased(
    examples=[
        *phrasings(
            """turn on calendar invitations; turn calendar invitations on; send me calendar invitations;
            send me calendar invitations for my leave; put my leave in my calendar; enable calendar invitations""",
            {"on": True},
        ),
        *phrasings(
            "turn off calendar invitations; turn calendar invitations off; stop calendar invitations; "
            "disable calendar invitations",
            {"on": False},
        ),
    ],
    idiom=Idiom({"invitations": "invites invite invitation", "turn": "switch"}),
)
