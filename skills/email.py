"""Email over SMTP, with the caller as Reply-To."""

import re
import socket
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from planner import ARGUMENT_TYPES, Ask, Failure, Refuse, Skill, Text
from planner.text import listing
from skills.arguments import WHO
from skills.people import lookup
from skills.people.person import Person
from skills.workplace import Workplace

if TYPE_CHECKING:
    from aiosmtplib import SMTP

email = Skill("email")


@dataclass(frozen=True)
class Mail:
    url: str | None = field(default=None, repr=False)
    sender: str = ""
    outside_domains: Collection[str] = ()
    """Where mail may go besides people on the roster."""
    timeout: float = 15

    async def connect(self) -> "SMTP":
        """A connection that has logged in. A password never goes without TLS."""
        from aiosmtplib import SMTP

        url = urlsplit(self.url or "")
        implicit = url.scheme == "smtps"
        smtp = SMTP(
            hostname=url.hostname,
            port=url.port or (465 if implicit else 587 if url.username else 25),
            username=url.username and unquote(url.username),
            password=url.password and unquote(url.password),
            use_tls=implicit,
            start_tls=False if implicit else True if url.username else None,
            local_hostname=socket.gethostname(),
            timeout=self.timeout,
        )
        await smtp.connect()
        return smtp


class Recipients(list[Person]):
    """People on the roster, and addresses in the domains that the operator allows."""


async def _recipients(to: Any, at: Workplace) -> Recipients:
    domains, given = at.config(Mail).outside_domains, lookup.flatten(to)
    outside = [one for one in given if lookup.ADDRESS.fullmatch(one) and one.lower().rpartition("@")[2] in domains]
    colleagues = await lookup.find_all([one for one in given if one not in outside], at)
    if gone := [person.name for person in colleagues if person.has_left(at.now)]:
        raise Refuse(f"I can't email {listing(gone)}, who left the company.")
    return Recipients([*colleagues, *(Person(name=address, email=address) for address in outside)])


ARGUMENT_TYPES[Recipients] = replace(WHO, resolve=_recipients)


def _compose(to: Recipients, subject: Text, body: Text, at: Workplace) -> tuple[str, str]:
    if not at.config(Mail).url:
        raise Refuse("Email is not set up here, so I can't send one. Ask again without it, or ask your admin.")
    if not to or not body.full.strip():
        raise Ask("What should the email say?" if to else "Who should get the email?")
    audience = [person.counts_as for person in to]
    return " ".join(subject.read_by(*audience).split()), body.read_by(*audience).strip()


async def _preview(to: Recipients, subject: Text, body: Text, at: Workplace) -> Text:
    heading, text = _compose(to, subject, body, at)
    names = listing(person.name if len(to) > 3 or not person.id else f"{person} ({person.email})" for person in to)
    return Text(f"Email to {names}", Text.private(f"\nSubject: {heading}\n{text}", ()))


@email.action(preview=_preview)
async def send(to: Recipients, subject: Text, body: Text, at: Workplace) -> Text:
    """Send an email to notify colleagues, a manager or HR."""
    import aiosmtplib

    mail, (heading, text) = at.config(Mail), _compose(to, subject, body, at)
    sender = parseaddr(mail.sender)[1]
    message = EmailMessage()
    message["From"] = _address(f"{at.caller} via Deskhand", sender)
    message["Reply-To"] = _address(at.caller.name, at.caller.email)
    message["To"] = [_address(person.name, person.email) for person in to]
    # The mail library would decode "=?...?=" in a header, so that what is sent differed from the card.
    message["Subject"] = heading.replace("=?", "=\u200b?")
    message["Date"] = format_datetime(at.now)
    message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
    message.set_content(text, cte="quoted-printable")
    try:
        smtp = await mail.connect()
    except (aiosmtplib.SMTPException, OSError) as error:
        raise Failure(f"I could not reach or log in to the mail server ({type(error).__name__}).") from error
    try:
        refused, _ = await smtp.send_message(message, sender=sender, recipients=[person.email for person in to])
    except aiosmtplib.SMTPRecipientsRefused:
        raise Failure(f"The mail server refused {listing(person.name for person in to)}.") from None
    except (aiosmtplib.SMTPResponseException, aiosmtplib.SMTPNotSupported) as error:
        raise Failure(f"The mail server refused the email ({getattr(error, 'code', 'not supported')}).") from None
    except (aiosmtplib.SMTPException, OSError) as error:
        raise Failure("The mail server stopped answering while I was sending.", "unknown") from error
    else:
        with suppress(aiosmtplib.SMTPException, OSError):
            await smtp.quit(timeout=1)
    finally:
        smtp.close()
    at.audit(at.caller, f"Email to {listing(person.name for person in to if person.email not in refused)}")
    if refused:
        missed, reached = ([p.name for p in to if (p.email in refused) == was] for was in (True, False))
        raise Failure(f"The mail server refused {listing(missed)}. It went to {listing(reached)}.", "partial")
    return await _preview(to, subject, body, at)


def _address(name: str, address: str) -> Address:
    """Only a name's words are kept: when the mail library folds a long one, it can lose the quotes around the rest."""
    user, _, domain = address.rpartition("@")
    return Address(" ".join(re.findall(r"[\w'’-]+", name)), user, domain)


email.example(
    "mail Omar and my manager “the report is ready”",
    'email.send(to=["Omar", people.manager()], subject="Report", body="the report is ready")',
)
