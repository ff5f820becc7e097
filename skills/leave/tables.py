"""Leave's tables. A leave year goes by the calendar year in which it starts."""

import sqlalchemy as sa

from skills.core.storage.database import Exact, metadata


def _person(primary_key: bool = False, index: bool = False) -> sa.Column[int]:
    owner = sa.ForeignKey("people.id", ondelete="CASCADE")
    return sa.Column("person_id", owner, nullable=False, primary_key=primary_key, index=index)


bookings = sa.Table(
    "bookings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("request", sa.Text, nullable=False),  # shared by the bookings that are approved together
    _person(),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("start", sa.Date, nullable=False),
    sa.Column("end", sa.Date, nullable=False),
    sa.Column("part", sa.Text, nullable=False),  # full, am or pm
    sa.Column("status", sa.Text, nullable=False),  # pending, approved, rejected or cancelled
    sa.Column("reason", sa.Text),
    # These two are fixed when it is booked, so that a new pattern or policy cannot rewrite leave already taken.
    sa.Column("worked", sa.Text, nullable=False),  # a mark for each day from start to end: see `booking.marks`
    sa.Column("charged", sa.Boolean, nullable=False),  # whether it spends annual leave
    sa.Column("filed_by", sa.Integer),
    sa.Column("filed_on", sa.Date),
    sa.Column("asked_id", sa.Integer),  # the approver who last got a notice, and when
    sa.Column("asked_on", sa.Date),
    sa.Column("wished_start", sa.Date),  # the dates as asked for, with the days not worked at each end
    sa.Column("wished_end", sa.Date),
    sa.Column("displaced_by", sa.Text),  # the request or last day that cancelled it, and the status that it had
    sa.Column("displaced_from", sa.Text),
    sa.Column("hours", Exact(2)),  # if it is only so many hours of one day
    sa.Column("hours_per_day", Exact(2)),  # if it was booked under a policy that counts hours
    sa.Column("claimed", Exact(6)),  # if it is no absence, but a claim to so many days for work done on that date
    sa.Column("steps", sa.Text),  # who has yet to approve it, between commas, if a rule set the steps
    sa.Column("compulsory", sa.Boolean, nullable=False, server_default=sa.false()),  # part of a shutdown
    sa.Index(None, "person_id", "end"),
    sa.Index(None, "status", "end", "start", "person_id"),  # all that is needed to find who is away
)

decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _person(index=True),
    sa.Column("request", sa.Text, nullable=False),
    sa.Column("approver_id", sa.ForeignKey("people.id", ondelete="SET NULL")),
    sa.Column("approved", sa.Boolean, nullable=False),
    sa.Column("at", sa.Double, nullable=False),  # seconds since 1970
    sa.Column("reason", sa.Text),
)

adjustments = sa.Table(
    "adjustments",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _person(index=True),
    sa.Column("year", sa.Integer, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),  # manual, opening, or carried (which can expire)
    sa.Column("days", Exact(6), nullable=False),  # six places hold any hundredth of an hour
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("balance", sa.Text, nullable=False, server_default="annual"),
    sa.Column("day", sa.Date),  # when it was made, or the day on which an opening balance stands
    sa.Column("figure", Exact(6)),  # the opening balance that it brings about, in days
)

delegations = sa.Table(
    "delegations",
    metadata,
    _person(primary_key=True),
    sa.Column("start", sa.Date, primary_key=True),  # one person's never overlap
    sa.Column("end", sa.Date, nullable=False),
    sa.Column("delegate_id", sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
)

feeds = sa.Table(
    "calendar_feeds",
    metadata,
    _person(primary_key=True),
    sa.Column("team", sa.Text, primary_key=True),  # empty for everyone whom they follow
    sa.Column("token_hash", sa.Text, nullable=False, unique=True),
)

invitees = sa.Table("invitees", metadata, _person(primary_key=True))
"""Those who have switched calendar invitations on."""

invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("uid", sa.Text, primary_key=True),
    _person(index=True),
    sa.Column("sequence", sa.Integer, nullable=False),
    sa.Column("start", sa.Date, nullable=False),
    sa.Column("end", sa.Date, nullable=False),
    sa.Column("part", sa.Text, nullable=False),
    sa.Column("hours", Exact(2)),
)

warnings = sa.Table(
    "balance_warnings",
    metadata,
    _person(primary_key=True),
    sa.Column("year", sa.Integer, primary_key=True),
    sa.Column("balance", sa.Text, primary_key=True),
)
