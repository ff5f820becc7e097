"""Dated terms, several policies, balances by type, hours, approval steps, invitations and SCIM.

Every balance stays as it was. So a part-timer with no allowance of their own keeps the policy's whole one.
"""

import re
from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_OPENING = re.compile(r"Correction to an opening balance of (\S+) days? on (\d{4}-\d\d-\d\d)")
_DEFAULT_ALLOWANCE = 25
_FULL_TIME_DAYS = 5


def upgrade() -> None:
    _add_columns()
    _create_tables()
    old_policies = sa.table("policies", sa.column("year", sa.Integer), sa.column("policy", sa.JSON))
    policies = {row.year: row.policy for row in op.get_bind().execute(sa.select(old_policies).order_by("year"))}
    year_starts = policies[max(policies)]["year_starts"] if policies else "01-01"
    _move_policies(policies, year_starts)
    _move_allowances(policies, year_starts)
    _date_adjustments()
    _rekey_tables()


def _person(**options: Any) -> sa.Column[int]:
    return sa.Column("person_id", sa.Integer(), sa.ForeignKey("people.id", ondelete="CASCADE"), **options)


def _add_columns() -> None:
    new: dict[str, list[sa.Column[Any]]] = {
        "people": [
            sa.Column("employee_number", sa.Text()),
            sa.Column("policy", sa.Text(), nullable=False, server_default=""),
            sa.Column("allowance", sa.BigInteger()),
            sa.Column("earlier", sa.JSON(), nullable=False, server_default="[]"),
            sa.Column("former_spells", sa.JSON(), nullable=False, server_default="[]"),
            sa.Column("held", sa.JSON(), nullable=False, server_default="[]"),
            sa.Column("suspended", sa.Boolean(), nullable=False, server_default=sa.false()),
        ],
        "holidays": [sa.Column("part", sa.Text(), nullable=False, server_default="full")],
        "bookings": [
            sa.Column("hours", sa.BigInteger()),
            sa.Column("hours_per_day", sa.BigInteger()),
            sa.Column("claimed", sa.BigInteger()),
            sa.Column("steps", sa.Text()),
            sa.Column("compulsory", sa.Boolean(), nullable=False, server_default=sa.false()),
        ],
        "adjustments": [
            sa.Column("balance", sa.Text(), nullable=False, server_default="annual"),
            sa.Column("day", sa.Date()),
            sa.Column("figure", sa.BigInteger()),
        ],
    }
    for table, columns in new.items():
        for column in columns:
            op.add_column(table, column)


def _create_tables() -> None:
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), primary_key=True),
        _person(nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("approver_id", sa.Integer(), sa.ForeignKey("people.id", ondelete="SET NULL")),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text()),
    )
    op.create_index("ix_decisions_person_id", "decisions", ["person_id"])
    op.create_table("invitees", _person(primary_key=True, autoincrement=False))
    op.create_table(
        "invitations",
        sa.Column("uid", sa.Text(), primary_key=True),
        _person(nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("start", sa.Date(), nullable=False),
        sa.Column("end", sa.Date(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("hours", sa.BigInteger()),
    )
    op.create_index("ix_invitations_person_id", "invitations", ["person_id"])
    op.create_table(
        "scim_users",
        sa.Column("id", sa.Integer(), primary_key=True),
        _person(unique=True),
        sa.Column("user_name", sa.Text(), unique=True),
        sa.Column("external_id", sa.Text()),
        sa.Column("manager", sa.Text()),
        sa.Column("resource", sa.JSON(none_as_null=True)),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_scim_users_external_id", "scim_users", ["external_id"])
    op.create_index("ix_scim_users_manager", "scim_users", ["manager"])


def _move_policies(policies: dict[int, Any], year_starts: str) -> None:
    """Each holds from the first day of its leave year, and came from the setting, as no other way existed."""
    files = op.create_table(
        "policy_files",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("given_on", sa.Date(), nullable=False),
        sa.Column("written", sa.JSON(), nullable=False),
        sa.Column("from_setting", sa.Boolean(), nullable=False),
    )
    for year, written in policies.items():
        given_on = date.fromisoformat(f"{year}-{year_starts}")
        op.get_bind().execute(files.insert().values(given_on=given_on, written=written, from_setting=True))
    op.drop_table("policies")


def _move_allowances(policies: dict[int, Any], year_starts: str) -> None:
    """Amounts are in hundredths of a day."""
    connection = op.get_bind()
    own: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for row in connection.execute(sa.text("SELECT person_id, year, days FROM allowances ORDER BY year")):
        own[row.person_id][row.year] = row.days
    of_policy = {year: round(Decimal(policy["allowance"]) * 100) for year, policy in policies.items()}
    for row in connection.execute(sa.text("SELECT id, work_days FROM people")).all():
        if row.id not in own and len(row.work_days.split()) < _FULL_TIME_DAYS:
            own[row.id] = of_policy or {0: _DEFAULT_ALLOWANCE * 100}
    updates = []
    for person_id, by_year in own.items():
        latest, *_ = by_year.values()
        earlier = []
        for year, hundredths in by_year.items():
            if hundredths != latest:
                earlier.append(["allowance", f"{year}-{year_starts}", str(Decimal(latest) / 100)])
                latest = hundredths
        updates.append({"who": person_id, "allowance": latest, "earlier": earlier})
    people = sa.table("people", sa.column("id"), sa.column("allowance"), sa.column("earlier", sa.JSON))
    if updates:
        connection.execute(people.update().where(people.c.id == sa.bindparam("who")), updates)
    op.drop_table("allowances")


def _date_adjustments() -> None:
    """They go from two decimals to six, and what their reasons held in words goes into columns."""
    connection = op.get_bind()
    names = ("id", "kind", "days", "reason", "figure")
    table = sa.table("adjustments", *map(sa.column, names), sa.column("day", sa.Date))
    updates = []
    for row in connection.execute(sa.select(table.c.id, table.c.kind, table.c.days, table.c.reason)):
        reason = row.reason.removeprefix("Adjustment: ") if row.kind == "manual" else ""
        opening = _OPENING.fullmatch(row.reason) if row.kind == "opening" else None
        day = date.fromisoformat(opening[2]) if opening else None
        figure = round(Decimal(opening[1]) * 10**6) if opening else None
        updates.append({"which": row.id, "days": row.days * 10**4, "reason": reason, "day": day, "figure": figure})
    if updates:
        connection.execute(table.update().where(table.c.id == sa.bindparam("which")), updates)


def _rekey_tables() -> None:
    op.create_table(
        "delegations",
        _person(primary_key=True),
        sa.Column("start", sa.Date(), primary_key=True),
        sa.Column("end", sa.Date(), nullable=False),
        sa.Column("delegate_id", sa.Integer(), sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
    )
    columns = 'person_id, start, "end", delegate_id'
    op.execute(f"INSERT INTO delegations ({columns}) SELECT {columns} FROM delegates")
    op.create_table(
        "calendar_feeds",
        _person(primary_key=True),
        sa.Column("team", sa.Text(), primary_key=True),
        sa.Column("token_hash", sa.Text(), nullable=False, unique=True),
    )
    op.execute("INSERT INTO calendar_feeds (person_id, team, token_hash) SELECT person_id, '', token_hash FROM feeds")
    op.create_table(
        "balance_warnings",
        _person(primary_key=True),
        sa.Column("year", sa.Integer(), primary_key=True),
        sa.Column("balance", sa.Text(), primary_key=True),
    )
    op.execute(
        "INSERT INTO balance_warnings (person_id, year, balance) SELECT person_id, year, 'annual' FROM expiry_warnings"
    )
    for table in ("delegates", "feeds", "expiry_warnings"):
        op.drop_table(table)
