"""Values as people write them in cells. Each reader raises `ValueError` with the fix."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import TypeVar
from zoneinfo import available_timezones

from planner.text import Text, tr
from skills.core.people.regions.codes import key
from skills.files.problems import BadFile, fix_in
from skills.files.sheets.grid import clean

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

QUOTED = 60
"""The characters of a cell that a message quotes."""
_NOTHING = {"-", "–", "—", "n/a", "null", "none", "0000-00-00"}
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[^\W_][\w-]*(\.[\w-]+)+")
_LONGEST_ADDRESS = 254
_MOST_DAYS = 366


def is_empty(text: str) -> bool:
    """Whether a cell holds nothing, or only says that it does."""
    return not text or text.lower() in _NOTHING


def choice_reader(spellings: Mapping[Word, str]) -> Callable[[str], Word]:
    """A reader of these values, each given with its other spellings between commas."""
    known: dict[str, Word] = {}
    for value, others in spellings.items():
        known |= {key(word): value for word in f"{value},{others}".split(",") if word}

    def read(text: str) -> Word:
        if key(text) not in known:
            raise ValueError(tr("write one of {values}", values=", ".join(spellings)))
        return known[key(text)]

    return read


_read_answer = choice_reader({"yes": "y, true, 1, x, ja, wahr, oui", "no": "n, false, 0, nein, falsch, non"})
read_unit = choice_reader(
    {"days": "day, d, working days, tag, tage", "hours": "hour, h, hr, hrs, stunde, stunden, std"}
)


def read_yes_or_no(text: str) -> bool:
    return text in ("✓", "✔") or _read_answer(text) == "yes"


def convert_to_days() -> Text:
    return tr("Deskhand counts leave in days, not hours, unless the policy does. Convert the figures to days")


def require_days(unit: str) -> None:
    if read_unit(unit) != "days":
        raise ValueError(convert_to_days())


def read_number(text: str) -> Decimal:
    found = re.fullmatch(r"(\d*\.?\d+) ?(?:%|h|hrs?|hours?|std\.?|stunden)?", text.lower().replace(",", "."))
    if not found:
        raise ValueError(tr("write a number, such as 37.5"))
    return Decimal(found[1])


def read_address(text: str) -> str:
    address = re.sub(r"^[^<>@]*<(.*)>$", r"\1", text.lower()).removeprefix("mailto:")
    if len(address) > _LONGEST_ADDRESS or not _ADDRESS.fullmatch(address):
        raise ValueError(tr("write one email address, such as ana@example.com"))
    return address


def read_days(text: str) -> Decimal:
    if re.search(r"\d ?(?:h|hrs?|hours?|std|stunden)\b", text, re.IGNORECASE):
        raise ValueError(convert_to_days())
    days = _read_amount(text, "d|days?|tage?", _MOST_DAYS)
    if days is None:
        raise ValueError(tr("write a number of days up to 366, with at most two decimals, such as 22.5"))
    return days


def read_hours(text: str) -> Decimal:
    hours = _read_amount(text, "h|hrs?|hours?|std|stunden", 24 * _MOST_DAYS)
    if hours is None:
        raise ValueError(tr("write a number of hours with at most two decimals, such as 7.5"))
    return hours


def _read_amount(text: str, units: str, most: int) -> Decimal | None:
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace(",", ".")
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text)  # an accountant's negative numbers
    found = re.fullmatch(rf"([+-]?\d*\.?\d+(?:e[+-]?\d\d?)?) ?(?:{units})?", text)
    amount = Decimal(found[1]) if found else None
    return None if amount is None or abs(amount) > most or amount != round(amount, 2) else amount


def read_timezone(text: str) -> str:
    zone = _zones_by_lower_case().get(text.lower().replace(" ", "_"))
    if not zone:
        raise ValueError(tr("write a time zone such as Europe/London"))
    return zone


@cache
def _zones_by_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def read_option(name: str, text: str, reader: Callable[[str], T]) -> T:
    """Read the value of an option, such as --region, as if it stood in a cell."""
    try:
        return reader(clean(text))
    except ValueError as error:
        raise BadFile(tr('--{option} "{value}": {fix}.', option=name, value=text[:QUOTED], fix=fix_in(error))) from None
