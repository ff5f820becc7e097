"""A roster's columns for how much someone works. None says on which days, so they can only check the working days."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from planner.text import Text, listing, tr
from skills.core.people.pattern import FULL_WEEK, days_a_week
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.tables.cells import read_number
from skills.files.tables.identity import full_name
from skills.files.tables.layout import header_words
from skills.files.tables.remarks import phrases, remark_words
from skills.files.tables.table import ImportTable, TableRow

COLUMNS = {
    "fte": "*, fte %, full-time equivalent, employment percentage, work percentage, workload, pensum, "
    "beschäftigungsgrad, vzä",
    "weekly_hours": "*, hours per week, hours/week, weekly working hours, scheduled weekly hours, contracted hours, "
    "contract hours, standard hours per week, wochenstunden, wochenarbeitszeit; working hours, hours",
    "days_per_week": "*, days/week, working days per week, work days per week, arbeitstage pro woche, tage pro woche",
}
PART_TIME = (
    r"part ?timer?|teilzeit\w*|minijob\w*|geringfugig\w*|werkstudent\w*|temps partiel|mi temps|deeltijd|deltid"
    r"|(?:tiempo|jornada|tempo) par[cz]iale?|media jornada"
)
_SAYS_PART_TIME = phrases(PART_TIME)
_FULL_TIME_HOURS = 35
_FULL_WEEK_DAYS = 5


def says_part_time(text: str) -> bool:
    return bool(_SAYS_PART_TIME.search(remark_words(text)))


def check_workloads(table: ImportTable, persons: Sequence[StatedPerson], stored: Mapping[str, PersonRecord]) -> None:
    """Refuse a part-timer who would get a full week, and warn of one who may well work five short days."""
    shares = table.read("fte", _read_share)
    hours = table.read("weekly_hours", read_number)
    days_per_week = table.read("days_per_week", read_number)
    part_time_statuses = table.read("employment_status", _read_is_part_time)
    part_time_types = table.read("employment_type", _read_is_part_time)
    on_five_days = []
    for person in persons:
        if person.is_leaver:
            continue
        row = person.row
        known = stored.get(person.email, {}) | person.values
        days = days_a_week(known.get("work_days", FULL_WEEK))
        if row.number in days_per_week:
            if days_per_week[row.number] != days:
                _fail(table, row, "days_per_week", tr("they would have {n} working days a week", n=days))
            continue
        if "work_days" in person.values or days < _FULL_WEEK_DAYS:
            continue
        has_short_hours = 0 < hours.get(row.number, _FULL_TIME_HOURS) < _FULL_TIME_HOURS
        if shares.get(row.number, 1) < 1:
            _fail(table, row, "fte", tr("they work part time, but would be charged for five days a week"))
        elif has_short_hours and known.get("allowance") is None:
            _fail(table, row, "weekly_hours", tr("they work part time, but would get a full week and a full allowance"))
        elif has_short_hours or part_time_statuses.get(row.number) or part_time_types.get(row.number):
            on_five_days.append(full_name(row) or row.text("email"))
    if on_five_days:
        names = listing(on_five_days, most=3)
        warning = tr("Part time, but on five days a week unless work_days says so: {names}.", names=names)
        table.changes.warnings.add(warning)


def _read_share(text: str) -> Decimal:
    """0.8, from that, from 80 or from 80%."""
    share = read_number(text)
    return share / 100 if "%" in text or share > 2 else share


def _read_is_part_time(kind_of_employment: str) -> bool:
    return kind_of_employment.upper() in ("PT", "P/T", "TZ") or says_part_time(header_words(kind_of_employment))


def _fail(table: ImportTable, row: TableRow, column: str, why: Text) -> None:
    fix = tr(
        '{why}. Name their days in a work_days column, such as Mon-Wed, or add --ignore "{header}"',
        why=why,
        header=table.headers[column],
    )
    table.fail_cell(row, column, fix)
