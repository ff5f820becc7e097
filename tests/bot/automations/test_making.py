"""What a block may hold, what its card says, and the goals that need no model."""

import pytest

from bot.automations.store import MOST_FOR_A_PERSON

FRIDAY = 'with schedule("every Friday at 4pm"):\n    '


async def test_the_card_gives_the_schedule_the_next_times_and_what_it_would_do_now(office, clock, model):
    model.replies.append(FRIDAY + 'email.send(to="Helen", about=leave.who_is_out(when="next week"))')
    card = await office.ask("Priya", "every Friday at 4pm email Helen who is out next week", yes=False)
    for words in ("every Friday at 16:00", "Fri 12 Mar 16:00, Fri 19 Mar 16:00 and Fri 26 Mar 16:00", "Sam Rivera"):
        assert words in card.reply
    assert "no tokens" in card.reply and "whole plan" not in card.reply
    assert await clock.stored() == []
    await office.confirm("Priya", card)
    assert len(await clock.stored()) == len(model.requests) == 1
    assert "with schedule(when: Schedule, name=None):" in model.requests[0]["messages"][0]["content"]


async def test_a_goal_that_names_no_time_is_not_offered_the_blocks(office, model):
    model.replies.append("leave.balance()")
    await office.ask("Liam", "when do my days expire, for each type?")
    assert "with " not in [line[:5] for m in model.requests[0]["messages"] for line in m["content"].splitlines()]


async def test_an_action_that_the_trial_does_not_reach_is_shown_in_the_plan(office):
    plan = FRIDAY + 'if leave.balance().left < 0:\n        email.send(to="Tom", body="overdrawn")'
    card = await office.run("Liam", plan, yes=False)
    assert "Nothing would happen" in card.reply and "email.send(to='Tom', body='overdrawn')" in card.reply


async def test_a_block_that_uses_the_model_says_so_and_its_owner_pays_for_each_run(office, clock, model):
    made = await office.run("Liam", FRIDAY + 'writer.draft("a weekend greeting")', yes=False)
    assert "calls the model for writer.draft, charged to you" in made.reply
    await office.confirm("Liam", made)
    assert model.requests == []
    model.replies.append("Have a good one!")
    (record,) = await clock.tick("2027-03-12T16:00")
    assert record.run.answer == "Have a good one!"
    assert "liam.oconnor" in (await office.run("Tom", 'deskhand.spend(by="person")')).reply


async def test_a_block_takes_along_the_lines_that_make_its_variables(office, clock):
    await clock.make("Priya", f"team = people.team()\nboss = people.manager()\n{FRIDAY}leave.balances(team)")
    (stored,) = await clock.stored()
    assert stored.plan == "team = people.team()\nleave.balances(team)"


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (f'booked = leave.request("me", "4 May")\n{FRIDAY}say(booked)', "cannot use this action's result"),
        (FRIDAY + 'with schedule("daily"):\n        say("again")', "cannot be in a with block"),
        (FRIDAY + 'automations.run("other")', "cannot be in a with block"),
        (FRIDAY + "replan(leave.balance())", "cannot use replan"),
        (FRIDAY + 'hr.adjust("me", 5, "why not")', "is not available"),
        (FRIDAY + "leave.nothing()", "there is no function"),
        ('if True:\n    with schedule("daily"):\n        say("x")', "cannot stand inside"),
        ('schedule("daily")', "write `with schedule"),
        ('with open("file"):\n    pass', "not allowed"),
        ('with schedule("daily") as x:\n    say(x)', "leave out `as`"),
        ('with on("leave.eaten") as event:\n    say(event)', "must be one of"),
        ('with on("leave.approved") as event:\n    say(event.reason)', "no field 'reason'"),
        ('with on("leave.approved", type="sick"):\n    say("ill")', "only for the person, their approver and HR"),
        ('with on("leave.requested", people="Sam Patel"):\n    say("hm")', "only for the person"),
        ('with schedule("1 March 2027 at 9"):\n    say("late")', "That time has passed"),
    ],
)
async def test_what_cannot_be_stored(office, clock, plan, words):
    assert words in (await office.run("Liam", plan)).reply
    assert await clock.stored() == []


async def test_a_question_inside_the_block_is_asked_before_it_is_stored(office, clock):
    asked = await office.run("Liam", FRIDAY + 'chat.send(to="Sam", text="Timesheet!")')
    assert asked.outcome == "asked" and await clock.stored() == []
    answered = await office.run("Liam", asked.run.asking.answered("sam.rivera@example.com"))
    assert answered.outcome == "done" and "sam.rivera@example.com" in (await clock.stored())[0].plan


async def test_the_model_mends_a_schedule_that_cannot_be_read(office, clock, model):
    model.replies += ['with schedule("jeden Freitag"):\n    say("x")', FRIDAY + 'say("x")']
    assert (await office.ask("Zoë", "Erinnere mich jeden Freitag")).outcome == "done"
    assert "Write it in English" in model.requests[1]["messages"][-1]["content"]


async def test_a_name_replaces_only_when_it_is_given_and_their_number_is_limited(office, clock):
    for _ in range(MOST_FOR_A_PERSON):
        await clock.make("Liam", FRIDAY + "leave.balance()")
    assert "which is the limit" in (await office.run("Liam", FRIDAY + "leave.balance()")).reply
    replaced = await clock.make("Liam", 'with schedule("daily", name="Balance 2"):\n    leave.bookings()')
    assert "It replaces your automation of that name" in replaced.reply
    assert len({one.name.casefold() for one in await clock.stored()}) == len(await clock.stored()) == MOST_FOR_A_PERSON


class TestWithNoModel:
    @pytest.fixture
    def model(self):
        return None

    @pytest.mark.parametrize(
        ("goal", "opening", "block"),
        [
            ("Every Friday at 4pm send me who's out next week.", "Every Friday at 4pm", 'who_is_out(when="next week")'),
            ("send me my team's balances on the 1st of every month", "on the 1st of every month", "leave.balances("),
            ("please tell me every morning who is out today", "every morning", 'who_is_out(when="today")'),
            ("every Monday at 9 post who's out this week in #general", "every Monday at 9", 'post(channel="#general"'),
            ("weekdays at 8:30, email me my pending approvals", "weekdays at 8:30", 'email.send(to="me"'),
            ("each month end send me a spreadsheet of the month's leave", "each month end", "chat.spreadsheet(leave."),
            ("remind me on Friday to send the rota", "on Friday", 'say("Reminder: send the rota")'),
            ("remind my team every Friday at 3 to log hours", "every Friday at 3", 'chat.send(to="my team"'),
            ("every Monday email Helen who is out this week", "every Monday", 'email.send(to="Helen"'),
            ("give me a daily digest of who's out", '"daily"', "leave.who_is_out()"),
            ("every hour tell me who's out", '"every hour"', "leave.who_is_out()"),
            ("every day at 9 except Fridays tell me who's out", "except Fridays", "leave.who_is_out()"),
            ("When someone in my team is sick, message me.", 'people.team(), type="sick"', "say(event)"),
            ("let me know whenever Liam books time off", '"leave.approved", people="Liam"', "say(event)"),
            ("when anyone in Sales cancels leave email Helen", '"leave.cancelled", people="Sales"', "about=event"),
            ("tell me when someone new joins", '"person.added"', "say(event)"),
            ("whenever leave is approved for my team post it in #general", '"leave.approved", people=', "chat.post("),
        ],
    )
    async def test_common_goals(self, office, goal, opening, block):
        run = await office.app.planner.plan(goal, office.app.workplace(await office.person("Priya")))
        first, _, rest = run.plan.partition("\n")
        assert first.startswith("with ") and opening in first and block in rest

    @pytest.mark.parametrize(
        "goal",
        [
            "tell me who is out on Friday",
            "show me who's out tomorrow morning",
            "book every Friday in April off",
            "I work from home every Friday",
            "Friday at 2pm off",
            "email Helen that I am at the dentist every Friday",
            "tell me if anyone is sick",
            "tell me when Liam leaves",
            "every Friday send me this month's leave unless it is a holiday",
        ],
    )
    async def test_goals_that_only_look_like_one(self, office, goal):
        run = await office.app.planner.plan(goal, office.app.workplace(await office.person("Priya")))
        assert "with " not in (run.plan or "")

    async def test_a_schedule_with_an_unknown_task_is_not_answered_as_if_it_were_for_now(self, office):
        record = await office.ask("Priya", "every Friday send me the folks who are away, grouped by star sign")
        assert record.outcome == "not_understood" and "every Friday at 09:00" in record.reply

    async def test_managing_by_asking(self, office, clock):
        await office.ask("Priya", "every Friday at 4pm send me who's out, and call it Friday list")
        steps = {
            "pause Friday list": "Pause “Friday list”",
            "my automations": "Paused.",
            "resume it": "Resume “Friday list”",
            "pause the Friday one": "Pause “Friday list”",
            "resume my Friday automation": "Resume “Friday list”",
            "change Friday list to 5pm": "every Friday at 17:00, in place of every Friday at 16:00",
            "run it now": "Run “Friday list” now",
            "delete the Friday list automation": "Stop and delete",
            "list my automations": "no automations",
        }
        for message, words in steps.items():
            assert words in (await office.ask("Priya", message)).reply, message

    async def test_an_admin_pauses_someone_elses_by_asking(self, office):
        await office.ask("Priya", "every Friday at 4pm send me my pending approvals")
        assert "Pause Priya Raman's “pending”" in (await office.ask("Tom", "pause Priya's pending")).reply

    async def test_a_question_about_an_automation_does_not_swallow_the_next_request(self, office):
        for words in ("log my hours", "water the plants"):
            await office.ask("Liam", f"every Friday remind me to {words}")
        for unclear in ("stop my automation", "every hour remind me to stretch"):
            assert (await office.ask("Liam", unclear)).outcome == "asked"
            assert (await office.ask("Liam", "book 4 May off", yes=False)).run.plan.startswith("leave.request")
        await office.ask("Liam", "every hour remind me to stretch")
        assert "every day at 11:00" in (await office.ask("Liam", "every day at 11")).reply
        assert "Stop and delete “reminder 2”" in (await office.ask("Liam", "cancel the plants reminder")).reply

    async def test_a_private_event_is_never_posted(self, office):
        record = await office.ask("Helen", "when someone calls in sick post it in #general")
        assert record.outcome == "refused" and "never post it" in record.reply
