"""The table of automations. Times are seconds since 1970, on the business clock unless noted."""

import sqlalchemy as sa

from skills.core.storage.database import metadata

automations = sa.Table(
    "automations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person_id", sa.ForeignKey("people.id", ondelete="CASCADE"), index=True),  # null for a morning post
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Column("schedule", sa.JSON(none_as_null=True)),
    sa.Column("trigger", sa.JSON(none_as_null=True)),
    sa.Column("event_kind", sa.Text, index=True),  # the trigger's
    sa.Column("posting", sa.JSON(none_as_null=True)),  # a morning post's channel and time zone
    sa.Column("paused", sa.Text),  # why it is, if it is
    sa.Column("since", sa.Double, nullable=False),  # when it was made or last changed, on the real clock
    sa.Column("due", sa.Double, index=True),
    sa.Column("wanted", sa.Text, index=True),  # the id of a run that its owner has asked for now
    sa.Column("hour", sa.Integer, nullable=False),
    sa.Column("runs_in_hour", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),  # in a row
    sa.Column("last_at", sa.Double),
    sa.Column("last_outcome", sa.Text),
    sa.Column("last_problem", sa.JSON(none_as_null=True)),  # as `text_to_json` writes it
)
