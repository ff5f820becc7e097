"""Reads a schedule from plain English. It is read whole, or answered with a question."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from bot.automations.clock_times import take_times
from bot.automations.schedule import LAST, WEEKDAYS, Schedule
from planner import ArgumentType, Ask, Found
from planner.phrasebook.slots import literal
from planner.text import tr
from skills.core.days import read_period
from skills.core.workplace import Workplace

MOST_TIMES_A_DAY = 4
_LONGEST = 200
_HINT = (
    "that schedule cannot be read. Write it in English, like 'every Friday at 16:00', 'every working day at 9am', "
    "'on the last working day of each month', 'every other Monday' or 'on 2030-05-06 at 14:30', with no time zone. "
    "If it is none of those kinds, refuse."
)
_DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
_DAY_RANGE = re.compile(rf"(?:from )?\b({_DAY}) ?(?:-|–|to|through|thru) ?({_DAY})")
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LAST, "final": LAST}
_PLACE = rf"(?:{'|'.join(_PLACES)}|(?:3[01]|[12]\d|[1-9])(?:st|nd|rd|th))"
_WORKING = r"(?:working|work|business) ?days?"
_SAME_AS = {
    r"\beach\b": "every",
    r"\b(?:daily|everyday|once a day|nightly)\b": "every day",
    r"\b(?:fortnightly|bi-?weekly|every fortnight|every (?:other|second) week)\b": "every 2 weeks",
    rf"\b(?:every (?:other|second|2nd)|alternate) (?={_DAY}(?! of))": "every 2 weeks ",
    r"\b(?:annually|once a year)\b": "every year",
    r"\b(week|month|quarter|year)ly\b": r"every \1",
    r"\bonce a (week|month|quarter)\b": r"every \1",
    r"\b(?:every )?(month|quarter)[ -]end\b": r"last day every \1",
    r"\bend(?= of (?:the |every )?(?:week|month|quarter|year))": "last",
    r"\b(?:start|beginning)(?= of (?:the |every )?(?:week|month|quarter|year))": "first",
    r"\b(?:of|in) (?:the |every )?(week|month|quarter|year)\b": r"every \1",
}
_PERIOD = re.compile(r"\bevery (?:(?P<count>\d{1,2}|two|three|four) weeks|(?P<unit>week|month|quarter|year))\b")
_SOON = re.compile(rf"in (?P<count>\d{{1,4}}|half an|{'|'.join(_NUMBERS)}) ?(?P<unit>min(?:ute)?|h(?:ou)?r)s?")
_TOO_OFTEN = re.compile(r"\b(?:hourly|every (?:\S+ ){0,2}(?:seconds?|min(?:ute)?s?|hours?))$|^hourly\b")
_BOUND = re.compile(r" (until|till|starting(?: on| from)?|beginning(?: on)?|from|during|for(?= )) ?")
_IN_A_MONTH = re.compile(r"(?<=day) in (?=(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*$)")
_EXCEPT = re.compile(rf",? (?:except|but not|apart from)(?: on)? (?P<days>{_DAY}(?:(?:,| and| or) {_DAY})*)")


def read_schedule(words: str, at: Workplace, in_place_of: Schedule | None = None) -> Schedule:
    """Raises `Ask`. Words such as "tomorrow" are read as of when the caller wrote them."""
    text = re.sub(r"\b([ap])\.m\.?", r"\1m", " ".join(words.casefold().split())).strip(" .,")
    own_city = re.escape(at.caller.timezone.rpartition("/")[2].replace("_", " ").casefold())
    text = re.sub(rf",? \(?(?:my|local|{own_city}) time\)?", "", text.replace("tonight", "this evening"))
    try:
        if len(text) > _LONGEST or not text:
            raise ValueError(text)
        schedule = _revised(in_place_of, text, at) if in_place_of else _read(text, at)
    except (ValueError, OverflowError, Ask):
        schedule = None
    if _TOO_OFTEN.search(text) or (schedule and len(schedule.times) > MOST_TIMES_A_DAY):
        question = tr("A schedule can run at most {most} times a day. When should it run?", most=MOST_TIMES_A_DAY)
        raise Ask(question, about=words)
    if not schedule:
        question = tr(
            "I can't read “{words}” as a schedule. When should it run? Write it like “every Friday at 4pm”, "
            "“every working day at 9”, “on the last working day of each month” or “tomorrow at 14:30”.",
            words=words[:_LONGEST],
        )
        raise Ask(question, about=words, hint=_HINT)
    return schedule


def _revised(before: Schedule, text: str, at: Workplace) -> Schedule:
    """Times alone keep its days, days alone keep its times, and a bare "Thursday" stays weekly."""
    times, rest = take_times(text)
    if not rest:
        return before.model_copy(update={"times": times})
    repeats = not before.is_once and re.fullmatch(rf"(?:on )?{_DAY}", rest)
    schedule = _read(f"every {text}" if repeats else text, at)
    gives_no_time = rest == text and not _SOON.fullmatch(text)
    return schedule.model_copy(update={"times": before.times}) if gives_no_time else schedule


def _read(text: str, at: Workplace) -> Schedule:
    now = at.caller.local(at.asked)
    soon = _SOON.fullmatch(text)
    if soon:
        count = 0.5 if soon["count"] == "half an" else _number(soon["count"])
        wait = timedelta(minutes=count) if soon["unit"].startswith("min") else timedelta(hours=count)
        due = at.caller.local(at.asked + wait + timedelta(seconds=59))
        return Schedule(times=(due.time().replace(second=0, microsecond=0),), first=due.date(), last=due.date())
    times, rest = take_times(text)
    skipped = [name[:3] for found in _EXCEPT.finditer(rest) for name in re.findall(_DAY, found["days"])]
    rest = _IN_A_MONTH.sub(" during ", _EXCEPT.sub("", rest))
    rest, *bounds = _BOUND.split(_DAY_RANGE.sub(_each_day_named, rest))
    days = _repeating_days(rest, at)
    if days is None:
        if bounds or skipped:
            raise ValueError(text)
        words = re.sub(r"^(?:just )?once\b,?", "", rest).strip(" ,")
        day = _one_day(words, at) if words else now.date() + timedelta(times[-1] <= now.time())
        return Schedule(times=times, first=day, last=day)
    for word, dates in zip(bounds[::2], bounds[1::2], strict=True):
        days |= _bound(word, dates.strip(" ,"), at)
    if skipped:
        days["weekdays"] = tuple(day for day in days.get("weekdays", range(7)) if _DAY_NAMES[day] not in skipped)
        if not days["weekdays"]:
            raise ValueError(text)
    schedule = Schedule(times=times, **days)
    if schedule.weeks_apart == 1:
        return schedule
    weekly = schedule.model_copy(update={"weeks_apart": 1})
    upcoming = weekly.after(now, ZoneInfo(at.caller.timezone), lambda day: True)
    return schedule.model_copy(update={"first": upcoming[0].date()}) if upcoming else schedule


def _bound(word: str, dates: str, at: Workplace) -> dict[str, date]:
    if word == "for":
        weeks = re.fullmatch(r"(?:the next )?(\w+) weeks?", dates)
        if not weeks:
            raise ValueError(dates)
        return {"last": at.caller.day_at(at.asked) + timedelta(weeks=_number(weeks[1]), days=-1)}
    period = read_period(at, dates)
    if word == "during":
        return {"first": period.start, "last": period.end}
    return {"last": period.end} if word in ("until", "till") else {"first": period.start}


def _each_day_named(found: re.Match[str]) -> str:
    first, last = (_DAY_NAMES.index(name[:3]) for name in found.groups())
    return "every " + " ".join(_DAY_NAMES[(first + offset) % 7] for offset in range((last - first) % 7 + 1))


def _number(written: str) -> int:
    return _NUMBERS.get(written) or int(written)


def _one_day(words: str, at: Workplace) -> date:
    period = read_period(at, words)
    if period.start != period.end:
        raise ValueError(words)
    return period.start


def _repeating_days(text: str, at: Workplace) -> dict[str, Any] | None:
    """The fields of a `Schedule` that choose its days. None if nothing in the text repeats."""
    for pattern, meaning in _SAME_AS.items():
        text = re.sub(pattern, meaning, text)
    if not re.search(rf"\bevery\b|(?:{_DAY}|{_WORKING}|weekdays|weekends)(?<=(?:ay|nd)s)", text):
        return None
    period = _PERIOD.search(text)
    which = " ".join(re.sub(r"\b(?:every|on|at|the|and)\b|[,&/]", " ", _PERIOD.sub(" ", text, count=1)).split())
    unit = period["unit"] if period else None
    placed = re.fullmatch(rf"(?P<places>{_PLACE}(?: {_PLACE})*)(?: (?P<kind>.+))?", which)
    if unit == "year" and which not in ("", "first", "last", "first day", "last day") and "working" not in which:
        day = _one_day(which, at)
        return {"places": (day.day,), "months": (day.month,)}
    if placed and not (period and period["count"]):
        places = tuple(_PLACES.get(place) or int(place[:-2]) for place in placed["places"].split())
        kind = placed["kind"] or ("working day" if unit == "week" else "day")
        return _placed_days(places, _kind_of_day(kind), unit or "month")
    if unit in ("month", "quarter", "year"):
        if which:
            raise ValueError(text)
        return _placed_days((1,), {}, unit)
    if not period:
        return _kind_of_day(which)
    days = _kind_of_day(which or "monday")
    weeks_apart = _number(period["count"] or "1")
    if "weekdays" not in days or not weeks_apart:
        raise ValueError(text)
    return days | {"weeks_apart": weeks_apart}


def _placed_days(places: tuple[int, ...], kind: dict[str, Any], unit: str) -> dict[str, Any]:
    """A quarter's or a year's first days are in its first month, and its last in its last."""
    months: tuple[int, ...] = ()
    if unit in ("quarter", "year"):
        if LAST in places and len(places) > 1:
            raise ValueError(unit)
        length = 3 if unit == "quarter" else 12
        months = tuple(range(length if LAST in places else 1, 13, length))
    return kind | {"places": places, "period": "week" if unit == "week" else "month", "months": months}


def _kind_of_day(words: str) -> dict[str, Any]:
    words = re.sub(r"^day (?=.)", "", words)  # "every day, Monday to Friday"
    if words in ("day", "day of"):
        return {}
    if re.fullmatch(_WORKING, words):
        return {"working": True}
    if re.fullmatch(r"week ?days?", words):
        return {"weekdays": WEEKDAYS}
    if re.fullmatch(r"weekends?", words):
        return {"weekdays": (5, 6)}
    if re.fullmatch(rf"{_DAY}(?: {_DAY})*", words):
        return {"weekdays": tuple(sorted({_DAY_NAMES.index(name[:3]) for name in words.split()}))}
    raise ValueError(words)


async def _as_written(value: Any, _: object) -> str:
    return str(value or "")


async def _find(message: str, at: Workplace) -> Sequence[Found]:
    """A whole message, or what follows a "to" in it."""
    for link in re.finditer(r"^| to (?:run )?", message):
        words = message[link.end() :].rstrip(".! ")
        with suppress(Ask):
            read_schedule(words, at)
            return [Found(link.end(), link.end() + len(words), literal(words))]
    return []


SCHEDULE = ArgumentType("Schedule", 'in English, as "every Friday at 4pm" or "tomorrow at 9am"', _as_written, _find)
ScheduleWords = Annotated[str, SCHEDULE]
