"""A function's parameters as a form's fields, and what is entered in them as its arguments."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from bot.forms.dates import BadEntry, DateFields, Entered
from bot.runs.replies import AnyBlock, SelectField, TextField
from planner import Function
from planner.functions.arguments import Parameter
from planner.planning.asking import options_of
from planner.text import tr, worded
from skills.core.arguments.types import WHEN
from skills.core.policy.type_names import type_name
from skills.core.workplace import Workplace
from skills.leave.domain.rules import MAX_REASON

REQUEST = "leave.request"
_LONGEST_TEXT = 3000
_LONGEST_LABEL = 150
_MOST_OPTIONS = 100
_MOST_PARAMETERS = 30
_LABELS = {
    "people": tr("For whom"),
    "person": tr("For whom"),
    "of": tr("Whose"),
    "to": tr("To"),
    "when": tr("Dates"),
    "since": tr("From"),
    "type": tr("Type"),
    "reason": tr("Reason"),
    "body": tr("Message"),
    "text": tr("Message"),
    "subject": tr("Subject"),
    "name": tr("Name"),
    "email": tr("Email"),
    "team": tr("Team"),
    "manager": tr("Manager"),
    "region": tr("Region"),
    "year": tr("Year"),
    "days": tr("Days"),
    "day": tr("Day"),
    "status": tr("Status"),
    "unit": tr("Unit"),
    "approve": tr("Approve"),
    "owner": tr("Owner"),
    "channel": tr("Channel"),
    "place": tr("Place"),
    "policy": tr("Policy"),
    "role": tr("Role"),
    "start": tr("Start"),
    "last_day": tr("Last day"),
    "work_days": tr("Work days"),
    "allowance": tr("Allowance"),
    "timezone": tr("Timezone"),
    "employee_number": tr("Employee number"),
    "language": tr("Language"),
    "new_name": tr("New name"),
    "without": tr("Without"),
    "with_cancelled": tr("With cancelled"),
    "revoke": tr("Revoke"),
    "on": tr("On"),
    "what": tr("What"),
    "by": tr("By"),
}


@dataclass(frozen=True)
class Fields:
    function: Function
    names: Collection[str]
    """The parameters that the form has."""
    needed: Collection[str] = ()
    """Those that have to be filled in though the function has a default."""

    @classmethod
    def of(cls, function: Function, without: Collection[str] = ()) -> "Fields":
        """A parameter that takes another step's result has no field."""
        parameters = function.arguments.visible
        names = [name for name in parameters if name not in without and (name != "about" or function.source)]
        required_first = sorted(names, key=lambda name: not parameters[name].required)
        return cls(function, required_first[:_MOST_PARAMETERS])

    def blocks(self, at: Workplace, values: Mapping[str, Any]) -> list[AnyBlock]:
        return [block for name in self.names for block in self._blocks_of(at, name, values.get(name))]

    def arguments(self, entered: Entered) -> dict[str, Any]:
        """Those that were filled in. Raises `BadEntry`."""
        values = {name: self._value_of(name, entered) for name in self.names}
        return {name: value for name, value in values.items() if value is not None}

    def field_for(self, parameter: str | None, entered: Entered) -> str:
        """Where to show a refusal: at that parameter, or else at the dates, or else at the top."""
        candidates = [parameter, f"{parameter}_start", "start", "when", *entered]
        return next(name for name in candidates if name and name in entered)

    def _is_optional(self, name: str) -> bool:
        return not self.function.arguments.visible[name].required and name not in self.needed

    def _dates(self, name: str) -> DateFields | None:
        parameter = self.function.arguments.visible[name]
        if not parameter.type or parameter.type.label != WHEN.label:
            return None
        return DateFields(name, _label(name, parameter), self._is_optional(name), self.function.name == REQUEST)

    def _blocks_of(self, at: Workplace, name: str, value: Any) -> list[AnyBlock]:
        parameter = self.function.arguments.visible[name]
        dates = self._dates(name)
        if dates:
            return dates.blocks(at, value)
        label = _label(name, parameter)
        optional = self._is_optional(name)
        initial = parameter.default if value is None and not parameter.required else value
        if name == "type" and self.function.skill_name in ("leave", "hr"):
            options = {type: _type_label(at, type) for type in _types_for(at)}
            chosen = at.policies.type_named(initial or "")
            chosen = chosen if chosen in options else None
            return [SelectField(name=name, label=label, options=options, initial=chosen, optional=not chosen)]
        allowed = options_of(parameter)
        if 0 < len(allowed) <= _MOST_OPTIONS:
            options = {str(place): option.label for place, option in enumerate(allowed)}
            chosen = next((str(place) for place, option in enumerate(allowed) if option.value == initial), None)
            return [SelectField(name=name, label=label, options=options, initial=chosen, optional=optional)]
        text = ", ".join(map(str, value)) if isinstance(value, list) else None if value is None else str(value)
        most = MAX_REASON if name == "reason" else _LONGEST_TEXT
        is_long = name in ("body", "text")
        return [
            TextField(name=name, label=label, optional=optional, initial=text, most_characters=most, multiline=is_long)
        ]

    def _value_of(self, name: str, entered: Entered) -> Any:
        parameter = self.function.arguments.visible[name]
        dates = self._dates(name)
        if dates:
            return dates.value(entered)
        text = (entered.get(name) or "").strip()
        if not text:
            return None
        allowed = options_of(parameter)
        try:
            if 0 < len(allowed) <= _MOST_OPTIONS:
                return allowed[int(text)].value
            return text if parameter.type else _as_json(text, parameter.schema)
        except (ValueError, IndexError):
            kind = tr("a number") if _is_number(parameter.schema) else tr("JSON")
            raise BadEntry(name, tr("Write {kind} here.", kind=kind)) from None


def _label(name: str, parameter: Parameter) -> str:
    described = parameter.schema.get("description", "")
    if name == "when" and not parameter.takes_dates and not described:
        return tr("When, such as “every Friday at 4pm”") if parameter.type else tr("When")
    if name == "to" and not parameter.takes_dates and not described:
        return tr("Recipients")
    usual = _LABELS.get(name) or name.replace("_", " ").capitalize()
    return f"{usual}: {described}"[:_LONGEST_LABEL] if described else usual


def _types_for(at: Workplace) -> list[str]:
    """HR and managers fill forms in for others too, whose policy may be another."""
    if at.caller.is_hr or "manager" in at.roles:
        return at.policies.types
    return list(at.policies.of(at.caller, at.today).types)


def _type_label(at: Workplace, type: str) -> str:
    if at.policies.is_working(type):
        return tr("Working from home")
    if type == "toil":
        return tr("Time off in lieu")
    name = worded(type_name(type), at.language_of(at.caller))
    return name[:1].upper() + name[1:]


def _is_number(schema: Mapping[str, Any]) -> bool:
    """A decimal's schema has no one type."""
    return schema.get("type") in ("integer", "number") or (bool(schema) and "type" not in schema)


def _as_json(text: str, schema: Mapping[str, Any]) -> Any:
    """A list of plain values is written with commas."""
    if schema.get("type") == "array" and not text.startswith("["):
        return [_as_json(item.strip(), schema.get("items", {})) for item in text.split(",")]
    if schema.get("type") in ("array", "object"):
        return json.loads(text)
    if _is_number(schema):
        number = json.loads(text.replace(",", ".").removeprefix("+"))
        if type(number) not in (int, float):
            raise ValueError(text)
        return number
    return text
