"""The policy files in the database."""

from typing import NamedTuple

import sqlalchemy as sa

from skills.core.policy.file import PolicyFile
from skills.core.policy.policies import Policies, Version
from skills.core.storage.database import Session, metadata

policy_files = sa.Table(
    "policy_files",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("given_on", sa.Date, nullable=False),
    sa.Column("written", sa.JSON, nullable=False),
    sa.Column("from_setting", sa.Boolean, nullable=False),  # DESKHAND_POLICY_FILE named it
)
_LATEST = sa.select(sa.func.coalesce(sa.func.max(policy_files.c.id), 0))


class StoredPolicies(NamedTuple):
    policies: Policies
    number: int
    """That of the latest file, or 0 if none has been given."""
    from_setting: PolicyFile | None
    """The file that the setting named when it was last applied."""


async def latest_number(db: Session) -> int:
    number: int = await db.scalar(_LATEST)
    return number


async def load_policies(db: Session) -> StoredPolicies:
    stored = StoredPolicies(Policies(), 0, None)
    for row in await db.all(sa.select(policy_files).order_by(policy_files.c.id)):
        file = PolicyFile.of(row.written)
        policies = stored.policies.with_file(file, row.given_on)
        stored = StoredPolicies(policies, row.id, file if row.from_setting else stored.from_setting)
    return stored


async def add_file(db: Session, version: Version, from_setting: bool) -> None:
    row = {"given_on": version.given_on, "written": version.file.written, "from_setting": from_setting}
    await db.run(policy_files.insert().values(row))
