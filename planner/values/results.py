"""What a function returns, and how that becomes a plan's value."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_jsonable_python

from planner.text import Cell, Text, lines, tr
from planner.values.privacy import conceal, restricted, selection
from planner.values.tables import table_of
from planner.values.value import Row, Worded, data
from planner.values.wording import word

Item = TypeVar("Item")
_BULK = 1000


class Result(BaseModel):
    """A base for results that word themselves. Plans can read each field that is not `exclude`d."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)

    def wording(self) -> str:
        """What the person reads, with no ids or tense. It may be a `Text`."""
        raise NotImplementedError

    def cells(self) -> Mapping[str, Cell]:
        """Its row, by heading, when several are shown as a table. It is as private as `wording`."""
        return {}

    def readers(self, field: str) -> Collection[str] | None:
        """Who besides the caller may read a field once it is placed in a message. None is everyone."""
        return None

    def refusal(self, field: str) -> str | None:
        """Why the caller may not have a field at all. A plan that reads it ends with these words."""
        return None

    def __str__(self) -> str:
        return self.wording()


class Results(list[Item]):
    """A list with a wording of its own, which can also say what was left out and why.

    Give `readers` if it is private who or what is on the list. Each item is then as private as its wording.
    A `caveat`, such as that the list is incomplete, is told to the caller whatever the plan makes of the list.
    """

    def __init__(
        self, items: Iterable[Item], text: str, readers: Collection[str] | None = None, caveat: str | None = None
    ) -> None:
        super().__init__(items)
        self.text = text
        self.readers = readers
        self.caveat = caveat


def as_table(results: Sequence[Result]) -> Text:
    """The `cells` of each."""
    return table_of([_row_of(result.cells()) for result in results], [Text(result.wording()) for result in results])


def _row_of(cells: Mapping[str, Cell]) -> Row:
    return Row(tuple(cells), tuple(cells.values()))


@dataclasses.dataclass(frozen=True)
class Page:
    """A result that is one page of several, where its own fields do not show that."""

    value: Any
    next: str
    """What a model needs to ask for the next, such as `page=2`."""


def to_value(result: Any) -> Any:
    """What a function returned, as a plan's value."""
    match result:
        case None | bool() | int() | float() | str() | Worded():
            return result
        case date():
            return result.isoformat()
        case Decimal():
            return int(result) if result == result.to_integral() else float(result)
        case Page():
            value = to_value(result.value)
            text = lines([word(value), tr("(There are more results than these.)")])
            return Worded(data(value), text, next_page=result.next)
        case Results():
            return dataclasses.replace(_list_value(result), is_bulk=len(result) > _BULK)
        case list() | tuple():
            return [to_value(item) for item in result]
        case Mapping():
            return {str(key): to_value(item) for key, item in result.items()}
        case BaseModel():
            return _record_value(result, _readable_fields(type(result)))
        case _ if dataclasses.is_dataclass(result):
            names = [field.name for field in dataclasses.fields(result) if not field.name.startswith("_")]
            return _record_value(result, names)
    return to_jsonable_python(result, fallback=str)


@cache
def _readable_fields(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if not field.exclude]


def _list_value(results: Results[Any]) -> Any:
    items = [to_value(item) for item in results]
    if results.readers is None:
        return Worded(items, Text(results.text))
    items = [restricted(item, word(item).restrictions) for item in items]
    return selection(Worded(items, Text(results.text)), frozenset([tuple(results.readers)]))


def _record_value(record: Any, names: Iterable[str]) -> Any:
    fields = {name: to_value(getattr(record, name)) for name in names}
    if not isinstance(record, Result):
        return Worded(fields, Text(str(record))) if _defines_str(type(record)) else fields
    for name, value in fields.items():
        readers = record.readers(name)
        refusal = record.refusal(name)
        if refusal:
            fields[name] = Worded(None, Text(refusal), concealed=True)
        elif readers is not None:
            fields[name] = conceal(value, readers)
    cells = record.cells()
    return Worded(fields, Text(record.wording()), row=_row_of(cells) if cells else None)


def _defines_str(record_type: type) -> bool:
    """Whether the class has a `__str__` other than pydantic's and Python's own."""
    return any("__str__" in vars(base) for base in record_type.__mro__ if base not in BaseModel.__mro__)
