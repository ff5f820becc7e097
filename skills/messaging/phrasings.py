"""How people ask to send an email or a message."""

import re
from collections.abc import Sequence

from planner import Found, Idiom, Previous
from planner.phrasebook.english import BREAKS, split, word_set
from planner.phrasebook.slots import literal, quoted
from skills.core.workplace import Workplace
from skills.phrasings import Phrased, phrases, phrasings

_ABOUT_IT = phrases(
    """about it; about this; about that; about the same; about the leave; of it; of this; of that; of the same;
    of the leave; regarding it; regarding this; regarding that; regarding the same; regarding the leave; to confirm;
    to let them know; letting them know; to inform them; to notify them; so they know; informing them; notifying them;
    for their records; so they are aware; once it is booked; once booked; with the details; with a summary;
    with the dates; that it is booked; that it is done; to say it is done; to say it is booked; to let her know;
    to let him know; so she knows; so he knows; for me; as well; finally; now; accordingly"""
)

_OWN_WORDS = re.compile(r"(?:\b(?:that|saying|to say)|:) +(?P<words>\S+ .+)", re.IGNORECASE | re.DOTALL)
_NOT_A_MESSAGE = word_set("""it then also book cancel approve reject email mail message tell notify if unless who
    whether he she him her they them""")
"""Words that show a further order, a result to send, or speech that would have to be reworded."""


async def _find_words(message: str, at: Workplace) -> Sequence[Found]:
    """Quoted text, or else all that follows "that", "saying" or a colon in the first clause."""
    quotations = await quoted(message)
    match = _OWN_WORDS.search(message)
    if quotations or not match or not BREAKS.isdisjoint(word.text for word in split(message[: match.start()])):
        return quotations
    if not _NOT_A_MESSAGE.isdisjoint(word.text for word in split(match["words"])):
        return []
    return [Found(match.start(), match.end(), literal(match["words"][0].upper() + match["words"][1:]))]


EMAIL_SEND = Phrased(
    cues="email mail",
    examples=[
        *phrasings(
            """email {to}; notify {to}; notify {to} by email; let {to} know; let {to} know by email;
            send {to} an email; send an email to {to}; email {to} with the details; send the details to {to};
            email the details to {to}; send {to} the details; email it to {to}; send it to {to}; email that to {to};
            send that to {to}; send a quick email notification to {to}; send {to} a note; send a note to {to};
            write to {to}; loop in {to}; keep {to} informed; keep {to} informed by email; cc {to}; ping {to} by email;
            send {to} a heads up; give {to} a heads up; send an email notification to {to}; keep {to} posted;
            email {to} the details; email {to} a note; send the details to {to} by email; email a note to {to};
            follow up with an email to {to}; notify {to} with an email; send an email notifying {to};
            send an email to notify {to}; send an email to let {to} know; send an email letting {to} know;
            send {to} a confirmation email; let {to} know with an email; notify {to} by sending an email;
            email to {to}; {to} should get an email; {to} notified by email; copy {to} in; copy in {to};
            send {to} an email notification; send {to} a note by email; send a note to {to} by email""",
            {"about": Previous.RESULT},
        ),
        *phrasings(
            """email {to} {body}; email {to} saying {body}; send {to} an email saying {body}; email {body} to {to};
            send an email to {to} saying {body}; email {to} to say {body}; email {to}; send an email to {to};
            send {to} an email; send {to} a note by email; send a note to {to} by email""",
            finders={"body": _find_words},
        ),
    ],
    idiom=Idiom(
        {
            "email": "mail",
            "notify": "inform intimate tell alert update",
            "by": "via over through",
            "send": "drop shoot write fire",
            "details": "summary confirmation list dates result",
            "note": "notification line notice update",
            "notifying": "informing telling",
        },
        asides=_ABOUT_IT,
    ),
)

CHAT_SEND = Phrased(
    cues="message ping dm slack nudge remind notify",
    examples=[
        *phrasings("message {to}; send {to} a message; message {to} on slack", {"text": Previous.RESULT}),
        *phrasings(
            """message {to} {text}; tell {to} {text}; message {to} saying {text}; send {to} a message saying {text};
            send a message to {to} saying {text}; send {to} a message {text}; send a message to {to} {text};
            message {to}; send {to} a message""",
            finders={"text": _find_words},
        ),
    ],
    idiom=Idiom({"message": "dm ping slack msg"}, asides=_ABOUT_IT),
)

CHAT_POST = Phrased(
    cues="post channel announce",
    examples=[
        *phrasings("post it in {channel}; post that in {channel}; post it to {channel}", {"text": Previous.RESULT}),
        *phrasings(
            "post {text} in {channel}; post {text} to {channel}; post in {channel} {text}; post in {channel}",
            finders={"text": _find_words},
        ),
    ],
    idiom=Idiom({"post": "announce share"}),
)
