"""How HR asks for its functions."""

import re
from collections.abc import Sequence

from planner import Found, Idiom
from planner.phrasebook.slots import literal
from skills.core.arguments import finding_people as names
from skills.core.people.regions.codes import canonical
from skills.core.workplace import Workplace
from skills.leave.phrasings import reasons
from skills.phrasings import Phrased, phrasings

_LAST_WORD = re.compile(r"(?<=to )[\"“]?([\w-]+)[\"”]?(?=\W*$)")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


async def _find_region(message: str, at: Workplace) -> Sequence[Found]:
    """A code such as DE-BY."""
    codes = [found for found in _LAST_WORD.finditer(message) if found[1].isupper() and canonical(found[1])]
    return [Found(*found.span(), literal(found[1])) for found in codes]


async def _find_policy(message: str, at: Workplace) -> Sequence[Found]:
    named = [found for found in _LAST_WORD.finditer(message) if found[1].lower() in at.policies.file.policies]
    return [Found(*found.span(), literal(found[1])) for found in named]


async def _find_address(message: str, at: Workplace) -> Sequence[Found]:
    return [Found(*found.span(), literal(found[0])) for found in _ADDRESS.finditer(message)]


AUDIT = Phrased(
    examples=phrasings(
        "show the audit trail; audit; audit log for {person} {when}; who changed what; who changed {person}'s leave"
    ),
)

ADJUST = Phrased(
    examples=phrasings(
        """add {days} days to {person}'s leave balance {reason}; add {days} days to {person}'s balance {reason};
        give {person} {days} extra days {reason}; add {days} days to {person}'s balance;
        give {person} {days} extra days""",
        finders={"reason": reasons.find_purpose},
    )
    + phrasings("give {person} an extra day {reason}", {"days": 1}, {"reason": reasons.find_purpose}),
    idiom=Idiom({"days": "day"}),
)

SET_ALLOWANCE = Phrased(
    examples=phrasings("""set {person}'s allowance to {days}; set {person}'s annual leave allowance to {days} days;
        set {person}'s allowance to {days} days a year"""),
    idiom=Idiom({"set": "change update"}),
)

SET_MANAGER = Phrased(
    examples=phrasings(
        """set {person}'s manager to {manager}; {person} now reports to {manager}; move {person} under {manager};
        {person}'s new manager is {manager}"""
    ),
    idiom=Idiom({"set": "change update"}),
)

SET_WORK_DAYS = Phrased(
    examples=phrasings("set {person}'s working days to {days}"),
    idiom=Idiom({"set": "change", "working": "work"}),
)

MARK_LEAVER = Phrased(
    examples=phrasings(
        """mark {person} as a leaver {last_day}; {person}'s last day is {last_day}; {person} leaves {last_day};
        {person} is leaving the company {last_day}; mark {person} as a leaver; mark {person} as leaving {last_day};
        {person} has resigned, last day {last_day}"""
    ),
)

ADD_HOLIDAY = Phrased(
    examples=phrasings("add a company holiday {when} called {name}; add {name} as a company holiday {when}"),
)

REMOVE_HOLIDAY = Phrased(
    examples=phrasings("remove the public holiday {when}"),
    idiom=Idiom({"public": "company bank"}),
)

REINSTATE = Phrased(
    examples=phrasings("reinstate {person}; unmark {person} as a leaver; remove {person}'s last day"),
)

SET_START_DATE = Phrased(
    examples=phrasings("set {person}'s start date to {day}; {person}'s first day is {day}; rehire {person} {day}"),
    idiom=Idiom({"set": "change update"}),
)

TRANSFER = Phrased(
    examples=[
        *phrasings("set {person}'s region to {region}; move {person} to {region}", finders={"region": _find_region}),
        *phrasings("set {person}'s team to {team}; move {person} to {team}", finders={"team": names.find_team}),
        *phrasings("set {person}'s policy to {policy}", finders={"policy": _find_policy}),
    ],
    idiom=Idiom({"set": "change update", "move": "transfer"}),
)

SHUTDOWN = Phrased(
    examples=phrasings(
        """close the company {when}; book a company shutdown {when}; add a company shutdown {when};
        shut down the company {when}; close the company {when} and deduct it from everyone's allowance"""
    ),
    idiom=Idiom({"close": "shut", "company": "business"}),
)

ADD_PERSON = Phrased(
    examples=phrasings(
        "add a new starter; add a new joiner to the roster; add a new hire; add an employee; add a starter to {team}",
        finders={"team": names.find_team},
    ),
)

SET_DETAILS = Phrased(
    examples=[
        *phrasings("change {person}'s email address to {email}", finders={"email": _find_address}),
        *phrasings("change {person}'s email to {email}", finders={"email": _find_address}),
        *phrasings("give {person} the HR role", {"role": "hr"}),
        *phrasings("give {person} the admin role", {"role": "admin"}),
    ],
    idiom=Idiom({"change": "set update"}),
)

IMPORT_FILE = Phrased(examples=phrasings("import the file; import a roster; import leave; upload a policy file"))

EXPORT = Phrased(
    examples=[
        *phrasings(
            """export leave; export all leave {when}; payroll export; leave spreadsheet;
            send me a spreadsheet of all leave taken {when}; send me a spreadsheet of leave {when}"""
        ),
        *phrasings("export balances; export all balances; send me a spreadsheet of all balances", {"what": "balances"}),
    ],
    idiom=Idiom({"spreadsheet": "csv excel xlsx export"}),
)

DEDUCT = Phrased(
    examples=phrasings(
        """deduct {days} days from {person} {reason}; deduct {days} days from {person};
        deduct {days} days from {person}'s leave balance; deduct {days} days from {person}'s balance;
        take {days} days off {person}'s leave balance; take {days} days off {person}'s balance;
        reduce {person}'s leave balance by {days} days; reduce {person}'s balance by {days} days""",
        finders={"reason": reasons.find_purpose},
    ),
    idiom=Idiom({"days": "day", "deduct": "subtract remove dock take"}),
)

CORRECT = Phrased(
    examples=[
        *phrasings("correct {person}'s leave {when} to sick; change {person}'s leave {when} to sick", {"type": "sick"}),
        *phrasings("… {person} actually worked {when}; correct {person}'s leave {when} to worked"),
    ],
    idiom=Idiom({"sick": "sickness"}),
)
