"""Refusing a roster whose titles or notes say what its columns do not, such as that someone has left."""

from collections.abc import Mapping, Sequence

from planner.text import Text, tr
from skills.core.people.pattern import FULL_WEEK
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.people.workload import PART_TIME
from skills.files.tables.remarks import fail_remark, phrases, refuse_struck_rows, remark_words
from skills.files.tables.table import ImportTable

_LEAVERS = (
    r"leavers?|left|former|past (?:staff|employees)|ex (?:staff|employees?)|terminated|terminations|inactive|alumni"
    r"|archived?|departed|departures|offboarded|ehemalige\w*|ausgeschiedene?|ausgetretene?|austritte|sorties|anciens"
)
_MENTIONS_LEAVERS = phrases(_LEAVERS)
_ONLY_LEAVERS = phrases(rf"^(?:(?:{_LEAVERS}|staff|employees?|people|list|report|of|in|mitarbeiter\w*|\d+) ?)+$")
_WITHOUT_LEAVERS = phrases(rf"(?:excluding|excl|without|no|not|ohne) (?:{_LEAVERS})")

_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
_LEAVING = phrases(
    r"(?:has|have|had) left|^left(?! hand)|(?:left|leaves|leaving) (?:the \w+|us|in|on|at|last|end|\d+\w*)|^leaving"
    r"|leaver|resign\w+|retir(?:ed|es|ing)|terminated|dismissed|redundan\w+|quit|deceased|passed away|last day"
    r"|no longer (?:works?|with|employed|here)|(?:former|ex) employee|contract (?:ends|ended|expires|until)"
    r"|(?:handed in|gave|given|serving) (?:\w+ )?notice|ausgeschieden|ausgetreten|gekundigt|austritt|a quitte"
)
_SHORT_WEEK = phrases(
    rf"{PART_TIME}|(?:not|doesnt|dont|never|non) work\w* (?:on |days? )?{_WEEKDAY}|(?:off|no|not) (?:on )?{_WEEKDAY}"
    rf"|{_WEEKDAY} (?:off|only)|works (?:only )?{_WEEKDAY}|{_WEEKDAY} (?:to )?(?!fri){_WEEKDAY}|non working day"
    r"|(?:[1-46]|one|two|three|four|six) days? (?:a |per |each )?week|works (?:[1-4]|two|three|four) days"
    r"|job ?share|compressed (?:hours|week)|term time|0 \d+ ?fte|(?:montag|dienstag|mittwoch|donnerstag|freitag)s? frei"
)
_STARTING = phrases(r"(?:starts|starting|joins|joining) (?:us )?(?:on|in|next|from|\d+\w*)|not (?:yet )?started")
_ALLOWANCE = phrases(r"\d+ (?:extra )?days (?:of )?(?:holidays?|(?:annual )?leave|vacation|pto|allowance)|urlaubstage")
_ELSEWHERE = phrases(r"based in|relocat\w+ to")


def check_titles(table: ImportTable) -> None:
    """Refuse a table of leavers, such as a worksheet named Leavers, whose rows would be active people."""
    if table.headers.keys() & {"status", "employment_status"}:
        return
    for title in table.titles:
        words = remark_words(title)
        if not _MENTIONS_LEAVERS.search(words) or _WITHOUT_LEAVERS.search(words):
            continue
        if _ONLY_LEAVERS.search(words):
            are_told_apart = all(row.text("end_date") for row in table.rows)
        else:
            are_told_apart = "end_date" in table.headers
        if not are_told_apart:
            table.fail_title(title, tr("Its leavers would count as active. Give them an end_date or a status"))


def check_remarks(table: ImportTable, persons: Sequence[StatedPerson], stored: Mapping[str, PersonRecord]) -> None:
    ended = {person.row.number for person in persons if person.is_leaver or person.values.get("end_date")}
    refuse_struck_rows(table, ended)
    for person in persons:
        if person.is_leaver:
            continue
        for remark in table.remarks.get(person.row.number, ()):
            fix = _missing_fact(remark_words(remark.cell.text), person, stored.get(person.email, {}))
            if fix:
                fail_remark(table, remark, fix)


def _missing_fact(words: str, person: StatedPerson, stored: PersonRecord) -> Text | None:
    """The fix, if a remark speaks of something that neither the row nor the roster holds."""
    known = stored | person.values
    has_pattern = "work_days" in person.values or stored.get("work_days", FULL_WEEK) != FULL_WEEK
    has_place = known.get("region") or person.row.text("location") or person.row.text("state")
    if not known.get("end_date") and _LEAVING.search(words):
        return tr("they would count as staying. Give their last day in an end_date column")
    if not has_pattern and _SHORT_WEEK.search(words):
        return tr("they would work Monday to Friday. Name their days in a work_days column")
    if not known.get("start_date") and _STARTING.search(words):
        return tr("they would count as having started. Give their first day in a start_date column")
    if known.get("allowance") is None and _ALLOWANCE.search(words):
        return tr("they would get the policy's allowance. Give theirs in an allowance column")
    if not has_place and _ELSEWHERE.search(words):
        return tr("they may get another place's public holidays. Give theirs in a location column")
    return None
