"""The planner that needs no model. The message sets are model-written and model-labelled."""

import re
from enum import Enum
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.demo import example, launch
from bot.runs import phrases
from planner import ARGUMENT_TYPES, ArgumentType, Found, Idiom, Phrasing, Planner, Previous, Skill, Turn
from planner.search import Memory
from skills.core.people.names import search_words
from skills.core.people.tables import people
from skills.core.workplace import Workplace
from skills.dates import Period
from tests.support import acceptance
from tests.support.company import Office
from tests.support.policies import USUAL_TYPES, policies_of

MAIN_PLAN = """booked = leave.request(people=people.team(), when="next Monday")
email.send(to=people.hr_manager(), about=f"{booked}")"""
CHANGES = re.compile(r"leave\.(request|cancel|move|decide|delegate)|\.send|hr\.(?!audit)")


@pytest.fixture
async def office(stack, tmp_path, mailbox):
    return await stack.enter_async_context(Office.opened(tmp_path, mailbox))


@pytest.fixture
async def at(office):
    return office.app.workplace(await office.person("Priya"))


@pytest.fixture
def plan(office, at):
    async def planned(text, *history, **options):
        return (await office.app.planner.plan(text, at, history, **options)).plan

    return planned


def book(when, more="", people='"me"'):
    return f'leave.request(people={people}, when="{when}"{more})'


async def test_the_main_request_books_the_team_and_mails_hr(office, mailbox):
    done = await office.ask("Priya", example.MAIN_JOB)

    assert (done.outcome, done.run.plan, done.run.planned_by) == ("done", MAIN_PLAN, "phrasebook")
    assert [mail.recipients for mail in mailbox.mails] == [["helen.okafor@example.com"]]
    assert "Liam" in mailbox.mails[0].message.get_content()


async def test_the_main_request_in_any_mix_of_wordings(plan):
    for first in ("Book my team off", "put in leave for the whole team for", "Can you file PTO for all my reports"):
        for link in (", then", " and", ". After that,"):
            for second in ("email HR", "let the HR manager know by email", "send HR a note about it"):
                assert await plan(f"{first} next Monday{link} {second}") == MAIN_PLAN, (first, link, second)


async def test_everything_that_the_product_suggests_is_understood(stack, tmp_path):
    office = await stack.enter_async_context(Office.opened(tmp_path, handbook=example.HANDBOOK))
    suggested = [(name, text) for name, (_, texts) in launch._FEATURED.items() for text in texts if text[0] != "/"]
    suggested += [("Priya", text) for text in [*launch._EVERYDAY, *re.findall("• (.*)", phrases.help_text())]]
    for name, text in suggested:
        assert (await office.ask(name, text, yes=False)).run.plan, text


@pytest.mark.parametrize(
    "case", [c for c in acceptance.cases() if c["simple"] or "history" in c], ids=lambda c: c["id"]
)
async def test_plain_acceptance_messages_and_follow_ups(office, mailbox, case):
    await acceptance.set_up_history(office, case)
    before = await acceptance.effects(office, mailbox)

    done = await office.ask(case["from"], case["text"])

    assert await acceptance.judge(office, mailbox, case, before, done.outcome, done.reply) == ([], False), done.reply


async def test_no_trap_gets_a_card(office):
    for case in acceptance.cases("phrasebook") + acceptance.cases("phrasebook-unseen"):
        if case.get("trap") and "history" not in case and case["outcome"] != "acts":
            run = await office.app.planner.start(case["text"], office.app.workplace(await office.person(case["from"])))
            assert not run.card, case["text"]


async def test_words_that_change_the_meaning_stop_an_action_wherever_they_stand(plan):
    extras = ("not", "don't", "if", "maybe", "did", "tell me if", "thanks for", "3pm", "Liam's", "❌", "unless")
    for text in ("book friday off", "I am sick today", "cancel my leave on friday", "approve Arjun's leave"):
        words = text.split()
        for extra in extras:
            for place in range(len(words) + (extra not in ("tell me if", "thanks for"))):
                changed = " ".join([*words[:place], extra, *words[place:]])
                assert not CHANGES.search(await plan(changed) or ""), changed


async def test_an_emoji_for_illness_stops_a_booking_of_annual_leave(plan):
    assert not CHANGES.search(await plan("book friday off 🤒") or "")


async def test_known_words_in_another_sense_change_nothing(plan):
    for text in [
        *("am I off friday", "schedule for friday", "book the office for friday", "leave requests for friday"),
        *("Liam's off friday", "make friday a holiday", "put me back in on friday", "set my leave to friday"),
        *("book friday off and monday unpaid", "I was sick yesterday, taking today off", "sick days last week"),
        *("Liam is sick today and off tomorrow", "give Liam friday off, me too", "Helen, friday off please"),
        *("team leave next week, email HR", "I will be off sick friday", "off today, staying in bed"),
        *("please don't, friday off", "I don't need to cancel my day off on friday", "friday off for my son"),
        *("tell HR when taking friday off", "tell Helen I am off friday"),
        *("email HR to check my balance", "email HR about my balance"),
    ]:
        assert not CHANGES.search(await plan(text) or ""), text


async def test_a_remark_that_could_change_the_request_is_not_a_reason(plan):
    for remark in [
        *(", order a birthday cake", ", provided I have days left", " for my wedding planner", ", my son is ill"),
        *(" because of jury duty", ", the wedding is on monday", " for Liam's wedding", ", assuming the trip happens"),
    ]:
        assert not CHANGES.search(await plan(f"book friday off{remark}") or ""), remark


async def test_negations_statements_and_other_languages_are_left_alone(plan):
    for text in ("don't book friday off", "Liam is off friday", "Urlaub am 12 April", "quiero el viernes libre"):
        assert await plan(text) is None, text


async def test_steps_are_put_in_order(plan):
    for text in [
        "Email HR after booking my team off next Monday",
        "Once you've booked the team off next Monday, let HR know.",
        "1) book my team off next Monday 2) email HR",
    ]:
        assert await plan(text) == MAIN_PLAN, text
    assert not CHANGES.search(await plan("what is my balance after booking friday off") or "")


async def test_a_colleague_is_not_read_as_a_month(office, plan):
    renamed = people.update().where(people.c.name == "Kavya Shetty")
    await office.app.database.session().run(renamed.values(name="June Park", words=search_words("June Park")))

    assert await plan("give june friday off") == book("friday", people='"june"')
    assert await plan("book June 7-11 off") == book("June 7-11")
    for text in ("June off", "book my team off friday except June", "book June 3 days off from monday"):
        assert not re.search('when="[^"]*June', await plan(text) or ""), text


async def test_a_company_s_own_leave_type_is_never_booked_as_annual(at, plan, monkeypatch):
    for name in ("parental", "personal", "vacation", "wedding"):
        monkeypatch.setattr(at, "policies", policies_of(f"{USUAL_TYPES}[types.{name}]"))
        assert await plan(f"take a {name} day on friday") == book("friday", f', type="{name}"')
        for text in ("put in for {} friday", "friday off for my {}", "friday off, {} reasons", "{} leave friday"):
            planned = await plan(text.format(name))
            assert not CHANGES.search(planned or "") or f'type="{name}"' in planned, planned


async def test_values_reach_the_function_as_typed(plan):
    for text, wanted in {
        "bok next fridya off": book("next fridya"),
        "book 3 days sick leave from today": book("3 days sick leave from today", ', type="sick"'),
        "friday off, flying to Lisbon": book("friday", ', reason="flying to Lisbon"'),
        "a day off next week": book("sometime next week"),
        "book Gandalf off friday": book("friday", people='"Gandalf"'),
        "mark may off friday": book("friday", people='"may"'),
        "book May 5 off": book("May 5"),
        "push friday to next week": 'leave.move(when="friday", to="sometime next week")',
        "will be off friday": book("friday"),
        "Will off friday": book("friday", people='"Will"'),
        "give my team except Liam friday off": book("friday", people='people.team(without="Liam")'),
        "friday off?": book("friday"),
        "can I have the afternoon off": book("this afternoon"),
        "wanna take 2 days from thursday": book("2 days starting thursday"),
        "my boiler is leaking so I need friday off": book("friday", ', reason="my boiler is leaking"'),
        "cancel my april leave as the wedding is postponed": 'leave.cancel(when="april")',
        "move my march leave to 5-8 april": 'leave.move(when="march", to="5-8 april")',
        "book everyone off friday": book("friday", people="people.team()"),
        "engineering off friday": book("friday", people='people.team("Engineering", without=["me"])'),
        "move monday to tuesday": 'leave.move(when="monday", to="tuesday")',
        'tell Liam “say "hi" to {x}”': 'chat.send(to="Liam", text="say \\"hi\\" to {x}")',
    }.items():
        assert await plan(text) == wanted, text


async def test_a_correction_restates_an_open_card_and_moves_what_is_done(plan):
    def after(outcome, text="sorry i meant tuesday not monday", people='"me"'):
        return plan(text, Turn(goal="book next monday off", plan=book("next monday", people=people), outcome=outcome))

    assert await after("awaiting_confirmation") == book("tuesday next week")
    assert await after("done") == 'leave.move(when="next monday", to="tuesday next week", person="me")'
    assert await after("done", people='"Liam"') is None
    for unclear in ("tuesday", "and tuesday", "sorry tuesday off", "i meant tuesday not friday", "wait until friday"):
        assert await after("done", unclear) is None, unclear


async def test_a_question_is_asked_again_with_a_new_value(plan):
    last = Turn(goal="who is out next week", plan='leave.who_is_out(when="next week")', outcome="answered")

    assert await plan("and on 5 May?", last) == 'leave.who_is_out(when="5 May")'
    assert await plan("what about Liam", last) == 'leave.who_is_out(when="next week", people="Liam")'


async def test_an_answer_replaces_the_name_that_was_unclear_however_the_question_was_worded(plan):
    def after(**asked):
        return plan("patel", Turn(goal="book Sam off friday", outcome="asked", **asked))

    assert await after(question="Wen meinst du?", unclear="Sam") == book("friday", people='"patel"')
    assert await after(question="Which day is Sam's last?") is None


async def test_a_message_that_could_be_an_answer_or_a_new_request_is_not_guessed_at(office):
    assert (await office.ask("Priya", "book Liam off")).outcome == "asked"
    assert (await office.ask("Priya", "friday off")).outcome == "not_understood"


async def test_nothing_is_done_for_a_message_that_is_understood_in_part(office):
    done = await office.ask("Liam", "book friday off, then water the plants")

    assert done.outcome == "not_understood"
    assert 'when="friday"' in done.run.suggestions[0].plan


async def test_barred_functions_are_never_planned(plan):
    assert await plan("show the audit trail") is None
    assert await plan(example.MAIN_JOB, excluded_functions=["email.send"]) is None
    assert await plan(example.MAIN_JOB, excluded_functions=["people.team"]) is None


async def test_any_text_gives_a_plan_or_an_abstention(office, at):
    texts = []
    pieces = "book cancel off sick friday 5 May to , and ? Liam my team email HR \" ' 's { } \\ \n not a day İ <@U1>"

    @settings(max_examples=150)
    @given(st.text(max_size=30) | st.lists(st.sampled_from(pieces.split(" ")), max_size=9).map(" ".join))
    def collect(text):
        texts.append(text)

    collect()
    history = [Turn(goal="I need a day off", outcome="asked", question="Which dates?")]
    for text in [*texts, "friday off, " * 26, "a " * 1900, "may " * 79]:
        run = await office.app.planner.plan(text, at, history)
        assert run.outcome in ("answered", "not_understood"), text


class Room(str):
    pass


class Layout(Enum):
    THEATRE = "theatre"
    BOARDROOM = "boardroom"


async def _room(value, _):
    return Room(value)


async def _find_rooms(message, _):
    return [Found(*match.span(), repr(match[0].title())) for match in re.finditer("(?i)orion|vega", message)]


@pytest.fixture
def rooms(monkeypatch):
    monkeypatch.setitem(ARGUMENT_TYPES, Room, ArgumentType("Room", "its name", _room, _find_rooms))
    rooms = Skill("rooms")

    @rooms.query(examples=["which rooms are free {when}"])
    async def free(when: Period, at: Workplace) -> list[str]:
        """Meeting rooms that are free for the whole period."""

    @rooms.action(
        examples=["book {room} {when}", "book the {room} room {when} in {layout} layout"],
        idiom=Idiom({"book": "reserve"}),
    )
    async def book(room: Room, when: Period, at: Workplace, layout: Layout | None = None) -> str:
        """Reserve a meeting room for the caller."""

    @rooms.action(examples=[Phrasing("post it in {place}", {"text": Previous.RESULT})])
    async def post(text: str, place: Literal["lobby", "kitchen"]) -> str:
        """Put text on a screen."""

    return rooms


async def test_another_skill_needs_only_examples(rooms, office, at):
    planner = Planner([*office.app.planner.catalog.skills, rooms], memory=Memory(None))
    for text, wanted in {
        "any free rooms tomorrow?": 'rooms.free(when="tomorrow")',
        "could you resevre vega for friday pls": "rooms.book(room='Vega', when=\"friday\")",
        "book Orion room on 5 May, theatre layout": 'rooms.book(room=\'Orion\', when="5 May", layout="theatre")',
        "book Vega friday and post it in the lobby": "result = rooms.book(room='Vega', when=\"friday\")\n"
        'rooms.post(text=f"{result}", place="lobby")',
        "book friday off": book("friday"),
        "don't book Vega on friday": None,
        "book Vega or Orion on friday": None,
        "did I book Vega on friday": None,
    }.items():
        assert (await planner.plan(text, at)).plan == wanted, text


class Alike:
    """Finds all texts alike, which is the worst that an embedder could do."""

    name = "alike"

    async def embed(self, texts):
        return np.ones((len(texts), 1))


async def test_a_skills_examples_make_it_a_suggestion_and_never_a_guessed_action(rooms, at):
    planner = Planner([rooms], memory=Memory(Alike()))

    run = await planner.plan("snag Vega tomorrow", at)
    assert "rooms.book" not in (run.plan or "")
    assert {suggestion.function for suggestion in run.suggestions} >= {"rooms.book", "rooms.free"}


async def test_a_phrasing_with_an_unknown_slot_is_an_error(rooms):
    rooms.phrase("free", ["rooms for {size}"])

    with pytest.raises(ValueError, match=r"'size', which rooms\.free lacks"):
        await Planner([rooms], memory=Memory(None)).phrasebook.refresh()
