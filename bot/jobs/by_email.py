"""The outbox's email: invitations, and messages for someone who cannot be reached in chat."""

from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from bot.runs.replies import Reply
from bot.surfaces.surface import Outgoing, Postponed
from planner import Failure
from planner.text import Language, Text, tr, worded
from skills import Person
from skills.messaging.email import deliver
from skills.messaging.smtp import Mail

EMAIL = "email"
"""The channel of an outbox row that went by email. Its later wordings are not sent."""
_NO_MAIL_SERVER_SECONDS = 300


async def send_by_email(mail: Mail, message: Outgoing, to: Person, language: Language, now: datetime) -> None:
    """At most once. Raises `Postponed` only if it certainly did not go."""
    email = _compose(mail, message.reply, to, language, now, is_an_answer=bool(message.row.run_id))
    message.channel = EMAIL
    await message.save_progress()
    try:
        await deliver(mail, email, [to.email])
    except Failure as failure:
        if failure.status != "unknown":
            message.channel = None
            raise Postponed(_NO_MAIL_SERVER_SECONDS) from None


async def send_invitation(mail: Mail, reply: Reply, to: Person, language: Language, now: datetime) -> None:
    """It is tried again after any doubt, since a calendar takes a second copy for the same event."""
    assert reply.invitation
    email = _addressed(mail, to, worded(reply.heading, language), now)
    email.set_content(Reply(blocks=reply.blocks).in_language(language), cte="quoted-printable")
    method = {"method": reply.invitation.method}
    email.add_alternative(reply.invitation.text, subtype="calendar", params=method, cte="base64")
    try:
        await deliver(mail, email, [to.email])
    except Failure:
        raise Postponed(_NO_MAIL_SERVER_SECONDS) from None


def _addressed(mail: Mail, to: Person, subject: str, now: datetime) -> EmailMessage:
    email = EmailMessage()
    email["From"] = Address("Deskhand", addr_spec=mail.address)
    email["To"] = to.email
    email["Subject"] = subject
    email["Date"] = format_datetime(now)
    email["Message-ID"] = make_msgid(domain=mail.address.rpartition("@")[2])
    email["Auto-Submitted"] = "auto-generated"
    return email


def _compose(
    mail: Mail, reply: Reply, to: Person, language: Language, now: datetime, is_an_answer: bool
) -> EmailMessage:
    email = _addressed(mail, to, worded(tr("A message from Deskhand"), language), now)
    footer = tr("You get this by email because Deskhand finds no chat account with your address.")
    if is_an_answer:
        footer = tr("You get this by email because Deskhand cannot write to you in chat. Add the app there to go on.")
    elif reply.buttons:
        footer = Text(footer, " ", tr("It cannot be answered by email. HR can decide it for you."))
    email.set_content(f"{reply.in_language(language)}\n\n{worded(footer, language)}", cte="quoted-printable")
    return email
