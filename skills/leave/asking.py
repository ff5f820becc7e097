"""The notice that asks an approver to decide a request, with what they need to know."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto
from typing import Any, ClassVar

from planner import Text
from planner.text import lines, listing, tr
from skills.core.days import describe_days
from skills.core.notices import Choice, Notice
from skills.core.people.person import Person
from skills.core.people.tables import people
from skills.core.policy.policy import ANNUAL
from skills.core.workplace import Workplace
from skills.leave import store
from skills.leave.cover import load_cover
from skills.leave.domain.account import Account
from skills.leave.domain.booking import Leave, halves, overlapping
from skills.leave.domain.company_rules import Cover, breaches
from skills.leave.domain.displacement import refunded_days, refunds
from skills.leave.events import LeaveEvent
from skills.leave.refusals import describe_breaches
from skills.leave.report import describe_decision
from skills.leave.wording import dates_of, with_reason

_MOST_NAMED = 8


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
    colleagues_away: Sequence[tuple[Person, Sequence[Leave]]]
    cover: Cover
    decisions: Mapping[str, Sequence[store.Decision]]

    @classmethod
    async def load(cls, at: Workplace, persons: Mapping[int, Person], leaves: Sequence[Leave]) -> "Briefing":
        askers = [persons[person_id] for person_id in {leave.person_id for leave in leaves}]
        first = min(leave.start for leave in leaves)
        last = max(leave.end for leave in leaves)
        accounts = await store.accounts(at, askers, first)
        colleagues = await at.roster.where(people.c.manager_id.in_({person.manager_id for person in askers}))
        away = await store.leaves_of(at, colleagues, first, last, ["approved"])
        colleagues_away = [(colleague, away[colleague.id]) for colleague in colleagues if away[colleague.id]]
        cover = await load_cover(at, askers, first, last)
        decisions = await store.decisions_on(at, [leave for leave in leaves if leave.steps])
        return cls(at, accounts, colleagues_away, cover, decisions)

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
        return tr("Balance of {type} leave for {year}: {days} left, counting pending requests.", type=balance, **values)

    def _also_away(self, person: Person, request: Sequence[Leave]) -> Text:
        wanted = halves(request)
        others = []
        for colleague, leaves in self.colleagues_away:
            if colleague.manager_id != person.manager_id or colleague.id == person.id:
                continue
            clashes = [leave for leave in overlapping(leaves, wanted) if not self.at.policies.is_working(leave.type)]
            if clashes:
                others.append(Text(colleague.name, " (", dates_of(self.at, clashes), ")"))
        if not others:
            return tr("Nobody else in the team is away then.")
        return tr("Also away: {colleagues}.", colleagues=listing(others, most=_MOST_NAMED))
