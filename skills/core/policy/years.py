"""One person's leave years. Each goes by the calendar year in which it starts."""

from datetime import date, timedelta

from skills.core.people.person import Person
from skills.core.policy.policies import Policies
from skills.core.policy.policy import Policy, day_in

_DAY = timedelta(1)


class LeaveYears:
    """A move to a policy whose year starts on another day makes that one year longer or shorter."""

    def __init__(self, policies: Policies, person: Person) -> None:
        self.policies = policies
        self.person = person
        starts = [date.min, *person.change_days]
        self._stretches = [(start, policies.file.policy_for(person.terms_on(start))) for start in starts]

    def policy_on(self, day: date) -> Policy:
        return self.policies.of(self.person, day)

    def first_day(self, year: int) -> date:
        """The first day on which the policy of that day has reached the year."""
        first = date.min
        for index, (start, policy) in enumerate(self._stretches):
            if index and first < start:
                break
            first = max(start, policy.first_day(year))
        return first

    def last_day(self, year: int) -> date:
        return self.first_day(year + 1) - _DAY

    def year_of(self, day: date) -> int:
        return day.year if day >= self.first_day(day.year) else day.year - 1

    def nearest_in(self, year: int, day: date) -> date:
        return min(max(day, self.first_day(year)), self.last_day(year))

    def name(self, year: int) -> str:
        return str(year) if self.last_day(year).year == year else f"{year}/{(year + 1) % 100:02}"

    def expiry(self, year: int, balance: str) -> date | None:
        """The last day on which what is carried into a year can be taken, if it expires."""
        first = self.first_day(year)
        expires = self.policy_on(first).carry_over_of(balance).expires
        if not expires:
            return None
        same_year = day_in(first.year, expires)
        return same_year if same_year >= first else day_in(first.year + 1, expires)
