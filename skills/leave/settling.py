"""The one way in which a booking is added or given a new status, from chat, a form or a file, and all that follows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from planner import Text
from planner.text import tr
from skills.core.people.person import Person
from skills.leave import displacing, store
from skills.leave.approvers import Approvers
from skills.leave.domain.booking import LIVE, Leave, with_status
from skills.leave.events import BalanceExceeded
from skills.leave.report import private_notes


class Settled(NamedTuple):
    refunds: dict[int, Text]
    """What sickness gave back, by person's id."""
    notes: list[Text]
    """Those, and all else that followed, each for those who may read it."""


async def add(
    approvers: Approvers,
    persons: Mapping[int, Person],
    new: Sequence[Leave],
    only_displacing: Sequence[Leave] | None = None,
) -> Settled:
    """Store new bookings, which have been checked. A large file knows which of them overlap anything."""
    await store.add(approvers.at, new)
    followed = new if only_displacing is None else only_displacing
    return await _follow_approval(approvers, persons, with_status(followed, "approved"))


async def settle(
    approvers: Approvers, persons: Mapping[int, Person], changed: Sequence[Leave], reason: str | None = None
) -> Settled:
    """Store the new status of these bookings. `reason` is that of whoever approves or rejects them."""
    at = approvers.at
    await store.save(at, changed, "status")
    await store.add_decisions(at, with_status(changed, "approved"), True, reason)
    await store.add_decisions(at, with_status(changed, "rejected"), False, reason)
    restored = await displacing.restore(approvers, persons, [leave for leave in changed if leave.status not in LIVE])
    refunds, notes = await _follow_approval(approvers, persons, with_status(changed, "approved"))
    return Settled(refunds, [*restored, *notes])


async def _follow_approval(approvers: Approvers, persons: Mapping[int, Person], approved: Sequence[Leave]) -> Settled:
    refunds = await displacing.displace(approvers, persons, approved)
    exceeded = await _tell_hr_of_excess(approvers, persons, approved)
    return Settled(refunds, [*private_notes(approvers, persons, refunds), *exceeded])


async def _tell_hr_of_excess(
    approvers: Approvers, persons: Mapping[int, Person], approved: Sequence[Leave]
) -> list[Text]:
    """Sickness is never refused for want of a balance. HR hears of it, unless it comes from their own file."""
    at = approvers.at
    sick = [leave for leave in approved if at.policies.is_sickness(leave.type)]
    limited = [leave for leave in sick if leave.charged or at.policies.has_own_balance(leave.type)]
    if not limited or not at.caller.id:
        return []
    owners = [persons[leave.person_id] for leave in limited]
    accounts = await store.accounts(at, owners, min(leave.start for leave in limited))
    touched = {}
    for leave in limited:
        account = accounts[leave.person_id]
        for day in (leave.start, leave.end):
            touched[leave.person_id, account.years.year_of(day), account.balance_of(leave)] = account
    hr = [colleague for colleague in approvers.hr if colleague.id != at.caller.id]
    notes = []
    for (_, year, balance), account in touched.items():
        statement = account.statement(year, at.today, balance) if balance else None
        if balance and statement and statement.measure.amount(statement.left) < 0:
            over = statement.measure.describe(-statement.left)
            event = BalanceExceeded(account.person, balance, year, account.years.name(year), over, hr)
            at.emit(event)
            note = tr("{news}. HR is told.", news=event.audit_entry())
            notes.append(Text.private(note, approvers.readers(account.person)))
    return notes
