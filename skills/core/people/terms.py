"""What holds for a person from a date: where and when they work, their policy and their allowance."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple


class Terms(NamedTuple):
    region: str
    team: str
    work_days: str
    policy: str
    """Empty unless the roster names one."""
    allowance: Decimal | None
    """Their own days for a full year. None takes their share of the policy's."""


class Earlier(NamedTuple):
    """A value that one of the terms had before a day. A person's own fields hold the latest values."""

    term: str
    before: date
    value: str | None


class Spell(NamedTuple):
    """A time of employment, both ends included."""

    first: date
    last: date


TermValue = str | Decimal | None


def terms_on(day: date, latest: Terms, earlier: Sequence[Earlier]) -> Terms:
    """`earlier` is in date order."""
    terms = latest._asdict()
    for term, before, value in reversed(earlier):
        if day < before:
            terms[term] = _read(term, value)
    return Terms(**terms)


def with_change(
    latest: Terms, earlier: Sequence[Earlier], term: str, value: TermValue, since: date
) -> tuple[TermValue, tuple[Earlier, ...]]:
    """The term's latest value and all the earlier ones, with this value from a day until the next change after it."""
    starts = [date.min, *(entry.before for entry in earlier if entry.term == term)]
    by_start = {start: getattr(terms_on(start, latest, earlier), term) for start in starts}
    by_start[since] = value
    entries = [entry for entry in earlier if entry.term != term]
    current = by_start[date.min]
    for start, following in sorted(by_start.items()):
        if following != current:
            entries.append(Earlier(term, start, None if current is None else str(current)))
            current = following
    return current, tuple(sorted(entries, key=lambda entry: (entry.before, entry.term)))


def _read(term: str, value: str | None) -> TermValue:
    return Decimal(value) if term == "allowance" and value is not None else value
