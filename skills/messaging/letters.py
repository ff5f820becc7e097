"""An email about a result, as a colleague would write it."""

from collections.abc import Sequence

from planner import Table, Text
from planner.text import lines, listing, title_of, tr
from skills.core.people.person import Person

_MOST_GREETED = 3
_LONGEST_SUBJECT = 120


def letter(
    sender: Person, to: Sequence[Person], subject: Text | None, body: Text | None, about: Text | None
) -> tuple[Text, Text]:
    """The subject and the body. With nothing that it is `about`, they are as they were given."""
    if not about or not about.full.strip():
        return subject or tr("A message from {sender}", sender=sender), body or Text()
    greeted = [person.name.partition(" ")[0] for person in to if person.id]
    is_personal = 0 < len(greeted) == len(to) <= _MOST_GREETED
    paragraphs = [
        tr("Hello {names},", names=listing(greeted)) if is_personal else tr("Hello,"),
        body or tr("This is from Deskhand, for your information:"),
        about,
        tr("If anything needs changing, reply to this email and it will reach me."),
        lines([tr("Regards,"), Text(sender.name, f", {sender.team}" if sender.team else "")]),
    ]
    subject = subject or title_of(about) or _first_line(about) or tr("A message from {sender}", sender=sender)
    return subject, Text("\n\n").join(paragraphs)


def _first_line(text: Text) -> Text | None:
    """As any colleague may read it, since a subject shows on a locked phone. None if it makes a poor subject."""
    pieces = []
    for part in text.read_by(()).parts:
        if isinstance(part.text, Table):
            return None
        if "\n" in part.text:
            pieces.append("" if isinstance(part.text, Text) else part.text.partition("\n")[0])
            break
        pieces.append(part.text)
    line = Text(*pieces)
    return line if 0 < len(line.strip()) <= _LONGEST_SUBJECT else None
