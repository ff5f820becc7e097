"""What can happen to bookings and requests, with the audit entry and the notices that follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from planner import Text
from planner.text import tr
from skills.core.events import Event
from skills.core.notices import Closing, Notice
from skills.core.people.person import Person
from skills.core.policy.type_names import type_name
from skills.leave.domain.booking import Leave, total
from skills.leave.wording import amount_of, sentences, with_reason


@dataclass(frozen=True)
class LeaveEvent(Event):
    """A change to some of one person's bookings."""

    person: Person
    leaves: Sequence[Leave]

    def facts(self) -> Mapping[str, Any]:
        return {"days": float(total(self.leaves)), "bookings": [_booking_facts(leave) for leave in self.leaves]}


def _booking_facts(leave: Leave) -> dict[str, Any]:
    return {
        "request": leave.request,
        "type": leave.type,
        "start": leave.start.isoformat(),
        "end": leave.end.isoformat(),
        "part": leave.part,
        "days": float(leave.claimed or leave.days()),
        "is_claim": bool(leave.claimed),
    }


@dataclass(frozen=True)
class RequestEvent(LeaveEvent):
    """Someone has filed, decided or cancelled one request."""

    summary: Text
    """The bookings, as `wording.summary` gives them."""
    actor: Person


@dataclass(frozen=True)
class LeaveRequested(RequestEvent):
    """It waits for an approver, whom `ApproverAsked` tells. It may be a claim."""

    kind: ClassVar[str] = "leave.requested"
    approver: Person | None

    def audit_entry(self) -> Text:
        return tr("Booked {leave}, pending", leave=self.summary)

    def notices(self) -> Iterator[Notice]:
        if self.person.id != self.actor.id:
            booked = tr("{actor} booked you {leave}.", actor=self.actor, leave=self.summary)
            waits = tr("It waits for {approver}.", approver=self.approver)
            yield Notice(self.person, with_reason(sentences(booked, waits), self.leaves[0].reason))


@dataclass(frozen=True)
class LeaveApprovedAtOnce(RequestEvent):
    """Its type needs no approval, or whoever filed it could give that."""

    kind: ClassVar[str] = "leave.approved"
    approver: Person | None
    refund: Text | None
    """What it gave back, if it is sickness."""
    is_working: bool = False

    def audit_entry(self) -> Text:
        return tr("Booked {leave}, approved", leave=self.summary)

    def notices(self) -> Iterator[Notice]:
        reason = self.leaves[0].reason
        if self.person.id != self.actor.id:
            booked = tr("{actor} booked you {leave}.", actor=self.actor, leave=self.summary)
            yield Notice(self.person, with_reason(sentences(booked, self.refund), reason))
        if self.approver and self.approver.id != self.actor.id:
            values = {"person": self.person, "leave": self.summary}
            if self.is_working:
                news = tr("{person} is {leave}.", **values)
            else:
                news = tr("{person} has {leave}. It needs no approval from you.", **values)
            yield Notice(self.approver, with_reason(sentences(news, self.refund), reason))


@dataclass(frozen=True)
class LeaveApproved(RequestEvent):
    kind: ClassVar[str] = "leave.approved"
    reason: str | None
    refund: Text | None
    """What it gave back, if it is sickness."""

    def audit_entry(self) -> Text:
        return with_reason(tr("Approved {leave}", leave=self.summary), self.reason)

    def notices(self) -> Iterator[Notice | Closing]:
        news = tr("{actor} approved your {leave}.", actor=self.actor, leave=self.summary)
        yield Notice(self.person, with_reason(sentences(news, self.refund), self.reason))
        # A former approver may hold the notice too, so the closing does not give the reason.
        yield Closing(self.leaves[0].request, tr("Approved by {actor}.", actor=self.actor))


@dataclass(frozen=True)
class StepApproved(RequestEvent):
    """One of several approvers has agreed, and the request goes on to the next."""

    kind: ClassVar[str] = "request.passed_on"
    reason: str | None
    next_approver: Person | None

    def audit_entry(self) -> Text:
        entry = tr("Approved {leave}, which goes on to {approver}", leave=self.summary, approver=self.next_approver)
        return with_reason(entry, self.reason)

    def notices(self) -> Iterator[Notice | Closing]:
        values = {"actor": self.actor, "leave": self.summary, "approver": self.next_approver}
        news = tr("{actor} agreed to your {leave}. It now waits for {approver}.", **values)
        yield Notice(self.person, with_reason(news, self.reason))
        yield Closing(self.leaves[0].request, tr("Approved by {actor}. It now waits for {approver}.", **values))


@dataclass(frozen=True)
class LeaveRejected(RequestEvent):
    kind: ClassVar[str] = "leave.rejected"
    reason: str | None

    def audit_entry(self) -> Text:
        return with_reason(tr("Rejected {leave}", leave=self.summary), self.reason)

    def notices(self) -> Iterator[Notice | Closing]:
        news = tr("{actor} rejected your {leave}.", actor=self.actor, leave=self.summary)
        yield Notice(self.person, with_reason(news, self.reason))
        yield Closing(self.leaves[0].request, tr("Rejected by {actor}.", actor=self.actor))


@dataclass(frozen=True)
class LeaveCancelled(RequestEvent):
    """The person and their approver are told, whichever of them did not cancel it."""

    kind: ClassVar[str] = "leave.cancelled"
    approver: Person | None
    was_approved: bool
    why: Text | None = None

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "was_approved": self.was_approved}

    def audit_entry(self) -> Text:
        return tr("Cancelled {leave}", leave=self.summary)

    def notices(self) -> Iterator[Notice]:
        if self.person.id != self.actor.id:
            news = tr("{actor} cancelled your {leave}.", actor=self.actor, leave=self.summary)
            yield Notice(self.person, Text(news, " ", self.why) if self.why else news)
        if self.approver and self.approver.id != self.actor.id:
            news = tr("{person}'s {leave} has been cancelled.", person=self.person, leave=self.summary)
            yield Notice(self.approver, news)


@dataclass(frozen=True)
class LeaveCancelledAfterLastDay(LeaveEvent):
    """The notice of their last day tells of it."""

    kind: ClassVar[str] = "leave.cancelled"
    dates: Text
    """The bookings, as `wording.dates_of` gives them."""

    def audit_entry(self) -> Text:
        return tr("Leave cancelled, as it is after their last day: {dates}", dates=self.dates)


@dataclass(frozen=True)
class LeaveRefunded(LeaveEvent):
    """Sickness has taken the place of these bookings."""

    kind: ClassVar[str] = "leave.refunded"
    summary: Text

    def audit_entry(self) -> Text:
        return tr("Given back for sickness: {leave}", leave=self.summary)


@dataclass(frozen=True)
class BalanceExceeded(Event):
    """Sickness has been recorded past its balance."""

    kind: ClassVar[str] = "balance.exceeded"
    person: Person
    type: str
    year: int
    year_name: str
    over: Text
    hr: Sequence[Person]

    def facts(self) -> Mapping[str, Any]:
        return {"type": self.type, "year": self.year}

    def audit_entry(self) -> Text:
        values = {"person": self.person, "over": self.over, "type": type_name(self.type), "year": self.year_name}
        return tr("{person} is {over} over their balance of {type} leave for {year}", **values)

    def notices(self) -> Iterator[Notice]:
        for colleague in self.hr:
            yield Notice(colleague, tr("{news}. It has been recorded all the same.", news=self.audit_entry()))


@dataclass(frozen=True)
class LeaveRestored(LeaveEvent):
    """What took the place of these bookings is gone, so they stand again."""

    kind: ClassVar[str] = "leave.restored"
    summary: Text
    actor: Person

    def note(self) -> Text:
        if self.leaves[0].status == "pending":
            return tr("{person}'s {leave} stands again, pending.", person=self.person, leave=self.summary)
        return tr("{person}'s {leave} stands again, approved.", person=self.person, leave=self.summary)

    def audit_entry(self) -> Text:
        return tr("Restored {leave}", leave=self.summary)

    def notices(self) -> Iterator[Notice]:
        if self.person.id != self.actor.id:
            yield Notice(self.person, self.note())


@dataclass(frozen=True)
class LeaveNotRestored(LeaveEvent):
    """What took the place of these bookings is gone, but their days have been spent since."""

    kind: ClassVar[str] = "leave.not_restored"
    summary: Text
    actor: Person

    def note(self) -> Text:
        return tr(
            "{person}'s {leave} no longer fits the balance, so it stays cancelled.",
            person=self.person,
            leave=self.summary,
        )

    def notices(self) -> Iterator[Notice]:
        if self.person.id != self.actor.id:
            yield Notice(self.person, self.note())


@dataclass(frozen=True)
class LeaveRecounted(LeaveEvent):
    """A new working pattern or holiday has changed what a booking costs."""

    kind: ClassVar[str] = "leave.recounted"
    dates: Text
    before: Leave

    def change(self) -> Text:
        return tr(
            "{dates} counts as {days} in place of {days_before}",
            dates=self.dates,
            days=amount_of(self.leaves),
            days_before=amount_of([self.before]),
        )

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "days_before": float(self.before.days())}

    def audit_entry(self) -> Text:
        return tr("Recounted: {change}", change=self.change())

    def notices(self) -> Iterator[Notice]:
        yield Notice(self.person, tr("Your working days or holidays have changed, so {change}.", change=self.change()))


@dataclass(frozen=True)
class RequestClosed(Event):
    """The notices that asked for a decision on a request no longer apply. `outcome` replaces their buttons."""

    kind: ClassVar[str] = "request.closed"
    request: str
    outcome: str

    def facts(self) -> Mapping[str, Any]:
        return {"request": self.request}

    def notices(self) -> Iterator[Closing]:
        yield Closing(self.request, self.outcome)


@dataclass(frozen=True)
class RequestMoved(Event):
    """It has gone to another approver, and the one who had it can no longer decide it."""

    kind: ClassVar[str] = "request.moved"
    person: Person
    request: str
    dates: Text
    former: Person | None
    approver: Person

    def facts(self) -> Mapping[str, Any]:
        return {"request": self.request, "approver_id": self.approver.id}

    def notices(self) -> Iterator[Notice | Closing]:
        yield Closing(self.request, tr("It has gone to {approver} to decide.", approver=self.approver))
        if self.former:
            news = tr(
                "{person}'s request for {dates} has gone to {approver}, so it no longer waits for you.",
                person=self.person,
                dates=self.dates,
                approver=self.approver,
            )
            yield Notice(self.former, news)
