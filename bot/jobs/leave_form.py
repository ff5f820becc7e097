"""The form for requesting leave, which needs no planner."""

import re
from collections.abc import Mapping
from typing import Any

from bot.runs.replies import REASON, DateField, Form, SelectField, TextField, reason_field
from planner.text import tr
from skills.core.policy.policies import Policies

NAME = "request"
FUNCTION = "leave.request"
_HALF_DAYS = ("am", "pm")


def form(policies: Policies) -> Form:
    lengths: dict[str, str] = {"full": tr("Whole days"), "am": tr("Morning only"), "pm": tr("Afternoon only")}
    types = {
        name: tr("Working from home") if policies.is_working(name) else name.capitalize() for name in policies.types
    }
    hours = TextField(name="hours", label=tr("Hours, if it is less than a day"), optional=True, most_characters=5)
    return Form(
        name=NAME,
        heading=tr("Request leave"),
        blocks=[
            DateField(name="start", label=tr("First day")),
            DateField(name="end", label=tr("Last day"), optional=True),
            SelectField(name="part", label=tr("Length"), options=lengths, initial="full"),
            *([hours] if policies.counts_hours else []),
            SelectField(name="type", label=tr("Type"), options=types, initial="annual"),
            reason_field(),
        ],
        submit=tr("Request"),
        close=tr("Close"),
    )


def errors(values: Mapping[str, str | None]) -> dict[str, str]:
    """What is wrong, by the field's name."""
    start = values.get("start")
    if not start:
        return {"start": tr("Pick the first day.")}
    end = values.get("end") or start
    if end < start:
        return {"end": tr("The last day is before the first.")}
    if end != start and values.get("part") in _HALF_DAYS:
        return {"part": tr("A half day is one day. Clear the last day, or pick whole days.")}
    if _hours(values) and not re.fullmatch(r"\d\d?(\.\d\d?)?", _hours(values)):
        return {"hours": tr("Write a number, such as 2 or 1.5.")}
    return {}


def _hours(values: Mapping[str, str | None]) -> str:
    return (values.get("hours") or "").strip().replace(",", ".")


def arguments(values: Mapping[str, str | None]) -> dict[str, Any]:
    """The arguments of `FUNCTION`."""
    start = values["start"]
    end = values.get("end") or start
    part = values.get("part")
    when = f"{start} {part}" if part in _HALF_DAYS else f"{start} to {end}"
    if _hours(values):
        when = f"{_hours(values)} hours a day {when}"
    return {"people": "me", "when": when, "type": values.get("type") or "annual", "reason": values.get(REASON)}
