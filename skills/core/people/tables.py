"""The roster, and changes to public holidays."""

import sqlalchemy as sa

from skills.core.storage.database import Exact, metadata

people = sa.Table(
    "people",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("email", sa.Text, nullable=False, unique=True),  # in lower case
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),  # see `names.search_words`
    sa.Column("chat_id", sa.Text, index=True),
    sa.Column("manager_id", sa.ForeignKey("people.id"), index=True),
    sa.Column("team", sa.Text, nullable=False, index=True),
    sa.Column("region", sa.Text, nullable=False),  # such as GB-ENG, or empty for no public holidays
    sa.Column("timezone", sa.Text, nullable=False),
    sa.Column("work_days", sa.Text, nullable=False),  # such as "Mon Tue Wed:am"
    sa.Column("role", sa.Text, nullable=False, index=True),  # employee, hr, admin or "hr admin"
    sa.Column("start_date", sa.Date),
    sa.Column("end_date", sa.Date),  # a leaver's last day
    sa.Column("added_on", sa.Date, nullable=False),  # nothing carries over from leave years before this day's
    sa.Column("employee_number", sa.Text),
    sa.Column("policy", sa.Text, nullable=False, server_default=""),  # empty unless the roster names one
    sa.Column("allowance", Exact(2)),  # their own days for a full year
    # `Person` explains these three lists. They are here so that reading a person is one statement.
    sa.Column("earlier", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("former_spells", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("held", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("language", sa.Text, nullable=False, server_default=""),  # the roster's, such as "de"
    sa.Column("chat_language", sa.Text, nullable=False, server_default=""),  # that of their chat's own settings
    sa.Column("teams_id", sa.Text, index=True),  # as `chat_id` is Slack's
    sa.Column("last_chat", sa.Text, nullable=False, server_default=""),  # where they last wrote or pressed
    sqlite_autoincrement=True,
)

holidays = sa.Table(
    "holidays",
    metadata,
    sa.Column("region", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
    # "listed" days replace the package's for their region and year; "added" and "removed" then apply on top.
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("part", sa.Text, nullable=False, server_default="full"),  # what is off: full, am or pm
)
