"""The notice that asks an approver to decide a request, with what they need to know."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto
from typing import Any, ClassVar

from planner import Text
from planner.text import lines, listing, tr
from skills.core.days import describe_days
from skills.core.notices import Choice, Notice
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.policy.policy import ANNUAL
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.approvers import Approvers
from skills.leave.attendance import Attendance
from skills.leave.cover import load_cover
from skills.leave.domain.account import Account
from skills.leave.domain.booking import Leave, each_day, halves, overlapping
from skills.leave.domain.company_rules import Cover, breaches
from skills.leave.domain.displacement import refunded_days, refunds
from skills.leave.events import LeaveEvent
from skills.leave.grid import draw, monday_of
from skills.leave.refusals import describe_breaches
from skills.leave.report import describe_decision
from skills.leave.wording import dates_of, with_reason

_MOST_NAMED = 8
_MOST_CALENDARS = 100
_MOST_DRAWN = 12
_MOST_DAYS_DRAWN = 42
_AROUND = timedelta(3)


class AskingOccasion(StrEnum):
    NEW = auto()
    """New to this approver."""
    CHANGED = auto()
    REMINDER = auto()


def choices(person: Person, request: str) -> list[Choice]:
    """The buttons that decide a request."""
    arguments = {"person": person.email, "request": request}
    return [
        Choice(tr("Approve"), "leave.decide", arguments | {"approve": True}, "primary", "reason"),
        Choice(tr("Reject"), "leave.decide", arguments | {"approve": False}, "danger", "reason"),
    ]


@dataclass(frozen=True)
class ApproverAsked(LeaveEvent):
    kind: ClassVar[str] = "request.sent"
    approver: Person
    occasion: AskingOccasion
    summary: Text
    dates: Text
    background: Sequence[Text]
    passed_over: Person | None
    """The usual approver, if they have no chat account and have yet to hear of the request."""

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "approver_id": self.approver.id, "occasion": self.occasion.value}

    def notices(self) -> Iterator[Notice]:
        request = self.leaves[0].request
        text = lines([with_reason(self._opening(), self.leaves[0].reason), *self.background])
        yield Notice(self.approver, text, choices(self.person, request), topic=request)
        if self.passed_over:
            news = tr(
                "{person} asks for leave: {dates}. You have no chat account, so it has gone to {approver} to decide.",
                person=self.person,
                dates=self.dates,
                approver=self.approver,
            )
            yield Notice(self.passed_over, news)

    def _opening(self) -> Text:
        match self.occasion:
            case AskingOccasion.NEW:
                return tr("{person} asks for {leave}.", person=self.person, leave=self.summary)
            case AskingOccasion.CHANGED:
                return tr("Changed: {person} asks for {leave}.", person=self.person, leave=self.summary)
            case AskingOccasion.REMINDER:
                return tr("Reminder: {person} asks for {leave}.", person=self.person, leave=self.summary)


@dataclass(frozen=True)
class Briefing:
    """The balances of the people who ask, and the leave of their teams."""

    at: Workplace
    accounts: Mapping[int, Account]
    away: Mapping[int, Sequence[Leave]]
    """Of their colleagues, by id."""
    cover: Cover
    decisions: Mapping[str, Sequence[store.Decision]]
    teams: Mapping[int | None, Sequence[Person]]
    """By their manager's id."""
    attendance: Attendance | None
    """None for so many requests at once that nobody would study a calendar for each."""

    @classmethod
    async def load(cls, at: Workplace, persons: Mapping[int, Person], leaves: Sequence[Leave]) -> "Briefing":
        askers = [persons[person_id] for person_id in {leave.person_id for leave in leaves}]
        first = min(leave.start for leave in leaves)
        last = max(leave.end for leave in leaves)
        accounts = await store.accounts(at, askers, first)
        colleagues = await at.roster.where(people.c.manager_id.in_({person.manager_id for person in askers}))
        away = await store.leaves_of(at, colleagues, first, last, ["approved"])
        cover = await load_cover(at, askers, first, last)
        decisions = await store.decisions_on(at, [leave for leave in leaves if leave.steps])
        teams = defaultdict(list)
        for colleague in colleagues:
            teams[colleague.manager_id].append(colleague)
        attendance = None
        if len(askers) <= _MOST_CALENDARS:
            days = _weeks_around(first, last)
            attendance = await Attendance.load(at, [*askers, *colleagues], days[0], days[-1])
        return cls(at, accounts, away, cover, decisions, teams, attendance)

    def calendar(self, approvers: Approvers, approver: Person, person: Person, request: Sequence[Leave]) -> list[Text]:
        """The team in the weeks around the request, with the other requests that this approver may see."""
        if not self.attendance or request[0].claimed:
            return []
        team = [colleague for colleague in self.teams.get(person.manager_id, ()) if colleague.id != person.id]
        others = []
        # They share a manager, so whoever may see one's leave may see the others'.
        if approver.counts_as & approvers.readers(person):
            others = [leave for member in (person, *team) for leave in self.attendance.pending.get(member.id, ())]
        days = _weeks_around(request[0].start, request[-1].end)[:_MOST_DAYS_DRAWN]
        return [draw(self.at, self.attendance.with_requests([*request, *others]), [person, *team], days, _MOST_DRAWN)]

    def background(self, person: Person, request: Sequence[Leave]) -> list[Text]:
        """Who has agreed, the rules that it breaks, what it would give back, the balance, and who else is away."""
        policies = self.at.policies
        first = request[0]
        account = self.accounts[person.id]
        background = [describe_decision(self.at, decision) for decision in self.decisions.get(first.request, ())]
        broken = breaches(policies, person, request, first.filed_on or self.at.today, self.cover)
        if broken:
            background.append(tr("Warning: it breaks a rule: {rules}.", rules=describe_breaches(self.at, broken)))
        refund = refunded_days(refunds(policies, request, account.leaves))
        if refund:
            days = first.measure.describe(refund)
            background.append(tr("It falls in booked leave, so approving it gives back {days}.", days=days))
        balance = account.balance_of(first) or ANNUAL
        years = {account.years.year_of(day) for leave in request for day in (leave.start, leave.end)}
        background += [self._balance(account, year, balance, request[-1].end) for year in sorted(years)]
        if not first.claimed:
            background.append(self._also_away(person, request))
        return background

    def _balance(self, account: Account, year: int, balance: str, last_day: date) -> Text:
        statement = account.statement(year, account.person.day_at(self.at.now), balance)
        if statement.accrues and last_day > self.at.today:
            day = account.years.nearest_in(year, last_day)
            left = statement.measure.describe(account.ledger(year, balance).left_on(day))
            return tr(
                "Balance on {day}: {days} left, counting pending requests and what is earned by then.",
                day=describe_days(self.at, day),
                days=left,
            )
        values = {"year": account.years.name(year), "days": statement.measure.describe(statement.left)}
        if balance == ANNUAL:
            return tr("Balance for {year}: {days} left, counting pending requests.", **values)
        return tr(
            "Balance of {type} leave for {year}: {days} left, counting pending requests.",
            type=type_name(balance),
            **values,
        )

    def _also_away(self, person: Person, request: Sequence[Leave]) -> Text:
        wanted = halves(request)
        others = []
        for colleague in self.teams.get(person.manager_id, ()):
            leaves = self.away.get(colleague.id)
            if not leaves or colleague.id == person.id:
                continue
            clashes = [leave for leave in overlapping(leaves, wanted) if not self.at.policies.is_working(leave.type)]
            if clashes:
                others.append(Text(colleague.name, " (", dates_of(self.at, clashes), ")"))
        if not others:
            return tr("Nobody else in the team is away then.")
        return tr("Also away: {colleagues}.", colleagues=listing(others, most=_MOST_NAMED))


def _weeks_around(first: date, last: date) -> list[date]:
    return list(each_day(monday_of(first - _AROUND), monday_of(last + _AROUND) + timedelta(6)))
