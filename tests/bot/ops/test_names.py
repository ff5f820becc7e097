"""Erasing one person leaves other people's text alone."""

import pytest
import sqlalchemy as sa

from bot.ops.erase.names import Names
from bot.ops.erase.traces import find_traces
from skills import Person
from skills.core.events import events
from skills.core.people.names import search_words
from skills.files import Sheet, import_people
from skills.leave import notices
from tests.support.erasing import erase


def person(name):
    return Person(name=name, email="someone@example.com", words=search_words(name))


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("Doris Day", "annual leave, Fri 12 Mar (1 day)", False),
        ("Doris Day", "3 days left. Day off please. Christmas Day, 2 Day course, A DAY OFF", False),
        ("Doris Day", "is doris ill?", True),
        ("Doris Day", "ask Day about it", True),
        ("Doris Day", "Day is ill", True),
        ("Doris Day", "tell ms day", True),
        ("Grant Price", "grant liam a day at any price", False),
        ("Will Long", "I will take a long weekend", False),
        ("Mark Book", "Mark me as sick and book friday", False),
        ("April Friday", "off on Friday in April", False),
        ("Ngozi Okonkwo", "is okonkwo back?", True),
        ("Ngozi Okonkwo", "ngozis leave", True),
        ("Day", "(1 day)", False),
        ("Day", "Day: annual leave", True),
    ],
)
def test_a_word_counts_only_where_it_is_a_name(name, text, named):
    assert Names(person(name), []).maybe_in({"goal": text}) == named


def test_a_colleagues_longer_name_is_not_theirs():
    names = Names(person("Ann Lee"), [person("Mary Ann Lee"), person("Ann Lee-Smith")])
    assert not names.maybe_in("Mary Ann Lee and Ann Lee-Smith are away")
    assert names.erased_from("Mary Ann Lee booked Ann Lee") == "Mary Ann Lee booked [erased]"


def test_a_namesakes_name_is_not_taken_for_theirs():
    names = Names(person("Sam Patel"), [person("Sam Patel")])
    assert not names.maybe_in("Sam Patel asks for leave")
    assert names.erased_from("Sam Patel (someone@example.com)") == "Sam Patel ([erased])"


async def test_other_peoples_runs_and_cards_outlive_an_erasure(office):
    at = office.app.workplace()
    async with at.transaction():
        await import_people(at, Sheet.of([{"name": "Doris Day", "email": "doris@example.com", "region": "GB-ENG"}]))
        # An erasure also passes on imported requests that no approver has had yet, which records events.
        await notices.follow_up(at)
    await office.run("Dana", "leave.request('me', '1 june')")
    card = await office.run("Liam", "leave.request('me', '1 june', reason='a day out')", yes=False)
    trail = sa.select(events).where(events.c.person_id == (await office.person("Dana")).id)
    before = await at.db.all(trail)

    found = await find_traces(office.app.database, "doris@example.com")
    assert (found.naming_runs, found.messages, found.cells) == (set(), [], [])
    await erase(office.app, "doris@example.com")
    assert await at.db.all(trail) == before
    assert (await office.confirm("Liam", card)).run.outcome == "done"
