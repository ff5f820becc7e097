"""An index that finds who is away on a day without reading any booking."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_index("ix_bookings_status_end", "bookings")
    op.create_index("ix_bookings_status_end_start_person_id", "bookings", ["status", "end", "start", "person_id"])
