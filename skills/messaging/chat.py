"""The `chat` skill: direct messages and posts on the caller's behalf, and spreadsheets for the caller."""

from planner import Ask, Refuse, Skill, Text
from planner.text import listing, tr
from skills.core.arguments.types import Who
from skills.core.workplace import Workplace
from skills.messaging import phrasings
from skills.messaging.audience import RecipientLimit, Sent
from skills.messaging.channels import Channels, post_functions
from skills.messaging.events import ChatMessageSent
from skills.messaging.spreadsheet import spreadsheet


def chat_skill(limit: RecipientLimit, channels: Channels | None = None) -> Skill:
    async def send(to: Who, text: Text, at: Workplace) -> Sent:
        """Send a direct chat message to colleagues."""
        if not to:
            raise Ask(tr("Who should get the message?"), parameter="to")
        if not text.full.strip():
            raise Ask(tr("What should the message say?"), parameter="text")
        await limit.check(to, at)
        _check_reachable(to, at)
        message = text.read_by(*(person.counts_as for person in to))
        event = ChatMessageSent(at.caller, to, message)
        at.emit(event)
        effect = event.audit_entry() + Text.private(Text(":\n", message), ())
        return Sent(to=[person.email for person in to], text=effect)

    skill = Skill("chat")
    skill.action(send, transactional=True, **phrasings.CHAT_SEND)
    post, preview = post_functions(channels)
    skill.action(post, preview=preview, **phrasings.CHAT_POST)
    skill.query(spreadsheet, cues="spreadsheet excel csv xlsx sheet export")
    skill.example("tell Omar that the build is green", 'chat.send(to="Omar", text="The build is green.")')
    skill.example(
        "my team's balances in excel please", 'chat.spreadsheet(leave.balances(people.team()), title="Team balances")'
    )
    return skill


def _check_reachable(to: Who, at: Workplace) -> None:
    unreachable = [person.name for person in to if not at.is_in_chat(person) or not person.has_access(at.now)]
    if unreachable:
        names = listing(unreachable, most=10)
        raise Refuse(tr("I have no chat account for {names}. Try email instead.", names=names))
