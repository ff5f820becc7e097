"""How people ask about colleagues."""

from planner import Idiom
from skills.core.arguments import finding_people as names
from skills.phrasings import LEAVE, Phrased, phrasings

ME = Phrased(
    examples=["who am I"],
)

MANAGER = Phrased(
    examples=phrasings(
        """who is my manager; who approves my leave; who do I report to; who is {of}'s manager;
        who does {of} report to; who manages {of}; who signs off my leave"""
    ),
    idiom=Idiom({"manager": "boss approver supervisor", "leave": LEAVE}, never=["who reports"]),
)

HR_MANAGER = Phrased(
    examples=["who is the HR manager", "who is in HR", "who is my HR contact", "who do I talk to in HR", "HR contact"],
)

TEAM = Phrased(
    examples=phrasings(
        """who is in my team; my team members; who reports to me; my direct reports; show my team; who is in {name};
        who else is in {name}""",
        finders={"name": names.find_team},
    ),
)

FIND = Phrased(
    examples=phrasings("who is {name}", finders={"name": names.find_name}),
)

REPORTS = Phrased(
    cues="reports org",
    examples=[
        *phrasings("who reports to {of}; {of}'s direct reports; who does {of} manage", finders={"of": names.find_one}),
        *phrasings("everyone below me; everyone in my reporting line; my whole org", {"all_levels": True}),
    ],
)

EVERYONE = Phrased(examples=phrasings("list everyone; list all staff; all employees; who works here"))

TEAMS = Phrased(examples=phrasings("list the teams; which departments are there; headcount by team"))

DETAILS = Phrased(
    cues="started joined starter joiner region based country service",
    examples=phrasings(
        """my details; {people}'s details; which days does {people} work; where is {people} based;
        when does {people} start; when did {people} join"""
    ),
)
