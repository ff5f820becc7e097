"""Tables as text, and lists of records as tables."""

import json
from datetime import date
from decimal import Decimal

from planner import Planner, Table, Text
from planner.search import Memory
from planner.text import around_tables, text_from_json, text_to_json, tr
from planner.values import tabulated, word

TABLE = Table([tr("Person"), "n", "day"], [["Ann\nSmith", Decimal("1200.5"), date(2027, 3, 1)], ["Bo", 2, None]])


def test_a_table_lines_up_as_a_string_and_survives_storage():
    assert TABLE == "Person           n  day\nAnn Smith  1,200.5  Mon 1 Mar 2027\nBo               2"
    stored = json.dumps(text_to_json(Text("Before\n", TABLE, "\n\nAfter")))
    before, table, after = around_tables(text_from_json(json.loads(stored)))
    assert (before, table.rows, after) == ("Before", TABLE.rows, "After")


def test_a_private_table_is_no_part_of_the_public_wording():
    assert list(around_tables(Text.private(TABLE, ["hr"], "(private)"))) == ["(private)"]


def test_a_name_can_be_erased_from_the_cells():
    assert TABLE.with_plain_pieces(lambda piece: piece.replace("Bo", "X")).rows[1] == ("X", 2, None)


def test_short_records_are_a_table_and_long_ones_only_when_one_is_asked_for():
    assert word([{"a": 1, "b": "x"}, {"a": 22, "c": True}]) == " a  b  c\n 1  x\n22     yes"
    long = [{"body": "line\nline"}, {"body": "other"}]
    assert word(long) == "body: line\nline\n\nbody: other"
    assert tabulated(long).rows == (("line\nline",), ("other",))


async def test_a_plan_can_join_and_group_with_dicts_and_sets():
    plan = """rows = [{"team": "a", "n": "1"}, {"team": "b", "n": "-2"}, {"team": "a", "n": "4"}]
sums = {team: sum(abs(int(row.n)) for row in rows if row.team == team) for team in {row.team for row in rows}}
[[team, sums[team]] for team in list(sums)]"""
    run = await Planner([], memory=Memory(None)).rehearse(plan)
    assert run.answer == "a, 5, b, 2"
