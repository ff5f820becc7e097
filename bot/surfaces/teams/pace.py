"""Keeps calls inside Teams's rate limits."""

import time
from collections import deque

_FOR_A_CONVERSATION = ((7, 1), (8, 2), (60, 30), (1800, 3600))
_FOR_THE_APP = ((50, 1),)
"""So many calls in so many seconds."""
_MARGIN = 0.1
"""Seconds, since calls do not arrive as evenly as they leave."""
_TIDY_AT = 5000


class _Window:
    def __init__(self, limits: tuple[tuple[int, int], ...]) -> None:
        self._limits = limits
        self.calls: deque[float] = deque(maxlen=limits[-1][0])
        self.not_before = 0.0

    def opens_at(self) -> float:
        full = [self.calls[-most] + seconds + _MARGIN for most, seconds in self._limits if len(self.calls) >= most]
        return max([self.not_before, *full])


class Pace:
    def __init__(self) -> None:
        self._app = _Window(_FOR_THE_APP)
        self._conversations: dict[str, _Window] = {}

    def take_turn(self, conversation: str | None) -> float:
        """The seconds to wait. If there are none, the call is counted."""
        now = time.monotonic()
        windows = [self._app, self._window_of(conversation, now)] if conversation else [self._app]
        seconds = max(window.opens_at() for window in windows) - now
        if seconds > 0:
            return seconds
        for window in windows:
            window.calls.append(now)
        return 0

    def hold(self, conversation: str | None, seconds: float) -> None:
        """Teams has asked for a wait."""
        now = time.monotonic()
        window = self._window_of(conversation, now) if conversation else self._app
        window.not_before = now + seconds

    def _window_of(self, conversation: str, now: float) -> _Window:
        if conversation not in self._conversations and len(self._conversations) >= _TIDY_AT:
            busy = {id: window for id, window in self._conversations.items() if window.opens_at() > now}
            self._conversations = busy
        return self._conversations.setdefault(conversation, _Window(_FOR_A_CONVERSATION))
