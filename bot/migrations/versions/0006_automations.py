"""Automations, and a mark on the events that they have yet to see."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "automations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("plan", sa.Text(), nullable=False),
        sa.Column("schedule", sa.JSON(none_as_null=True)),
        sa.Column("trigger", sa.JSON(none_as_null=True)),
        sa.Column("event_kind", sa.Text()),
        sa.Column("posting", sa.JSON(none_as_null=True)),
        sa.Column("paused", sa.Text()),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("due", sa.Double()),
        sa.Column("wanted", sa.Text()),
        sa.Column("hour", sa.Integer(), nullable=False),
        sa.Column("runs_in_hour", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("last_at", sa.Double()),
        sa.Column("last_outcome", sa.Text()),
        sa.Column("last_problem", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    for column in ("person_id", "event_kind", "due", "wanted"):
        op.create_index(f"ix_automations_{column}", "automations", [column])
    op.add_column("events", sa.Column("unseen_since", sa.Double()))
    unseen = sa.text("unseen_since IS NOT NULL")
    op.create_index("ix_events_unseen", "events", ["id"], sqlite_where=unseen, postgresql_where=unseen)
    op.create_index("ix_events_kind_id", "events", ["kind", "id"])
