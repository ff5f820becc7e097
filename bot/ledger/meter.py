"""Writes a ledger row for every call, and reserves its budget first, so that nothing running at once can overshoot."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from uuid import uuid4

import sqlalchemy as sa
from dateutil.relativedelta import relativedelta

from bot.ledger.tables import charges, spending
from bot.runs.clock import Clock
from bot.runs.context import current_meter
from bot.settings import Budgets
from bot.telemetry import Telemetry
from planner import Refuse
from planner.models.completion import Tokens
from planner.models.prices import Prices
from planner.models.usage import Charge, Meter
from planner.text import Text, tr
from skills import Person
from skills.core.storage.database import Database, Insert, Session
from skills.core.workplace import OPERATOR

_OUTPUT_WEIGHT = 5
"""About how many prompt tokens cost as much as one token of output."""


class _Spend(NamedTuple):
    """Tokens count only where the price is unknown."""

    cost: Decimal
    tokens: int

    @classmethod
    def of(cls, charge: Charge) -> "_Spend":
        if charge.cost is None:
            return cls(Decimal(0), charge.tokens.prompt + charge.tokens.output)
        return cls(charge.cost, 0)


class _Reservation(NamedTuple):
    id: str
    held: _Spend


class _Limit(NamedTuple):
    budget: str
    cost: Decimal
    tokens: int
    refusal: Text


@dataclass(frozen=True)
class Ledger:
    database: Database
    clock: Clock
    prices: Prices
    budgets: Budgets
    telemetry: Telemetry

    async def charge_embedding(self, model: str, tokens: int | None, seconds: float, ok: bool) -> None:
        """To the request in hand, or else to the operator."""
        meter = current_meter.get() or LedgerMeter(self, None, OPERATOR, self.clock.now())
        charge = meter.charge("embedding", model, Tokens(tokens or 0, estimated=ok and tokens is None))
        await meter.settle(replace(charge, seconds=seconds, ok=ok))


class LedgerMeter(Meter):
    def __init__(self, ledger: Ledger, run_id: str | None, person: Person, now: datetime) -> None:
        super().__init__(ledger.prices)
        self.ledger = ledger
        self.run_id = run_id
        self.person = person
        self.now = now.astimezone(UTC)

    async def reserve(self, most: Charge) -> object:
        id = uuid4().hex
        async with self.ledger.database.transaction(lasting=False) as db:
            if most.cost is None:
                most = replace(most, cost=await self._cost_at_last_rate(db, most))
            # If the process dies during the call, this row stays as its record.
            unanswered = self.charge(most.purpose, most.model, Tokens(most.tokens.prompt // 3, estimated=True))
            await self._write(db, id, unanswered)
            # Last, since every request waits for the lock on the workspace's total.
            exceeded = await self._spend(db, _Spend.of(most))
            if exceeded:
                still_works = tr("Everyday requests, the Home tab, forms and buttons still work.")
                raise Refuse(Text(exceeded.refusal, " ", still_works))
        return _Reservation(id, _Spend.of(most))

    async def settle(self, charge: Charge, reservation: object = None) -> None:
        await super().settle(charge)
        self.ledger.telemetry.charged(charge)
        if not isinstance(reservation, _Reservation):
            reservation = _Reservation(uuid4().hex, _Spend(Decimal(0), 0))
        spent = _Spend.of(charge)
        held = reservation.held
        async with self.ledger.database.transaction(lasting=False) as db:
            await self._write(db, reservation.id, charge)
            await self._spend(db, _Spend(spent.cost - held.cost, spent.tokens - held.tokens))

    async def _cost_at_last_rate(self, db: Session, charge: Charge) -> Decimal | None:
        """An estimate from the model's last answer, for a name such as a deployment's that has no price of its own."""
        answered = sa.select(charges).where(charges.c.model == charge.model, charges.c.ok, charges.c.prompt > 0)
        last = await db.first(answered.order_by(charges.c.day.desc(), charges.c.at.desc()).limit(1))
        if last is None or not last.cost:
            return None
        rate: Decimal = last.cost / (last.prompt + _OUTPUT_WEIGHT * last.output)
        estimate = rate * (charge.tokens.prompt + _OUTPUT_WEIGHT * charge.tokens.output)
        # Rounded as the budgets store it, so that settling takes back just what was reserved.
        return round(estimate, 10)

    async def _spend(self, db: Session, spend: _Spend) -> _Limit | None:
        """Add to each budget's total. Gives the first limit that this takes a total past."""
        limits = self._limits()
        rows = [{"budget": limit.budget, "day": self.now.date(), **spend._asdict()} for limit in limits]
        totals = {total.budget: total for total in await db.all(_adding(db.database.insert), rows)}
        for limit in limits:
            total = totals[limit.budget]
            if (spend.cost and total.cost > limit.cost) or (spend.tokens and total.tokens > limit.tokens):
                return limit
        return None

    def _limits(self) -> list[_Limit]:
        budgets = self.ledger.budgets
        resets = self.now.date() + relativedelta(months=1, day=1)
        return [
            _Limit(
                f"workspace:{self.now:%Y-%m}",
                budgets.workspace_month_usd,
                budgets.workspace_month_tokens,
                tr("The company's model budget for this month is used up. It resets on {day:d MMMM}.", day=resets),
            ),
            _Limit(
                f"person:{self.person.id}:{self.person.day_at(self.now)}",
                budgets.person_day_usd,
                budgets.person_day_tokens,
                tr("Your model budget for today is used up. It resets at midnight, your time."),
            ),
            _Limit(
                f"run:{self.run_id}",
                budgets.request_usd,
                budgets.request_tokens,
                tr("That would cost more than one request may. Please ask for less at once."),
            ),
        ]

    async def _write(self, db: Session, id: str, charge: Charge) -> None:
        about = {"id": id, "run_id": self.run_id, "person_id": self.person.id or None}
        row = vars(charge) | vars(charge.tokens) | about | {"day": self.now.date(), "at": self.now.timestamp()}
        await db.upsert(charges, [{column.name: row[column.name] for column in charges.c}])


@cache
def _adding(dialect_insert: Callable[[sa.Table], Insert]) -> sa.Executable:
    insert = dialect_insert(spending)
    added = {name: spending.c[name] + insert.excluded[name] for name in ("cost", "tokens")}
    return insert.on_conflict_do_update(index_elements=["budget"], set_=added).returning(spending)
