"""Finding all that is stored about one person. Nothing here changes anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.automations.tables import automations
from bot.jobs.stored import StoredJob, find_jobs
from bot.ledger.tables import charges
from bot.ops.erase.names import Names
from bot.ops.storage import Stopped, stream
from bot.runs.tables import choices, journal, outbox, runs
from skills.core.events import events
from skills.core.people.tables import people
from skills.core.storage.database import Database, Row
from skills.leave.tables import adjustments, bookings, decisions

_KEPT_TEXT_COLUMNS = (events.c.entry, bookings.c.reason, adjustments.c.reason, decisions.c.reason)


class NamingCell(NamedTuple):
    """Somebody else's audit line or reason, which names the person."""

    column: sa.Column[Any]
    row_id: int
    text: Any
    """As it is stored, in JSON."""


@dataclass
class Traces:
    """All that there is to erase. Rows that refer to the person by key go with them, and are only counted."""

    person: Row
    names: Names
    own_runs: set[str] = field(default_factory=set)
    naming_runs: set[str] = field(default_factory=set)
    """Other people's runs that name the person."""
    choices: set[str] = field(default_factory=set)
    jobs: set[str] = field(default_factory=set)
    messages: list[Row] = field(default_factory=list)
    """Messages to other people."""
    automations: list[Row] = field(default_factory=list)
    """Other people's that name the person."""
    cells: list[NamingCell] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """What the admin is shown before they agree."""


async def find_traces(database: Database, email: str) -> Traces:
    async with database.snapshot() as connection:
        traces = await connection.run_sync(_find_in_tables, email.strip().lower())

    def is_theirs(job: StoredJob) -> bool:
        return job.id in traces.jobs or traces.names.maybe_in(job.arguments)

    jobs = await find_jobs(database, is_theirs)
    if any(job.is_unfinished for job in jobs):
        raise Stopped("A request from or about them is still in hand. Let a running server finish it, then try again.")
    traces.jobs = {job.id for job in jobs}
    traces.counts["Stored Slack events"] = len(jobs)
    return traces


def _find_in_tables(connection: sa.Connection, email: str) -> Traces:
    everyone = connection.execute(sa.select(people)).all()
    person = next((row for row in everyone if row.email == email), None)
    if not person:
        raise Stopped(f"Nobody on the roster has the address {email}.")
    names = Names(person, [row for row in everyone if row is not person])
    traces = Traces(person, names)
    _add_runs(connection, traces)
    _add_messages(connection, traces)
    _add_cells(connection, traces)
    traces.choices = {row.id for row in stream(connection, sa.select(choices)) if names.surely_in(row.arguments)}
    of_others = sa.select(automations).where(automations.c.person_id != person.id)
    traces.automations = [
        row for row in stream(connection, of_others) if names.maybe_in([row.name, row.plan, row.trigger])
    ]
    traces.counts = _count(connection, traces, everyone)
    return traces


def _add_runs(connection: sa.Connection, traces: Traces) -> None:
    """Also adds the ids of the jobs that started or confirmed those runs."""
    names = traces.names
    named_in_journal = {row.run_id for row in stream(connection, sa.select(journal)) if names.maybe_in(row.entry)}
    for row in stream(connection, sa.select(runs.c.id, runs.c.person_id, runs.c.claimed_by, runs.c.run)):
        if row.person_id == traces.person.id:
            traces.own_runs.add(row.id)
        elif row.id in named_in_journal or names.maybe_in(row.run):
            traces.naming_runs.add(row.id)
        else:
            continue
        traces.jobs |= {row.id, row.claimed_by}


def _add_messages(connection: sa.Connection, traces: Traces) -> None:
    run_ids = traces.own_runs | traces.naming_runs
    to_others = sa.select(outbox).where(outbox.c.person_id.is_distinct_from(traces.person.id))
    for row in stream(connection, to_others):
        run_id = row.id.rpartition("#")[0]
        if run_id in run_ids or traces.names.maybe_in([row.channel, row.reply]):
            traces.messages.append(row)


def _add_cells(connection: sa.Connection, traces: Traces) -> None:
    for column in _KEPT_TEXT_COLUMNS:
        table = column.table
        of_others = sa.select(table.c.id, column).where(table.c.person_id.is_distinct_from(traces.person.id))
        for row_id, text in stream(connection, of_others):
            if traces.names.surely_in(text):
                traces.cells.append(NamingCell(column, row_id, text))


def _count(connection: sa.Connection, traces: Traces, everyone: Sequence[Row]) -> dict[str, int]:
    person_id = traces.person.id

    def count_theirs(table: sa.Table) -> int:
        return connection.scalar(sa.select(sa.func.count()).where(table.c.person_id == person_id)) or 0

    return {
        "Bookings": count_theirs(bookings),
        "Balance adjustments": count_theirs(adjustments),
        "Audit lines": count_theirs(events),
        "Runs": len(traces.own_runs),
        "Automations": count_theirs(automations),
        "Other people's automations that name them, and are stopped": len(traces.automations),
        "Messages to them": count_theirs(outbox),
        "Other people's runs that lose their text": len(traces.naming_runs),
        "Other people's messages that name them": len(traces.messages),
        "Other people's audit lines and reasons that lose the name": len(traces.cells),
        "Buttons": len(traces.choices),
        "Stored Slack events": len(traces.jobs),
        "Model charges that become anonymous": count_theirs(charges),
        "Reports who move to their manager": sum(row.manager_id == person_id for row in everyone),
    }
