"""The columns of a roster: our own, and those in the exports of HR systems and directories."""

from skills.files.people import managers, workload
from skills.files.people.statuses import INACTIVE
from skills.files.tables import identity
from skills.files.tables.layout import ColumnLayout

LAYOUT = ColumnLayout(
    {
        **identity.COLUMNS,
        **managers.COLUMNS,
        **workload.COLUMNS,
        "preferred_name": "*, name (preferred), name (bevorzugt), bevorzugter name; preferred first name, "
        "first name (preferred), vorname (bevorzugt); nickname; known as; rufname",
        "slack_id": "*, slack user id, slack member id, chat id",
        "user_id": "",
        "team": "department, department name, abteilung; *; dept",
        "region": "holiday region, holiday calendar, public holiday calendar, feiertagskalender; *",
        "location": "*, work location, work location name, office location; office, workplace, site, standort, büro, "
        "arbeitsplatz, arbeitsort; city",
        "country": "work country, office country, location country, work location country; *, land; country code",
        "state": "work state, office state, location state, work location state; *, province, state/province, "
        "bundesland, canton, kanton",
        "timezone": "*, tz, zeitzone",
        "language": "*, preferred language, sprache, idioma",
        "start_date": "*, hire date, hiring date, date of hire, date hired, hired on, date of joining, joining date, "
        "join date, date joined, joined, start, employment start date, first day, anstelldatum, eintrittsdatum, "
        "eintritt, einstellungsdatum; original hire date, original start date",
        "end_date": "*, termination date, date of termination, terminated on, employment end date, end of employment, "
        "leaving date, date of leaving, date left, exit date, separation date, departure date, last day, "
        "last day of employment, end, contract end date, contract end, contract ends, austrittsdatum, austritt, "
        "beschäftigungsende, enddatum der beschäftigung, vertragsende, enddatum, "
        "last working day, last day of work, last day worked, letzter arbeitstag",
        "work_days": "*, working days, working pattern, work pattern, arbeitstage",
        "annual_allowance": "*, allowance, leave allowance, holiday allowance, annual leave allowance, entitlement, "
        "annual entitlement, leave entitlement, holiday entitlement, annual leave entitlement, vacation entitlement, "
        "vacation allowance, urlaubsanspruch, urlaubstage, jahresurlaub",
        "allowance_unit": "*, allowance units, entitlement unit, leave unit, unit, units, einheit",
        "policy": "*, leave policy, time off policy, holiday policy, policy name",
        "role": "",
        "status": "*, employee status, account status, lifecycle status, worker status; active, is active, aktiv, "
        "active status",
        "employment_status": "*, beschäftigungsstatus",
        "employment_type": "*, beschäftigungsart; time type, full/part time; employee type, worker type; contract type",
    },
    harmless="expiration-timestamp, termination reason, termination type, reason for leaving, leaving reason, "
    "org unit path, seniority date, is manager, is a manager, manager level, last active, last seen, "
    "employment status: date",
    telling_words=r"end|ends|\w*ende|until|exit|leav\w+|left|terminat\w+|resign\w+|austritt\w*|start|hired?|hiring"
    r"|hours?|hrs|\w*stunden|fte|part time|teilzeit|days|\w*tage|schedule|pattern|arbeitszeit\w*|allowance"
    r"|entitlement|vacation|holidays?|pto|\w*urlaub\w*|balance|status|active|inactive|suspended|deactivated|disabled"
    r"|(?:manager|supervisor|approver|boss|reports to|vorgesetzte\w*|fuhrungskraft)(?! (?:title|position|department))"
    r"|time ?zone",
    telling_values="|".join(["inactive", *INACTIVE.split(", ")]),
    allows_text=True,
)
