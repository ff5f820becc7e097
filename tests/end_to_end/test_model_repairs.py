"""The planner with Deskhand's own skills and database: what the model gets to mend, and what is remembered."""

import pytest
import sqlalchemy as sa

from bot.runs.shapes import StoredShapes
from bot.runs.tables import shapes
from planner import Function, Skill
from tests.support.company import MAIN_PLAN


def last_told(model):
    return model.requests[-1]["messages"][-1]["content"]


async def test_every_built_in_function_declares_its_result(office):
    assert [
        name for name, function in office.app.planner.catalog.functions.items() if not function.declares_result
    ] == []


async def test_the_team_request_takes_one_call(office, model):
    model.replies.append(MAIN_PLAN)
    done = await office.ask("Priya", "Create a leave request for the whole team for next Monday, then email HR")
    assert (done.outcome, done.run.usage.model_calls) == ("done", 1)


@pytest.mark.parametrize(
    ("iso", "shown"),
    [
        ("2027-06-07", "Mon 7 Jun"),
        ("2027-06-07 afternoon", "Mon 7 Jun"),
        ("2027-06-07 to 2027-06-11", "Fri 11 Jun"),
        ("2027-06-07, 2027-06-09", "Wed 9 Jun"),
    ],
)
async def test_dates_that_the_grammar_cannot_read_go_back_to_the_model(office, model, iso, shown):
    model.replies += ['leave.request("me", "am ersten Montag im Juni")', f'leave.request("me", "{iso}")']
    card = await office.ask("Liam", "Ich möchte am ersten Montag im Juni frei", yes=False)
    assert "cannot be read" in last_told(model)
    assert shown in card.reply
    assert card.run.plan == f'leave.request("me", "{iso}")'


async def test_the_person_is_asked_if_the_model_cannot_read_them_either(office, model):
    model.replies += ['leave.request("me", "whenever it snows")'] * 2
    asked = await office.ask("Liam", "book leave whenever it snows")
    assert (asked.outcome, asked.run.usage.model_calls) == ("asked", 2)
    assert "Which dates do you mean?" in asked.reply


@pytest.mark.parametrize("plan", ['leave.request("Sam", "8 april")', 'leave.request("me", "31 april")'])
async def test_what_only_the_person_can_answer_goes_straight_to_them(office, model, plan):
    model.replies.append(plan)
    asked = await office.ask("Priya", "book that leave")
    assert (asked.outcome, asked.run.usage.model_calls) == ("asked", 1)


async def test_a_list_where_one_person_is_needed_goes_back_to_the_model(office, model):
    model.replies += ['leave.balance(["Liam", "Arjun"])', 'leave.balance("Liam")\nleave.balance("Arjun")']
    answered = await office.ask("Priya", "how much leave do Liam and Arjun have?")
    assert "takes one person, and was given 2" in last_told(model)
    assert answered.outcome == "answered"
    assert "Liam" in answered.reply
    assert "Arjun" in answered.reply


async def test_a_decision_can_follow_from_a_private_figure(office):
    await office.run("Liam", "leave.request('me', '7 june')")
    await office.run("Priya", "leave.decide('Liam', leave.balance('Liam').left > 1, when='7 june')")
    assert ("annual", "2027-06-07", "2027-06-07", "full", "approved") in await office.leave("Liam")


@pytest.mark.parametrize(
    ("goal", "needed"),
    [
        ("Wie viele Urlaubstage habe ich noch?", "leave.balance"),
        ("Schick der Personalabteilung eine Email, wer morgen fehlt", "leave.who_is_out email.send people.hr_manager"),
        ("Cancela mis vacaciones de abril", "leave.cancel"),
        ("Je suis malade aujourd'hui", "leave.request"),
        ("Keur het verzoek van Liam goed", "leave.decide"),
        ("Przesuń mój urlop na piątek", "leave.move"),
        ("来週の月曜日に休みを取りたい", "leave.request"),
        ("Krank", "leave.request"),
    ],
)
async def test_a_request_in_any_language_is_offered_what_it_needs(office, goal, needed):
    offered = {offer.function.name for offer in await office.app.planner.offer(goal)}
    assert offered >= set(needed.split())


async def test_shapes_are_kept_in_the_database_for_each_person(open_office, model, database_url):
    async def claims(arguments, context):
        return [{"amount": 12, "purpose": "Taxi to the clinic"}]

    office = await open_office(database_url=database_url)
    expenses = Skill("expenses", [Function.from_schema("expenses.claims", "Expense claims.", "query", claims)])
    office.app.planner.catalog.skills.append(expenses)
    plan = "sum(expenses.claims().amount)"

    async def calls_for(name):
        model.replies[:] = [plan, plan.replace("expenses.claims().amount", "[12]")]
        return (await office.ask(name, "total of my expense claims")).run.usage.model_calls

    assert [await calls_for(name) for name in ("Liam", "Liam", "Tom", "Priya")] == [2, 1, 2, 1]
    stored = await office.app.database.session().all(sa.select(shapes))
    assert len(stored) == 2
    assert "clinic" not in str(stored)
    liam = str((await office.person("Liam")).id)
    (shape,) = (await StoredShapes(office.app.database).own(["expenses.claims"], liam)).values()
    assert list(shape["items"]["properties"]) == ["amount", "purpose"]


@pytest.mark.parametrize(
    "when", ["on Diwali", "on diwali", "at passover", "the day after Diwali", "over Hanukkah", "before Eid"]
)
async def test_the_phrasebook_leaves_a_festival_to_the_model(open_office, model, when):
    office = await open_office(planner={"phrasebook": True})
    model.replies.append('leave.who_is_out("2027-10-29")')
    answered = await office.ask("Liam", f"who is out {when}?")
    assert (answered.outcome, answered.run.planned_by) == ("answered", "model")
