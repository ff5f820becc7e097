"""Types of leave in a reader's language."""

from planner.text import tr

_USUAL = {
    "annual": tr("annual"),
    "sick": tr("sick"),
    "unpaid": tr("unpaid"),
    "wfh": tr("wfh"),
    "toil": tr("toil"),
    "parental": tr("parental"),
    "compassionate": tr("compassionate"),
}


def type_name(type: str) -> str:
    """A type that a company has named itself stays as it is."""
    return _USUAL.get(type, type)
