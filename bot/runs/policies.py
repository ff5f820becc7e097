"""The policies that this process works by. They live in the database, where another process may change them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.settings import BadSetting
from skills.core.policy import store
from skills.core.policy.file import PolicyFile
from skills.core.policy.policies import Policies
from skills.core.storage.database import Session
from skills.core.workplace import Workplace
from skills.files import BadFile
from skills.files.policy import save_policy


class CurrentPolicies:
    def __init__(self, setting: PolicyFile | None) -> None:
        """`setting` is the file that DESKHAND_POLICY_FILE names."""
        self.policies = Policies()
        self._setting = setting
        self._number = 0

    async def load(self, db: Session, now: datetime) -> None:
        """The setting's file holds at once if it has changed since it was last applied. `save` stores it."""
        stored = await store.load_policies(db)
        self._number = stored.number
        self.policies = stored.policies
        if self._setting and self._setting != stored.from_setting:
            today = now.astimezone(ZoneInfo(self._setting.timezone)).date()
            self.policies = stored.policies.with_file(self._setting, today)

    async def refresh(self, db: Session) -> None:
        """Take up a file that has been given since."""
        if await store.latest_number(db) != self._number:
            stored = await store.load_policies(db)
            self._number = stored.number
            self.policies = stored.policies

    async def save(self, at: Workplace) -> None:
        """Store the setting's file if it is new. With none, the defaults are stored, so that past years keep them."""
        stored = await store.load_policies(at.db)
        is_new = self._setting is not None and self._setting != stored.from_setting
        if not is_new and stored.number:
            return
        try:
            async with at.transaction():
                await save_policy(at, stored.policies, self._setting or stored.policies.file, from_setting=is_new)
        except BadFile as error:
            raise BadSetting(f"DESKHAND_POLICY_FILE: {error}") from None
