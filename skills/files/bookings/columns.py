"""The columns of a file of bookings."""

from skills.files.tables import identity, leave_kinds
from skills.files.tables.layout import REMARK_WORDS, ColumnLayout

LAYOUT = ColumnLayout(
    {
        **identity.COLUMNS,
        **leave_kinds.COLUMNS,
        # Personio's report has its own period under the plain headers.
        "start": "startdatum der abwesenheit, absence start date, time off start date, leave start date; "
        "*, start date, from, from date, date from, first day, first day of leave, von, startdatum, beginn",
        "end": "enddatum der abwesenheit, absence end date, time off end date, leave end date; "
        "*, end date, to, to date, date to, until, last day, last day of leave, bis, enddatum, ende",
        "part": "*, day part, part of day, day portion, half day, am/pm, halber tag",
        "start_part": "*, start type, start portion, start date portion, start half, start half day, half day start, "
        "half day first day, first day half, from session, halber tag start, halber tag am anfang",
        "end_part": "*, end type, end portion, end date portion, end half, end half day, half day end, "
        "half day last day, last day half, to session, halber tag ende, halber tag am ende",
        "start_time": "*, from time, startzeit",
        "end_time": "*, to time, endzeit",
        "status": "approval status, request status, leave status, absence status, time off status, booking status, "
        "status des abwesenheitszeitraums, genehmigungsstatus, *, approval; state",
        "approved": "*, is approved, genehmigt; approved on, approved at, approved date, date approved, approval date",
        "rejected": "*, is rejected, declined, denied, abgelehnt; rejected on, declined on, date declined",
        "cancelled": "*, canceled, is cancelled, is canceled, deleted, is deleted, withdrawn, storniert; "
        "cancelled on, canceled on, cancelled at, canceled at, date cancelled, cancellation date, deleted at",
        "approved_by": "*; authorised by; authorized by; signed off by; genehmigt von",
        "decision": "decline reason, declined reason, denied reason, rejection reason; cancellation reason; "
        "cancelled by; declined by, rejected by, denied by",
        "reason": "*, grund; comment, comments, kommentar, kommentar zum abwesenheitszeitraum; note, notes, "
        "employee note, request note; description",
        "days": "*, working days, number of days, no of days, total days, days taken, tage, arbeitstage",
        "amount": "*, duration, quantity, length, dauer, abwesenheit - tägliche abwesenheitsarten; "
        "dauer der abwesenheit - tage innerhalb des zeitraums",
        "paid": "",
        "replaced_by": "",
        "status_before": "",
        "deducted": "*, deduction, days deducted",
        "hours": "*, total hours, number of hours, hours taken, duration (hours), stunden, "
        "abwesenheit - stündliche abwesenheitsarten; dauer der abwesenheit - stunden innerhalb des zeitraums",
    },
    stand_ins=identity.STAND_INS,
    harmless="days_in_period, region, actioned by, actioned on, date actioned, requested, requested on, "
    "requested at, requested by, date requested, request date, submitted, submitted on, date submitted, booked on, "
    "booked by, date booked, approved/denied date, approved/denied by, employee status, employment status, "
    "worker's status, employment type, employee type, hire date, leave type id, year, month, time zone, created date, "
    "date created, updated date",
    telling_words=rf"{leave_kinds.TELLING_WORDS}|days?|tage|half|halb\w*|duration|status|cancel\w*|storn\w*|delet\w*"
    r"|reject\w*|declin\w*|denied|start|end|return",
    telling_values=rf"{leave_kinds.TELLING_VALUES}|cancell?ed|rejected|declined|denied|pending|withdrawn|deleted|storniert"
    r"|half[ -]?day|morning|afternoon",
    remark_words=rf"{REMARK_WORDS}|reason|grund|(?<!job )title|approver|(?:approved|actioned|denied) by",
)
