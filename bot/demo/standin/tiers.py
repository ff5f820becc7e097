"""Slack's documented rate limits, at the least that each tier promises."""

import time
from collections import defaultdict, deque

_IN_A_MINUTE = {
    "users.list": 20,
    "chat.update": 50,
    "chat.delete": 50,
    "conversations.history": 50,
    "conversations.info": 50,
    "conversations.open": 50,
    "conversations.replies": 50,
    "users.conversations": 50,
    "users.lookupByEmail": 50,
    "conversations.members": 100,
    "users.info": 100,
    "views.open": 100,
    "views.publish": 100,
}
_POSTS_TO_A_CHANNEL = (3, 3)
"""One a second, with short bursts."""


class Tiers:
    def __init__(self) -> None:
        self.refusals: defaultdict[str, int] = defaultdict(int)
        self._calls: defaultdict[str, deque[float]] = defaultdict(deque)

    def admit(self, method: str, counted_as: str) -> float:
        """The seconds until the call would be allowed. If there are none, it is counted."""
        if method != "chat.postMessage" and method not in _IN_A_MINUTE:
            return 0
        most, seconds = _POSTS_TO_A_CHANNEL if method == "chat.postMessage" else (_IN_A_MINUTE[method], 60)
        now = time.monotonic()
        calls = self._calls[counted_as]
        while calls and calls[0] <= now - seconds:
            calls.popleft()
        if len(calls) >= most:
            self.refusals[method] += 1
            return calls[0] + seconds - now
        calls.append(now)
        return 0
