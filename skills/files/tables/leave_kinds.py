"""What kind of leave a file of bookings or balances is about, and in which unit."""

from collections.abc import Iterable

from planner.text import tr
from skills.core.people.names import fold
from skills.core.policy.policies import Policies
from skills.files.tables.cells import convert_to_days, require_days
from skills.files.tables.remarks import phrases, remark_words
from skills.files.tables.table import ImportTable

COLUMNS = {
    "type": "leave type, absence type, time off type, type of leave, type of absence, leave type name, "
    "abwesenheitsart, abwesenheitstyp, urlaubsart; *; policy type; category, leave category, time off category; "
    "policy, policy name, time off policy, leave policy, time off plan",
    "unit": "*, units, unit of time, time unit, duration unit, booking unit, allowance unit, balance unit, einheit",
}
TELLING_WORDS = (
    r"hours?|hrs|\w*stunden|minutes|units?|einheit|types?|category|policy|sick\w*|krank\w*|unpaid|toil|lieu|overtime"
)
OTHER_LEAVE = (
    r"sick\w*|illness|krank\w*|unpaid|unbezahlt\w*|parental|maternity|paternity|elternzeit|toil|lieu|overtime"
    r"|uberstunden|sonderurlaub|compassionate|bereavement|sabbatical"
)
HOURS = r"hours?|hrs|stunden"
TELLING_VALUES = rf"(?:in )?(?:{HOURS})|(?:{OTHER_LEAVE})(?: leave| days?)?"


def check_unit(table: ImportTable) -> None:
    """Refuse figures that a unit column, or failing that a title, says are hours."""
    table.read("unit", require_days)
    check_titles_for_hours(table)


def check_titles_for_hours(table: ImportTable) -> None:
    if "unit" not in table.headers:
        for title in mentioning(HOURS, table.titles):
            table.fail_title(title, convert_to_days())


def check_titles_for_type(table: ImportTable, policies: Policies) -> None:
    """A file without a type column is about annual leave, so refuse one whose title says otherwise."""
    if "type" not in table.headers:
        for title in mentioning(other_leave_words(policies), table.titles):
            table.fail_title(title, tr("Every row would count as annual leave. Add a type column"))


def other_leave_words(policies: Policies) -> str:
    """A pattern for the names of leave that is not annual leave."""
    own = [" ".join(fold(name)) for name in policies.types if name != "annual"]
    return "|".join([OTHER_LEAVE, *filter(None, own)])


def mentioning(words: str, texts: Iterable[str]) -> list[str]:
    pattern = phrases(words)
    return [text for text in texts if pattern.search(remark_words(text))]
