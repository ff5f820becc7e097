"""Where Teams can be written to. It gives a bot no way to ask, so each place is noted when it is first heard from."""

import sqlalchemy as sa

from skills.core.storage.database import metadata

teams_users = sa.Table(
    "teams_users",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("service_url", sa.Text, nullable=False),
    sa.Column("seen_in", sa.Text, nullable=False),  # a conversation in which Teams will say who they are
    sa.Column("locale", sa.Text),
    sa.Column("conversation", sa.Text, index=True),  # their own chat with the bot
    sa.Column("home", sa.Text),  # the outbox id of their latest Home card
)

teams_channels = sa.Table(
    "teams_channels",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("service_url", sa.Text, nullable=False),
    sa.Column("team_id", sa.Text),  # null for a group chat
    sa.Column("team_name", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("is_shared", sa.Boolean, nullable=False),
)
