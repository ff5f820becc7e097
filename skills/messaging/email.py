"""The `email` skill: email over SMTP, with the caller as Reply-To."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from functools import partial
from typing import Annotated, Any

from planner import Ask, Failure, Refuse, Skill, Text
from planner.execution.calls import calls_under_way
from planner.text import Language, lines, listing, tr, worded
from skills.core.arguments import lookup
from skills.core.arguments.types import WHO, Who
from skills.core.people.person import Person
from skills.core.workplace import Workplace
from skills.messaging import phrasings
from skills.messaging.audience import RecipientLimit, Sent
from skills.messaging.delivery import deliver
from skills.messaging.events import EmailSent
from skills.messaging.letters import letter
from skills.messaging.smtp import Mail
from skills.whitespace import on_one_line, stripped

__all__ = ["deliver", "email_skill"]

_MOST_SHOWN_WITH_ADDRESS = 3


@dataclass(frozen=True)
class _EmailDraft:
    """The subject and the body hold only what every recipient may read."""

    to: Who
    subject: Text
    body: Text
    is_blind: bool
    """Private facts have chosen the recipients, so they must not see each other."""


def email_skill(mail: Mail, limit: RecipientLimit) -> Skill:
    recipients = replace(WHO, resolve=partial(_find_recipients, mail.outside_domains))

    async def preview(to: Who, subject: Text | None, body: Text | None, about: Text | None, at: Workplace) -> Sent:
        draft = _compose(mail, to, *letter(at.caller, to, subject, body, about))
        await limit.check(to, at)
        return _effect_of(draft)

    async def send(
        to: Annotated[Who, recipients],
        at: Workplace,
        subject: Text | None = None,
        body: Text | None = None,
        about: Text | None = None,
    ) -> Sent:
        """Send an email to notify colleagues, a manager or HR. Give a result as `about`, and it writes the letter."""
        draft = _compose(mail, to, *letter(at.caller, to, subject, body, about))
        await limit.check(to, at)
        await _send_draft(mail, draft, at)
        return _effect_of(draft)

    skill = Skill("email")
    skill.action(send, preview=preview, **phrasings.EMAIL_SEND)
    skill.example(
        "mail Omar and my manager “the report is ready”",
        'email.send(to=["Omar", people.manager()], subject="Report", body="the report is ready")',
    )
    return skill


async def _find_recipients(outside_domains: Collection[str], to: Any, at: Workplace) -> Who:
    """People on the roster, and addresses in the domains that the operator allows."""
    given = lookup.flatten(to)
    outside = [text for text in given if _is_address_in(outside_domains, text)]
    colleagues = await lookup.find_all([text for text in given if text not in outside], at)
    leavers = [person.name for person in colleagues if person.has_left(at.now)]
    if leavers:
        raise Refuse(tr("I can't email {names}, who left the company.", names=listing(leavers)))
    return [*colleagues, *(Person(name=address, email=address) for address in outside)]


def _is_address_in(domains: Collection[str], text: str) -> bool:
    return lookup.ADDRESS.fullmatch(text) is not None and text.lower().rpartition("@")[2] in domains


def _compose(mail: Mail, to: Who, subject: Text, body: Text) -> _EmailDraft:
    if not mail.url:
        raise Refuse(tr("Email is not set up here, so I can't send one. Ask again without it, or ask your admin."))
    if not to:
        raise Ask(tr("Who should get the email?"), parameter="to")
    if not body.full.strip():
        raise Ask(tr("What should the email say?"), parameter="body")
    audience = [person.counts_as for person in to]
    is_blind = len(to) > 1 and any("to" in call.private for call in calls_under_way())
    return _EmailDraft(to, on_one_line(subject.read_by(*audience)), stripped(body.read_by(*audience)), is_blind)


def _effect_of(draft: _EmailDraft) -> Sent:
    if len(draft.to) > _MOST_SHOWN_WITH_ADDRESS:
        names = [person.name for person in draft.to]
    else:
        names = [f"{person.name} ({person.email})" if person.id else person.name for person in draft.to]
    heading = tr("Email to {names}", names=listing(names))
    if draft.is_blind:
        heading = tr("Email to {names}, who will not see each other's names", names=listing(names))
    content = lines(["", tr("Subject: {subject}", subject=draft.subject), draft.body])
    return Sent(to=[person.email for person in draft.to], text=heading + Text.private(content, ()))


async def _send_draft(mail: Mail, draft: _EmailDraft, at: Workplace) -> None:
    refused = await _deliver_in_each_language(mail, draft, at)
    reached = [person for person in draft.to if person.email not in refused]
    missed = listing(person.name for person in draft.to if person.email in refused)
    if not reached:
        raise Failure(tr("The mail server refused {missed}.", missed=missed))
    at.emit(EmailSent(at.caller, reached))
    if len(reached) < len(draft.to):
        names = listing(person.name for person in reached)
        failure = tr("The mail server refused {missed}. It went to {reached}.", missed=missed, reached=names)
        raise Failure(failure, "partial")


async def _deliver_in_each_language(mail: Mail, draft: _EmailDraft, at: Workplace) -> set[str]:
    """Recipients who read the same words share one copy. Gives the addresses that it did not reach."""
    copies: dict[tuple[str, str], tuple[Language, list[str]]] = {}
    for person in draft.to:
        language = at.language_of(person if person.id else at.caller)
        words = worded(draft.subject, language), worded(draft.body, language)
        copies.setdefault(words, (language, []))[1].append(person.email)
    refused: set[str] = set()
    for number, (language, addresses) in enumerate(copies.values()):
        try:
            refused |= await deliver(mail, _as_message(mail, draft, language, at), addresses)
        except Failure as failure:
            if not number or failure.status == "unknown":
                raise
            refused.update(addresses)
    return refused


def _as_message(mail: Mail, draft: _EmailDraft, language: Language, at: Workplace) -> EmailMessage:
    """This is where the subject and the body become words."""
    message = EmailMessage()
    message["From"] = _address(worded(tr("{sender} via Deskhand", sender=at.caller), language), mail.address)
    message["Reply-To"] = _address(at.caller.name, at.caller.email)
    named = [_address(person.name, person.email) for person in draft.to]
    message["To"] = "undisclosed-recipients:;" if draft.is_blind else named
    # A catalogue's own wording may have a line break, which a header cannot hold.
    subject = " ".join(worded(draft.subject, language).split())
    # The mail library would decode "=?...?=" in a header, so that what is sent differed from the card.
    message["Subject"] = subject.replace("=?", "=\u200b?")
    message["Date"] = format_datetime(at.now)
    message["Message-ID"] = make_msgid(domain=mail.address.rpartition("@")[2])
    message.set_content(worded(draft.body, language), cte="quoted-printable")
    return message


def _address(name: str, address: str) -> Address:
    """Only a name's words are kept: when the mail library folds a long one, it can lose the quotes around the rest."""
    user, _, domain = address.rpartition("@")
    return Address(" ".join(re.findall(r"[\w'’-]+", name)), user, domain)
