"""Balances worked out a day at a time from docs/hr/policies.md, with none of the product's arithmetic."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction
from math import floor

from skills.core.people.regions.days import published

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
POLICY = """
allowance = 25
tenure = [{ years = 4, extra = 2 }]
carry_over = { cap = 5, expires = "03-31" }
[policies.germany]
regions = ["DE"]
allowance = 30
carry_over = { cap = "all" }
[policies.india]
regions = ["IN"]
year_starts = "04-01"
allowance = 18
accrual = "monthly"
[policies.california]
regions = ["US-CA"]
unit = "hours"
allowance = 120
accrual = "semimonthly"
balance_cap = 140
carry_over = { cap = "all" }
"""


@dataclass(frozen=True)
class Rules:
    days: int
    first_month: int = 1
    paid_on: tuple = ()
    """The days of each month on which leave accrues. With none it is given up front."""
    carries: float = 5
    expires: bool = True
    cap: Fraction | None = None
    hours: int = 1


RULES = {
    "GB-ENG": Rules(25),
    "DE-BY": Rules(30, carries=999, expires=False),
    "IN-KA": Rules(18, first_month=4, paid_on=(1,)),
    "US-CA": Rules(15, paid_on=(1, 16), carries=999, expires=False, cap=Fraction(140, 8), hours=8),
}
IMPORTED = date(2027, 1, 4)


def days_from(first, last):
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


@dataclass
class History:
    joined: date
    terms: list
    """(from, region, pattern), in the order in which they were set."""
    last_day: date = date.max
    bookings: list = field(default_factory=list)
    """Each is a list of (day, the half or None for the whole, hours or None)."""
    adjusted: list = field(default_factory=list)
    """(day, days)."""

    @property
    def booked(self):
        return [entry for booking in self.bookings for entry in booking]

    def cancel(self, day):
        """What is left of the booking on either side of that day stays, if it has a working day."""
        (booking,) = [booking for booking in self.bookings if any(entry[0] == day for entry in booking)]
        sides = [[entry for entry in booking if entry[0] < day], [entry for entry in booking if entry[0] > day]]
        kept = [side for side in sides if any(self.spent(entry[0]) for entry in side)]
        self.bookings = [other for other in self.bookings if other is not booking] + kept

    def on(self, day):
        return next((region, pattern) for since, region, pattern in reversed(self.terms) if since <= day)

    def rules(self, day):
        return RULES[self.on(day)[0]]

    def year_of(self, day):
        """It never goes back, so a move cannot reopen a year."""
        eves = [since - timedelta(1) for since, _, _ in self.terms[1:] if since <= day]
        return max(seen.year - (seen.month < self.rules(seen).first_month) for seen in (day, *eves))

    def worked(self, day):
        region, pattern = self.on(day)
        if not self.joined <= day <= self.last_day or day in published(region, day.year):
            return set()
        name = WEEKDAYS[day.weekday()]
        return {"am", "pm"} if name in pattern.split() else {"am"} if f"{name}:am" in pattern.split() else set()

    def spent(self, day):
        total = Fraction(0)
        for booking in self.bookings:
            if booking[0][0] <= day <= booking[-1][0]:
                _, half, hours = booking[0]
                share = Fraction(len(self.worked(day) & ({half} if half else {"am", "pm"})), 2)
                total += min(share, Fraction(hours, 8)) if hours else share
        return total

    def yearly(self, day, year_began):
        region, pattern = self.on(day)
        share = Fraction(sum(1 if ":" in item else 2 for item in pattern.split()), 10)
        served = self.joined <= year_began <= self.last_day and self.joined.replace(self.joined.year + 4) <= year_began
        return (RULES[region].days + 2 * served) * share

    def instalments(self, days):
        """(day on which it is due, days, cap)."""
        found = []
        exact = []
        paid = Fraction(0)
        for middle in (day for day in days if day.day == 16):
            rules = self.rules(middle)
            first = middle.replace(day=1)
            last = (first + timedelta(32)).replace(day=1) - timedelta(1)
            periods = [(first, middle - timedelta(1)), (middle, last)] if len(rules.paid_on) == 2 else [(first, last)]
            for start, end in periods:
                if self.joined <= start and end <= self.last_day:
                    exact.append((self.yearly(middle, days[0]), Fraction(1, 12 * len(periods))))
                    so_far = max(rounded(exact, rules), paid)
                    found.append((max(start, days[0]) if rules.paid_on else days[0], so_far - paid, rules.cap))
                    paid = so_far
        return found

    def left(self, year, today):
        """In the unit of the policy on the day of that year nearest today."""
        days = self.days_of(year)
        balance = self.simulate(year, today if today >= days[0] else days[-1], today)
        return round(float(balance * self.rules(min(max(today, days[0]), days[-1])).hours), 2)

    def days_of(self, year):
        return [day for day in days_from(date(year, 1, 1), date(year + 1, 12, 31)) if self.year_of(day) == year]

    def simulate(self, year, earned_by, today):
        days = self.days_of(year)
        rules = self.rules(days[0])
        carried = Fraction(0)
        if year > self.year_of(IMPORTED):
            carried = min(max(self.simulate(year - 1, days[0], days[0]), 0), Fraction(rules.carries))
        expiry = date(days[0].year + (days[0].month > 3), 3, 31) if rules.expires else date.max
        instalments = self.instalments(days)
        balance = unspent = carried
        shown = carried
        for day in days:
            for due, amount, cap in instalments:
                if due == day:
                    credit = amount if cap is None else min(amount, max(cap - balance, 0))
                    balance += credit
                    shown += credit if day <= earned_by else 0
            change = sum(amount for made, amount in self.adjusted if made == day) - self.spent(day)
            balance += change
            shown += change
            unspent = max(unspent - self.spent(day), 0)
            if day == expiry:
                balance -= unspent
                shown -= unspent if today > expiry else 0
        return shown


def rounded(earned, rules):
    exact = sum(yearly * share for yearly, share in earned)
    if rules.hours > 1:
        return round(exact * rules.hours, 2) / rules.hours
    nearest_half = Fraction(floor(exact * 2 + Fraction(1, 2)), 2)
    rates = {yearly for yearly, _ in earned}
    share = sum(share for _, share in earned)
    if len(rates) > 1 or share > 1:
        return nearest_half
    return exact if share == 1 else min(nearest_half, *rates)
