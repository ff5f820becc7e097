"""Removing a person's traces from the tables, inside the caller's transaction."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from bot.automations.tables import automations
from bot.ledger.tables import charges, spending
from bot.ops.erase.traces import Traces
from bot.runs.outbox import Outbox
from bot.runs.replies import Reply
from bot.runs.tables import choices, journal, runs
from bot.runs.tables import outbox as messages
from bot.surfaces.teams.tables import teams_users
from planner.text import Text, text_from_json, text_to_json, tr
from skills.core.people.tables import people
from skills.core.storage.database import Row, Session
from skills.files.uploads import uploads
from skills.leave.tables import bookings


async def erase_rows(db: Session, outbox: Outbox, traces: Traces) -> None:
    await _clean_messages(db, outbox, traces)
    await _run_for_each(db, journal.delete(), journal.c.run_id, traces.naming_runs)
    await _run_for_each(db, runs.update().values(run=None), runs.c.id, traces.naming_runs)
    await _run_for_each(db, choices.delete(), choices.c.id, traces.choices)
    await db.run(uploads.delete())  # Any of them may name the person.
    await _run_for_each(db, automations.delete(), automations.c.id, [row.id for row in traces.automations])
    await db.run(automations.update().values(last_problem=None))  # So may any of these.
    await _clean_ledger(db, traces)
    await _clean_cells(db, traces)
    await db.run(teams_users.delete().where(teams_users.c.id == traces.person.teams_id))
    await _delete_person(db, traces.person)


async def _clean_messages(db: Session, outbox: Outbox, traces: Traces) -> None:
    """A message that somebody else has yet to get or to answer only loses the name."""
    to_delete = []
    for row in traces.messages:
        reply = Reply(**row.reply)
        update = messages.update().where(messages.c.id == row.id)
        has_their_buttons = any(button.value in traces.choices for button in reply.buttons)
        is_still_needed = row.person_id and (row.topic or row.due is not None)
        if has_their_buttons and row.stamps:
            await outbox.revise(db, row.id, Reply.saying(tr("This request has been erased.")))
            await db.run(update.values(topic=None))
        elif is_still_needed and not has_their_buttons:
            cleaned = reply.with_plain_pieces(traces.names.erased_from)
            await db.run(update.values(reply=cleaned.model_dump()))
        else:
            to_delete.append(row.id)
    await _run_for_each(db, messages.delete(), messages.c.id, to_delete)


async def _clean_ledger(db: Session, traces: Traces) -> None:
    """Their budgets go. Their charges stay, so that the totals hold."""
    person_id = traces.person.id
    run_budgets = [f"run:{run_id}" for run_id in traces.own_runs]
    await _run_for_each(db, spending.delete(), spending.c.budget, run_budgets)
    await db.run(spending.delete().where(spending.c.budget.startswith(f"person:{person_id}:")))
    # A run's id holds the Slack channel that it came from.
    await db.run(charges.update().where(charges.c.person_id == person_id).values(run_id=None))


async def _clean_cells(db: Session, traces: Traces) -> None:
    for cell in traces.cells:
        table = cell.column.table
        cleaned = Text(text_from_json(cell.text)).with_plain_pieces(traces.names.erased_from)
        await db.run(table.update().where(table.c.id == cell.row_id).values({cell.column: text_to_json(cleaned)}))


async def _delete_person(db: Session, person: Row) -> None:
    """Their reports move to their manager, unless that would make somebody their own manager."""
    for column in (bookings.c.filed_by, bookings.c.asked_id):
        await db.run(bookings.update().where(column == person.id).values({column: None}))
    new_manager = sa.func.nullif(sa.literal(person.manager_id, sa.Integer), people.c.id)
    await db.run(people.update().where(people.c.manager_id == person.id).values(manager_id=new_manager))
    await db.run(people.delete().where(people.c.id == person.id))


async def _run_for_each(
    db: Session, statement: sa.Update | sa.Delete, column: sa.Column[Any], keys: Iterable[str]
) -> None:
    await db.many(statement.where(column == sa.bindparam("which")), [{"which": key} for key in keys])
