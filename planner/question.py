"""A question as a value: the plan that waits, with a gap where the answer goes."""

from typing import Any

from pydantic import BaseModel

from planner.text import Wording


class Offered(BaseModel):
    label: Wording
    value: Any


class Question(BaseModel):
    function: str
    parameter: str
    before: str
    after: str
    """The plan on either side of the gap."""
    given: str = ""
    """The text that stood in the gap."""
    about: str = ""
    """The part of that which was unclear."""
    options: list[Offered] = []
    takes_dates: bool = False
    takes_all: bool = False
    """The last option stands for all the others."""

    def answered(self, value: Any) -> str:
        """The plan with a value in the gap. Of "Liam and Sam", only the unclear name is replaced."""
        if isinstance(value, str) and self.about and self.about != self.given:
            value = self.given.replace(self.about, value)
        return self.filled(repr(value))

    def filled(self, source: str) -> str:
        return f"{self.before}{source}{self.after}"
