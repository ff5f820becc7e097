"""How people ask to book, cancel, move and decide leave."""

from collections.abc import Mapping
from typing import Any

from planner import Idiom, Phrasing
from planner.arguments import Find
from skills.leave import actions  # noqa: F401 (it declares the functions)
from skills.leave.skill import leave
from skills.phrasings import dates, reasons

LEAVE = "holiday hols vacation vacay pto a/l al ooo"


def phrasings(
    lines: str, arguments: Mapping[str, Any] | None = None, finders: Mapping[str, Find] | None = None
) -> list[Phrasing]:
    """Phrasings between semicolons. A leading "…" marks a fragment."""
    texts = [" ".join(text.split()) for text in lines.split(";")]
    return [Phrasing(text.lstrip("… "), arguments or {}, finders or {}, text.startswith("…")) for text in texts]


_SICK = {"type": "sick"}
leave.phrase(
    "request",
    [
        *phrasings(
            """… {when} off; … leave {when}; … {type} {when}; … need time off; … need leave; … some days off;
            book {when}; book time off; book annual leave; book paid leave {when} {reason}; book {type} leave;
            take {when} off; take leave; take some time off work; taking {when} off; I am taking leave {when};
            I am taking {when} off; put me down for leave {when}; put in a leave request for {when}; apply for leave;
            request {when}; I am requesting leave; I am requesting {when} off; I am applying for leave; … I am off {when};
            … I am on leave {when}; … I am out {when}; … I will be off {when}; … I will be on leave {when};
            … I will be out of office {when}; I will take {when} off; I will be taking {when} off;
            I will take leave {when}; I will be taking leave {when}; give me {when} off; get {when} off;
            block out {when} as leave; use a leave day {when}; … going on leave {when}; … I am going on leave {when};
            … out of office {when}; book me as out {when}; … want {when} off; … I would like time off""",
            finders={"type": reasons.find_type, "reason": reasons.find_occasion},
        ),
        *phrasings(
            """book {people} off {when}; book {people} off; book {people} on annual leave; give {people} {when} off;
            give {people} time off; give {people} leave; put {people} down for paid leave {when} {reason};
            book {people} in for {type} leave; book leave for {people}; book a day off for {people};
            put in a leave request for {people}; apply for leave for {people}; book {when} off for {people};
            give leave to {people}; give {when} off to {people}; book {people} as out {when}; set up leave for {people};
            book leave on behalf of {people}; book a {people} leave request; let {people} take {when} off;
            let {people} have {when} off; get {people} {when} off; … {people} off {when}; … {people} gets {when} off;
            … {people} is taking {when} off; … {people} will be off {when}; … {people} needs {when} off;
            … {when} off for {people}; … leave for {people} {when}; for {people} book leave""",
            finders={"type": reasons.find_type, "reason": reasons.find_occasion},
        ),
        *phrasings(
            """… sick {when}; … off sick {when}; … out sick {when}; … I am sick {when}; … I am feeling sick {when};
            … I am still sick {when}; take a sick day {when}; taking sick leave {when}; I am taking a sick day {when};
            book sick leave; put me down as sick {when}; … need a sick day {when}; calling in sick {when};
            I am calling in sick {when}; … not feeling well {when}; … I am not feeling well {when}; apply for sick leave;
            … not well {when}; … I am not well {when}; … I have got a bad fever {when}; … woke up with a fever {when};
            … home sick {when}""",
            _SICK,
            {"when": dates.agreeing("nearest")},
        ),
        *phrasings(
            """… I was off sick {when}; … I was sick {when}; … I was out sick {when}; … I have been sick {when};
            … I have been off sick {when}; book sick leave {when} as I was sick; took a sick day {when}""",
            _SICK,
        ),
        *phrasings(
            "… I will be off sick {when}; … I will be out sick {when}; … I will be on sick leave {when}",
            _SICK,
            {"when": dates.agreeing("future")},
        ),
        *phrasings("… I am sick; … I am off sick; calling in sick; I am calling in sick", _SICK | {"when": "today"}),
        *phrasings(
            """… {people} is sick {when}; … {people} is off sick {when}; … {people} is out sick {when};
            … {people} off sick {when}; … {people} called in sick {when}; book {people} as sick {when};
            put {people} down as off sick {when}; book sick leave for {people}; book a sick day for {people}""",
            _SICK,
            {"when": dates.agreeing("nearest")},
        ),
        *phrasings("… {people} was sick {when}; … {people} was off sick {when}", _SICK),
    ],
    Idiom(
        synonyms={
            "leave": LEAVE,
            "book": "request create submit file log record mark put schedule add enter register raise make set apply "
            "arrange",
            "give": "grant",
            "gets": "get",
            "out": "away",
            "day": "days",
            "sick": "ill unwell poorly sickness",
            "fever": "flu migraine cold headache covid",
            "request": "requests application",
        },
        asides=[
            *("forgot to log it", "forgot to tell you", "staying home", "staying in bed", "can't come in"),
            *("won't be in", "not coming in", "can't make it in", "unfortunately", "ugh", "first", "morning,"),
        ],
        never=[
            *("to leave", "i leave", "i please leave", "take me off", "take off my", "off leave", "off holiday"),
            *("off vacation", "off pto", "off my", "put off", "set off", "sick of", "leave me", "leave off", "log off"),
            *("leave work", "leave the", "leave out", "log out", "log me off", "log me out", "make up", "get off"),
            *("a holiday for", "add holiday", "add a holiday", "create a holiday", "get leave", "get my"),
        ],
        defaults={"people": "me", "when": ""},
        result="booked",
        amend=("leave.move", {"when": "old.when", "to": "new.when", "person": "old.people"}),
    ),
)

_BOOKING = f"{LEAVE} holidays request booking"
leave.phrase(
    "cancel",
    phrasings(
        """cancel my leave; cancel {when}; cancel my annual leave request in {when}; cancel my day off;
        cancel my time off {when}; cancel my upcoming leave; cancel my booked leave; cancel the leave I have booked;
        cancel the leave I requested; call off my leave; take back my leave request; get rid of my leave;
        … I no longer need {when} off; … I do not need {when} off anymore; … I do not need my leave anymore;
        cancel {person}'s leave; cancel {person}'s annual leave request {when}; cancel {person}'s day off;
        cancel {person}'s time off; cancel leave for {person}; cancel {when} off for {person}"""
    ),
    Idiom(
        synonyms={
            "leave": _BOOKING,
            "cancel": "withdraw delete remove scrap unbook retract drop revoke",
            "day": "days",
        },
        asides=[
            *("plans changed", "plans have changed", "my plans changed", "my plans have changed", "change of plans"),
            *("change of plan", "plans fell through", "trip fell through", "changed my mind", "i changed my mind"),
            *("so i get the days back", "don't need it anymore", "i don't need it anymore", "no longer needed"),
            *("after all", "i'll be working", "i'm working after all"),
        ],
        never=["drop off", "from my", "off my", "remove holiday", "remove the holiday", "delete the holiday"],
        result="cancelled",
    ),
)
leave.phrase(
    "move",
    phrasings(
        """move {when} to {to}; move my annual leave {when} to {to}; move my day off {when} to {to};
        move my time off {when} to {to}; move {person}'s leave {when} to {to}; move {person}'s day off {when} to {to};
        move {person}'s {when} leave to {to}""",
        finders=dict.fromkeys(("when", "to"), dates.find_ends),
    ),
    Idiom({"leave": _BOOKING, "move": "shift reschedule change switch push", "day": "days"}, result="moved"),
)
leave.phrase(
    "decide",
    [
        phrasing
        for verb, approve in (("approve", True), ("reject", False))
        for phrasing in phrasings(
            f"""{verb} {{person}}; {verb} {{person}}'s pending leave request {{when}}; {verb} {{person}}'s time off;
            {verb} {{person}}'s day off; {verb} the request from {{person}}; {verb} the leave request for {{person}};
            {verb} leave for {{person}}"""
            + ("" if approve else "; reject {person} {reason}"),
            {"approve": approve},
            {"reason": reasons.find_objection},
        )
    ],
    Idiom({"leave": f"{LEAVE} holidays", "approve": "accept", "reject": "decline deny refuse"}, result="decided"),
)
leave.phrase(
    "delegate",
    phrasings(
        """delegate my approvals to {to}; delegate to {to}; delegate approvals to {to} {when};
        delegate my leave approvals to {to}; make {to} my delegate {when}; set {to} as my delegate; remove my delegate"""
    ),
    Idiom(asides=["my", "while i am away"]),
)
