"""What the assistant can do. These names are what another skill needs from here."""

from skills.arguments import ME, When, Who
from skills.dates import Period
from skills.people.person import Person
from skills.workplace import Choice, Workplace

__all__ = ["ME", "Choice", "Period", "Person", "When", "Who", "Workplace"]
