"""The kinds of job, and their JSON."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from bot.automations.running import AutomationDue
from bot.surfaces.inbound import (
    ButtonPressed,
    CommandGiven,
    HomeOpened,
    MessageDeleted,
    MessageEdited,
    MessageWritten,
    UserEvent,
)


class FormAccepted(UserEvent):
    """A form that has been checked, as the call that it makes or else as a plan that gets a card."""

    kind: Literal["accepted_form"] = "accepted_form"
    function: str
    arguments: dict[str, Any]
    plan: str = ""
    run_id: str | None = None
    """The run that offered the form."""


StoredEvent = MessageWritten | MessageEdited | MessageDeleted | ButtonPressed | FormAccepted | CommandGiven | HomeOpened


class Arrival(BaseModel):
    kind: Literal["arrival"] = "arrival"
    event: StoredEvent = Field(discriminator="kind")
    asked: datetime
    """On the business clock."""
    received: float
    """On the real clock."""
    out_of_turn: bool = False
    """The copy of an edit or a deletion that skips its conversation's queue, and only withdraws cards."""


class UpkeepDue(BaseModel):
    kind: Literal["upkeep"] = "upkeep"


Work = Arrival | UpkeepDue | AutomationDue
_WORK: TypeAdapter[Work] = TypeAdapter(Annotated[Work, Field(discriminator="kind")])


def work_to_json(work: Work) -> dict[str, Any]:
    return work.model_dump(mode="json")


def work_from_json(job: dict[str, Any]) -> Work:
    if "user" in job:
        job = {"kind": "arrival", "event": _from_first_format(job), "asked": job["asked"], "received": job["received"]}
    return _WORK.validate_python(job)


def _from_first_format(job: dict[str, Any]) -> dict[str, Any]:
    """The queues may still hold jobs from before an upgrade, which are flat and all from Slack."""
    event = job | {"surface": "slack"}
    match job:
        case {"withdrawn": True}:
            return event | {"kind": "deletion"}
        case {"edits": _}:
            return event | {"kind": "edit"}
        case {"kind": "confirm" | "cancel" | "choice" | "propose" as action}:
            return event | {"kind": "press", "action": action, "on_home": job["home"]}
        case {"kind": "form"}:
            return event | {"kind": "accepted_form", "function": "leave.request"}
    return event
