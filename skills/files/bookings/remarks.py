"""Refusing a booking whose notes say what its columns do not: another type, part of a day, or that it is not approved.

A column that says so settles the matter, whatever a note says. That is why our own exports import back whole.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from planner.text import Text, tr
from skills.core.policy.policies import Policies
from skills.files.bookings.rows import StatedBooking
from skills.files.tables.leave_kinds import other_leave_words
from skills.files.tables.remarks import CLOCK_TIME, fail_remark, phrases, refuse_struck_rows, remark_words
from skills.files.tables.table import ImportTable, Remark

_NOT_ANNUAL = (
    r"ill(?! (?:be|have|take|do|make|work|need|get))|unwell|poorly|flu|covid|fever|migraine|injur\w+|surgery|hospital"
    r"|medical|fit note|doctors note|self cert\w*|(?:without|no) pay|not paid|lwop|wfh|work(?:ing|ed)? from home"
    r"|jury (?:service|duty)|funeral|mutterschutz|gleitzeit|maladie|malade|sans solde"
    r"|not (?:annual leave|holiday)|(?:not|dont) (?:be |to be )?deduct\w*"
)
_PART_OF_A_DAY = phrases(
    r"half ?(?:a )?(?:days?|d)|^half$|halbe[nr]? tag|halbtags|demi journee|part day|^(?:am|pm)$"
    r"|(?:mornings?|afternoons?|am|pm) (?:only|off)|(?:only|just) (?:the |in the )?(?:mornings?|afternoons?|am|pm)"
)
_TIME_OF_DAY = phrases(
    rf"morning|afternoon|[vn]\w+mittags?|matin|apres midi|(?:am|pm)$|{CLOCK_TIME}|\d+ ?(?:hours?|hrs?|stunden)"
    r"|(?:first|second|1st|2nd) half(?! term| of)|(?:leav\w+|left|finish\w*) (?:early|at \d+)"
)
_CALLED_OFF = phrases(
    r"cancell?ed|cancel|cancellation|withdrawn|withdrew|revoked|rejected|declined|denied|refused|void|deleted"
    r"|(?:not|never|didnt|wasnt) (?:take|taken|taking|took|go|going|used)|no longer|called off|postponed|rescheduled"
    r"|duplicate|in error|worked instead|storniert|abgelehnt|nicht genommen|annulee?|refusee?"
)
_UNDECIDED = phrases(
    r"pending|awaiting|waiting (?:for|on)|unapproved|unconfirmed|provisional\w*|tentative\w*|tbc|tbd|on hold"
    r"|not (?:yet )?(?:been )?(?:approved|agreed|confirmed|authori[sz]ed)|to be (?:approved|agreed|confirmed)"
    r"|(?:needs?|subject to|requires?) approval|beantragt|ausstehend|nicht genehmigt|en attente"
)
_NO_APPROVER = phrases(r"^(?:no|nobody|no one|not yet|waiting|requested|submitted|outstanding|open|offen|nein)$")


class _Doubt(Enum):
    """What a remark may say of a booking."""

    OTHER_TYPE = auto()
    PART_OF_A_DAY = auto()
    TIME_OF_DAY = auto()
    CALLED_OFF = auto()
    UNDECIDED = auto()


def check_remarks(table: ImportTable, policies: Policies, bookings: Sequence[StatedBooking]) -> None:
    ended = {booking.row.number for booking in bookings if booking.status in ("cancelled", "rejected")}
    refuse_struck_rows(table, ended)
    if not table.remarks and not table.headers.keys() & {"reason", "approved_by"}:
        return
    other_types = f"{other_leave_words(policies)}|{_NOT_ANNUAL}"
    for booking in bookings:
        if booking.row.number not in ended:
            _check_booking(table, booking, other_types)


def _check_booking(table: ImportTable, booking: StatedBooking, other_types: str) -> None:
    row = booking.row
    remarks = [Remark(table.cell(row, column)) for column in ("reason", "approved_by") if row.text(column)]
    for remark in [*remarks, *table.remarks.get(row.number, ())]:
        settled = _settled_despite_comment(booking) if remark.is_comment else _settled_by_columns(booking)
        if len(settled) == len(_Doubt):
            continue
        doubts = [doubt for doubt in _doubts_in(remark.cell.text, other_types) if doubt not in settled]
        if doubts:
            fail_remark(table, remark, _fix_for(doubts[0]))
            return


@lru_cache(maxsize=4096)
def _doubts_in(remark: str, other_types: str) -> list[_Doubt]:
    patterns = {
        _Doubt.CALLED_OFF: _CALLED_OFF,
        _Doubt.UNDECIDED: _UNDECIDED,
        _Doubt.OTHER_TYPE: phrases(other_types),
        _Doubt.PART_OF_A_DAY: _PART_OF_A_DAY,
        _Doubt.TIME_OF_DAY: _TIME_OF_DAY,
    }
    words = remark_words(remark)
    return [doubt for doubt, pattern in patterns.items() if pattern.search(words)]


def _settled_by_columns(booking: StatedBooking) -> list[_Doubt]:
    row = booking.row
    settled = []
    if row.text("type"):
        settled.append(_Doubt.OTHER_TYPE)
    if booking.hours or any(map(row.text, ("part", "start_part", "end_part", "days", "amount"))):
        settled += [_Doubt.PART_OF_A_DAY, _Doubt.TIME_OF_DAY]
    elif _is_several_days(booking):
        settled.append(_Doubt.TIME_OF_DAY)
    if booking.status:
        settled.append(_Doubt.UNDECIDED)
    if row.text("status") or row.text("cancelled"):
        settled.append(_Doubt.CALLED_OFF)
    return settled


def _settled_despite_comment(booking: StatedBooking) -> list[_Doubt]:
    """A comment on a cell is often a later correction, so only columns that agree with it settle it."""
    settled = []
    if booking.type != "annual":
        settled.append(_Doubt.OTHER_TYPE)
    if any(span.part != "full" for span in booking.spans):
        settled += [_Doubt.PART_OF_A_DAY, _Doubt.TIME_OF_DAY]
    if booking.status == "pending":
        settled.append(_Doubt.UNDECIDED)
    return settled


def _is_several_days(booking: StatedBooking) -> bool:
    """Beside a week of leave, "morning flight" does not mean a half day."""
    return booking.spans[0].start != booking.spans[-1].end


def _fix_for(doubt: _Doubt) -> Text:
    if doubt is _Doubt.OTHER_TYPE:
        return tr("it would count as annual leave. Give the row its type in a type column")
    if doubt in (_Doubt.PART_OF_A_DAY, _Doubt.TIME_OF_DAY):
        return tr("it would count as whole days. Write full, am or pm in a part column")
    return tr("it would count as leave that stands. Give the row its status in a status column")


def check_approvers(table: ImportTable, policies: Policies, bookings: Sequence[StatedBooking]) -> None:
    """For a file that names approvers. If that is all that a row says of its status, it has to name one."""
    fix = tr("it may not be approved. Give the row its status in a status column")
    for booking in bookings:
        if booking.status or not policies.file.default.kind(booking.type).needs_approval:
            continue
        approver = remark_words(booking.row.text("approved_by"))
        if not approver or _NO_APPROVER.search(approver):
            fail_remark(table, Remark(table.cell(booking.row, "approved_by")), fix)
