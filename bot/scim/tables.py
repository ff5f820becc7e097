"""What the identity provider has said of each user, which it expects to read back as it wrote it."""

import sqlalchemy as sa

from skills.core.storage.database import metadata

scim_users = sa.Table(
    "scim_users",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    # Null while the user has no email address, without which nobody can be on the roster.
    sa.Column("person_id", sa.ForeignKey("people.id", ondelete="CASCADE"), unique=True),
    sa.Column("user_name", sa.Text, unique=True),  # in lower case
    sa.Column("external_id", sa.Text, index=True),
    sa.Column("manager", sa.Text, index=True),  # as the provider names them, in lower case. They may come later
    sa.Column("resource", sa.JSON(none_as_null=True)),  # null for someone who has only been imported
    sa.Column("deleted", sa.Boolean, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sqlite_autoincrement=True,
)
