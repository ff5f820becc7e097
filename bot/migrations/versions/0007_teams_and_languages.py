"""People's languages and Teams accounts, and where Teams can be written to."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("people", sa.Column("language", sa.Text(), nullable=False, server_default=""))
    op.add_column("people", sa.Column("chat_language", sa.Text(), nullable=False, server_default=""))
    op.add_column("people", sa.Column("teams_id", sa.Text()))
    op.add_column("people", sa.Column("last_chat", sa.Text(), nullable=False, server_default=""))
    op.create_index("ix_people_teams_id", "people", ["teams_id"])
    op.create_table(
        "teams_users",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("service_url", sa.Text(), nullable=False),
        sa.Column("seen_in", sa.Text(), nullable=False),
        sa.Column("locale", sa.Text()),
        sa.Column("conversation", sa.Text()),
        sa.Column("home", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_teams_users_conversation", "teams_users", ["conversation"])
    op.create_table(
        "teams_channels",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("service_url", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Text()),
        sa.Column("team_name", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_shared", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
