"""Home: my balance and bookings, what waits for me, who is out, the calendar, automations and admins' usage."""

from dataclasses import dataclass
from typing import Any

from bot.automations.home import automations_on_home
from bot.ledger.report import GROUPS, report
from bot.runs import cards, layout
from bot.runs.offers import LEAVE_FORM, reason_form_for
from bot.runs.outbox import Offered, Outbox, button_for
from bot.runs.records import Record
from bot.runs.replies import AnyBlock, Button, Buttons, Excerpt, ItemRow, Paragraph, Reply, Title, and_more, paragraphs
from bot.runs.workplaces import Workplaces
from planner import Planner, Stop
from planner.text import Table, Text, around_tables, lines, tr
from planner.values import to_value, word
from skills import Person
from skills.core.workplace import Workplace
from skills.leave import Booking, cancel_choice, notices
from skills.leave.domain.booking import by_request
from skills.leave.waiting import waiting_for
from skills.leave.wording import summary, with_reason

_ROWS = 8
_LINES = 15
_REQUEST_CHARACTERS = 200
_USAGE_ROWS = 3


@dataclass(frozen=True)
class Home:
    planner: Planner
    workplaces: Workplaces
    outbox: Outbox

    async def page(self, person: Person, latest: Record | None = None) -> Reply:
        """`latest` is what has just been done from here."""
        at = await self.workplaces.for_run(person, None)
        offered: list[Offered] = []
        balance = await self._result_of("leave.balance", at)
        bookings = await self._result_of("leave.bookings", at)
        away = await self._result_of("leave.who_is_out", at, people=await at.roster.circle(person))
        calendar = await self._result_of("leave.calendar", at)
        request_leave = Button(label=tr("Request leave"), action="form", value=LEAVE_FORM, style="primary")
        blocks: list[AnyBlock] = [
            *(_outcome_of(latest) if latest else []),
            Title(text=tr("My leave")),
            Paragraph(text=_wording(balance)),
            Buttons(buttons=[request_leave]),
            Title(text=tr("My bookings")),
            *_bookings(bookings, offered),
            Title(text=tr("Waiting for me")),
            *await _approvals(at, offered),
            Title(text=tr("Who is out")),
            Excerpt(text=_in_lines(away), most_lines=_LINES, command="out"),
            Title(text=tr("Team calendar")),
            *layout.whole(_wording(calendar)),
            Title(text=tr("My automations")),
            *await automations_on_home(at, offered),
        ]
        if "admin" in at.roles:
            usage = await report(at.db, self.workplaces.clock.today_in_utc())
            blocks.append(Title(text=tr("Usage")))
            blocks += paragraphs(usage.paragraphs(GROUPS, _USAGE_ROWS))
        await self.outbox.keep(at.db, offered)
        return Reply(blocks=blocks)

    async def _result_of(self, function: str, at: Workplace, **arguments: Any) -> Any:
        """Where the function refuses, its reason."""
        try:
            return await self.planner.call(function, arguments, at)
        except Stop as stop:
            return stop.args[0]


def _outcome_of(record: Record) -> list[AnyBlock]:
    """Its card, receipt or refusal, as it also stands in the person's messages."""
    reply = cards.reply_to(record.run, record.message)
    shown = [block for block in reply.blocks if isinstance(block, Paragraph | Buttons)]
    return [Title(text=reply.heading or tr("Just now")), *shown[-_ROWS:]]


def _wording(result: Any) -> Text:
    return word(to_value(result)).opened


def _in_lines(found: Any) -> Text:
    """Home has no room for a table."""
    wording = _wording(found)
    has_table = any(isinstance(piece, Table) for piece in around_tables(wording))
    return lines(item.wording() for item in found) if has_table else wording


def _bookings(found: Any, offered: list[Offered]) -> list[AnyBlock]:
    """Adds the choices of its buttons to `offered`."""
    if not isinstance(found, list) or not found:
        return [Paragraph(text=_wording(found))]
    rows = [_booking_row(booking, offered) for booking in found[:_ROWS]]
    return rows + _rest(len(found), "bookings")


def _booking_row(booking: Booking, offered: list[Offered]) -> AnyBlock:
    if booking.status == "rejected":
        return Paragraph(text=booking.details.opened)
    choice = cancel_choice(booking)
    # No notice has the empty topic, so the choice is purged once it is old.
    offered.append((choice, ""))
    return ItemRow(text=booking.details.opened, button=button_for(choice, "propose"))


async def _approvals(at: Workplace, offered: list[Offered]) -> list[AnyBlock]:
    """Adds the choices of its buttons to `offered`."""
    _, persons, theirs, _ = await waiting_for(at)
    requests = by_request(theirs)
    if not requests:
        return [Paragraph(text=tr("Nothing is waiting for your approval."))]
    blocks: list[AnyBlock] = []
    for request in requests[:_ROWS]:
        first = request[0]
        asker = persons[first.person_id]
        choices = notices.choices(asker, first.request)
        offered += [(choice, first.request) for choice in choices]
        text = with_reason(Text(asker.name, ": ", summary(at, request)), first.reason)
        blocks.append(Excerpt(text=text, most_characters=_REQUEST_CHARACTERS, command="pending"))
        approve, reject = map(button_for, choices)
        with_reason_first = reject.model_copy(update={"action": "form", "value": reason_form_for(reject.value)})
        blocks.append(Buttons(buttons=[approve, with_reason_first]))
    return blocks + _rest(len(requests), "pending")


def _rest(total: int, command: str) -> list[AnyBlock]:
    return [Paragraph(text=and_more(total - _ROWS, command))] if total > _ROWS else []
