"""Every question of the built-in skills, answered by its button or form, and by typing."""

import pytest

from bot.demo import example
from bot.runs.offers import Offer
from skills.core.people.tables import people
from tests.support.company import email

TWO_BOOKINGS = "leave.request('me', '4 May')\nleave.request('me', '6 May')"

# Who asks, the plans that lead to the question, a typed answer, and what its form would give, if it has no buttons.
QUESTIONS = [
    ("Helen", "hr.add_person(' ', 'new@example.com', '1 April')", "Ada Lovelace", "Ada Lovelace"),
    ("Helen", "hr.add_person('Ada Lovelace', 'nonsense', '1 April')", "ada@example.com", "ada@example.com"),
    ("Helen", "hr.adjust('Liam', 2, ' ')", "weekend work", "weekend work"),
    ("Helen", "hr.adjust('Liam', 0, 'weekend work')", "2", 2),
    ("Helen", "hr.set_start_date('Liam', '1-2 October')", "1 October", "2027-10-01"),
    ("Helen", "hr.set_work_days('Liam', 'sometimes')", "Mon-Wed", "Mon-Wed"),
    ("Helen", "hr.transfer('Liam', team=' ')", "Sales", "Sales"),
    ("Helen", "hr.transfer('Liam', policy='moon')", "the first one", None),
    ("Helen", "hr.transfer('Liam')", "Sales", "Sales"),
    ("Helen", "hr.transfer('Liam', region='Xyzzyland')", "DE-BY", "DE-BY"),
    ("Helen", "hr.transfer('Liam', region='DE')", "DE-BY", "DE-BY"),
    ("Helen", "hr.mark_leaver('Liam', '29-30 April')", "30 April", "2027-04-30"),
    ("Helen", "chat.send([], 'hello')", "Liam", "Liam"),
    ("Helen", "chat.send('Liam', ' ')", "the build is green", "the build is green"),
    ("Helen", "email.send([], 'Hi', 'hello')", "Liam", "Liam"),
    ("Helen", "email.send('Liam')", "the build is green", "the build is green"),
    ("Tom", "leave.request('me', '4 May', type='gardening')", "unpaid", "unpaid"),
    ("Tom", "leave.request('me', 'in June')", "7-8 June", "2027-06-07 to 2027-06-08"),
    ("Tom", "leave.request('me', '8 to 12 March')", "11-12 March", "2027-03-11 to 2027-03-12"),
    ("Tom", "leave.request('me', 'whenever')", "4 May", "2027-05-04"),
    ("Tom", "leave.request('me', 'half a day on 4 May')", "morning", None),
    ("Tom", "leave.request('me', 'friday 18 march')", "thursday", None),
    ("Tom", "leave.request('me', 'from 12 april')", "the 16th", "2027-04-12 to 2027-04-16"),
    ("Tom", f"{TWO_BOOKINGS}|leave.cancel()", "the first one", None),
    ("Liam", "leave.move('22-25 March', '19 April')", "19-22 april", "2027-04-19 to 2027-04-22"),
    ("Priya", "leave.policy(place='Xyzzyland')", "the first one", None),
    ("Helen", "leave.calendar_link(team='Nowhere')", "Sales", "Sales"),
    ("Helen", "leave.calendar_link(team='Margaret')", "Sales", None),
    ("Lukas", "people.team()", "Sales", None),
    ("Helen", "leave.balance('Sam')", "patel", None),
    ("Helen", "leave.balance('Pryia')", "yes", None),
    ("Helen", "leave.balance(' ')", "Liam", "Liam"),
    ("Helen", "people.team('Nowhere')", "Sales", "Sales"),
    ("Margaret", "leave.balance('my manager')", "Liam", "Liam"),
    ("Helen", "leave.balance(['Liam', 'Arjun'])", "Arjun", None),
    ("Helen", "hr.remove_holiday('3 May morning')", "3 May", "2027-05-03"),
    ("Helen", "hr.add_holiday('4 May', 'Founders', region='Nowhere')", "the first one", None),
    ("Helen", "hr.adjust('Liam', 1, 'overtime', type='unpaid')", "toil", None),
    ("Liam", "leave.claim(1, 'in February')", "6 March", "2027-03-06"),
    ("Liam", "leave.claim(1, '6 March', type='annual')", "toil", None),
    ("Priya", "leave.decide('Arjun', True, when='6 April')", "yes", None),
    ("Priya", "leave.common_days([], 'next week')", "Liam", "Liam"),
    ("Tom", f"{TWO_BOOKINGS}|leave.cancel()", "both", None),
    ("Tom", f"{TWO_BOOKINGS}|leave.request('me', '5 May', 'unpaid')|leave.move('4-6 May', '11 May')", "4 may", None),
]


@pytest.fixture
def model():
    return None


@pytest.fixture
async def office(open_office):
    """Lukas is in no team."""
    office = await open_office(policy_file=example.POLICY, public_url="https://leave.example.com")
    async with office.app.outbox.transaction() as db:
        await db.run(people.update().where(people.c.email == email("Lukas")).values(team=""))
    return office


@pytest.mark.parametrize(("name", "plans", "typed", "entered"), QUESTIONS)
async def test_a_question_is_answered_both_ways(office, name, plans, typed, entered):
    *earlier, plan = plans.split("|")
    for done in earlier:
        assert (await office.run(name, done)).outcome == "done"

    asked = await office.run(name, plan, yes=False)
    question = asked.run.asking
    assert question, asked.reply
    by_typing = await office.ask(name, typed, yes=False)
    assert by_typing.outcome in ("awaiting_confirmation", "answered"), (asked.reply, by_typing.reply)

    plans_offered = [Offer(asked.id, number).plan_in(asked.run) for number in range(len(question.options))]
    effects = []
    for offered in plans_offered or [question.answered(entered)]:
        at = office.app.workplace(await office.person(name))
        effects.append(effects_of(await office.app.planner.pick(offered, asked.run, at)))
    assert effects_of(by_typing.run) in effects


def effects_of(run):
    return run.answer, [step.effect for step in run.steps]
