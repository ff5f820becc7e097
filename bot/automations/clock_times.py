"""Times of day as people write them: "at 4pm", "at 9 and 17:30", "in the morning"."""

import re
from datetime import time

_TIME = r"(?:noon|midday|midnight|(?:half past )?\d{1,2}(?:[:.h]\d\d)?(?: ?(?:[ap]m|o'?clock))?)"
_ENDS = r"(?![\w:/-])"
_SURELY_A_TIME = r"(?=noon|midday|midnight|half past|\d{1,2}(?::\d\d|(?:\.\d\d)? ?(?:[ap]m|o'?clock)))"
CLOCK_TIMES = re.compile(
    rf"(?:\b(?:at|around) |@ ?|(?<![\w:/.-]){_SURELY_A_TIME}){_TIME}{_ENDS}(?:(?:,| and|, and) (?:at )?{_TIME}{_ENDS})*"
)
_PARTS_OF_DAY = {"morning": 9, "lunchtime": 12, "afternoon": 14, "evening": 18, "night": 20, "end of day": 17}
_PART_OF_DAY = re.compile(rf"\b(?P<lead>in the |at |this |every |each )?(?P<part>{'|'.join(_PARTS_OF_DAY)})(?P<s>s)?\b")
_USUAL_HOUR = 9
_LAST_AFTERNOON_HOUR = 6
"""A bare "at 4" is in the afternoon, and a bare "at 8" in the morning."""


def take_times(text: str) -> tuple[tuple[time, ...], str]:
    """The times, by default 09:00, and the rest of the text. Raises `ValueError` for one that no clock shows."""
    parts = [found["part"] for found in _PART_OF_DAY.finditer(text)]
    text = _PART_OF_DAY.sub(_without_part, text)
    written = [one for found in CLOCK_TIMES.finditer(text) for one in re.findall(_TIME, found[0])]
    times = {_read_time(one, parts[0] if len(parts) == 1 else None) for one in written}
    times = times or {time(_PARTS_OF_DAY[part]) for part in parts} or {time(_USUAL_HOUR)}
    return tuple(sorted(times)), " ".join(CLOCK_TIMES.sub(" ", text).split())


def _without_part(found: re.Match[str]) -> str:
    """What "every morning", "this evening" and "Monday mornings" say about the days stays."""
    if found["lead"] in ("every ", "each "):
        return "every day"
    if found["lead"] == "this ":
        return "today"
    return "every" if found["s"] and not found["lead"] else ""


def _read_time(written: str, part: str | None) -> time:
    if not re.search(r"\d", written):
        return time(0 if written == "midnight" else 12)
    digits, *minutes = re.findall(r"\d+", written)
    hour = int(digits)
    minute = 30 if written.startswith("half") else int(minutes[0]) if minutes else 0
    if written.endswith(("am", "pm")):
        if hour > 12 and written.endswith("am"):
            raise ValueError(written)
        return time(hour if hour > 12 else hour % 12 + (12 if written.endswith("pm") else 0), minute)
    is_later = part != "morning" if part else hour <= _LAST_AFTERNOON_HOUR
    return time(hour + 12 if is_later and hour < 12 and not digits.startswith("0") else hour, minute)
